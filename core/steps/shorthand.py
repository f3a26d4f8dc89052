"""Steps that are a form for another step, so that nobody need know its formula."""

from abc import abstractmethod
from collections.abc import Iterator

from ..errors import PlacedError, PrepworkError
from ..formulas.nodes import Node
from ..table import Table
from .step import Locality, Step


class Shorthand(Step):
    @abstractmethod
    def in_full(self) -> Step: ...

    def apply(self, table: Table) -> Table:
        try:
            return self.in_full().apply(table)
        except PlacedError as error:  # in a formula that the user never wrote
            raise (
                error.__cause__ if isinstance(error.__cause__, PrepworkError) else PrepworkError(error.cause)
            ) from None

    def locality(self) -> Locality:
        return self.in_full().locality()

    def _nodes(self) -> Iterator[Node]:
        try:
            return self.in_full()._nodes()
        except PrepworkError:  # applying it will say why
            return iter(())

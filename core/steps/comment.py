from typing import ClassVar

from pydantic import Field

from ..table import Table
from .step import Step


class Comment(Step):
    """A note for whoever reads the recipe. It does nothing.

    Example: comment comment: 'Prices are before tax.'
    """

    verb = "comment"
    title = "Comment"
    known_as: ClassVar = ("note", "remark")

    comment: str = Field(title="Comment")

    def summary(self) -> str:
        return f"// {self.comment}"

    def apply(self, table: Table) -> Table:
        return table

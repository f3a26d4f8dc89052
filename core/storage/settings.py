"""What people fill in, whether in a form, a command or a file."""

from collections.abc import Callable
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from ..errors import PrepworkError
from ..matching import did_you_mean


class Settings(BaseModel):
    """Its errors are messages for the user, which never repeat a value: that might be a password in the wrong place."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="wrap")
    @classmethod
    def _explained(cls, given: Any, validate: Callable[[Any], Self]) -> Self:
        try:
            return validate(given)
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(next(iter(problem["loc"]), cls.__name__))
            if problem["type"] == "extra_forbidden":
                raise PrepworkError(f'There is no setting "{name}".{did_you_mean(name, cls.model_fields)}') from None
            raise PrepworkError(f"{name}: {problem['msg']}.") from None

    def given(self) -> dict[str, Any]:
        """As it is stored: only what was set."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def but(self, **changes: Any) -> Self:
        return self.model_validate(self.given() | changes)

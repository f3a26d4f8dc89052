"""Flow files: a whole flow as TOML text that can be kept in git and run with no catalog."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..errors import PrepworkError

FORMAT = 1


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class SourceSection(_Section):
    files: list[str] = Field(min_length=1)
    options: dict[str, Any] = {}


class DatasetSection(_Section):
    source: str
    recipe: str = ""
    outputs: list[str] = []


class FlowFile(_Section):
    format: int = FORMAT
    name: str = ""
    sources: dict[str, SourceSection]
    datasets: dict[str, DatasetSection]

    @classmethod
    def read(cls, path: Path) -> "FlowFile":
        try:
            content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            if isinstance(content.get("format"), int) and content["format"] > FORMAT:
                raise PrepworkError(f"{path} was saved by a newer Prepwork. Upgrade to open it.")
            return cls.model_validate(content)
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise PrepworkError(f"{path} is not valid TOML: {error}.") from None
        except ValidationError as error:
            problem = error.errors()[0]
            raise PrepworkError(f"{path}, at {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None

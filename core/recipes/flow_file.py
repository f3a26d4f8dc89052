"""Flow files: a whole flow as TOML text that can be kept in git and run with no catalog."""

from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel, ConfigDict, ValidationError
from tomlkit.exceptions import TOMLKitError

from ..errors import PrepworkError

FORMAT = 1

Outputs = list[str | dict[str, Any]]  # paths, or all that an output can say


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class _Section(_Table):
    description: str = ""
    folder: str = ""


class SourceSection(_Section):
    files: list[str] = []  # none, if the options name a table or a query
    options: dict[str, Any] = {}


class DatasetSection(_Section):
    source: str
    recipe: str = ""
    outputs: Outputs = []
    names: dict[str, str] = {}  # what a name in the recipe means, if not the dataset of that name


class GeneratedSection(_Section):
    order: list[str] = []  # of the datasets that branch out into it, if not as in the file
    outputs: Outputs = []


class FlowFile(_Table):
    format: int = FORMAT
    name: str = ""
    variables: dict[str, Any] = {}
    sources: dict[str, SourceSection] = {}
    datasets: dict[str, DatasetSection] = {}
    generated: dict[str, GeneratedSection] = {}

    @classmethod
    def read(cls, path: Path) -> "FlowFile":
        return cls.parse(path.read_bytes(), str(path))

    @classmethod
    def parse(cls, text: str | bytes, called: str) -> "FlowFile":
        try:
            content = tomlkit.parse(text if isinstance(text, str) else text.decode("utf-8-sig")).unwrap()
            if isinstance(content.get("format"), int) and content["format"] > FORMAT:
                raise PrepworkError(f"{called} was saved by a newer Prepwork. Upgrade to open it.")
            return cls.model_validate(content)
        except (TOMLKitError, UnicodeDecodeError) as error:
            raise PrepworkError(f"{called} is not valid TOML: {error}.") from None
        except ValidationError as error:
            problem = error.errors()[0]
            raise PrepworkError(f"{called}, at {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None

    def to_toml(self) -> str:
        content: dict[str, Any] = {"format": FORMAT} | self.model_dump(exclude_defaults=True)
        for section in content.get("datasets", {}).values():
            if recipe := section.get("recipe"):  # a step a line, and with no escapes if it can do without
                literal = "'''" not in recipe and recipe.replace("\n", "").isprintable()
                section["recipe"] = tomlkit.string("\n" + recipe, literal=literal, multiline=True)
            if outputs := section.get("outputs"):
                section["outputs"] = array = tomlkit.array()
                array.extend(outputs)
        return tomlkit.dumps(content)

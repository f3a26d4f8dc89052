"""The step form and the help beside it, derived from the steps' declarations."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from ..errors import IncompleteError, PrepworkError
from ..formulas import FUNCTIONS
from ..formulas.nodes import Call, ColumnName
from ..formulas.parser import parse_formula
from ..formulas.registry import Function
from ..formulas.spelling import quote, quote_column
from ..matching import did_you_mean
from ..steps import Step
from ..steps.parameters import Parameter
from .wrangle import make_step, parse_step, verbs, write_step


def is_wrangle(typed: str) -> bool:
    """Whether what is in the step box is a step, and not a search for one."""
    return bool(re.match(r"\s*\w+\s+\w+\s*:", typed))


def functions_in(formula: str) -> list[Function]:
    """The functions that a formula calls, or is about to, for help beside it."""
    called = [name.upper() for name in re.findall(r"(\w+)\s*\(", formula)]
    started = re.search(r"(?<![\w{'\"$])[A-Z]{2,}$", formula)
    offered = [name for name in FUNCTIONS if started and name.startswith(started[0])]
    return [FUNCTIONS[name] for name in dict.fromkeys([*offered, *reversed(called)]) if name in FUNCTIONS]


def step_in(typed: str) -> type[Step] | None:
    """The step that a line of Wrangle starts with, for help beside it."""
    return verbs().get(typed.split()[0].lower()) if typed.strip() else None


def form_fields(step: type[Step]) -> list[Parameter]:
    return [parameter for parameter in step.parameters() if parameter.field not in step.not_in_form]


def choice_labels(step: type[Step], parameter: Parameter) -> dict[str, str]:
    labels = {
        c: step.labels.get(c, re.sub(r"_|(?=[A-Z][a-z])", " ", c).strip().capitalize()) for c in parameter.choices
    }
    return {choice: label for choice, label in labels.items() if label}


def as_formula(typed: str, columns: Collection[str]) -> str:
    """What was typed where a value is expected. A column's name is that column, and a word or a date is text."""
    if not (typed := typed.strip()) or typed in columns:
        return typed and quote_column(typed)
    if re.fullmatch(r"0[0-9]+|[0-9]+(?:[-/.][0-9]+){2}.*|[0-9]+-[0-9]+", typed):
        return quote(typed)
    try:
        nodes = list(parse_formula(typed).walk())
    except PrepworkError:
        return typed if re.match(r"['\"{]|[A-Z]+\(", typed) else quote(typed)  # the first are formulas under way
    names = [node.name in columns for node in nodes if isinstance(node, ColumnName)]
    is_call = isinstance(nodes[0], Call) and typed.upper().startswith(f"{nodes[0].name}(")
    is_call |= bool(re.search(r"\*|\s[+/]\s", typed))  # a mistyped column in a sum must not pass for text
    return (
        quote(typed)
        if names and not all(names) and not (any(names) and " " in typed) and not is_call and typed[0] != "{"
        else typed
    )


def taken_as_text(typed: str, columns: Collection[str]) -> str | None:
    """A hint, where a value is text although it is nearly a column's name."""
    is_text = as_formula(typed, columns) == quote(typed.strip())
    return f"This is taken as text.{hint}" if is_text and (hint := did_you_mean(typed.strip(), columns)) else None


def form_values(step: Step | type[Step]) -> dict[str, Any]:
    """What a form starts from: a step to edit, or a kind of step to add."""
    if isinstance(step, Step):
        return {parameter.field: getattr(step, parameter.field) for parameter in step.parameters()}
    return {parameter.field: parameter.default for parameter in step.parameters()} | step.form_defaults


def step_from_form(step: type[Step], values: Mapping[str, Any]) -> Step:
    """Fields that were left empty take their defaults."""
    for parameter in step.parameters():
        if parameter.many and None in (values.get(parameter.field) or ()):
            raise IncompleteError(f"under “{parameter.title}”, fill the empty box, or clear those after it.")
    made = make_step(step, {field: value for field, value in values.items() if value not in (None, "", ())})
    return parse_step(write_step(made))  # so that what is previewed is what will be stored

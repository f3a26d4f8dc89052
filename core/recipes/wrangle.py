"""One step to its line of Wrangle and back, both derived from the step's declaration."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from ..errors import IncompleteError, PlacedError, PrepworkError, placed
from ..formulas.nodes import Argument, Array, Statement, word
from ..formulas.parser import parse_statement
from ..matching import did_you_mean
from ..steps import STEPS, Step
from ..steps.parameters import Parameter
from ..wording import listed

# Trifacta writes these to pick a page of its own forms. They say nothing about the step.
_FORM_HINTS = {"single", "multiple", "custom", "manual", "on", "agg"}


def verbs() -> dict[str, type[Step]]:
    return {verb: step for step in STEPS.values() for verb in (step.verb, *step.aliases)}


def write_step(step: Step) -> str:
    words = [step.verb]
    for parameter in step.parameters():
        value = getattr(step, parameter.field)
        if parameter.required or value != parameter.default:
            values = value if parameter.many else [value]
            words.append(f"{parameter.name}: {', '.join(map(parameter.syntax.write, values))}")
    return " ".join(words)


@lru_cache(maxsize=4096)
def parse_step(text: str) -> Step:
    text = text.strip()
    if "\n" in text or "\r" in text:
        raise PrepworkError("a step takes one line. For a line break in text, write \\n.")
    statement = parse_statement(text)
    step = _step_for(statement, text)
    by_name = {parameter.name.lower(): parameter for parameter in step.parameters()}
    values: dict[str, Any] = {}
    for argument in statement.arguments:
        parameter = by_name.get(argument.name.lower())
        if _is_form_hint(argument, parameter):
            continue
        with placed(text, argument.start, argument.start + len(argument.name)):
            if parameter is None:
                known = [parameter.name for parameter in step.parameters()]
                hint = did_you_mean(argument.name, known) or f" It takes {listed(known, most=20)}."
                raise PrepworkError(f'{step.verb} has no "{argument.name}".{hint}')
            if parameter.field in values:
                raise PrepworkError(f"{parameter.name} is given twice.")
            values[parameter.field] = _read(argument, parameter, text)
    return make_step(step, values, in_wrangle=True)


def make_step(step: type[Step], values: Mapping[str, Any], *, in_wrangle: bool = False) -> Step:
    """Errors name a parameter as Wrangle does, or by its title in the form."""
    names = {
        key: f'"{p.name}"' if in_wrangle else f"“{p.title}”" for p in step.parameters() for key in (p.field, p.name)
    }
    if lacking := [names[p.field] for p in step.parameters() if p.required and p.field not in values]:
        example = f" Write it like this: {step.example()}" if in_wrangle else ""
        raise IncompleteError(f"{step.verb if in_wrangle else step.title} needs {listed(lacking)}.{example}")
    try:
        return step(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        raise PrepworkError(f"{names[str(problem['loc'][0])]} {problem['msg'].removeprefix('Input ')}.") from None


def _step_for(statement: Statement, text: str) -> type[Step]:
    verb, known = statement.verb.lower(), verbs()
    kinds = [word(argument.values[0]) or "" for argument in statement.arguments if argument.name.lower() == "type"]
    step = known.get(f"{verb} type: {''.join(kinds).lower()}") or known.get(verb)
    if step is None:
        raise PlacedError(
            f'no step "{statement.verb}".{did_you_mean(verb, STEPS)}', text, statement.start, statement.end
        )
    return step


def _is_form_hint(argument: Argument, parameter: Parameter | None) -> bool:
    name = argument.name.lower()
    if parameter is None:
        return name in ("type", "rowtype")
    return name == "type" and (word(argument.values[0]) or "").lower() in _FORM_HINTS


def _read(argument: Argument, parameter: Parameter, text: str) -> Any:
    nodes = argument.values
    if parameter.syntax.widget == "type" and len(nodes) > 1:
        nodes = (Array(nodes[0].start, nodes[-1].end, nodes),)
    if len(nodes) > 1 and not parameter.many:
        raise PlacedError(f"{parameter.name} takes one value.", text, nodes[1].start, nodes[-1].end)
    values = []
    for node in nodes:
        with placed(text, node.start, node.end):
            values.append(parameter.syntax.read(node, text[node.start : node.end]))
    return tuple(values) if parameter.many else values[0]

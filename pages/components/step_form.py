"""The form of any step, drawn from its declaration."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

import streamlit as st

from core.formulas import Pattern, SortKey
from core.insight.fills import Direction, as_fill, fill_formula
from core.recipes.forms import as_formula, choice_labels, form_fields, taken_as_text
from core.steps import Step
from core.steps.parameters import Parameter, Verbatim
from core.steps.selectors import Like
from core.table import DataType, Kind
from core.workspace.naming import Names

from .formula_box import formula_box
from .measures import measures
from .pickers import also, pick_dataset
from .shell import plain, showing_errors

Ask = Callable[[str, Any, str, str | None, Sequence[str]], Any]

_PATTERN_KINDS = {"text": "Text", "regex": "Regex", "pattern": "Pattern"}
_PATTERN_HELP = (
    "**Text** is found as it is. **Regex** is a regular expression, such as `\\d+`. **Pattern** has words "
    "in braces, such as `{digit}{4}`, `{alpha}+`, `{any}`, `{start}`, `{end}` and `{email}`. "
    "Easier still: select the text in a cell."
)
_FORMATS = {
    Kind.DATETIME: ["dd/MM/yyyy", "MM/dd/yyyy", "dd.MM.yyyy", "yyyyMMdd", "d MMM yyyy", "dd/MM/yyyy HH:mm"],
    Kind.NUMBER: ["#,##0.00", "#.##0,00", "$#,##0.00", "€#.##0,00", "0.00%"],
}


def step_form(
    step: type[Step], start: Mapping[str, Any], columns: Sequence[str], names: Names, key: str
) -> dict[str, Any]:
    """Returns the values as they stand."""
    fields, values = form_fields(step), dict(start)

    def ask(field: Parameter) -> None:
        value, own_key = start[field.field], f"{key}-{field.field}"
        if field.syntax.widget == "dataset":
            picked = pick_dataset(field.title, names.id_of(value), own_key)
            values[field.field] = picked and names.of(picked)
        elif field.syntax.widget == "measure":
            named = "as_" in step.not_in_form
            values[field.field], names_given = measures(value or (), start["as_"] if named else None, columns, own_key)
            values.update({"as_": names_given} if named else {})
        elif field.choices:
            values[field.field] = _choose(field, value, choice_labels(step, field), own_key)
        else:
            values[field.field] = _ask(field, value, columns, own_key)

    if step.verb == "window":
        st.session_state.setdefault(f"formula-{key}-value-0", (start["value"] or [""])[0])
        _offer_fill(columns, f"formula-{key}-value-0")
    extra = [field for field in fields if field.advanced]
    for field in fields[: len(fields) - len(extra)]:
        ask(field)
    if extra:
        in_use = any(start[field.field] != field.default for field in extra)
        with st.expander("More options", expanded=in_use, type="compact", key=f"{key}-more"):
            for field in extra:
                ask(field)
    return values


def _offer_fill(columns: Sequence[str], formula_key: str) -> None:
    """A way to write the first formula without knowing FILL."""
    column, direction = as_fill(st.session_state.get(formula_key, "")) or (None, "down")
    key = f"fill-{formula_key}-{column}-{direction}"  # so that both follow a formula that is typed

    def write() -> None:
        if chosen := st.session_state[key]:
            st.session_state[formula_key] = fill_formula(chosen, st.session_state[f"{key}-way"])

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        index = columns.index(column) if column in columns else None
        st.selectbox("Fill the gaps in", columns, index, key=key, on_change=write, placeholder="A column")
        ways = get_args(Direction)
        st.segmented_control(
            "Direction",
            ways,
            default=direction,
            required=True,
            format_func=str.title,
            key=f"{key}-way",
            on_change=write,
        )


def _ask(field: Parameter, value: Any, columns: Sequence[str], key: str) -> Any:
    label, widget, help = field.title, field.syntax.widget, field.help and plain(field.help)
    if widget in ("column", "part", "order") and field.many:
        return _pick_columns(field, list(value or ()), columns, key)
    if field.many:
        return _ask_each(field, list(value or ()), columns, key)
    if widget == "column":
        st.session_state.setdefault(key, value)
        return st.selectbox(label, also(columns, value), index=None, key=key, help=help)
    if widget == "flag":
        ticked = st.checkbox(label, bool(value), key=key, help=help)
        return ticked if value is not None or ticked else None
    return _ASK[widget](label, value, key, help, columns)


def _choose(field: Parameter, value: Any, labels: dict[str, str], key: str) -> Any:
    if field.many:
        return tuple(st.multiselect(field.title, labels, value, labels.__getitem__, key))
    st.session_state.setdefault(key, value)
    first = None if field.default is None else 0
    return st.selectbox(field.title, also(labels, value), first, lambda item: labels.get(item, item), key, field.help)


def _pick_columns(field: Parameter, chosen: list[Any], columns: Sequence[str], key: str) -> tuple[Any, ...]:
    widget = field.syntax.widget
    options: list[Any] = [*columns, Like("*")] if field.name == "col" else list(columns)
    if widget == "order":
        options = [SortKey(name, descending) for name in [*columns, None] for descending in (False, True)]
    options = list(dict.fromkeys([*options, *chosen]))
    picked = st.multiselect(field.title, options, chosen, key=key, help=field.help, accept_new_options=widget == "part")
    return tuple(item if item in options else Verbatim(item) for item in picked)


def _ask_each(field: Parameter, start: list[Any], columns: Sequence[str], key: str) -> tuple[Any, ...]:
    """An input for each value, and an empty one for the next."""
    values: list[Any] = []
    while (
        len(values) < max(len(start), st.session_state.get(f"{key}-count", 0)) or not values or values[-1] is not None
    ):
        place = len(values)
        label = f"{field.title} ({place + 1})" if place else field.title
        given = start[place] if place < len(start) else None
        value = _ASK[field.syntax.widget](label, given, f"{key}-{place}", None if place else field.help, columns)
        values.append(None if value == "" else value)
    st.session_state[f"{key}-count"] = count = max(
        (i + 1 for i, value in enumerate(values) if value is not None), default=0
    )
    if field.syntax.widget == "name":  # each belongs to its place, so a gap must not close
        return tuple(values[:count])
    return tuple(value for value in values if value is not None)


def _text(label: str, value: str | None, key: str, help: str | None, _columns: Sequence[str]) -> str:
    st.session_state.setdefault(key, value or "")
    return st.text_input(label, key=key, help=help, live=True, autocomplete="off")


def _formula(label: str, value: str | None, key: str, help: str | None, columns: Sequence[str]) -> str:
    return formula_box(label, value, key, help)


def _value(label: str, value: str | None, key: str, help: str | None, columns: Sequence[str]) -> str:
    help = help or "A value, a column or a formula. For text that is also a column's name, use quotes."
    typed = formula_box(label, value, key, help)
    if hint := taken_as_text(typed, columns):
        st.caption(f":orange[{plain(hint)}]")
    return as_formula(typed, columns)


def _two(left: Ask, right: Ask, then: str, *, may_be_empty: bool = False) -> Ask:
    def ask(label: str, value: tuple[str, str] | None, key: str, help: str | None, columns: Sequence[str]) -> Any:
        first, second = (st.container(), st.container()) if left is _formula else st.columns(2, gap="xsmall")
        with first:
            a = left(label, value and value[0], f"{key}-left", help, columns)
        with second:
            b = right(then + "".join(label.partition(" (")[1:]), value and value[1], f"{key}-right", None, columns)
        return (a, b) if (a and (b or may_be_empty)) or (b and may_be_empty) else None

    return ask


def _whole(label: str, value: int | None, key: str, help: str | None, _columns: Sequence[str]) -> int | None:
    return st.number_input(label, value=value, step=1, key=key, help=help)


def _pattern(label: str, value: Pattern | None, key: str, help: str | None, columns: Sequence[str]) -> Pattern | None:
    start = value or Pattern("")
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        source = _text(label, start.source, f"pattern-{key}", f"{help or ''} {_PATTERN_HELP}", columns)
        kind: Any = st.selectbox(
            f"Kind of pattern for {label}",
            _PATTERN_KINDS,
            list(_PATTERN_KINDS).index(start.kind),
            _PATTERN_KINDS.__getitem__,
            key=f"{key}-kind",
            label_visibility="collapsed",
            width=104,
        )
    return Pattern(source, kind, start.ignore_case and kind == "regex") if source else None


def _type(label: str, value: DataType | None, key: str, help: str | None, _columns: Sequence[str]) -> DataType | None:
    kinds = list(Kind)
    kind = st.selectbox(label, kinds, kinds.index(value.kind) if value else None, lambda kind: kind.label, key, help)
    if kind is None or kind.family not in _FORMATS:
        return DataType(kind) if kind else None
    own = [value.format] if value and value.format and value.kind is kind else []
    format = st.selectbox(
        "Format",
        list(dict.fromkeys(own + _FORMATS[kind.family])),
        0 if own else None,
        key=f"{key}-{kind}",
        placeholder="ISO, such as 2026-03-31" if kind is Kind.DATETIME else "Plain, such as 1234.5",
        help="How the values are written. Pick one, or type your own.",
        accept_new_options=True,
    )
    with showing_errors():
        return DataType(kind, format)
    return None


def _pair(label: str, value: tuple[str, str] | None, key: str, help: str | None, columns: Sequence[str]) -> Any:
    options = list(dict.fromkeys([*(value or ())[:1], *columns]))
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        old = st.selectbox(label, options, 0 if value else None, key=f"{key}-old", help=help)
        new = _text("To", value and value[1], f"{key}-new", None, columns)
    return (old, new) if old and new else None


_ASK: dict[str, Ask] = {
    "text": _text,
    "name": _text,
    "formula": _formula,
    "whole": _whole,
    "pattern": _pattern,
    "type": _type,
    "pair": _pair,
    "value": _value,
    "branch": _two(_formula, _value, "Then"),
    "value branch": _two(_value, _value, "Then"),
    "replacement": _two(_text, _text, "Becomes", may_be_empty=True),
}

"""How often the step that a selection was made for is among the first three cards.

uv run python -m benchmarks.suggestions [FILE]...

A card counts if it gives the same cells and types as the wanted step, whatever its new columns are called.
"""

import sys
import tempfile
import tomllib
from pathlib import Path

import prepwork
from prepwork.core.insight.suggestions import Selection, suggest

CASES = Path(__file__).with_name("cases")
GOAL = 0.9


def selection(case, view):
    if spans := case.get("text"):
        return Selection((spans[0]["column"],), spans=tuple((s["row"], s["start"], s["end"]) for s in spans))
    if bars := case.get("bars"):
        profile = view.profile(bars["column"])
        chosen = profile.bar_of_row.filter(profile.texts.is_in(bars["values"])).drop_nulls().unique()
        return Selection((bars["column"],), bars=tuple(chosen))
    if quality := case.get("quality"):
        return Selection((quality["column"],), part=quality["part"])
    return Selection(tuple(case.get("columns", ())), tuple(case.get("rows", ())))


def outcome(editor, step):
    view = editor.preview(step).sample.view
    return sorted((repr(view.texts(column.name).to_list()), column.kind) for column in view.columns)


def measure(path, workspace):
    content, places = tomllib.loads(path.read_text(encoding="utf-8")), []
    editors = {}
    for name, text in content["tables"].items():
        (source := workspace.path.with_name(f"{path.stem}-{name}.csv")).write_text(text, encoding="utf-8")
        editors[name] = workspace.edit(workspace.datasets.wrangle(workspace.sources.add(source).id, source.stem).id)
    for case in content["case"]:
        editor = editors[case["table"]]
        view, wanted = editor.state().end.view, outcome(editor, case["wanted"])
        cards = suggest(view, selection(case, view))
        places.append(next((n for n, card in enumerate(cards, 1) if outcome(editor, card.idea.step) == wanted), 99))
        if places[-1] > 3:
            print(f"  missed: {case['name']} ({case['wanted']}); got", *(card.idea.title for card in cards), sep=" | ")
    first, three = places.count(1), sum(place <= 3 for place in places)
    print(f"{path.name}: first card {first}, among the first three {three}, of {len(places)}")
    return three >= GOAL * len(places)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        workspace = prepwork.Workspace(Path(scratch, "home"))
        paths = map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(CASES.glob("selections_*.toml"))
        sys.exit(0 if all([measure(path, workspace) for path in paths]) else 1)  # noqa: C419

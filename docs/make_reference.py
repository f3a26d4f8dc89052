"""Writes reference.md from the declarations of steps and functions: uv run python -m docs.make_reference"""

from itertools import groupby
from pathlib import Path

from prepwork.core.formulas import FUNCTIONS
from prepwork.core.steps import STEPS

PATH = Path(__file__).with_name("reference.md")


def row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def family(function):
    return function.body.__module__.rpartition(".")[2].title()


def reference():
    lines = ["# Steps and functions", "", "Made by `docs/make_reference.py`. Every example runs as a test."]
    lines += ["The language around them is in [Wrangle](wrangle.md).", "", "## Steps"]
    for verb, step in sorted(STEPS.items()):
        lines += ["", f"### {verb}: {step.title}", "", step.help(), "", f"    {step.example()}", ""]
        lines += [row("Parameter", "Meaning"), row("---", "---")]
        for parameter in step.parameters():
            choices = f" One of {', '.join(parameter.choices)}." if parameter.choices else ""
            meaning = f"{parameter.title}.{choices} {parameter.help or ''}".strip()
            lines.append(row(f"`{parameter.name}`" + " (required)" * parameter.required, meaning))
    lines += [
        "",
        "## Functions",
        "",
        "`?` marks an optional argument. In the examples, `x` is a column of 1, 2, missing, 2.",
    ]
    for name, functions in groupby(sorted(FUNCTIONS.values(), key=family), key=family):
        lines += ["", f"### {name}", ""]
        lines += [row("Function", "Meaning", "Example", "Gives"), row(*["---"] * 4)]
        for function in sorted(functions, key=lambda function: function.name):
            lines.append(row(f"`{function.usage}`", function.help, f"`` {function.example[0]} ``", function.gives))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PATH.write_text(reference(), encoding="utf-8")

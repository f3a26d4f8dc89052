"""Each limit of docs/limits.md refuses in words, quickly, and in little memory."""

import subprocess
import sys

import pytest

PROGRAM = """
import os, resource, sys, prepwork
from pathlib import Path
from prepwork.core.workspace.uploads import check_size

workspace = prepwork.Workspace()

def apply(recipe="", data="a,b\\n1,x\\n", name="in.csv"):
    Path(name).write_text(data)
    prepwork.apply(name, recipe, "out.csv", others={"other": name})

def edit(*steps, data="a,b\\n1,x\\n"):
    source = workspace.sources.add(workspace.sources.receive("in.csv", data))
    editor = workspace.edit(workspace.datasets.wrangle(source.id, "Flow").id)
    for step in steps:
        editor.add(step)
    return editor

def queue(jobs):
    flow = edit().state().dataset.flow_id
    for _ in range(jobs):
        workspace.jobs.submit_flow(flow)

try:
    %s
except prepwork.PrepworkError as error:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, str(error)[:300], flush=True)
    os._exit(0)
"""
CASES = {
    "upload": ("check_size('big.csv', 20 * 10**9 + 1)", "the limit for an upload"),
    "columns": (
        "apply(data=','.join(f'c{n}' for n in range(20_001)) + '\\n' + '1,' * 20_000 + '1')",
        "limit is 20,000",
    ),
    "cell": ("apply(data='a,b\\n1,' + 'x' * 70_000_000)", "50,000,000 characters"),
    "depth": ("apply('derive value: ' + 'ABS(' * 5000 + 'a' + ')' * 5000)", "150"),
    "steps": ("apply('drop col: a\\n' * 1001)", "1,000"),
    "generated rows": ("apply('generate from: 1 to: 1000000000')", "100,000,000"),
    "join": (
        "apply('join with: other row: current_dataset.a == other.a', 'a,b\\n' + '1,x\\n' * 20_000)",
        "200,000,000",
    ),
    "nesting": ("apply(data='[' + '{\"a\":' * 5000 + '1' + '}' * 5000 + ']', name='in.json')", "100"),
    "sample": (
        "edit(*['set col: b value: MERGE([b, b, b, b])'] * 99, data='a,b\\n' + '1,x\\n' * 99)",
        "the limit is 200 MB",
    ),
    "queued jobs": ("queue(501)", "500 jobs waiting"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's measure of memory")
@pytest.mark.parametrize("limit", CASES)
def test_past_a_limit_it_refuses(limit, tmp_path):
    call, words = CASES[limit]
    cap = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (6 << 30, 6 << 30))"
    done = subprocess.run(
        [sys.executable, "-c", cap + PROGRAM % call], cwd=tmp_path, capture_output=True, text=True, timeout=45
    )
    megabytes, _, message = done.stdout.partition(" ")
    assert words in message, done.stdout + done.stderr[-2000:]
    assert int(megabytes) < (2500 if limit == "sample" else 800)

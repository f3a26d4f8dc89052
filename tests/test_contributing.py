import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl

ROOT = Path(__file__).parents[1]


def test_the_step_the_function_and_the_format_work_as_new_files(file, tmp_path):
    clone, orders = tmp_path / "clone", tmp_path / "orders"
    for package in ("core", "prepwork"):
        shutil.copytree(ROOT / package, clone / package)
    guide = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n# (\S+)\n(.*?)```", guide, re.DOTALL)
    assert len(examples) == 3
    for path, code in examples:
        (clone / path).write_text(code, encoding="utf-8")
    orders.mkdir()
    columns = {"region": ["north", "south", "north"], "sku": ["007", "ab", ""], "quantity": [1, 2, 3]}
    pl.DataFrame(columns).write_ipc(orders / "week.arrow")
    steps = [re.search("Example: (.*)", guide)[1], "set col: sku value: REVERSE(sku)", "metadata add: source_row"]

    command = ["-c", "import prepwork; prepwork.main()", "apply", orders, "--recipe", file("\n".join(steps), "recipe")]
    done = subprocess.run([sys.executable, *command], cwd=clone, capture_output=True, text=True, timeout=120)

    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == ["region,sku,quantity,source_row", "north,700,1,1", "north,,3,3"]

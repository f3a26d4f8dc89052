import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Server, User


@pytest.mark.skipif(not shutil.which("uv"), reason="needs uv to build the wheel")
def test_the_wheel_alone_runs_the_app_with_its_theme_and_its_jobs(chromium, tmp_path, home):
    subprocess.run(["uv", "build", "-q", "--wheel", "-o", tmp_path], cwd=Path(__file__).parents[2], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.split("/")[0].split("-")[0] for name in wheel.namelist()} == {"prepwork"}
        wheel.extractall(tmp_path / "site")
    # An environment with these dependencies, but without the path file that leads to the checkout.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "env", "platbase": tmp_path / "env"})
    Path(paths["purelib"], "wheel.pth").write_text(f"{tmp_path / 'site'}\n{sysconfig.get_path('purelib')}\n")
    command = ["-c", "import prepwork; assert 'site' in prepwork.__file__; prepwork.main()", "--no-browser"]
    with Server(command, tmp_path, home, Path(paths["scripts"], "python")) as server, User(chromium, server) as user:
        user.open()
        expect(user.page.get_by_role("button", name="Import data")).to_have_css("background-color", "rgb(11, 122, 117)")
        user.click("Load the demo flow")
        user.click("Run job")
        user.sees("Rows out")

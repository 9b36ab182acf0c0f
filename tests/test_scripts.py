"""Setting up, with a stand-in for Python that has only a version and can make an environment."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a POSIX script")
PYTHON = """#!/bin/sh
case "$1 $2" in
  "--version ") echo "Python {version}" ;;
  "-m venv") rm -rf .venv; mkdir -p .venv/{folder}; cp "$0" .venv/{folder}/python
    echo 'PATH="$PWD/.venv/{folder}:$PATH"' > .venv/{folder}/activate ;;
  "-m pip") ;;
  *) exec "{real}" -c "import sys; sys.version_info = tuple(map(int, '{version}'.split('.'))); $2" ;;
esac
"""


def stand_in(folder, version, programs="bin"):
    python = folder / f"python-{version}"
    python.write_text(PYTHON.format(version=version, folder=programs, real=sys.executable))
    python.chmod(0o755)
    return python


def set_up(folder, python):
    (folder / "requirements.txt").touch()
    script = f"set -euo pipefail; source '{ROOT}/scripts/environment.sh' requirements.txt; python --version"
    environment = {"PYTHON": str(python), "PATH": "/usr/bin:/bin"}
    return subprocess.run(
        [shutil.which("bash"), "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )


def test_too_old_a_python_is_named_and_leaves_nothing_behind(tmp_path):
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["requires-python"]
    done = set_up(tmp_path, stand_in(tmp_path, "3.9.6"))
    assert done.returncode and not (tmp_path / ".venv").exists()
    assert f"needs Python {needed.removeprefix('>=')} or later" in done.stderr and "3.9.6" in done.stderr


@pytest.mark.parametrize("programs", ["bin", "Scripts"])
def test_an_environment_of_too_old_a_python_is_made_again_and_a_good_one_is_kept(tmp_path, programs):
    subprocess.run([stand_in(tmp_path, "3.13.9", programs), "-m", "venv"], cwd=tmp_path, check=True)
    assert set_up(tmp_path, stand_in(tmp_path, "3.14.1", programs)).stdout == "Python 3.14.1\n"
    assert set_up(tmp_path, stand_in(tmp_path, "3.15.0", programs)).stdout == "Python 3.14.1\n"

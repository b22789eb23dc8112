"""Check what was built: `python3 -m installer.check frozen|wheel|linux|windows|zonings`.

`linux` and `windows` install over the last release, try the program out and uninstall it. Their reports and
screenshots go to build/checks, and `zonings` compares what the two made. `linux` needs root.
"""

import argparse
import os
import tempfile
import venv
from functools import partial
from pathlib import Path

from installer.bootstrap import ROOT, run
from installer.check_linux import check_linux
from installer.check_windows import check_windows
from installer.common import BUILD, LINUX_BUNDLE, WINDOWS_BUNDLE
from installer.trial import compare_zonings, expect_nothing_compiled


def self_test(program: Path, **variables: str) -> None:
    """Away from the checkout, and with the variables that other GIS software leaves behind."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | dict.fromkeys(("PROJ_LIB", "PROJ_DATA", "GDAL_DATA"), folder) | variables
        environment.pop("PYTHONPATH", None)
        run(program, "self-test", cwd=folder, env=environment)


def check_frozen() -> None:
    program = WINDOWS_BUNDLE / "scarpline.exe" if os.name == "nt" else LINUX_BUNDLE / "scarpline"
    with tempfile.TemporaryDirectory() as home:
        self_test(program, NUMBA_CACHE_DIR=str(Path(home) / "kernels"))
        expect_nothing_compiled(Path(home))


def check_wheel() -> None:
    """Install the last commit from its git URL, which builds the wheel, into a new environment."""
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        scripts = Path(folder) / ("Scripts" if os.name == "nt" else "bin")
        run(scripts / "pip", "install", "--quiet", f"git+{ROOT.as_uri()}")
        self_test(scripts / "scarpline")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", choices=("frozen", "wheel", "linux", "windows", "zonings"), nargs="+")
    parser.add_argument(
        "--previous",
        type=Path,
        default=BUILD / "previous",
        help="the folder with the last release's installers",
    )
    parsed = parser.parse_args()
    checks = {
        "frozen": check_frozen,
        "wheel": check_wheel,
        "linux": partial(check_linux, parsed.previous.absolute()),
        "windows": partial(check_windows, parsed.previous.absolute()),
        "zonings": compare_zonings,
    }
    both = {"linux", "windows"} <= set(parsed.checks)
    for name in dict.fromkeys([*parsed.checks, *["zonings"] * both]):
        checks[name]()
        print(f"The check '{name}' passed.")

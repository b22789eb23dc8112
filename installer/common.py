"""Names and places that the builds and their checks share."""

import re
import runpy
import shutil
import sys
from pathlib import Path

from installer.bootstrap import ROOT, run

# Not imported: the engine cuts its process off from the network, and a build has tools to fetch.
VERSION: str = re.findall(r'__version__ = "(.*)"', (ROOT / "engine" / "__init__.py").read_text("utf-8"))[0]
_processors = runpy.run_path(str(ROOT / "engine" / "processors.py"))
LEVELS = {level: _processors["level_variables"](level) for level in _processors["LEVELS"]}
"""The variables that choose each level of processor."""

HERE = ROOT / "installer"
BUILD, DIST = ROOT / "build", ROOT / "dist"
ICONS = BUILD / "icons"
LARGEST_MB = 200
SCREEN = (1366, 768)

LINUX_BUNDLE = BUILD / "linux" / "scarpline"
WINDOWS_BUNDLE = BUILD / "windows" / "scarpline"
DEB = DIST / f"scarpline_{VERSION}_amd64.deb"
LINUX_ARCHIVE = DIST / f"Scarpline-{VERSION}-linux-portable.tar.xz"
SETUP = DIST / f"Scarpline-{VERSION}-Setup.exe"
WINDOWS_ARCHIVE = DIST / f"Scarpline-{VERSION}-windows-portable.zip"


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def relative(path: Path) -> str:
    """Means the same to a Python under Wine."""
    return path.relative_to(ROOT).as_posix()


def freeze_arguments(bundle: Path) -> list[str]:
    folder = relative(bundle.parent)
    places = ["--distpath", folder, "--workpath", f"{folder}/work"]
    return ["-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *places, "installer/scarpline.spec"]


def draw_icons(python: Path) -> None:
    run(python, "-m", "installer.icons", emptied(ICONS))


def announce(installer: Path, portable: Path) -> None:
    for file in (installer, portable):
        print(f"{file.relative_to(ROOT)}: {file.stat().st_size / 1e6:.0f} MB")
    if installer.stat().st_size > LARGEST_MB * 1e6:
        sys.exit(f"{installer.name} is larger than {LARGEST_MB} MB.")

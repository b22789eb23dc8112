"""Build Setup.exe and the portable zip, on Windows or under Wine: `python -m installer.build_windows`."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from installer import weights
from installer.bootstrap import PYTHON, ROOT, install_system_packages, run, set_up
from installer.common import (
    BUILD,
    DIST,
    HERE,
    ICONS,
    SETUP,
    VERSION,
    WINDOWS_ARCHIVE,
    WINDOWS_BUNDLE,
    announce,
    draw_icons,
    freeze_arguments,
)
from installer.kernels import Runner, freeze_with_kernels, own_python
from installer.wine import wine


def freeze() -> None:
    set_up()
    weights.fetch()
    draw_icons(PYTHON)
    if os.name == "nt":
        _freeze_with(own_python)
        return
    with wine(BUILD / "wine") as windows:
        _freeze_with(windows.python)


def _freeze_with(python: Runner) -> None:
    freeze_with_kernels(partial(python, freeze_arguments(WINDOWS_BUNDLE), {}), WINDOWS_BUNDLE, python)


def makensis() -> str:
    if os.name != "nt":
        install_system_packages(["nsis"])
        return "makensis"
    usual = Path(os.environ["PROGRAMFILES(X86)"]) / "NSIS" / "makensis.exe"
    if not shutil.which("makensis") and not usual.exists():
        if shutil.which("choco"):
            run("choco", "install", "nsis", "--yes")
        else:
            run("winget", "install", "--exact", "--id", "NSIS.NSIS")
    return shutil.which("makensis") or str(usual)


def build_setup(bundle: Path, setup: Path) -> None:
    names = {
        "VERSION": VERSION,
        "BUNDLE": bundle,
        "OUTPUT": setup,
        "ICON": ICONS / "scarpline.ico",
        "LICENCE": ROOT / "LICENSE",
    }
    run(
        makensis(),
        "-V2",
        "-WX",
        *("-INPUTCHARSET", "UTF8"),
        *(f"-D{name}={value}" for name, value in names.items()),
        HERE / "windows" / "setup.nsi",
    )


def package() -> None:
    DIST.mkdir(exist_ok=True)
    with ThreadPoolExecutor() as pool:
        setup = pool.submit(build_setup, WINDOWS_BUNDLE, SETUP)
        shutil.make_archive(
            str(WINDOWS_ARCHIVE.with_suffix("")), "zip", WINDOWS_BUNDLE.parent, WINDOWS_BUNDLE.name
        )
        setup.result()
    announce(SETUP, WINDOWS_ARCHIVE)


if __name__ == "__main__":
    freeze()
    package()

"""A Windows, and a Python in it, on Linux."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from installer.bootstrap import LOCK, PYTHON, ROOT, install_system_packages, run
from installer.common import BUILD, HERE, SCREEN

WINDOWS_PYTHON = BUILD / "windows-python"
PACKAGES = ["wine", "wine64", "xvfb", "xauth", "binutils"]


def windows_python() -> Path:
    """Python for Windows, from conda-forge, with the locked wheels."""
    if not (WINDOWS_PYTHON / "python.exe").exists():
        if not shutil.which("micromamba"):
            sys.exit("Building under Wine needs micromamba on the PATH, to fetch a Python for Windows.")
        source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
        BUILD.mkdir(exist_ok=True)
        run("micromamba", "create", "--yes", "--quiet", "--prefix", WINDOWS_PYTHON, *source, "python=3.11")
        # Windows takes this for its own Lib.
        shutil.rmtree(WINDOWS_PYTHON / "lib", ignore_errors=True)
    target = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11", "--python", PYTHON]
    wheels = ["--only-binary", ":all:", "--require-hashes", "--link-mode", "copy", "--system-certs"]
    place = ["--target", WINDOWS_PYTHON / "Lib" / "site-packages"]
    run(PYTHON, "-m", "uv", "pip", "sync", "--quiet", *target, *wheels, *place, LOCK)
    return WINDOWS_PYTHON / "python.exe"


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


@contextmanager
def virtual_screen() -> Iterator[str]:
    """Start an X server the size of a small laptop's screen, and yield its DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "{}x{}x24".format(*SCREEN), "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


class Wine:
    def __init__(self, prefix: Path, display: str) -> None:
        self.prefix = prefix
        self.environment = os.environ | {
            "DISPLAY": display,
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(prefix),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            # Download nothing, open no debugger, and prefer Microsoft's C runtime: NumPy aborts on Wine's.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe=d;winemenubuilder.exe=d;ucrtbase=n,b",
        }
        if not (prefix / "system.reg").exists():
            self.run("wineboot", "--init")
            self.run("winecfg", "-v", "win10")
            self.wait()
            system = prefix / "drive_c" / "windows" / "system32"
            shutil.copy(WINDOWS_PYTHON / "ucrtbase.dll", system)
            library = [
                "-m",
                "i386pep",
                "--shared",
                "--entry",
                "0",
                "--output",
                system / "bcryptprimitives.dll",
            ]
            run("ld", *library, HERE / "windows" / "bcryptprimitives.def")

    def run(
        self, *command: object, check: bool = True, cwd: Path = ROOT, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        """Python under Wine starts only if its streams are pipes."""
        done = subprocess.run(
            ["wine", *map(str, command)],
            cwd=cwd,
            env=self.environment | variables,
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if check and done.returncode:
            sys.exit(f"{done.stdout[-6000:]}\nFailed with status {done.returncode}: {command}")
        return done

    def python(self, arguments: list[str], variables: dict[str, str]) -> None:
        libraries = windows_path(WINDOWS_PYTHON / "Library" / "bin")
        done = self.run(WINDOWS_PYTHON / "python.exe", *arguments, WINEPATH=libraries, **variables)
        print(done.stdout, end="", flush=True)

    def wait(self) -> None:
        subprocess.run(["wineserver", "--wait"], env=self.environment, check=True)


@contextmanager
def wine(prefix: Path) -> Iterator[Wine]:
    install_system_packages(PACKAGES)
    windows_python()
    with virtual_screen() as display:
        windows = Wine(prefix, display)
        try:
            yield windows
        finally:
            subprocess.run(["wineserver", "--kill"], env=windows.environment, check=False)

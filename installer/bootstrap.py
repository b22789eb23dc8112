"""Set Scarpline up from source with nothing but Python, then open the example or run the tests."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOCK = ROOT / "installer" / "requirements.lock"
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

XCB_PARTS = "cursor0 icccm4 image0 keysyms1 randr0 render0 render-util0 shape0 shm0 sync1 util1 xfixes0 xkb1"
QT_PACKAGES = [
    *(f"libxcb-{part}" for part in XCB_PARTS.split()),
    *("libegl1", "libgl1", "libxkbcommon0", "libxkbcommon-x11-0", "libx11-xcb1", "libdbus-1-3"),
    *("libfontconfig1", "libglib2.0-0", "fonts-dejavu-core"),
]
# Independent programs that the tests compare with, or read exports back with.
TEST_PACKAGES = ["gdal-bin", "poppler-utils", "fonts-noto-core"]


def run(*command: object, **options: object) -> None:
    words = [str(word) for word in command]
    if status := subprocess.call(words, **{"cwd": ROOT} | options):
        sys.exit(f"Failed with status {status}: {' '.join(words)}")


def install_system_packages(packages: Sequence[str]) -> None:
    if sys.platform != "linux":
        return
    if not shutil.which("apt-get"):
        print(f"If anything fails to start, install your system's equivalents of: {' '.join(packages)}")
        return
    query = ["dpkg-query", "--show", "--showformat", "${db:Status-Abbrev} ${Package} ${Provides}\n"]
    listing = subprocess.check_output(query, text=True).splitlines()
    present = {word.strip(",") for line in listing if line.startswith("ii") for word in line.split()}
    if missing := [package for package in packages if package not in present]:
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "--yes", "--no-install-recommends", *missing)


def set_up() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  This file runs before any requirement is checked.
        sys.exit("Scarpline needs Python 3.11 or later.")
    install_system_packages(QT_PACKAGES)
    run(sys.executable, ROOT / "installer" / "weights.py", "--optional")
    stamp, wanted = ENVIRONMENT / "lock.sha256", hashlib.sha256(LOCK.read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing the locked dependencies into .venv; this happens once.", flush=True)
    if sys.executable.startswith("/usr/bin/"):
        install_system_packages(["python3-venv"])
    venv.create(ENVIRONMENT, with_pip=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--require-hashes", "--no-deps", "--requirement", LOCK)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--editable", ROOT)
    stamp.write_text(wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("example", "test", "setup"))
    parser.add_argument("rest", nargs=argparse.REMAINDER, help="passed on to pytest")
    parsed = parser.parse_args()
    set_up()
    if parsed.action == "example":
        run(PYTHON, "main.py", "--example")
    elif parsed.action == "test":
        install_system_packages(TEST_PACKAGES)
        run(
            PYTHON,
            "-m",
            "pytest",
            "--numprocesses",
            "auto",
            "--maxprocesses",
            "4",
            "--dist",
            "loadfile",
            *parsed.rest,
        )


if __name__ == "__main__":
    main()

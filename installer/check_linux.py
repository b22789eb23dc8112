"""The Debian package and the portable archive, in a minimal root without Python or a network."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from installer.bootstrap import install_system_packages, run
from installer.common import BUILD, DEB, LINUX_ARCHIVE, LINUX_BUNDLE, VERSION
from installer.observing import CHECKS, PROJECT_NAME, contents, expect, photograph_window
from installer.trial import (
    Installation,
    expect_nothing_compiled,
    previous_installer,
    save_old_project,
    try_out,
)
from installer.wine import virtual_screen

BASE, SYSTEM = BUILD / "debian", CHECKS / "debian"
HOME = SYSTEM / "home" / "geologist"
# The mounts end with the namespace. The X server is reached through its socket file.
ENTER = 'mount -t proc proc "$0/proc" && mount --bind /tmp/.X11-unix "$0/tmp/.X11-unix" && exec chroot "$@"'


def inside(*command: object, display: str = "", user: str = "root") -> list[object]:
    environment = [
        "env",
        "-i",
        "-C",
        "/tmp" if user == "root" else f"/home/{user}",
        f"HOME=/home/{user}",
        f"DISPLAY={display}",
        "PATH=/usr/sbin:/usr/bin",
        "LANG=C.UTF-8",
    ]
    return [
        "unshare",
        "--net",
        "--mount",
        "sh",
        "-c",
        ENTER,
        SYSTEM,
        f"--userspec={user}:{user}",
        SYSTEM,
        *environment,
        *command,
    ]


def fresh_system() -> None:
    install_system_packages(["debootstrap", "xvfb"])
    if not (BASE / "usr" / "bin" / "dpkg").exists():
        run(
            "debootstrap",
            "--variant=minbase",
            "--include=libegl1,libgl1,libxcb1",
            "bookworm",
            BASE,
            stdout=subprocess.DEVNULL,
        )
    CHECKS.mkdir(exist_ok=True)
    shutil.rmtree(SYSTEM, ignore_errors=True)
    run("cp", "--archive", BASE, SYSTEM)
    (SYSTEM / "tmp" / ".X11-unix").mkdir()
    run(*inside("useradd", "--create-home", "geologist"))
    expect(not list(SYSTEM.glob("usr/bin/python*")), "the system has no Python")


def install(package: Path) -> None:
    shutil.copy(package, SYSTEM / "tmp" / "scarpline.deb")
    run(*inside("dpkg", "--install", "scarpline.deb"), stdout=subprocess.DEVNULL)


def check_linux(previous: Path) -> None:
    older = previous_installer(previous, "scarpline_*_amd64.deb")
    with virtual_screen() as display:

        def as_user(*command: object) -> list[object]:
            return inside(*command, display=display, user="geologist")

        def command(*words: str, **variables: str) -> str:
            settings = (f"{name}={value}" for name, value in variables.items())
            done = subprocess.run(as_user(*settings, "scarpline", *words), capture_output=True, text=True)
            if done.returncode:
                sys.exit(f"{done.stdout}{done.stderr[-6000:]}\nFailed with status {done.returncode}: {words}")
            return done.stdout

        installed = Installation("linux", SYSTEM / "opt" / "scarpline", HOME, HOME, command)
        fresh_system()
        install(older)
        expect(VERSION not in command("--version"), f"{older.name} installs")
        save_old_project(installed, older)
        install(DEB)
        expect(VERSION in command("--version"), "the upgrade replaces it")
        shared = (
            "applications/scarpline.desktop",
            "mime/packages/scarpline.xml",
            "icons/hicolor/256x256/apps/scarpline.png",
        )
        expect(
            all((SYSTEM / "usr/share" / name).exists() for name in shared),
            "the menu entry, file type and icon are in place",
        )

        try_out(installed, LINUX_BUNDLE)
        opening = as_user("scarpline", f"{PROJECT_NAME}/project.scarpline")
        photograph_window(opening, os.environ | {"DISPLAY": display}, CHECKS / "linux.png")

        before = contents(HOME / PROJECT_NAME)
        run(*inside("dpkg", "--purge", "scarpline"), stdout=subprocess.DEVNULL)
        expect(
            not [*SYSTEM.glob("opt/scarpline"), *SYSTEM.glob("usr/**/scarpline*")],
            "uninstalling removes the program",
        )
        expect(contents(HOME / PROJECT_NAME) == before, "uninstalling leaves projects alone")

        run("tar", "--extract", "--file", LINUX_ARCHIVE, "--directory", HOME)
        run(*as_user("scarpline/scarpline", "run", PROJECT_NAME, "describe"))
        expect(contents(HOME / PROJECT_NAME) != before, "the portable archive runs a step")
        expect_nothing_compiled(HOME)
    shutil.rmtree(SYSTEM)

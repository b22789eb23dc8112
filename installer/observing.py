"""What the checks of both installers share."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

from installer.bootstrap import install_system_packages
from installer.common import BUILD, SCREEN

CHECKS = BUILD / "checks"
PROJECT_NAME = "Склон 滑坡 project"
PATIENCE = 180
NEXT_BUTTON = "#0B69A8"


def expect(condition: object, claim: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def listing(folder: Path) -> dict[Path, int]:
    """When each file was written."""
    return {
        path.relative_to(folder): path.lstat().st_mtime_ns for path in folder.rglob("*") if path.is_file()
    }


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def photograph_window(command: list[object], environment: dict[str, str], picture: Path) -> None:
    """Start the window, wait until it shows a map, and save what is on the screen."""
    install_system_packages(["xdotool", "imagemagick", "x11-utils"])
    screen = os.environ | {"DISPLAY": environment["DISPLAY"]}

    def output(*words: object) -> str:
        return subprocess.run(
            list(map(str, words)), env=screen, capture_output=True, text=True, check=False
        ).stdout

    def shows_a_map() -> bool:
        output("import", "-window", "root", picture)
        # Shaded relief under a ramp has thousands of colours; an empty canvas with text has a few hundred.
        return (
            int(output("convert", picture, "-crop", "300x200+400+150", "-format", "%k", "info:") or 0) > 2000
        )

    start, seen = time.monotonic(), {}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        list(map(str, command)), env=environment, start_new_session=True, **pipes
    ) as window:
        try:
            for what, is_there in (
                ("window", lambda: output("xdotool", "search", "--onlyvisible", "--name", "Scarpline")),
                ("map", shows_a_map),
            ):
                while not is_there() and time.monotonic() - start < PATIENCE and window.poll() is None:
                    time.sleep(0.1)
                seen[what] = time.monotonic() - start
            time.sleep(3)
            shown = shows_a_map()
            found = output("xdotool", "search", "--onlyvisible", "--name", "Scarpline").split()
            places = [_place(output("xwininfo", "-id", number)) for number in found]
        finally:
            if window.poll() is None:
                os.killpg(window.pid, 9)
    expect(
        shown,
        f"the window opens in {seen['window']:.1f} s and shows the map in {seen['map']:.1f} s: {picture.name}",
    )
    expect(
        places
        and all(x >= 0 and y >= 0 and x + w <= SCREEN[0] and y + h <= SCREEN[1] for x, y, w, h in places),
        f"it fits a screen of {SCREEN} that has no window manager: {places}",
    )
    # A window can fit, and yet be laid out for a larger size.
    x, y, width, height = max(places, key=lambda place: place[2])
    corner = f"100x100+{x + width - 100}+{y + height - 100}"
    colours = output("convert", picture, "-depth", 8, "-crop", corner, "-format", "%c", "histogram:info:")
    expect(NEXT_BUTTON in colours, "the button Next is in its lower right corner")


def _place(description: str) -> tuple[int, ...]:
    names = "Absolute upper-left X", "Absolute upper-left Y", "Width", "Height"
    return tuple(int(re.findall(rf"{name}: +(-?\d+)", description)[0]) for name in names)

"""What is asked of the installed program, on either system."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from installer.bootstrap import PYTHON, ROOT
from installer.common import LEVELS
from installer.observing import CHECKS, PROJECT_NAME, expect, listing

OLD_PROJECT = "saved before"
MOST_DIFFERENT = 0.01


@dataclass(frozen=True)
class Installation:
    system: str
    program: Path
    """The folder that holds `_internal`."""
    home: Path
    """Holds the user's cache, somewhere."""
    work: Path
    """Commands run here."""
    run: Callable[..., str]
    """Takes the words of a command, and variables by name. Returns what it printed."""


def previous_installer(folder: Path, pattern: str) -> Path:
    found = sorted(folder.glob(pattern))
    if len(found) != 1:
        sys.exit(f"Put the last release's {pattern}, and no other, in {folder}.")
    return found[0]


def save_old_project(old: Installation, installer: Path) -> None:
    """Kept beside that release's installer, since that release first has to compile."""
    saved, project = installer.with_name(f"{installer.name}-project"), old.work / OLD_PROJECT
    if not saved.exists():
        old.run("demo", "--small", OLD_PROJECT)
        shutil.move(project, saved)
    shutil.copytree(saved, project)
    for path in (project, *project.rglob("*")):
        shutil.chown(path, old.work.stat().st_uid)
    old.run("show", OLD_PROJECT)


def try_out(new: Installation, bundle: Path) -> None:
    """Leaves the example in `PROJECT_NAME`."""
    installed = listing(new.program / "_internal")
    expect(
        installed.keys() == listing(bundle / "_internal").keys(),
        "the upgrade leaves this version's files, and none of the last",
    )
    _open_old_project(new)
    _time_first_maps(new)
    print(new.run("self-test", "--report", "self-test.txt"))
    shutil.copy(new.work / "self-test.txt", CHECKS / f"{new.system}-self-test.txt")
    new.run("demo", PROJECT_NAME)
    new.run("export", PROJECT_NAME, "zoning", "zoning.tif")
    shutil.copy(new.work / "zoning.tif", CHECKS / f"{new.system}-zoning.tif")
    expect(listing(new.program / "_internal") == installed, "nothing is written in the program's folder")


def expect_nothing_compiled(home: Path) -> None:
    cached = (path for path in home.glob("**/kernels/*.nbc") if "_internal" not in path.parts)
    compiled = sorted({path.name.partition("-")[0] for path in cached})
    expect(not compiled, f"every kernel comes compiled{f', but not {compiled}' if compiled else ''}")


def compare_zonings() -> None:
    files = [CHECKS / f"{system}-zoning.tif" for system in ("linux", "windows")]
    share = float(subprocess.check_output([PYTHON, "-m", "installer.zonings", *files], cwd=ROOT))
    expect(
        share <= MOST_DIFFERENT,
        f"the example's zoning differs between the systems in {share:.3%} of the area",
    )


def _open_old_project(new: Installation) -> None:
    manifest = json.loads((new.work / OLD_PROJECT / "project.scarpline").read_text("utf-8"))
    shown = new.run("show", OLD_PROJECT, "--json")
    expect(
        all(f'"name": "{item["name"]}"' in shown for item in manifest["items"]),
        f"a project that the last release saved opens with its {len(manifest['items'])} items",
    )


def _time_first_maps(new: Installation) -> None:
    """Any computer that runs this check has the first two levels."""
    runs = {"first": {}, "later": {}} | dict(list(LEVELS.items())[:2])
    for name, variables in runs.items():
        subprocess.run(["cp", "--archive", new.work / OLD_PROJECT, new.work / name], check=True)
        start = time.monotonic()
        new.run("run", name, "zoning", **variables)
        print(f"The old project's zoning, {name}: {time.monotonic() - start:.1f} s", flush=True)
        expect_nothing_compiled(new.home)

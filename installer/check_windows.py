"""Setup.exe and the portable zip, in a fresh Wine prefix, under a folder with spaces and non-Latin letters."""

import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from installer.common import SETUP, VERSION, WINDOWS_ARCHIVE, WINDOWS_BUNDLE, emptied
from installer.observing import CHECKS, PROJECT_NAME, contents, expect, photograph_window
from installer.trial import (
    Installation,
    expect_nothing_compiled,
    previous_installer,
    save_old_project,
    try_out,
)
from installer.wine import Wine, windows_path, wine

PREFIX = CHECKS / "wine"
FOLDER = "Полевой офис 地质"
UNINSTALL_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Scarpline"
GUI_SUBSYSTEM = 2
WINE_32 = Path("/usr/lib/wine/wine")


def subsystem(program: Path) -> int:
    header = program.read_bytes()[:1024]
    return struct.unpack_from("<H", header, struct.unpack_from("<I", header, 0x3C)[0] + 92)[0]


def installed_version(windows: Wine) -> str:
    return windows.run("reg", "query", UNINSTALL_KEY, "/v", "DisplayVersion", check=False).stdout


def opening_command(windows: Wine, file: str) -> list[str]:
    """What Windows runs for a double-click. Wine's own shell ignores the file types of a single user."""
    exported = CHECKS / "classes.reg"
    windows.run("reg", "export", r"HKCU\Software\Classes", windows_path(exported), "/y")

    def default_of(key: str) -> str:
        found = re.search(rf'\\{re.escape(key)}\]\n@="(.*)"', exported.read_text("utf-16"))
        expect(found, f"the registry holds {key}")
        return re.sub(r"\\(.)", r"\1", found[1])

    command = default_of(default_of(".scarpline") + r"\shell\open\command")
    return [word.replace("%1", file) for word in re.findall(r'"(.*?)"', command)]


def check_windows(previous: Path) -> None:
    older = previous_installer(previous, "Scarpline-*-Setup.exe")
    if not WINE_32.exists():
        sys.exit("Setup is a 32-bit program. Run `dpkg --add-architecture i386`, and install wine32:i386.")
    shutil.rmtree(PREFIX, ignore_errors=True)
    CHECKS.mkdir(exist_ok=True)
    with wine(PREFIX) as windows:
        place, home = PREFIX / "drive_c" / FOLDER, PREFIX / "drive_c" / "users"
        work = emptied(PREFIX / "drive_c" / "work")
        project = place / PROJECT_NAME

        def command(*words: str, **variables: str) -> str:
            return windows.run(place / "scarpline.exe", *words, cwd=work, **variables).stdout

        installed = Installation("windows", place, home, work, command)
        # Word by word, since Setup wants this option unquoted.
        windows.run(older, "/S", *f"/D=C:\\{FOLDER}".split())
        expect(VERSION not in installed_version(windows) + command("--version"), f"{older.name} installs")
        save_old_project(installed, older)
        windows.run(SETUP, "/S")
        expect(VERSION in installed_version(windows), "the upgrade finds and replaces it")
        expect(VERSION in command("--version"), "the command runs")
        expect(
            list(PREFIX.glob("drive_c/users/*/AppData/**/Start Menu/Programs/Scarpline.lnk")),
            "the Start menu lists it",
        )
        expect(subsystem(place / "scarpline-window.exe") == GUI_SUBSYSTEM, "the window opens no console")

        try_out(installed, WINDOWS_BUNDLE)
        shutil.move(work / PROJECT_NAME, project)
        double_click = ["wine", *opening_command(windows, f"C:\\{FOLDER}\\{PROJECT_NAME}\\project.scarpline")]
        photograph_window(double_click, windows.environment, CHECKS / "windows.png")
        subprocess.run(["wineserver", "--kill"], env=windows.environment, check=False)
        windows.wait()

        before = contents(project)
        windows.run(place / "Uninstall.exe", "/S")
        windows.wait()
        expect(
            list(place.iterdir()) == [project] and VERSION not in installed_version(windows),
            "uninstalling removes the program",
        )
        expect(
            not list(PREFIX.glob("drive_c/users/*/AppData/**/Scarpline*.lnk")), "and its Start menu entries"
        )
        expect(contents(project) == before, "uninstalling leaves a project in the program's own folder alone")

        shutil.unpack_archive(WINDOWS_ARCHIVE, place)
        windows.run(place / "scarpline" / "scarpline.exe", "run", f"C:\\{FOLDER}\\{PROJECT_NAME}", "describe")
        expect(contents(project) != before, "the portable zip runs a step")
        expect_nothing_compiled(home)
    shutil.rmtree(PREFIX)

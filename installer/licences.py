"""The licences of everything that the frozen program ships, for its About box."""

import re
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from installer import weights
from installer.bootstrap import ROOT

NOTICES = ROOT / "installer" / "notices"
LIBRARIES = tomllib.loads((NOTICES / "libraries.toml").read_text("utf-8"))
SHARED_TEXTS = ("Apache-2.0", "MPL-1.1", "LGPL-2.1", "LGPL-3", "GPL-3")
LICENCE_FILE = re.compile(r"(^|/)(licen[cs]e|copying|notice)[^/]*$|/licenses/", re.IGNORECASE)
# Python's extension modules and Qt's plug-ins come under the licence of their package.
PART_OF_A_PACKAGE = re.compile(
    r"\.pyd$|\.cpython-[^.]*\.so$|(^|/)(?!lib)[^/]*\.abi3\.so$|PySide6/(Qt/)?plugins/"
)
RIGHTS = """\
Scarpline uses the works below. Some are only in the build for Windows, and some only in that for Linux.
Where a work is under the LGPL, you may change or replace it, and reverse engineer Scarpline to debug your change."""


def notices(binaries: Iterable[tuple[str, str]]) -> str:
    """Each binary is its place in the program and the file that it comes from. One with no notice ends the build."""
    binaries = list(binaries)
    wheels = list(_distributions())
    owners = _debian_packages([source for _, source in binaries if source.startswith(("/lib", "/usr/lib"))])
    others = [place for place, source in binaries if source not in owners]
    if lacking := without_notice(others, "\n".join(text for _, text in wheels)):
        sys.exit(
            f"These have no licence notice. Add them to {NOTICES / 'libraries.toml'}: {', '.join(lacking)}"
        )
    sections = [
        ("Scarpline", f"{_read(ROOT / 'LICENSE')}\n{RIGHTS}"),
        ("The weights of the detection network", _read(weights.NOTICE)),
        _python(),
        *((name, text) for name in sorted(LIBRARIES, key=str.lower) if (text := _notice(name))),
        *wheels,
        *((name, _read(Path("/usr/share/doc", name, "copyright"))) for name in sorted(set(owners.values()))),
        *((name, _read(NOTICES / f"{name}.txt")) for name in SHARED_TEXTS),
    ]
    return "\n\n".join(f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}" for title, text in sections)


def without_notice(places: Iterable[str], wheel_texts: str) -> list[str]:
    words = " ".join(wheel_texts.split())
    known = "|".join(
        library["files"]
        for name, library in LIBRARIES.items()
        if "files" in library and (library["in_wheel"] in words if "in_wheel" in library else _notice(name))
    )
    named = re.compile(rf"(lib)?({known})(-\d)?(-[0-9a-f]{{8,}})*\..*", re.IGNORECASE)
    paths = (place.replace("\\", "/") for place in places)
    return [
        path for path in paths if not (PART_OF_A_PACKAGE.search(path) or named.fullmatch(Path(path).name))
    ]


def _notice(name: str) -> str:
    text = NOTICES / f"{name}.txt"
    return f"{LIBRARIES[name].get('note', '')}\n\n{_read(text) if text.exists() else ''}".strip()


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def _python() -> tuple[str, str]:
    base = Path(sys.base_prefix)
    files = [*base.glob("LICENSE*.txt"), *base.glob("lib/python3*/LICENSE.txt")]
    return f"Python {sys.version.split()[0]}", _read(files[0])


def _distributions() -> Iterator[tuple[str, str]]:
    project = tomllib.loads(_read(ROOT / "pyproject.toml"))["project"]
    waiting, found = list(project["dependencies"]), {"pyinstaller": metadata.distribution("pyinstaller")}
    while waiting:
        wanted = Requirement(waiting.pop())
        if wanted.marker is None or wanted.marker.evaluate({"extra": ""}):
            distribution = metadata.distribution(wanted.name)
            if distribution.name.lower() not in found:
                found[distribution.name.lower()] = distribution
                waiting += distribution.requires or []
    for _, distribution in sorted(found.items()):
        files = [file for file in distribution.files or [] if LICENCE_FILE.search(str(file))]
        texts = [_read(Path(file.locate())) for file in files if file.suffix not in (".py", ".pyc")]
        stated = distribution.metadata.get("License-Expression") or distribution.metadata.get("License") or ""
        yield f"{distribution.name} {distribution.version}", "\n\n".join(dict.fromkeys(texts)) or stated


def _debian_packages(files: list[str]) -> dict[str, str]:
    """The package that each belongs to. By name, since /lib and /usr/lib are one folder but two paths to dpkg."""
    if not files:
        return {}
    search = ["dpkg", "--search", *(f"*/x86_64-linux-gnu/{Path(file).name}" for file in files)]
    lines = subprocess.run(search, capture_output=True, text=True, check=False).stdout.splitlines()
    owners = {Path(line).name: line.split(":")[0] for line in lines}
    return {file: owners[Path(file).name] for file in files if Path(file).name in owners}

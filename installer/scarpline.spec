"""The PyInstaller recipe for both systems: one folder, with a program for the window and one for commands."""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))

from installer import contents, licences, version_info  # noqa: E402
from installer.common import ICONS  # noqa: E402

WINDOWS = sys.platform == "win32"
OURS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("engine", "gui", "resources")
    for path in (ROOT / package).rglob("*.py")
}
# A kernel's fingerprint covers the source of the intrinsics that it uses.
INTRINSICS = [name for name, path in OURS.items() if "@intrinsic" in path.read_text("utf-8")]

analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    # Steps, commands, phrases and the window's features are imported by name.
    hiddenimports=[
        *OURS,
        "isal.igzip_lib",  # imported from C
        *(module for package in ("attr", "rasterio", "pyogrio") for module in collect_submodules(package, contents.is_used)),
    ],
    datas=[
        *(file for package in contents.PACKAGES_WITH_DATA for file in collect_data_files(package)),
        *contents.manual_files(ROOT),
    ],
    runtime_hooks=[str(ROOT / "installer" / "runtime_hook.py")],
    # Loose files pack a third smaller than an archive. On Windows each would meet the virus scanner.
    noarchive=not WINDOWS,
    excludes=contents.UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["agg", "pdf", "svg"]}},
    # The LGPL asks that users can replace fpdf2, so it stays out of the program's archive.
    module_collection_mode=dict.fromkeys(INTRINSICS, "py") | {"fpdf": "pyc"},
)
# This hook gives matplotlib a new folder at every start, and so has it scan the fonts each time.
analysis.scripts = [entry for entry in analysis.scripts if entry[0] != "pyi_rth_mplconfig"]
analysis.binaries = [entry for entry in analysis.binaries if contents.is_shipped(entry[0])]
analysis.datas = [entry for entry in analysis.datas if contents.is_shipped(entry[0])]

notices = Path(workpath) / "licences.txt"
notices.write_text(licences.notices([entry[:2] for entry in analysis.binaries if entry[2] != "SYMLINK"]), "utf-8")
analysis.datas.append(("resources/licences.txt", str(notices), "DATA"))

archive = PYZ([entry for entry in analysis.pure if contents.is_used(entry[0])])
programs = {"scarpline": True, "scarpline-window": False} if WINDOWS else {"scarpline": True}
COLLECT(
    *(
        EXE(
            archive,
            analysis.scripts,
            [("X utf8", None, "OPTION")],
            exclude_binaries=True,
            name=name,
            console=console,
            upx=False,
            **{"icon": str(ICONS / "scarpline.ico"), "version": version_info.resource(name)} if WINDOWS else {},
        )
        for name, console in programs.items()
    ),
    analysis.binaries,
    analysis.datas,
    upx=False,
    name="scarpline",
)

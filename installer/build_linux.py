"""Build the Debian package and the portable archive: `python3 -m installer.build_linux`."""

import argparse
import os
import platform
import shutil
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from installer import weights
from installer.bootstrap import PYTHON, ROOT, install_system_packages, run, set_up
from installer.common import (
    BUILD,
    DEB,
    DIST,
    HERE,
    ICONS,
    LEVELS,
    LINUX_ARCHIVE,
    LINUX_BUNDLE,
    VERSION,
    announce,
    draw_icons,
    emptied,
    freeze_arguments,
)
from installer.kernels import freeze_with_kernels, own_python

TAR = ("tar", "--format=gnu", "--owner=0", "--group=0", "--sort=name", "--create", "--file")
CONTROL = """\
Package: scarpline
Version: {version}
Architecture: amd64
Section: science
Priority: optional
Maintainer: The Scarpline contributors
Installed-Size: {kib}
Depends: libc6 (>= {libc}), libegl1, libgl1, libxcb1
Recommends: fonts-noto-core, fonts-noto-cjk
Description: landslide inventories and validated susceptibility maps
 Builds a landslide inventory, separates source from runout, trains and
 validates susceptibility models, and exports maps and reports. Works offline.
"""


def freeze(levels: Iterable[str | None] = LEVELS) -> None:
    set_up()
    weights.fetch()
    install_system_packages(["binutils"])
    freeze_with_kernels(
        partial(run, PYTHON, *freeze_arguments(LINUX_BUNDLE)), LINUX_BUNDLE, own_python, levels
    )
    strip()


def strip() -> None:
    """Several wheels come with debugging symbols. The libraries in `.libs` folders would not survive this."""
    files = [path for path in LINUX_BUNDLE.rglob("*.so*") if not path.is_symlink()]
    own = [
        path
        for path in files
        if ".cpython-" in path.name or path.name.startswith(("libpython", "libllvmlite"))
    ]
    run("strip", "--strip-unneeded", *own)


def stage() -> Path:
    root = emptied(BUILD / "linux" / "package")
    shutil.copytree(LINUX_BUNDLE, root / "opt" / "scarpline", symlinks=True, copy_function=os.link)
    share = root / "usr" / "share"
    copies = {
        HERE / "linux" / "scarpline.desktop": share / "applications" / "scarpline.desktop",
        HERE / "linux" / "scarpline.xml": share / "mime" / "packages" / "scarpline.xml",
        ICONS / "scarpline.png": share / "icons" / "hicolor" / "256x256" / "apps" / "scarpline.png",
        ROOT / "LICENSE": share / "doc" / "scarpline" / "copyright",
    }
    for source, target in copies.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)
    (root / "usr" / "bin").mkdir()
    (root / "usr" / "bin" / "scarpline").symlink_to("/opt/scarpline/scarpline")
    kib = sum(path.lstat().st_size for path in root.rglob("*")) // 1024
    control = CONTROL.format(version=VERSION, kib=kib, libc=platform.libc_ver()[1])
    (emptied(root / "DEBIAN") / "control").write_text(control)
    return root


def build_deb(root: Path, deb: Path) -> None:
    """By its three members, since dpkg-deb cannot be told to use xz's filter for machine code."""
    members = emptied(BUILD / "linux" / "members")
    (members / "debian-binary").write_text("2.0\n")
    run(*TAR, members / "control.tar.xz", "--xz", "-C", root / "DEBIAN", ".")
    packing = "xz -T0 --x86 --lzma2=preset=5,dict=64MiB --block-size=128MiB"
    run(*TAR, members / "data.tar.xz", "-I", packing, "--exclude=./DEBIAN", "-C", root, ".")
    deb.unlink(missing_ok=True)
    run("ar", "rcD", deb, "debian-binary", "control.tar.xz", "data.tar.xz", cwd=members)


def package() -> None:
    install_system_packages(["xz-utils"])
    draw_icons(PYTHON)
    DIST.mkdir(exist_ok=True)
    build_deb(stage(), DEB)
    run(*TAR, LINUX_ARCHIVE, "-I", "xz -T0 -1", "-C", LINUX_BUNDLE.parent, "scarpline")
    announce(DEB, LINUX_ARCHIVE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--freeze-only", action="store_true", help="stop at build/linux, with kernels for this processor only"
    )
    if parser.parse_args().freeze_only:
        freeze([None])
    else:
        freeze()
        package()

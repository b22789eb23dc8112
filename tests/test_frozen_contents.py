"""What the frozen program leaves out must not be missed."""

import shutil
import subprocess
import sys
from pathlib import Path

import babel

from installer import licences
from installer.contents import is_shipped

SPEAK = """
from datetime import date
from engine.text import ENGLISH, Language, day, speaking, tr
for language in ENGLISH, Language("es"), Language("es_419"), Language("id"), Language("pt_BR"), Language("sw"):
    with speaking(language):
        print(tr("{a:,.1f} {b:or} {c}", a=12345.5, b=(1, 2), c=day(date(2005, 10, 8))))
"""


def test_the_locales_that_ship_are_enough(tmp_path):
    source = Path(babel.__file__).parent

    def left_out(folder, names):
        return [name for name in names if not is_shipped(str(Path(folder, name).relative_to(source.parent)))]

    shutil.copytree(source, tmp_path / "babel", ignore=left_out)
    assert len(list((tmp_path / "babel" / "locale-data").glob("*.dat"))) < 80
    code = f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n{SPEAK}"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[1], text=True)
    assert printed.splitlines() == [
        "12,345.5 1 or 2 8 October 2005",
        "12.345,5 1 o 2 8 de octubre de 2005",
        "12,345.5 1 o 2 8 de octubre de 2005",
        "12.345,5 1 atau 2 8 Oktober 2005",
        "12.345,5 1 ou 2 8 de outubro de 2005",
        "12,345.5 1 or 2 8 October 2005",
    ]


def test_every_library_in_the_wheels_has_a_notice_and_an_unknown_one_is_named():
    packages = Path(babel.__file__).parents[1]
    found = [str(path.relative_to(packages)) for path in packages.glob("*.libs/*")]
    wheels = "\n".join(text for _, text in licences._distributions())
    assert len(found) > 30
    unknown = ["rasterio.libs/libgeos_extra-1269e1bd.so.3", "pyogrio.libs\\rttopo-1.dll", "libreadline.so.8"]
    assert licences.without_notice(found + unknown, wheels) == [name.replace("\\", "/") for name in unknown]
    assert licences.without_notice(["numpy.libs/libgfortran-040039e1.so.5"], "")
    assert all(licences._notice(name) or "in_wheel" in entry for name, entry in licences.LIBRARIES.items())

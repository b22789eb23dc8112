"""What the frozen program leaves out. `scarpline self-test` shows that it lacks nothing."""

import re
import tomllib
from pathlib import Path

PACKAGES_WITH_DATA = ("resources", "rasterio", "pyogrio", "docx")
# Of Babel's thousand locales: ours, and those that an office is most likely to add. Each needs its parents too.
LOCALES = (
    "root", "en", "en_001", "en_GB", "es", r"es_\w+", "id",
    "bn", "de", "dz", "fil", "fr", "hi", "it", "ms", "ne", "pt", r"pt_\w+", "ru", "si", "th", "tr", "ur", "vi", "zh",
)  # fmt: skip

UNUSED_MODULES = [
    *("tkinter", "readline", "curses", "pydoc_data", "lib2to3", "distutils", "setuptools", "pkg_resources"),
    *(
        "pytest",
        "_pytest",
        "hypothesis",
        "mypy",
        "pydantic.mypy",
        "pydantic.v1.mypy",
        "rich",
        "pygments",
        "pip",
    ),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter", "OpenGL"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "PySide6.QtUiTools", "PySide6.QtPrintSupport"),
    *("PIL._avif", "PIL.AvifImagePlugin", "PIL.ImageTk", "PIL._imagingtk", "PIL.ImageQt"),
    *("lxml.objectify", "lxml.isoschematron", "numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool"),
]

UNUSED_FILES = re.compile(
    "|".join(
        (
            r"(^|/)tests/",
            rf"^babel/locale-data/(?!({'|'.join(LOCALES)})\.dat$|LICENSE)",
            r"^pymupdf_fonts/(?!__init__|FiraGO_(Regular|Bold)\.)",
            r"\.(pyx|pxd|pxi|pyi|h|c|cpp|lib|a|tp)$",
            r"PySide6/(Qt/)?translations/(?!qtbase_es\.qm)",
            r"PySide6/(Qt/)?plugins/(tls|networkinformation|generic|egldeviceintegrations|xcbglintegrations)/",
            r"PySide6/(Qt/)?plugins/wayland",
            r"plugins/platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhr|vnc|wayland|direct2d)",
            r"plugins/imageformats/(lib)?q(gif|icns|pdf|tga|tiff|wbmp|webp)",
            r"plugins/platforminputcontexts/(lib)?qtvirtualkeyboard",
            r"Qt6(Quick|Qml|Network|Pdf|VirtualKeyboard|Wayland|WlShell|EglF|EGL)",
            r"opengl32sw\.dll",
            # The GTK theme plug-in would bring all of GTK; readline is under the GPL.
            r"(^|/)lib(qgtk3|gtk|gdk|atk|atspi|cairo|pango|epoxy|pixman|readline)",
            r"^lib(gio-2|gmodule|gobject|gssapi|k5crypto|krb5|keyutils|com_err|thai|datrie|mount|blkid|selinux)",
            r"^libX(composite|cursor|damage|fixes|i|inerama|randr|render)\.",
            r"matplotlib/mpl-data/(sample_data|images|plot_directive)/",
            r"mpl-data/fonts/ttf/(STIX|cm|DejaVuSerif|DejaVuSansMono)",
            r"sklearn/datasets/(data|descr|images)/",
        )
    )
)


def is_used(module: str) -> bool:
    return not re.search(r"\.tests\b|^pymupdf_fonts\.(?!FiraGO_(Regular|Bold)$)", module)


def is_shipped(path: str) -> bool:
    path = path.replace("\\", "/")
    return path.startswith("resources/") or not UNUSED_FILES.search(path)


def manual_files(root: Path) -> list[tuple[str, str]]:
    """Each file of the manual and its folder in the package, without the pages that the wheel leaves out."""
    wheel = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]["targets"][
        "wheel"
    ]
    return [
        (str(path), str("resources/manual" / path.parent.relative_to(root / "docs")))
        for path in sorted((root / "docs").rglob("*.*"))
        if path.relative_to(root).as_posix() not in wheel["exclude"]
    ]

"""A report as a file. Only the library of its format is loaded."""

from collections.abc import Callable
from pathlib import Path

from engine.progress import Progress
from engine.report.content import Report


def writer_for(path: Path) -> Callable[[Report, Path, Progress], None]:
    if path.suffix.lower() == ".docx":
        from engine.report.word import write_docx

        return write_docx
    from engine.report.pdf import write_pdf

    return write_pdf

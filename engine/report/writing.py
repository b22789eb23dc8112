"""A report as a file. Only the library of its format is loaded."""

from pathlib import Path

from engine.figures.fonts import missing_font_notice
from engine.progress import Progress
from engine.report.content import Report


def write_document(report: Report, path: Path, progress: Progress) -> None:
    if path.suffix.lower() == ".docx":
        from engine.report.word import write_docx

        write_docx(report, path, progress)
    else:
        from engine.report.pdf import write_pdf

        if missing := missing_font_notice(report.text):
            progress.notice(missing)
        write_pdf(report, path, progress)

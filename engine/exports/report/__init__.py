"""The report: the project's current results, in the order in which a planner would ask about them."""

from collections.abc import Sequence
from pathlib import Path

from engine.exports.details import letterhead
from engine.exports.report import background, findings, summary
from engine.exports.report.composer import Composer
from engine.figures.fonts import missing_font_notice
from engine.progress import Progress
from engine.project import Project
from engine.report.content import Report

# Each section's heading, and the function that fills it. One that stays empty is left out.
SECTIONS = (
    ("Data", background.data),
    ("Mapped landslides", findings.inventory),
    ("Source and runout", findings.parts),
    ("Methods", background.methods),
    ("Validation", findings.validation),
    ("Maps", findings.maps),
    ("What is at risk", findings.exposure),
    ("Other results", findings.others),
    ("Limits", summary.limits),
    ("References", background.references),
    ("Repeating this work", background.repeating),
)


def compose(project: Project, progress: Progress) -> Report:
    composer = Composer(project, progress.quiet())
    head = letterhead(project, composer.main)
    if left_out := summary.left_out(composer):
        progress.notice(f"{left_out} Update the results and export again for the whole report.")
    summary.first_page(composer)
    for heading, fill in progress.each(SECTIONS):
        with composer.section(heading):
            fill(composer)
    subject = "Landslide susceptibility report" if composer.result("map") else "Landslide report"
    blocks = tuple(composer.blocks)
    return Report(head.title, subject, head.office, head.author, head.date, head.logo, head.warning, blocks)


def write_report(project: Project, paths: Sequence[Path], progress: Progress) -> None:
    report = compose(project, progress.part(0, 0.8))
    for n, path in enumerate(paths):
        writing = progress.part(0.8 + 0.2 * n / len(paths), 0.8 + 0.2 * (n + 1) / len(paths))
        if path.suffix.lower() == ".docx":
            from engine.report.word import write_docx

            write_docx(report, path, writing)
        else:
            from engine.report.pdf import write_pdf

            if missing := missing_font_notice(report.text):
                progress.notice(missing)
            write_pdf(report, path, writing)

"""The report: the project's current results, in the order in which a planner would ask about them."""

from collections.abc import Sequence
from pathlib import Path

from engine.exports.details import letterhead
from engine.exports.report import background, findings, summary
from engine.exports.report.composer import Composer
from engine.exports.wording import scoped
from engine.figures.fonts import missing_font_notice
from engine.progress import Progress
from engine.project import Project
from engine.report.content import Report
from engine.text import msg, quoted, tr
from engine.text.phrases.exports import LEFT_OUT
from engine.workflow.kinds import Section

# Each section's heading, and the function that fills it. One that stays empty is left out.
SECTIONS = (
    (msg("Data"), background.data),
    (Section.INVENTORY.value, findings.inventory),
    (Section.PARTS.value, findings.parts),
    (msg("Methods"), background.methods),
    (Section.VALIDATION.value, findings.validation),
    (Section.MAPS.value, findings.maps),
    (Section.EXPOSURE.value, findings.exposure),
    (Section.OTHER.value, findings.others),
    (msg("Limits"), summary.limits),
    (msg("References"), background.references),
    (msg("Repeating this work"), background.repeating),
)


def compose(project: Project, progress: Progress) -> Report:
    composer = Composer(project, progress.quiet())
    head = letterhead(project, composer.main)
    if composer.left_out:
        progress.notice(LEFT_OUT(names=quoted(item.name for item in composer.left_out)))
    summary.first_page(composer, head.warning)
    for heading, fill in progress.each(SECTIONS):
        with composer.section(heading):
            fill(composer)
    subject = tr("Landslide susceptibility report") if composer.main_map else tr("Landslide report")
    subject, blocks = scoped(project, composer.main, subject), tuple(composer.blocks)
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

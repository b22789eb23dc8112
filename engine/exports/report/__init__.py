"""The report: the project's current results, in the order in which a planner would ask about them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from engine.exports import office
from engine.exports.details import letterhead
from engine.exports.report import background, own, sections, summary
from engine.exports.report.composer import Composer
from engine.exports.report_plots import Drawn
from engine.exports.wording import scoped
from engine.figures.memory import remembering
from engine.progress import Progress
from engine.project import Project
from engine.report.content import Report
from engine.report.writing import writer_for
from engine.text import Words, msg, quoted, tr, without_hints
from engine.text.phrases.exports import LEFT_OUT
from engine.workflow.kinds import Section

# Each section's heading, and the function that fills it. One that stays empty is left out.
SECTIONS: tuple[tuple[Words, Callable[[Composer], None]], ...] = (
    *((title, partial(own.office_section, key)) for key, title in office.SECTIONS.items()),
    (msg("Zones set by the geologist"), own.overrides),
    (Section.EXPOSURE.value, sections.exposure),
    (msg("Data"), background.data),
    (Section.INVENTORY.value, sections.inventory),
    (msg("Limits"), summary.limits),
)
APPENDICES: tuple[tuple[Words, Callable[[Composer], None]], ...] = (
    (msg("Methods"), background.methods),
    (msg("The zoning in numbers"), sections.zoning),
    (Section.MAPS.value, sections.maps),
    (Section.VALIDATION.value, sections.validation),
    (msg("The inventory in detail"), sections.inventory_work),
    (Section.PARTS.value, sections.parts),
    (Section.OTHER.value, sections.others),
    (msg("References"), background.references),
    (msg("Files, settings and fingerprints"), background.provenance),
)


@without_hints()
@remembering()
def compose(project: Project, progress: Progress, drawn: Callable[[], Drawn] = dict) -> Report:
    composer = Composer(project, progress.quiet())
    head = letterhead(project, composer.main)
    if composer.left_out:
        progress.notice(LEFT_OUT(names=quoted(item.name for item in composer.left_out)))
    summary.findings(composer, head)
    for part in progress.part(0, 0.7).each((*SECTIONS, *APPENDICES)):
        heading, fill = part
        with composer.section(heading, in_appendix=part in APPENDICES):
            fill(composer)
    subject = tr("Landslide susceptibility report") if composer.main_map else tr("Landslide report")
    subject = scoped(project, composer.main, tr("Landslide zoning report") if composer.zoning else subject)
    blocks = tuple(composer.with_plots(drawn(), progress.part(0.7, 1)))
    return Report(
        head.title,
        subject,
        head.office,
        head.author,
        head.date,
        head.logo,
        head.warning,
        blocks,
        head.reference,
    )


def write_report(
    project: Project, paths: Sequence[Path], progress: Progress, drawn: Callable[[], Drawn] = dict
) -> None:
    writers = [writer_for(path) for path in paths]  # They load while the plots are still being drawn.
    report = compose(project, progress.part(0, 0.8), drawn)
    writing = progress.part(0.8, 1)
    for n, path in enumerate(paths):
        writers[n](report, path, writing.part(n / len(paths), (n + 1) / len(paths)))

"""What people put in the report: the office's sections, and the zones that the geologist set."""

import shapely

from engine.exports.report.composer import Composer
from engine.figures.content import Table
from engine.io.printable import one_line
from engine.io.vector import read_vectors
from engine.report.content import Paragraph
from engine.text import tr
from engine.workflow.kinds import OVERRIDES, ZONING
from engine.workflow.registry import present


def office_paragraphs(key: str, composer: Composer) -> list[Paragraph]:
    lines = composer.project.manifest.details.get(key, "").splitlines()
    return [Paragraph(text) for line in lines if (text := one_line(line))]


def office_section(key: str, composer: Composer) -> None:
    if not (key == "conclusions" and composer.has_concluded):
        composer.blocks += office_paragraphs(key, composer)


def overrides(composer: Composer) -> None:
    if not composer.zoning or not (record := ZONING.read(composer.zoning)).overrides:
        return
    project = composer.project
    outlines = read_vectors(project.path(OVERRIDES.items(project)[0]), columns=["number"])
    places = dict(zip(outlines["number"], outlines.representative_point(), strict=True))
    composer.say(
        tr(
            "In these places the geologist chose the zone. It is not the result of the method. Where two "
            "overrides overlap, the one with the higher number applies. A mapped landslide keeps its class."
        )
    )
    table = next(part for part in present(project, composer.zoning) if part.key == "overrides")
    assert isinstance(table, Table)
    x, y = shapely.get_coordinates([places[one.number] for one in record.overrides]).round(-1).T
    frame = table.frame.assign(**{tr("Easting"): x, tr("Northing"): y})
    caption = tr("Positions use the same coordinates as the frames of the maps.")
    composer.table(tr("Every override"), caption, frame, len(frame))

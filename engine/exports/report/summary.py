"""The two pages of findings, which must do for a reader who reads no other, and the limits."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from engine.exports.details import Letterhead
from engine.exports.hand_edits import hand_edits
from engine.exports.office import SECTIONS
from engine.exports.report.composer import Composer
from engine.exports.report.own import office_paragraphs
from engine.exports.report.validation import outcome_in_words, outcomes
from engine.exports.report.zones import zone_meanings, zoning_table
from engine.exports.results import ancestors
from engine.exports.wording import scope_in_words, trust_in_words, zone_rules
from engine.figures.content import Table
from engine.maps.scope import learned_inventories
from engine.maps.scores import guessing
from engine.maps.standing import maps_behind, tests_of
from engine.maps.wording import share_text
from engine.project import Item
from engine.report.content import Bullets, Findings, FrontMatter, Heading, PageBreak, Tabulation
from engine.report.tables import tabulate
from engine.text import Words, number, quoted, sentences, tr, trn
from engine.workflow.kinds import (
    AREA,
    ASSETS,
    DEM,
    DISTRICTS,
    EXPOSURE,
    KINDS,
    MAP,
    REACH,
    TEST,
    ZONING,
    Kind,
    Section,
    kind_of,
)
from engine.workflow.kinds.models import LocalModel
from engine.workflow.registry import describe, present

# Millimetres: what the first page leaves for the map and the table of zones, and the second for its text.
FIRST_PAGE, SECOND_PAGE, SMALLEST_MAP = 205, 168, 105
LINE, LETTERS_A_LINE, LETTERS_AN_ANSWER = 4.8, 95, 80


def findings(composer: Composer, head: Letterhead) -> None:
    project, main = composer.project, composer.main
    dem = DEM.read(project["dem"])
    composer.add(Heading(tr("Findings")))
    covers = tr(
        "This report covers {area} km², at elevations from {low:,.0f} to {high:,.0f} m.",
        area=number(dem.area_km2, ",.1f" if dem.area_km2 < 100 else ",.0f"),
        low=dem.low,
        high=dem.high,
    )
    if not composer.main_map:
        composer.say(covers)
        _answer(composer, None, [*_results(composer), *_disclosures(composer)])
        composer.add(FrontMatter())
        return
    lead = sentences(covers, scope_in_words(project, main), describe(project, main).headline)
    composer.say(lead)
    _zones(composer, FIRST_PAGE - sum(_height(text) for text in (lead, head.warning, head.office)))
    _second_page(composer, composer.main_map, SECOND_PAGE - _height(head.warning))
    composer.add(FrontMatter())


def _second_page(composer: Composer, main: Item, room: float) -> None:
    """Room that is left goes to the office's conclusions, and then to a table of what is exposed."""
    exposed, trust = [*_exposed(composer)], [*_trust(composer, main), *_disclosures(composer)]
    advice, conclusions = tuple(_advice(composer)), office_paragraphs("conclusions", composer)
    room -= sum(2 + _height(text, LETTERS_AN_ANSWER) for _, text in (*exposed, *trust) if text)
    room -= sum(2 + _height(text) for text in advice)
    needed = 10 + sum(3 + _height(paragraph.text) for paragraph in conclusions)
    composer.has_concluded = bool(conclusions) and needed <= room
    room -= needed * composer.has_concluded
    composer.add(PageBreak())
    _answer(composer, Heading(tr("Who and what is exposed"), 2), exposed)
    if exposure := _latest(composer, EXPOSURE):
        for part in present(composer.project, exposure):
            if not (isinstance(part, Table) and part.in_report):
                continue
            if tabulate(part.title, part.caption, part.frame).rough_height + 8 <= room:
                composer.table(part.title, part.caption, part.frame)
                composer.tabled.add((exposure.name, part.key))
                break
    _answer(composer, Heading(tr("How reliable it is"), 2), trust)
    composer.add(Heading(tr("How to use it"), 2))
    composer.add(Bullets(advice))
    if composer.has_concluded:
        composer.blocks += [Heading(str(SECTIONS["conclusions"]), 2), *conclusions]


def _height(text: str, letters: int = LETTERS_A_LINE) -> float:
    return LINE * math.ceil(len(text) / letters)


def _zones(composer: Composer, room: float) -> None:
    """The map takes the room that the table leaves, and stands before it."""
    main, start = composer.main, len(composer.blocks)
    (zoning_table if composer.zoning else zone_meanings)(composer, main)
    tables = [block for block in composer.blocks[start:] if isinstance(block, Tabulation)]
    room -= sum(table.rough_height for table in tables)
    title, caution = kind_of(main).subject, kind_of(main).caution
    composer.map(main, str(title), str(caution), max(room, SMALLEST_MAP), landslides=not composer.zoning)
    composer.blocks.insert(start, composer.blocks.pop())


def _answer(composer: Composer, heading: Heading | None, answers: Iterable[tuple[str, str]]) -> None:
    if heading:
        composer.add(heading)
    if pairs := tuple(pair for pair in answers if pair[1]):
        composer.add(Findings(pairs))


def _latest(composer: Composer, kind: Kind[Any]) -> Item | None:
    """By preference, one that rests on the main map."""
    found = [item for item in composer.results if kind.holds(item)]
    own = [item for item in found if composer.main_map in maps_behind(composer.project, item)]
    return next(reversed(own or found), None)


def _results(composer: Composer) -> Iterator[tuple[str, str]]:
    """With a zoning, the maps that it joins would give rival figures."""
    project = composer.project
    for kind in KINDS.values():
        if not kind.question or kind is MAP or (composer.zoning and kind.section is Section.MAPS):
            continue
        if item := _latest(composer, kind):
            words = describe(project, item)
            details = words.details if kind is EXPOSURE else ()
            yield str(kind.question), sentences(words.headline, *details, composer.aside(item))
    yield tr("Mapped so far"), composer.mapped_so_far()


def _exposed(composer: Composer) -> Iterator[tuple[str, str]]:
    if not _latest(composer, EXPOSURE):
        yield str(EXPOSURE.question), tr("Buildings, roads and people were not counted for this report.")
    yield from _results(composer)


def _trust(composer: Composer, main: Item) -> Iterator[tuple[str, str]]:
    project, record = composer.project, MAP.read(main)
    if composer.zoning and composer.warnings:
        # A model that only guesses can be stable too.
        count = len(ZONING.read(composer.zoning).overrides)
        by_hand = trn(
            "The geologist has set the zone by hand in {count:,} place.",
            "The geologist has set the zone by hand in {count:,} places.",
            count,
        )
        yield (
            tr("The zones"),
            sentences(
                tr("While the warning applies, the zones do not predict new landslides."),
                by_hand if count else None,
            ),
        )
    elif composer.zoning:
        yield tr("The zones"), sentences(*describe(project, composer.zoning).details)
    skill = record.score.skill if record.score else None
    yield (
        tr("The ranking of slopes"),
        sentences(
            tr(
                "It compares the places where landslides started with the rest of the area. This shows "
                "where new landslides are most likely."
            )
            if learned_inventories(project, main)
            else None,
            guessing(skill) if skill and skill.is_guesswork else None,
            *(trust_in_words(record) or [tr("See the warning at the top of this page.")]),
            tr("The score is weak, so the map is only a rough guide.")
            if skill and skill.is_weak and not skill.is_guesswork
            else None,
        ),
    )
    yield from outcomes(composer, main) or [
        (tr("Tests"), tr("This map has not been tested on other landslides."))
    ]


def _disclosures(composer: Composer) -> Iterator[tuple[str, str]]:
    project, main = composer.project, composer.main_map
    # The warnings of the main map head the page, and its tests have been told.
    said, tests = set(composer.warnings), tests_of(project, main) if main else []
    for test in TEST.items(project):
        if test not in tests and TEST.read(test).skill.has_failed:
            yield tr("Test '{name}'", name=test.name), outcome_in_words(composer, test)
    for item in composer.results:
        if TEST.holds(item) or (main and item.name == MAP.read(main).model):
            continue
        if new := [text for text in describe(project, item).warnings if text not in said]:
            said.update(new)
            yield tr("Warning on '{name}'", name=item.name), sentences(*new)
    rivals = [item for item in composer.results if MAP.holds(item) or ZONING.holds(item)]
    if others := quoted(item.name for item in rivals if item not in (main, composer.main)):
        yield (
            tr("Other maps"),
            tr(
                "These findings are about '{name}'. The appendix also contains {others}.",
                name=composer.main.name,
                others=others,
            ),
        )
    on_the_maps = project.of_kind(AREA.name, ASSETS.name, DISTRICTS.name)
    yield tr("Changes by hand"), sentences(*hand_edits(project, [*composer.used, *on_the_maps]))
    if names := quoted(item.name for item in composer.left_out):
        yield tr("Not in this report"), tr("Left out because they are out of date: {names}.", names=names)


def _advice(composer: Composer) -> Iterator[str]:
    if composer.zoning and composer.warnings:
        yield tr("Ask a geologist to inspect any site on or below a slope, in every zone.")
    elif composer.zoning:
        yield tr(
            "Find the place on the map sheet, and follow the advice for its zone. The zoning is drawn for a "
            "scale of 1:{scale:,}. Enlarging it adds no detail. Near a boundary, use the worse zone.",
            scale=ZONING.read(composer.zoning).scale,
        )
    elif any(map(REACH.holds, composer.results)):
        yield tr(
            "Ask a geologist to inspect the site before building or cutting a slope in the high zones, on a "
            "mapped landslide, or within the reach of debris."
        )
    else:
        yield tr(
            "Ask a geologist to inspect the site before building or cutting a slope in the high zones or on "
            "a mapped landslide."
        )
    if composer.warnings or composer.main.name in composer.of_earlier_method:
        yield tr("Do not rely on the zones while the warning at the top of this page applies.")
    else:
        yield tr(
            "Use the map to compare places and set priorities. It does not say when a slope will fail. It "
            "cannot prove that a plot of land is safe: low does not mean safe."
        )


def limits(composer: Composer) -> None:
    cell, said = composer.project.grid.cell, list[Words | None]()
    if composer.project.manifest.synthetic:
        said.append(tr("The data are synthetic. Nothing here describes a real place."))
    said += [kind_of(item).limit for item in composer.results]
    if composer.inventories:
        said.append(
            tr(
                "An inventory contains only the landslides that were seen and mapped. It is easy to miss "
                "those that are old, small or covered by vegetation."
            )
        )
    if composer.main_map:
        said += _limits_of_map(composer, composer.main_map)
    said.append(
        tr(
            "The cells are {cell:.3g} m wide. The map does not show cut slopes, gullies and walls smaller "
            "than about {size:.0f} m.",
            cell=cell,
            size=float(f"{3 * cell:.2g}"),
        )
    )
    composer.add(Bullets(tuple(dict.fromkeys(str(text) for text in said if text))))


def _limits_of_map(composer: Composer, item: Item) -> Iterator[str]:
    project, record = composer.project, MAP.read(item)
    yield scope_in_words(project, item)
    if not composer.zoning:
        yield sentences(*zone_rules(record))
    if record.model and learned_inventories(project, item):
        model = project[record.model]
        if lines := [name for corridor in model.read(LocalModel).corridors for name in corridor.lines]:
            yield tr(
                "The landslides lie in a corridor along {lines}. This corridor was used as the surveyed area.",
                lines=quoted(dict.fromkeys(lines)),
            )
        elif not any(map(AREA.holds, ancestors(project, model))):
            yield tr(
                "The surveyed area was not given. Places that nobody searched may have been treated as "
                "stable. The map then shows too low a susceptibility there."
            )
        yield tr(
            "The model reflects only the storms or earthquakes that caused the mapped landslides. A "
            "different event can make other slopes fail. So can a change such as a new road, a cleared "
            "forest or a leaking canal."
        )
    if not (tests := tests_of(project, item)):
        yield tr(
            "The map has not been tested on other landslides. Scores on later landslides are often lower."
        )
    elif all(TEST.read(test).until for test in tests):
        yield tr(
            "The map itself has not been tested on other landslides. A test by date checked only its method."
        )
    if record.outside_share >= 0.005 and not composer.zoning:
        yield tr(
            "On {share} of the ranked area the zones are unreliable. These places are hatched on the map.",
            share=share_text(record.outside_share),
        )

"""The first page, which must do for a reader who reads no other, and the limits."""

import math
from collections.abc import Iterator

from engine.exports.hand_edits import hand_edits
from engine.exports.report.composer import Composer
from engine.exports.report.validation import outcomes
from engine.exports.results import ancestors
from engine.exports.wording import scope_in_words, trust_in_words, warnings_on, zone_rules
from engine.maps.scope import learned_inventories
from engine.maps.standing import maps_behind, tests_of
from engine.maps.wording import share_text
from engine.project import Item
from engine.report.content import Bullets, Findings, FrontMatter, Heading
from engine.text import Words, number, quoted, sentences, tr
from engine.workflow.kinds import AREA, ASSETS, DEM, DISTRICTS, KINDS, MAP, REACH, TEST, kind_of
from engine.workflow.kinds.models import LocalModel
from engine.workflow.registry import describe

# Millimetres of the first page that its answers and its map share, and what a line of an answer takes.
SHARED_ROOM, LINE, LETTERS_A_LINE = 132, 4.8, 80
SMALLEST_MAP = 52


def first_page(composer: Composer, warning: str = "") -> None:
    project, main = composer.project, composer.main_map
    dem = DEM.read(project["dem"])
    composer.add(Heading(tr("Summary")))
    composer.say(
        tr(
            "This report covers {area} km² of ground, from {low:,.0f} to {high:,.0f} m high.",
            area=number(dem.area_km2, ",.1f" if dem.area_km2 < 100 else ",.0f"),
            low=dem.low,
            high=dem.high,
        ),
        tr(
            "It compares the places where landslides have started with the rest of the area, to show where the next "
            "are most likely."
        )
        if main and learned_inventories(project, main)
        else None,
    )
    if answers := [pair for pair in _answers(composer) if pair[1]]:
        composer.add(Findings(tuple(answers)))
    if main:
        composer.add(Heading(tr("How to use it"), 2))
        composer.add(Bullets(tuple(_advice(composer, main))))
    room = SHARED_ROOM - sum(2 + LINE * math.ceil(len(text) / LETTERS_A_LINE) for _, text in answers)
    room -= LINE * (math.ceil(len(warning) / LETTERS_A_LINE) - 1)
    if main and room >= SMALLEST_MAP:
        composer.map(main, tr("The zones at a glance"), "", room, context=False)
    composer.add(FrontMatter())


def _answers(composer: Composer) -> Iterator[tuple[str, str]]:
    project, main = composer.project, composer.main_map
    yield tr("Mapped so far"), composer.mapped_so_far()
    for kind in KINDS.values():
        found = [item for item in composer.results if kind.question and kind.holds(item)]
        for item in ([item for item in found if main in maps_behind(project, item)] or found)[-1:]:
            # The main map's warnings head the page.
            warnings = [text for text in warnings_on(project, item) if text not in composer.warnings]
            scope = scope_in_words(project, item) if item == main else None
            headline = describe(project, item).headline
            yield str(kind.question), sentences(*warnings, scope, headline, composer.aside(item))
    if main:
        trust = trust_in_words(MAP.read(main)) or [tr("See the warning at the top of this page.")]
        yield tr("How far the map can be trusted"), sentences(*trust)
        yield from outcomes(composer, main)
        if others := quoted(item.name for item in composer.results if MAP.holds(item) and item != main):
            said = tr(
                "This page is about '{name}'. The report also holds {others}.", name=main.name, others=others
            )
            yield tr("Other maps"), said
    on_the_maps = project.of_kind(AREA.name, ASSETS.name, DISTRICTS.name)
    if edits := hand_edits(project, [*composer.used, *on_the_maps]):
        yield tr("Changes by hand"), sentences(*edits)
    if names := quoted(item.name for item in composer.left_out):
        yield tr("Not in this report"), tr("Out of date, and so left out: {names}.", names=names)


def _advice(composer: Composer, main: Item) -> Iterator[str]:
    if any(map(REACH.holds, composer.results)):
        yield tr(
            "Have a geologist inspect the site before building or cutting a slope in the high zones, on a mapped "
            "landslide, or within the reach of debris."
        )
    else:
        yield tr(
            "Have a geologist inspect the site before building or cutting a slope in the high zones or on a mapped "
            "landslide."
        )
    if composer.warnings or main.name in composer.of_earlier_method:
        yield tr("Do not rely on the zones while the warning at the top of this page stands.")
    else:
        yield tr(
            "Use the map to compare places and set priorities. It does not say when a slope will fail, and it cannot "
            "clear a single plot: low is not the same as safe."
        )


def limits(composer: Composer) -> None:
    cell, said = composer.project.grid.cell, list[Words | None]()
    if composer.project.manifest.synthetic:
        said.append(tr("The data are synthetic. Nothing here describes a real place."))
    said += [kind_of(item).limit for item in composer.results]
    if composer.inventories:
        said.append(
            tr(
                "An inventory holds only the landslides that were seen and mapped. Old, small and overgrown ones are "
                "easily missed."
            )
        )
    if composer.main_map:
        said += _limits_of_map(composer, composer.main_map)
    said.append(
        tr(
            "The cells are {cell:.3g} m across. Cut slopes, gullies and walls smaller than about {size:.0f} m are "
            "not seen.",
            cell=cell,
            size=3 * cell,
        )
    )
    composer.add(Bullets(tuple(dict.fromkeys(str(text) for text in said if text))))


def _limits_of_map(composer: Composer, item: Item) -> Iterator[str]:
    project, record = composer.project, MAP.read(item)
    yield scope_in_words(project, item)
    yield sentences(*zone_rules(record))
    if record.model and learned_inventories(project, item):
        model = project[record.model]
        if lines := [name for corridor in model.read(LocalModel).corridors for name in corridor.lines]:
            yield tr(
                "The landslides keep to a corridor along {lines}, which was taken as the surveyed ground.",
                lines=quoted(dict.fromkeys(lines)),
            )
        elif not any(map(AREA.holds, ancestors(project, model))):
            yield tr(
                "The area that was searched for landslides was not given. Ground that nobody searched may have been "
                "taken for stable, and the map is then too low there."
            )
        yield tr(
            "The model knows the storms or earthquakes that caused the mapped landslides. A different event, or a "
            "change such as a new road, a cleared forest or a leaking canal, can make other slopes fail."
        )
    if not (tests := tests_of(project, item)):
        yield tr(
            "The map has not been tested on other landslides. Scores on later landslides are often lower."
        )
    elif all(TEST.read(test).until for test in tests):
        yield tr(
            "The map itself has not been tested on other landslides. A test by date judged only its method."
        )
    if record.outside_share >= 0.005:
        yield tr(
            "On {share} of the ranked ground the zones are guesses. That ground is hatched on the map.",
            share=share_text(record.outside_share),
        )

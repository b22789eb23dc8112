"""What sheets, the report and the files for Google Earth and phones all say about a result."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.exports.contents import best_layer
from engine.figures.map_layers import layer_label
from engine.maps.scope import scope_of
from engine.maps.scores import in_plain_words, weaknesses, without_score
from engine.maps.standing import maps_behind
from engine.maps.wording import share_text
from engine.project import Item, Layer, Project
from engine.text import Words, quoted, sentences, tr, trn
from engine.workflow.kinds import MAP, ZONING, kind_of
from engine.workflow.kinds.maps import VALUES_FILE, ZONES_FILE, MapRecord
from engine.workflow.registry import describe

if TYPE_CHECKING:
    from engine.exports.places import Place
    from engine.maps.statistics import ZoneStatistics


def warnings_on(project: Project, item: Item) -> list[str]:
    """Its own, and those of the maps that it rests on."""
    said = (text for one in (item, *maps_behind(project, item)) for text in describe(project, one).warnings)
    return list(dict.fromkeys(said))


def scoped(project: Project, item: Item, subject: Words) -> str:
    """A title that cannot pass for that of the general map, where only some landslides were used."""
    if not (scope := scope_of(project, item)).is_partial:
        return str(subject)
    return tr(
        "{subject} (selected landslides only: {which})", subject=subject, which=_selection(scope.filters)
    )


def subject_of(project: Project, item: Item, layer: Layer) -> str:
    general = kind_of(item).subject if _is_main(item, layer) else None
    return scoped(project, item, general or layer_label(item, layer))


def scope_in_words(project: Project, item: Item) -> str:
    if not (scope := scope_of(project, item)).is_partial or not maps_behind(project, item):
        return ""
    return sentences(
        tr(
            "The map was made only from the landslides of {which}. It does not show where other landslides "
            "may start.",
            which=_selection(scope.filters),
        ),
        trn("{names} was not used.", "{names} were not used.", len(scope.unused), names=quoted(scope.unused))
        if scope.unused
        else None,
    )


def zone_rules(record: MapRecord) -> list[str]:
    said = []
    if record.landslides_km2:
        said.append(tr("Mapped landslides are always in the highest zone."))
    if record.level_km2:
        said.append(
            tr(
                "Level ground (under {degrees}°) and water are not ranked, but debris from above can reach them.",
                degrees=record.least_slope,
            )
        )
    return said


def about_layer(
    project: Project,
    item: Item,
    layer: Layer,
    place: Place | None = None,
    zones: ZoneStatistics | None = None,
) -> str:
    """Only of what a picture of this layer shows. A `place` gets its own `zones`, and no figure of the whole area."""
    scope, kind = scope_in_words(project, item), kind_of(item)
    if not MAP.holds(item):
        is_told = place is None and (_is_main(item, layer) or kind.numbers_first)
        doubts = doubts_about_zoning(project, item) if ZONING.holds(item) else []
        return sentences(scope, describe(project, item).headline if is_told else None, *doubts, kind.caution)
    if layer.file not in (ZONES_FILE, VALUES_FILE):
        return scope
    record = MAP.read(item)
    trust = trust_in_words(record)
    if place and record.score and trust:
        trust.append(tr("These scores are for the whole study area."))
    guessed = zones.guessed_share if zones else record.outside_share
    hatching = (
        tr(
            "On {share} of the slopes the map is unreliable. These places are hatched.",
            share=share_text(guessed),
        )
        if guessed
        else None
    )
    if layer.file == VALUES_FILE:
        caution = tr(
            "The values rank places. They are not probabilities. Mapped landslides are unsafe, even where "
            "their value is low. The map does not replace a site investigation."
        )
        return sentences(scope, hatching, *trust, caution)
    headline = _high_zones_in(place, record, zones) if place and zones else describe(project, item).headline
    return sentences(scope, headline, hatching, *zone_rules(record), *trust, kind.caution)


def about_zoning(project: Project, item: Item) -> str:
    """What holds for any part of it."""
    return sentences(
        scope_in_words(project, item),
        *describe(project, item).details[:1],
        tr("The zones were drawn to be read at 1:{scale:,}.", scale=ZONING.read(item).scale),
        *doubts_about_zoning(project, item),
        ZONING.caution,
    )


def doubts_about_zoning(project: Project, item: Item) -> list[str]:
    """What is weak in the map that it was cut from. A map no better than guessing has the red warning instead."""
    record = MAP.read(project[ZONING.read(item).map])
    if record.score is None:
        return trust_in_words(record)
    return [] if record.score.skill.is_guesswork else weaknesses(record.score.skill)


def trust_in_words(record: MapRecord) -> list[str]:
    if record.score:
        return in_plain_words(record.score)
    if record.basis:
        return without_score(record.basis)
    if record.model:
        return [tr("The model was trained in another area, so its score is not valid here.")]
    return [tr("The map has no score of its own.")]


def _high_zones_in(place: Place, record: MapRecord, zones: ZoneStatistics) -> str:
    if not zones.shares:
        return ""
    names = [zone.label for zone in record.high_zones]
    share = sum(zones.shares[zone.zone] for zone in record.high_zones)
    if place.name:
        return tr(
            "In {place}, the high zones ({names}) cover {share:.0%} of the slopes.",
            place=place.name,
            names=names,
            share=share,
        )
    return tr(
        "On this sheet, the high zones ({names}) cover {share:.0%} of the slopes.", names=names, share=share
    )


def _selection(filters: dict[str, tuple[str, ...]]) -> list[str]:
    return [
        tr("'{name}' where {conditions}", name=name, conditions=conditions)
        if conditions
        else str(*quoted([name]))
        for name, conditions in filters.items()
    ]


def _is_main(item: Item, layer: Layer) -> bool:
    return layer in (best_layer(item), item.layers[0])

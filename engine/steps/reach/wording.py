"""A reach in plain words, from its record."""

from collections.abc import Iterator

from engine.inventory.movements import LABELS, NO_KIND
from engine.maps.standing import warnings_of
from engine.project import Item, Project
from engine.reach.rule import (
    GRADE_SHORTENING,
    GRADE_STEP,
    OVERSHOOT,
    SHORT_OF_COVERAGE,
    SOURCE_ZONE,
    WITHIN_RUN,
)
from engine.text import number, quantity, sentences, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds import REACH
from engine.workflow.kinds.runout import KindReach, ReachRecord, RuleNumber


def describe(project: Project, item: Item) -> Description:
    record = REACH.read(item)
    km2 = sum(record.zone_km2[1:SOURCE_ZONE])
    area = f"{number(km2, ',.1f')} km²" if km2 >= 1 else f"{number(100 * km2, '.1f')} ha"
    if record.from_ == "parts":
        headline = tr("Debris from the mapped sources could run over another {area}.", area=area)
    elif not record.source_share:
        headline = tr("The map has no high zone, so there is no debris to follow.")
    elif record.from_high_zones:
        headline = tr(
            "Debris from the high zones and the mapped landslides could run over another {area}.", area=area
        )
    else:
        headline = tr("Debris from the most susceptible ground could run over another {area}.", area=area)
    details = [
        tr("This is a first estimate, not a simulation."),
        *_fit(record),
        *_kinds(record),
        *_defaults(record),
    ]
    return Description(
        headline, details, warnings_of(project, item), list(_numbers(record)), list(_cautions(record))
    )


def _fit(record: ReachRecord) -> Iterator[str]:
    if not (fit := record.held_out):
        yield tr("It could not be checked: too few mapped runouts are larger than a cell.")
        return
    if record.calibrated:
        yield tr(
            "On landslides left out of the calibration, the reach covered {share:.0%} of the runout. Its "
            "area was {times:.1f} times their area.",
            share=fit.coverage,
            times=fit.area_ratio,
        )
    else:
        yield tr(
            "On the mapped landslides, the reach covered {share:.0%} of the runout. Its area was "
            "{times:.1f} times their area.",
            share=fit.coverage,
            times=fit.area_ratio,
        )
    if fit.coverage >= SHORT_OF_COVERAGE and fit.length_bias > OVERSHOOT:
        yield tr("Most of them stopped long before its edge, so the reach is usually too large.")


def _kinds(record: ReachRecord) -> Iterator[str]:
    if record.by_movement and record.from_ == "parts":
        yield tr("Each kind of movement has its own rule, and the worst grade applies.")
    elif record.by_movement:
        yield tr(
            "Debris is routed from every source with the rule of each kind of movement, and the worst grade "
            "applies."
        )
    for kind in record.by_movement:
        if kind.held_out and kind.held_out.coverage < SHORT_OF_COVERAGE:
            yield tr(
                "{kind}: the rule covered only {share:.0%} of their runout.",
                kind=LABELS[kind.movement or NO_KIND],
                share=kind.held_out.coverage,
            )
    for movement in record.without_own_rule:
        yield tr(
            "{kind}: too few runouts are mapped for a separate rule. The rule for all landslides is used, "
            "and may not suit them.",
            kind=LABELS[movement],
        )


def _rule_of(kind: KindReach) -> str:
    if kind.length:
        return tr(
            "angle {angle:g}°, spread {spread:g}°, up to {metres:,.0f} m",
            angle=kind.angle,
            spread=kind.spread,
            metres=kind.length,
        )
    return tr("angle {angle:g}°, spread {spread:g}°", angle=kind.angle, spread=kind.spread)


def _defaults(record: ReachRecord) -> Iterator[str]:
    if len(record.defaults) > 1:
        yield tr("It uses the default reach angle and spread, which may not suit this area.")
    elif "angle" in record.defaults:
        yield tr("It uses the default reach angle, which may not suit this area.")
    elif record.defaults:
        yield tr("It uses the default spread, which may not suit this area.")


def _cautions(record: ReachRecord) -> Iterator[str]:
    if record.held_out and record.held_out.coverage < SHORT_OF_COVERAGE:
        yield tr(
            "The reach covered only {share:.0%} of the mapped runout. Do not rely on it: debris has often "
            "travelled beyond it.",
            share=record.held_out.coverage,
        )
    for kind in record.by_movement if "length" in record.calibrated else ():
        if kind.length:
            yield tr(
                "{kind}: the mapped landslides stopped on steep ground, so their reach ends {metres:,.0f} m "
                "from its sources. A larger landslide will go further.",
                kind=LABELS[kind.movement or NO_KIND],
                metres=kind.length,
            )
    if "length" in record.calibrated and not record.by_movement:
        yield tr(
            "The mapped landslides stopped on steep ground, so the reach ends {metres:,.0f} m from its sources. A "
            "larger landslide, or one that turns into a flow, will go further.",
            metres=record.length,
        )
    if record.mapped_sources_held is not None:
        yield sentences(
            tr(
                "Other slopes can also fail: {share:.0%} of the mapped landslides have lower values than "
                "the slopes where this reach starts.",
                share=1 - record.mapped_sources_held,
            ),
            tr("The map was trained on these landslides, so expect a larger share for new landslides.")
            if record.map_was_fitted
            else None,
        )


def _numbers(record: ReachRecord) -> Iterator[tuple[str, str]]:
    def with_origin(name: RuleNumber, value: float, unit: str) -> str:
        if name in record.defaults:
            return tr("{value}, default", value=quantity(value, unit))
        if name in record.calibrated:
            return tr("{value}, calibrated", value=quantity(value, unit))
        return tr("{value}, as set", value=quantity(value, unit))

    for kind in record.by_movement:
        yield str(LABELS[kind.movement or NO_KIND]), _rule_of(kind)
    if not record.by_movement:
        yield tr("Reach angle"), with_origin("angle", record.angle, "°")
        yield tr("Spread angle"), with_origin("spread", record.spread, "°")
        if record.length:
            yield tr("Longest runout"), with_origin("length", record.length, "m")
    if fit := record.held_out:
        yield tr("Landslides tested"), number(record.flows)
        yield tr("Runout covered"), number(fit.coverage, ".0%")
        yield tr("Reach area compared with mapped area"), tr("{times:.1f} times", times=fit.area_ratio)
        yield (
            tr("Median error in length"),
            f"{quantity(fit.length_error_m, 'm')} ({number(fit.length_error, '.0%')})",
        )


def method(project: Project, item: Item) -> str:
    assert item.recipe
    record, said = REACH.read(item), []
    if record.from_ == "parts":
        said.append(tr("Debris started from each mapped source."))
    elif record.from_high_zones:
        said.append(
            tr(
                "Debris started from the high zones and the mapped landslides. Only the highest of those zones and "
                "the mapped landslides give the high grade."
            )
        )
    else:
        said.append(
            tr(
                "Debris started from every cell with a susceptibility of {value:.2f} or more.",
                value=record.least_susceptibility,
            )
        )
    if record.by_movement:
        said += [
            tr(
                "It was routed downhill over the filled DEM until the line back to its start fell below a reach angle "
                "(Heim 1932). The moderate and high grades use angles {step:g}° and {steps:g}° steeper.",
                step=GRADE_STEP,
                steps=2 * GRADE_STEP,
            ),
            *_kinds(record),
            *(
                tr("{kind}: {rule}.", kind=LABELS[kind.movement or NO_KIND], rule=_rule_of(kind))
                for kind in record.by_movement
            ),
        ]
    else:
        said += _one_rule(record)
    if record.calibrated:
        said.append(
            trn(
                "The values that you did not set were calibrated on {count:,} mapped landslide. They give "
                "the smallest reach that comes closest to covering {share:.0%} of its runout.",
                "The values that you did not set were calibrated on {count:,} mapped landslides. They give "
                "the smallest reach that comes closest to covering {share:.0%} of their runout.",
                record.flows,
                share=item.recipe.settings["coverage"] / 100,
            )
        )
        said.append(tr("The fit was measured by calibrating on each half of them and testing on the other."))
    return sentences(
        *said, *_defaults(record), tr("Volume, speed, forest and protective works are not considered.")
    )


def _one_rule(record: ReachRecord) -> list[str]:
    said = [
        tr(
            "It was routed downhill over the filled DEM until the line back to its start fell below a reach "
            "angle of {angle:g}° (Heim 1932). It could leave the steepest way down by one cell, and then "
            "spread at an angle of {spread:g}°. The moderate and high grades use angles {step:g}° and "
            "{steps:g}° steeper.",
            angle=record.angle,
            spread=record.spread,
            step=GRADE_STEP,
            steps=2 * GRADE_STEP,
        )
    ]
    if record.length:
        said.append(
            tr(
                "It also stopped after {metres:,.0f} m. For each higher grade, the distance is {share:.0%} "
                "of that of the grade below.",
                metres=record.length,
                share=GRADE_SHORTENING,
            )
        )
    if "length" in record.calibrated:
        said.append(tr("That distance includes {share:.0%} of the mapped runout.", share=WITHIN_RUN))
    return said

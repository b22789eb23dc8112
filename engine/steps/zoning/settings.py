"""What an office chooses about its zoning, and the items that follow from the choice."""

import re
from typing import NamedTuple

from pydantic import field_validator

from engine.project import Need, Project
from engine.text import Stored, msg, tr
from engine.text.phrases import zoning as words
from engine.text.phrases.maps import HIGH, LOW, MODERATE
from engine.training.inputs import every_inventory
from engine.workflow.kinds import MAP, OVERRIDES, PARCELS, REACH, UNITS
from engine.workflow.kinds.zoning import Unit
from engine.workflow.settings import Settings, setting
from engine.zoning.rules import MOST_CLASSES, USUAL_SHARES


class ClassRow(Settings):
    name: str = setting(..., msg("Name"), msg("What the class is called on the map."))
    share: float = setting(
        ...,
        msg("Landslides"),
        msg("The share of new landslides that the class should contain."),
        low=0.5,
        high=99.5,
        unit="%",
    )
    colour: str = setting(..., msg("Colour"), msg("As in #fdae61."))
    advice: str = setting("", msg("Advice"), msg("What to do before building there."), unset=msg("none"))

    @field_validator("name", "advice")
    @classmethod
    def _is_one_line(cls, text: str) -> str:
        return " ".join(re.sub(r"[\x00-\x1f]", " ", text).split())

    @field_validator("colour")
    @classmethod
    def _is_colour(cls, colour: str) -> str:
        if not (found := re.fullmatch(r"#?([0-9a-fA-F]{6})", colour.strip())):
            raise ValueError(tr("Write it as # and six digits or letters from a to f, as in #fdae61."))
        return f"#{found[1].lower()}"


class SchemeClass(NamedTuple):
    label: Stored
    share: float
    colour: str
    advice: Stored


USUAL_CLASSES = tuple(
    map(
        SchemeClass,
        (LOW, MODERATE, HIGH),
        USUAL_SHARES,
        ("#dcebc8", "#fbd872", "#e8703c"),
        (words.LOW_ADVICE, words.MODERATE_ADVICE, words.HIGH_ADVICE),
    )
)


class ZoningSettings(Settings):
    unit: Unit = setting(
        "cells",
        msg("Draw zones by"),
        msg(
            "Free outlines follow the terrain. A slope unit gets the mean value of its slopes. A parcel "
            "gets its worst zone."
        ),
        labels={"cells": msg("Free outlines"), "slope-units": msg("Slope units"), "parcels": msg("Parcels")},
    )
    scale: int | None = setting(
        None,
        msg("Scale 1 :"),
        msg(
            "The scale at which the map will be read. No patch is smaller than 3 mm square on it, except for debris."
        ),
        low=100,
        high=5_000_000,
        unset=msg("to suit the cell size"),
    )
    classes: tuple[ClassRow, ...] = setting(
        (),
        msg("Classes"),
        msg("The office's own classes, from the lowest up. Their shares of the landslides add up to 100%."),
        unset=msg("Low, Moderate and High"),
        expert=True,
    )
    susceptibility: str | None = setting(
        None, msg("Susceptibility map"), msg("The map that ranks the slopes."), kinds=(MAP.name,), expert=True
    )
    parcels: str | None = setting(
        None,
        msg("Parcels"),
        msg("The parcels to zone."),
        kinds=(PARCELS.name,),
        applies=lambda chosen: chosen.unit == "parcels",
        when=msg("It applies only where zones are drawn by parcels."),
        expert=True,
    )

    @field_validator("classes")
    @classmethod
    def _is_scheme(cls, rows: tuple[ClassRow, ...]) -> tuple[ClassRow, ...]:
        if rows and not 2 <= len(rows) <= MOST_CLASSES:
            raise ValueError(tr("Give from 2 to {most} classes.", most=MOST_CLASSES))
        if len({row.name.strip().casefold() for row in rows} - {""}) < len(rows):
            raise ValueError(tr("Give each class a different name."))
        if rows and abs((total := sum(row.share for row in rows)) - 100) > 0.5:
            raise ValueError(
                tr(
                    "The shares of the landslides add up to {total:g}%. They must add up to 100%.",
                    total=total,
                )
            )
        return rows

    @property
    def scheme(self) -> tuple[SchemeClass, ...]:
        return (
            tuple(SchemeClass(row.name, row.share, row.colour, row.advice) for row in self.classes)
            or USUAL_CLASSES
        )


def inputs(project: Project, settings: ZoningSettings) -> dict[str, Need]:
    ranking = Need(kinds=(MAP.name,), name=settings.susceptibility, made_by="map")
    # Debris must start from the very map that is zoned.
    start = {"from_": "susceptibility"}
    for item in ranking.find(project.items):
        start["susceptibility"] = item.name
    needs = {
        "susceptibility": ranking,
        "reach": Need(kinds=(REACH.name,), made_by="reach", settings=start),
        "mapped": every_inventory("mapped"),
        "overrides": Need(kinds=(OVERRIDES.name,), count="optional"),
    }
    for item in ranking.find(project.items):
        for name in MAP.read(item).inventories:
            if (learned := project.get(name)) and learned not in needs["mapped"].find(project.items):
                needs[f"learned {name}"] = Need(kinds=(learned.kind,), name=name)
    if settings.unit == "slope-units":
        needs["units"] = Need(kinds=(UNITS.name,), made_by="units")
    if settings.unit == "parcels":
        needs["parcels"] = Need(kinds=(PARCELS.name,), name=settings.parcels)
    return needs

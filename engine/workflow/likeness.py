"""When two records are one landslide: the settings that several steps share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.project import Item, Project
from engine.text import msg, tr
from engine.workflow.settings import Settings, setting

if TYPE_CHECKING:
    import geopandas as gpd
    import numpy as np

    from engine.inventory.pairs import Likeness


class LikenessSettings(Settings):
    duplicate_share: int = setting(
        60,
        msg("Duplicate overlap"),
        msg("Two outlines are the same landslide when they share this much of their combined area."),
        low=10,
        high=100,
        unit="%",
        expert=True,
    )
    point_distance: float = setting(
        15.0,
        msg("Same point within"),
        msg("A point within this distance of another point, or of an outline, is the same landslide."),
        low=0,
        high=500,
        unit="m",
        expert=True,
    )
    by_year: bool = setting(
        True,
        msg("Keep years apart"),
        msg(
            "Landslides of different years are neither duplicates nor overlaps, because a slope can fail twice."
        ),
        expert=True,
    )

    def likeness(self) -> Likeness:
        from engine.inventory.pairs import Likeness

        return Likeness(self.duplicate_share / 100, self.point_distance)

    def years(self, project: Project, inventory: Item, landslides: gpd.GeoDataFrame) -> np.ndarray:
        """NaN where a year is unknown, or is to make no difference."""
        from engine.workflow.field_roles import field_roles

        try:
            table = landslides if self.by_year else landslides[[]]
            return field_roles(project, [inventory], table).years(table)[0]
        except InputError as error:
            remedy = tr("Write the years with four digits, or turn off 'Keep years apart'.")
            raise InputError(error.cause, remedy, field="by_year") from error

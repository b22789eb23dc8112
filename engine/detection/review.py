"""The user's decisions on candidates, and how they carry over to outlines that have changed since."""

from dataclasses import dataclass, replace
from typing import Self

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.detection.ranking import TRAITS, confidence

ACCEPTED, REJECTED, OPEN = "accepted", "rejected", "open"
_SAME_PLACE = 0.3
"""The share of an outline that another must cover to be the same thing."""


def apply_decisions(candidates: gpd.GeoDataFrame, decisions: gpd.GeoDataFrame | None) -> gpd.GeoDataFrame:
    """The candidates that pass the masks, with `review` and with what it taught in `confidence`.

    What the user accepted stays, as it was outlined then if it is no longer found.
    """
    table = (
        candidates[candidates["masked"] == ""]
        .drop(columns=["masked", "confidence"], errors="ignore")
        .assign(review=OPEN)
    )
    if decisions is not None and len(decisions):
        outlines, decided = table.geometry.to_numpy(), decisions.geometry.to_numpy()
        accepted = decisions["accepted"].to_numpy(bool)
        old, new = shapely.STRtree(outlines).query(decided, "intersects")
        shared = shapely.area(shapely.intersection(decided[old], outlines[new]))
        covers_new = shared > _SAME_PLACE * shapely.area(outlines[new])
        kept = accepted[old] & (covers_new | (shared > _SAME_PLACE * shapely.area(decided[old])))
        review = np.full(len(table), OPEN, object)
        review[new[covers_new & ~accepted[old]]] = REJECTED
        review[new[kept]] = ACCEPTED
        lost = decisions[accepted & ~np.isin(np.arange(len(decided)), old[kept])]
        table = pd.concat(
            [table.assign(review=review), lost.assign(review=ACCEPTED).reindex(columns=table.columns)]
        )
    table.insert(0, "confidence", confidence(table, decisions))
    return table.reset_index(drop=True)


def with_decided(
    candidates: gpd.GeoDataFrame, decisions: gpd.GeoDataFrame, least_area: float
) -> gpd.GeoDataFrame:
    """The candidates, with each decided outline just as it was. Learning must not redraw what a person has judged."""
    outlines, decided = candidates.geometry.to_numpy().copy(), decisions.geometry.to_numpy()
    new, old = shapely.STRtree(decided).query(outlines, "intersects")
    kept = np.ones(len(outlines), bool)
    for one in np.unique(new):
        rest = shapely.difference(outlines[one], shapely.union_all(decided[old[new == one]]))
        kept[one] = rest.area > max((1 - _SAME_PLACE) * outlines[one].area, least_area)
        outlines[one] = rest
    rest = candidates.set_geometry(outlines, crs=candidates.crs).assign(
        area_m2=shapely.area(outlines).round()
    )
    judged = decisions.assign(masked="").reindex(columns=candidates.columns)
    return pd.concat([rest[kept], judged], ignore_index=True)


@dataclass(frozen=True)
class Review:
    """One moment of a review. Each action returns the next, so that any can be returned to."""

    candidates: gpd.GeoDataFrame
    decisions: gpd.GeoDataFrame
    current: int
    seen: tuple[int, ...] = ()
    """The candidates before the current one, in the order they were shown."""

    @classmethod
    def begin(cls, candidates: gpd.GeoDataFrame, decisions: gpd.GeoDataFrame | None) -> Self:
        candidates = apply_decisions(candidates.assign(masked=""), decisions)
        decisions = _as_decisions(candidates[:0], False) if decisions is None else decisions
        return cls(candidates, decisions, _likeliest(candidates, ()))

    def decide(self, accepted: bool) -> Self:
        """A decision overrules earlier ones on that ground only."""
        new = _as_decisions(self.candidates.iloc[[self.current]], accepted)
        outline, old = new.geometry.iloc[0], self.decisions.geometry.to_numpy()
        rest, touched = old.copy(), shapely.intersects(old, outline)
        rest[touched] = shapely.difference(old[touched], outline)
        standing = self.decisions.set_geometry(rest, crs=new.crs)[
            shapely.area(rest) > _SAME_PLACE * shapely.area(old)
        ]
        decisions = pd.concat([standing, new], ignore_index=True)
        candidates = self.candidates.assign(confidence=confidence(self.candidates, decisions))
        candidates.loc[self.current, "review"] = ACCEPTED if accepted else REJECTED
        return replace(self, candidates=candidates, decisions=decisions).skip()

    def skip(self) -> Self:
        return self._to(_likeliest(self.candidates, (*self.seen, self.current)))

    def back(self) -> Self:
        return replace(self, current=self.seen[-1], seen=self.seen[:-1]) if self.seen else self

    def at(self, x: float, y: float, within: float) -> Self:
        near = shapely.dwithin(self.candidates.geometry.to_numpy(), shapely.Point(x, y), within)
        return self._to(int(near.argmax())) if near.any() else self

    def _to(self, candidate: int) -> Self:
        if candidate == self.current:
            return self
        return replace(self, current=candidate, seen=(*self.seen, self.current))


def _as_decisions(candidates: gpd.GeoDataFrame, accepted: bool) -> gpd.GeoDataFrame:
    return candidates[[*TRAITS, "loss", "geometry"]].assign(accepted=accepted)


def _likeliest(candidates: gpd.GeoDataFrame, seen: tuple[int, ...]) -> int:
    """The most confident of the undecided; those that were skipped wait their turn. With none left, stay."""
    undecided = np.flatnonzero(candidates["review"] == OPEN)
    if not undecided.size:
        return seen[-1] if seen else 0
    last_seen = np.full(len(candidates), -1)
    last_seen[list(seen)] = np.arange(len(seen))
    return int(
        undecided[np.lexsort((-candidates["confidence"].to_numpy()[undecided], last_seen[undecided]))[0]]
    )

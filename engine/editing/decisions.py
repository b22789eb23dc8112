"""The user's review of candidates, kept as an item that no rerun replaces."""

import geopandas as gpd
import pandas as pd

from engine.detection.review import Review
from engine.io.vector import read_vectors, write_vectors
from engine.project import Item, Project
from engine.workflow.kinds.reviews import DECISIONS, CandidatesRecord, DecisionsRecord, decisions_on

DECISIONS_FILE, SET_ASIDE_FILE = "decisions.gpkg", "set-aside.gpkg"


def read_decisions(project: Project, image: str) -> gpd.GeoDataFrame | None:
    item = _stored(project, image)
    return _scored(read_vectors(project.path(item, DECISIONS_FILE))) if item else None


def save_decisions(project: Project, image: str, decisions: gpd.GeoDataFrame) -> None:
    """`decisions` are candidates of `image`, each with `accepted`."""
    earlier = _stored(project, image)
    with project.change() as change:
        if decisions.empty:
            change.removed |= {earlier.name} if earlier else set()
            return
        name = earlier.name if earlier else project.free_name("review of candidates")
        draft = change.draft(name, DECISIONS.name, about=image)
        write_vectors(draft.path(DECISIONS_FILE), decisions.reset_index(drop=True))
        accepted = int(decisions["accepted"].sum())
        draft.record = DecisionsRecord(accepted=accepted, rejected=len(decisions) - accepted)


def open_review(project: Project, detected: Item) -> Review:
    """All that passed the masks, with every decision so far."""
    assert detected.recipe
    candidates = read_vectors(project.path(detected))
    if detected.read(CandidatesRecord).set_aside:
        candidates = pd.concat(
            [candidates, read_vectors(project.path(detected, SET_ASIDE_FILE))], ignore_index=True
        )
    return Review.begin(_scored(candidates), read_decisions(project, detected.recipe.settings["after"]))


def _scored(table: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Up to release 1.1, the loss of vegetation was the only score."""
    return table if "score" in table else table.assign(score=table["loss"])


def _stored(project: Project, image: str) -> Item | None:
    return next(iter(decisions_on(image).find(project.items)), None)

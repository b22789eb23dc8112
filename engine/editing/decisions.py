"""The user's review of candidates, kept as an item that no rerun replaces."""

import geopandas as gpd
import pandas as pd

from engine.detection.review import Review
from engine.editing.own_items import first_found, replacing, withdraw
from engine.io.vector import read_vectors, write_vectors
from engine.project import Item, Project
from engine.workflow.kinds.reviews import DECISIONS, CandidatesRecord, DecisionsRecord, decisions_on

DECISIONS_FILE, SET_ASIDE_FILE = "decisions.gpkg", "set-aside.gpkg"


def read_decisions(project: Project, image: str) -> gpd.GeoDataFrame | None:
    item = first_found(project, decisions_on(image))
    return _scored(read_vectors(project.path(item, DECISIONS_FILE))) if item else None


def save_decisions(project: Project, image: str, decisions: gpd.GeoDataFrame) -> None:
    """`decisions` are candidates of `image`, each with `accepted`."""
    earlier = first_found(project, decisions_on(image))
    if decisions.empty:
        withdraw(project, earlier)
        return
    with replacing(project, earlier, "review of candidates", DECISIONS.name, image) as draft:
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

"""Sources that a person mapped or drew, and what they teach."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely

from engine.errors import InputError
from engine.inventory.movements import NO_KIND
from engine.inventory.pairs import shared_areas
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.separation import parts
from engine.separation.measures import UNKNOWN, directions
from engine.separation.meshing import build_meshes
from engine.separation.methods import FEWEST_TO_LEARN
from engine.separation.share import Kinds, ShareModel, learn, read_cues
from engine.terrain.dem_reader import DemReader, batches, spatial_order
from engine.text import tr
from engine.text.phrases import separation as phrases

LEAST_INSIDE = 0.25
"""The share of a mapped source that must lie in a landslide to belong to it."""
ALL_SOURCE = 0.99
PAIRS_A_RUN = 200
MOST_TO_LEARN = 1_000
LEAST_GAIN = 0.01
"""The overlap by which the learned model must beat the rule: less is a tie, and the rule stays."""


@dataclass(frozen=True)
class Accuracy:
    """Overall accuracy by area, and the overlap (intersection over union) of the sources."""

    overall: float
    median_overlap: float
    mean_overlap: float


@dataclass(frozen=True)
class ShareFit:
    """The model to split with, and how the rule and the learned model did on examples left out."""

    model: ShareModel
    examples: int = 0
    rule: Accuracy | None = None
    learned: Accuracy | None = None
    uses_learned: bool = False


def accuracy(outlines: np.ndarray, true: np.ndarray, found: np.ndarray) -> Accuracy:
    both = shapely.area(shapely.intersection(true, found))
    either = shapely.area(true) + shapely.area(found) - both
    overlap = both / either
    overall = 1 - (either - both).sum() / shapely.area(outlines).sum()
    return Accuracy(float(overall), float(np.median(overlap)), float(overlap.mean()))


def shared_ground(first: np.ndarray, second: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
    """Pair by pair, in runs short enough to cancel."""
    runs = np.array_split(np.arange(len(first)), len(first) // PAIRS_A_RUN + 1)
    found = in_threads(lambda run: shapely.intersection(first[run], second[run]), runs, progress.quiet())
    return np.concatenate(list(found))


def owners(
    outlines: np.ndarray, sources: np.ndarray, hints: np.ndarray | None = None, progress: Progress = SILENT
) -> np.ndarray:
    """The index of the landslide that holds most of each source, or -1.

    Among landslides that hold about as much, the one in `hints` wins, then the smallest, then the southernmost.
    """
    source, outline = shapely.STRtree(outlines).query(sources)
    inside = shared_areas(outlines[outline], sources[source], progress.quiet())
    inside = np.round(inside / np.maximum(shapely.area(sources)[source], 1e-12), 2)
    hinted = np.zeros(len(source)) if hints is None else hints[source] == outline
    place = np.argsort(spatial_order(outlines))
    order = np.lexsort((place[outline], -shapely.area(outlines)[outline], hinted, inside))
    order = order[inside[order] >= LEAST_INSIDE]
    result = np.full(len(sources), -1)
    found, last = np.unique(source[order][::-1], return_index=True)
    result[found] = outline[order][::-1][last]
    return result


def match_mapped(outlines: np.ndarray, sources: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
    """For each landslide, all the mapped source that belongs to it, or None."""
    mapped, sources = np.full(len(outlines), None), sources[spatial_order(sources)]
    owner = owners(outlines, sources, progress=progress)
    for number, source in zip(owner[owner >= 0], sources[owner >= 0], strict=True):
        mapped[number] = source if mapped[number] is None else shapely.union(mapped[number], source)
    if strays := int((owner < 0).sum()):
        progress.notice(phrases.STRAY_SOURCES(count=strays, total=len(sources)))
    return mapped


def has_runout(outlines: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Whether each landslide has a known source that leaves something over."""
    source, limit = shapely.area(known), ALL_SOURCE * shapely.area(outlines)
    large = source >= limit
    source[large] = shapely.area(shapely.intersection(outlines[large], known[large]))
    return source < limit


def require_both_classes(outlines: np.ndarray, known: np.ndarray) -> None:
    if not has_runout(outlines, known).any():
        raise InputError(
            tr("The examples show no runout: every mapped source covers its whole landslide."),
            tr("Import the source areas alone, without the runouts or the whole outlines."),
        )


def fit_share_model(
    outlines: np.ndarray,
    known: np.ndarray,
    ground: DemReader,
    progress: Progress = SILENT,
    kinds: Kinds = NO_KIND,
) -> ShareFit:
    """Learn from the landslides whose source is `known`; keep the result only if it beats the rule.

    The slider has no say in that choice, so that moving it never switches from one model to the other.
    """
    chosen = np.flatnonzero(~shapely.is_missing(known))
    chosen = chosen[spatial_order(outlines[chosen])]
    if len(chosen) > MOST_TO_LEARN:
        chosen = chosen[np.linspace(0, len(chosen) - 1, MOST_TO_LEARN).astype(int)]
    kinds = np.broadcast_to(kinds, len(outlines))[chosen]
    outlines, true = outlines[chosen], shapely.intersection(outlines[chosen], known[chosen])
    groups = batches(outlines, ground.grid)

    def look(group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        meshes = build_meshes(outlines[group], ground)
        return read_cues(meshes.profiles, meshes.heads), directions(meshes) != UNKNOWN

    looks = list(in_threads(look, groups, progress.part(0, 0.3)))
    if not any(sloping.any() for _, sloping in looks):
        return ShareFit(ShareModel())
    back = np.argsort(np.concatenate(groups))
    cues, usable = (np.concatenate(column)[back] for column in zip(*looks, strict=True))
    outlines, true, cues, kinds = outlines[usable], true[usable], cues[usable], kinds[usable]
    groups = batches(outlines, ground.grid)

    def score(shares: np.ndarray, progress: Progress) -> Accuracy:
        def sources(group: np.ndarray) -> np.ndarray:
            return parts.cut(build_meshes(outlines[group], ground), shares[group], np.arange(len(group)))[0]

        order, found = np.concatenate(groups), np.concatenate(list(in_threads(sources, groups, progress)))
        return accuracy(outlines[order], true[order], found)

    rule = score(ShareModel().shares(cues, 0, kinds), progress.part(0.3, 0.65))
    if len(outlines) < FEWEST_TO_LEARN or not has_runout(outlines, true).any():
        return ShareFit(ShareModel(), len(outlines), rule)
    model, left_out = learn(cues, shapely.area(true) / shapely.area(outlines), kinds)
    learned = score(left_out, progress.part(0.65, 1))
    if learned.mean_overlap >= rule.mean_overlap + LEAST_GAIN:
        return ShareFit(model, len(outlines), rule, learned, uses_learned=True)
    # The examples still tell how far the rule can be trusted.
    return ShareFit(ShareModel(covariance=model.covariance, noise=model.noise), len(outlines), rule, learned)

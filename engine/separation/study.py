"""The two experiments of Lai (2020), with Scarpline's own method scored on the same cells."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.inventory import ID
from engine.modelling.metrics import Confusion, auroc
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.separation.cells import FEATURES, CellSample, lattice, sample
from engine.separation.closeup import OUTCOMES
from engine.separation.examples import has_runout, shared_ground
from engine.separation.methods import DEFAULT, FOREST, LEARNED, balanced_accuracy, weka_mtry
from engine.separation.published import Prediction, predictions
from engine.separation.scores import COUNTS, at_equal_costs, with_measures
from engine.separation.share import ShareModel, learn
from engine.terrain.dem_reader import DemReader, spatial_order
from engine.text import tr
from engine.text.phrases import separation as phrases

LARGEST = 5
LANDSLIDE_CELLS, BAND_CELLS = (500, 10_000), (5_000, 40_000)
"""The fewest and most cells to aim for."""
BAND_LANDSLIDES = 2_000
SIGNATURE_CELLS = 1_500


@dataclass(frozen=True)
class SeparationStudy:
    tests: pd.DataFrame
    """The largest landslides, then the area bands with their edges."""
    scores: pd.DataFrame
    """A confusion matrix and an AUC for each model on each test."""
    signatures: pd.DataFrame
    outcomes: dict[str, gpd.GeoDataFrame]
    """Right and wrong cells of the best published model, and of the default."""
    best: tuple[str, int]
    """That model's method, and the number of the landslide it learned from."""
    mtry: int


def run_study(
    polygons: gpd.GeoDataFrame,
    known: np.ndarray,
    ground: DemReader,
    *,
    methods: Sequence[str],
    ruggedness: bool = False,
    costs: Sequence[float] = (),
    band_edges: Sequence[float] = (),
    seed: int = 0,
    progress: Progress = SILENT,
) -> SeparationStudy:
    order = spatial_order(polygons.geometry.to_numpy())
    outlines, ids = polygons.geometry.to_numpy()[order], polygons[ID].to_numpy()[order]
    sources = shared_ground(outlines, known[order], progress)
    largest = _largest(outlines, sources, ground, progress.part(0, 0.03, tr("Reading the landslides")))
    training = np.concatenate([one.landslides for one in largest])
    tests = {f"largest-{number}": one for number, one in enumerate(largest, 1)}
    bands = _bands(outlines, sources, training, band_edges, ground, seed, progress.part(0.03, 0.1))
    edges = {f"band-{low:.10g}-{high:.10g}": (low, high) for low, high in bands}
    banded = dict(zip(edges, bands.values(), strict=True))
    tests |= banded
    columns = len(FEATURES) if ruggedness else len(FEATURES) - 1
    features = np.concatenate([one.cells.features[:, :columns] for one in tests.values()])
    ends = np.cumsum([0, *(len(one.cells) for one in tests.values())])
    places = dict(zip(tests, (slice(*pair) for pair in pairwise(ends)), strict=True))
    share = shapely.area(sources) / shapely.area(outlines)

    def trial(task: tuple[str, int]) -> tuple[list[dict[str, object]], np.ndarray]:
        method, number = task
        trained_on = largest[number - 1]
        found: Iterable[Prediction]
        if method in (DEFAULT, LEARNED):
            model = (
                learn(trained_on.cues, share[trained_on.landslides])[0] if method == LEARNED else ShareModel()
            )
            score = np.concatenate([one.source_scores(model) for one in tests.values()])
            found = [Prediction(method, score, score >= 0)]
        else:
            train, labels = trained_on.cells.features[:, :columns], trained_on.cells.is_source
            found = predictions(method, train, labels, features, costs, seed, progress.quiet())
        rows = []
        for prediction in found:
            if not prediction.sweep:
                plain = prediction.is_source
            model_facts = {key: getattr(prediction, key) for key in ("method", "sweep", "error", "cost")}
            rows += [
                {
                    "trained_on": number,
                    **model_facts,
                    "tested_on": name,
                    **_score(one, prediction, places[name]),
                }
                for name, one in tests.items()
                if one is not trained_on
            ]
        return rows, plain

    tasks = list(product([*dict.fromkeys(methods), DEFAULT, LEARNED], range(1, len(largest) + 1)))
    # Landslide by landslide, the slow forests are spread evenly along the progress bar.
    turns = sorted(tasks, key=lambda task: task[1])
    done = dict(
        zip(turns, in_threads(trial, turns, progress.part(0.1, 0.9, tr("Training and testing"))), strict=True)
    )
    scores = pd.DataFrame([row for task in tasks for row in done[task][0]])
    best = _best(scores, FOREST if FOREST in methods else methods[0])
    progress.update(0.9, tr("Mapping right and wrong cells"))
    unseen = {name: one for name, one in tests.items() if one is not largest[best[1] - 1]}
    outcomes = {
        key: _outcomes(unseen, places, done[task][1], ids, progress).set_crs(polygons.crs)
        for key, task in (("published", best), (DEFAULT, (DEFAULT, 1)))
    }
    listed = [
        {
            "test": name,
            ID: ids[one.landslides[0]] if position < len(largest) else None,
            **dict(zip(("low_m2", "high_m2"), edges.get(name, (None, None)), strict=True)),
            "landslides": len(one.landslides),
            "source_m2": shapely.area(sources[one.landslides]).sum(),
            "area_m2": shapely.area(outlines[one.landslides]).sum(),
            "cells": len(one.cells),
            "cell_m": one.cells.grid.cell,
        }
        for position, (name, one) in enumerate(tests.items())
    ]
    return SeparationStudy(
        pd.DataFrame(listed),
        scores,
        _signatures(banded or tests, columns, seed),
        outcomes,
        best,
        weka_mtry(columns),
    )


def _largest(
    outlines: np.ndarray, sources: np.ndarray, ground: DemReader, progress: Progress
) -> list[CellSample]:
    """The largest landslides that have cells of both classes."""
    area, found = shapely.area(outlines), []
    candidates = np.flatnonzero(has_runout(outlines, sources))
    for number in progress.each(candidates[np.argsort(-area[candidates], kind="stable")]):
        grid = lattice(ground.grid, outlines[[number]], *LANDSLIDE_CELLS)
        one = sample(outlines, sources, np.array([number]), ground, grid)
        if 0 < one.cells.is_source.sum() < len(one.cells):
            found.append(one)
        if len(found) == LARGEST:
            break
    if len(found) < 2:
        raise InputError(
            tr(
                "The study trains on one landslide and tests on others, so it needs at least 2 on the DEM with "
                "both a known source and a runout. There is 1."
            )
            if found
            else tr(
                "The study trains on one landslide and tests on others, so it needs at least 2 on the DEM with "
                "both a known source and a runout. There are none."
            ),
            tr("Add mapped source areas, or correct some splits."),
        )
    return found


def _bands(
    outlines: np.ndarray,
    sources: np.ndarray,
    training: np.ndarray,
    edges: Sequence[float],
    ground: DemReader,
    seed: int,
    progress: Progress,
) -> dict[tuple[float, float], CellSample]:
    area, bands = shapely.area(outlines), {}
    left = ~shapely.is_missing(sources)
    left[training] = False
    limits = list(pairwise(sorted({0, *edges, np.inf})))[::-1]
    for number, (low, high) in enumerate(limits):
        chosen = np.flatnonzero(left & (area >= low) & (area < high))
        if len(chosen) > BAND_LANDSLIDES:
            band = phrases.area_band(low, high)
            progress.notice(phrases.BAND_SAMPLED(band=band, tested=BAND_LANDSLIDES, total=len(chosen)))
            chosen = np.random.default_rng(seed).choice(chosen, BAND_LANDSLIDES, replace=False)
        if len(chosen):
            grid = lattice(ground.grid, outlines[chosen], *BAND_CELLS)
            reading = progress.part(number / len(limits), (number + 1) / len(limits))
            if len((one := sample(outlines, sources, chosen, ground, grid, reading)).cells):
                bands[low, high] = one
    if empty := [phrases.area_band(*limit) for limit in limits if limit not in bands]:
        progress.notice(phrases.BANDS_EMPTY(bands=empty))
    return bands


def _score(test: CellSample, prediction: Prediction, place: slice) -> dict[str, float]:
    truth = test.cells.is_source
    counts = Confusion.of(truth, prediction.is_source[place]).matrix.ravel()
    return {**dict(zip(COUNTS, counts.tolist(), strict=True)), "auc": auroc(truth, prediction.score[place])}


def _best(scores: pd.DataFrame, method: str) -> tuple[str, int]:
    plain = with_measures(at_equal_costs(scores[scores["method"] == method]))
    found = balanced_accuracy(plain["pa_source"], plain["pa_runout"])
    return method, int(found.groupby(plain["trained_on"]).mean().idxmax())


def _outcomes(
    tests: dict[str, CellSample],
    places: dict[str, slice],
    found: np.ndarray,
    ids: np.ndarray,
    progress: Progress,
) -> gpd.GeoDataFrame:
    rows = []
    for name, one in tests.items():
        cells = one.cells
        squares = cells.squares()
        keys = pd.DataFrame({"landslide": cells.landslide, "code": 2 * cells.is_source + found[places[name]]})
        for (landslide, code), members in keys.groupby(["landslide", "code"]).indices.items():
            progress.check()
            rows.append((ids[landslide], name, OUTCOMES[code], shapely.coverage_union_all(squares[members])))
    return gpd.GeoDataFrame(rows, columns=[ID, "test", "outcome", "geometry"])


def _signatures(tests: dict[str, CellSample], columns: int, seed: int) -> pd.DataFrame:
    frames = []
    for name, one in tests.items():
        cells = one.cells.where(np.random.default_rng(seed).permutation(len(one.cells))[:SIGNATURE_CELLS])
        frame = pd.DataFrame(cells.features[:, :columns], columns=list(FEATURES[:columns]))
        frames.append(frame.assign(test=name, is_source=cells.is_source))
    signatures = pd.concat(frames, ignore_index=True)
    values = signatures[list(FEATURES[:columns])]
    signatures[values.columns] = ((values - values.min()) / (values.max() - values.min())).fillna(0).round(4)
    return signatures

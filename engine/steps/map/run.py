"""Apply a model to every slope, and say where it is guessing."""

from __future__ import annotations

import threading
from collections import Counter, defaultdict

import numpy as np

from engine.grid import Block, Grid
from engine.io.vector import read_vectors
from engine.maps.publish import MapGround, Ranking, publish_map
from engine.modelling.applicability import Applicability
from engine.modelling.rates import held_by_zones
from engine.modelling.zones import by_zone, expected_shares, histogram, nearest_edges
from engine.progress import Progress
from engine.project import Draft, Layer, Style
from engine.rasterise import covered
from engine.steps.map.factors import OWN_TERRAIN, stack_of
from engine.steps.map.record import ModelMapRecord
from engine.steps.map.search import add_search_squares
from engine.steps.map.settings import MapSettings
from engine.steps.map.spread import fold_values, probes_in, spread_stride, write_spread
from engine.steps.map.terrain import write_own_terrain
from engine.text import tr
from engine.text.phrases.maps import SPREAD
from engine.text.phrases.training import OTHER_CELLS
from engine.training.saved import SavedModel, load_model
from engine.training.stack import FactorStack
from engine.workflow.kinds import MAP
from engine.workflow.kinds.maps import RESAMPLED_FILE, SPREAD_FILE, MapRecord, Zone
from engine.workflow.kinds.models import FOLDS_FILE, LocalModel, learned_from
from engine.workflow.kinds.scores import Score
from engine.workflow.step import Run

UNLIKE_CELLS = 1.2


class ModelRanker:
    """Ranks blocks by a model, and notes on the way what it met."""

    def __init__(
        self,
        saved: SavedModel,
        stack: FactorStack,
        grid: Grid,
        stride: int,
        progress: Progress,
        *,
        marks_guesses: bool = True,
    ) -> None:
        self._stack, self._grid, self._stride, self._progress = (
            stack,
            grid,
            stride,
            progress,
        )
        self._model = saved.model(progress)
        self._applicability = Applicability.learn(saved.samples, saved.columns, saved.importance)
        self._marks_guesses = marks_guesses
        self._lock = threading.Lock()
        self.probes: list[np.ndarray] = []
        self.squares: list[np.ndarray] = []
        self.gaps: Counter[int] = Counter()
        self.unseen: dict[int, set[float]] = defaultdict(set)

    def __call__(self, block: Block, slopes: np.ndarray) -> Ranking:
        values, applicability = self._stack.read(block, slopes), self._applicability
        rows, columns, squares = probes_in(self._grid, block, slopes, self._stride)
        probes = values[:, np.searchsorted(np.flatnonzero(slopes), rows * slopes.shape[1] + columns)]
        if not self._marks_guesses:
            return Ranking(self._model.predict(values, self._progress))
        beyond = applicability.outside(values, self._progress)
        strange = values.take(np.flatnonzero(beyond), axis=1)
        with self._lock:
            self.probes.append(probes)
            self.squares.append(squares)
            for column in applicability.required:
                odd = strange[column]
                self.gaps[column] += int(np.isnan(odd).sum())
                if column in applicability.seen:
                    self.unseen[column].update(
                        np.unique(odd[applicability.unseen(column, odd) & ~np.isnan(odd)]).tolist()
                    )
        return Ranking(self._model.predict(values, self._progress), beyond)


def make_map(run: Run[MapSettings]) -> None:
    project, settings, progress, grid = run.project, run.settings, run.progress, run.grid
    source, result = run.item("model"), run.result(MAP.name)
    saved, own = load_model(project, source), source.read(LocalModel) if source.recipe else None
    if run.optional(OWN_TERRAIN):
        write_own_terrain(
            project, saved.description, result.folder, progress.part(0, 0.3, tr("The model's own terrain"))
        )
        progress = progress.part(0.3, 1)
    ground = MapGround.read(
        run, progress.part(0, 0.05, tr("Finding the slopes")), own.least_slope if own else 0
    )
    surveyed = None
    if own:
        regions = read_vectors(project.path(source, FOLDS_FILE), columns=[]).geometry.to_numpy()
        surveyed = covered(regions, grid, all_touched=False, progress=progress.quiet())
    slopes, in_corridor = int(np.count_nonzero(ground.slopes)), bool(own and own.corridors)
    stack, stride = (
        stack_of(project, run.recipe, saved.description.factors, result.folder),
        spread_stride(slopes),
    )
    # The ready-made model learned from none of this ground, so no part of it is more familiar than another.
    ranker = ModelRanker(
        saved, stack, grid, stride, progress.quiet(), marks_guesses=not own or own.landslides > 0
    )
    expected = None
    if not settings.zoning and saved.local_weight < 1:
        # Natural breaks would find a high zone in the gentlest country.
        expected = nearest_edges(saved.values_holding(expected_shares(settings.zones).tolist()))
    published = publish_map(
        result,
        grid,
        ground,
        ranker,
        progress.part(0.05, 0.8),
        settings.zoning or "natural-breaks",
        settings.zones,
        surveyed,
        is_corridor=in_corridor,
        expected=expected,
    )
    spread = None
    if saved.is_validated:
        spread = _add_spread(result, grid, ground, saved, ranker, stride, progress.part(0.8, 1))
    basis = own.basis if own else None

    factors, by_model = (
        saved.description.factors,
        {"model": source.name, "inventories": learned_from(source.recipe), "basis": basis},
    )
    validated = (
        {"score": source.read(Score), "zones": _with_unseen(published, saved)}
        if own and own.has_score
        else {}
    )
    result.record = ModelMapRecord(
        **dict(published.model_copy(update=by_model | validated)),
        spread_median=spread,
        search_squares=add_search_squares(result, grid, ground, progress.quiet()) if basis else (),
        spread_cell=stride * grid.cell,
        unseen_classes={
            factors[column].name: tuple(factors[column].text(code) for code in sorted(codes))
            for column, codes in sorted(ranker.unseen.items())
            if codes
        },
        gap_shares={
            factors[column].name: gaps / slopes for column, gaps in sorted(ranker.gaps.items()) if gaps
        },
    )
    if max(grid.cell / saved.description.cell, saved.description.cell / grid.cell) > UNLIKE_CELLS:
        progress.notice(OTHER_CELLS(learned=saved.description.cell, cell=grid.cell))


def _add_spread(
    result: Draft,
    grid: Grid,
    ground: MapGround,
    saved: SavedModel,
    ranker: ModelRanker,
    stride: int,
    progress: Progress,
) -> float:
    """Returns the median."""
    values = fold_values(
        saved, np.hstack(ranker.probes), progress.part(0, 0.85, tr("Comparing the folds' models"))
    )
    squares, spread = np.concatenate(ranker.squares), values.std(axis=0, ddof=1)
    order = np.argsort(squares)  # Threads finish in any order.
    np.savez(result.path(RESAMPLED_FILE), values=values[:, order], squares=squares[order], stride=stride)
    write_spread(
        result.path(SPREAD_FILE), grid, ground.slopes, stride, squares, spread, progress.part(0.85, 1)
    )
    widest = max(round(float(np.percentile(spread, 99)), 2), 0.01)
    style = Style(kind="ramp", ramp="Purples", high=widest)
    result.layers.insert(2, Layer(file=SPREAD_FILE, title=SPREAD, style=style, opacity=0.75))
    return float(np.median(spread))


def _with_unseen(record: MapRecord, saved: SavedModel) -> tuple[Zone, ...]:
    """The folds' models have scales of their own, so their zones are matched by area and not by value."""
    areas = by_zone(histogram(saved.ground_fitted), np.array(record.breaks, np.float32)) / len(
        saved.ground_fitted
    )
    held = held_by_zones(saved.prediction_rate, areas).tolist()
    return tuple(
        zone.model_copy(update={"unseen_share": share})
        for zone, share in zip(record.zones, held, strict=True)
    )

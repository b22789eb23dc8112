"""What a user of SAGA and scikit-learn would script, with Scarpline's points, folds, factors and trees."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import geopandas as gpd
import numpy as np
import rasterio
from rasterio.features import rasterize
from scipy import ndimage
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors

from benchmarks.landscape import CELL, BenchmarkLandscape
from benchmarks.terrain import saga_terrain
from engine.modelling.learners.forests import batch_rows, growth_of, smooth_kinds
from engine.modelling.samples import Samples
from engine.steps.map.spread import spread_stride
from engine.terrain.catalogue import WINDOWS, window_radii
from engine.training.saved import SavedModel

STRIP_ROWS = 64
"""Work on every cell is timed on a strip of so many rows, and scaled up."""
STREAM_AREA = 250_000


def read(path: Path) -> np.ndarray:
    with rasterio.open(path) as raster:
        return raster.read(1, out_dtype="float32")


def factors(files: BenchmarkLandscape, folder: Path) -> list[np.ndarray]:
    names = ("SLOPE", "ASPECT", "C_PLAN", "C_PROF", "flow")
    slope, aspect, plan, profile, flow = (read(folder / f"{name}.sdat") for name in names)
    dem, steepness = read(files.dem), np.tan(np.radians(np.maximum(slope, 0.1)))
    with rasterio.open(files.dem) as raster:
        roads = rasterize(gpd.read_file(files.roads).geometry, dem.shape, transform=raster.transform)
    to_stream, stream = ndimage.distance_transform_edt(flow < STREAM_AREA, CELL, return_indices=True)
    found = [
        dem,
        slope,
        aspect,
        plan,
        profile,
        np.log(np.maximum(flow, 1) / CELL / steepness),
        flow * steepness / CELL,
    ]
    found += [to_stream, dem - dem[tuple(stream)], np.cos(np.radians(aspect)), np.sin(np.radians(aspect))]
    widths = [2 * radius + 1 for radius in window_radii(WINDOWS, CELL)]
    for width in widths:
        low, high = ndimage.minimum_filter(dem, width), ndimage.maximum_filter(dem, width)
        found += [dem - ndimage.uniform_filter(dem, width), high - low, (dem - low) / (high - low + 1e-6)]
        found.append(mean_slope := ndimage.uniform_filter(slope, width))
        if width == widths[0]:
            found.append(np.sqrt(np.abs(ndimage.uniform_filter(slope**2, width) - mean_slope**2)))
    return [
        *found,
        read(files.geology),
        read(files.land_cover),
        ndimage.distance_transform_edt(roads == 0, CELL),
    ]


def fitted(saved: SavedModel, table: np.ndarray, rows: np.ndarray, threads: int) -> list:
    samples: Samples = saved.samples
    rows = np.flatnonzero(rows)[batch_rows(samples.label[rows], np.random.default_rng(0))]
    return [
        (ExtraTreesClassifier if kind.random_splits else RandomForestClassifier)(
            kind.trees // 2,
            max_features=kind.mtry,
            min_samples_leaf=kind.min_leaf,
            class_weight="balanced",
            n_jobs=threads,
        ).fit(table[rows], samples.label[rows])
        for kind in smooth_kinds(growth_of(saved.method, samples))
    ]


def predicted(forests: list, table: np.ndarray) -> np.ndarray:
    return np.mean([forest.predict_proba(table)[:, 1] for forest in forests], axis=0)


def run_peer(
    files: BenchmarkLandscape,
    saved: SavedModel,
    cells: tuple[np.ndarray, np.ndarray],
    folder: Path,
    threads: int,
) -> tuple[dict[str, float], float]:
    """Seconds for each part, and the AUROC. `cells` are the rows and columns of the samples."""
    seconds, samples = {"SAGA": saga_terrain(files.dem, folder, threads)}, saved.samples

    @contextmanager
    def timing(part: str, times: float = 1) -> Iterator[None]:
        start = time.perf_counter()
        yield
        seconds[part] = (time.perf_counter() - start) * times

    def table_at(where: object) -> np.ndarray:
        return np.nan_to_num(np.column_stack([layer[where].ravel() for layer in layers]).astype(np.float32))

    with timing("other factors"):
        layers = factors(files, folder)
    with timing("folds and fit"):
        table, scores = table_at(cells), np.empty(len(samples))
        by_fold = {
            fold: fitted(saved, table, samples.fold != fold, threads) for fold in np.unique(samples.fold)
        }
        for fold, forests in by_fold.items():
            scores[samples.fold == fold] = predicted(forests, table[samples.fold == fold])
        whole = fitted(saved, table, np.ones(len(samples), bool), threads)
    height, stride = len(layers[0]), spread_stride(layers[0].size)
    with timing("map", height / STRIP_ROWS):
        predicted(whole, strip := table_at(slice(height // 2, height // 2 + STRIP_ROWS)))
    with timing("spread"):
        lattice = table_at(np.s_[::stride, ::stride])
        np.std([predicted(forests, lattice) for forests in by_fold.values()], axis=0)
    # Only as many factors as carry weight in Scarpline's own search.
    importance = whole[1].feature_importances_
    leading = np.argsort(-importance)[: np.count_nonzero(saved.importance > 0)]
    scales = importance[leading] / table[:, leading].std(axis=0)
    with timing("applicability", height / STRIP_ROWS):
        NearestNeighbors(n_neighbors=1, n_jobs=threads).fit(table[:, leading] * scales).kneighbors(
            strip[:, leading] * scales
        )
    return seconds, roc_auc_score(samples.label, scores)

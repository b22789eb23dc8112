"""Fit the ready-made detector on the real sets. docs/detection.md credits them.

python -m benchmarks.ready_made_detector
"""

import json
import tempfile
from pathlib import Path

import geopandas as gpd
import numpy as np
from scipy import ndimage

from benchmarks.measure import DATA
from engine.detection.clues import Clue
from engine.detection.detector import Detector
from engine.detection.features import NO_COLOUR, TileFeatures, feature_names
from engine.detection.logistic import fit_logistic
from engine.detection.teaching import FITTED_SHARE
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.progress import SILENT
from engine.project import Project
from engine.rasterise import burn
from engine.steps.detect.search import READY_MADE, ImageSearch
from engine.steps.detect.settings import DetectSettings
from engine.steps.detect.weights import load_network

REAL_SETS = {
    "Iburi, Japan": ("japan-iburi-chips", "flat_dem.tif"),
    "Sichuan, China": ("china-sichuan-aerial-chips", "flat_dem.tif"),
    "Landslide4Sense, Asia": ("asia-landslide4sense-chips", "flat_dem.tif"),
    "Jinsha River, China": ("china-jinsha-uav", "dsm.tif"),
}
"""The folder and the DEM of each."""
CREDIT = (
    "Fitted on landslides mapped by XiaoAo2019 (Coseismic-landslide-detection); Zeng and others (2021, "
    "doi:10.11922/sciencedb.j00001.00222, CC BY 4.0); Ghorbanzadeh and others (2022, doi:10.5281/zenodo.10463239); "
    "and virylon (AMU-Net). It holds no part of their images or outlines."
)
CUTTINGS, SIDE, EDGE, CELLS = 300, 160, 16, 80
ZOOMS = {2: (-1.5, 0.3), 3: (-1, 0.9), 10: (0, 1.3)}
"""Powers of two, by the metres of a cell. They show each set's landslides at the sizes of the others'."""
NAMES = feature_names({Clue.COLOUR})
Sample = tuple[np.ndarray, np.ndarray]


def real_project(source: Path, dem: str, folder: Path) -> Project:
    project = create_project(folder / "project", source / dem)
    add_file(project, "image", source / "after.tif")
    return project


def mapped(source: Path, layer: str = "landslides") -> np.ndarray:
    return gpd.read_file(source / "labels.gpkg", layer=layer).make_valid().to_numpy()


def sample(name: str) -> Sample:
    """Features and labels from cuttings that are turned, zoomed and recoloured, as other cameras would show them."""
    source, dem = REAL_SETS[name]
    with tempfile.TemporaryDirectory() as folder, real_project(DATA / source, dem, Path(folder)) as project:
        evidence = ImageSearch(project, DetectSettings(), SILENT).evidence
        grid = evidence.grid
        light = evidence.exposure(Clue.COLOUR).light(evidence.images[Clue.COLOUR](grid))
    labels = np.where(np.isnan(light[0]), -1, burn(mapped(DATA / source), grid))
    light, places = np.nan_to_num(light, nan=np.arctanh(NO_COLOUR)), np.argwhere(labels >= 0)
    random, network, found = np.random.default_rng(0), load_network(), []
    assert network, "Run python -m installer.weights first."
    for centre in random.choice(places, CUTTINGS):
        angle, zoom = random.uniform(0, 2 * np.pi), 2 ** random.uniform(*ZOOMS[round(grid.cell)])
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) / zoom
        cut = {"matrix": turn, "offset": centre - turn @ [SIDE / 2, SIDE / 2], "output_shape": (SIDE, SIDE)}
        bands = np.array([ndimage.affine_transform(band, order=1, **cut) for band in light])
        truth = ndimage.affine_transform(labels, order=0, cval=-1, **cut)
        grey = bands.mean(axis=0)
        bands = np.maximum(grey + random.uniform(0.25, 1.3) * (bands - grey), 0) * random.lognormal(
            0, 0.06, (3, 1, 1)
        )
        bands = (bands / 0.8) ** random.lognormal(0, 0.25) * 0.8 * random.lognormal(0, 0.2)
        picture = np.where(truth < 0, NO_COLOUR, np.tanh(bands)).astype("float32")
        rows, columns = random.choice(np.argwhere(truth[EDGE:-EDGE, EDGE:-EDGE] >= 0), CELLS).T + EDGE
        tile = TileFeatures(lambda _, picture=picture: picture, network.stages(picture.transpose(1, 2, 0)))
        found.append((tile.at({Clue.COLOUR}, rows, columns), truth[rows, columns] > 0))
    return np.vstack([features for features, _ in found]), np.concatenate([truth for _, truth in found])


def fit(samples: list[Sample], with_network: bool) -> Detector:
    """Each set counts the same."""
    features = np.vstack([features if with_network else features[:, : len(NAMES)] for features, _ in samples])
    weights = np.concatenate(
        [
            np.where(true, FITTED_SHARE / true.mean(), (1 - FITTED_SHARE) / (1 - true.mean()))
            for _, true in samples
        ]
    )
    penalties = np.where(np.arange(features.shape[1]) < len(NAMES), 0.003, 0.03)
    labels = np.concatenate([true for _, true in samples])
    return Detector.of(NAMES, fit_logistic(features, labels, weights / weights.sum(), penalties, rounds=100))


def write(samples: list[Sample], path: Path) -> None:
    both = {
        key: fit(samples, key == "network").model_dump(exclude_defaults=True) for key in ("network", "colour")
    }
    path.write_text(json.dumps({"credit": CREDIT, **both}, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    write([sample(name) for name in REAL_SETS], READY_MADE)

"""Accuracy and speed of splitting landslides into source and runout.

`python -m benchmarks.separation [accuracy] [speed]` runs the parts named, or both.
"""

from functools import partial
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import rasterio.features
import shapely
from sklearn.ensemble import RandomForestClassifier

from benchmarks.measure import DATA, best_seconds, print_table, run_parts, scarpline
from engine.grid import Grid
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions, DemOptions
from engine.inventory import ID
from engine.inventory.movements import NO_KIND
from engine.io.vector import read_vectors
from engine.progress import SILENT
from engine.project import Project
from engine.separation import warm_up
from engine.separation.cells import Cells, lattice, sample
from engine.separation.examples import accuracy
from engine.separation.methods import FOREST
from engine.separation.published import predictions
from engine.separation.split import separate
from engine.terrain.dem_reader import DemReader
from engine.terrain.surface import derivatives
from engine.workflow.dem import dem_reader

HALVES = 20
Labelled = tuple[gpd.GeoDataFrame, np.ndarray, DemReader]


def labelled(folder: Path, name: str, dem: str, crs: str | None = None, layer: str = "labels") -> Labelled:
    """A data set as the program imports it: its landslides, their true sources, and its DEM."""
    labels = DATA / name / "labels.gpkg"
    with create_project(folder / dem, DATA / name / dem, DemOptions(crs=crs)) as project:
        item = add_file(project, "inventory", labels, AddOptions(layer="labels", where="part='whole'"))
        landslides, ground = read_vectors(project.path(item)), dem_reader(project)
    true = (
        gpd.read_file(labels, layer=layer).query("part != 'whole' and part != 'runout'").set_index("slide_id")
    )
    true = true.to_crs(landslides.crs) if true.crs else true
    return landslides, true.geometry[landslides["slide_id"]].to_numpy(), ground


def turkish_slides() -> Labelled:
    """They have no DEM, so each is turned to face south on a synthetic plane: a test of the share alone."""
    labels = gpd.read_file(DATA / "turkey-bhuyan" / "labels.gpkg").set_index("slide_id").drop([828, 971])
    whole, source = (labels[labels["part"] == part].make_valid().sort_index() for part in ("whole", "source"))
    placed = []
    for number, pair in enumerate(zip(whole, source, strict=True)):
        middle, upper = (shapely.get_coordinates(shape.centroid)[0] for shape in pair)
        east, north = (upper - middle) / np.hypot(*(upper - middle))
        turn, place = np.array([[north, east], [-east, north]]), 1500 * (np.array(divmod(number, 30)) + 1)
        placed.append(shapely.transform(pair, lambda xy, m=middle, t=turn, p=place: (xy - m) @ t + p))
    outlines, sources = shapely.make_valid(placed, method="structure", keep_collapsed=False).T
    grid = Grid(0, 48_000, 100, 480, 480)
    plane = 0.4 * grid.centres(*np.indices(grid.shape))[1]
    return (
        gpd.GeoDataFrame({ID: range(len(outlines))}, geometry=outlines),
        sources,
        DemReader(grid, plane.__getitem__),
    )


def found_sources(
    landslides: gpd.GeoDataFrame, ground: DemReader, given: np.ndarray | None = None, kind: str = NO_KIND
) -> np.ndarray:
    return separate(landslides, ground, given, kinds=kind).parts.query("part == 'source'").geometry.to_numpy()


def scarpline_scores(data: Labelled, examples: int, draws: int, kind: str = NO_KIND) -> str:
    landslides, true, ground = data
    outlines, scores = landslides.geometry.to_numpy(), []
    for seed in range(draws):
        given, others = np.split(np.random.default_rng(seed).permutation(len(true)), [examples])
        found = found_sources(landslides, ground, true[given] if examples else None, kind)
        score = accuracy(outlines[others], true[others], found[others])
        scores.append((score.overall, score.median_overlap))
    return in_words(scores)


def published_scores(teachers: Labelled, data: Labelled) -> str:
    """The study's forest, trained on each of the five largest `teachers` and tested on the rest of `data`."""

    def cells_of(data: Labelled, chosen: np.ndarray, count: int) -> Cells:
        outlines, ground = data[0].geometry.to_numpy(), data[2]
        grid = lattice(ground.grid, outlines[chosen], count, 100 * count)
        return sample(outlines, data[1], chosen, ground, grid).cells

    largest = np.argsort(-teachers[0].area.to_numpy())[:5]
    test = cells_of(data, np.setdiff1d(np.arange(len(data[1])), largest if data is teachers else []), 30_000)
    scores = []
    for number in largest:
        train = cells_of(teachers, np.array([number]), 500)
        tables = train.features[:, :4], train.is_source, test.features[:, :4]
        found = next(predictions(FOREST, *tables, (), 0, SILENT)).is_source
        counts = pd.DataFrame({"both": found & test.is_source, "either": found | test.is_source})
        counts = counts.groupby(test.landslide).sum()
        scores.append(((found == test.is_source).mean(), (counts["both"] / counts["either"]).median()))
    return in_words(scores)


def in_words(scores: list[tuple[float, float]]) -> str:
    spread = " ({:.2f} to {:.2f})" * (len(scores) > 1)
    return " | ".join(
        ("{:.3f}" + spread).format(np.mean(s), min(s), max(s)) for s in zip(*scores, strict=True)
    )


def print_accuracy(folder: Path) -> None:
    swiss, srtm = (
        labelled(folder, "swiss-hillslope-debris-flows", d) for d in ("dem_60m.tif", "dem_srtm_3arcsec.tif")
    )
    cascades, turkish = labelled(folder, "cascades-2021", "pre_runout_DEM.asc", "local"), turkish_slides()
    rows = [
        ("Swiss, no examples", scarpline_scores(swiss, 0, 1)),
        ("Swiss, stated to be flows", scarpline_scores(swiss, 0, 1, "flow")),
        ("Swiss, half given", scarpline_scores(swiss, 35, HALVES)),
        ("Swiss, published forest", published_scores(swiss, swiss)),
        ("Swiss, 3 arc-second DEM, no examples", scarpline_scores(srtm, 0, 1)),
        ("Swiss, 3 arc-second DEM, half given", scarpline_scores(srtm, 35, HALVES)),
        ("Cascades, no examples", scarpline_scores(cascades, 0, 1)),
        ("Cascades, stated to be a flow", scarpline_scores(cascades, 0, 1, "flow")),
        ("Cascades, published forest trained in Switzerland", published_scores(swiss, cascades)),
        ("Turkish, no examples", scarpline_scores(turkish, 0, 1)),
        ("Turkish, stated to be slides", scarpline_scores(turkish, 0, 1, "slide")),
        ("Turkish, 10 given", scarpline_scores(turkish, 10, 5)),
    ]
    print_table(("Case", "Overall accuracy", "Median overlap"), rows)
    for name, (landslides, true, ground) in (("Swiss", swiss), ("Turkish", turkish)):
        found = separate(landslides, ground).parts.query("part == 'source'")
        sources = found.geometry.to_numpy()
        overlap = pd.Series(
            shapely.area(shapely.intersection(sources, true)) / shapely.area(shapely.union(sources, true)),
            found.index,
        )
        print(
            f"{name}: mean confidence {found['confidence'].mean():.2f}, mean overlap {overlap.mean():.2f}, "
            f"rank correlation {overlap.corr(found['confidence'], method='spearman'):.2f}."
        )
    landslides, points, ground = labelled(folder, "chile-olivares", "dem_25m.tif", layer="source_points")
    inside = shapely.intersects(found_sources(landslides, ground), points).sum()
    print(f"Chile: {inside} of {len(points)} source points lie in a source.\n")


def by_gis_script(landslides: gpd.GeoDataFrame, ground: DemReader) -> np.ndarray:
    """The published method as one would script it: class the DEM's cells with scikit-learn's forest, trace
    them with GDAL, and clip each outline. It learns the top third of the largest landslide."""
    grid, outlines = ground.grid, landslides.geometry.to_numpy()
    heights = ground.read((slice(0, grid.height), slice(0, grid.width)))
    terrain = derivatives(heights, grid.cell)
    numbered = zip(outlines, range(1, len(outlines) + 1), strict=True)
    owner = rasterio.features.rasterize(numbered, grid.shape, transform=grid.transform, all_touched=True)
    inside = owner > 0
    table = np.column_stack([f[inside] for f in (terrain.aspect, terrain.curvature, heights, terrain.slope)])
    train = table[owner[inside] == shapely.area(outlines).argmax() + 1]
    forest = RandomForestClassifier(100, n_jobs=-1).fit(
        train, train[:, 2] > np.nanquantile(train[:, 2], 2 / 3)
    )
    owner[inside] *= forest.predict(table)
    traced: dict[int, list[shapely.Geometry]] = {}
    for shape, number in rasterio.features.shapes(
        owner.astype(np.int32), owner > 0, transform=grid.transform
    ):
        traced.setdefault(int(number) - 1, []).append(shapely.geometry.shape(shape))
    regions = [shapely.MultiPolygon(traced.get(number, [])) for number in range(len(outlines))]
    return np.array([shapely.intersection(outlines, regions), shapely.difference(outlines, regions)])


def timed_run(folder: Path, dem: Path, inventory: Path) -> tuple[float, str]:
    scarpline("new", folder, "--dem", dem)
    scarpline("add", folder, "inventory", inventory)
    cost = scarpline("run", folder, "separate")
    return cost.seconds, f"{cost.peak_gib:.2f}"


def print_speed(folder: Path) -> None:
    data = DATA / "china-wenchuan"
    dem, original = data / "DEM_wenchuan_lat_lon.tif", gpd.read_file(data / "2009.shp")
    copies = pd.concat([original.translate(7 * n, -3 * n) for n in range(10)])
    copies.to_file(folder / "tenfold.gpkg")
    once = timed_run(folder / "once", dem, data / "2009.shp")
    tenfold = timed_run(folder / "tenfold", dem, folder / "tenfold.gpkg")
    project = Project.open(folder / "once", read_only=True)
    landslides, ground = read_vectors(project.path(project["inventory"])), dem_reader(project)
    with create_project(folder / "fine", dem, DemOptions(cell_size=5)) as fine:
        peers = [
            ("Scarpline, below the cell size", partial(separate, landslides, ground)),
            ("Published method by script, on the DEM's cells", partial(by_gis_script, landslides, ground)),
            (
                "The same on cells of 5 m, the outlines' own",
                partial(by_gis_script, landslides, dem_reader(fine)),
            ),
        ]
        print_table(
            ("The split alone", "Seconds"), [(name, f"{best_seconds(work, 1):.1f}") for name, work in peers]
        )
    print_table(
        ("Whole command", "Seconds", "Peak GiB"),
        [(f"Wenchuan, {len(original):,} polygons", *once), (f"Ten times, {len(copies):,}", *tenfold)],
    )
    print(f"Ten times the polygons take {tenfold[0] / once[0]:.1f} times as long.")


if __name__ == "__main__":
    warm_up()
    run_parts(accuracy=print_accuracy, speed=print_speed)

"""A synthetic piece of mountain country, for the example project and for tests."""

from dataclasses import dataclass

import geopandas as gpd
import numpy as np
from pyproj import CRS

from engine.example.images import BANDS, finer, photograph
from engine.example.landscape import ROCKS, make_landscape
from engine.example.landslides import STORM, make_landslides
from engine.example.people import COVERS, settle
from engine.grid import Grid
from engine.progress import SILENT, Progress
from engine.text import tr

__all__ = ["BANDS", "COVERS", "ROCKS", "STORM", "Country", "make_country"]

_MAPPED_SHARE = 0.3


@dataclass(frozen=True)
class Country:
    grid: Grid
    elevation: np.ndarray
    geology: np.ndarray
    """Indexes `ROCKS`."""
    land_cover: np.ndarray
    """Indexes `COVERS`."""
    roads: gpd.GeoDataFrame
    houses: gpd.GeoDataFrame
    districts: gpd.GeoDataFrame
    inventory: gpd.GeoDataFrame
    true_sources: gpd.GeoDataFrame
    """Every source area, with the `name` of its landslide."""
    mapped_sources: gpd.GeoDataFrame
    """The share of them that the example project is given."""
    image_grid: Grid
    before: np.ndarray
    after: np.ndarray
    """`BANDS`, as reflectance times 10,000."""


def make_country(progress: Progress = SILENT, *, small: bool = False, seed: int = 1) -> Country:
    """8 by 6 km with a few hundred landslides or, if `small`, 2.4 by 1.9 km with a few dozen."""
    random = np.random.default_rng(seed)
    width, height, count, largest = (240, 192, 120, 1_500) if small else (800, 608, 500, 26_000)
    # The open Indian Ocean, so that nobody takes it for a real place.
    grid = Grid(500_000, 7_200_000, 10, width, height, CRS.from_epsg(32743).to_wkt())
    progress.update(0.0, tr("Eroding valleys"))
    land = make_landscape(random, grid)
    progress.update(0.3, tr("Building villages and roads"))
    people = settle(random, land)
    progress.update(0.5, tr("Simulating landslides"))
    inventory, sources = make_landslides(random, land, people, count, largest)
    mapped = inventory["name"].sample(frac=_MAPPED_SHARE, random_state=random)
    progress.update(0.7, tr("Making images"))
    before, after = photograph(random, land, people, inventory)
    return Country(
        grid=grid,
        elevation=land.elevation,
        geology=land.rock.astype("uint8"),
        land_cover=people.cover,
        roads=people.roads,
        houses=people.houses,
        districts=people.districts,
        inventory=inventory,
        true_sources=sources,
        mapped_sources=sources[sources["name"].isin(mapped)].reset_index(drop=True),
        image_grid=finer(grid),
        before=before,
        after=after,
    )

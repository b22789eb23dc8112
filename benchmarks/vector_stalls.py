"""The longest time for which importing a large file keeps other threads waiting, as it would the window.

`python -m benchmarks.vector_stalls [SHAPES]`
"""

import gc
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely

from engine.io.user_vectors import read_user_vectors

FORMATS = {"geojson": "GeoJSON", "kml": "KML", "shp": "ESRI Shapefile"}


def main(count: int) -> None:
    centres = shapely.points(np.random.default_rng(0).uniform(73, 74, (count, 2)))
    outlines = gpd.GeoDataFrame(
        {"year": np.arange(count) % 20 + 2000}, geometry=shapely.buffer(centres, 5e-4, quad_segs=3)
    )
    # As in the window.
    gc.disable()
    sys.setswitchinterval(0.0002)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as worker:
        for suffix, driver in FORMATS.items():
            outlines.set_crs(4326).to_file(path := Path(folder, f"outlines.{suffix}"), driver=driver)
            ticks, reading = [time.perf_counter()], worker.submit(read_user_vectors, path)
            while not reading.done():
                time.sleep(0.002)
                ticks.append(time.perf_counter())
            assert len(reading.result()) == count
            print(
                f"{driver}: {ticks[-1] - ticks[0]:.1f} s, longest wait {1000 * np.diff(ticks).max():.0f} ms"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)

import os

import geopandas as gpd
import pyogrio
import pytest

from engine.io.vector import write_vectors
from tests.files import CRS, square


@pytest.mark.skipif(os.name == "nt", reason="uses a POSIX limit on file size")
def test_a_file_that_lacks_only_its_last_bytes_is_an_error(tmp_path):
    import resource

    features = gpd.GeoDataFrame(
        {"n": range(300)}, geometry=[square(n, n).buffer(1) for n in range(300)], crs=CRS
    )
    write_vectors(whole := tmp_path / "a.gpkg", features)
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (whole.stat().st_size - 10, before[1]))
    try:
        with pytest.raises(OSError, match="could not be written"):
            write_vectors(tmp_path / "b.gpkg", features)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_every_layer_gets_its_spatial_index(tmp_path):
    features = gpd.GeoDataFrame({"n": range(9)}, geometry=[square(n, n) for n in range(9)], crs=CRS)
    for layer in ("zones", 'O\'Higgins "norte"'):
        write_vectors(tmp_path / "a.gpkg", features, layer=layer)
        assert pyogrio.read_info(tmp_path / "a.gpkg", layer)["capabilities"]["fast_spatial_filter"]
        found = pyogrio.read_dataframe(tmp_path / "a.gpkg", layer, bbox=square(4, 4).bounds)
        assert sorted(found["n"]) == features["n"][features.intersects(square(4, 4))].tolist()

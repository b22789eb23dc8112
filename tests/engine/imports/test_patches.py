import numpy as np
import pytest
import rasterio
import rasterio.features
import shapely
from affine import Affine
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.imports import patches
from engine.progress import SILENT

UPRIGHT, TURNED = Affine(10, 0, 500_000, 0, -10, 4_000_000), Affine(8, 2, 500_000, 3, -12, 4_000_000)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([UPRIGHT, TURNED]))
def test_patches_across_blocks_are_those_that_gdal_traces(tmp_path_factory, seed, transform):
    values = np.random.default_rng(seed).choice(np.array([0, 0, 0, 1, 1, 7], "uint8"), (13, 17))
    path = tmp_path_factory.mktemp("patches") / "marks.tif"
    with rasterio.open(path, "w", "GTiff", 17, 13, 1, "EPSG:32643", transform, "uint8") as raster:
        raster.write(values, 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(patches, "SIDE", 5)
        patch.setattr("engine.parallel.SHAPES_AT_ONCE", 9)
        found = patches.read_patches(path, None, SILENT)
    traced = list(rasterio.features.shapes(values, values != 0, connectivity=8, transform=transform))
    assert len(found) == len(traced)
    assert found.is_valid.all()
    for outline, value in traced:
        shape = shapely.make_valid(shapely.geometry.shape(outline), method="structure")
        assert found[found.geom_equals(shape)]["value"].tolist() == [value]

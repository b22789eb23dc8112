"""Files that name an address, or another file. The only address is that of the test's own server."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import geopandas as gpd
import numpy as np
import pyogrio
import pytest
import rasterio
import rasterio.shutil

from engine.errors import InputError, ProjectError
from engine.imports.add import add_file
from engine.io.drivers import ALLOWED_DRIVERS
from engine.io.raster import Raster, UserRaster, read_raster
from engine.io.user_vectors import read_user_vectors
from engine.io.vector import read_vectors
from engine.project import Project
from tests.files import heights, raster_file, shapes_file, square

WMS = (
    '<GDAL_WMS><Service name="WMS"><ServerUrl>@/wms?</ServerUrl><Layers>a</Layers></Service><DataWindow>'
    "<SizeX>20</SizeX><SizeY>20</SizeY></DataWindow><BandsCount>1</BandsCount></GDAL_WMS>"
)
POINT = {"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": [1, 2]}}
LINKED = {"type": "link", "properties": {"href": "@/crs", "type": "proj4"}}
SHAPES = {
    "crs.geojson": json.dumps({"type": "FeatureCollection", "crs": LINKED, "features": [POINT]}),
    "schema.gml": (
        '<wfs:FeatureCollection xmlns:wfs="http://www.opengis.net/wfs" xmlns:gml="http://www.opengis.net/gml" '
        'xmlns:a="urn:a" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="urn:a '
        '@/wfs?service=WFS&amp;version=1.0.0&amp;request=DescribeFeatureType&amp;typeName=a:s">'
        "<gml:featureMember><a:s><a:geom><gml:Point><gml:coordinates>1,2</gml:coordinates></gml:Point></a:geom>"
        "</a:s></gml:featureMember></wfs:FeatureCollection>"
    ),
    "link.kml": (
        '<kml xmlns="http://www.opengis.net/kml/2.2"><Document><NetworkLink><Link><href>@/a.kml</href></Link>'
        "</NetworkLink><Placemark><styleUrl>@/s.kml#a</styleUrl><Point><coordinates>1,2</coordinates></Point>"
        "</Placemark></Document></kml>"
    ),
    "service.gml": "<OGRWFSDataSource><URL>@/wfs</URL></OGRWFSDataSource>",
    "virtual.json": (
        '<OGRVRTDataSource><OGRVRTLayer name="a"><SrcDataSource>@/a.geojson</SrcDataSource></OGRVRTLayer>'
        "</OGRVRTDataSource>"
    ),
}
SOURCES = (
    "@/a.tif",
    "/vsicurl/@/a.tif",
    "/vsicurl_streaming/@/a.tif",
    "/vsicurl?proxy=@&amp;url=@/a.tif",
    "/vsizip//vsicurl/@/a.zip/a.tif",
    "vrt:///vsicurl_streaming/@/a.tif",
    'NETCDF:"@/a.nc":z',
    'NETCDF:"@/a.nc#mode=bytes":z',
    'HDF5:"/vsicurl_streaming/@/a.h5"://z',
    'ZARR:"/vsicurl?proxy=@&amp;url=@/a.zarr"',
    "WMS:@/wms",
    "WMTS:@/wmts",
    "WCS:@/wcs",
)


@pytest.fixture
def url():
    """Stands for @ in the files. The server is a process, since GDAL would keep the GIL from a thread."""
    script = (
        "import socket\nserver = socket.create_server(('127.0.0.1', 0))\n"
        "print(server.getsockname()[1], flush=True)\n"
        "while True:\n    with server.accept()[0] as client: print(client.recv(80), flush=True)"
    )
    with subprocess.Popen([sys.executable, "-S", "-c", script], stdout=subprocess.PIPE, text=True) as server:
        yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        server.kill()
        assert server.stdout.read() == ""


def vrt(source, shape=(20, 20)):
    return (
        f'<VRTDataset rasterXSize="{shape[1]}" rasterYSize="{shape[0]}"><VRTRasterBand dataType="Float32" band="1">'
        f"<SimpleSource><SourceFilename>{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
    )


def test_only_the_allowed_drivers_are_loaded():
    with rasterio.Env() as gdal:
        assert {"GTiff", "VRT"} <= gdal.drivers().keys() <= ALLOWED_DRIVERS
    assert {"GPKG", "GML"} <= pyogrio.list_drivers().keys() <= ALLOWED_DRIVERS


@pytest.mark.parametrize("source", [*SOURCES, "wms.xml"])
def test_a_vrt_reaches_no_address(url, tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    Path("wms.xml").write_text(WMS.replace("@", url))
    Path("a.vrt").write_text(vrt(source.replace("@", url)))
    with pytest.raises(InputError, match="cannot be read"), UserRaster(tmp_path / "a.vrt") as raster:
        raster.read()


@pytest.mark.parametrize("name", [*SHAPES, *(f"{name}.zip" for name in SHAPES)])
def test_a_file_of_shapes_reaches_no_address(url, tmp_path, name):
    content = SHAPES[inner := name.removesuffix(".zip")].replace("@", url)
    (tmp_path / inner).write_text(content)
    with ZipFile(tmp_path / f"{inner}.zip", "w") as archive:
        archive.writestr(inner, content)
    if name.startswith(("service", "virtual")):
        with pytest.raises(InputError, match="cannot be read"):
            read_user_vectors(tmp_path / name)
    else:
        assert read_user_vectors(tmp_path / name).get_coordinates().to_numpy().tolist() == [[1, 2]]


def test_an_offices_own_settings_open_no_way_out_and_are_kept_for_other_programs(url, tmp_path):
    (path := tmp_path / "a.geojson").write_text(SHAPES["crs.geojson"].replace("@", url))
    settings = {"NO_PROXY": "*", "no_proxy": "*", "GDAL_HTTP_PROXY": url, "http_proxy": url}
    settings |= {"PROJ_NETWORK": "ON", "PROJ_NETWORK_ENDPOINT": url}
    script = (
        "import os, sys\nfrom engine.io.user_vectors import read_user_vectors\nimport pyproj\n"
        "print(len(read_user_vectors(sys.argv[1])), pyproj.network.is_network_enabled())\n"
        "from engine.offline import users_network_settings\n"
        "with users_network_settings(): print(os.environ['no_proxy'])"
    )
    command, root = [sys.executable, "-c", script, path], Path(__file__).parents[3]
    assert subprocess.check_output(command, env=os.environ | settings, cwd=root).split() == [
        b"1",
        b"False",
        b"*",
    ]


@pytest.mark.parametrize("suffix", [".ovr", ".msk"])
def test_a_sidecar_reaches_no_address(url, tmp_path, suffix):
    path = raster_file(tmp_path / "a.tif", heights())
    Path(f"{path}{suffix}").write_text(vrt(f"/vsicurl_streaming/{url}/a.tif"))
    with UserRaster(path) as raster:
        with suppress(InputError):
            raster.preview(side=10)
        np.testing.assert_allclose(raster.read(), heights(), rtol=1e-6)


@pytest.mark.parametrize(
    ("driver", "name"),
    [
        ("VRT", "a.vrt"),
        ("netCDF", "a.nc"),
        ("ENVI", "a.dat"),
        ("EHdr", "a.bil"),
        ("GS7BG", "a.grd"),
        ("RST", "a.rst"),
    ],
)
def test_local_formats_are_read(tmp_path, driver, name):
    rasterio.shutil.copy(raster_file(tmp_path / "b.tif", heights()), tmp_path / name, driver=driver)
    with UserRaster(tmp_path / name) as raster:
        np.testing.assert_allclose(raster.read(), heights(), rtol=1e-6)


def test_a_projects_raster_is_a_geotiff_or_nothing(hills, tmp_path):
    private = raster_file(tmp_path / "private.tif", heights() * 2)
    (path := hills.path(hills["dem"])).write_text(vrt(private, hills.grid.shape))
    with pytest.raises(InputError, match="of another kind"):
        read_raster(path)


@pytest.mark.parametrize("route", ["ovr", "aux.xml", "tag"])
def test_a_projects_raster_takes_no_overviews_from_outside(tmp_path, route):
    path = raster_file(tmp_path / "dem.tif", np.ones((40, 40), "float32"))
    private = raster_file(tmp_path / "private.tif", np.full((20, 20), 7, "float32"))
    if route == "ovr":
        Path(f"{path}.ovr").write_text(vrt(private))
    elif route == "aux.xml":
        entry = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{private}</MDI></Metadata>'
        Path(f"{path}.aux.xml").write_text(f"<PAMDataset>{entry}</PAMDataset>")
    else:
        with rasterio.open(path, "r+") as dataset:
            dataset.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=str(private))
    with UserRaster(path) as raster:
        assert raster.preview(side=20).max() == 7
    if route == "tag":
        with pytest.raises(InputError, match="of another kind"):
            Raster(path)
    else:
        with Raster(path) as raster:
            assert raster.preview(side=20).max() == 1


def test_a_projects_shapes_are_a_geopackage_or_nothing(tmp_path):
    gpd.GeoSeries([square(0, 0)], crs=4326).to_file(tmp_path / "a.geojson")
    with pytest.raises(InputError, match="of another kind"):
        read_vectors(shutil.copy(tmp_path / "a.geojson", tmp_path / "a.gpkg"))


@pytest.mark.skipif(os.name == "nt", reason="links need rights on Windows")
def test_no_file_of_an_item_may_be_a_link_to_the_outside(hills, tmp_path):
    add_file(hills, "inventory", outside := shapes_file(tmp_path / "a.gpkg", [square(50, 50)]))
    (hills.item_folder(hills["inventory"]) / "set-aside.gpkg").symlink_to(outside)
    with pytest.raises(ProjectError, match="leads outside"):
        Project.open(hills.folder, read_only=True)


@pytest.mark.parametrize("suffix", [".gdb", ".tab", ".dxf", ".fgb", ".gml"])
def test_local_formats_of_shapes_are_read(tmp_path, suffix):
    gpd.GeoDataFrame(geometry=gpd.points_from_xy([1], [2]), crs=4326).to_file(path := tmp_path / f"a{suffix}")
    np.testing.assert_allclose(read_user_vectors(path).get_coordinates(), [[1, 2]], atol=1e-5)

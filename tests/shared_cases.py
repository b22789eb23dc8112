"""The small awkward files that are kept beside the real data sets, each with its right result."""

from dataclasses import dataclass, field

import numpy as np
import pytest

from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from engine.workflow.field_roles import field_roles
from tests.real_data import DATA

FOLDER = DATA.parent / "awkward-files"
needs_shared_cases = pytest.mark.skipif(not FOLDER.is_dir(), reason="the awkward files are not here")
HERE = (-75.6012, 6.2011)


@dataclass
class SharedCase:
    file: str
    count: int = 3
    first: tuple | None = HERE
    years: list | None = None
    types: list | None = None
    texts: tuple = ()
    area: float | None = None
    answers: dict = field(default_factory=dict)
    role: str = "inventory"

    @property
    def path(self):
        return FOLDER / self.file

    def check(self, project):
        item = project.items[-1]
        if self.role == "factor":
            assert np.nanmean(read_raster(project.path(item))) == pytest.approx(2024, abs=5)
            return
        found = read_vectors(project.path(item))
        roles = field_roles(project, [item], found)
        assert len(found) == self.count and not any("utside the DEM" in str(one) for one in item.notices)
        if self.first:
            place = found.centroid.to_crs(4326).get_coordinates().iloc[0]
            assert tuple(place) == pytest.approx(self.first, abs=5e-4 if self.area is not None else 1e-5)
        if self.area is not None:
            assert found.area.min() > 0 and (not self.area or found.area.round().eq(self.area).all())
        if self.years:
            np.testing.assert_array_equal(roles.years(found)[0], self.years)
        if self.types:
            assert sorted(roles.labels(found)) == self.types
        cells = " ".join(map(str, found.to_numpy().ravel()))
        assert all(text in cells for text in self.texts)


SHARED = [
    SharedCase("accent-forms-split-type/slides.csv", types=["caída"] * 3),
    SharedCase("big5-not-offered/slides.csv", texts=("山泥傾瀉 – 甲",), answers={"encoding": "cp950"}),
    SharedCase("coded-domain/slides.gdb.zip", first=None, types=["Debris flow", "Debris flow", "Rock fall"]),
    SharedCase("dates-and-types-missed/epoch.geojson", years=[2020, 2020, 2021]),
    SharedCase(
        "dates-and-types-missed/spanish.csv", years=[2019] * 3, types=["mudslide", "mudslide", "rock_fall"]
    ),
    SharedCase("dbf-states-its-encoding/slides.shp", first=None, texts=("Peñón", "Cañada")),
    SharedCase("dms-in-three-columns/slides.csv", first=(85.33611, 27.20833)),
    SharedCase("dxf-closed-polylines/slides.dxf", area=3600),
    SharedCase("kml-fields-in-balloon/slides.kml", area=0, years=[2010, 2011, 2012], types=["flow"] * 3),
    SharedCase("mapinfo-mif/slides.mif", area=0),
    SharedCase("netcdf-two-variables/climate.nc", role="factor", answers={"layer": "rain"}),
    SharedCase("ods-workbook/slides.ods"),
    SharedCase("prefixed-coordinate-headings/kobo.csv"),
    SharedCase("prefixed-coordinate-headings/odk.csv"),
    SharedCase("record-date-taken-as-event/survey.csv", years=[2010, 2018, 2012]),
    SharedCase("record-date-taken-as-event/blank.csv", 4, years=[2010, np.nan, np.nan, 2012]),
    SharedCase("same-place-other-year/slides.csv", 4, years=[2010, 2017, 2021, 2015]),
    SharedCase("shapes-in-one-column/wkt.csv", area=0),
    SharedCase("shapes-in-one-column/geoshape.csv", area=0),
    SharedCase("shapes-in-one-column/pair.csv"),
    SharedCase("summer-time-shifts-day/slides.geojson", years=[2021] * 3),
    SharedCase("utm-zone-column/slides.csv", 4, first=None),
    SharedCase("west-as-o-or-in-heading/oeste.csv"),
    SharedCase("west-as-o-or-in-heading/heading.csv"),
    SharedCase("wrong-coordinate-pair/two-pairs.csv"),
    SharedCase("wrong-coordinate-pair/length.csv"),
    SharedCase("xlsx-error-cell/lookup.xlsx"),
    SharedCase("xlsx-error-cell/other-sheet.xlsx"),
    SharedCase("yes-no-column/slides.csv"),
    SharedCase("zipped-geodatabase/slides.gdb.zip", first=None),
]

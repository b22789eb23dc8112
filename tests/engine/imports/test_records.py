import tarfile
from pathlib import Path

import pytest

from engine.project import Project
from engine.workflow.registry import describe

SAVED = Path(__file__).parents[2] / "saved"
HEADLINES = {
    "dem": "The DEM covers 4.6 km² in cells of 40 m, at elevations from 344 to 850 m.",
    "inventory": "74 landslides, covering 0.211 km².",
    "sources": "Mapped source areas: 26. They are matched to their landslides by location.",
    "geology": "5 classes, on 100% of the DEM.",
    "houses": "135 buildings, roads or other assets.",
    "districts": "4 villages or districts, named by the field 'name'.",
    "after": "An image of 4 bands in cells of 20 m, using 1 as red, 2 as green, 3 as blue and 4 as near-infrared.",
}


@pytest.mark.parametrize("archive", ["format-1.tar.xz", "release-1.1.0.tar.xz"])
def test_the_imports_of_earlier_releases_are_worded_from_their_records(tmp_path, archive):
    with tarfile.open(SAVED / archive) as saved:
        saved.extractall(tmp_path, filter="data")
    project = Project.open(tmp_path, read_only=True)
    assert {name: describe(project, project[name]).headline for name in HEADLINES} == HEADLINES
    assert describe(project, project["roads"]).headline.endswith("to 1,103, on 100% of the DEM.")

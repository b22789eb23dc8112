import numpy as np

from engine.example import COVERS, ROCKS, make_country
from engine.example.project import create_example
from engine.io.raster import read_raster
from engine.workflow.kinds import CATEGORY, INVENTORY


def test_the_example_is_labelled_synthetic_and_holds_every_kind_of_input(tmp_path):
    with create_example(tmp_path / "example", small=True) as project:
        assert project.manifest.synthetic
        assert "synthetic" in project.manifest.title
        assert {item.name: item.kind for item in project.items} == {
            "dem": "dem", "inventory": "inventory", "sources": "sources", "geology": "category",
            "land cover": "category", "roads": "factor", "houses": "assets", "road network": "assets",
            "districts": "districts", "before": "image", "after": "image",
        }  # fmt: skip
        assert all(item.origin.startswith("synthetic") and not item.recipe for item in project.items)
        told = {notice.key for item in project.items for notice in item.notices}
        assert told == {"import.date_column", "import.type_column"}
        assert set(CATEGORY.read(project["geology"]).classes.values()) == set(ROCKS)
        assert set(CATEGORY.read(project["land cover"]).classes.values()) <= set(COVERS)

        country = make_country(small=True)
        assert INVENTORY.read(project["inventory"]).count == len(country.inventory)
        assert np.array_equal(read_raster(project.path(project["dem"])), country.elevation)
        assert np.array_equal(read_raster(project.path(project["after"]), band=4), country.after[3])

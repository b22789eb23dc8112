import geopandas as gpd
import pandas as pd
from shapely import Point, box

from engine.inventory.combining import without_duplicates


def test_a_chain_of_duplicates_ends_in_the_first_outline_which_gathers_what_the_others_hold():
    table = gpd.GeoDataFrame(
        {
            "year": pd.array([2001, None, 2003, 2004, None], "Int64"),
            "place": ["", "", None, "ford", None],
            "Notes": ["seen", "wet", None, "wet", None],
        },
        geometry=[Point(0, 0), *[box(0, 0, 1, 1)] * 4],
    )
    pairs = pd.DataFrame(
        {
            "larger": [2, 1, 3, 4],
            "smaller": [0, 2, 2, 1],
            "shared": 1.0,
            "duplicate": [True, True, True, False],
        }
    )
    single, joined = without_duplicates(table, pairs)
    assert joined.to_numpy().tolist() == [[0, 1], [2, 1], [3, 1]]
    assert single.loc[1, ["year", "place", "Notes"]].tolist() == [2001, "ford", "wet\nseen"]
    assert single.drop(columns="geometry").loc[4].isna().all() and list(single.index) == [1, 4]

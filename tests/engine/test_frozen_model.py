import gc
import weakref

import numpy as np

from engine.project.items import Facts


def test_the_first_use_of_a_record_keeps_nothing_of_the_step_that_made_it():
    class Counted(Facts):
        cells: int

    def step():
        rasters = [np.zeros(9)]
        return Counted(cells=rasters[0].size), weakref.ref(rasters[0])

    record, raster = step()
    gc.collect()
    assert record.cells == 9
    assert raster() is None

import numpy as np
import pytest

from engine.errors import Cancelled
from engine.parallel import SHAPES_AT_ONCE, in_batches
from engine.progress import Progress


@pytest.mark.parametrize("count", [0, 1, SHAPES_AT_ONCE, 2 * SHAPES_AT_ONCE + 1])
def test_batches_hold_every_row_once(count):
    batches = list(in_batches(np.arange(count)))
    assert np.concatenate(batches).tolist() == list(range(count))
    assert max(map(len, batches)) <= SHAPES_AT_ONCE


def test_cancel_is_noticed_between_batches():
    progress = Progress()
    batches = in_batches(np.arange(2 * SHAPES_AT_ONCE), progress)
    next(batches)
    progress.stop.set()
    with pytest.raises(Cancelled):
        next(batches)

from types import SimpleNamespace

import pytest

from engine.steps.detect.settings import likely_images


def project_with(names):
    return SimpleNamespace(of_kind=lambda _: [SimpleNamespace(name=name) for name in names])


@pytest.mark.parametrize(
    "pair",
    [
        ("pre-storm", "post-storm"),
        ("june", "after"),
        ("before 2020", "2019"),
        ("LC08_L2SP_218074_20190114_20200829_02_T1_SR", "LC08_L2SP_218074_20190130_20200828_02_T1_SR"),
        ("S2B_MSIL2A_20231230T051209", "S2A_MSIL2A_20240104T051211"),
        ("drone 2023-09", "Drone 2023-11"),
        ("ortho_2008", "air 2011"),
    ],
)
def test_names_tell_which_image_is_the_later_in_whichever_order_they_were_added(pair):
    assert likely_images(project_with(pair)) == likely_images(project_with(pair[::-1])) == pair


@pytest.mark.parametrize(
    "names", [("a", "b"), ("2019 a", "2019-05 b"), ("2019 a", "2019 b"), ("2001", "2002", "2003")]
)
def test_names_that_leave_it_open_decide_nothing(names):
    assert likely_images(project_with(names)) == (None, None)

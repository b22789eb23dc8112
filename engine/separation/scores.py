"""The measures of the published study, from its confusion matrices."""

import pandas as pd

from engine.inventory import ID

COUNTS = ("tp", "fn", "fp", "tn")
MEASURES = ["oa", "auc", "ua_source", "pa_source", "ua_runout", "pa_runout"]


def with_measures(scores: pd.DataFrame) -> pd.DataFrame:
    tp, fn, fp, tn = (scores[count] for count in COUNTS)
    return scores.assign(
        oa=(tp + tn) / (tp + fn + fp + tn),
        ua_source=tp / (tp + fp),
        pa_source=tp / (tp + fn),
        ua_runout=tn / (tn + fn),
        pa_runout=tn / (tn + fp),
    )


def largest_tests(tests: pd.DataFrame) -> list[str]:
    return list(tests["test"][tests[ID].notna()])


def at_equal_costs(scores: pd.DataFrame) -> pd.DataFrame:
    return scores[scores["sweep"] == ""]


def by_band(scores: pd.DataFrame, tests: pd.DataFrame) -> pd.DataFrame:
    """The tests by area band or, where no landslide was left for them, those among the largest."""
    banded = scores[~scores["tested_on"].isin(largest_tests(tests))]
    return banded if len(banded) else scores


def mean_scores(scores: pd.DataFrame, tests: pd.DataFrame) -> pd.DataFrame:
    """Each method's mean over its models and over the bands."""
    return (
        at_equal_costs(by_band(with_measures(scores), tests)).groupby("method", sort=False)[MEASURES].mean()
    )

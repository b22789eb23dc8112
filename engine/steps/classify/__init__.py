"""The classify step: a factor with a person's own classes, labels and colours. The original stays as it is."""

from engine.steps.classify.settings import ClassifySettings, inputs, result_name
from engine.steps.classify.wording import describe, method
from engine.text import msg
from engine.workflow.step import Run, Step


def _run(run: Run[ClassifySettings]) -> None:
    from engine.steps.classify.run import classify  # loads rasterio

    classify(run)


STEP = Step(
    "classify",
    msg("Classes of a factor"),
    msg(
        "Labels, merges and recolours a factor's classes, or divides a measured factor into classes. Models "
        "then use the edited factor instead of the original. The original is kept."
    ),
    "FACTOR (edited)",
    ClassifySettings,
    inputs,
    _run,
    method=method,
    describe=describe,
    result_name=result_name,
)

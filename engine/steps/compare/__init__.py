"""The compare step: the 24 workflows of Samodra et al. (2022), each with a score that can be trusted."""

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.compare import wording
from engine.steps.compare.settings import CompareSettings
from engine.text import msg
from engine.training.inputs import needs
from engine.workflow.step import Run, Step


def _run(run: Run[CompareSettings]) -> None:
    from engine.steps.compare.run import compare  # loads numba and geopandas

    compare(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.compare.content import content  # loads matplotlib

    return content(project, item)


STEP = Step(
    "compare",
    msg("Study of 24 workflows"),
    msg(
        "Tries eight sampling methods with three validation methods, and scores them all on the same "
        "regions kept aside. It shows how much those choices matter here."
    ),
    "study",
    CompareSettings,
    needs,
    _run,
    _present,
    wording.method,
    (
        "Samodra, G., Ngadisih and Nugroho, F. S. (2022). Benchmarking landslide inventory data handling strategies "
        "for landslide susceptibility modeling based on different random forest machine learning workflows. "
        "Preprint, doi:10.21203/rs.3.rs-1441095/v1.",
    ),
    wording.describe,
)

"""The trace step: traced shapes as a factor or as assets. It is out of date once they are corrected."""

from engine.project import Item, Need, Project
from engine.text import msg, tr
from engine.workflow.kinds import TRACING
from engine.workflow.settings import Settings, setting
from engine.workflow.step import Run, Step

RESULT_NAMES = {"units": "geological units", "faults": "faults", "houses": "houses"}


class TraceSettings(Settings):
    tracing: str | None = setting(
        None, msg("Traced shapes"), msg("The units, faults or houses to use."), kinds=(TRACING.name,)
    )


def inputs(project: Project, settings: TraceSettings) -> dict[str, Need]:
    return {"dem": Need(kinds=("dem",)), "tracing": Need(kinds=(TRACING.name,), name=settings.tracing)}


def made_from(project: Project, tracing: str) -> Item | None:
    recipes = ((item, item.recipe) for item in project.items if item.recipe and item.recipe.step == "trace")
    return next((item for item, recipe in recipes if tracing in recipe.inputs["tracing"].found), None)


def _result_name(project: Project, settings: TraceSettings) -> str:
    for tracing in inputs(project, settings)["tracing"].find(project.items):
        made = made_from(project, tracing.name)
        return made.name if made else project.free_name(RESULT_NAMES[TRACING.read(tracing).theme])
    return STEP.result


def _run(run: Run[TraceSettings]) -> None:
    from engine.steps.trace.run import use_tracing  # loads geopandas

    use_tracing(run)


STEP: Step[TraceSettings] = Step(
    "trace",
    msg("Traced shapes"),
    msg("Makes a factor from traced units or faults, or assets from traced houses."),
    "traced",
    TraceSettings,
    inputs,
    _run,
    method=lambda project, item: tr(
        "'{name}' was made from shapes that were traced by hand.", name=item.name
    ),
    result_name=_result_name,
)

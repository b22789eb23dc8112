"""Repeat the published study of source and runout on the project's own examples."""

from typing import Literal, get_args

from engine.editing.given_sources import example_needs, read_examples
from engine.errors import InputError
from engine.figures.content import Plot, Table
from engine.figures.palette import RUNOUT, SOURCE, YELLOW
from engine.inventory import ID
from engine.project import Category, Item, Layer, Project, Style
from engine.steps.separate import LAI_2020
from engine.workflow.dem import ground_of
from engine.workflow.settings import Settings, setting
from engine.workflow.step import Run, Step

KIND = "signatures"
Method = Literal["forest", "svm-linear", "svm-poly-1", "svm-poly-2", "svm-poly-3", "svm-rbf", "logistic"]
METHODS = {
    "forest": "Random forest",
    "svm-linear": "SVM, linear",
    **{f"svm-poly-{degree}": f"SVM, polynomial {degree}" for degree in (1, 2, 3)},
    "svm-rbf": "SVM, RBF",
    "logistic": "Logistic regression",
}
NAMES = METHODS | {"default": "Scarpline, default", "learned": "Scarpline, learned"}
TABLES = ("tests", "scores", "signatures")
OUTCOME_STYLE = Style(
    kind="shapes",
    field="outcome",
    fill=0.8,
    classes=(
        Category(value="right source", label="Source, right", colour=SOURCE),
        Category(value="right runout", label="Runout, right", colour=RUNOUT),
        Category(value="missed source", label="Source missed", colour=YELLOW),
        Category(value="false source", label="Runout taken for source", colour="#332288"),
    ),
)


class StudySettings(Settings):
    inventory: str | None = setting(None, "Inventory", "The landslides to study.", kinds=("inventory",))
    tri: bool = setting(
        False, "Add ruggedness (TRI)", "A fifth feature beside aspect, curvature, elevation and slope."
    )
    bands: tuple[float, ...] = setting(
        (50_000, 100_000),
        "Edges of the area bands",
        "Models are tested on the landslides below, between and above these areas.",
        unit="m²",
        unset="one band",
    )
    methods: tuple[Method, ...] = setting(
        get_args(Method), "Models", "The classifiers to train.", labels=METHODS, unset="none", expert=True
    )
    costs: tuple[float, ...] = setting(
        (1, 2, 5, 10, 30, 100, 300, 1_000, 2_000, 3_000, 4_000, 5_000, 6_000, 7_000),
        "Costs",
        "How many times more one error costs than the other. The random forest tries each on both errors, "
        "by moving its threshold and by reweighting its training cells.",
        unset="no sweep",
        expert=True,
    )


def _check(settings: StudySettings) -> None:
    if not settings.methods:
        raise InputError("No model is chosen.", "Choose at least one.", field="methods")
    if min(settings.bands, default=1) < 1:
        raise InputError("An area band cannot end below 1 m².", "Give larger areas.", field="bands")
    if min(settings.costs, default=1) < 1:
        raise InputError("A cost cannot be under 1.", "Each is tried on both errors anyway.", field="costs")


def study(run: Run[StudySettings]) -> None:
    from engine.figures.separation_study import headline, with_measures
    from engine.io.vector import read_vectors, write_vectors
    from engine.separation.split import known_sources, polygons_of
    from engine.separation.study import run_study

    settings = run.settings
    _check(settings)
    polygons = polygons_of(read_vectors(run.path("inventory"), columns=[ID], progress=run.progress))
    examples = read_examples(run.project, run.item("inventory").name, run.progress)
    known, corrected = known_sources(polygons, *examples, run.progress)
    found = run_study(
        polygons,
        known,
        ground_of(run.project),
        methods=settings.methods,
        ruggedness=settings.tri,
        costs=sorted(set(settings.costs)),
        band_edges=settings.bands,
        seed=run.seed,
        progress=run.progress,
    )
    result = run.result(KIND)
    for name in TABLES:
        getattr(found, name).to_csv(result.path(f"{name}.csv"), index=False)
    for (name, cells), title in zip(
        found.outcomes.items(), ("Published model", NAMES["default"]), strict=True
    ):
        write_vectors(result.path(f"{name}.gpkg"), cells)
        result.layers.append(Layer(file=f"{name}.gpkg", title=title, style=OUTCOME_STYLE))

    means = headline(with_measures(found.scores), found.tests)
    balanced = means["pa_source"] + means["pa_runout"]
    best, ours = balanced[list(settings.methods)].idxmax(), means.loc["default"]
    result.verdict = (
        f"On landslides left out, the best published model ({METHODS[best]}) classes "
        f"{means.loc[best, 'oa']:.0%} of the cells rightly and finds {means.loc[best, 'pa_source']:.0%} of the "
        f"source. Scarpline's default classes {ours['oa']:.0%} rightly and finds {ours['pa_source']:.0%}."
    )
    if corrected.any():
        result.verdict += " Splits that you only confirmed are Scarpline's own, and flatter its figures."
    result.numbers = [
        ("Landslides with a known source", f"{found.tests['landslides'].sum():,}"),
        ("AUC, best published model", f"{means.loc[best, 'auc']:.2f}"),
        ("AUC, Scarpline's default", f"{ours['auc']:.2f}"),
        ("On the map", f"{METHODS[found.best[0]]}, trained on No. {found.best[1]}"),
    ]
    result.summary = {
        "methods": means.round(4).astype(object).where(means.notna(), None).to_dict("index"),
        "mapped_method": found.best[0],
        "mapped_trained_on": found.best[1],
    }


def present(project: Project, item: Item) -> list[Table | Plot]:
    import pandas as pd

    from engine.figures import separation_study as figures
    from engine.figures.separation_cells import outcome_map, outcome_view, signature_plots
    from engine.io.vector import read_vectors

    tests, scores, signatures = (pd.read_csv(project.path(item, f"{name}.csv")) for name in TABLES)
    scores = figures.with_measures(scores.fillna({"sweep": "", "error": ""}))
    mapped = f"{METHODS[item.summary['mapped_method']]} No. {item.summary['mapped_trained_on']}"
    outcomes = {
        title: read_vectors(project.path(item, layer.file))
        for title, layer in zip((mapped, NAMES["default"]), item.layers, strict=True)
    }
    return [
        *figures.tables(scores, tests, NAMES),
        *figures.plots(scores, tests, NAMES),
        outcome_map(outcomes, OUTCOME_STYLE),
        outcome_view(outcomes, OUTCOME_STYLE, ground_of(project)),
        *signature_plots(signatures),
    ]


def method(project: Project, item: Item) -> str:
    assert item.recipe
    settings = item.recipe.settings
    features = "elevation, slope and ruggedness" if settings["tri"] else "elevation and slope"
    text = (
        f"Following Lai (2020), cells were classed as source or runout from their aspect, curvature, {features}. "
        f"Each model ({'; '.join(METHODS[name] for name in settings['methods'])}) was trained on each of the "
        "largest landslides with a known source, up to five, and tested on the others and on the remaining "
        "landslides by area. Scarpline's own method was scored on the same cells."
    )
    if settings["costs"] and "forest" in settings["methods"]:
        text += f" The forest was also run with either error costing up to {max(settings['costs']):,g} times more."
    return text


STEP = Step(
    "separation-study",
    "Published study of source and runout",
    "Repeats the study of Lai (2020) on your mapped and corrected sources, and scores Scarpline's own method "
    "on the same cells. It changes no split.",
    "separation-study",
    StudySettings,
    lambda project, settings: example_needs(project, settings.inventory),
    study,
    present,
    method,
    (LAI_2020,),
)

"""Run the study and save its tables and maps."""

from engine.inventory import ID
from engine.io.vector import read_vectors, write_vectors
from engine.separation.scores import mean_scores
from engine.separation.split import known_sources, polygons_of
from engine.separation.study import run_study
from engine.steps.separation_study.layers import LAYERS, TABLE_FILES
from engine.steps.separation_study.settings import SeparationStudySettings, check
from engine.workflow.dem import dem_reader
from engine.workflow.given_sources import read_examples
from engine.workflow.kinds.separation import SIGNATURES, MeanScores, SignaturesRecord
from engine.workflow.step import Run


def repeat_study(run: Run[SeparationStudySettings]) -> None:
    settings = run.settings
    check(settings)
    polygons = polygons_of(read_vectors(run.path("inventory"), columns=[ID], progress=run.progress))
    examples = read_examples(run.project, run.item("inventory").name, run.progress)
    known, corrected = known_sources(polygons, *examples, run.progress)
    found = run_study(
        polygons,
        known,
        dem_reader(run.project),
        methods=settings.methods,
        ruggedness=settings.tri,
        costs=sorted(set(settings.costs)),
        band_edges=settings.bands,
        seed=run.seed,
        progress=run.progress,
    )
    result = run.result(SIGNATURES.name)
    for file, table in zip(TABLE_FILES, (found.tests, found.scores, found.signatures), strict=True):
        table.to_csv(result.path(file), index=False)
    for key, layer in LAYERS.items():
        write_vectors(result.path(layer.file), found.outcomes[key])
    result.layers = list(LAYERS.values())
    means = mean_scores(found.scores, found.tests)
    means = means.round(4).astype(object).where(means.notna(), None)
    result.record = SignaturesRecord(
        methods={method: MeanScores(**row) for method, row in means.to_dict("index").items()},
        mapped_method=found.best[0],
        mapped_trained_on=found.best[1],
        landslides=int(found.tests["landslides"].sum()),
        uses_corrections=bool(corrected.any()),
        mtry=found.mtry,
    )

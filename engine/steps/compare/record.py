"""What the project records of a finished study."""

from engine.modelling.credibility import kappa_band
from engine.modelling.metrics import Confusion
from engine.modelling.study.design import PresetName
from engine.steps.compare.saved import SavedStudy, WorkflowResult
from engine.training.data import TrainingData
from engine.workflow.kinds.scores import Disguises
from engine.workflow.kinds.study import StudyRecord, WorkflowRecord


def record_of(study: SavedStudy, preset: PresetName, data: TrainingData, doubts: Disguises) -> StudyRecord:
    return StudyRecord(
        preset=preset,
        landslides=len(data.landslides),
        regions=study.best.regions,
        least_slope=data.surveyed.least_slope,
        factors=study.best.factors,
        suspect_factors=doubts.suspect_factors,
        disguised_factors=doubts.disguised_factors,
        best=study.best.workflow.key,
        noise=study.noise,
        workflows=tuple(_workflow_record(result, study) for result in study.results),
    )


def _workflow_record(result: WorkflowResult, study: SavedStudy) -> WorkflowRecord:
    scores = result.scores
    return WorkflowRecord(
        name=result.workflow.key,
        sampling=result.workflow.sampling,
        validation=result.workflow.validation,
        auroc=result.auroc,
        auroc_low=scores.interval[0],
        auroc_high=scores.interval[1],
        auroc_chance=scores.chance,
        within_noise_of_best=study.ties_with_best(result),
        auroc_published=scores.published.auroc,
        accuracy=scores.spatial.accuracy,
        accuracy_published=scores.published.accuracy,
        kappa=scores.spatial.kappa,
        kappa_band=kappa_band(scores.spatial.kappa),
        kappa_published=scores.published.kappa,
        kappa_band_published=kappa_band(scores.published.kappa),
        confusion_published=Confusion(*scores.published.confusion).matrix.astype(int).tolist(),
        mtry=scores.choice.mtry,
        trees=scores.choice.trees,
        factors=tuple(result.chosen(result.factors)),
        points=result.points,
        share_near_half=result.near_half,
        landslide_share_high=result.landslides_high,
    )

"""Susceptibility models, and tests on other landslides."""

from typing import Literal

from engine.inventory.movements import Movement
from engine.project import Facts, Item, Project, Recipe
from engine.text import hint, msg, quoted, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.kind import DrawnAs, Group, Kind, Section
from engine.workflow.kinds.maps import Zone
from engine.workflow.kinds.scores import Basis, Disguises, Score

FOLDS_FILE, POINTS_FILE = "folds.gpkg", "points.gpkg"
Part = Literal["source", "whole"]


class Cut(Facts):
    """The rule that cut a model's landslides into source and runout."""

    source_size: int = 0
    weights: tuple[float, ...] = ()
    """What examples added to the default rule."""
    movement: Movement | None = None
    """The commonest kind, whose rule cuts other landslides."""


class SurveyCorridor(Facts):
    lines: tuple[str, ...]
    half_width_m: float


class ModelRecord(Disguises):
    """What travels with a model to another project."""

    learner: str
    factors: tuple[str, ...]
    train_on: Part
    cut: Cut | None = None
    basis: Basis | None = None


class BorrowedModel(ModelRecord):
    auroc_at_home: float | None
    guesswork_at_home: bool = False

    @property
    def warnings(self) -> list[str]:
        """What it was already warned of where it was trained."""
        if self.guesswork_at_home:
            return [
                tr(
                    "Do not base decisions on this model. It was not clearly better than guessing, even in "
                    "the area where it was trained."
                )
            ]
        names = quoted([suspect.factor for suspect in self.suspect_factors], 6)
        return [
            trn(
                "Do not rely on this model yet: {names} may only repeat its inventory.",
                "Do not rely on this model yet: {names} may only repeat its inventory.",
                len(names),
                names=names,
            )
        ] * bool(names)


class LocalModel(ModelRecord):
    """A model that was trained in this project."""

    has_score: bool = True
    """If so, it is a `ValidatedModel`."""
    landslides: int
    inventories: tuple[str, ...] = ()
    least_slope: int = 0
    corridors: tuple[SurveyCorridor, ...] = ()
    """The survey is taken to have kept to these, so that the rest of the map is a guess."""


class ValidatedModel(LocalModel, Score):
    """One that had landslides enough for a spatial score."""


class YearScore(Facts):
    year: int
    landslides: int
    in_top_fifth: int
    auroc: float | None = None
    """None for a year with too few landslides."""
    auroc_low: float | None = None
    auroc_high: float | None = None
    auroc_slope: float | None = None


class Reactivation(Facts):
    earlier: int
    """Those on the ground that was tested."""
    moved_again: int
    same_outline: int
    """Of those that moved again: they may only have been mapped twice."""
    share_low: float
    share_high: float
    years: float
    """From the split to the last landslide."""
    later_share: float
    ground_share: float
    """Of the later landslides and of the surveyed slopes, what lies on earlier landslides."""


class TestRecord(Score):
    inventory: str
    inventories: tuple[str, ...] = ()
    """All that were split by date, where `inventory` is the first of several."""
    landslides: int
    left_out: int
    scored_on: Part
    zones: tuple[Zone, ...]
    map: str | None = None
    """The map that was scored. A test by date scores a model of its own, and no map."""
    auroc_spatial: float | None = None
    date_field: str | None = None
    until: str | None = None
    trained_on: int | None = None
    years: tuple[YearScore, ...] = ()
    reactivation: Reactivation | None = None


def learned_from(recipe: Recipe | None) -> tuple[str, ...]:
    """The names of the inventories that a model's recipe learns from. Up to 1.1.0 its one need was `inventory`."""
    links = recipe.inputs.items() if recipe else ()
    found = (link.found for key, link in links if key.partition(" ")[0] in ("learned", "inventory"))
    return tuple(dict.fromkeys(name for names in found for name in names))


def _describe_borrowed(project: Project, item: Item) -> Description:
    record = item.read(BorrowedModel)
    if record.auroc_at_home is None:
        return Description(
            tr(
                "A model from {project}, which had too few landslides there for a score.", project=item.origin
            ),
            [hint(tr("Test its map on local landslides."))],
        )
    return Description(
        tr(
            "A model from {project}, which scored an AUROC of {auroc:.2f} where it was trained.",
            project=item.origin,
            auroc=record.auroc_at_home,
        ),
        [tr("That score is not valid here."), hint(tr("Test its map on local landslides."))],
        record.warnings,
    )


MODEL = Kind(
    "model",
    msg("Susceptibility model"),
    ModelRecord,
    (),
    Group.MODELS,
    Section.VALIDATION,
    _describe_borrowed,
    numbers_first=True,
    drawn_as=DrawnAs.REGIONS,
)
TEST = Kind(
    "test",
    msg("Test on other landslides"),
    TestRecord,
    (),
    Group.MODELS,
    Section.VALIDATION,
    numbers_first=True,
    drawn_as=DrawnAs.SCORED_LANDSLIDES,
)

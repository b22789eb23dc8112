"""What is declared about a kind of item."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar

from engine.project import Facts, Item, Project
from engine.text import Message, msg
from engine.workflow.description import Description

F = TypeVar("F", bound=Facts)


class Group(Enum):
    """The branches of the project tree, each with its title and icon."""

    TERRAIN = msg("Terrain"), "terrain"
    IMAGES = msg("Images"), "image"
    INVENTORIES = msg("Inventories"), "polygon"
    FACTORS = msg("Factors"), "layers"
    MODELS = msg("Models"), "model"
    MAPS = msg("Maps"), "map"
    AT_RISK = msg("At risk"), "home"
    OTHER = msg("Other"), "report"

    def __init__(self, title: Message, icon: str) -> None:
        self.title, self.icon = title, icon


class DrawnAs(Enum):
    """What an item's layers are to the others on the canvas."""

    LAYER = auto()
    ZONES = auto()
    """A ranking of the ground, in warm colours."""
    REGIONS = auto()
    """Shapes that cover the area, and so lie under all other shapes."""
    LANDSLIDES = auto()
    SCORED_LANDSLIDES = auto()
    """Coloured by where they lie on a map, and misleading over any other surface."""
    MARKS = auto()
    """Read against what is on the canvas, so they displace nothing."""


class Section(Enum):
    """The sections of the report that show results, each with its heading."""

    INVENTORY = msg("Mapped landslides")
    PARTS = msg("Source and runout")
    VALIDATION = msg("Validation")
    MAPS = msg("Maps")
    EXPOSURE = msg("What is at risk")
    OTHER = msg("Other results")


@dataclass(frozen=True, eq=False)
class Kind(Generic[F]):
    name: str
    title: Message
    record: type[F]
    """The facts that every item of the kind has. A step may store a subclass that adds its own."""
    files: tuple[str, ...] = ()
    """The layers that every item of the kind has."""
    group: Group = Group.OTHER
    section: Section = Section.OTHER
    describe: Callable[[Project, Item], Description] | None = None
    """The words for an item that no step made."""
    how_to_get: Message | None = None
    """The remedy where a step needs one and the project has none."""
    subject: Message | None = None
    """What its map sheet is headed."""
    caution: Message | None = None
    """What its map sheet always adds."""
    question: Message | None = None
    """What it answers among the report's findings, and what heads it in its section."""
    limit: Message | None = None
    """What the report's limits say whenever it holds one."""
    bulky: bool = False
    """A hand-over folder takes it only on request."""
    for_the_field: bool = False
    """A hand-over folder gives it a sheet, and files for phones and Google Earth."""
    for_any_gis: bool = False
    """A hand-over folder gives its shapes in every format."""
    numbers_first: bool = False
    """What it found is in its tables and plots; its layers only show where."""
    drawn_as: DrawnAs = DrawnAs.LAYER
    count: Callable[[F], int] | None = None
    """How many landslides its main layer holds."""

    def holds(self, item: Item | None) -> bool:
        return item is not None and item.kind == self.name

    def read(self, item: Item) -> F:
        assert self.holds(item), f"'{item.name}' is no {self.name}"
        return item.read(self.record)

    def items(self, project: Project) -> list[Item]:
        return project.of_kind(self.name)

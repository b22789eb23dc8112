"""Find an inventory's doubts, and store those that were not dismissed."""

from engine.editing.dismissals import dismissed
from engine.figures.palette import YELLOW
from engine.inventory import ID
from engine.inventory.doubt_types import Doubt
from engine.inventory.doubts import Tolerances, find_doubts
from engine.io.vector import read_vectors, write_vectors
from engine.project import Layer, Style
from engine.steps.check.settings import CheckSettings
from engine.workflow.dem import dem_reader
from engine.workflow.kinds.landslides import OwnInventoryRecord
from engine.workflow.kinds.reviews import DOUBTS, DoubtsRecord
from engine.workflow.step import Run

DOUBTS_FILE = "doubts.gpkg"


def check_inventory(run: Run[CheckSettings]) -> None:
    settings, inventory = run.settings, run.item("inventory")
    landslides = read_vectors(run.path("inventory"), progress=run.progress)
    doubts = find_doubts(
        landslides,
        settings.years(run.project, inventory, landslides),
        dem_reader(run.project),
        Tolerances(
            settings.likeness(), settings.overlap_share / 100, settings.sliver_width, settings.flat_slope
        ),
        run.progress.part(0.1, 0.95),
        () if inventory.recipe else inventory.read(OwnInventoryRecord).repaired,
    )
    known = doubts["mark"].isin(dismissed(run.project, inventory.name))
    doubts = doubts[~known]
    result = run.result(DOUBTS.name)
    write_vectors(result.path(DOUBTS_FILE), doubts, run.progress.part(0.95, 1), geometry_type="Point")
    result.layers = [Layer(file=DOUBTS_FILE, style=Style(kind="shapes", colour=YELLOW, fill=0.9))]
    result.record = DoubtsRecord(
        inventory=inventory.name,
        checked=len(landslides),
        doubts=len(doubts),
        landslides=len({*doubts[ID], *doubts["other_id"]} - {0}),
        kinds={kind: int((doubts["doubt"] == kind).sum()) for kind in Doubt},
        dismissed=int(known.sum()),
    )

"""List what looks wrong in an inventory."""

from __future__ import annotations

from engine.figures.content import Plot, Table
from engine.figures.palette import YELLOW
from engine.project import Item, Layer, Need, Project, Style
from engine.workflow.dem import ground_of
from engine.workflow.kinds.reviews import dismissals_of
from engine.workflow.likeness import LikenessSettings
from engine.workflow.settings import setting
from engine.workflow.step import Run, Step

DOUBTS_FILE = "doubts.gpkg"


class CheckSettings(LikenessSettings):
    inventory: str | None = setting(None, "Inventory", "The landslides to check.", kinds=("inventory",))
    overlap_share: int = setting(
        10,
        "Overlaps from",
        "Two outlines overlap when they share this much of the smaller.",
        low=0,
        high=100,
        unit="%",
        expert=True,
    )
    sliver_width: float = setting(
        1.0, "Slivers below", "An outline this narrow is a sliver.", low=0, high=100, unit="m", expert=True
    )
    flat_slope: float = setting(
        5.0,
        "Flat below",
        "A landslide that is nowhere steeper than this lies on flat ground.",
        low=0,
        high=45,
        unit="°",
        expert=True,
    )


def inputs(project: Project, settings: CheckSettings) -> dict[str, Need]:
    landslides = Need(kinds=("inventory",), name=settings.inventory)
    about = next((item.name for item in landslides.find(project.items)), settings.inventory)
    return {"dem": Need(kinds=("dem",)), "inventory": landslides, "dismissed": dismissals_of(about)}


def check_inventory(run: Run[CheckSettings]) -> None:
    from engine.editing.dismissals import dismissed
    from engine.inventory.doubts import KINDS, Tolerances, find_doubts
    from engine.io.vector import read_vectors, write_vectors

    settings, inventory = run.settings, run.item("inventory")
    landslides = read_vectors(run.path("inventory"), progress=run.progress)
    doubts = find_doubts(
        landslides,
        settings.years(landslides),
        ground_of(run.project),
        Tolerances(
            settings.likeness(), settings.overlap_share / 100, settings.sliver_width, settings.flat_slope
        ),
        run.progress.part(0.1, 0.95),
        inventory.summary.get("repaired", ()),
    )
    known = doubts["mark"].isin(dismissed(run.project, inventory.name))
    doubts = doubts[~known]
    result = run.result("doubts")
    write_vectors(result.path(DOUBTS_FILE), doubts, run.progress.part(0.95, 1), geometry_type="Point")
    result.layers = [Layer(file=DOUBTS_FILE, style=Style(kind="shapes", colour=YELLOW, fill=0.9))]
    counts = {kind: int((doubts["doubt"] == kind).sum()) for kind in KINDS}
    doubted = len({*doubts["landslide_id"], *doubts["other_id"]} - {0})
    result.summary = {
        "inventory": inventory.name,
        "doubts": len(doubts),
        "landslides": doubted,
        "kinds": counts,
    }
    result.numbers = [(KINDS[kind].label, f"{count:,}") for kind, count in counts.items()]
    result.numbers += [("Looked at and kept", f"{known.sum():,}")] * bool(known.any())
    whole = f"the {len(landslides):,} landslides of '{inventory.name}'"
    result.verdict = f"Nothing looks wrong among {whole}."
    if doubted:
        commonest = KINDS[max(counts, key=counts.__getitem__)]
        result.verdict = (
            f"{doubted:,} of {whole} {'deserves' if doubted == 1 else 'deserve'} a second look. "
            f"The commonest doubt is '{commonest.label}': {commonest.why[0].lower()}{commonest.why[1:]}"
        )


def present(project: Project, item: Item) -> list[Table | Plot]:
    import pandas as pd

    from engine.inventory.doubts import KINDS
    from engine.io.vector import read_fields

    doubts = read_fields(project.path(item))
    frame = pd.DataFrame(
        {
            "Doubt": [KINDS[kind].label for kind in doubts["doubt"]],
            "Landslide": doubts["landslide_id"],
            "Finding": doubts["finding"],
        }
    )
    return [Table("doubts", "Doubts", frame, "Within each kind, the worst come first.", in_report=False)]


def method(project: Project, item: Item) -> str:
    assert item.recipe
    used = CheckSettings.parse(item.recipe.settings)
    return (
        f"The inventory was searched for invalid shapes, duplicates (outlines with {used.duplicate_share}% of "
        f"their ground in common, and points within {used.point_distance:g} m), overlaps of "
        f"{used.overlap_share}% or more, outlines under {used.sliver_width:g} m wide, landslides nowhere steeper "
        f"than {used.flat_slope:g}° or mostly outside the DEM, and outlines whose parts drain away from each other."
    )


STEP = Step(
    "check",
    "Check the inventory",
    "Lists doubts: duplicates, overlaps, slivers, invalid shapes, landslides on flat ground or outside the DEM, "
    "and outlines that cross a ridge. It changes nothing by itself.",
    "doubts",
    CheckSettings,
    inputs,
    check_inventory,
    present,
    method,
)

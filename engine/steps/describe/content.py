"""The tables and plots of an inventory's statistics."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from engine.figures.content import Plot, Table, two_digits
from engine.figures.inventory import draw_counts, draw_sizes, draw_years
from engine.figures.map_layers import MapLayer
from engine.figures.maps import add_scale_bar, draw_map
from engine.inventory import ID
from engine.inventory.fields import CHOICE_LABELS
from engine.inventory.sizes import InverseGamma
from engine.io.vector import read_fields
from engine.project import Item, Project
from engine.project.methods import made_before_1_2
from engine.steps.describe.wording import MEASURES
from engine.text import tr
from engine.workflow.kinds.reviews import MEASURES_FILE, STATISTICS, LandslideGroup, StatisticsRecord

MOST_BARS = 12
SHORT_TABLE = 15


def present(project: Project, item: Item) -> list[Table | Plot]:
    record, content = STATISTICS.read(item), list[Table | Plot]()
    measures = read_fields(project.path(item, MEASURES_FILE), columns=[ID, *MEASURES])
    if record.polygons > 1:
        fit = InverseGamma(record.fit.shape, record.fit.scale, record.fit.location) if record.fit else None
        content.append(
            Plot(
                "frequency-area",
                tr("How common each size is"),
                partial(draw_sizes, areas=measures["area_m2"].dropna().to_numpy(), fit=fit),
                tr(
                    "Points below the dashed curve on the left mean that small landslides are rarer here "
                    "than in complete inventories of single events. Often this is because they were missed."
                ),
            )
        )
    content.append(
        Plot(
            "density",
            tr("Landslide density"),
            partial(_draw_density, project=project, item=item),
            tr("Landslides per square kilometre of the surveyed area."),
            (6.4, 4.6),
        )
    )
    return [*content, *_by_type_and_year(record), *_measure_tables(item, measures)]


def _by_type_and_year(record: StatisticsRecord) -> list[Table | Plot]:
    plots, tables = list[Plot](), list[Table]()
    if by_type := sorted(record.by_type, key=lambda group: (group.label is None, -group.count)):
        shown = by_type[:MOST_BARS]
        bars = partial(draw_counts, labels=list(map(_label, shown)), counts=[group.count for group in shown])
        plots.append(Plot("types-chart", tr("Most common types"), bars, size=(6.4, 2.8), in_report=False))
        tables.append(
            Table(
                "by-type", tr("By type"), _counts(by_type, tr("Type")), in_report=len(by_type) <= SHORT_TABLE
            )
        )
    if years := {int(group.label): group.count for group in record.by_year if group.label}:
        bars = partial(draw_years, counts=years)
        plots.append(
            Plot("years-chart", tr("Landslides per year"), bars, size=(6.4, 2.8), in_report=len(years) > 1)
        )
        tables.append(Table("by-year", tr("By year"), _counts(record.by_year, tr("Year")), in_report=False))
    return [*plots, *tables]


def _measure_tables(item: Item, measures: pd.DataFrame) -> list[Table]:
    headings = {ID: tr("Landslide")} | {field: str(heading) for field, heading in MEASURES.items()}
    each = measures[list(headings)].round(1)
    known = each.drop(columns=[ID, "aspect_deg"]).dropna(axis="columns", how="all")
    spread = known.quantile([0.1, 0.5, 0.9, 1]).map(two_digits).T.rename(index=headings).reset_index()
    spread.columns = [tr("Quantity"), tr("10% are below"), tr("Median"), tr("90% are below"), tr("Maximum")]
    caution = tr(
        "Volumes are estimated only from areas. For a single landslide they can be several times too large "
        "or too small."
    )
    aspect = "" if made_before_1_2(item) else tr("Aspect is measured clockwise from true north.")
    return [
        Table("measures", tr("Sizes and slopes"), spread, caution),
        Table("landslides", tr("Each landslide"), each.rename(columns=headings), aspect, in_report=False),
    ]


def _label(group: LandslideGroup) -> str:
    return str(CHOICE_LABELS.get(group.label, group.label)) if group.label else tr("Unknown")


def _counts(groups: Sequence[LandslideGroup], heading: str) -> pd.DataFrame:
    cells = [(_label(group), group.count, round(group.area_km2, 3)) for group in groups]
    return pd.DataFrame(cells, columns=[heading, tr("Landslides"), tr("Area (km²)")])


def _draw_density(figure: Figure, project: Project, item: Item) -> None:
    figure.set_layout_engine("compressed")
    axes, style = figure.subplots(), item.layers[0].style
    layers = [MapLayer(project.path(item), style, opacity=0.8)]
    draw_map(axes, layers, project.grid.bounds, project.path(project["dem"]))
    add_scale_bar(axes)
    figure.colorbar(
        ScalarMappable(Normalize(0, style.high), style.ramp), ax=axes, label=tr("Landslides per km²")
    )

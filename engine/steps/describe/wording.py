"""A description in words, tables and plots."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from engine.figures.content import Plot, Table
from engine.inventory import ID
from engine.project import Item, Project

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

DENSITY_FILE, MEASURES_FILE = "density.tif", "measures.gpkg"
MEASURES = {
    "area_m2": "Area (m²)",
    "length_m": "Length (m)",
    "width_m": "Width (m)",
    "relief_m": "Relief (m)",
    "slope_deg": "Slope (°)",
    "aspect_deg": "Aspect (°)",
    "volume_m3": "Estimated volume (m³)",
}
MALAMUD_2004 = (
    "Malamud, B. D., Turcotte, D. L., Guzzetti, F. and Reichenbach, P. (2004). Landslide inventories and their "
    "statistical properties. Earth Surface Processes and Landforms 29, 687–711."
)
GUZZETTI_2009 = (
    "Guzzetti, F., Ardizzone, F., Cardinali, M., Rossi, M. and Valigi, D. (2009). Landslide volumes and landslide "
    "mobilization rates in Umbria, central Italy. Earth and Planetary Science Letters 279, 222–229."
)
POOR_FIT = 0.05
MOST_BARS = 12
SHORT_TABLE = 15


def verdict(summary: dict[str, Any]) -> str:
    count, medians, fit = summary["count"], summary["medians"], summary["fit"]
    text = f"'{summary['inventory']}' holds {count:,} {'landslide' if count == 1 else 'landslides'}"
    if not summary["polygons"]:
        return f"{text}, mapped as points, so their sizes are unknown."
    text += f", covering {_rounded(summary['area_km2'], 3)} km². "
    text += f"Half are smaller than {_rounded(medians['area_m2'])} m²."
    if not fit:
        return f"{text} They are too few, or too alike, for a curve of their sizes."
    # With few landslides, chance alone leaves a gap of this size.
    if fit["misfit"] > max(POOR_FIT, 1.36 / summary["polygons"] ** 0.5) or fit["rollover_m2"] <= 0:
        return (
            f"{text} Their sizes do not follow the usual curve, as happens when specks are included, "
            "small landslides are cut off, or neighbours are drawn as one."
        )
    text += f" The most common size is about {_rounded(fit['rollover_m2'])} m²; in complete inventories it is 400 m²."
    return text + " Small landslides may be missing here, or drawn as one." * (fit["rollover_m2"] > 1200)


def numbers(summary: dict[str, Any]) -> list[tuple[str, str]]:
    found = [("Landslides", f"{summary['count']:,}")]
    if summary["polygons"]:
        found += [
            ("Total area", f"{_rounded(summary['area_km2'], 3)} km²"),
            ("Estimated total volume", f"{_rounded(summary['volume_m3'])} m³"),
        ]
    if "slope_deg" in summary["medians"]:
        found.append(("Median slope", f"{summary['medians']['slope_deg']:.0f}°"))
    found.append(("Highest density", f"{_rounded(summary['peak_per_km2'])} per km²"))
    if fit := summary["fit"]:
        found.append(("Exponent of large sizes", f"{fit['exponent']:.2f}".replace("-", "−")))
    return found


def present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.figures.inventory import draw_counts, draw_sizes, draw_years
    from engine.inventory.sizes import InverseGamma
    from engine.io.vector import read_fields

    summary, content = item.summary, list[Table | Plot]()
    measures = read_fields(project.path(item, MEASURES_FILE), columns=[ID, *MEASURES])
    if summary["polygons"] > 1:
        fit = summary["fit"] and InverseGamma(
            *(summary["fit"][key] for key in ("shape", "scale", "location"))
        )
        content.append(
            Plot(
                "frequency-area",
                "How common each size is",
                partial(draw_sizes, areas=measures["area_m2"].dropna().to_numpy(), fit=fit),
                "Points below the dashed curve on the left mean that small landslides are rarer here than in "
                "complete inventories of single events, often because they were missed.",
            )
        )
    content.append(
        Plot(
            "density",
            "Landslide density",
            partial(_draw_density, project=project, item=item),
            "Landslides per square kilometre of surveyed ground.",
            (6.4, 4.6),
        )
    )
    by_type = sorted(summary["by_type"], key=lambda row: (row["label"] is None, -row["count"]))
    if by_type:
        shown = _counts(by_type[:MOST_BARS], "Type")
        bars = partial(draw_counts, labels=shown["Type"].tolist(), counts=shown["Landslides"].tolist())
        content.append(Plot("types-chart", "Commonest types", bars, size=(6.4, 2.8), in_report=False))
    if years := {int(row["label"]): row["count"] for row in summary["by_year"] if row["label"]}:
        bars = partial(draw_years, counts=years)
        content.append(
            Plot("years-chart", "Landslides a year", bars, size=(6.4, 2.8), in_report=len(years) > 1)
        )
    for key, rows in (("Type", by_type), ("Year", summary["by_year"])):
        if rows:
            short = key == "Type" and len(rows) <= SHORT_TABLE
            content.append(
                Table(f"by-{key.lower()}", f"By {key.lower()}", _counts(rows, key), in_report=short)
            )
    return [*content, *_measure_tables(measures)]


def method(project: Project, item: Item) -> str:
    assert item.recipe
    used = item.recipe.settings
    law = used["volume_factor"], used["volume_exponent"]
    credit = " (Guzzetti et al. 2009)" * (law == (0.074, 1.45))
    return (
        "Each landslide's length is its extent in the mean downhill direction, and its width is its area over "
        f"that length. Volume was estimated from area as {law[0]:g} A^{law[1]:g}{credit}. Density was smoothed "
        f"with Gaussian weights over about {used['radius']:,g} m."
        + " An inverse-gamma distribution (Malamud et al. 2004) was fitted to the areas by maximum likelihood."
        * bool(item.summary["fit"])
    )


def _measure_tables(measures: pd.DataFrame) -> list[Table]:
    each = measures[[ID, *MEASURES]].round(1).rename(columns={ID: "Landslide", **MEASURES})
    known = each.drop(columns=["Landslide", MEASURES["aspect_deg"]]).dropna(axis="columns", how="all")
    spread = known.quantile([0, 0.5, 0.9, 1]).round(1).T
    spread = spread.set_axis(["Least", "Median", "90% are below", "Greatest"], axis="columns")
    caution = "Volumes come from areas alone, and can be wrong several times over for any one landslide."
    return [
        Table("measures", "Sizes and slopes", spread.reset_index(names="Measure"), caution),
        Table("landslides", "Each landslide", each, "Aspect runs clockwise from north.", in_report=False),
    ]


def _counts(rows: list[dict[str, Any]], heading: str) -> pd.DataFrame:
    import pandas as pd

    cells = [(row["label"] or "Unknown", row["count"], round(row["area_km2"], 3)) for row in rows]
    return pd.DataFrame(cells, columns=[heading, "Landslides", "Area (km²)"])


def _draw_density(figure: Figure, project: Project, item: Item) -> None:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize

    from engine.figures.map_layers import MapLayer
    from engine.figures.maps import add_scale_bar, draw_map

    figure.set_layout_engine("compressed")
    axes, style = figure.subplots(), item.layers[0].style
    layers = [MapLayer(project.path(item), style, opacity=0.8)]
    draw_map(axes, layers, project.grid.bounds, project.path(project["dem"]))
    add_scale_bar(axes)
    figure.colorbar(ScalarMappable(Normalize(0, style.high), style.ramp), ax=axes, label="Landslides per km²")


def _rounded(value: float, digits: int = 2) -> str:
    return f"{float(f'{value:.{digits}g}'):,.6f}".rstrip("0").rstrip(".")

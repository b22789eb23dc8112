"""The table and plots of a factor's profile, for the editor and the command line."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from engine.figures.content import Plot, Table
from engine.figures.factors import MOST_BARS, draw_classes, draw_histogram, histogram_edges, shares_in
from engine.steps.classify.classes import EditedClasses
from engine.text import sentences, shortened, tr, trn
from engine.training.edited import title_of
from engine.training.profile import FactorProfile

FEW = 5


def profile_caption(profile: FactorProfile, edited: EditedClasses) -> str:
    count, km2 = profile.landslides, profile.places.km2
    counts = profile.counts(edited.classing, edited.labels)
    gaps = 1 - counts.share.sum()
    if not count:
        counted = tr("There are no landslides to count on the {km2:,.1f} km² of slopes.", km2=km2)
    elif profile.places.on_sources:
        counted = trn(
            "The source of {count:,} landslide, on {km2:,.1f} km² of surveyed slopes.",
            "The sources of {count:,} landslides, on {km2:,.1f} km² of surveyed slopes.",
            count,
            km2=km2,
        )
    else:
        counted = trn(
            "{count:,} whole landslide, on {km2:,.1f} km² of surveyed slopes.",
            "{count:,} whole landslides, on {km2:,.1f} km² of surveyed slopes.",
            count,
            km2=km2,
        )
    return sentences(
        counted,
        tr("The factor has no value on {share:.0%} of them.", share=gaps) if gaps >= 0.005 else None,
        tr("A density from fewer than {few} landslides is unreliable.", few=FEW)
        if count and (counts.landslides[counts.km2 > 0] < FEW).any()
        else None,
    )


def profile_table(profile: FactorProfile, edited: EditedClasses) -> Table:
    counts = profile.counts(edited.classing, edited.labels)
    columns = {
        tr("Class"): counts.labels,
        tr("Area (km²)"): counts.km2.round(2),
        tr("Slopes (%)"): (100 * counts.share).round(1),
    }
    if profile.landslides:
        columns |= {tr("Landslides"): counts.landslides.round(1), tr("Per km²"): counts.density.round(2)}
    return Table("classes", title_of(profile.item), pd.DataFrame(columns), profile_caption(profile, edited))


def profile_plot(profile: FactorProfile, edited: EditedClasses) -> Plot:
    bars = 0.6 + 0.17 * min(len(set(edited.labels)), MOST_BARS)
    heights = (bars,) if edited.classing.codes else (1.45, bars)
    return Plot(
        "profile", title_of(profile.item), partial(_draw, profile, edited, heights), size=(3.3, sum(heights))
    )


def _draw(profile: FactorProfile, edited: EditedClasses, heights: tuple[float, ...], figure: Figure) -> None:
    parts = figure.subfigures(len(heights), 1, height_ratios=heights, squeeze=False)[:, 0]
    if not edited.classing.codes:
        style, title = profile.item.layers[0].style, shortened(title_of(profile.item))
        edges = histogram_edges(profile.ground, logarithmic=style.logarithmic)
        draw_histogram(
            parts[0].subplots(),
            edges,
            shares_in(edges, profile.ground),
            shares_in(edges, profile.slid, profile.places.votes),
            edited.classing.limits,
            tr("{label} ({unit})", label=title, unit=style.unit) if style.unit else title,
        )
    counts, colours = (
        profile.counts(edited.classing, edited.labels),
        dict(zip(edited.labels, edited.colours, strict=True)),
    )
    draw_classes(
        parts[-1],
        counts.labels,
        [colours[label] for label in counts.labels],
        counts.share,
        counts.density if profile.landslides else None,
    )

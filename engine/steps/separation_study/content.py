"""The tables and plots of the study."""

import pandas as pd

from engine.figures import separation_study as figures
from engine.figures.content import Plot, Table
from engine.figures.separation_cells import outcome_map, outcome_view, signature_plots
from engine.io.vector import read_vectors
from engine.project import Item, Project
from engine.separation.methods import DEFAULT, LEARNED
from engine.separation.scores import with_measures
from engine.steps.separation_study.layers import LAYERS, OUTCOME_STYLE, TABLE_FILES
from engine.steps.separation_study.settings import CLASSIFIERS
from engine.text import tr
from engine.workflow.dem import dem_reader
from engine.workflow.kinds import SIGNATURES


def present(project: Project, item: Item) -> list[Table | Plot]:
    record = SIGNATURES.read(item)
    tests, scores, signatures = (pd.read_csv(project.path(item, file)) for file in TABLE_FILES)
    scores = with_measures(
        scores.astype({"sweep": object, "error": object}).fillna({"sweep": "", "error": ""})
    )
    names = {key: str(name) for key, name in CLASSIFIERS.items()}
    names |= {DEFAULT: tr("Scarpline, default"), LEARNED: tr("Scarpline, learned")}
    mapped = tr("{method} No. {number}", method=names[record.mapped_method], number=record.mapped_trained_on)
    outcomes = {
        title: read_vectors(project.path(item, layer.file))
        for title, layer in zip((mapped, names[DEFAULT]), LAYERS.values(), strict=True)
    }
    return [
        *figures.tables(scores, tests, names),
        *figures.plots(scores, tests, names),
        outcome_map(outcomes, OUTCOME_STYLE),
        outcome_view(outcomes, OUTCOME_STYLE, dem_reader(project)),
        *signature_plots(signatures, figures.names_of_tests(tests)),
    ]

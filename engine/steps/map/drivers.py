"""What raises and lowers a model's value at one place."""

import numpy as np

from engine.modelling.explanation import drivers
from engine.progress import Progress
from engine.project import Item, Project
from engine.steps.map.factors import stack_of
from engine.training.saved import load_model
from engine.workflow.kinds import MAP
from engine.workflow.step import Drivers, Push, Reasons


def model_drivers(project: Project, item: Item, progress: Progress) -> Drivers:
    assert item.recipe
    saved = load_model(project, project[str(MAP.read(item).model)])
    factors, model = saved.description.factors, saved.model(progress)
    stack = stack_of(project, item.recipe, factors, project.path(item).parent)

    def at(x: float, y: float) -> Reasons:
        values = stack.at(np.array([x]), np.array([y]))[:, 0]
        found = drivers(model, values, saved.ground)
        pushes = [
            Push(factors[c].label, factors[c].text(values[c]), float(found.pushes[c]), factors[c].terrain)
            for c in saved.columns
        ]
        return Reasons(found.usual, tuple(sorted(pushes, key=lambda push: -abs(push.amount))))

    return at

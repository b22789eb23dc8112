"""Add up the ratings in every cell, and tell what each factor adds in one."""

import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from engine.grid import Block
from engine.io.raster import read_raster, sample_raster
from engine.judgement.overlay import contributions, total
from engine.maps.publish import MapGround, Ranking, publish_map
from engine.project import Item, Project, Recipe
from engine.steps.overlay.layers import RatedLayer
from engine.steps.overlay.record import OverlayFactor, OverlayRecord, RatedClass
from engine.steps.overlay.scheme import weights_of
from engine.steps.overlay.settings import OverlaySettings
from engine.text import tr
from engine.text.phrases.maps import GAPS
from engine.training.edited import title_for
from engine.training.stack import factor_of
from engine.workflow.kinds import MAP
from engine.workflow.kinds.maps import OUTSIDE_FILE
from engine.workflow.step import Drivers, Push, Reasons, Run


def make_overlay(run: Run[OverlaySettings]) -> None:
    project, scheme, result = run.project, run.settings, run.result(MAP.name)
    layers = _layers(project, run.recipe, scheme)
    adds = contributions([layer.rated for layer in layers])
    cells, lock = [np.zeros(len(added), np.int64) for added in adds], threading.Lock()

    def rank(block: Block, slopes: np.ndarray) -> Ranking:
        guessed = np.zeros(np.count_nonzero(slopes), bool)

        def parts() -> Iterator[np.ndarray]:
            for layer, added, counted in zip(layers, adds, cells, strict=True):
                values = read_raster(project.path(layer.item), block)[slopes]
                if layer.floor is not None and (values < np.float32(layer.floor)).any():
                    layer.refuse_low_values()
                index = layer.classing.index(values)
                guessed[index == len(added) - 1] |= added.any()
                with lock:
                    counted += np.bincount(index, minlength=len(added))
                yield added[index]

        return Ranking(total(parts()), guessed)

    ground = MapGround.read(run, run.progress.part(0, 0.2))
    record = publish_map(
        result, run.grid, ground, rank, run.progress.part(0.2, 1), scheme.zoning, scheme.zones
    )
    result.layers = [
        layer.model_copy(update={"title": GAPS}) if layer.file == OUTSIDE_FILE else layer
        for layer in result.layers
    ]
    compared = weights_of(scheme)[1]
    own: dict[str, Any] = {
        "guesses_are_gaps": True,
        "consistency_ratio": compared.ratio if compared else None,
    }
    result.record = OverlayRecord(
        **dict(record) | own,
        scheme=scheme.title,
        factors=tuple(map(_facts, layers, adds, (counted / counted.sum() for counted in cells))),
    )


def overlay_drivers(project: Project, item: Item) -> Drivers:
    assert item.recipe
    layers = _layers(project, item.recipe, OverlaySettings.parse(item.recipe.settings))
    adds, facts = contributions([layer.rated for layer in layers]), item.read(OverlayRecord).factors

    def at(x: float, y: float) -> Reasons:
        pushes = []
        for layer, added, own in zip(layers, adds, facts, strict=True):
            value = sample_raster(project.path(layer.item), np.array([x]), np.array([y]))
            index = int(layer.classing.index(value)[0])
            text = tr(
                "{value}, rated {rating:g}",
                value=factor_of(layer.item).text(value[0]),
                rating=layer.rated.with_gap[index],
            )
            pushes.append(Push(title_for(project, layer.name), text, float(added[index]) - own.mean))
        return Reasons(
            sum(own.mean for own in facts), tuple(sorted(pushes, key=lambda push: -abs(push.amount)))
        )

    return at


def _layers(project: Project, recipe: Recipe, scheme: OverlaySettings) -> list[RatedLayer]:
    def item_for(name: str) -> Item:
        links = (recipe.inputs.get(f"{key} {name}") for key in ("edit", "factor"))
        return project[next(found for link in links if link for found in link.found)]

    weighted = zip(scheme.factors, weights_of(scheme)[0], strict=True)
    return [RatedLayer.of(scheme, name, weight, item_for(name)) for name, weight in weighted]


def _facts(layer: RatedLayer, added: np.ndarray, shares: np.ndarray) -> OverlayFactor:
    classes = zip(layer.classing.keys, layer.rated.ratings, shares.tolist(), strict=False)
    return OverlayFactor(
        name=layer.name,
        unit=layer.item.layers[0].style.unit,
        weight=layer.rated.weight,
        classes=tuple(
            RatedClass(label=label, rating=rating, share=share) for label, rating, share in classes
        ),
        gap_share=shares[-1],
        mean=float(added @ shares),
    )

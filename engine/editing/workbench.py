"""Look at splits one by one, and try the slider."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import shapely

from engine.inventory import ID
from engine.io.vector import read_vectors
from engine.progress import SILENT, Progress
from engine.project import Project
from engine.separation.closeup import Closeup, close_up
from engine.separation.examples import fit_share_model
from engine.separation.meshing import LandslideMeshes, build_meshes
from engine.separation.share import ShareModel
from engine.separation.split import RUNOUT, SOURCE, known_sources, polygons_of, split_meshes
from engine.terrain.dem_reader import DemReader, batches
from engine.workflow.dem import dem_reader
from engine.workflow.given_sources import read_examples
from engine.workflow.movements import read_movements


@dataclass(eq=False)
class Workbench:
    """An inventory in memory with its examples, to split a few of its landslides at a moment's notice."""

    ids: pd.Index
    outlines: np.ndarray
    known: np.ndarray
    ground: DemReader
    model: ShareModel
    kinds: np.ndarray
    _meshed: tuple[bytes, list[tuple[np.ndarray, LandslideMeshes]]] = field(default=(b"", []), repr=False)

    def __post_init__(self) -> None:
        self._by_size = np.argsort(shapely.area(self.outlines), kind="stable")
        self._automatic = self._by_size[shapely.is_missing(self.known[self._by_size])]
        self._tree = shapely.STRtree(self.outlines)

    @classmethod
    def load(
        cls, project: Project, inventory: str, learn: bool = True, progress: Progress = SILENT
    ) -> Workbench:
        polygons = polygons_of(
            read_vectors(project.path(project[inventory]), columns=[ID], progress=progress)
        )
        examples = read_examples(project, inventory, progress)
        outlines, ground = polygons.geometry.to_numpy(), dem_reader(project)
        known, _ = known_sources(polygons, *examples, progress)
        kinds = read_movements(project, inventory)[polygons[ID]].to_numpy()
        model = fit_share_model(outlines, known, ground, progress, kinds).model if learn else ShareModel()
        return cls(pd.Index(polygons[ID]), outlines, known, ground, model, kinds)

    def close_up(self, landslide: int, slider: float) -> Closeup:
        index = self.ids.get_loc(landslide)
        return close_up(
            self.outlines[index], self.known[index], self.ground, self.model, slider, self.kinds[index]
        )

    def unknown(self, landslides: list[int]) -> list[int]:
        """Those of these ids whose source nobody has given."""
        indices = self.ids.get_indexer(landslides)
        return self.ids[[index for index in indices if index >= 0 and self.known[index] is None]].tolist()

    def typical(self, count: int) -> list[int]:
        """Landslides from the middling to the large, and split automatically if any are."""
        ordered = self._automatic if len(self._automatic) else self._by_size
        places = np.linspace(0.3 if len(ordered) > 2 * count else 0, 0.95, count) * len(ordered)
        return self.ids[ordered[np.unique(places.astype(int))]].tolist()

    def largest(self) -> int:
        return int(self.ids[self._by_size[-1]])

    def crossed_by(self, line: shapely.Geometry) -> list[int]:
        """The ids of the landslides that a line runs through, the one with most of it first."""
        touched = np.sort(self._tree.query(line, "intersects"))
        inside = shapely.length(shapely.intersection(line, self.outlines[touched]))
        return self.ids[touched[np.argsort(-inside)]].tolist()

    def largest_within(self, bounds: tuple[float, float, float, float], most: int) -> tuple[np.ndarray, int]:
        """The indices of the largest landslides in view, and how many there are in all."""
        seen = self._by_size[np.isin(self._by_size, self._tree.query(shapely.box(*bounds)))]
        return np.sort(seen[-most:]), len(seen)

    def preview(
        self, chosen: np.ndarray, slider: float, progress: Progress = SILENT
    ) -> tuple[list[shapely.Geometry], list[shapely.Geometry]]:
        """Sources and runouts just as a run would cut them. The meshes are kept for the next slider value."""
        key, meshed = self._meshed
        if key != chosen.tobytes():
            groups = [chosen[group] for group in batches(self.outlines[chosen], self.ground.grid)]
            meshed = [
                (group, build_meshes(self.outlines[group], self.ground)) for group in progress.each(groups)
            ]
            self._meshed = chosen.tobytes(), meshed
        sources, runouts = [], []
        for group, meshes in progress.each(meshed):
            table, _ = split_meshes(meshes, self.known[group], self.model, slider, self.kinds[group])
            sources += list(table[SOURCE])
            runouts += list(table[RUNOUT])
        return sources, runouts

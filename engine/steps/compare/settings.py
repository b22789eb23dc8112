from engine.modelling.study.design import PRESETS, Preset, PresetName
from engine.text import msg
from engine.training.settings import GroundSettings
from engine.workflow.settings import setting


class CompareSettings(GroundSettings):
    preset: PresetName = setting(
        "quick",
        msg("Search"),
        msg(
            "Quick ranks the candidates of tuning and selection with small forests, and keeps large ones for the "
            "scores and maps. Published grows the whole grid in ten folds."
        ),
        labels={"quick": msg("Quick"), "published": msg("The full grid, as published")},
    )
    trees: int | None = setting(
        None,
        msg("Most trees"),
        msg("No forest grows larger than this. A few dozen give a rough first look."),
        low=10,
        high=2000,
        unset=msg("as the search asks"),
        expert=True,
    )

    @property
    def follows_the_study(self) -> bool:
        return True

    @property
    def search(self) -> Preset:
        return PRESETS[self.preset].with_at_most(self.trees)

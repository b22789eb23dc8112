from engine.modelling.study.design import PRESETS, Preset, PresetName
from engine.text import msg
from engine.training.settings import GroundSettings
from engine.workflow.settings import setting


class CompareSettings(GroundSettings):
    preset: PresetName = setting(
        "quick",
        msg("Search"),
        msg(
            "Quick uses small forests for tuning and selection, and large forests for the scores and maps. "
            "The published search tries the full grid of options in ten folds."
        ),
        labels={"quick": msg("Quick"), "published": msg("The full grid, as published")},
    )
    trees: int | None = setting(
        None,
        msg("Most trees"),
        msg("No forest has more trees than this. A few dozen give a quick, rough result."),
        low=10,
        high=2000,
        unset=msg("as the search needs"),
        expert=True,
    )

    @property
    def follows_the_study(self) -> bool:
        return True

    @property
    def search(self) -> Preset:
        return PRESETS[self.preset].with_at_most(self.trees)

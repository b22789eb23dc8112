"""How terrain factors are derived. A model keeps these settings, to derive the same factors elsewhere."""

from engine.terrain.catalogue import WINDOWS
from engine.text import Message, msg
from engine.workflow.settings import Settings, setting


def _window(default: float, label: Message, help: Message) -> float:
    return setting(default, label, help, low=1, high=20_000, unit="m", expert=True)


class TerrainSettings(Settings):
    stream_area: float | None = setting(
        None,
        msg("Streams start at"),
        msg(
            "The catchment area at which a stream starts. Smaller values give more streams. Automatic is "
            "0.25 km². It is larger for coarse cells, and smaller for small hills."
        ),
        low=0.0001,
        high=10_000,
        unit="km²",
        expert=True,
    )
    small_window: float = _window(
        WINDOWS[0],
        msg("Small window"),
        msg(
            "The width of the square in which position, relief and mean slope are measured: about the size of a "
            "landslide's source."
        ),
    )
    medium_window: float = _window(
        WINDOWS[1],
        msg("Medium window"),
        msg(
            "The width of the square in which position, relief and mean slope are measured: about the length of a "
            "hillside."
        ),
    )
    large_window: float = _window(
        WINDOWS[2],
        msg("Large window"),
        msg(
            "The width of the square in which position, relief and mean slope are measured: about the width of a "
            "valley."
        ),
    )

    @property
    def windows(self) -> tuple[float, float, float]:
        return self.small_window, self.medium_window, self.large_window

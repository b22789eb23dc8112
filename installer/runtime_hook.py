"""Runs before the frozen program does, and keeps matplotlib's list of fonts where the user can write it."""

import os

from platformdirs import user_cache_path

os.environ["MPLCONFIGDIR"] = str(user_cache_path("Scarpline", appauthor=False) / "fonts")

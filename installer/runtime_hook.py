"""Runs before the frozen program does, and keeps its caches with the user, where they can be written."""

import os

from platformdirs import user_cache_path

cache = user_cache_path("Scarpline", appauthor=False)
os.environ["MPLCONFIGDIR"] = str(cache / "fonts")

"""The levels of x86-64 that kernels are compiled for. Unlike code for one model, code for a level can be shipped."""

from collections.abc import Mapping

# What each adds to the one before. NumPy itself needs the first.
LEVELS = {
    "x86-64-v2": ("cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3"),
    "x86-64-v3": ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"),
    "x86-64-v4": ("avx512bw", "avx512cd", "avx512dq", "avx512f", "avx512vl"),
}


def best_level(features: Mapping[str, bool]) -> str | None:
    best = None
    for level, needed in LEVELS.items():
        if not all(features.get(feature) for feature in needed):
            break
        best = level
    return best


def level_variables(level: str) -> dict[str, str]:
    """Spelled out, since LLVM's own name for the last level also tunes it: a forest then takes 30% longer."""
    features = [f"+{feature}" for name, added in LEVELS.items() if name <= level for feature in added]
    return {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": ",".join(features)}

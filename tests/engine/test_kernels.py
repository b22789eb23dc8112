import os
import shutil
import subprocess
import sys
from types import ModuleType

import pytest

from engine import fingerprint, kernels, processors
from installer.signatures import kernels_in, never_run

CALLER = """
from engine.kernels import kernel
from engine import middle

@kernel
def outer():
    return middle.doubled()
"""
MIDDLE = """
from engine.constants import VALUE
from engine.kernels import kernel

@kernel
def doubled():
    return 2 * VALUE
"""


def test_a_kernel_is_kept_until_what_it_uses_changes_and_a_shipped_one_loads_at_any_path(tmp_path):
    root, cache = tmp_path / "built", tmp_path / "cache"
    (package := root / "engine").mkdir(parents=True)
    for module in (kernels, fingerprint, processors):
        shutil.copy(module.__file__, package)
    for name, text in {"__init__": "", "caller": CALLER, "middle": MIDDLE, "constants": "VALUE = 1"}.items():
        (package / f"{name}.py").write_text(text)

    def value_and_hits():
        code = "from engine.caller import outer; print(outer(), outer.stats.cache_hits.total())"
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        command = [sys.executable, "-B", "-c", code]
        return subprocess.check_output(command, cwd=root, env=environment, text=True).split()

    assert value_and_hits() == ["2", "0"]
    (package / "constants.py").write_text("VALUE = 5")
    assert value_and_hits() == ["10", "0"]
    for file in cache.iterdir():
        file.write_bytes(file.read_bytes()[:-2000] + bytes(2000))
    assert value_and_hits() == ["10", "0"]
    shutil.move(cache, root / "resources" / "kernels")
    root = root.rename(tmp_path / "installed")
    assert value_and_hits() == ["10", "1"]
    assert not cache.exists()


def test_a_kept_kernel_that_uses_array_functions_loads_without_scipy(tmp_path):
    (tmp_path / "trial.py").write_text(
        "import sys, numpy as np\nfrom engine.kernels import kernel\n"
        "print(kernel(lambda values: values.min())(np.arange(3, 6)), 'scipy.linalg' in sys.modules)"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, tmp_path / "trial.py"]
    said = [subprocess.check_output(command, env=environment, text=True).split() for _ in range(2)]
    assert said[1] == ["3", "False"]


SOURCE = """
import numpy as np
from engine.kernels import inner, kernel

TABLE, PAIR, UNUSED = np.array([1.5, 2.5]), (1, (2, 3)), "text"

@inner
def helper(x, scale=7):
    return x * scale + PAIR[1][0]

@kernel
def outer(x):
    return sum([helper(x) * TABLE[i] for i in range(2)]) + np.sin(x)
"""


def module_of(source):
    module = ModuleType("engine.trial")
    exec(source, vars(module))
    return module


def fingerprint_of(source):
    return fingerprint.fingerprint(module_of(source).outer)


def test_a_build_names_the_kernels_that_it_would_not_ship(monkeypatch):
    module = module_of(SOURCE.replace("@inner", "@kernel") + "\n@kernel\ndef forgotten():\n    return 1")
    monkeypatch.setattr(module.outer, "overloads", {("float64",): None})
    assert never_run(kernels_in([module])) == "engine.trial.forgotten"


@pytest.mark.parametrize(
    ("old", "new"),
    [("2.5", "2.6"), ("(2, 3", "(4, 3"), ("=7", "=8"), ("e +", "e -"), ("sin", "cos"), ("@inner", "@kernel")],
)
def test_a_fingerprint_changes_with_anything_that_is_compiled_in(old, new):
    assert fingerprint_of(SOURCE.replace(old, new)) != fingerprint_of(SOURCE)


def test_a_fingerprint_ignores_what_is_not_compiled_in():
    assert fingerprint_of("\n\n# Moved down.\n" + SOURCE.replace("text", "words")) == fingerprint_of(SOURCE)


def test_a_processor_gets_the_highest_level_of_which_it_has_every_feature():
    every = {feature: True for needed in processors.LEVELS.values() for feature in needed}
    assert processors.best_level(every) == "x86-64-v4"
    assert processors.best_level(every | {"avx512bw": False}) == "x86-64-v3"
    assert processors.best_level(every | {"fma": False}) == "x86-64-v2"
    assert processors.best_level({"neon": True}) is None

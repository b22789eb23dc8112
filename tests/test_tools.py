"""Benchmarks and installers are not run by the tests, so a rename could break them unseen."""

import ast
import subprocess
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]


def trees(*packages):
    paths = [path for package in packages for path in (ROOT / package).rglob("*.py")]
    return {path: ast.parse(path.read_text("utf-8")) for path in paths}


def test_all_that_they_import_from_the_program_exists():
    """Read and not run: some need another system or a peer's library, or import inside a function."""
    imports = [
        (path.name, node.module, alias.name)
        for path, tree in trees("benchmarks", "installer").items()
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and (ROOT / node.module.split(".")[0]).is_dir()
        for alias in node.names
    ]
    assert len(imports) > 100
    missing = [
        (file, module, name)
        for file, module, name in imports
        if not (ROOT / module.replace(".", "/") / f"{name}.py").exists()
        and not hasattr(import_module(module), name)
    ]
    assert not missing


def test_no_two_classes_share_a_name():
    found = trees("engine", "gui", "benchmarks", "installer").values()
    names = Counter(node.name for tree in found for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_a_build_needs_only_python_and_stays_on_the_network():
    code = """
import os
before = dict(os.environ)
import installer.build_linux, installer.build_windows, installer.check
assert os.environ == before
"""
    subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT, env={}, check=True)

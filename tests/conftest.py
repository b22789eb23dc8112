import os
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["SCARPLINE_DEBUG"] = "1"
os.environ["SCARPLINE_LANGUAGE"] = "en"

settings.register_profile(
    "quick",
    max_examples=30,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture
def cli(capsys):
    """Run a command in this process; return what it printed, after checking its exit status."""
    from main import main

    def run(*arguments, status=0):
        capsys.readouterr()
        found = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run


@pytest.fixture
def hills(tmp_path):
    """An open project that holds only the smooth hills of `tests.files`."""
    from engine.imports.new import create_project
    from tests.files import heights, raster_file

    with create_project(tmp_path / "hills", raster_file(tmp_path / "hills.tif", heights())) as project:
        yield project


@pytest.fixture(scope="session", autouse=True)
def no_files_of_the_user(tmp_path_factory):
    """No choice or translation on this machine changes a test, and no test changes them."""
    folder = tmp_path_factory.mktemp("user")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("user_config_path", "user_cache_path"):
            patch.setattr(f"engine.text.languages.{name}", lambda *_, name=name, **__: folder / name)
        yield


@pytest.fixture
def translations(tmp_path, monkeypatch):
    """Empty folders in place of the catalogues that ship and of the office's own."""
    from engine.text import ENGLISH, languages, set_language

    monkeypatch.setattr(languages, "SHIPPED", tmp_path / "shipped")
    monkeypatch.setattr(languages, "user_config_path", lambda *_, **__: tmp_path)
    folders = SimpleNamespace(shipped=languages.SHIPPED, own=languages.own_folder())
    for folder in vars(folders).values():
        folder.mkdir()
    yield folders
    set_language(ENGLISH)

import re

import pytest

from engine.project import Project
from tests.awkward_files import ADDED, DEMS
from tests.files import snapshot
from tests.shared_cases import SHARED, needs_shared_cases


def answering(cli, case, *command):
    """Run a command, giving each option only once it has been asked for. Return whether it was to succeed."""
    for field, answer in case.answers.items():
        option, asked = "--" + field.replace("_", "-"), cli(*command, status=2).err
        assert asked.endswith(f"({option})\n")
        command += option, answer or re.search(r'row filter "(.*?)"', asked)[1]
    refused = isinstance(case.right, str)
    said = cli(*command, status=2 * refused).err
    assert not refused or (case.right in said and "(--)" not in said)
    return not refused


@pytest.mark.parametrize("name", DEMS)
def test_a_dem(cli, tmp_path, name):
    case, folder = DEMS[name], tmp_path / "project"
    if answering(cli, case, "new", folder, "--dem", *case.files(tmp_path / "files")):
        case.check(Project.open(folder, read_only=True))
    else:
        assert not folder.exists()


@pytest.mark.parametrize("name", ADDED)
def test_an_added_file(cli, hills, tmp_path, name):
    hills.close()
    case, before = ADDED[name], snapshot(hills.folder)
    if answering(cli, case, "add", hills.folder, case.role, *case.files(tmp_path / "files")):
        case.check(Project.open(hills.folder, read_only=True))
    else:
        assert snapshot(hills.folder) == before


@needs_shared_cases
@pytest.mark.parametrize("case", SHARED, ids=lambda case: case.file)
def test_a_shared_case(cli, tmp_path, case):
    cli("new", folder := tmp_path / "project", "--dem", case.path.with_name("dem.tif"))
    command = "add", folder, case.role, case.path
    for field, answer in case.answers.items():
        assert answer in cli(*command, status=2).err
        command += f"--{field}", answer
    cli(*command)
    case.check(Project.open(folder, read_only=True))

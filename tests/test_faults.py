import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(os.name == "nt", reason="forks its victims")
def test_a_project_survives_kills_cancels_and_a_full_disk():
    share = "--kills 18 --steps terrain separate map reach --exports dem.tif inventory.shp"
    command = [sys.executable, "-m", "tests.faults", *share.split()]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert all(f"kill while {doing}" in done.stdout for doing in ("starting", "editing", "exporting"))

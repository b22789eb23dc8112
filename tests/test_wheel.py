import os
import subprocess
import sys
from pathlib import Path

from tests.files import heights, raster_file
from tests.manual_pages import MANUAL


def test_the_wheel_works_outside_the_checkout(tmp_path):
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*pip, "--target", site := tmp_path / "site", Path(__file__).parents[1]], check=True)

    def output(*command):
        return subprocess.check_output(
            command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True
        )

    script = "import gui.app, resources; print(gui.app.__file__, resources.manual_folder(), sep='\\n')"
    app, manual = map(Path, output(sys.executable, "-c", script).splitlines())
    assert app.is_relative_to(site)
    assert manual.is_relative_to(site)
    assert {page.name for page in manual.glob("*.md")} == {page.name for page in MANUAL}
    assert "The DEM covers" in output(
        site / "bin" / "scarpline", "new", "p", "--dem", raster_file(tmp_path / "a.tif", heights())
    )

import os
import subprocess
import sys
from pathlib import Path


def test_our_datasets_folder_hides_no_installed_package(tmp_path):
    (tmp_path / "datasets").mkdir()
    (tmp_path / "datasets/__init__.py").write_text("OWNER = 'another project'")
    printed = subprocess.check_output(
        [sys.executable, "-c", "import datasets; print(datasets.OWNER)"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        text=True,
    )
    assert printed == "another project\n"

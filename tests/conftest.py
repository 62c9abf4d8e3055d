import os
from pathlib import Path

import hypothesis
import pytest

import workbench as wb

os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")
hypothesis.settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis.settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test reads or writes the user's settings. Compiled kernels are still shared."""
    monkeypatch.setattr("platformdirs.user_config_path", lambda name: tmp_path / "config" / name)
    monkeypatch.setattr("platformdirs.user_state_path", lambda name: tmp_path / "state" / name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("WORKBENCH_PRECOMPILE", "0")


@pytest.fixture(scope="session")
def coupe():
    return wb.load_vehicle("coupe")


@pytest.fixture(scope="session")
def samples():
    """A file of each version of each format, as a release stored it."""
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def real_tyres(need):
    """Suppliers' and other programs' files, which are kept outside the project."""
    folder = Path(__file__).parents[2] / "shared" / "reference" / "tyres"
    need(folder.is_dir(), "the reference tyres in ../shared/reference/tyres")
    return folder


@pytest.fixture(scope="session")
def need():
    """Skips a test when something from outside is missing, but fails it in CI."""

    def need(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")

    return need

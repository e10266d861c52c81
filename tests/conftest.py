import os
import time

import pytest
from hypothesis import HealthCheck, settings

from support.sandbox import Sandbox

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=150,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("fuzz", settings.get_profile("quick"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def box(tmp_path, monkeypatch):
    """Every test runs in a scratch project, with a scratch home and none of the developer's variables."""
    sandbox = Sandbox(tmp_path)
    for name in list(os.environ):
        if not name.startswith("PYTEST") and name != "TEXTUAL_SNAPSHOT_TEMPDIR":
            monkeypatch.delenv(name)
    for name, value in sandbox.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(sandbox.root)
    time.tzset()
    return sandbox

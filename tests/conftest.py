import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def seed():
    """Set NEURORL_TEST_SEED to run the statistical tests on other seeds."""
    return int(os.environ.get("NEURORL_TEST_SEED", 2027))


@pytest.fixture(params=["rate", "spiking"])
def network(request):
    return request.param


@pytest.fixture
def command(tmp_path):
    """Run the real command in an empty folder."""

    def run(*arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "neurorl", *map(str, arguments)],
            cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True,
        )  # fmt: skip

    return run

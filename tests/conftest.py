import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory, worker_id):
    """One bank cache for the whole run, and none of the settings that change what is printed."""
    root = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(
            "NEUROGRADE_CACHE", str((root if worker_id == "master" else root.parent) / "cache")
        )
        patch.setenv("LANGUAGE", "en")
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each command compiles the kit
        for name in [name for name in os.environ if name.startswith("GITHUB_")]:
            patch.delenv(name)
        yield

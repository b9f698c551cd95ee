import gc

import pytest
from hypothesis import HealthCheck, settings

# The same few examples on every run. A first example may have to wait for the compiler.
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="module")
def _spare_the_collector():
    """The compiler leaves millions of objects behind. Set them aside, or each collection would take seconds."""
    yield
    gc.collect()
    gc.freeze()

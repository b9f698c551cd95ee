import gc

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

# The compiler leaves millions of objects behind, and by default the collector would go through them again and again.
gc.set_threshold(100_000, 10, 100)

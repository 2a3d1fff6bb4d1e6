"""Seeded property tests: 25 examples each, or fifty times as many with --hypothesis-profile=deep."""

import matplotlib
from hypothesis import HealthCheck, settings

matplotlib.use("agg")
quick = settings(
    max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", quick)
settings.register_profile("deep", quick, max_examples=1250)
settings.load_profile("quick")

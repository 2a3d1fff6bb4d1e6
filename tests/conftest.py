"""Seeded property tests: 25 examples each, or fifty times as many with --hypothesis-profile=deep."""

import gc

import matplotlib
from hypothesis import HealthCheck, Phase, settings

from .theorems.reporting import Counterexamples, Sentences

matplotlib.use("agg")
quick = settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
    print_blob=False,
)
settings.register_profile("quick", quick)
settings.register_profile("deep", quick, max_examples=1250)
# One failure is enough; do not shrink it.
settings.register_profile("mutants", quick, phases=[Phase.explicit, Phase.generate])
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--sentences", action="store_true", help="print each theorem as a sentence")


def pytest_configure(config):
    config.pluginmanager.register(Counterexamples())
    if config.getoption("sentences"):
        config.pluginmanager.register(Sentences())


def pytest_collection_finish():
    gc.freeze()  # or every full garbage collection would walk through all the collected tests

"""A pytest plugin that makes the theorems readable.

With --sentences, as in `make theorems`, each theorem is printed as a sentence under its method's heading.
And when a theorem fails, its small example is shown in place of a traceback for every test
that fails with it. Any --tb option brings the tracebacks back.
"""

from collections import Counter
from pathlib import Path

import pytest

import minidr

FOLDER = Path(__file__).parent
PACKAGE = Path(minidr.__file__).parent
HEADINGS = {
    "test_1_pca.py": "Principal component analysis",
    "test_2_eigen.py": "Power iteration and Jacobi rotations",
    "test_3_ca.py": "Correspondence analysis",
    "test_4_mca.py": "Multiple correspondence analysis",
    "test_5_backprop.py": "Backpropagation",
    "test_6_linear_autoencoder.py": "The linear autoencoder",
    "test_7_space.py": "PCA, CA, MCA and FAMD are one method",
}
NAMES = ["PCA", "CA", "MCA", "VAE", "Adam", "Burt", "Jacobi", "Jacobi's", "Greenacre's", "Pythagoras"]
SPELLINGS = {name.lower().replace("'", ""): name for name in NAMES}


def in_words(name):
    """test_mca_is_ca becomes "MCA is CA"."""
    text = " ".join(SPELLINGS.get(word, word) for word in name.removeprefix("test_").split("_"))
    return text[0].upper() + text[1:]


def heading_of(item):
    return HEADINGS.get(item.path.name, item.path.name)


def is_theorem(item):
    return isinstance(item, pytest.Function) and item.path.is_relative_to(FOLDER)


def counterexample(item, failure):
    """The theorem, the line that failed, what went wrong, and the input that Hypothesis shrank."""
    frames = failure.traceback.filter(failure)  # without those that ask to be hidden
    in_test = [frame for frame in frames if frame.path == item.path]
    in_package = [frame for frame in frames if Path(frame.path).is_relative_to(PACKAGE)]
    lines = [f"Not true: {in_words(item.originalname)}.", ""]
    for frame in in_test[-1:] + in_package[-1:]:
        lines.append(f"{frame.path.name}:{frame.lineno + 1}: {str(frame.statement).strip()}")
    lines += f"{failure.typename}: {failure.value}".splitlines()[:14]
    return [*lines, "", *"\n".join(getattr(failure.value, "__notes__", [])).splitlines()]


class Counterexamples:
    def __init__(self):
        self.found = []

    def pytest_runtest_makereport(self, item, call):
        has_failed = call.excinfo is not None and call.excinfo.errisinstance(Exception)
        if has_failed and is_theorem(item):
            self.found.append(counterexample(item, call.excinfo))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter, config):
        if self.found and config.option.tbstyle == "auto":
            config.option.tbstyle, terminalreporter.reportchars = "no", ""
            terminalreporter.section("a counterexample")
            for line in self.found[0]:
                terminalreporter.write_line(line)
            if others := len(terminalreporter.stats["failed"]) - 1:
                terminalreporter.write_line(
                    f"\n{others} more failed. Run pytest with --tb=short to see each."
                )
        return (yield)


class Sentences:
    def __init__(self):
        self.heading, self.outcomes = None, set()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        items[:] = filter(is_theorem, items)
        self.cases_left = Counter((item.path, item.originalname) for item in items)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report):
        """Count as pytest does, but print no dots."""
        if report.when == "call" or report.skipped:
            return report.outcome, "", ""
        return ("error" if report.failed else ""), "", ""

    def pytest_runtest_logreport(self, report):
        self.outcomes.add(report.outcome)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        result = yield
        theorem = item.path, item.originalname
        self.cases_left[theorem] -= 1
        if self.cases_left[theorem] == 0:
            self.say(item, item.config.get_terminal_writer())
        return result

    def say(self, item, out):
        if heading_of(item) != self.heading:
            self.heading = heading_of(item)
            out.line(f"\n{self.heading}", bold=True)
        if "failed" in self.outcomes:
            out.write("  FAIL  ", red=True, bold=True)
        elif "skipped" in self.outcomes:
            out.write("  skip  ", yellow=True)
        else:
            out.write("  ok    ", green=True)
        out.line(f"{in_words(item.originalname)}.")
        out.flush()
        self.outcomes = set()

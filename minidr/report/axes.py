"""Which axes hold more than chance would give them, and which of those would come back in another sample?"""

from typing import NamedTuple

from ..analysis.dimensions import parallel_analysis
from ..analysis.resampling import Intervals, bootstrap
from ..models.statistics.counting import Advice
from .study import Model, Study

MOST_AXES = 8
FEWEST_ROWS = 20  # resamples of fewer say little about other samples


class Axes(NamedTuple):
    advice: Advice  # how many beat chance
    model: Model  # of the sample that was judged, with one more axis than is read
    intervals: Intervals | None  # for that model, if any axis is read and the rows can be resampled

    @property
    def n_read(self) -> int:
        """How many are read."""
        return min(self.advice.n_components, MOST_AXES)

    def is_stable(self, a: int) -> bool:
        return self.intervals is not None and bool(self.intervals.is_stable[a])

    def runs(self) -> list[range]:
        """The axes that are read. Those whose variances overlap share a run, and mean something only together."""
        runs, start = [], 0
        for a in range(self.n_read):
            if a + 1 == self.n_read or self.intervals is None or not self.intervals.is_tied_with_next[a]:
                runs.append(range(start, a + 1))
                start = a + 1
        return runs


def find_axes(study: Study) -> Axes:
    sample = study.sample()
    advice = parallel_analysis(sample.X, sample_weight=sample.weights, n_draws=39)
    count = min(advice.n_components, MOST_AXES)
    model = sample.fit(min(max(2, count + 1), len(advice.eigenvalues)))
    return Axes(advice, model, _resampled(model, sample) if count else None)


def _resampled(model: Model, study: Study) -> Intervals | None:
    if study.n_rows < FEWEST_ROWS:
        return None
    is_large = study.n_rows * study.width > 100_000
    try:
        return bootstrap(model, study.X, n_draws=40 if is_large else 100, sample_weight=study.weights)
    except ValueError:  # nearly all rows are alike, and many resamples have no others
        return None

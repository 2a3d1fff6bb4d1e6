"""The claims of lessons 7 and 13."""

import re
import runpy
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib import pyplot as plt
from pytest import approx

import minidr.lesson
from minidr import PCA

from . import BY_NUMBER, ROOT


def run(number):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(minidr.lesson, "begin", lambda: None)
        patch.setattr(minidr.lesson, "show", lambda *_, **__: plt.close("all"))
        return SimpleNamespace(**runpy.run_path(str(BY_NUMBER[number])))


@pytest.mark.slow
def test_use_the_components():
    it = run(7)
    assert it.weights[2].min() < 0 and it.weights[1] == approx(1, abs=0.03)
    assert it.real[:, 1].argmin() == 1 and it.real[1, 1] < 0.75 and it.real[-1, 1] > 1
    assert it.control[:, 1].argmin() == 0 and np.all(np.diff(it.control[:, 0]) < 0)

    (k, _, by_components, by_pixels), (_, _, by_luck, _) = it.results.values()
    assert k == 40 and by_components == approx(by_pixels, abs=0.02) and by_luck == approx(0.1, abs=0.015)
    if find_spec("sklearn"):
        assert it.search.cv_results_["mean_test_score"] == approx(it.by_folds["real digits"])

    (leaky, *honest) = np.ravel(it.leaks)
    assert leaky > 0.8 and honest == approx([0.5] * 3, abs=0.04)
    of_the_two, of_the_target, by_chance = it.shares
    assert of_the_two[0] > 0.95 and of_the_target[0] < 0.01 and of_the_target[1] > 0.9 > 0.01 > max(by_chance)
    assert len(it.always) < 15 and np.corrcoef(it.Y[:, 0], it.plain_mean)[0, 1] > 0.99

    # A component's weight is its covariance with the target over its variance, whichever others are there.
    weights = np.cov(it.Y.T, it.target)[-1, :4] / it.ability.explained_variance_
    assert it.regression(it.Y[:, :3], it.target)[1] == approx(weights[:3])
    for sign in it.signs:
        assert it.regression(it.Y * sign, it.target)[1] * sign == approx(weights)

    # Question 3: pupils like these, 4,000 to train on and as many to test.
    C = np.cov(it.others.T, it.target)
    many = np.random.default_rng(0).multivariate_normal(np.zeros(24), C, 8000)
    Y, y = PCA(scale="standard").fit(many[:4000, :23]).transform(many[:, :23]), many[:, 23]
    errors = [np.var(Y[4000:, :k] @ it.regression(Y[:4000, :k], y[:4000])[1] - y[4000:]) for k in (1, 23)]
    assert errors[0] > errors[1]


@pytest.mark.slow
def test_test_a_theorem():
    it = run(13)
    for pca in (it.with_eigh, it.with_svd):
        variances, V = pca(it.students)
        assert [*variances, abs(V[:, 0] @ [0.8, 0.6])] == approx([30, 5, 1])
    assert it.verdicts == [[True, True]] * 3 + [[True, False]] and it.athletes.size == 2222
    assert len(it.tried) == 100 and it.n_wide > 0 and it.n_constant > 0

    [varying] = np.flatnonzero(np.ptp(it.smallest, axis=0))
    assert it.smallest.shape == (2, 3)
    assert abs(it.with_eigh(it.smallest)[1][varying, 0]) == abs(it.with_svd(it.smallest)[1][0, varying]) == 1
    flat_axes = [it.with_svd(X)[1] for X in np.random.default_rng(0).normal(size=(200, 5, 2))]
    assert np.mean([np.allclose(V, V.T) for V in flat_axes]) > 0.9

    assert it.caught.any(axis=1).tolist() == [False, True, True, True, True, True, False]
    assert np.sum(~it.caught[1:, :2].any(axis=1)) == 3 and it.caught[4].sum() == 1
    assert it.first + it.second == approx(35) and np.mean(it.first > it.second) == approx(0.5, abs=0.01)
    assert it.angles[np.flatnonzero(np.diff(np.sign(it.between)))] == approx([37, 127], abs=0.3)

    rounded, tied = it.alarms
    assert -1e-12 < it.with_eigh(rounded)[0].min() < 0 and not np.ptp(tied, axis=0).any()
    none, (*_, simplest) = it.slope_failures
    assert none == [] and simplest.shape == (2, 2) and np.cov(simplest.T)[0, 1] != 0
    assert it.G.T @ np.diag(it.c) @ it.G == approx(np.diag(it.inertias))
    assert abs(np.triu(it.G.T @ it.G, 1)).max() > 0.05
    with pytest.raises(AssertionError, match="is not"):
        it.test_total_inertia(use_burt=True)


def test_the_lesson_quotes_the_first_theorems_and_their_number():
    source = "".join(path.read_text("utf-8") for path in sorted(ROOT.glob("tests/theorems/test_*.py")))
    names = re.findall(r"(?m)^def test_(\w+)", source)
    quoted = re.findall(r"#   ok +(.*)\.", BY_NUMBER[13].read_text("utf-8"))
    assert [sentence.lower().replace(" ", "_") for sentence in quoted] == names[:3]
    assert 80 <= len(names) <= 120


def test_the_readme_shows_what_the_checker_says(capsys):
    pattern = r"```python\n([^`]*def pca_theorems[^`]*)```\s*```text\n([^`]*)```"
    [(code, shown)] = re.findall(pattern, (ROOT / "README.md").read_text("utf-8"))
    exec(code, {})
    assert capsys.readouterr().out.startswith(shown)

"""A lesson's prose is fixed, and its results are computed. Each test runs one, and sees that they still agree."""

import runpy
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib import pyplot as plt
from pytest import approx

import minidr.lesson

from . import LESSONS


@pytest.fixture
def run(monkeypatch):
    """Run a lesson without rendering its pictures, and return its variables."""
    monkeypatch.setattr(minidr.lesson, "begin", lambda: None)
    monkeypatch.setattr(minidr.lesson, "show", lambda *_: plt.close("all"))
    monkeypatch.setattr(minidr.lesson, "animate", lambda *_, **__: plt.close("all"))
    return lambda number: SimpleNamespace(**runpy.run_path(str(LESSONS[number - 1])))


def test_why_reduce(run):
    it = run(1)
    assert it.distances[1000].min() > 0.8 * it.distances[1000].max()
    assert it.alike[:, 0].std() > 2 * max(it.apart[:, 0].std(), it.alike[:, :2].sum(axis=1).std())
    assert np.all(np.array(it.extracted) > it.selected)


def test_turn_a_line(run):
    it = run(2)
    assert it.kept + it.lost == approx(35)
    assert it.direction(it.best) == approx([0.8, 0.6], abs=1e-3)
    assert it.by_turning == approx(it.by_minidr, abs=1e-3)


def test_pca_in_ten_lines(run):
    it = run(3)
    assert it.variances == approx(it.pca.explained_variance_)
    assert [it.labels[abs(w).argmax()] for w in it.weights[:2]] == ["ferritin (iron)", "height"]
    lean, fat = it.labels.index("lean mass"), it.labels.index("body fat %")
    assert it.pca.components_[0, lean] > 0 and it.pca.components_[1, fat] > 0
    assert it.eigh_error[8] > 1e4 * it.svd_error[8]


def test_inside_eigh(run):
    it = run(4)
    assert it.errors[-1] / it.errors[-2] == approx(it.ratio, abs=0.005)
    misses = abs(it.found - it.true_values[:4])
    assert misses[0] < 1e-8 < misses[2]
    assert all(answer == approx(it.true_values[:4], abs=1e-9) for answer in it.answers.values())


def test_how_many_axes(run):
    it = run(5)
    assert [answers[2:] for answers in it.answers.values()] == [[3, 3], [0, 0], [4, 4]]
    assert it.choices == [[3, 3], [0, 0], [4, 4]]
    assert np.median(it.cosines**2, axis=0)[:4] == approx(it.stability[:4], abs=0.06)
    assert all(np.all(np.diff(errors[:, 0]) < 0) for errors in it.errors.values())
    assert np.median(it.tilt) < 0.8 * np.median(it.swing)
    leaky, *honest = np.ravel(it.leaks)
    assert leaky > 0.75 and honest == approx([0.5] * 3, abs=0.06)


def test_ca_by_hand(run):
    it = run(6)
    assert it.inertia == approx(it.chi2 / it.n)
    assert it.F[3] == approx(it.F[4])
    assert it.by_hand == approx(it.by_minidr)
    assert it.by_hand.sum() > 10 * it.fake_inertias.max()


def test_mca(run):
    it = run(7)
    assert all(abs(scores) == approx(abs(it.F[:, 0])) for scores in it.by_mca)
    assert it.burt.inertias == approx(it.inertias[:5] ** 2)
    assert np.all(it.mca.eigenvalues_[:2] > 1.3 * it.chance[:2])
    v_tests = {value: v for (_, value), v in zip(it.extra.categories, it.extra.v_test)}
    assert v_tests["+2/day"][0] > 2 and v_tests["1/day"][0] < -2 and v_tests["15-24"][1] < -2
    assert it.rows["with age, by hand"] == approx(it.rows["minidr's FAMD"])
    ours, minidrs, n_groups = np.transpose(list(it.findings.values()))
    assert ours == approx(minidrs, abs=0.005) and ours[1] > 0.5
    assert n_groups.tolist() == [1, 1, 2]


def test_backpropagation(run):
    it = run(8)
    before, after, first_gap, last_gap = it.trials["faulty"]
    assert after < before / 10 and first_gap > 0.01 and last_gap < 1e-8
    assert max(it.trials["right"][2:]) < 1e-8
    assert sorted(it.paths, key=lambda name: it.valley(it.paths[name][-1])) == [
        "momentum",
        "Adam",
        "plain descent",
    ]
    assert it.steeper["Adam"] == approx(it.paths["Adam"], abs=1e-6)


def test_the_linear_autoencoder(run):
    it = run(9)
    assert list(it.errors.values()) == approx([it.pca_loss] * 3, abs=1e-4)
    assert it.lowest >= it.pca_loss - 1e-12
    for name in it.runs:
        tilt, from_pc1, *_ = it.findings[name]
        assert tilt < 1 and from_pc1 > 5


def test_bend_it(run):
    it = run(10)
    codes, _, loss = it.film[1000]
    assert loss < it.line_loss / 50 and abs(np.corrcoef(codes, range(200))[0, 1]) > 0.9
    assert it.n_torn > 0
    plain, restrained = it.curves.values()
    assert plain[-1, 0] < it.plane_losses[0]
    assert it.plane_losses[1] < plain[:, 1].min() and restrained[-1, 1] < plain[-1, 1]
    ratios = {name: bent / straight for name, (straight, bent, _) in it.verdicts.items()}
    assert ratios["spiral"] < 0.1 and ratios["digits"] < 0.8
    assert ratios["24 tests"] == approx(1, abs=1e-3) and ratios["control"] == approx(1, abs=0.05)

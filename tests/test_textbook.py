"""The code that a learner reads is the code that runs, and it runs on its own."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import minidr
from minidr import CA, MCA, PCA, Autoencoder
from minidr.maths import ca, mca, pca
from minidr.maths.neural.layers import Dense

from .helpers import close, files_entered, load, matrix

FITS = {
    "PCA": lambda: PCA(2).fit(load("iris").data),
    "PCA by SVD": lambda: PCA(2, solver="svd", scale="standard").fit(load("iris").data),
    "CA": lambda: CA().fit([[5, 1, 2], [2, 6, 1], [1, 2, 7]]),
    "MCA": lambda: MCA().fit(load("tea").data),
}


@pytest.mark.parametrize(
    ("fit", "module", "function", "field"),
    [
        ("PCA", pca, "by_eigh", "variances"),
        ("PCA by SVD", pca, "by_svd", "variances"),
        ("CA", ca, "by_svd", "inertias"),
        ("MCA", mca, "by_svd", "inertias"),
        ("MCA", ca, "by_svd", "inertias"),
    ],
)
def test_changing_the_textbook_changes_an_ordinary_fit(monkeypatch, fit, module, function, field):
    before, textbook = FITS[fit]().eigenvalues_, getattr(module, function)

    def halved(*arguments):
        found = textbook(*arguments)
        return found._replace(**{field: getattr(found, field) / 2})

    monkeypatch.setattr(module, function, halved)
    close(FITS[fit]().eigenvalues_, before / 2)


@pytest.mark.parametrize("fit", FITS)
def test_an_ordinary_fit_enters_nothing_that_is_meant_for_large_tables(fit):
    files = files_entered(FITS[fit])
    assert files & {"maths/pca.py", "maths/ca.py"}
    assert [file for file in files if file.startswith("maths/large/")] == []


def test_an_ordinary_autoencoder_runs_the_plain_network():
    files = files_entered(lambda: Autoencoder(epochs=1).fit(matrix(load("iris").data)))
    assert {f"maths/neural/{name}.py" for name in ("layers", "losses", "optimizers", "training")} <= files


def test_a_textbook_backward_pasted_over_ours_trains_and_a_wrong_one_does_not(monkeypatch):
    t = np.linspace(-1, 1, 300)
    X = np.column_stack([t, t**2, np.sin(3 * t)])

    def error_with(backward):
        monkeypatch.setattr(Dense, "backward", backward)
        error = Autoencoder(1, epochs=40).fit(X).reconstruction_error(X).mean()
        return error / PCA(1).fit(X).reconstruction_error(X).mean()

    def textbook(self, dY):
        self.dW = np.dot(self.X.T, dY)
        self.db = np.sum(dY, axis=0)
        return np.dot(dY, self.W.T)

    assert error_with(textbook) < 0.1
    assert error_with(lambda self, dY: textbook(self, 0 * dY)) > 0.99


ALONE = """
import importlib, pkgutil, sys
import numpy as np

sys.modules.update(minidr=None, matplotlib=None, scipy=None)  # importing any of these now fails
import copied
for module in pkgutil.walk_packages(copied.__path__, "copied."):
    importlib.import_module(module.name)

from copied import ca, eigen, mca, pca
from copied.neural import autoencoder, layers, losses, optimizers, training

X = np.array([[2.0, 0], [-2, 0], [0, 1], [0, -1]])
for found in (pca.by_eigh(X), pca.by_svd(X), *(eigen.pca(X, f) for f in (eigen.svd_by_power, eigen.svd_by_jacobi))):
    assert np.allclose(found.variances, [8 / 3, 2 / 3])
assert np.allclose(ca.by_svd(np.array([[3, 1], [1, 3]])).inertias, [1 / 4])
assert np.allclose(mca.by_svd(mca.indicator(np.array([[0, 2], [1, 3]]), 4), np.ones(2)).inertias, [1])

rng = np.random.default_rng(0)
halves = autoencoder.stack([2, 1], layers.Tanh), autoencoder.stack([1, 2], layers.Tanh)
network = autoencoder.Autoencoder(*halves, losses.mse)
autoencoder.start_at_random(network, rng)
optimizer = optimizers.Adam(network.weights, rate=0.02)
curve = list(training.train(network, optimizer, X, X, 500, 4, rng))
assert np.isclose(curve[-1], 2 / 8, atol=1e-3)  # the second column is lost, as in PCA
"""


def test_the_core_runs_on_numpy_alone_when_copied_out_of_the_package(tmp_path):
    maths, copy = Path(minidr.__file__).parent / "maths", tmp_path / "copied"
    shutil.copytree(maths / "neural", copy / "neural")
    for name in ("notation", "pca", "ca", "mca", "eigen"):
        shutil.copy(maths / f"{name}.py", copy)
    run = subprocess.run([sys.executable, "-c", ALONE], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr

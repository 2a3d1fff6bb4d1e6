"""Each command from start to exit, and each plot through to a saved PNG. These have no like-for-like peer."""

import io
import shlex
import subprocess
import sys
import tempfile

import matplotlib
import numpy as np
from matplotlib import pyplot as plt

from minidr import CFA, MCA, PCA, Autoencoder, plot, write_csv

from .data import answers, named, numbers
from .harness import Job

MODEL = "f =~ v0 + v1 + v2 + v3 + v4; g =~ v5 + v6 + v7 + v8 + v9"
COMMANDS = [
    "pca --scores s.csv --save m.npz",
    "transform",
    "pca --plot p.png",
    "mca",
    "ca",
    "lda --group q0",
    "kernel-pca",
]
COMMANDS += [
    "autoencoder",
    "vae",
    "tsne",
    "umap",
    "efa",
    f"cfa --model '{MODEL}'",
    "scale-score",
    "imputer",
    "feature-filter",
    "report",
]


def table_of(n, p):
    """Positive numbers with two clear factors, and five text columns."""
    rng = np.random.default_rng(0)
    X = 20 + rng.standard_normal((n, 2))[:, np.arange(p - 5) // 5 % 2] + rng.standard_normal((n, p - 5))
    return named(X.round(3)) | answers(n, 5)


def command_job(command, folder, size):
    name, *flags = shlex.split(command)
    words = [sys.executable, "-m", "minidr", name, *["m.npz"] * (name == "transform"), "in.csv", *flags]
    title = f"minidr {name}{' --plot' * ('--plot' in flags)}, {size}"
    return Job(title, lambda: subprocess.run(words, cwd=folder, check=True, capture_output=True), trace=False)


def plot_job(name, draw, size):
    def save():
        np.ravel(draw())[0].figure.savefig(io.BytesIO(), format="png")
        plt.close("all")

    return Job(f"plot.{name}, {size}", save, trace=False)


def plot_jobs(n, p):
    X, labels, factored = named(numbers(n, p)), answers(n, 12), table_of(n, 15)
    pca, mca, group, cfa = PCA(3).fit(X), MCA().fit(labels), labels["q0"], CFA(MODEL).fit(factored)
    network = Autoencoder(epochs=3).fit(X)
    draws = {
        "scores": lambda: plot.scores(pca, X, group, ellipses=True),
        "scores in 3-D": lambda: plot.scores(pca, X, group, components=(1, 2, 3)),
        "biplot": lambda: plot.biplot(pca, X, group),
        "pairs": lambda: plot.pairs(dict(list(X.items())[:4]), group),
        "correlation_heatmap": lambda: plot.correlation_heatmap(X),
        "missing": lambda: plot.missing(X),
        "loadings": lambda: plot.loadings(pca),
        "correlation_circle": lambda: plot.correlation_circle(pca),
    }
    if n < 1000:  # these do not depend on the size of the table
        draws |= {"scree": lambda: plot.scree(pca), "category_map": lambda: plot.category_map(mca)}
        draws |= {
            "contributions": lambda: plot.contributions(mca),
            "loss_curves": lambda: plot.loss_curves(network),
        }
        draws |= {"path_diagram": lambda: plot.path_diagram(cfa)}
    return (plot_job(name, draw, f"{n:,}×{p}") for name, draw in draws.items())


def jobs():
    matplotlib.use("agg")
    for n, p in ((200, 15), (5000, 30)):
        with tempfile.TemporaryDirectory() as folder:
            write_csv(table_of(n, p), f"{folder}/in.csv")
            yield from (command_job(command, folder, f"{n:,}×{p}") for command in COMMANDS)
    yield from plot_jobs(300, 12)
    yield from plot_jobs(100_000, 60)

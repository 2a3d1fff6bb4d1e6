"""Each command from start to exit, and each plot through to a saved PNG. These have no like-for-like peer."""

import io
import shlex
import subprocess
import sys
import tempfile

import matplotlib
import numpy as np
from matplotlib import pyplot as plt

from minidr import CFA, FAMD, MCA, PCA, Autoencoder, bootstrap, plot, write_csv

from .data import answers, named, numbers
from .harness import Job

MODEL = "f =~ v0 + v1 + v2 + v3 + v4; g =~ v5 + v6 + v7 + v8 + v9"
COMMANDS = {  # what is timed, and any further words that it needs
    "pca": "--scores s.csv --save m.npz",
    "transform": "",
    "pca --plot": "p.png",
    "pca -k cv": "",
    "pca --log": "v0 v1",
    "pca --weights": "v0",
    "pca --diagnostics": "-k 2",
    "pca --bootstrap": "-k 2",
    "pca --clusters": "-k 2",
    "mca": "",
    "famd": "",
    "ca": "",
    "lda": "--group q0",
    "kernel-pca": "",
    "autoencoder": "",
    "vae": "",
    "tsne": "",
    "umap": "",
    "efa": "",
    "cfa": f"--model '{MODEL}'",
    "scale-score": "",
    "imputer": "",
    "feature-filter": "",
    "report": "",
}


def table_of(n, p):
    """Positive numbers with two clear factors, and five text columns."""
    rng = np.random.default_rng(0)
    X = 20 + rng.standard_normal((n, 2))[:, np.arange(p - 5) // 5 % 2] + rng.standard_normal((n, p - 5))
    return named(X.round(3)) | answers(n, 5)


def command_job(command, folder, size):
    name, *flags = shlex.split(f"{command} {COMMANDS[command]}")
    words = [sys.executable, "-m", "minidr", name, *["m.npz"] * (name == "transform"), "in.csv", *flags]
    title = f"minidr {command}, {size}"
    return Job(title, lambda: subprocess.run(words, cwd=folder, check=True, capture_output=True), trace=False)


def plot_job(name, draw, size):
    def save():
        np.ravel(draw())[0].figure.savefig(io.BytesIO(), format="png")
        plt.close("all")

    return Job(f"plot.{name}, {size}", save, trace=False)


def plot_jobs(n, p):
    X, labels, factored = named(numbers(n, p)), answers(n, 12), table_of(n, 15)
    pca, mca, group, cfa = PCA(3).fit(X), MCA().fit(labels), labels["q0"], CFA(MODEL).fit(factored)
    network, famd = Autoencoder(epochs=3).fit(X), FAMD().fit(factored)
    draws = {
        "scores": lambda: plot.scores(pca, X, group, ellipses=True),
        "scores in 3-D": lambda: plot.scores(pca, X, group, components=(1, 2, 3)),
        "biplot": lambda: plot.biplot(pca, X, group),
        "scores with labels": lambda: plot.scores(pca, X, labels=True),
        "diagnostics": lambda: plot.diagnostics(pca, X),
        "biplot of FAMD": lambda: plot.biplot(famd, factored),
        "pairs": lambda: plot.pairs(dict(list(X.items())[:4]), group),
        "correlation_heatmap": lambda: plot.correlation_heatmap(X),
        "missing": lambda: plot.missing(X),
        "loading_curves": lambda: plot.loading_curves(pca),
        "score_curves": lambda: plot.score_curves(pca, X),
        "reconstructions": lambda: plot.reconstructions(pca, X, [0, 1]),
        "loadings": lambda: plot.loadings(pca),
        "correlation_circle": lambda: plot.correlation_circle(pca),
    }
    if n < 1000:  # these do not depend on the size of the table
        intervals = bootstrap(mca, labels)
        draws |= {
            "scree": lambda: plot.scree(pca),
            "category_map": lambda: plot.category_map(mca),
            "category_map with intervals": lambda: plot.category_map(mca, intervals=intervals),
            "contributions": lambda: plot.contributions(mca),
            "associations": lambda: plot.associations(famd),
            "loss_curves": lambda: plot.loss_curves(network),
            "path_diagram": lambda: plot.path_diagram(cfa),
        }
    return (plot_job(name, draw, f"{n:,}×{p}") for name, draw in draws.items())


def jobs():
    matplotlib.use("agg")
    for n, p in ((200, 15), (5000, 30)):
        with tempfile.TemporaryDirectory() as folder:
            write_csv(table_of(n, p), f"{folder}/in.csv")
            yield from (command_job(command, folder, f"{n:,}×{p}") for command in COMMANDS)
    yield from plot_jobs(300, 12)
    yield from plot_jobs(100_000, 60)

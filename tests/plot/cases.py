"""A table with awkward names, and a call of each plot on it."""

from itertools import combinations

import numpy as np

from minidr import CA, CFA, FAMD, PCA, Autoencoder, ScaleScore, compare, parallel_analysis, plot

from ..helpers import load, matrix

IRIS, SPECIES = load("iris").data, load("iris").labels["species"]
ODD = dict(zip(["$x^$", "_hidden", "a $5 $6", "long " * 30], IRIS.values()))
GROUPS = np.array(["$\\bad$", "_first", "plain"])[np.arange(150) // 50]
MIXED = ODD | {"$g^$": GROUPS}
pca = PCA(3, scale="standard").fit(ODD)
SINGLE = {
    "correlation_heatmap": lambda ax: plot.correlation_heatmap(ODD, pca.transform(ODD), ax=ax),
    "scree": lambda ax: plot.scree(pca, parallel=parallel_analysis(ODD), ax=ax),
    "diagnostics": lambda ax: plot.diagnostics(pca, ODD, GROUPS, labels=GROUPS, ax=ax),
    "scores": lambda ax: plot.scores(pca, ODD, GROUPS, ellipses=True, ax=ax),
    "scores by number": lambda ax: plot.scores(pca, ODD, IRIS["petal_length"], components=(3, 1), ax=ax),
    "one score": lambda ax: plot.scores(pca, ODD, GROUPS, components=[2], ax=ax),
    "biplot": lambda ax: plot.biplot(pca, ODD, color=GROUPS, ax=ax),
    "correlation_circle": lambda ax: plot.correlation_circle(PCA(supplementary=["_hidden"]).fit(ODD), ax=ax),
    "category_map": lambda ax: plot.category_map(CA().fit(matrix(ODD)[::20]), ax=ax),
    "associations": lambda ax: plot.associations(FAMD().fit(MIXED), ax=ax),
    "mixed biplot": lambda ax: plot.biplot(FAMD().fit(MIXED), MIXED, ax=ax),
    "loading_curves": lambda ax: plot.loading_curves(pca, ax=ax),
    "score_curves": lambda ax: plot.score_curves(pca, ODD, "$x^$", components=2, ax=ax)[0],
    "reconstructions": lambda ax: plot.reconstructions(pca, ODD, 7, ax=ax)[0],
    "contributions": lambda ax: plot.contributions(pca, component=2, ax=ax),
    "loss_curves": lambda ax: plot.loss_curves(Autoencoder(epochs=3).fit(ODD), ax=ax),
    "error_curves": lambda ax: plot.error_curves(compare({"$a^$": PCA()}, ODD, n_components=[1, 2]), ax=ax),
    "missing": lambda ax: plot.missing(ODD | {"gappy": np.where(np.arange(150) % 9, "x", None)}, ax=ax),
    "items": lambda ax: plot.items(ScaleScore().fit(ODD), ax=ax),
    "path_diagram": lambda ax: plot.path_diagram(CFA("$f^$ =~ $x^$ + _hidden + a $5 $6").fit(ODD), ax=ax),
    "images": lambda ax: plot.images(load("mnist").data[:12], (28, 28), names=["$a^$", "b"], ax=ax),
}


def shown_labels(ax):
    """Draw, and return the labels by their text, having checked that they are apart and inside the axes."""
    ax.figure.canvas.draw()
    texts = [text for text in ax.texts if text.get_visible() and not text.get_in_layout()]
    boxes = [text.get_window_extent() for text in texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.bbox.contains(*corner) for box in boxes for corner in box.corners())
    return {text.get_text().replace("\n", " "): text for text in texts}


def remark(ax):
    return "".join(text.get_text() for text in ax.texts if text.get_in_layout()).strip()


def legend_names(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]

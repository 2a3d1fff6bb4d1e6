"""One small case of each estimator, for the tests that every estimator must pass."""

import numpy as np

from minidr import (
    CA,
    CFA,
    EFA,
    FAMD,
    LDA,
    MCA,
    PCA,
    TSNE,
    UMAP,
    VAE,
    Autoencoder,
    FeatureFilter,
    Imputer,
    KernelPCA,
    ScaleScore,
)

from ..helpers import load, rows_of

NUMBERS = rows_of(dict(list(load("holzinger_swineford").data.items())[:8]), slice(0, 240, 3))
ANSWERS = {name: np.where(x > np.median(x), "high", "low").astype(object) for name, x in NUMBERS.items()}
CLASSES = np.array(["a", "b", "c"])[np.digitize(NUMBERS["t01_visperc"] + NUMBERS["t05_geninfo"], [7, 9])]
CASES = {
    "PCA": lambda **options: PCA(3, scale="standard", **options),
    "MCA": lambda **options: MCA(3, **options),
    "FAMD": lambda **options: FAMD(3, **options),
    "CA": lambda **options: CA(2, **options),
    "Autoencoder": lambda **options: Autoencoder(2, hidden=(4,), epochs=5, start="random", **options),
    "VAE": lambda **options: VAE(2, hidden=(4,), epochs=5, validation_fraction=0, **options),
    "KernelPCA": lambda **options: KernelPCA(2, **options),
    "LDA": lambda **options: LDA(**options),
    "TSNE": lambda **options: TSNE(perplexity=5, max_iter=60, **options),
    "UMAP": lambda **options: UMAP(n_neighbors=6, max_iter=60, **options),
    "EFA": lambda **options: EFA(2, **options),
    "CFA": lambda **options: CFA(
        f"f =~ {' + '.join(list(NUMBERS)[:4])}\ng =~ {' + '.join(list(NUMBERS)[4:])}", **options
    ),
    "ScaleScore": lambda **options: ScaleScore(reverse=["t02_cubes"], **options),
    "Imputer": lambda **options: Imputer("pca", **options),
    "FeatureFilter": lambda **options: FeatureFilter(5, **options),
}
REDUCERS = [name for name in CASES if name not in ("Imputer", "FeatureFilter")]


def table_for(name):
    return {column: values.copy() for column, values in (ANSWERS if name == "MCA" else NUMBERS).items()}


def fitted(name, table=None, **options):
    return CASES[name](**options).fit(table_for(name) if table is None else table, CLASSES)


def with_gap(name):
    table = table_for(name)
    table["t02_cubes"][3] = None if name == "MCA" else np.nan
    return table

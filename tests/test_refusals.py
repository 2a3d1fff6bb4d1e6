"""Bad input gets an error that names its cause. Each case is a call, under the words that its error must have."""

import numpy as np
import pytest

import minidr
from minidr import (
    CA,
    CFA,
    EFA,
    FAMD,
    LDA,
    MCA,
    PCA,
    VAE,
    Autoencoder,
    FeatureFilter,
    KernelPCA,
    ScaleScore,
    plot,
)

from .helpers import load, matrix

IRIS, TEA = load("iris").data, load("tea").data
X, R = matrix(IRIS), np.corrcoef(matrix(IRIS).T)
GAPPY = np.where(np.eye(150, 4, dtype=bool), np.nan, X)
APART = np.where((np.arange(150)[:, None] < 75) == [True, False, False, True], np.nan, X)
pca = PCA(2).fit(IRIS)

ARGUMENTS = {
    "n_draws must be a whole number": lambda: minidr.parallel_analysis(X, n_draws=0),
    "quantile must be a number": lambda: minidr.parallel_analysis(X, quantile="high"),
    "correlation must be 'pearson' or": lambda: minidr.minimum_average_partial(X, correlation="spearman"),
    "scale must be 'standard', 'minmax' or None": lambda: minidr.cross_validate_components(X, scale=True),
    "n_folds must be": lambda: minidr.cross_validate_components(X, n_folds=1),
    "n_neighbors must be .* below 75": lambda: minidr.trustworthiness(X, X, 75),
    "scale must be .* 'auto'": lambda: minidr.compare([PCA()], X, scale="z"),
    "'auto', not True": lambda: minidr.compare([PCA(scale=True)], X),
    "at least one model": lambda: minidr.compare([], X),
    "n must be a whole number": lambda: VAE(epochs=0).fit(X).sample(0),
    "transform must be 'default', 'pandas'": lambda: PCA().set_output(transform="arrow"),
    "no option 'k'": lambda: PCA().set_params(k=2),
    "leaves one part .* empty": lambda: minidr.train_test_split(X, test_size=150),
    "limits must be the lowest and then": lambda: ScaleScore(limits=(5, 1)).fit(X),
    "exclude must be a list of": lambda: MCA(exclude=["variety"]).fit(TEA),
    "exclude names": lambda: MCA(exclude=[("variety", "blue")]).fit(TEA),
    "belongs on the right": lambda: CFA("2*f =~ x0 + x1 + x2").fit(X),
    "save takes one of minidr's estimators": lambda: minidr.save("model.npz", pca),
    "two fitted CFA models": lambda: minidr.likelihood_ratio_test(pca, pca),
}
TABLES = {
    "Column names must differ": lambda: PCA().fit({1: X[:, 0], "1": X[:, 1]}),
    "must be a flat sequence": lambda: PCA().fit({"a": X}),
    "pass its .data": lambda: PCA().fit(minidr.datasets.load("iris")),
    "the embedding has 9": lambda: minidr.trustworthiness(X, X[:9]),
    "the table has 150": lambda: minidr.describe(X[:9], IRIS),
    "same number of rows": lambda: minidr.train_test_split(X, X[:9]),
    "missing values .* 'x0'": lambda: minidr.trustworthiness(GAPPY, X),
    "Expected 2 columns of scores": lambda: pca.inverse_transform(X),
    "Fewer than 3 rows have both": lambda: minidr.kmo(APART),
    "at most 12 levels": lambda: EFA(1, correlation="polychoric").fit(X),
    "do not correlate at all": lambda: EFA(1).fit_covariance(np.eye(5), 100),
    "no factor to find": lambda: EFA(1, method="ml").fit(PCA().fit_transform(X)),
    "diagonal is not above 0": lambda: PCA().fit_covariance(np.diag([1.0, 0]), 100),
    "at least two columns must vary": lambda: minidr.cross_validate_components(X * [1, 0, 0, 0]),
    "the same mean": lambda: LDA().fit(np.vstack([X, X]), np.arange(300) // 150),
    "Every column is supplementary": lambda: PCA(supplementary=list(IRIS)).fit(IRIS),
    "Every column would be dropped": lambda: FeatureFilter().fit(0 * X),
    "Supplementary counts are missing": lambda: CA(supplementary=[3]).fit(
        np.hstack([X[:, :3], GAPPY[:, :1]])
    ),
    "do not differ": lambda: KernelPCA().fit(0 * X),
    "kernel overflowed": lambda: KernelPCA(kernel="poly", gamma=1e9, degree=99).fit(X),
}
COMBINATIONS = {
    "same options merge": lambda: pca.merge(PCA(3).fit(IRIS)),
    "same columns": lambda: pca.merge(PCA(2).fit(X)),
    "see each row once": lambda: PCA(missing="em").partial_fit(X),
    "needs them all at once": lambda: PCA("cv").partial_fit(X),
    "A matrix holds no rows": lambda: PCA(scale="minmax").fit_covariance(R, 150),
    "polychoric correlations need them": lambda: EFA(correlation="polychoric").fit_covariance(R, 150),
    "A mean is not a rating": lambda: EFA(1, correlation="polychoric", missing="impute").fit(GAPPY.round()),
    "at least two active columns": lambda: MCA(1, correction="benzecri").fit({"variety": TEA["variety"]}),
}
SIZES = {
    "weights, the limit": lambda: Autoencoder(hidden=[20_000, 20_000]).fit(X),
    "at most 10,000 numeric columns": lambda: FeatureFilter().fit(np.eye(2, 10_001)),
    "The draws would hold over": lambda: minidr.bootstrap(pca, IRIS, n_draws=10**8),
    "at most 2,000 rows or": lambda: minidr.parallel_analysis(np.eye(2001, 2002, 1) + np.eye(2001, 2002)),
    "too many for EM": lambda: PCA(missing="em").fit(np.where(np.tri(2000, 1999), 1.0, np.nan)),
}
PLOTS = {
    "takes a fitted minidr model": lambda: plot.scree(X),
    "parallel takes a result": lambda: plot.scree(pca, parallel=3),
    "intervals takes the result": lambda: plot.scree(pca, intervals=True),
    "a model and its table": lambda: plot.diagnostics(pca),
    "no categories to map": lambda: plot.category_map(FAMD().fit(IRIS)),
    "one value for each of the 150 rows": lambda: plot.scores(pca, IRIS, color=[1, 2]),
    "Pass a dict of maps": lambda: plot.embeddings([X]),
    "has 9 pixels, not 4": lambda: plot.images(X, (3, 3)),
    "but Y has 9": lambda: plot.correlation_heatmap(X, X[:9]),
    "measure must be 'error'": lambda: plot.error_curves({}, measure="loss"),
}
CALLS = ARGUMENTS | TABLES | COMBINATIONS | SIZES | PLOTS


@pytest.mark.parametrize("words", CALLS)
def test_the_error_names_the_cause(words):
    with pytest.raises((ValueError, TypeError), match=words):
        CALLS[words]()

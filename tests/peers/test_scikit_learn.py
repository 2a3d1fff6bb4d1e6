"""minidr's estimators inside scikit-learn, and beside its own."""

import re

import numpy as np
import pytest

import minidr
from minidr import CFA, LDA, PCA, KernelPCA

from ..helpers import close, close_up_to_sign, load, matrix

sklearn = pytest.importorskip("sklearn")
from sklearn import decomposition, discriminant_analysis, manifold  # noqa: E402
from sklearn.linear_model import LogisticRegression  # noqa: E402
from sklearn.model_selection import GridSearchCV, cross_val_score  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402
from sklearn.utils.estimator_checks import check_estimator  # noqa: E402

X, y = matrix(load("iris").data), load("iris").labels["species"]
MODELS = [
    PCA(),
    minidr.MCA(),
    minidr.CA(),
    minidr.FAMD(),
    minidr.Autoencoder(epochs=3),
    minidr.VAE(epochs=3),
    KernelPCA(),
    LDA(),
    minidr.TSNE(max_iter=20),
    minidr.UMAP(max_iter=20),
    minidr.EFA(),
    CFA("f =~ x0"),
    minidr.ScaleScore(),
    minidr.Imputer(),
    minidr.FeatureFilter(),
]
# The checks that cannot apply, and the words with which the estimator rightly refuses them.
CANNOT_APPLY = {
    # These fit continuous values, in which every row is its own category.
    "MCA": (
        "like a measurement",
        {"check_estimators_nan_inf", "check_sample_weight_equivalence_on_dense_data"},
    ),
    # These fit two columns, from which no factor can be identified. The last has more columns than rows.
    "EFA": (
        "not identified|singular",
        {
            "check_estimators_overwrite_params",
            "check_estimators_fit_returns_self",
            "check_readonly_memmap_input",
            "check_fit_idempotent",
            "check_fit_check_is_fitted",
            "check_n_features_in",
            "check_sample_weights_pandas_series",
            "check_sample_weights_not_an_array",
            "check_sample_weights_shape",
            "check_sample_weights_not_overwritten",
            "check_sample_weight_equivalence_on_dense_data",
        },
    ),
    # This passes only the columns that the model names, which CFA accepts.
    "CFA": ("does not check for consistency", {"check_n_features_in_after_fitting"}),
}


@pytest.mark.filterwarnings("ignore:.*(does not inherit|Skipping check)")
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_check_estimator(model):
    reason, checks = CANNOT_APPLY.get(type(model).__name__, ("", set()))
    failed = {
        r["check_name"]: r["exception"]
        for r in check_estimator(model, on_fail=None)
        if r["status"] == "failed"
    }
    # For categorical input, scikit-learn 1.6 fails in this check's own arithmetic, before it calls the model.
    if sklearn.__version__.startswith("1.6.") and model.__sklearn_tags__().input_tags.categorical:
        failed.pop("check_positive_only_tag_during_fit", None)
    assert set(failed) == checks
    assert all(re.search(reason, f"{error} {error.__context__}") for error in failed.values())


def test_pipelines_and_grid_search():
    pipeline = make_pipeline(minidr.Imputer(), PCA(scale="standard"), LogisticRegression())
    search = GridSearchCV(pipeline, {"pca__n_components": [1, 4]}, error_score="raise").fit(X, y)
    assert search.best_params_ == {"pca__n_components": 4} and search.score(X, y) > 0.95
    assert GridSearchCV(LDA(), {"shrinkage": [None, 0.5]}, error_score="raise").fit(X, y).best_score_ > 0.9


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_set_output(library):
    frame = pytest.importorskip(library).DataFrame(load("iris").data)
    pipeline = sklearn.clone(make_pipeline(minidr.FeatureFilter(), PCA(2)).set_output(transform=library))
    Y = pipeline.fit_transform(frame)
    assert type(Y) is type(frame) and list(Y.columns) == list(pipeline.get_feature_names_out()) == [
        "PC1",
        "PC2",
    ]


@pytest.mark.parametrize("kernel", ["rbf", "poly", "linear", "cosine"])
def test_kernel_pca_matches(kernel):
    ours, theirs = (
        cls(3, kernel=kernel, gamma=0.2).fit(X[::2]) for cls in (KernelPCA, decomposition.KernelPCA)
    )
    close_up_to_sign(ours.transform(X[1::2]), theirs.transform(X[1::2]))


def test_pca_lda_and_trustworthiness_match():
    close(PCA(whiten=True).fit_transform(X), decomposition.PCA(whiten=True).fit_transform(X))
    assert (
        LDA().fit(X, y).predict(X).tolist()
        == discriminant_analysis.LinearDiscriminantAnalysis().fit(X, y).predict(X).tolist()
    )
    A = np.random.default_rng(0).standard_normal((200, 6))
    close(minidr.trustworthiness(A, A[:, :2], 7), manifold.trustworthiness(A, A[:, :2], n_neighbors=7))


def test_lda_is_a_classifier_so_its_folds_are_stratified():
    close(cross_val_score(LDA(), X, y, cv=3), [1, 0.98, 0.96])


@pytest.mark.parametrize("last", [LDA(), PCA(1)], ids=repr)
def test_a_search_scores_the_same_under_metadata_routing(last):
    search = GridSearchCV(make_pipeline(minidr.FAMD(), last), {"famd__n_components": [2, 3]})
    plain = search.fit(X, y).cv_results_["mean_test_score"]
    with sklearn.config_context(enable_metadata_routing=True):
        close(search.fit(X, y).cv_results_["mean_test_score"], plain)


def test_a_bare_request_keeps_the_earlier_one():
    model = PCA().set_fit_request(sample_weight=True).set_score_request(sample_weight=False).set_fit_request()
    routing = model.get_metadata_routing()
    assert (routing.fit.requests, routing.score.requests) == (
        {"sample_weight": True},
        {"sample_weight": False},
    )


def test_weighted_accuracy_is_scikit_learns():
    weights, theirs = np.arange(150.0), discriminant_analysis.LinearDiscriminantAnalysis().fit(X, y)
    close(LDA().fit(X, y).score(X, y, weights), theirs.score(X, y, weights))

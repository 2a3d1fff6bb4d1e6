"""Small inputs that other libraries have got wrong, with the right answers."""

import numpy as np
import pytest

from minidr import CA, CFA, EFA, LDA, MCA, PCA, TSNE, UMAP, KernelPCA, Note, ScaleScore

from ..helpers import D, close, close_up_to_sign, load, orthonormal, squared_distances, with_covariance


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("solver", ["auto", "eigh", "svd"])
@pytest.mark.parametrize(("offset", "dtype", "tolerance"), [(1.7e9, float, 1e-6), (1e4, np.float32, 1e-4)])
def test_large_offsets(rng, solver, offset, dtype, tolerance):
    X = with_covariance(np.diag([10.8, 4.1, 0.9]), 500, rng) @ orthonormal(rng, 3, 3)
    close(PCA(solver=solver).fit((X + offset).astype(dtype)).explained_variance_, [10.8, 4.1, 0.9], tolerance)


def test_nothing_is_approximated_unasked(rng):
    X = rng.standard_normal((600, 100))
    close_up_to_sign(
        PCA(2).fit(X).components_.T, np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2][:2].T
    )


@pytest.mark.parametrize("solver", ["auto", "eigh", "svd", "randomized"])
@pytest.mark.parametrize(
    ("offset", "dtype"), [(0, float), (1.7e9, float), (0, np.float32), (1e3, np.float32)]
)
def test_whitening_stops_at_the_rank(rng, solver, offset, dtype):
    a, b = rng.standard_normal((2, 100))
    X = (np.column_stack([a, b, a + b]) + offset).astype(dtype)
    with pytest.warns(Note, match="Kept 2 of the 3"):
        Y = PCA(3, whiten=True, solver=solver).fit_transform(X)
    close(np.cov(Y.T), np.eye(2), 1e-6)


def test_a_tiny_column_beside_a_huge_offset_is_not_mistaken_for_rounding(rng):
    X = with_covariance(np.diag([1, 1e-16]), 50, rng) + [1.7e9, 0]
    assert PCA().fit(X).n_components_ == 2


def test_the_small_table():
    model = MCA(None).fit(D)
    close(model.eigenvalues_, [0.61439, 0.39922, 0.26744, 0.05228], 1e-5)
    close(np.abs(model.transform(D)[0, :2]), [1.0087, 0.4251], 1e-4)


def test_an_unseen_category_is_named_or_ignored_on_request():
    row = {"a": ["NEW"], "b": ["p"], "c": ["u"]}
    with pytest.raises(ValueError, match="'a' has the value 'NEW'"):
        MCA().fit(D).transform(row)
    every_answer = {"a": D["a"], "b": ["p"] * 8, "c": ["u"] * 8}
    close(MCA(unknown="ignore").fit(D).transform(row)[0], MCA().fit(D).transform(every_answer).mean(axis=0))


def test_one_and_one_point_zero_are_the_same_category():
    coded = np.array([[ord(letter) % 10 for letter in column] for column in D.values()]).T
    close(np.abs(MCA().fit(coded).transform(coded.astype(float))[0]), [1.0087, 0.4251], 1e-4)


def test_labels_that_collide_stay_apart():
    table = {"a": D["a"], "b": [v == "p" for v in D["b"]], "c": [v == "u" for v in D["c"]]}
    model = MCA().fit(table)
    assert model.categories_[3:] == [("b", False), ("b", True), ("c", False), ("c", True)]
    close(model.eigenvalues_[:2], [0.61439, 0.39922], 1e-5)


def test_labels_that_may_be_typing_variants_are_pointed_out():
    with pytest.warns(Note, match="'b' has 'P.', 'p'"):
        MCA().fit(D | {"b": ["P.", *D["b"][1:]]})


def test_an_empty_column_in_ca():
    close(CA().fit([[5, 1, 0, 2], [2, 6, 0, 1], [1, 2, 0, 7]]).eigenvalues_, [0.2892, 0.2234], 5e-5, size=1)


@pytest.mark.parametrize(("correction", "share"), [("benzecri", 0.9479), ("greenacre", 0.7109)])
def test_corrections_do_not_depend_on_k(correction, share):
    model = MCA(1, correction=correction).fit(D)
    close([model.explained_variance_ratio_[0], model.contributions_.sum()], [share, 1], 1e-4)


def test_an_excluded_category_keeps_the_margins():
    close(MCA(exclude=[("a", "z")]).fit(D).explained_variance_, [0.5566, 0.3405], 1e-4)


def test_an_id_column_in_mca_is_refused():
    with pytest.raises(ValueError, match="'id' has 50,000 different values"):
        MCA().fit({"id": np.arange(50_000).astype(str), "b": np.arange(50_000) % 2})


@pytest.mark.parametrize("estimator", [TSNE, UMAP])
def test_identical_rows(rng, estimator):
    with pytest.raises(ValueError, match="not identical"):
        estimator().fit(np.ones((10, 3)))
    X = rng.standard_normal((60, 4))
    Y = estimator().fit_transform(np.vstack([X, np.tile(X[0], (30, 1))]))
    assert np.isfinite(Y).all() and not squared_distances(Y[60:], Y[:1]).any()


@pytest.mark.parametrize("estimator", [TSNE, UMAP])
@pytest.mark.parametrize("n", [3, 4, 10])
def test_a_neighbourhood_larger_than_the_data_is_reduced(rng, estimator, n):
    with pytest.warns(Note, match="was reduced"):
        assert np.isfinite(estimator().fit_transform(rng.standard_normal((n, 3)))).all()


def test_kernel_pca_refuses_past_its_row_limit():
    with pytest.raises(ValueError, match="limit is 20,000 rows"):
        KernelPCA().fit(np.broadcast_to(0.0, (10**7, 3)))


def test_a_column_with_no_spread_within_classes_is_named(rng):
    y, noise = np.arange(30) % 3, rng.standard_normal((2, 30))
    with pytest.raises(ValueError, match="no spread in 'leak'"):
        LDA().fit({"a": noise[0], "leak": y}, y)
    with pytest.raises(ValueError, match="combination of 'a', 'b'"):
        LDA().fit({"a": noise[0], "b": y - noise[0], "c": noise[1]}, y)


def test_oblique_communalities():
    close(EFA(4).fit(load("holzinger_swineford").data).communalities_[6], 0.776, 1e-3)


@pytest.mark.parametrize(
    "model", [CFA("f =~ x0 + x1 + x2"), *(EFA(1, method=m) for m in ("minres", "ml", "paf"))], ids=repr
)
def test_an_improper_solution_is_flagged(model):
    with pytest.warns(Note, match="Improper.*'x0'"):
        model.fit(with_covariance(np.array([[1, 0.8, 0.7], [0.8, 1, 0.4], [0.7, 0.4, 1]]), 200))
    assert model.improper_ == ["x0"] and "Improper" in str(model.summary())
    if isinstance(model, CFA):
        close(model.parameters_["estimate"][3], -0.398, 1e-6)


@pytest.mark.parametrize("model", [CFA("f =~ x0 + x1"), EFA(1)], ids=repr)
def test_one_factor_for_two_variables_is_not_identified(model):
    with pytest.raises(ValueError, match="not identified"):
        model.fit(with_covariance(np.array([[1, 0.5], [0.5, 1]]), 100))


def test_an_unanswered_item_never_counts_as_zero():
    answers = [[5, 5, np.nan, 5], [1, 2, 1, 2], [3, 3, 4, 3], [np.nan, np.nan, np.nan, 4]]
    scores = {
        way: ScaleScore("sum", missing=way).fit_transform(answers)[:, 0]
        for way in ("prorate", "drop", "impute")
    }
    close(scores["prorate"], [20, 6, 13, np.nan], equal_nan=True)
    close(scores["drop"], [np.nan, 6, 13, np.nan], equal_nan=True)
    close(scores["impute"][0], 17.5)


def test_a_code_for_no_answer_never_becomes_a_limit_or_a_score():
    answers = np.array([[1, 2], [2, 3], [4, 5], [5, 4]])
    with pytest.raises(ValueError, match="-99 looks like a code"):
        ScaleScore(reverse=[1]).fit([*answers, [3, -99]])
    with pytest.raises(ValueError, match="answer 99"):
        ScaleScore().fit(answers).transform([[3, 99]])


def test_ca_refuses_margins():
    N = np.array([[5, 1, 2], [2, 6, 1], [1, 2, 7]])
    tall = np.vstack([N, N.sum(axis=0)])
    for table, margin in (
        (np.column_stack([tall, tall.sum(axis=1)]), "row"),
        ({"hair": ["fair", "red", "dark", "Total"]} | dict(zip("abc", tall.T)), "row"),
        (dict(zip("abc", N.T)) | {"Sum": N.sum(axis=1)}, "column"),
    ):
        with pytest.raises(ValueError, match=f"last {margin} is the sum"):
            CA().fit(table)


def test_weights_whose_squares_vanish_are_refused():
    with pytest.raises(ValueError, match="too small"):
        MCA().fit(load("tea").data, sample_weight=np.full(300, 1e-200))


def test_measurements_are_refused_in_a_batch_but_a_few_doses_are_not():
    with pytest.raises(ValueError, match="like a measurement"):
        MCA().partial_fit(load("iris").data)
    assert len(MCA().partial_fit({"dose": [0.5, 1, 2], "cured": list("nyy")}).categories_) == 5

"""A student's test passes if it accepts every right answer and rejects every planted bug."""

import numpy as np
import pytest
from pytest import approx

from minidr import MCA
from minidr.exercises.exercise import EXERCISES

PCA_NAMES = "n, p = X.shape; Z = X - X.mean(0); C = Z.T @ Z / (n - 1); Y = Z @ V\n"
MCA_NAMES = "n, J = Z.shape; Q = Z[0].sum(); c = Z.mean(0) / Q; F = Z @ G / Q / inertias**0.5\n"
NAMES = {"pca_theorems": PCA_NAMES, "mca_theorems": MCA_NAMES}

ORTHONORMAL = "assert np.allclose(V.T @ V, np.eye(p))"
EIGEN = "assert np.allclose(C @ V, V * variances)"
ORDER = "assert np.allclose(variances, sorted(variances, reverse=True))"
SUM = "assert np.isclose(variances.sum(), C.trace())"
SPREAD = "assert np.allclose(Y.var(0, ddof=1), variances)"
COMPARE = "w, U = np.linalg.eigh(C); assert np.allclose(w[::-1], variances)"

TOTAL = "assert np.isclose(inertias.sum(), J / Q - 1)"
TRANSITION = "assert np.allclose(G * inertias**0.5, [F[z == 1].mean(0) for z in Z.T])"
UNCORRELATED = "assert np.allclose(G.T @ np.diag(c) @ G, np.diag(inertias))"
FALLING = "assert all(a >= b - 1e-12 for a, b in zip(inertias, inertias[1:]))"
DISTANCES = "assert np.allclose((G**2).sum(1), 1 / Z.mean(0) - 1)"

RIGHT = [
    ("pca_theorems", [ORTHONORMAL, EIGEN, ORDER]),
    ("pca_theorems", [ORTHONORMAL, ORDER, "assert np.allclose(np.cov(Y.T), np.diag(variances))"]),
    ("pca_theorems", [ORTHONORMAL, ORDER, "np.testing.assert_allclose(V * variances @ V.T, C, atol=1e-9)"]),
    ("pca_theorems", [COMPARE, EIGEN, "assert np.allclose(Y @ V.T, Z)", "return True"]),
    ("pca_theorems", [ORTHONORMAL, ORDER, "if abs(C @ V - V * variances).max() > 1e-6: raise ValueError"]),
    (
        "pca_theorems",
        [
            ORTHONORMAL,
            ORDER,
            "for v, value in zip(V.T, variances): assert np.linalg.norm(C @ v - value * v) < 1e-8",
            "X[:] = V[:] = 0",
        ],
    ),
    ("mca_theorems", [TOTAL, TRANSITION, UNCORRELATED, FALLING]),
    ("mca_theorems", [TOTAL, TRANSITION, FALLING, "assert np.allclose(F.T @ F / n, np.diag(inertias))"]),
    (
        "mca_theorems",
        [FALLING, UNCORRELATED, "assert np.allclose(G @ G.T, Z.T @ Z / np.outer(c, c) / n / Q**2 - 1)"],
    ),
]

# The exercise, its theorems, and words that the checker should say.
WRONG = [
    ("pca_theorems", [ORTHONORMAL], "Planted bug: The table was not centred"),
    ("pca_theorems", [ORTHONORMAL, SUM], "V is transposed"),
    ("pca_theorems", [ORTHONORMAL, EIGEN], "from the smallest to the largest"),
    ("pca_theorems", [ORTHONORMAL, EIGEN, "assert variances[0] > variances.max() - 1e-9"], "changed places"),
    ("pca_theorems", [EIGEN, ORDER], "holds the loadings"),
    ("pca_theorems", [EIGEN, ORDER, SPREAD], "Deflation was forgotten"),
    ("pca_theorems", [EIGEN, ORDER, SPREAD, SUM], "not at right angles"),
    (
        "pca_theorems",
        [ORTHONORMAL, ORDER, SPREAD, SUM],
        "9 of the 11 planted bugs",
        "Planted bug: The lesson's impostor",
    ),
    ("pca_theorems", [ORTHONORMAL, ORDER, EIGEN[:-1] + ", atol=0.1)"], "stopped too soon"),
    ("pca_theorems", ["np.allclose(C @ V, V * variances)"], "0 of the 11", "begin with `assert`"),
    ("pca_theorems", ["return np.allclose(C @ V, V * variances)"], "returned values are ignored"),
    ("pca_theorems", [ORTHONORMAL, ORDER, EIGEN.replace("assert", "return")], "returned values are ignored"),
    ("pca_theorems", ["np.testing.assert_allclose(V.T @ V, np.eye(p))"], "compares with 0 exactly"),
    ("pca_theorems", ["assert np.array_equal(V.T @ V, np.eye(p))"], "Rounding makes == fail"),
    ("pca_theorems", ["assert False"], "fails on a right answer", "at line 3"),
    ("pca_theorems", ["assert (V.T @ V == np.eye(p)).all()"], "Rounding makes == fail"),
    ("pca_theorems", ["assert V.T @ V == np.eye(p)"], "np.all or np.allclose"),
    ("pca_theorems", ["assert np.isclose(variances.sum(), X.var(0).sum())"], "Is the theorem true"),
    ("pca_theorems", [COMPARE, "assert np.allclose(U[:, ::-1], V)"], "either way"),
    ("pca_theorems", [COMPARE, "assert np.allclose(abs(U[:, ::-1]), abs(V))"], "Two axes tie"),
    ("pca_theorems", ["assert (np.diff(variances) <= 0).all()"], "Two axes tie"),
    ("pca_theorems", ["assert (variances >= 0).all()"], "slightly negative"),
    ("mca_theorems", [TOTAL], "standard coordinates"),
    ("mca_theorems", [TRANSITION, UNCORRELATED, FALLING], "trivial axis"),
    (
        "mca_theorems",
        [TRANSITION, UNCORRELATED, FALLING, "assert np.allclose(c @ G, 0)"],
        "last axis was lost",
    ),
    ("mca_theorems", [TOTAL, UNCORRELATED, FALLING, DISTANCES], "each other's coordinates"),
    ("mca_theorems", [TOTAL, TRANSITION, UNCORRELATED], "from the smallest to the largest"),
    ("mca_theorems", [TOTAL, TRANSITION, FALLING, "assert np.allclose(c @ G**2, inertias)"], "right angles"),
    ("mca_theorems", ["assert len(inertias) == J - Q"], "fewer than J - Q"),
    ("mca_theorems", ["assert np.allclose(G.mean(0), 0)"], "Is the theorem true"),
]


@pytest.mark.parametrize(("name", "theorems"), RIGHT)
def test_any_complete_set_of_theorems_passes(verdict, name, theorems):
    passed, said = verdict(name, NAMES[name] + "\n".join(theorems))
    assert passed, said


@pytest.mark.parametrize("row", WRONG, ids=lambda row: f"{row[0]}: {row[2]}")
def test_a_weak_test_is_told_which_bug_got_through_and_a_false_one_why(verdict, row):
    name, theorems, *words = row
    passed, said = verdict(name, NAMES[name] + "\n".join(theorems))
    assert not passed and all(word in said for word in words), said


@pytest.mark.parametrize(
    ("name", "theorem"),
    [
        ("pca_theorems", "assert np.allclose(C @ V, np.diag(variances) @ V)"),
        ("pca_theorems", "assert np.allclose(\n    C @ V, V\n)"),
        ("mca_theorems", "assert np.allclose(G.T @ G, np.diag(inertias))"),
        ("mca_theorems", UNCORRELATED.replace("(c)", "(Z.mean(0))")),
        ("mca_theorems", TRANSITION.replace("**0.5", "")),  # its == only picks rows
    ],
)
def test_a_false_theorem_is_quoted_and_not_blamed_on_rounding(verdict, name, theorem):
    _, said = verdict(name, NAMES[name] + theorem)
    quoted = " ".join(theorem.split())
    assert said.startswith(
        f"{name}: not right yet. Your assertion fails on a right answer, at line 3: {quoted}"
    )
    assert "atol" not in said and "ounding" not in said


def test_a_test_that_hangs_on_a_bug_has_not_caught_it(verdict, monkeypatch):
    monkeypatch.setattr(EXERCISES["pca_theorems"], "seconds", 0.1)
    passed, said = verdict("pca_theorems", PCA_NAMES + "while not np.allclose(C @ V, V * variances): pass")
    assert not passed and "still running" in said


def test_the_right_mcas_are_the_librarys():
    exercise = EXERCISES["mca_theorems"]
    for Z, inertias, G in map(exercise.arguments, exercise.right.values()):
        model = MCA(None).fit(np.array([np.flatnonzero(row) for row in Z]))
        assert inertias == approx(model.eigenvalues_)
        assert approx(model.category_coordinates_ @ model.category_coordinates_.T) == G @ G.T

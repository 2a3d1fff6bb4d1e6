"""Every number in the teachers' keys is worked out again here, from the question's own numbers or from its data.

An answer's numbers are compared in the order in which they are written, to as many decimals as they are written with.
"""

import re

import numpy as np
import pytest
from pytest import approx

from minidr import CA, MCA, PCA, Autoencoder, parallel_analysis, read_csv
from minidr.lesson import as_matrix

from . import BY_NUMBER, ROOT

FOLDER = ROOT / "docs/course"
PAGE = (FOLDER / "teachers.md").read_text("utf-8")
KEYS = [path.read_text("utf-8") for path in sorted(FOLDER.glob("keys/*.md"))]
SLOW = {"D(a)", "D(b)", "D(c)"}  # they train networks
WORKINGS = {}


def paragraphs(text):
    """Each question or answer, by its label."""
    return dict(re.findall(r"(?ms)^\*\*([A-D](?:\d|\(\w\)))\.\*\*(.*?)(?=^\*\*|^#)", text))


def numbers_in(text):
    """As they are written. Those in names, such as PC1, axis 2 or n − 1, do not count."""
    return re.findall(
        r"(?<![\w.])-?\d+(?:\.\d+)?", re.sub(r"[Aa]xis \d\b(?!\.\d)|n − 1", "", text).replace("−", "-")
    )


QUESTIONS, ANSWERS = paragraphs(PAGE), paragraphs("".join(KEYS))


def answers(label):
    """Declare the working for an answer. It is given the numbers in the question, if that is a problem."""
    return lambda working: WORKINGS.setdefault(label, working)


def flat(parts):
    return [number for part in parts for number in np.ravel(part)]


def bound(limit, holds):
    """A number that the key gives only as a limit."""
    assert holds(limit)
    return limit


def eigen(C):
    values, V = np.linalg.eigh(C)
    return values[::-1], V[:, ::-1]


def data(name):
    return read_csv(FOLDER / "data" / f"{name}.csv")


# Part A.


@answers("A1")
def five_points(*cells):
    X = np.reshape(cells, (5, 2))
    mean, C = X.mean(axis=0), np.cov(X.T)
    values, V = eigen(C)
    scores = (X - mean) @ V[:, 0]
    rebuilt = mean + np.outer(scores, V[:, 0])
    return (
        mean,
        C,
        values,
        abs(V[:, 0]),
        100 * values[0] / C.trace(),
        scores[2],
        rebuilt[2],
        np.sum((X - rebuilt) ** 2),
    )


@answers("A2")
def two_variables(r, *start):
    R = np.array([[1, r], [r, 1]])
    values, V = eigen(R)
    before, after = abs(np.array([R @ start, R @ R @ start]) @ V)
    return (
        values,
        abs(V[0, 0]) * values[0] ** 0.5,
        R @ start,
        R @ R @ start,
        after[1] / after[0] / (before[1] / before[0]),
    )


@answers("A3")
def three_rules(*given):
    values, thresholds, percent = np.array(given[:6]), given[6:12], given[12]
    assert values.sum() == approx(6)
    return np.argmin(values > thresholds), np.sum(values > 1), np.sum(100 * values.cumsum() / 6 < percent) + 1


@answers("A4")
def missing_weight(mean_height, variance, mean_weight, covariance, height):
    return covariance / variance, mean_weight + covariance / variance * (height - mean_height)


@answers("A5")
def alphas(p, variance, r):
    C = variance * np.where(np.eye(int(p)), 1, r)
    for signs in (np.ones(len(C)), np.append(-1, np.ones(len(C) - 1))):
        total = signs @ C @ signs
        yield total, p / (p - 1) * (1 - C.trace() / total)


def states():
    table = data("states")
    return table.pop("state"), list(table), as_matrix(table)


@answers("A(a)")
def units_of_the_states():
    _, columns, X = states()
    raw, V = eigen(np.cov(X.T))
    assert abs(V[columns.index("area"), 0]) > 0.999
    return 100 * raw[0] / raw.sum(), 100 * eigen(np.corrcoef(X.T))[0][0] / 8


@answers("A(b)")
def axes_of_the_states():
    _, columns, X = states()
    values, V = eigen(np.corrcoef(X.T))
    named = ["illiteracy", "murder", "high_school", "life_expectancy", "frost", "income"]
    loadings = V[[columns.index(name) for name in named], 0] * values[0] ** 0.5
    return values[:3], parallel_analysis(X).n_components, np.sum(values > 1), loadings * np.sign(loadings[0])


@answers("A(c)")
def without_alaska():
    names, _, X = states()
    squares, rest = PCA(2, scale="standard").fit_transform(X)[:, 1] ** 2, X[names != "Alaska"]
    assert names[squares.argmax()] == "Alaska"
    cosines = abs(np.sum(eigen(np.corrcoef(X.T))[1] * eigen(np.corrcoef(rest.T))[1], axis=0))
    return (
        100 * squares.max() / squares.sum(),
        np.degrees(np.arccos(cosines[:2])),
        parallel_analysis(rest).n_components,
    )


@answers("A(d)")
def life_expectancy():
    _, columns, X = states()
    y, X = X[:, columns.index("life_expectancy")], np.delete(X, columns.index("life_expectancy"), axis=1)
    misses = np.zeros((50, 8))
    for i, rest in enumerate(~np.eye(50, dtype=bool)):
        Y = np.column_stack([np.ones(50), PCA(scale="standard").fit(X[rest]).transform(X)])
        for k in range(8):
            misses[i, k] = Y[i, : k + 1] @ np.linalg.lstsq(Y[rest, : k + 1], y[rest], rcond=None)[0] - y[i]
    errors = np.sqrt(np.mean(misses**2, axis=0))
    return errors, errors.argmin()


# Part B.


def chi_square(N):
    expected = np.outer(N.sum(axis=1), N.sum(axis=0)) / N.sum()
    return expected, np.sum((N - expected) ** 2 / expected)


@answers("B1")
def two_by_two(*cells):
    N = np.reshape(cells, (2, 2))
    model = CA().fit(N)
    F = model.row_coordinates_[:, 0]
    return *chi_square(N), model.eigenvalues_, np.ptp(F), F * np.sign(F[0])


@answers("B2")
def total_inertia(*given):
    *sizes, first = given
    J, Q = sum(sizes), len(sizes)
    total = J / Q - 1
    return J, Q, total, J - Q, total / (J - Q), 100 * first / total, 100 / total


@answers("B3")
def rare_and_common(Q, *percents):
    shares = np.array(percents) / 100
    return np.sqrt(1 / shares - 1), shares / Q * (1 / shares - 1)


def titanic():
    table = data("titanic")
    counts = table.pop("count").astype(int)
    return {name: np.repeat(column, counts) for name, column in table.items()}


def titanic_map():
    """The people, their categories, and each one's coordinate on axis 1, with the women on the positive side."""
    people = titanic()
    Z = {answer: column == answer for column in people.values() for answer in np.unique(column)}
    model = MCA(None, supplementary=["survived"]).fit(people)
    F = model.transform(people)[:, 0] / model.eigenvalues_[0] ** 0.5
    return model, Z, {answer: F[chose].mean() * np.sign(F[Z["Female"]].mean()) for answer, chose in Z.items()}


@answers("B(a)")
def class_and_survival():
    _, Z, _ = titanic_map()
    N = np.array(
        [[np.sum(Z[place] & Z[fate]) for fate in ("Yes", "No")] for place in ("1st", "2nd", "3rd", "Crew")]
    )
    inertias = CA().fit(N).eigenvalues_
    return len(inertias), chi_square(N)[1], N.sum(), inertias, 100 * N[:, 0] / N.sum(axis=1)


@answers("B(b)")
def axes_of_the_titanic():
    (model, Z, _), people, rng = titanic_map(), titanic(), np.random.default_rng(0)
    del people["survived"]
    shuffled = [
        MCA(None).fit({q: rng.permutation(a) for q, a in people.items()}).eigenvalues_ for _ in range(30)
    ]
    inertias, by_chance = model.eigenvalues_, np.max(shuffled, axis=0)
    assert inertias[1] > by_chance[1] and model.eta2_[:, 2] == approx([1, 0, 0], abs=1e-9)
    return (
        len(Z) - 2,
        len(people),
        inertias.sum(),
        inertias[:3],
        bound(0.38, lambda limit: by_chance[0] < limit),
    )


@answers("B(c)")
def first_axis_of_the_titanic():
    model, Z, G = titanic_map()
    assert (
        max(G, key=lambda answer: abs(G[answer])) == "Child" and G["Crew"] < 0 and Z["Adult"][Z["Crew"]].all()
    )
    percents = [
        100 * Z[a].mean() / 3 * G[a] ** 2 / model.eigenvalues_[0] for a in ("Female", "Child", "Crew")
    ]
    return percents, G["Child"], G["Female"], Z["Child"].sum(), 100 * Z["Male"][Z["Crew"]].mean()


@answers("B(d)")
def survival():
    model, Z, G = titanic_map()
    of_women = [100 * Z["Yes"][Z["Female"] & Z[place]].mean() for place in ("1st", "3rd")]
    return G["Yes"], G["No"], 100 * model.supplementary_.eta2["survived"][0], of_women


# Part C.


@answers("C1")
def three_programs(*given):
    C, programs = np.reshape(given[:4], (2, 2)), np.reshape(given[5:], (3, 3, 2))
    for (variances, *axes), squared_length, is_right in zip(
        programs, [1, given[4], given[4]], [False, False, True]
    ):
        V = np.transpose(axes)
        assert np.allclose(V.T @ V, squared_length * np.eye(2)) and variances.sum() == C.trace()
        assert np.allclose(C @ V, V * variances) == is_right
    return C.trace(), programs[:, 1] @ C


@answers("C2")
def two_bugs(*cells):
    X = np.reshape(cells, (2, 2)).T
    return (X**2).sum(axis=0) / (len(X) - 1), X.var(axis=0), X.var(axis=0, ddof=1)


@answers("C3")
def a_slope(factor, w, step, _):
    return ((w + step) ** 3 - (w - step) ** 3) / (2 * step), factor * w**2


@answers("C(d)")
def whitened_states():
    _, columns, X = states()
    Z, R = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1), np.corrcoef(X.T) - np.eye(8)
    assert {columns[j] for j in np.unravel_index(abs(R).argmax(), R.shape)} == {"life_expectancy", "murder"}
    right, by_n = (Z @ V / values**0.5 for values, V in (eigen(np.cov(Z.T, ddof=ddof)) for ddof in (1, 0)))
    assert np.allclose(np.cov(right.T), np.eye(8)) and np.allclose(np.corrcoef(by_n.T), np.eye(8))
    return R.min(), by_n[:, 0].var(ddof=1), np.mean(np.sum(right**2, axis=1))


# Part D.


@answers("D1")
def one_step(x, a, b, rate):
    def loss(a, b):
        return (b * max(a * x, 0) - x) ** 2

    gradient = np.array([loss(a + 1e-6, b) - loss(a - 1e-6, b), loss(a, b + 1e-6) - loss(a, b - 1e-6)]) / 2e-6
    moved = [a, b] - rate * gradient
    return a * x, b * a * x, loss(a, b), gradient, moved, loss(*moved)


@answers("D2")
def linear_network(*given):
    values, (k, pause, reported) = np.array(given[:4]), given[4:]
    assert reported < values[int(k) :].sum() and values[[1, 3]].sum() == pause
    return values[int(k) :].sum(), pause


@answers("D3")
def softmax(*logits):
    chances = np.exp(logits) / np.exp(logits).sum()
    return chances, -np.log(chances[1]), chances - [0, 1, 0]


def quakes(shuffle_seed=None):
    X = as_matrix(data("quakes"))
    X = X if shuffle_seed is None else np.random.default_rng(shuffle_seed).permuted(X, axis=0)
    Z = (X - X[::2].mean(axis=0)) / X[::2].std(axis=0, ddof=1)
    return Z[::2], Z[1::2]


def errors(model, train, test):
    model.fit(train)
    return np.array([np.mean((model.inverse_transform(model.transform(Z)) - Z) ** 2) for Z in (train, test)])


@answers("D(a)")
def flat_quakes():
    linear = Autoencoder(2, hidden=(), start="random", epochs=300, learning_rate=0.01, validation_fraction=0)
    by_pca = errors(PCA(2), *quakes())
    excess = 100 * (errors(linear, *quakes())[0] / by_pca[0] - 1)
    return by_pca, bound(2, lambda limit: 0 <= excess < limit)


@answers("D(b)")
def bent_quakes():
    worst = max(errors(Autoencoder(2, random_state=seed), *quakes())[1] for seed in range(3))
    return [bound(0.05, lambda limit: worst < limit)]


@answers("D(c)")
def shuffled_quakes():
    by_pca = np.mean([errors(PCA(2), *quakes(seed))[1] for seed in range(3)])
    worst = max(errors(Autoencoder(2), *quakes(seed))[1] for seed in range(3))
    return by_pca, bound(0.15, lambda limit: worst < limit)


@answers("D(d)")
def hidden_depths():
    def misses(train, test):
        nearest = ((test[:, None, :2] - train[:, :2]) ** 2).sum(axis=2).argmin(axis=1)
        weights = np.linalg.lstsq(train[:, :2], train[:, 2], rcond=None)[0]
        return [np.mean((guess - test[:, 2]) ** 2) for guess in (0, test[:, :2] @ weights, train[nearest, 2])]

    return misses(*quakes()), misses(*quakes(0))[2]


@pytest.mark.parametrize(
    "label", [pytest.param(x, marks=pytest.mark.slow) if x in SLOW else x for x in WORKINGS]
)
def test_every_number_in_an_answer(label):
    written = numbers_in(ANSWERS[label])
    worked = flat(WORKINGS[label](*map(float, numbers_in(QUESTIONS.get(label, "")))))
    assert len(worked) == len(written)
    rounded = [f"{value:z.{len(text.partition('.')[2])}f}" for value, text in zip(worked, written)]
    assert rounded == written


def test_every_question_has_an_answer_and_every_answer_with_numbers_is_worked_out():
    assert set(ANSWERS) == {*QUESTIONS, *(f"{part}({letter})" for part in "ABCD" for letter in "abcd")}
    assert set(WORKINGS) == {label for label, text in ANSWERS.items() if numbers_in(text)}


def test_the_rubrics_add_up():
    for key in KEYS:
        *marks, total = map(int, re.findall(r"(?m)\| (\d+) \|$", key))
        assert len(marks) == 4 and sum(marks) == total


def test_the_page_describes_its_data_and_times_every_lesson():
    assert (
        states()[2].shape == (50, 8)
        and len(titanic()["age"]) == 2201
        and len(data("quakes")["depth"]) == 1000
    )
    assert set(re.findall(r"\]\((\w+)\.md\) \| \d+ \|", PAGE)) == {
        lesson.stem for lesson in BY_NUMBER.values()
    }

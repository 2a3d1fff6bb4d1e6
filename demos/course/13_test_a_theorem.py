# %% [markdown]
# # 13. Test a theorem
#
# After this lesson you will be able to:
#
# - test a PCA, an MCA or a derivative when you have no right answer to compare it with;
# - let the computer search for a table that breaks your code, and cut it down to one that fits on paper;
# - find out whether your tests are any good, by planting bugs for them to catch.
#
# So far, `check` has told you whether your code was right. It could do so because it knew the answers. In
# your own work nobody knows them, which is why you are writing the code. And a wrong PCA does not crash. It
# gives tidy numbers and a convincing map. How would you ever find out?
#
# This lesson needs one more library. If it is missing, run `python -m pip install hypothesis`.

# %%
import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from minidr import datasets
from minidr.exercises import check
from minidr.lesson import as_matrix, begin, panels, say, show, standardised, table
from minidr.maths import ca
from minidr.plot.colors import BLUE, GREY, RED

begin()

# %% [markdown]
# ## One example is not enough
#
# Here are two PCAs. Each returns all the variances, and a matrix $V$ that should have an axis in each
# column. One of them has a bug. We try both on five points for which we know the answer from lesson 2: the
# variances are 30 and 5, and the first axis is (0.8, 0.6) or its negative.


# %%
def with_eigh(X):
    variances, V = np.linalg.eigh(np.cov(X.T))
    return variances[::-1], V[:, ::-1]


def with_svd(X):
    # The singular values of a covariance matrix are its eigenvalues.
    _, sigma, V = np.linalg.svd(np.cov(X.T))
    return sigma, V


students = np.array([[9, 4], [7, 10], [12, 10], [13, 12], [19, 14]])
rows = [[*variances, *V[:, 0]] for variances, V in (with_eigh(students), with_svd(students))]
table(rows, ["with_eigh", "with_svd"], ["variance 1", "variance 2", "axis 1, x", "axis 1, y"])

# %% [markdown]
# Both pass. Now we give them the 11 measurements of the athletes.

# %%
athletes = standardised(as_matrix(datasets.load("athletes").data))
rows = [[*variances[:2], *V[:4, 0]] for variances, V in (with_eigh(athletes), with_svd(athletes))]
table(rows, ["with_eigh", "with_svd"], ["variance 1", "variance 2", *(f"weight {j}" for j in range(1, 5))])

# %% [markdown]
# The variances agree, and the first axes do not. Nobody can work this table on paper. Which is right?
#
# ## Ask what must be true
#
# We do not know the answer, but we know a good deal **about** it. The earlier lessons proved several
# theorems that hold for every table. A statement that must hold whatever the input is called an
# *invariant*, or a property. Here are four, each as a function that is given a table and a supposed answer.
#
# `assert` does nothing if what follows it is true, and raises an error if it is false. Computers round, so
# we compare with `np.allclose`, and never with `==`. The gap that it allows is called the *tolerance*. It
# is 0.00001 of the second number, plus an absolute tolerance, `atol`, for numbers near zero. That is
# $10^{-8}$, unless you give another.


# %%
def axes_are_orthonormal(X, variances, V):  # of length 1, and at right angles
    assert np.allclose(V.T @ V, np.eye(len(V)))


def variances_add_up(X, variances, V):
    assert np.allclose(variances.sum(), X.var(axis=0, ddof=1).sum())


def largest_comes_first(X, variances, V):
    assert np.allclose(variances, sorted(variances, reverse=True))


def scores_have_those_variances(X, variances, V):
    assert np.allclose((X @ V).var(axis=0, ddof=1), variances)


theorems = [axes_are_orthonormal, variances_add_up, largest_comes_first, scores_have_those_variances]


def holds(theorem, pca, X):
    try:
        theorem(X, *pca(X))  # the * passes the two results as two arguments
    except AssertionError:
        return False
    return True


verdicts = [[holds(theorem, pca, athletes) for pca in (with_eigh, with_svd)] for theorem in theorems]
table(verdicts, [theorem.__name__ for theorem in theorems], ["with_eigh", "with_svd"])

# %% [markdown]
# That settles it: `with_svd` is wrong, and we needed no right answer to show it. But a failure on 2,222
# numbers says little about **why**. And we were lucky to try the athletes, since the five points hid the bug.
#
# ## Let the computer look for the table
#
# An invariant can be checked on any table at all, so we need not choose the tables ourselves. The library
# Hypothesis makes them up. We describe what they may look like, and such a description is called a
# *strategy*. Ours allows 2 to 8 rows, 2 to 5 columns, and whole numbers from −9 to 9.
#
# Written above a function, `@given(tables)` turns it into one that takes no arguments, and calls the
# original on table after table. This is *property-based testing*. The `settings` are only there to make this
# page repeatable, and your own tests can do without them. Another version of Hypothesis may draw other tables.

# %%
shapes = st.tuples(st.integers(2, 8), st.integers(2, 5))
tables = arrays(float, shapes, elements=st.integers(-9, 9), fill=st.nothing())  # draw every cell separately
repeatable = settings(
    max_examples=100,
    derandomize=True,  # the same tables every time
    deadline=None,  # no time limit for a table
    suppress_health_check=list(HealthCheck),  # no complaints if the computer is slow
    phases=[Phase.generate, Phase.shrink],  # only look for a failure and simplify it, with no further runs
)
tried = []


@repeatable
@given(tables)
def test_with_eigh(X):
    tried.append(X)
    for theorem in theorems:
        theorem(X, *with_eigh(X))


test_with_eigh()
print(f"No error, on {len(tried)} tables.")

# %% tags=["hide"]
n_wide = sum(len(X) < X.shape[1] for X in tried)
n_constant = sum(not np.ptp(X, axis=0).all() for X in tried)
say(f"""Among them were {n_wide} with more columns than rows, and {n_constant} with a constant column. Few people
    would think of trying those, and bugs often hide there.""")

# %% [markdown]
# ## A failure that shrinks
#
# A table on which a theorem fails is a *counterexample*. When Hypothesis finds one, it does not stop. It
# tries simpler tables, with fewer cells or with numbers nearer zero, and keeps each on which the test still
# fails. This is called *shrinking*. When the shape changes, the numbers may move to other cells or be drawn
# again, so a table need not look like a piece of the one before. Normally you would see only the result, in the
# error message. We keep a list, so that we can watch.
#
# > **Predict.** How small can a table be, and still show the bug in `with_svd`?


# %%
def counterexamples(theorem, pca):
    """The tables on which the theorem failed, from the first that was found to the simplest."""
    failures = []

    @repeatable
    @given(tables)
    def test(X):
        if not holds(theorem, pca, X):
            failures.append(X)
            raise AssertionError

    try:
        test()
    except AssertionError:
        return failures
    return []


failures = counterexamples(scores_have_those_variances, with_svd)
smallest = failures[-1]

# %% tags=["hide"]
stages = [failures[0]]  # each failure that has fewer cells than all those before it
for X in failures:
    if smallest.size < X.size < stages[-1].size:
        stages.append(X)
stages = [*stages[:4], smallest]
height = max(map(len, stages))
ax, left = panels(size=(8.4, 1.3 + 0.36 * height)), 0
for X in stages:
    for (i, j), x in np.ndenumerate(X):
        colour = BLUE if x else GREY
        ax.fill_between([left + j, left + j + 1], -i, -i - 1, color=colour, alpha=0.18, edgecolor="white")
        ax.text(left + j + 0.5, -i - 0.5, f"{x:.0f}".replace("-", "−"), ha="center", va="center")
    label = "the simplest" if X is smallest else "first found" if left == 0 else ""
    ax.text(left + X.shape[1] / 2, 0.25, label, ha="center")
    left += X.shape[1] + 1.4
    if X is not smallest:
        ax.text(left - 0.7, -1, "→", ha="center", va="center", size=14)
ax.set(aspect="equal", ylim=(-height, 0.9))
ax.axis("off")
for colour, label in {BLUE: "not zero", GREY: "zero"}.items():
    ax.fill([], [], color=colour, alpha=0.18, label=label)
ax.legend(frameon=False, ncols=2, loc="lower right")
show(
    ax,
    "shrinking",
    f"{len(stages)} of the {len(failures)} tables on which the theorem failed",
    alt="Tables of whole numbers, each simpler than the one before. The last has two rows, and is nearly all zeros.",
)

# %%
print("X =", smallest.tolist())
for pca in (with_eigh, with_svd):
    print("V,", pca.__name__)
    table(pca(smallest)[1], form=".0f")

# %% [markdown]
# This one we can do in our heads. Only one column varies, so the first axis must point along that column.
# `with_eigh` has that axis in the first **column** of $V$, and `with_svd` has it in the first **row**. There is
# the bug: `np.linalg.svd` returns $V^\top$, and we forgot to transpose it.
#
# The table has shrunk in every other way, but it has kept three columns, and that is a clue too. With two
# columns numpy's $V$ is nearly always symmetric, so the missing transpose changes nothing. That is how
# the five points hid it.
#
# ## Who tests the tests?
#
# `with_eigh` has kept four theorems on 100 tables. Does that make it right? Three of the four did not notice
# the bug in `with_svd`, so perhaps there are bugs that all four miss.
#
# We judge tests as lesson 5 judged rules: on cases where we know the truth. Put a bug into the code on
# purpose, and see whether any test fails. This is *mutation testing*. The right PCA goes in too, as a
# control, since a test that rejects everything would catch every bug.
#
# > **Predict.** The last function below is an impostor. It does no PCA at all, and only sorts the original
# > columns by their variance. Which of the four theorems will catch it?


# %%
def not_centred(X):
    variances, V = np.linalg.eigh(X.T @ X / (len(X) - 1))
    return variances[::-1], V[:, ::-1]


def divides_by_n(X):
    variances, V = with_eigh(X)
    return variances * (len(X) - 1) / len(X), V


def smallest_first(X):
    return np.linalg.eigh(np.cov(X.T))


def gives_loadings(X):
    variances, V = with_eigh(X)
    return variances, V * np.sqrt(abs(variances))


def impostor(X):
    variances = X.var(axis=0, ddof=1)
    order = np.argsort(-variances)
    return variances[order], np.eye(len(order))[:, order]


suspects = [with_eigh, not_centred, divides_by_n, gives_loadings, with_svd, smallest_first, impostor]
caught = np.array([[bool(counterexamples(theorem, pca)) for theorem in theorems] for pca in suspects])

# %% tags=["hide"]
ax = panels(size=(7.6, 3.9))
for (i, j), is_caught in np.ndenumerate(caught):
    colour, alpha = (RED, 0.3) if is_caught else (GREY, 0.12)
    ax.fill_between([j - 0.48, j + 0.48], i - 0.45, i + 0.45, color=colour, alpha=alpha, linewidth=0)
    ax.text(
        j, i, "caught" if is_caught else "passes", ha="center", va="center", alpha=1 if is_caught else 0.6
    )
ax.set_xticks(
    range(4),
    ["axes are\northonormal", "variances\nadd up", "largest\ncomes first", "scores have\nthose variances"],
)
ax.set_yticks(range(len(suspects)), ["with_eigh (the control)", *(pca.__name__ for pca in suspects[1:])])
ax.set(xlim=(-0.5, 3.5), ylim=(len(suspects) - 0.5, -0.5))
ax.tick_params(length=0, labeltop=True, labelbottom=False)
ax.spines[:].set_visible(False)
show(
    ax,
    "bugs",
    "Which theorem catches which bug?",
    alt="A grid of seven PCAs and four theorems. Five bugs are caught. The control and the impostor pass all four.",
)

# %% [markdown]
# None of them. The impostor's row is the same as the right PCA's. The two best-known checks, orthonormal
# axes and variances that add up, let three of the six bugs through. And more tables would not help, because
# the impostor really does keep all four theorems, on every table.
#
# ## Why it gets through
#
# Go back to the five points, and turn a pair of perpendicular axes through every angle, as in lesson 2.

# %%
angles = np.arange(0, 180.1, 0.1)
turns = [np.array([[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]]) for a in np.radians(angles)]
covariances = np.array([np.cov((students @ V).T) for V in turns])  # of the scores, a (2, 2) for each angle
first, second, between = covariances[:, 0, 0], covariances[:, 1, 1], covariances[:, 0, 1]

# %% tags=["hide"]
ax = panels(size=(8, 4.2))
ax.axhline(0, color=GREY, linewidth=0.6)
curves = {
    "their sum": (first + second, "black", "-"),
    "variance on axis 1": (first, BLUE, "-"),
    "variance on axis 2": (second, BLUE, "--"),
    "covariance of\nthe two scores": (between, RED, "-"),
}
for label, (values, colour, style) in curves.items():
    ax.plot(angles, values, style, color=colour)
    ax.annotate(
        label,
        (180, values[-1]),
        (5, -9 * label.count("\n")),
        textcoords="offset points",
        color=colour,
        va="center",
    )
best, worst = angles[first.argmax()], angles[first.argmin()]
for angle, label in {0: "impostor", best: "PCA", worst: "smallest_first"}.items():
    ax.plot([angle, angle], [-14, 37], ":", color=GREY)
    ax.text(angle, 37.5, label, ha="center")
ax.plot([best, worst], [0, 0], "o", color=RED)
ax.set(xlabel="angle of axis 1 (°)", ylabel="variance or covariance", xlim=(-12, 180), ylim=(-14, 41))
ax.set_xticks(range(0, 181, 30))
show(
    ax,
    "angles",
    alt="The two variances add up to 35 at every angle. The scores' covariance is zero only at 37 and 127 degrees.",
)

# %% [markdown]
# At **every** angle the axes are orthonormal, and by Pythagoras' theorem the variances add up to 35. So those
# two theorems say only that $V$ is a turn, or a turn and a mirror image. They cannot say that it is the right
# one. Putting the largest first rules out half of the angles, and leaves the impostor's among the rest.
#
# Now look at the covariance. It is zero at only two angles, and at only one of those does the larger variance
# come first. So the theorem that we lack is this: **the scores are uncorrelated.** With it, the
# set is complete. If $V$ is an orthogonal matrix, and the scores' covariance matrix is diagonal, then
#
# $$V^\top C V = \mathrm{diag}(\lambda) \qquad \text{which means} \qquad CV = V \mathrm{diag}(\lambda)$$
#
# as you can see by multiplying on the left by $V$. This says that every axis is an eigenvector, which is how
# lesson 3 defined PCA. **Test the definition, and not only some things that follow from it.** It is often far
# easier to check an answer than to find one: here it takes two matrix products, and no `eigh`.
#
# ## When the test is wrong
#
# A counterexample shows that the code and the theorem disagree. It does not say which is at fault. Here are
# two more statements that sound true, tried on the right PCA.
#
# > **Predict.** A variance is never negative. And two right PCAs have the same first axis, except for its
# > sign. Will either of these fail?


# %%
def no_variance_is_negative(X, variances, V):
    assert np.all(variances >= 0)


def another_pca_agrees(X, variances, V):
    _, _, Vt = np.linalg.svd(X - X.mean(axis=0))
    assert np.allclose(abs(V[:, 0]), abs(Vt[0]))


alarms = [
    counterexamples(theorem, with_eigh)[-1] for theorem in (no_variance_is_negative, another_pca_agrees)
]
for X in alarms:
    print(f"X = {X.tolist()} has the variances", *(f"{value:.2g}" for value in with_eigh(X)[0]))

# %% [markdown]
# Both fail, and the code is right both times. In the first table a variance of 0 has been rounded to just
# below 0. (An ending such as `e-16` means "times $10^{-16}$".) That theorem needs a tolerance. In the second, nothing
# varies, so the variances tie. In a tie any direction in the plane is a first axis, and two right programs
# may choose differently. That theorem was never true.
#
# So a test must allow for three things: rounding, signs and ties. An invariant such as $Cv = \lambda v$ holds
# for either sign and in any tie, which is one more reason to prefer it to a comparison with another program.
#
# ## The same for MCA
#
# Nothing here was special to PCA. Lesson 11 showed that the inertias of an indicator matrix add up to
# $J / Q - 1$. We need only a new strategy, which draws answers, coded 0 to 2. The code under test
# is minidr's [`by_svd`](../../minidr/maths/ca.py), and the planted bug is to analyse the Burt table instead.


# %%
def one_hot(answers):
    """The indicator matrix: a column of 0s and 1s for each answer to each question."""
    return np.column_stack([column == answer for column in answers.T for answer in np.unique(column)]) * 1.0


surveys = arrays(int, shapes, elements=st.integers(0, 2), fill=st.nothing())


@repeatable
@given(answers=surveys)
def test_total_inertia(answers, use_burt):
    Z = one_hot(answers)
    inertias = ca.by_svd(Z.T @ Z if use_burt else Z).inertias
    J, Q = Z.shape[1], Z[0].sum()
    assert np.allclose(inertias.sum(), J / Q - 1), f"{inertias.sum():.2f} is not {J} / {Q:.0f} − 1 for\n{Z}"


test_total_inertia(use_burt=False)
print("The indicator matrix passes.")
try:
    test_total_inertia(use_burt=True)
except AssertionError as error:
    print("The Burt table fails:", error)

# %% [markdown]
# MCA also has its own form of "the scores are uncorrelated", which you will need below. Let $G$ hold the
# categories' principal coordinates, and $c$ their masses. **Weighted by the masses, the columns of $G$ are
# orthogonal,** and each one's weighted sum of squares is its inertia:
#
# $$G^\top \mathrm{diag}(c) G = \mathrm{diag}(\lambda)$$
#
# The reason is that $G$ is made from the SVD's orthonormal $V$, with each column stretched by $\sigma$ and each
# row divided by the root of its mass. The weights undo that division. Without them, it is not true.

# %%
Z = one_hot(np.array([[0, 0], [0, 0], [0, 1], [1, 1], [1, 2], [1, 2], [0, 2]]))  # 7 people, 2 questions
inertias, G = ca.by_svd(Z)[:2]
c = Z.sum(axis=0) / Z.sum()
print("inertias:", inertias.round(2))
for name, product in {"weighted": G.T @ np.diag(c) @ G, "not weighted": G.T @ G}.items():
    print(name)
    table(product)

# %% [markdown]
# ## And for a derivative
#
# The next lessons train networks, which need slopes: how fast does a result change when one input changes?
# A formula for a slope is easy to get wrong, and it has an invariant that always works. Change the input a
# little, measure how far the result moves, and compare. Lesson 14 calls this a gradient check.
#
# Take $v^\top C v$, the variance of the scores for weights $v$. Lesson 3 found that a small step along $u$
# changes it at the rate $2 u \cdot Cv$. So its slopes, one for each weight, are $2Cv$. Our planted bug
# forgets the covariances, and uses only the diagonal of $C$. In `counterexamples`, the formula now takes the
# place of the PCA.


# %%
def slopes_match_a_small_change(X, v, slopes):
    for step, slope in zip(0.001 * np.eye(len(v)), slopes):  # change one weight at a time
        rise = (X @ (v + step)).var(ddof=1) - (X @ (v - step)).var(ddof=1)
        assert np.allclose(rise / 0.002, slope, atol=1e-6)


def right_slopes(X):
    v = np.arange(1.0, X.shape[1] + 1)  # any weights will do
    return v, 2 * np.cov(X.T) @ v


def diagonal_slopes(X):
    v = np.arange(1.0, X.shape[1] + 1)
    return v, 2 * X.var(axis=0, ddof=1) * v


slope_failures = [counterexamples(slopes_match_a_small_change, f) for f in (right_slopes, diagonal_slopes)]
for name, found in zip(["2Cv", "the diagonal alone"], slope_failures):
    print(f"{name}:", f"fails on X = {found[-1].tolist()}" if found else "no counterexample")

# %% [markdown]
# Again the small table points at the cause. It is the simplest in which two columns vary together.
#
# ## Your turn
#
# This time you write the test, and `check` supplies the answers. First it gives your function right answers,
# with flipped signs, ties and rounding errors. You must accept them all. Then it gives wrong ones, each with
# a planted bug, and it names the first that gets through. Begin with a single `assert`, run `check`, and add
# theorems until no bug is left. Can you do it with three?
#
# The function returns nothing. The answer always has all $p$ axes, even if some have no variance.


# %%
def pca_theorems(X, variances, V):
    """Assert what must be true if `variances`, (p,), and the columns of V, (p, p), are the PCA of X, (n, p)."""
    raise NotImplementedError


check(pca_theorems)

# %% [markdown]
# Now do the same for MCA, where you must find the complete set yourself. You are given the indicator matrix
# $Z$, all the $K$ inertias that are above zero, and the categories' principal coordinates $G$. Look above, and
# through lessons 10 and 11, for what must be true. Remember the impostor: which theorem says that these are the
# **right** axes?
#
# <details><summary>Hint</summary>
#
# The masses are `c = Z.sum(axis=0) / Z.sum()`, and every mean, variance and covariance of the categories is
# weighted by them. You are not given the people's coordinates $F$, but one transition formula gives them from
# $G$. The other must then lead back to $G$. That round trip does for MCA what $Cv = \lambda v$ does for PCA.
#
# </details>


# %%
def mca_theorems(Z, inertias, G):
    """Assert what must be true if `inertias`, (K,), largest first, and G, (J, K), are the MCA of Z, (n, J)."""
    raise NotImplementedError


check(mca_theorems)

# %% [markdown]
# ## Now break minidr
#
# minidr itself is tested in this way. [tests/theorems](../../tests/theorems) holds about a hundred theorems,
# in the order of this course, and [drawn.py](../../tests/theorems/drawn.py) holds their strategies. Run
# `make theorems` in a terminal, and each is printed as a sentence:
#
# ```text
# Principal component analysis
#   ok    Variances sum to total variance.
#   ok    Axes are orthonormal.
#   ok    Axes are eigenvectors of the covariance matrix.
# ```
#
# Then plant a bug of your own in [`by_eigh`](../../minidr/maths/pca.py). Predict which sentences will fail,
# and run it again. It ends with a counterexample that you can work by hand. `git restore minidr` takes the
# bug out.
#
# ## Questions
#
# **1.** Your PCA keeps a complete set of theorems on 100 tables. Have you proved that it is right?
#
# <details><summary>Answer</summary>
#
# You have shown that it is right on those 100 tables. The strategy decides what else you may believe. Ours
# draws small whole numbers, so it would never find the loss of accuracy that lesson 3 showed for a very thin
# cloud, or a bug in code that runs only for large tables. Those need strategies or examples of their own.
#
# </details>
#
# **2.** Someone suggests a fifth theorem: with all the axes, the scores rebuild the table exactly. Would it
# catch the impostor?
#
# <details><summary>Answer</summary>
#
# No. The rebuilt table is $ZVV^\top$, and $VV^\top$ is the identity for any orthogonal matrix. It is "the
# axes are orthonormal" in other words. Count the bugs that your tests catch, and not the tests.
#
# </details>
#
# **3.** A test fails by 0.01, so a colleague raises its tolerance to 0.1. What should they have done?
#
# <details><summary>Answer</summary>
#
# Read the counterexample. One rounding changes a number in about its sixteenth digit. On a table of small
# whole numbers, a gap of 0.01 is almost surely a bug or a false theorem. A tolerance should come from the
# size of the numbers and of their rounding errors, and never from the size of the failure.
#
# </details>
#
# Next: [14. Backpropagation](14_backpropagation.py), where a gradient check finds a hidden bug.

# %% [markdown]
# # 5. How many axes
#
# After this lesson you will be able to:
#
# - choose the number of components by parallel analysis or by cross-validation;
# - test a PCA on rows and cells that it has not seen;
# - use the bootstrap to see whether an axis would come back in another sample.
#
# PCA returns as many axes as there are variables, in order of size, whether or not any of them means
# anything. How many should you keep? And would you find the same ones in another sample?
#
# There are several popular rules, and they disagree. We shall judge them in the only way that we can: on
# tables where we know the answer.

# %%
import numpy as np

from minidr import PCA, bootstrap, cross_validate_components, datasets, parallel_analysis
from minidr.lesson import as_matrix, begin, panels, say, show, table
from minidr.plot.colors import BLUE, GREY, RED

begin()
rng = np.random.default_rng(0)

# %% [markdown]
# ## What nothing looks like
#
# Standardised variables each have variance 1. If they are unrelated, the cloud is round, and every
# eigenvalue should be 1. Such a table is pure *noise*: random variation, with no pattern in it.
#
# When we call a result typical, we mean the *median*, the middle value when all the results are put in
# order.
#
# > **Predict.** Throw three dice six times, to make a table with 6 rows and 3 unrelated variables. How much
# > of its variance will PC1 explain: a third, a half or more?


# %%
def eigenvalues(X):
    """Those of the correlation matrix, largest first."""
    return np.linalg.eigvalsh(np.corrcoef(X, rowvar=False))[::-1]


dice, colours = rng.integers(1, 7, size=(6, 3)), ["red", "green", "blue"]
table(dice.T, colours, [f"throw {i}" for i in range(1, 7)])  # transposed, to save room
table(np.corrcoef(dice, rowvar=False), colours, colours)
table([eigenvalues(dice), eigenvalues(dice) / 3], ["eigenvalue", "share"], ["PC1", "PC2", "PC3"])

shares = [eigenvalues(rng.normal(size=(6, 3)))[0] / 3 for _ in range(1000)]
print(f"In 1,000 more random tables of this size, PC1 typically explains {np.median(shares):.0%}.")

# %% [markdown]
# Our first throws were unusually lucky, but even a typical table gives PC1 far more than a third. The dice
# are unrelated, yet in a sample their correlations are never quite zero. PCA hunts for the direction in
# which those accidents add up, and puts it first. **A large eigenvalue is evidence only if it is larger
# than chance would give.**
#
# ## Four rules
#
# - The *scree plot* draws the eigenvalues in order. Keep those before the "elbow", where a steep fall gives
#   way to a gentle slope.
# - The 95% rule keeps enough axes to explain 95% of the variance.
# - *Kaiser's rule* keeps the eigenvalues above 1, since those axes explain more variance than one variable
#   has.
# - *Parallel analysis* shuffles each column, as in lesson 1, to see what chance gives. It keeps axes for as
#   long as each eigenvalue is larger than the one in the same position in 95% of the shuffled tables.
#   `np.quantile(values, 0.95)` gives the number that 95% of the values lie below.


# %%
def by_chance(X):
    return np.quantile([eigenvalues(rng.permuted(X, axis=0)) for _ in range(50)], 0.95, axis=0)


def three_rules(X):
    values = eigenvalues(X)
    by_share = np.sum(np.cumsum(values) < 0.95 * values.sum()) + 1
    by_kaiser = np.sum(values > 1)
    by_shuffling = np.argmin(values > by_chance(X))  # the position of the first False
    return [by_share, by_kaiser, by_shuffling]


# %% [markdown]
# We try them on three tables of 24 variables. In the first we plant, or hide on purpose, three
# *latent variables*: quantities that are not in the table, but lie behind it. Each column is a linear
# combination of those three, plus noise. The second is noise alone. The third is real: the 24 tests of
# lesson 4.
#
# > **Predict.** How many axes will each rule find in pure noise?


# %%
def planted(k, n=150, p=24):
    return rng.normal(size=(n, k)) @ rng.normal(0, 0.45, size=(k, p)) + rng.normal(size=(n, p))


tests = as_matrix(datasets.load("holzinger_swineford").data)
tables = {"three planted": planted(3), "pure noise": planted(0), "24 real tests": tests}
answers = {name: [*three_rules(X), parallel_analysis(X).n_components] for name, X in tables.items()}
table(answers.values(), answers, ["95%", "Kaiser", "parallel", "minidr's parallel"])

# %% tags=["hide"]
axes = panels(1, 3, (9.6, 3.4), sharey=True)
for ax, (name, X) in zip(axes, tables.items()):
    ax.axhline(1, color=GREY, linestyle=":", label="Kaiser's line")
    ax.plot(range(1, 25), by_chance(X), color=RED, label="shuffled (95%)")
    ax.plot(range(1, 25), eigenvalues(X), "o-", color=BLUE, markersize=4, linewidth=1, label="the table")
    ax.set(title=name, xlabel="axis", xticks=[1, 6, 12, 18, 24])
axes[0].set_ylabel("eigenvalue")
axes[1].legend(frameon=False, reverse=True)
show(axes, "scree", alt="Three, none and four eigenvalues stand above those of shuffled tables.")

# %% [markdown]
# The planted table has a clear elbow, and the noise has none. The real table has a steep fall after one
# axis and a small step after four, so two readers could disagree. minidr's parallel analysis counts as ours
# does, in [`count_above`](../../minidr/maths/analysis/parallel.py), and reaches the same verdicts.
#
# One table of each kind might be luck, so here are 40 more.

# %%
trials = {k: np.array([three_rules(planted(k)) for _ in range(40)]) for k in (3, 0)}
for k, found in trials.items():
    print(f"{k} planted")
    rows = [np.median(found, axis=0), 100 * np.mean(found == k, axis=0)]
    table(rows, ["typical answer", "% right"], ["95%", "Kaiser", "parallel"], ".0f")

# %% [markdown]
# Of these three, only parallel analysis can say "none". It is not infallible: in the long run, a threshold
# at 95% lets noise through about one time in twenty, and 40 tables measure that only roughly. Kaiser's rule
# forgets that chance lifts about half of the eigenvalues above 1. The 95% rule answers a different
# question: how many axes it takes to **store** the table, noise and all.
#
# ## Ask the data to predict
#
# There is another way to think of it. A real axis should help to predict data that PCA has not seen, and an
# accidental one should not. So split the rows in two. We fit on the *training set*, and measure the error
# on the *test set*, whose rows were held out of the fit. One such split is called *hold-out validation*.
#
# The obvious plan is to measure the reconstruction error of the test rows. It fails. To reconstruct a row
# we first compute its scores **from that row**, so every extra axis lets more of the answer through, and 24
# axes copy it perfectly.
#
# Instead, hide a cell. Choose the scores that best reconstruct the row's **other** cells, which is a small
# regression, and see what they give for the hidden one. Now noise cannot help to predict itself.
#
# Try it by hand, with three variables and the one axis $v = (2, 2, 1) / 3$. A test row is (3, 5, 11), and we
# hide the 11. A score of $y$ rebuilds the other two cells as $2y / 3$ each. That comes closest to 3 and 5
# when it is 4, so $y = 6$. Our guess for the hidden cell is then $y / 3 = 2$, and its squared error is 81.
#
# With the whole row in view, the score would be $(6 + 10 + 11) / 3 = 9$, and the "guess" would be 3. It has
# moved towards the answer because it has seen it. Change the 11, and only one of the two guesses follows.
#
# In the code, `others` is an array of True and False, and `V[others]` keeps the rows of $V$ where it is
# True. A row of data is rebuilt as $V$ times its scores, so the regression finds the scores as its weights.

# %%
V = np.array([[2], [2], [1]]) / 3
others = np.array([True, True, False])

by_hand = {}
for row in np.array([[3, 5, 11], [3, 5, 2], [3, 5, -7]]):
    from_others = np.linalg.lstsq(V[others], row[others], rcond=None)[0]
    from_all = row @ V
    by_hand[f"last cell {row[2]}"] = [V[2] @ from_others, V[2] @ from_all]
table(by_hand.values(), by_hand, ["guess, with it hidden", "guess, with it in view"], ".1f")

# %% [markdown]
# Now hide each column in turn, in all the test rows at once. The function returns both errors: that of
# whole rows, and that of hidden cells.


# %%
def held_out_errors(X, k):
    mean, spread = X[::2].mean(axis=0), X[::2].std(axis=0)
    train, test = (X[::2] - mean) / spread, (X[1::2] - mean) / spread  # the even rows, and the odd
    V = np.linalg.svd(train, full_matrices=False)[2][:k].T  # (p, k)

    guesses = np.zeros_like(test)
    for j in range(test.shape[1]):
        others = np.arange(test.shape[1]) != j
        scores = np.linalg.lstsq(V[others], test[:, others].T, rcond=None)[0]  # a regression for each row
        guesses[:, j] = V[j] @ scores
    return np.mean((test - test @ V @ V.T) ** 2), np.mean((test - guesses) ** 2)


errors, choices = {}, []
for name, X in tables.items():
    errors[name] = np.array([held_out_errors(X, k) for k in range(9)])  # whole rows, then hidden cells
    choices.append([errors[name][:, 1].argmin(), cross_validate_components(X).n_components])
table(choices, tables, ["best k, by our hold-out", "by minidr's cross-validation"])

# %% tags=["hide"]
axes = panels(1, 3, (9.6, 3.3), sharey=True)
for ax, (name, error) in zip(axes, errors.items()):
    ax.plot(error[:, 1], "o-", color=BLUE, label="hidden cells")
    ax.plot(error[:, 0], "s-", color=RED, label="whole rows")
    ax.plot(error[:, 1].argmin(), error[:, 1].min(), "o", color="black", markersize=13, fillstyle="none")
    ax.set(title=name, xlabel="axes kept, k")
axes[0].set_ylabel("held-out squared error")
axes[0].legend(frameon=False)
show(axes, "hold_out", alt="The error on whole rows only falls. On hidden cells it is least at 3, 0 and 4.")

# %% [markdown]
# On whole rows the error only falls, even for noise. On hidden cells it turns upward once the real axes run
# out.
#
# One split uses only half of the rows for testing, and its result depends on which half. *Cross-validation*
# cuts the rows into several parts, called folds. It holds out each fold in turn, and averages the errors.
# minidr's `cross_validate_components` does that with five folds, and its
# [`hidden_cell_errors`](../../minidr/maths/analysis/validation.py) needs no loop over the columns. Two
# quite different arguments, shuffling and predicting, have now given the same three answers.
#
# ## Would the axes hold in another sample?
#
# We cannot test another 301 pupils, but we can imitate doing so. Draw 301 rows from our own table, with
# replacement, so that some come twice and some not at all. Run PCA again, and see how much has changed.
# This is the *bootstrap*. We compare each axis with its new self by their dot product, which is the cosine
# of the angle between them.
#
# > **Predict.** Parallel analysis says that four axes are real. Does it follow that each of the four will
# > come back?


# %%
def leading_axes(X):
    return np.linalg.eigh(np.corrcoef(X, rowvar=False))[1][:, ::-1][:, :6]


V = leading_axes(tests)
resampled = [leading_axes(tests[rng.integers(len(tests), size=len(tests))]) for _ in range(200)]
cosines = np.array([abs((V * W).sum(axis=0)) for W in resampled])  # 1: the same line. 0: at right angles

stability = bootstrap(PCA(6, scale="standard").fit(tests), tests).stability
rows = [eigenvalues(tests)[:6], np.median(cosines**2, axis=0), stability]
table(rows, ["eigenvalue", "typical cosine²", "minidr's stability"], [f"PC{a}" for a in range(1, 7)])

# %% tags=["hide"]
ax = panels(size=(6.6, 3.6))
jitter = np.random.default_rng(0).uniform(-0.25, 0.25, cosines.shape)
ax.scatter(np.arange(6) + jitter, np.degrees(np.arccos(cosines.clip(max=1))), s=6, color=BLUE, alpha=0.5)
ax.set_xticks(range(6), [f"PC{a + 1}\nλ = {value:.2f}" for a, value in enumerate(eigenvalues(tests)[:6])])
ax.set(ylabel="angle from the original axis (°)", ylim=(0, 92), yticks=range(0, 91, 15))
show(
    ax,
    "bootstrap",
    "Each dot is one resampled table",
    alt="Over 200 resamples PC1 hardly turns, while later axes turn more and more.",
)
swing = np.degrees(np.arccos(cosines[:, 3]))
tilt = np.degrees(np.arccos([np.linalg.norm(W[:, 2:4].T @ V[:, 3]) for W in resampled]))
say(f"""PC1 hardly moves. PC4 typically swings by {np.median(swing):.0f}°, and in {np.mean(swing > 45):.0%} of the
    tables by more than 45°. Yet it typically lies only {np.median(tilt):.0f}° from the plane of the new PC3 and
    PC4. Much of its swing is a turn within that plane, whose two eigenvalues are close.""")

# %% [markdown]
# This is the round cloud of lesson 2 again. **An axis is only as steady as the gap between its eigenvalue
# and the nearest other.** Where two are close, interpret their plane, and do not give each a name. minidr's
# `stability` is our typical cosine², except that [`pair_axes`](../../minidr/maths/analysis/bootstrap.py)
# first matches up any axes that have swapped places. Its `bootstrap` also says how far each eigenvalue
# might move.
#
# ## Your turn
#
# Find where parallel analysis breaks. In `planted`, the number 0.45 sets how strongly the latent variables
# affect the columns. Lower it, run that cell again, and then run the cell that makes `trials`. Go on until
# the typical answer of parallel analysis is below 3. Then raise `n=150` in `planted`, to see how many rows
# it takes to get the lost axis back. When the rule is wrong, does it more often find too many or too few?
#
# ## Questions
#
# **1.** With a million rows, how will Kaiser's rule and parallel analysis compare?
#
# <details><summary>Answer</summary>
#
# They will nearly agree. Chance correlations shrink as rows are added, so the shuffled eigenvalues all
# approach 1. Kaiser's rule is parallel analysis for an endless sample.
#
# </details>
#
# **2.** Two variables, out of 24, are unrelated to everything else, and parallel analysis keeps no axis for
# them. Are they unimportant?
#
# <details><summary>Answer</summary>
#
# Not necessarily. These rules find what variables **share**. A variable that stands alone looks just like
# noise to them, even if it is the one that you most need.
#
# </details>
#
# **3.** Can the bootstrap tell you that your 301 pupils were untypical of pupils in general?
#
# <details><summary>Answer</summary>
#
# No. It only ever redraws the rows that you have. It measures the luck of the draw, and knows nothing of a
# bias in who could be drawn.
#
# </details>
#
# Next: [6. Reading a PCA](06_reading_a_pca.py), which says what the four axes of the 24 tests mean.

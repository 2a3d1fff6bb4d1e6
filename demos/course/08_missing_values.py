# %% [markdown]
# # 8. Missing values
#
# After this lesson you will be able to:
#
# - explain why filling gaps with the mean weakens the first axis;
# - guess a missing value from the rest of its row, and estimate a covariance matrix by EM;
# - say which causes of missing values can be corrected for, and which cannot.
#
# PCA needs every cell of the table, and real tables have gaps. In numpy a missing value is `np.nan`, for
# "not a number", and any sum that includes one is `nan` too. What should we do about them?
#
# To find out, we shall hide values that we know, and see what each remedy makes of them.

# %%
import numpy as np

from minidr import PCA, Imputer, datasets
from minidr.exercises import check
from minidr.lesson import as_matrix, begin, panels, say, show, standardised, table
from minidr.plot.colors import BLUE, GREY, RED

begin()
rng = np.random.default_rng(0)

# %% [markdown]
# ## Why not drop those rows?
#
# First look at where the gaps are. Here is a personality survey, of 25 questions.
#
# > **Predict.** Fewer than one answer in a hundred is missing. What share of the people have a gap?

# %%
survey = datasets.load("bfi").data
gaps = np.isnan(as_matrix(survey))  # True where a value is missing
has_gap = gaps.any(axis=1)

# %% tags=["hide"]
ax = panels(size=(9, 3.6))
question, person = np.nonzero(gaps[:150].T)
ax.bar(np.unique(person) + 1, 25, width=1, bottom=0.5, color=GREY, alpha=0.3, label="a person with a gap")
ax.plot(person + 1, question + 1, "s", color=RED, markersize=4, label="a missing answer")
ax.set(xlabel="person", ylabel="question", xlim=(0, 151), ylim=(25.5, 0.5), yticks=[1, 5, 10, 15, 20, 25])
ax.figure.legend(frameon=False, ncols=2, loc="outside lower center")
show(
    ax,
    "pattern",
    f"The first 150 of the {len(gaps):,} people",
    alt="A few scattered gaps, each of which spoils all of one person's answers.",
)
say(f"""Only {gaps.mean():.1%} of the answers are missing, but they touch {has_gap.sum()} rows, or
    {has_gap.mean():.0%}. Dropping those rows would throw away {np.sum(~gaps[has_gap]):,} good answers, to be rid of
    {gaps.sum()} gaps. With more columns it gets worse, since a row must be lucky in every one.""")

# %% [markdown]
# ## Why not fill in the mean?
#
# Filling a gap with a guess is called *imputation*, and the simplest guess is the column's mean. We draw 400
# students whose marks have the means and the covariance matrix of the five in lesson 3. Then we lose about
# half of the geometry marks, at random.
#
# > **Predict.** Filling in the mean leaves the mean as it was. Does it leave the first axis too?

# %%
mean, C = np.array([12.0, 10.0]), np.array([[21.0, 12.0], [12.0, 14.0]])
complete = rng.multivariate_normal(mean, C, 400)  # algebra, geometry
is_lost = rng.random(400) < 0.5

X = complete.copy()
X[is_lost, 1] = np.nan
with_means = np.where(np.isnan(X), np.nanmean(X, axis=0), X)  # nanmean ignores the gaps


def summarise(covariances):
    """For each covariance matrix, print two of its cells, the correlation, and the first axis."""
    rows = []
    for C in covariances.values():
        values, vectors = np.linalg.eigh(C)
        angle = np.degrees(np.arctan(vectors[1, -1] / vectors[0, -1]))
        rows.append([C[1, 1], C[0, 1], C[0, 1] / np.sqrt(C[0, 0] * C[1, 1]), values[-1], angle])
    table(rows, covariances, ["geometry's variance", "covariance", "correlation", "λ₁", "angle (°)"])


estimates = {"nothing lost": np.cov(complete.T), "means": np.cov(with_means.T)}
summarise(estimates)

# %% [markdown]
# A cell that holds the mean is zero once it is centred. It adds nothing to any sum of squares or products,
# but its row still counts in $n$. So on average, a column that loses half of its cells keeps half of its
# variance and covariances. This sample happens to keep about 60%. **Means weaken the first axis, and turn it
# away from the columns that have gaps.**
#
# ## A better guess
#
# The mean ignores the rest of the row. But PCA is worth doing only when the variables are related, and then
# the rest of the row says something about the gap.
#
# Fay has 19 in algebra, which is 7 above the mean, and her geometry mark is lost. The regression of geometry
# on algebra has the slope covariance / variance, which is $12 / 21$. So we expect her to be
# $7 \times 12 / 21 = 4$ above the mean in geometry, at 14. This is the *conditional mean*: the average
# geometry mark among all students who have 19 in algebra.
#
# The same works for any number of variables. Call the row's known cells part 1, and its missing cells part 2.
# Then $C_{11}$ is the block of $C$ that has the rows and columns of the known cells, and $C_{21}$ has the
# rows of the missing cells and the columns of the known ones. With $\mu$ (mu) for the means,
#
# $$\text{expected } x_2 = \mu_2 + C_{21} C_{11}^{-1} (x_1 - \mu_1)$$
#
# The inverse $C_{11}^{-1}$ is the matrix form of dividing by the variance. It stops two known variables that
# say the same thing from being counted twice. For normal data this is exactly the conditional mean, and for
# other data it is the best linear guess.
#
# > **Predict.** Fill every gap in this way, using the true $C$. Will the correlation now be too low, right,
# > or too high?


# %%
def guessed(X, mean, C):
    """X, with each missing geometry mark replaced by its conditional mean."""
    expected = mean[1] + C[1, 0] / C[0, 0] * (X[:, 0] - mean[0])
    return np.column_stack([X[:, 0], np.where(np.isnan(X[:, 1]), expected, X[:, 1])])


print("Fay:", guessed(np.array([[19, np.nan]]), mean, C)[0], "\n")
with_guesses = guessed(X, mean, C)
estimates["conditional means"] = np.cov(with_guesses.T)
summarise(estimates)

# %% tags=["hide"]
axes = panels(1, 3, (10.5, 3.7), sharex=True, sharey=True)
for ax, title, M in zip(axes, estimates, (complete, with_means, with_guesses)):
    ax.scatter(*M[~is_lost].T, s=7, color="#aaaaaa", label="known")
    ax.scatter(*M[is_lost].T, s=7, color=RED, label="lost, or filled in")
    ax.axline(M.mean(axis=0), M.mean(axis=0) + PCA(1).fit(M).components_[0], color=BLUE, label="first axis")
    ax.set(title=title, xlabel="algebra", aspect="equal")
axes[0].set_ylabel("geometry")
ax.figure.legend(*ax.get_legend_handles_labels(), frameon=False, ncols=3, loc="outside lower center")
show(
    axes, "guesses", alt="Means lie on a flat line, and conditional means on a sloping one. Neither scatters."
)

# %% [markdown]
# The covariance is back, but now the correlation is too high. Real marks scatter about the regression line,
# and our guesses lie exactly on it. **The best guess for each cell does not give the best covariance matrix.**
#
# We know how much scatter is missing, though. Geometry has a variance of 14, and the regression explains
# $12^2 / 21 = 6.86$ of it. The other 7.14 is the *conditional variance*. So we can add that much back for
# every cell that we guessed.
#
# ## EM
#
# One problem is left. We used the true $C$ to make the guesses, and $C$ is what we set out to find. The way
# out is to start from a poor $C$, and go round in a circle:
#
# - **Expect.** From the present means and $C$, find each gap's conditional mean and conditional variance.
# - **Maximise.** Take new means and a new $C$ from the filled table, and add the conditional variances.
#
# This is the *EM algorithm*, short for expectation and maximisation. What it maximises is the probability of
# the known values under a normal distribution, and no round can lower that. We start from the table that was
# filled with means, so 0 rounds give the same $C$ as the means did.


# %%
def em(X, rounds):
    is_missing = np.isnan(X[:, 1])
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    mean, C = filled.mean(axis=0), np.cov(filled.T)
    for _ in range(rounds):
        filled = guessed(X, mean, C)  # expect
        scatter = C[1, 1] - C[1, 0] ** 2 / C[0, 0]

        mean, C = filled.mean(axis=0), np.cov(filled.T)  # maximise
        C[1, 1] += is_missing.mean() * scatter
    return C


by_round = {f"round {rounds}": em(X, rounds) for rounds in (0, 1, 2, 3, 10, 30)}
by_round["nothing lost"] = estimates["nothing lost"]
summarise(by_round)

# %% [markdown]
# It settles close to the complete table's values. It cannot match them exactly, because half of the marks
# really are gone. One table may be luck, so here is the average of 200.
#
# We also need a control. EM uses the correlation to make its guesses, and then uses the guesses to find the
# correlation. Could it talk itself into one that is not there? Try it on unrelated marks.


# %%
def correlations_found(C):
    M = rng.multivariate_normal(mean, C, 400)
    X = M.copy()
    is_lost = rng.random(400) < 0.5
    X[is_lost, 1] = np.nan
    by_means = em(X, rounds=0)
    found = [np.cov(M.T), np.cov(X[~is_lost].T), by_means, em(X, rounds=30)]
    return [C[0, 1] / np.sqrt(C[0, 0] * C[1, 1]) for C in found]


worlds = {"related marks": C, "unrelated marks": np.diag([21.0, 14.0])}
found = {name: np.array([correlations_found(C) for _ in range(200)]) for name, C in worlds.items()}
for name, values in found.items():
    print(name)
    rows = [values.mean(axis=0), values.std(axis=0)]
    table(
        rows,
        ["average correlation", "its standard deviation"],
        ["nothing lost", "drop rows", "means", "EM"],
        ".3f",
    )

# %% [markdown]
# On average EM is right in both worlds. **It repairs the correlation that the means weaken, and makes up
# none.** But it cannot bring the lost marks back. It varies about as much as dropping the rows does, which
# leaves a sample of half the size. EM gains more when there are many columns, because a dropped row then takes
# many good values with it.
#
# ## On a real table
#
# minidr does this for any pattern of gaps, when you ask for `PCA(missing="em")`. Its
# [`expect`](../../minidr/maths/em.py) is the first step, with blocks of $C$ in place of our single numbers.
# The model's `fill` then returns the table with conditional means, which it takes from the axes that it keeps.
#
# We hide 15% of the athletes' standardised measurements, and try five remedies. Two are new, and come from
# minidr's `Imputer`. One copies from the most similar rows, the nearest neighbours. The other guesses from
# three principal components, as many as our PCA keeps. We judge each remedy in two ways.
#
# - The **error of a guess** is the root mean square of guess minus hidden value, in standard deviations.
# - The **angle** is the widest one between the space of its three axes and that of the whole table's three.
#   At 0° the two spaces are the same, and at 90° one direction has been missed altogether.

# %%
athletes = datasets.load("athletes").data
truth = standardised(as_matrix(athletes))
whole = PCA(3).fit(truth)
imputers = {
    "means": Imputer("mean"),
    "neighbours": Imputer("knn"),
    "3 components": Imputer("pca", n_components=3),
}


def remedies(gappy):
    """For each remedy, its PCA and its filled table."""
    results = {"drop rows": (PCA(3, missing="drop").fit(gappy), gappy)}
    for name, imputer in imputers.items():
        filled = imputer.fit_transform(gappy)
        results[name] = PCA(3).fit(filled), filled
    model = PCA(3, missing="em").fit(gappy)
    results["EM"] = model, model.fill(gappy)
    return results


trials = [np.where(rng.random(truth.shape) < 0.15, np.nan, truth) for _ in range(50)]
outcomes = [remedies(gappy) for gappy in trials]


# %% tags=["hide"]
def judge(gappy, model, filled):
    cosine = np.linalg.svd(model.components_ @ whole.components_.T)[1].min()  # of the widest angle
    error = np.sqrt(np.mean((filled - truth)[np.isnan(gappy)] ** 2))
    return [model.n_rows_, model.eigenvalues_[0], np.degrees(np.arccos(min(cosine, 1))), error]


verdicts = {"nothing hidden": [len(truth), whole.eigenvalues_[0], 0, np.nan]}
for name in outcomes[0]:
    verdicts[name] = np.mean(
        [judge(gappy, *outcome[name]) for gappy, outcome in zip(trials, outcomes)], axis=0
    )
rows = [
    [round(n), first, f"{angle:.1f}°", "" if np.isnan(miss) else miss]
    for n, first, angle, miss in verdicts.values()
]
print(f"the average of {len(trials)} trials")
table(rows, verdicts, ["rows", "λ₁", "angle", "error of a guess"])

axes = panels(1, 4, (10.5, 3.1), sharex=True, sharey=True)
is_hidden = np.isnan(trials[0])
for ax, name in zip(axes, [*imputers, "EM"]):
    ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    ax.scatter(truth[is_hidden], outcomes[0][name][1][is_hidden], s=7, color=BLUE, alpha=0.6)
    ax.set(title=name, xlabel="true value", aspect="equal")
axes[0].set_ylabel("guess")
show(
    axes,
    "athletes",
    "The guesses in one trial, in standard deviations",
    alt="Means ignore the true values. The three other kinds of guess follow them.",
)

# %% [markdown]
# Dropping rows leaves a sixth of the athletes, and the axes are far off. Means shrink the first eigenvalue by
# a quarter. The other three use the relations between the variables, and guess far better. The last two
# are nearly the same, because the imputer finds its components by EM too.
#
# ## Why is it missing?
#
# So far, chance alone has chosen the gaps. Real gaps have causes, and there are three kinds.
#
# - *Missing completely at random*: a blood sample is dropped on the floor.
# - *Missing at random*: the chance of a gap depends only on what we did record. Heavier athletes skip the
#   test, and we know their weight. (The name is standard, although such gaps are far from random.)
# - *Missing not at random*: it depends on the missing value itself. High readings go unreported.
#
# We hide 30% of one column in each way, and then estimate its mean, which is truly 0. We try haemoglobin,
# which the other columns predict well, and ferritin, which they do not.
#
# > **Predict.** In which of the three cases will the mean of the known cells be wrong? Which can EM correct?

# %%
names = list(athletes)


def estimates_of_mean(j, cause):
    """From the known cells alone, and after EM. A higher cause makes a gap in column j more likely."""
    risk = cause + 0.5 * rng.normal(size=len(truth))
    gappy = truth.copy()
    gappy[risk > np.quantile(risk, 0.7), j] = np.nan
    return np.nanmean(gappy[:, j]), PCA(3, missing="em").fit(gappy).mean_[j]


bias = {}
for column, j in {"haemoglobin": names.index("hg"), "ferritin": names.index("ferr")}.items():
    causes = {
        "completely at random": 0,
        "at random": truth[:, names.index("wt")],
        "not at random": truth[:, j],
    }
    for kind, cause in causes.items():
        bias[column, kind] = np.mean([estimates_of_mean(j, cause) for _ in range(40)], axis=0)
table(bias.values(), [f"{column}, {kind}" for column, kind in bias], ["known cells", "EM"])

# %% tags=["hide"]
axes = panels(1, 2, (9.5, 3.3), sharex=True, sharey=True)
for ax, (column, ease) in zip(axes, {"haemoglobin": "easy", "ferritin": "hard"}.items()):
    known, by_em = np.array([bias[column, kind] for kind in causes]).T
    ax.hlines(list(causes), known, by_em, color=GREY, linewidth=0.8)
    ax.plot(known, list(causes), "o", color=RED, label="known cells")
    ax.plot(by_em, list(causes), "s", color=BLUE, label="EM")
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set(
        title=f"{column}: {ease} to predict",
        xlabel="error in the mean (standard deviations)",
        ylim=(2.5, -0.5),
    )
ax.figure.legend(*ax.get_legend_handles_labels(), frameon=False, ncols=2, loc="outside lower center")
show(
    axes, "causes", alt="EM corrects haemoglobin's mean, but not ferritin's when its high values are missing."
)

# %% [markdown]
# Gaps that are completely at random leave only the noise of sampling. Gaps at random make the known cells
# untypical, but their cause is in the table, so EM can correct for it. To do so it assumes that the
# regression among the known rows also holds for the heavy athletes. That removes nearly all of haemoglobin's
# error, and over half of ferritin's.
#
# Gaps that are not at random are mended only as far as other columns give the value away. For ferritin that
# is hardly at all. And we could tell the last two kinds apart only because we knew the hidden values. **The
# table cannot tell you why its values are missing. Find out how it was collected.**
#
# Categories can be missing too, and lesson 12 shows a trap that awaits there.
#
# ## Your turn
#
# Write the conditional mean for any row. `known = ~np.isnan(x)` is True for the known cells, and
# `C[np.ix_(known, known)]` is the block $C_{11}$. For $C_{21}$, put `~known` first. Do not form the inverse:
# `np.linalg.solve(A, b)` gives $A^{-1} b$ with less rounding error.
#
# Work on `x.copy()`, so that the caller's row keeps its gaps. A row may have any number of them. If nothing is
# known, the best guess is the mean. Try your function on Fay, who is `np.array([19, np.nan])`.


# %%
def expected_row(x, mean, C):
    """x, (p,), with each NaN replaced by its conditional mean, given the means, (p,), and C, (p, p)."""
    raise NotImplementedError


check(expected_row)

# %% [markdown]
# ## Questions
#
# **1.** Gus has 7 in geometry, and his algebra mark is lost. What do you expect it to be?
#
# <details><summary>Answer</summary>
#
# He is 3 below the mean in geometry, whose variance is 14. So we expect $12 - 3 \times 12 / 14 = 9.43$. This
# is not the line that we used for Fay. As in lesson 2, each variable has its own regression on the other.
#
# </details>
#
# **2.** When is the column's mean as good a guess as any?
#
# <details><summary>Answer</summary>
#
# When that variable is uncorrelated with all the known ones. Then $C_{21}$ is zero, and the formula gives
# $\mu_2$. Even so, a column that is filled with means has too little variance.
#
# </details>
#
# **3.** You fill a table with `fill`, and a colleague computes correlations and p-values from it. What goes
# wrong?
#
# <details><summary>Answer</summary>
#
# The guesses have no scatter, so the correlations are too strong. They are also counted as if they had been
# measured, so the p-values are too small. Give the colleague the table with its gaps.
#
# </details>
#
# Next: [9. Scores and factors](09_scores_and_factors.py), which measures a trait with a questionnaire.

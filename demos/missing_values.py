# %% [markdown]
# # Missing values: what to do before reducing
#
# Real tables have missing values, or gaps. We can drop rows, guess cells (*imputation*), or use only the known
# values. To learn which is safest, we hide values that we know, and see what each remedy makes of them.

# %%
import numpy as np

from minidr import MCA, PCA, Imputer, datasets, plot
from minidr.lesson import as_matrix, begin, panels, say, show, standardised, table
from minidr.plot.colors import BLUE, GREY, RED

rng = np.random.default_rng(0)
begin()

# %% [markdown]
# ## 1. Look at the pattern first

# %%
survey = datasets.load("bfi").data
gaps = np.isnan(as_matrix(survey))
has_gap = gaps.any(axis=1)

# %% tags=["hide"]
show(plot.missing(survey), "pattern")
say(f"""In this personality survey only {gaps.mean():.1%} of the answers are missing, but they touch
    {has_gap.sum()} rows, or {has_gap.mean():.0%}. Dropping those rows would throw away {np.sum(~gaps[has_gap]):,}
    good answers, to be rid of {gaps.sum()} gaps.""")

# %% [markdown]
# ## 2. Hide some cells, and see who can guess them
#
# Take the athletes' measurements, in standard deviations, and hide cells at random. We judge each remedy by
# its guesses, and by how near the PCA that follows comes to that of the whole table.

# %%
athletes = datasets.load("athletes").data
truth = standardised(as_matrix(athletes))
imputers = {
    "mean": Imputer("mean"),
    "nearest neighbours": Imputer("knn"),
    "iterative PCA": Imputer("pca", n_components=5),
}
trials = [np.where(rng.random(truth.shape) < 0.15, np.nan, truth) for _ in range(20)]
filled = {name: [imputer.fit_transform(gappy) for gappy in trials] for name, imputer in imputers.items()}

# %% tags=["hide"]
whole = PCA(3).fit(truth)


def judge(tables, missing="drop"):
    """The mean rows, variance of PC1, and widest angle between three components and the true three."""
    models = [PCA(3, missing=missing).fit(X) for X in tables]
    cosines = [np.linalg.svd(model.components_ @ whole.components_.T)[1].min() for model in models]
    angle = np.degrees(np.arccos(np.minimum(cosines, 1))).mean()
    return [
        round(np.mean([m.n_rows_ for m in models])),
        np.mean([m.eigenvalues_[0] for m in models]),
        f"{angle:.0f}°",
    ]


is_hidden = np.isnan(trials)  # (trials, n, p)
rows = {"nothing hidden": [*judge([truth]), ""], "drop rows": [*judge(trials), ""]}
rows["em"] = [*judge(trials, "em"), ""]
axes = panels(1, 3, (11, 4), sharex=True, sharey=True)
for ax, (name, tables) in zip(axes, filled.items()):
    rows[name] = [*judge(tables), np.sqrt(np.mean((tables - truth)[is_hidden] ** 2))]
    plot.embedding({"true value (sd)": truth[is_hidden[0]], "guess (sd)": tables[0][is_hidden[0]]}, ax=ax)
    ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    ax.set_title(name)
say(f"With {is_hidden.mean():.0%} of the cells hidden, on average over {len(trials)} trials:")
table(rows.values(), rows, ["rows", "PC1's variance", "angle to the true axes", "error of a guess"])
show(axes, "guesses", "The guesses in one trial")
say("""A mean ignores the rest of the row, so it weakens the correlations and shrinks the components. The other
    two imputers use the redundancy that makes the table worth reducing. If you want only the PCA, you need not
    guess at all: `missing="em"` takes each covariance from the rows that have both values.""")

# %% [markdown]
# ## 3. Why is it missing?
#
# Those cells were hidden by chance alone. Real gaps have causes, and there are three kinds.
#
# - **Completely at random:** a sample is dropped on the floor.
# - **At random:** the chance of a gap depends only on what we did record. Heavier athletes skip the test.
# - **Not at random:** it depends on the missing value itself. High readings go unreported.
#
# Hide part of one column in each way, and then estimate its mean, which is truly 0. We try haemoglobin,
# which the other columns predict well, and ferritin, which they do not.

# %%
names = list(athletes)


def estimates_of_mean(column, cause):
    """From the known cells alone, and after iterative PCA. A higher cause makes a gap more likely."""
    j, gappy = names.index(column), truth.copy()
    risk = cause + 0.5 * rng.standard_normal(len(truth))
    gappy[risk > np.quantile(risk, 0.7), j] = np.nan
    return np.nanmean(gappy[:, j]), imputers["iterative PCA"].fit_transform(gappy)[:, j].mean()


bias = {}
for column in ("hg", "ferr"):
    causes = {"completely at random": 0, "at random": truth[:, names.index("wt")]}
    causes["not at random"] = truth[:, names.index(column)]
    for kind, cause in causes.items():
        bias[column, kind] = np.mean([estimates_of_mean(column, cause) for _ in range(40)], axis=0)

# %% tags=["hide"]
table(bias.values(), [f"{column}, {kind}" for column, kind in bias], ["known cells", "imputed"], "+z.2f")
axes = panels(1, 2, (9.5, 3), sharex=True, sharey=True)
for ax, column, title in zip(
    axes, ("hg", "ferr"), ("Haemoglobin: easy to predict", "Ferritin: hard to predict")
):
    known, imputed = np.array([bias[column, kind] for kind in causes]).T
    ax.hlines(list(causes), known, imputed, color=GREY, linewidth=0.8)
    ax.plot(known, list(causes), "o", color=RED, label="known cells")
    ax.plot(imputed, list(causes), "s", color=BLUE, label="imputed")
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set(title=title, xlabel="error in the column's mean (sd)", ylim=(2.5, -0.5))
axes[1].legend(loc="upper left", frameon=False)
show(axes, "causes")
worst = bias["ferr", "not at random"]
say(f"""Gaps that are completely at random leave only the noise of sampling. Gaps at random bias the known cells,
    but their cause is in the table, so an imputer can correct for it if its model is good enough. It is for
    haemoglobin. For ferritin it overshoots, to {bias["ferr", "at random"][1]:+.2f}.

    Gaps that are not at random are mended only as far as other columns give the value away. Ferritin's mean is
    {-worst[0]:.2f} standard deviations too low before imputing, and {-worst[1]:.2f} after. We could tell the last
    two kinds apart only because we knew the hidden values. With a real table, find out how it was collected.""")

# %% [markdown]
# ## 4. "Missing" as a category can make a false cluster
#
# [MCA](course/11_mca.py) can treat a gap as one more answer. Let some tea drinkers, chosen at random, give up
# before the last six questions.

# %%
tea = datasets.load("tea").data
gave_up = rng.random(300) < 0.1
answers = tea | {question: np.where(gave_up, None, tea[question]) for question in list(tea)[-6:]}
as_category = MCA(missing="category").fit(answers)
blanks = [(question, answer) for question, answer in as_category.categories_ if answer is None]
left_out = MCA(missing="category", exclude=blanks).fit(answers)

# %% tags=["hide"]
maps = {'"Missing" as a category': as_category, "Those categories excluded": left_out}
show(plot.embeddings(maps, np.where(gave_up, "gave up", "finished"), X=answers), "false_cluster")
is_blank = [category in blanks for category in as_category.categories_]
agreement = np.corrcoef(left_out.transform(answers)[:, 0], MCA().fit_transform(tea)[:, 0])[0, 1]
say(f"""The {gave_up.sum()} who gave up share {len(blanks)} rare answers, which always occur together. Those make
    {as_category.contributions_[is_blank, 0].sum():.0%} of the first axis, and a cluster that has nothing to do with
    tea. Exclude them, and the first axis correlates {abs(agreement):.2f} with that of the complete survey. The
    skipped answers are still lost, so those people sit near the middle of the second axis.""")

# %% [markdown]
# # Questionnaires: from items to constructs
#
# Nobody can measure agreeableness or verbal ability directly. We ask several questions, and hope that what
# they share is the thing that we meant. This study scores such a scale, looks for the factors behind a set of
# tests, and then tests a theory of them.

# %%
import warnings

import numpy as np

from minidr import (
    CFA,
    EFA,
    PCA,
    Note,
    ScaleScore,
    bartlett,
    datasets,
    kmo,
    likelihood_ratio_test,
    minimum_average_partial,
    parallel_analysis,
    plot,
)
from minidr.lesson import as_matrix, begin, panels, say, show, standardised, table

rng = np.random.default_rng(0)
warnings.simplefilter("ignore", Note)  # the text below repeats the notes that matter
begin()

# %% [markdown]
# ## 1. Scoring a scale
#
# Cronbach's alpha says how well a scale's items agree. A low one may mean only that an item is worded the
# other way round.

# %%
items = {name: answers for name, answers in datasets.load("bfi").data.items() if name.startswith("A")}
naive = ScaleScore(missing="prorate").fit(items)
keyed = ScaleScore(reverse=["A1"], limits=(1, 6), missing="prorate").fit(items)

# %% tags=["hide"]
axes = panels(1, 2, (11, 3.2))
plot.items(naive, ax=axes[0])
plot.items(keyed, ax=axes[1])
show(axes, "items")
say(f"""As they stand, the {len(items)} agreeableness items have an alpha of {naive.alpha_:.2f}, and minidr suspects
    {", ".join(naive.suspect_items_)}. That item reads "Am indifferent to the feelings of others", so its wording
    bears the suspicion out. With it reversed, alpha is {keyed.alpha_:.2f}.""")

# %% [markdown]
# ## 2. Sum, component or factor score?
#
# Each is a weighted sum of the items. A *sum score* weighs them equally. A *component score* takes the weights
# that keep most variance. A *factor score* supposes that each item is one hidden trait plus noise of its own,
# and takes the weights that best predict that trait.


# %%
def three_scores(train, X):
    return {
        "sum": X.sum(axis=1),
        "component": PCA(1, scale="standard").fit(train).transform(X)[:, 0],
        "factor": EFA(1).fit(train).transform(X)[:, 0],
    }


A = as_matrix(items | {"A1": 7 - items["A1"]})
A = A[~np.isnan(A).any(axis=1)]
scores = three_scores(A, A)

# %% tags=["hide"]
weights = np.linalg.lstsq(A - A.mean(axis=0), standardised(as_matrix(scores)), rcond=None)[0].T
say("Each item's share of the weight, and the correlations between the scores:")
shares = weights / weights.sum(axis=1, keepdims=True)
table(np.hstack([shares, np.corrcoef(as_matrix(scores).T)]), scores, [*items, *scores])
show(plot.pairs(dict(zip(scores, standardised(as_matrix(scores)).T))), "scores", "Three scores, standardised")

# %% [markdown]
# The weights differ far more than the scores do. Real data cannot say which is nearest the truth, so we
# make people whose trait we know, find the weights from one sample, and score another.


# %%
def correlations_with_trait(loadings, n):
    trait = rng.standard_normal(n + 1000)
    noise = rng.standard_normal((len(trait), len(loadings))) * np.sqrt(1 - loadings**2)
    X = np.outer(trait, loadings) + noise
    return [abs(np.corrcoef(score, trait[n:])[0, 1]) for score in three_scores(X[:n], X[n:]).values()]


scales = {"equal items": np.full(5, 0.6), "unequal items": np.array([0.9, 0.7, 0.5, 0.3, 0.2])}
accuracy = {
    f"{name}, {n} people": np.mean([correlations_with_trait(loadings, n) for _ in range(30)], axis=0)
    for name, loadings in scales.items()
    for n in (40, 1000)
}

# %% tags=["hide"]
table(accuracy.values(), accuracy, scores)
say(f"""Where the items are equally good, the plain sum is as good as any, and in a small sample it beats weights
    that had to be estimated. Where they are very unequal, the factor score wins. No score is the trait itself:
    the best correlation here is {np.max(list(accuracy.values())):.2f}.""")

# %% [markdown]
# ## 3. Exploratory factor analysis
#
# Now for a battery of ability tests, which may measure several things. First ask whether they correlate
# enough to factor, and how many factors to look for. [Lesson 5](course/05_how_many_axes.py) explains
# parallel analysis.

# %%
pupils = datasets.load("holzinger_swineford")
tests = pupils.data
advice = parallel_analysis(tests)
efa = EFA(advice.n_components).fit(tests)
print(efa.sorted_loadings())

# %% tags=["hide"]
shuffled = rng.permuted(as_matrix(tests), axis=0)
fits = EFA(efa.n_components_, method="ml").fit(tests).compare_factors(range(1, 7))
say(f"""The KMO measure of shared variance is {kmo(tests).overall:.2f}, against {kmo(shuffled).overall:.2f} with each
    column shuffled. Bartlett's χ² is {bartlett(tests).chi2:,.0f} against {bartlett(shuffled).chi2:,.0f}, on
    {bartlett(tests).df} df. Parallel analysis asks for {advice.n_components} factors, Velicer's MAP for
    {minimum_average_partial(tests).n_components}, and BIC for {fits["factors"][fits["bic"].argmin()]}.""")

pca = PCA(efa.n_components_, scale="standard", rotation="oblimin").fit(tests)
off_diagonal = ~np.eye(len(tests), dtype=bool)
rows = []
for model, Phi in ((pca, pca.component_correlations_), (efa, efa.factor_correlations_)):
    misses = (efa.correlation_ - model.loadings_ @ Phi @ model.loadings_.T)[off_diagonal]
    rows.append([f"{model.explained_variance_ratio_.sum():.1%}", np.sqrt(np.mean(misses**2))])
table(rows, ["PCA", "EFA"], ["variance held", "typical miss of a correlation"], ".3f")
say("Each wins at its own job. PCA counts a test's own noise as variance to explain, and factors do not.")

# %% [markdown]
# Factors can be *rotated*, so that each test leans on as few as possible. That should make the loadings
# easier to read, and leave the fit as it was.

# %%
rotated = {name: EFA(efa.n_components_, rotation=name).fit(tests) for name in (None, "varimax", "oblimin")}

# %% tags=["hide"]
titles = [name or "unrotated" for name in rotated]
rows = [[model.communalities_.mean(), model.complexity_.mean()] for model in rotated.values()]
table(rows, titles, ["variance explained", "factors for each test"], ".3f")
axes = panels(1, 3, (14, 6.5))
for ax, title, model in zip(axes, titles, rotated.values()):
    plot.heatmap(
        model.loadings_, model.columns_, model.get_feature_names_out(), label="loading", limit=1, ax=ax
    )
    ax.set_title(title)
show(axes, "rotations")

# %% [markdown]
# ## 4. Confirmatory factor analysis
#
# Here we say in advance which tests measure what, and the data can refuse.

# %%
theory = """
    visual  =~ t01_visperc + t02_cubes + t04_lozenges
    textual =~ t06_paracomp + t07_sentcomp + t09_wordmean
    speed   =~ t10_addition + t12_countdot + t13_sccaps
"""
cfa = CFA(theory).fit(tests)

# %% tags=["hide"]
show(plot.path_diagram(cfa), "paths")
fit = cfa.fit_indices_
say(f"""χ² is {fit["chi2"]:.1f} on {fit["df"]} df (p = {fit["p_value"]:.0e}), so the theory is not exactly right. With
    a CFI of {fit["cfi"]:.2f} and an RMSEA of {fit["rmsea"]:.3f}, it is a rough approximation.""")

# %% [markdown]
# A *modification index* predicts how far χ² would fall if we added one term. Taking the largest is bound to
# look good on the data that suggested it. The pupils came from two schools, so let each suggest a term, and
# the other judge it.

# %%
schools = {}
for school in np.unique(pupils.labels["school"]):
    schools[school] = {name: column[pupils.labels["school"] == school] for name, column in tests.items()}


def best_term(data):
    indices = CFA(theory).fit(data).modification_indices()
    return " ".join(indices[part][0] for part in ("lhs", "op", "rhs"))


def test_of(term, data):
    return likelihood_ratio_test(CFA(theory).fit(data), CFA(theory + term).fit(data))


# %% tags=["hide"]
rows = []
for here, there in (list(schools), list(schools)[::-1]):
    term = best_term(schools[here])
    at_home, away = test_of(term, schools[here]), test_of(term, schools[there])
    rows.append([term, at_home.chi2, away.chi2, f"{away.p_value:.2g}"])
table(rows, schools, ["suggests", "fall in χ²", "at the other school", "p there"], ".1f")
n_confirmed = sum(float(row[-1]) < 0.05 for row in rows)
say(f"""Only the last two columns are a test, and {n_confirmed} of the {len(rows)} suggestions passed it.
    Until other data have judged a model found in this way, it is a new theory and not a confirmed one.""")

# %% [markdown]
# # Questionnaires: from items to constructs
#
# [Lesson 9](course/09_scores_and_factors.py) measures one trait with one scale. This study looks for the
# several factors behind a set of tests, and then tests a theory of them.

# %%
import warnings

import numpy as np

from minidr import (
    CFA,
    EFA,
    PCA,
    Note,
    bartlett,
    datasets,
    kmo,
    likelihood_ratio_test,
    minimum_average_partial,
    parallel_analysis,
    plot,
)
from minidr.lesson import as_matrix, begin, panels, say, show, table

rng = np.random.default_rng(0)
warnings.simplefilter("ignore", Note)  # the text below repeats the notes that matter
begin()

# %% [markdown]
# ## 1. Exploratory factor analysis
#
# Here is a battery of ability tests, which may measure several things. First ask whether they correlate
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
# ## 2. Confirmatory factor analysis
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

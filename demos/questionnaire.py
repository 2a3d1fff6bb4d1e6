"""Questionnaires: from items to constructs."""

import warnings

import numpy as np
from _lesson import Lesson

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

lesson = Lesson(__doc__)
warnings.simplefilter("ignore", Note)  # the summaries below repeat each note

lesson.section("1. Scoring a scale")
agreeableness = {name: answers for name, answers in datasets.load("bfi").data.items() if name.startswith("A")}
naive = ScaleScore(missing="prorate").fit(agreeableness)
keyed = ScaleScore(reverse=naive.suspect_items_, limits=(1, 6), missing="prorate").fit(agreeableness)
lesson.say(
    f"""As they stand, the five agreeableness items have an alpha of {naive.alpha_:.3f}. {naive.notes_[0]}
    It reads "Am indifferent to the feelings of others". Reversed:"""
)
print(keyed.summary())
axes = lesson.panels(1, 2, (11, 3.2))
plot.items(naive, ax=axes[0])
plot.items(keyed, ax=axes[1])
lesson.save(axes, "items")

lesson.section("2. How many dimensions?")
tests = datasets.load("holzinger_swineford").data
advice, pca = parallel_analysis(tests), PCA(4, scale="standard", rotation="oblimin").fit(tests)
lesson.say(f"""The 24 ability tests suit factoring: KMO is {kmo(tests).overall:.2f}, and Bartlett's χ² is
    {bartlett(tests).chi2:,.0f} on {bartlett(tests).df} df. Even random data of this size have a first
    eigenvalue of up to {advice.values[0]:.2f}, so exceeding 1 proves little.
    Parallel analysis says {advice.n_components}, and MAP says {minimum_average_partial(tests).n_components}.""")
lesson.save(plot.scree(pca, parallel=advice), "parallel_analysis")

lesson.section("3. Exploratory factor analysis")
efa = EFA(4).fit(tests)
print(efa.sorted_loadings())
off_diagonal = ~np.eye(24, dtype=bool)
for model, Phi in ((pca, pca.component_correlations_), (efa, efa.factor_correlations_)):
    residuals = (efa.correlation_ - model.loadings_ @ Phi @ model.loadings_.T)[off_diagonal]
    lesson.say(
        f"""{type(model).__name__} holds {model.explained_variance_ratio_.sum():.1%} of the variance, and
        misses the correlations by {np.sqrt(np.mean(residuals**2)):.3f}."""
    )
lesson.say(
    "Each is best at its own job. PCA counts each test's noise as variance to explain, and factors do not."
)

axes = lesson.panels(1, 3, (15, 6.5))
for ax, rotation in zip(axes, (None, "varimax", "oblimin")):
    model = EFA(4, rotation=rotation).fit(tests)
    print(
        f"  {rotation or 'unrotated':<10} mean communality {model.communalities_.mean():.3f}, factors per"
        f" test {model.complexity_.mean():.2f}"
    )
    plot.heatmap(
        model.loadings_, model.columns_, model.get_feature_names_out(), label="loading", limit=1, ax=ax
    )
    ax.set_title(rotation or "unrotated")
lesson.say("Rotation changes nothing about the fit. It only makes the loadings easier to read.")
lesson.save(axes, "rotations")
table = EFA(4, method="ml").fit(tests).compare_factors(range(1, 7))
print(table)
lesson.say(
    "χ² always falls as factors are added. BIC charges for each, and is lowest at"
    f" {table['factors'][table['bic'].argmin()]}."
)

lesson.section("4. Confirmatory factor analysis")
theory = """
    visual  =~ t01_visperc + t02_cubes + t04_lozenges
    textual =~ t06_paracomp + t07_sentcomp + t09_wordmean
    speed   =~ t10_addition + t12_countdot + t13_sccaps
"""
cfa = CFA(theory).fit(tests)
print(cfa.summary())
lesson.save(plot.path_diagram(cfa), "paths")
best = {name: values[0] for name, values in cfa.modification_indices().items()}
term = f"{best['lhs']} {best['op']} {best['rhs']}"
revised = CFA(theory + term).fit(tests)
test = likelihood_ratio_test(cfa, revised)
lesson.say(f"""The fit is only fair. The largest modification index predicts that adding "{term}" lowers χ² by
    {best["mi"]:.1f}. It falls by {test.chi2:.1f} (p = {test.p_value:.1g}), and CFI rises to
    {revised.fit_indices_["cfi"]:.3f}.
    But the data suggested that change, so only new data can confirm it.""")
lesson.finish()

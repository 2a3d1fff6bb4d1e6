"""Missing values: what to do before reducing."""

import numpy as np
from _lesson import Lesson, as_matrix, standardised

from minidr import MCA, PCA, Imputer, datasets, plot

lesson = Lesson(__doc__)
rng = np.random.default_rng(0)

lesson.section("1. Look at the pattern first")
bfi = datasets.load("bfi")
gaps = np.isnan(as_matrix(bfi.data))
lesson.say(f"""In the personality survey only {gaps.mean():.1%} of the answers are missing, but they touch
    {gaps.any(axis=1).mean():.1%} of the rows. Dropping those rows would throw away
    {np.sum(~gaps[gaps.any(axis=1)]):,} good answers, to be rid of {gaps.sum()} gaps.""")
lesson.save(plot.missing(bfi.data | bfi.labels), "pattern")

lesson.section("2. Hide some cells on purpose, and see who can guess them")
truth = standardised(as_matrix(datasets.load("athletes").data))
is_hidden = rng.random(truth.shape) < 0.15
gappy = np.where(is_hidden, np.nan, truth)
true_axes = PCA(3).fit(truth).components_


def angle(model):
    """The widest angle between a model's three components and the true ones, in degrees."""
    return np.degrees(np.arccos(min(1, np.linalg.svd(model.components_ @ true_axes.T)[1].min())))


dropped = PCA(3, missing="drop").fit(gappy)
print(f"  {'method':<20} rows   error of the guesses   PC1's variance   angle to the true axes")
print(f"  {'(nothing hidden)':<20} {len(truth):4} {'':22} {PCA(1).fit(truth).eigenvalues_[0]:16.2f}")
print(
    f"  {'drop rows':<20} {dropped.n_rows_:4} {'':22} {dropped.eigenvalues_[0]:16.2f} {angle(dropped):23.1f}°"
)
imputers = {
    "mean": Imputer("mean"),
    "nearest neighbours": Imputer("knn"),
    "iterative PCA": Imputer("pca", n_components=5),
}
axes = lesson.panels(1, 3, (12, 4.3), sharex=True, sharey=True)
for ax, (name, imputer) in zip(axes, imputers.items()):
    filled = imputer.fit_transform(gappy)
    error, model = np.sqrt(np.mean((filled - truth)[is_hidden] ** 2)), PCA(3).fit(filled)
    print(f"  {name:<20} {len(filled):4} {error:22.2f} {model.eigenvalues_[0]:16.2f} {angle(model):23.1f}°")
    plot.embedding({"true value (sd)": truth[is_hidden], "guess (sd)": filled[is_hidden]}, ax=ax)
    ax.axline((0, 0), slope=1, color="grey", linewidth=0.8)
    ax.set_title(f"{name}: error {error:.2f}")
lesson.say(
    """A mean ignores the rest of the row, so it weakens every correlation and shrinks the components. The
    other two use the very redundancy that makes the table worth reducing. Errors are in standard
    deviations."""
)
lesson.save(axes, "guesses")

lesson.section('3. "Missing" as a category can make a false cluster')
tea = datasets.load("tea").data
gave_up = rng.random(300) < 0.1
answers = {name: np.where(gave_up & (q >= 12), None, column) for q, (name, column) in enumerate(tea.items())}
as_category = MCA(missing="category").fit(answers)
left_out = MCA(missing="category", exclude=[c for c in as_category.categories_ if c[1] is None]).fit(answers)
share = sum(
    part
    for (_, value), part in zip(as_category.categories_, as_category.contributions_[:, 0])
    if value is None
)
agreement = np.corrcoef(left_out.transform(answers)[:, 0], MCA().fit_transform(tea)[:, 0])[0, 1]
lesson.say(
    f"""Let {gave_up.sum()} tea drinkers, chosen at random, skip the last six questions. Their six "missing"
    answers always occur together, so they make {share:.0%} of the first axis, and a cluster that has
    nothing to do with tea. Exclude those categories, and the first axis correlates {abs(agreement):.2f}
    with that of the complete survey."""
)
maps = {'"Missing" as a category': as_category, "Those categories excluded": left_out}
lesson.save(plot.embeddings(maps, np.where(gave_up, "gave up", "finished"), X=answers), "false_cluster")
lesson.finish()

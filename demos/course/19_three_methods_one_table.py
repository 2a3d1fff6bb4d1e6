# %% [markdown]
# # 19. Three methods, one table
#
# After this lesson you will be able to:
#
# - compare PCA, MCA and an autoencoder on the same data, and interpret a network's latent variables;
# - explain why PCA and MCA are one projection with different weights;
# - say what factor analysis, t-SNE and UMAP add, and what they cannot tell you.
#
# You have written three methods. Given the same table, do they find the same things?

# %%
import numpy as np

from minidr import EFA, MCA, PCA, TSNE, UMAP, Autoencoder, cluster, compare, datasets, parallel_analysis, plot
from minidr.lesson import as_matrix, begin, panels, show, table
from minidr.maths.space import Space

begin()
rng = np.random.default_rng(0)

# %% [markdown]
# ## The table
#
# People rated ten statements about themselves, from 1 for "very inaccurate" to 6 for "very accurate". Five
# statements were written to measure extraversion, which is a liking for company, and five to measure
# neuroticism, which is a tendency to negative feelings. (In the statements, to captivate is to charm, to
# take charge is to lead, and to feel blue is to feel sad.) Ratings can be treated as numbers or as
# categories, so all three methods can take them.
#
# We take 2,000 people who answered all ten. Parallel analysis says how many components to keep.
# We give MCA one axis more, for a reason that you will soon see.

# %%
statements = {
    "E1": "don't talk a lot",
    "E2": "find others hard to approach",
    "E3": "captivate people",
    "E4": "make friends easily",
    "E5": "take charge",
    "N1": "get angry easily",
    "N2": "get irritated easily",
    "N3": "have mood swings",
    "N4": "often feel blue",
    "N5": "panic easily",
}
bfi = datasets.load("bfi").data
everyone = as_matrix({item: bfi[item] for item in statements})
everyone = rng.permutation(everyone[~np.isnan(everyone).any(axis=1)]).astype(int)
X = everyone[:2000]

print("real components:", parallel_analysis(X).n_components)

pca = PCA(2, scale="standard").fit(X)
mca = MCA(3).fit(X)
network = Autoencoder(2, scale="standard").fit(X)
scores = {"PCA": pca.transform(X), "MCA": mca.transform(X), "autoencoder": network.transform(X)}

# %% [markdown]
# > **Predict.** The statements were written to measure two traits. Will all three maps show those two?

# %% tags=["hide"]
colourings = {
    "mean rating of the\nneuroticism statements": X[:, 5:].mean(axis=1),
    "number of extreme\nanswers (1 or 6)": np.isin(X, [1, 6]).sum(axis=1),
}
prefixes = {"PCA": "PC", "MCA": "axis ", "autoencoder": "latent variable "}
axes = panels(2, 3, (10.5, 6.2))
for row, (label, values) in zip(axes, colourings.items()):
    for ax, (name, Y) in zip(row, scores.items()):
        dots = ax.scatter(*Y[:, :2].T, c=values, s=4)
        ax.set(title=name, xlabel=f"{prefixes[name]}1", ylabel=f"{prefixes[name]}2")
        ax.set_aspect("equal", adjustable="datalim")
    ax.figure.colorbar(dots, ax=row, label=label)
show(axes, "maps", alt="All three maps show neuroticism. MCA's second axis follows extreme answers.")

# %% [markdown]
# In the top row, neuroticism rises from the left of each map to the right, so all three have found that
# trait. In the bottom row, MCA's second axis follows the number of extreme answers, which is neither of the
# two traits. The colours alone cannot tell us where extraversion has gone.
#
# ## What does each axis measure?
#
# An autoencoder has no axes to read weights from. But we can correlate any score with the original
# variables, as we did for the loadings in lesson 6. That gives all three methods a common language.


# %%
def correlations(A, B):
    """The correlation of each column of A with each column of B."""
    return np.corrcoef(A.T, B.T)[: A.shape[1], A.shape[1] :]


all_scores = np.hstack(list(scores.values()))  # (2000, 7)
names = ["PC1", "PC2", "MCA 1", "MCA 2", "MCA 3", "latent 1", "latent 2"]
with_variables = correlations(X, all_scores)

# %% tags=["hide"]
ax = panels(size=(8.4, 4.8))
plot.heatmap(with_variables, list(statements.values()), names, limit=1, ax=ax)
show(ax, "correlations", alt="Each statement's correlation with each score. Those of MCA 2 are near zero.")

# %% [markdown]
# PC1 sets being quiet and easily upset against being sociable and calm. PC2 sets being quiet and calm
# against being sociable and easily upset. So the two traits lie along the diagonals of PCA's map.
#
# MCA's axis 2 is the surprise: it has almost no correlation with any rating. Let us correlate the scores
# with the principal components, and with the number of extreme answers that each person gave.

# %%
n_extreme = np.isin(X, [1, 6]).sum(axis=1)
links = correlations(np.column_stack([scores["PCA"], n_extreme]), all_scores)
table(links, ["PC1", "PC2", "extreme answers"], names)

shuffled = rng.permuted(X, axis=0)
by_chance = correlations(PCA(2, scale="standard").fit_transform(shuffled), MCA(3).fit_transform(shuffled))
print(
    f"After shuffling, the largest correlation between PCA's and MCA's scores is {abs(by_chance).max():.2f}."
)

# %% [markdown]
# MCA's axes 1 and 3 are PC1 and PC2 again, apart from their signs, although MCA was never told that the
# ratings have an order. On shuffled answers the two methods do not agree like this.
#
# Between those two, MCA has put an axis that sets the ends of the scale against its middle. PCA cannot see
# it, because to PCA a 1 and a 6 are opposites. Is it just the horseshoe of lesson 12? Or do some people like
# extreme answers, whatever they are asked? If so, the axis should predict extreme answers to the survey's 15
# other statements, which had no part in the fit.
#
# For a control we need ratings with a horseshoe, but no such habit. So we draw normal variables with the
# survey's correlations, and cut each into six ratings, in the survey's proportions.

# %%
others = [item for item in bfi if item not in statements]
survey = as_matrix({item: bfi[item] for item in [*statements, *others]})
survey = survey[~np.isnan(survey).any(axis=1)].astype(int)

smooth = rng.multivariate_normal(np.zeros(25), np.corrcoef(survey.T), len(survey))
ranks = smooth.argsort(axis=0).argsort(axis=0)
no_habit = np.take_along_axis(np.sort(survey, axis=0), ranks, axis=0)  # the real ratings, in that order

habits = {}
for name, answers in {"the survey": survey, "the control": no_habit}.items():
    is_extreme = np.isin(answers, [1, 6])
    counts = np.column_stack([is_extreme[:, :10].sum(axis=1), is_extreme[:, 10:].sum(axis=1)])
    with_counts = abs(correlations(MCA(3).fit_transform(answers[:, :10]), counts))  # (3, 2)
    habits[name] = with_counts[with_counts[:, 0].argmax()]  # the axis that follows extreme answers
print("correlation of that axis with the number of extreme answers")
table(habits.values(), habits, ["to our 10 statements", "to the other 15"])

# %% [markdown]
# Both have such an axis, but only the survey's says much about the other statements. So part of it is a
# horseshoe, and much of it is a real trait, which is called an *extreme response style*. MCA has found
# something that PCA could not.
#
# The network's latent variables are close to the two components. It started as PCA, though, so that is no
# independent confirmation. From a random start its latent space could be turned, flipped or bent in any
# way, as in lesson 16.
#
# Has its bending found anything? Apply the hidden-value test of lesson 18, with the shuffled table as a control.

# %%
rivals = [PCA(2, scale="standard"), Autoencoder(2, scale="standard")]
contests = {"the survey": compare(rivals, X), "shuffled": compare(rivals, shuffled)}
rows = [[*result["hidden_error"], result["hidden_error_se"].max()] for result in contests.values()]
print("hidden-value error")
table(rows, contests, ["PCA", "autoencoder", "standard error"])

# %% [markdown]
# Both models guess a hidden rating far better than its mean does, and on the shuffled table neither can. But
# the network guesses no better than PCA. Its map has an interesting outline, and with two latent variables it
# has found nothing more. For this table, report the PCA.
#
# ## PCA and MCA are one projection
#
# PCA and MCA are close relatives. Both take the same three steps:
#
# - write the table as numbers, $T$;
# - subtract a centre from each column, and multiply it by a weight, called its *metric*;
# - project the rows onto the leading eigenvectors $V$ of the resulting table's covariance matrix.
#
# $$Z = (T - \text{centre}) \times \text{metric} \qquad Y = ZV$$
#
# They differ only in what they put in:
#
# | Method | T                      | Centre              | Metric                              |
# |--------|------------------------|---------------------|-------------------------------------|
# | PCA    | the numbers            | their means         | 1, or 1 / standard deviation        |
# | CA     | the rows' profiles     | the average profile | 1 / √mass                           |
# | MCA    | the indicator matrix   | each answer's share | 1 / √(Q × share), for Q questions   |
# | FAMD   | numbers and indicators | means and shares    | 1 / standard deviation, or 1 / √share |
#
# (CA also weights each row by its mass.) minidr writes this once, as a
# [`Space`](../../minidr/maths/space.py). Here one function gives the scores of both PCA and MCA.


# %%
def project(T, metric, k):
    centre = T.mean(axis=0)
    Z = (T - centre) * metric
    variances, V = np.linalg.eigh(Z.T @ Z / len(Z))
    space = Space(centre, metric, V[:, ::-1][:, :k], variances[::-1][:k], variances.sum())
    Y, residuals = space.place(T)  # Y = ZV
    return Y


indicators = np.column_stack([X[:, q] == rating for q in range(10) for rating in range(1, 7)])
by_hand = {
    "PCA": project(X, 1 / X.std(axis=0, ddof=1), k=2),
    "MCA": project(indicators, 1 / np.sqrt(10 * indicators.mean(axis=0)), k=3),
}
for name, Y in by_hand.items():
    print(f"{name}: the same scores as minidr's, up to sign: {np.allclose(abs(Y), abs(scores[name]))}")

# %% [markdown]
# The autoencoder keeps the same plan: it goes from a row to $k$ numbers and back. It replaces the two
# products, $ZV$ and $YV^\top$, by non-linear functions. It gains flexibility, and loses the formula, the
# order of the axes and the single right answer.
#
# ## When another method suits better
#
# Our three methods all ask how to describe the rows with few numbers. Sometimes that is not your question.
#
# **To measure traits that you believe cause the answers, use factor analysis**, as in lesson 9. With several
# factors, the axes are turned until each variable loads mainly on one. This is called *rotation*. minidr's
# default is an *oblique rotation*, which lets the factors correlate, as real traits often do. Their axes are
# then no longer at right angles, and a loading is a weight and not a correlation.

# %%
efa = EFA(2).fit(X)  # rotation="varimax" would keep the factors uncorrelated
table(np.hstack([pca.loadings_, efa.loadings_]), statements.values(), ["PC1", "PC2", "factor 1", "factor 2"])
print(f"the two factors correlate {efa.factor_correlations_[0, 1]:.2f}")

# %% [markdown]
# The two traits now have one factor each. Rotation has turned the axes to near the diagonals of PCA's map.
#
# **To see which rows are neighbours, among many variables, use t-SNE or UMAP.** *t-SNE* and *UMAP* draw a
# map on which each row stays beside its nearest neighbours. They give up everything else: their axes have no
# meaning, and nor have the sizes of the clumps or the gaps between them.
#
# > **Predict.** They separate handwritten digits far better than PCA does. What will they show for our
# > survey, and for a shuffled copy of it?

# %%
mnist = datasets.load("mnist")
tables = {"digits": mnist.data[:600] / 255, "the survey": X[:600], "shuffled": shuffled[:600]}
methods = {"PCA": PCA(2), "t-SNE": TSNE(2), "UMAP": UMAP(2)}
maps = {}
for name, rows in tables.items():
    for method, model in methods.items():
        maps[name, method] = model.fit_transform(rows)

# %% tags=["hide"]
axes = panels(3, 3, (9.6, 8.4))
for ax, ((name, method), Y) in zip(axes.flat, maps.items()):
    if name == "digits":
        dots = ax.scatter(*Y.T, c=mnist.labels["digit"][:600], cmap="tab10", vmin=-0.5, vmax=9.5, s=6)
    else:
        ax.scatter(*Y.T, color="#777777", s=6)
    ax.set(title=f"{name}, by {method}", xlabel="axis 1", ylabel="axis 2", xticks=[], yticks=[])
    ax.set_aspect("equal", adjustable="datalim")
ax.figure.colorbar(dots, ax=axes[0], ticks=range(10), label="digit")
show(axes, "neighbours", alt="t-SNE and UMAP gather the digits. The survey looks like its shuffled copy.")

# %% [markdown]
# The digits do come in kinds, and the two maps gather most kinds together. People differ by degrees, so
# there is nothing to gather. The survey's maps have small clumps and gaps, but so have those of the
# shuffled copy. On such a table PCA tells you more, because you can read its axes.
#
# So these maps can picture clusters, but cannot say whether there are any. **To ask whether the rows fall
# into clusters, use `cluster` on PCA's scores**, as in lesson 12. It looks for gaps where distances still
# mean something. We give it the irises too, to see that it can find one.

# %%
candidates = {"the survey": X, "shuffled": shuffled, "irises": datasets.load("iris").data}
n_clusters = {name: cluster(PCA(2).fit_transform(rows)).n_clusters for name, rows in candidates.items()}
table([n_clusters.values()], ["groups with gaps"], n_clusters)

# %% [markdown]
# [Choosing a method](../../docs/choosing.md) has a table of which method answers which question. The case
# study [methods](../../demos/methods.py) shows where t-SNE, UMAP and two others work, and where they mislead.
#
# ## Your turn
#
# The same survey has five statements on agreeableness, `A1` to `A5`, and five on conscientiousness, `C1` to
# `C5`. Put those ten in `statements`, with any labels that you like, and run the lesson again as far as the
# table with the row "extreme answers". Does MCA still spend an axis on extreme answers?
#
# Then see whether an autoencoder beats PCA on the file that you analysed in lesson 6. Copy the lines that make
# `active` there, and import `read_csv` from `minidr`. `M = as_matrix(active)` gives an array, and
# `M = M[~np.isnan(M).any(axis=1)]` leaves out the rows that have a missing value. Print `compare(rivals, M)`,
# and read its last two columns.
#
# ## Questions
#
# **1.** A colleague reports that an autoencoder has 20% less error than PCA on a table of four variables,
# and concludes that the data are non-linear. What do you ask for?
#
# <details><summary>Answer</summary>
#
# Ask for the hidden-value errors of both models on held-out rows, with their standard errors. With so few
# variables, a network can cut the reconstruction error by that much on pure noise.
#
# </details>
#
# **2.** Every question in a survey has just two answers. How do MCA and standardised PCA of the 0s and 1s
# compare?
#
# <details><summary>Answer</summary>
#
# They give the same map, apart from its scale. A question's two indicator columns hold the same information
# as one number, and MCA's metric standardises it. With two answers there is no middle, and so no horseshoe.
#
# </details>
#
# **3.** Two clusters are far apart on a t-SNE map, and two others are close. Are the first two more
# different?
#
# <details><summary>Answer</summary>
#
# You cannot tell. t-SNE keeps only near neighbours together. Measure the distances in the original
# variables, or on PCA's scores.
#
# </details>
#
# ## Where to go from here
#
# You have written PCA, MCA and an autoencoder, and seen each find a pattern where there was none. The habit
# to keep is the one that caught them: run the same method on shuffled, random or held-out data, and
# compare.
#
# The [reading guide](../../docs/reading-guide.md) leads through minidr's source, most of which you will now
# recognise. The [case studies](../../docs/gallery.md) take these methods, and others, to larger questions.
# Start with [the lab](../../demos/lab.py), which puts all three on trial.

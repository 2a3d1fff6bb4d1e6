# %% [markdown]
# # Methods: which one for which job
#
# Every method keeps one thing and gives up the rest. PCA keeps variance, LDA keeps classes apart, and t-SNE
# and UMAP keep neighbours. We try each where it should do well, and then where it could mislead.

# %%
from itertools import combinations

import numpy as np

from minidr import LDA, PCA, TSNE, UMAP, FeatureFilter, KernelPCA, datasets, plot, trustworthiness
from minidr.lesson import as_matrix, begin, say, show, standardised, table
from minidr.maths.maps.affinities import joint_probabilities, perplexity_ties
from minidr.maths.maps.tsne import embed

rng = np.random.default_rng(0)
begin()

# %% [markdown]
# ## 1. PCA keeps variance, and LDA keeps the classes apart
#
# PCA never sees the species of these irises, so the little that it drops may be what tells them apart. LDA
# does see them. To compare the two, classify each flower by its five nearest neighbours, with the reducer
# fitted to other flowers only. [Lesson 7](course/07_use_the_components.py) shows why that matters.

# %%
flowers = datasets.load("iris")
X, species = as_matrix(flowers.data), flowers.labels["species"]


def accuracy(reducer, X):
    right = []
    for fold in range(10):
        is_test = np.arange(len(X)) % 10 == fold
        Y = reducer.fit(X[~is_test], species[~is_test]).transform(X)
        distances = np.linalg.norm(Y[is_test, None] - Y[~is_test], axis=2)
        votes = species[~is_test][np.argsort(distances, axis=1)[:, :5]].tolist()
        right += [max(five, key=five.count) == truth for five, truth in zip(votes, species[is_test])]
    return np.mean(right)


# %% tags=["hide"]
def named(Y):
    return {"first axis": Y[:, 0], "second axis": Y[:, 1]}


reducers = {
    "all the columns": PCA(scale="standard"),
    "two components": PCA(2, scale="standard"),
    "LDA": LDA(),
}
table([[accuracy(reducer, X)] for reducer in reducers.values()], reducers, ["classified correctly"], ".1%")
noise = rng.standard_normal((len(X), 100))
pca, lda, fooled = PCA(2, scale="standard").fit(X), LDA().fit(X, species), LDA().fit(noise, species)
maps = {"PCA": pca.transform(X), "LDA": lda.transform(X), "LDA of pure noise": fooled.transform(noise)}
show(plot.embeddings({title: named(Y) for title, Y in maps.items()}, {"species": species}), "pca_and_lda")
say(f"""The two components hold {pca.explained_variance_ratio_.sum():.0%} of the variance, and still classify worst.
    But do not judge LDA by its picture. Given {noise.shape[1]} columns of pure noise, it separates
    {fooled.score(noise, species):.0%} of the flowers that it was shown, and classifies {accuracy(LDA(), noise):.0%}
    of the others, where guessing gets a third.""")

# %% [markdown]
# ## 2. Kernel PCA unbends, at the right scale
#
# No straight axis can part one ring from another around it. Kernel PCA works from how alike the points are,
# and `gamma` sets how quickly likeness fades with distance.

# %%
ring, turn = np.repeat(["inner", "outer"], 200), rng.uniform(0, 2 * np.pi, 400)
radius = np.where(ring == "inner", 0.3, 1.0) + 0.05 * rng.standard_normal(400)
rings = {"x": radius * np.cos(turn), "y": radius * np.sin(turn)}
models = {"PCA": PCA(2)} | {
    f"Kernel PCA, gamma = {gamma}": KernelPCA(2, gamma=gamma) for gamma in (0.1, 4, 100)
}
first_axes = {name: model.fit_transform(rings)[:, :1] for name, model in models.items()}

# %% tags=["hide"]
parted = [[LDA().fit(first, ring).score(first, ring)] for first in first_axes.values()]
table(parted, models, ["parted by a cut on the first axis"], ".0%")
show(plot.embeddings(models, {"ring": ring}, X=rings), "rings")
say("It works at one of these scales, and we needed the labels to know which.")

# %% [markdown]
# ## 3. t-SNE and UMAP keep neighbours
#
# *Trustworthiness* asks whether a point's neighbours on the map are its neighbours in the data. It is 1 if
# they all are, and about 0.5 by chance. We first reduce the digits by PCA, which saves time.

# %%
mnist = datasets.load("mnist")
digits, digit = PCA(50).fit_transform(mnist.data[:2000] / 255), mnist.labels["digit"][:2000]
models = {"PCA": PCA(2), "Kernel PCA": KernelPCA(2), "UMAP": UMAP()}
models |= {f"t-SNE, perplexity {perplexity}": TSNE(perplexity=perplexity) for perplexity in (5, 30, 50)}
trust = {name: trustworthiness(digits, model.fit_transform(digits)) for name, model in models.items()}

# %% tags=["hide"]
table([[value] for value in trust.values()], trust, ["trustworthiness"], ".3f")
show(plot.embeddings(models, {"digit": digit}, X=digits), "maps_of_digits")

# %% [markdown]
# ## 4. Such a map is not to scale
#
# Draw three clusters of known sizes, at known distances, and see what t-SNE makes of them.

# %%
cluster = np.repeat(["tight", "wide", "far"], 150)
spreads, centres = np.repeat([0.1, 1, 1], 150), np.repeat([[0, 0], [6, 0], [40, 40]], 150, axis=0)
points = centres + spreads[:, None] * rng.standard_normal((450, 2))
tsne = TSNE().fit(points)

# %% tags=["hide"]
rows = []
for Y in (points, tsne.embedding_):
    tight, wide, far = (Y[cluster == name] for name in ("tight", "wide", "far"))
    size = np.sqrt(wide.var(axis=0).sum() / tight.var(axis=0).sum())
    to_far, to_wide = (np.linalg.norm(other.mean(axis=0) - tight.mean(axis=0)) for other in (far, wide))
    rows.append([size, to_far / to_wide])
table(rows, ["the data", "the map"], ["size: wide / tight", "distance from tight: far / wide"], ".1f")
views = {"The data": {"x": points[:, 0], "y": points[:, 1]}, "t-SNE": tsne}
show(plot.embeddings(views, {"cluster": cluster}), "sizes_and_gaps")
say("The map says who is with whom. Read neither a cluster's size nor a gap's width from it.")

# %% [markdown]
# ## 5. Another seed, and pure noise
#
# t-SNE moves points downhill from a start, and can end in different places. minidr starts from PCA, which
# leaves the seed little to decide. Many programs start at random, so try that too, by calling the
# mathematics directly.

# %%
some, some_digit = digits[:1000], digit[:1000]


def nearest(X, m):
    """Each row's m nearest other rows, and their squared distances."""
    lengths = (X**2).sum(axis=1)
    squared = lengths[:, None] + lengths - 2 * X @ X.T
    index = np.argsort(squared, axis=1)[:, 1 : m + 1]
    return index, np.take_along_axis(squared, index, axis=1)


index, squared = nearest(some, 90)
P = joint_probabilities(index, perplexity_ties(squared, perplexity=30))
runs = {
    "PCA start": [TSNE(random_state=seed).fit_transform(some) for seed in range(3)],
    "random start": [
        embed(P, rng.standard_normal((len(some), 2)), steps=400, exaggeration=4) for _ in range(3)
    ],
}


# %% tags=["hide"]
def agreement(A, B):
    """The share of ten nearest neighbours that two maps have in common, and the correlation of their distances."""
    shared = [len(set(a) & set(b)) / 10 for a, b in zip(nearest(A, 10)[0], nearest(B, 10)[0])]
    distances = [np.linalg.norm(Y[:, None] - Y, axis=2).ravel() for Y in (A, B)]
    return np.mean(shared), np.corrcoef(distances)[0, 1]


rows = []
for maps in runs.values():
    between_runs = np.mean([agreement(A, B) for A, B in combinations(maps, 2)], axis=0)
    rows.append([*between_runs, np.mean([trustworthiness(some, Y) for Y in maps])])
table(rows, runs, ["neighbours shared by runs", "correlation of their distances", "trustworthiness"])
maps = {f"{start}, run {i + 1}": named(Y) for start in runs for i, Y in enumerate(runs[start])}
show(plot.embeddings(maps, {"digit": some_digit}), "seeds")
say("""From random starts the same groups form, but they settle in different places. From PCA the layout repeats.
    That makes it reproducible, but not the one right layout: the others are about as trustworthy.""")

# %% [markdown]
# Now give t-SNE a single Gaussian cloud, with no groups in it at all.

# %%
noise = rng.standard_normal((500, 10))
noise_maps = {perplexity: TSNE(perplexity=perplexity).fit_transform(noise) for perplexity in (2, 5, 30)}


# %% tags=["hide"]
def clumping(Y):
    """How many times as far away a point's tenth neighbour is as its second."""
    squared = nearest(Y, 10)[1]
    return np.median(np.sqrt(squared[:, 9] / squared[:, 1]))


maps = {"PCA": PCA(2).fit_transform(noise)} | {f"t-SNE, perplexity {p}": Y for p, Y in noise_maps.items()}
show(plot.embeddings({title: named(Y) for title, Y in maps.items()}), "noise", "Maps of pure noise")
table([[clumping(Y)] for Y in maps.values()], maps, ["tenth neighbour's distance / second's"], ".1f")
say("""At a low perplexity, t-SNE gathers noise into tight little islands. Before you believe a cluster, see that
    it survives a change of perplexity and of seed, and that it goes when you shuffle each column.""")

# %% [markdown]
# ## 6. Which columns to keep?
#
# [Lesson 1](course/01_why_reduce.py) sets selecting columns against extracting components. With many columns
# we cannot try every set, so `FeatureFilter` drops the most predictable column, one at a time. Iris is small
# enough to see what that short cut costs.


# %%
def error_from(names):
    """The error in rebuilding all the standardised columns from these, by regression."""
    Z, kept = standardised(X), standardised(as_matrix({name: flowers.data[name] for name in names}))
    return np.mean((Z - kept @ np.linalg.lstsq(kept, Z, rcond=None)[0]) ** 2)


pairs = sorted(combinations(flowers.data, 2), key=error_from)
chosen = tuple(FeatureFilter(2).fit(flowers.data).kept_)

# %% tags=["hide"]
table([[error_from(pair)] for pair in pairs], [" and ".join(pair) for pair in pairs], ["error"], ".3f")
say(f"""The filter keeps {" and ".join(chosen)}, which come number {pairs.index(chosen) + 1} of the
    {len(pairs)} pairs. The fair rival to PCA is the best pair, with an error of {error_from(pairs[0]):.3f}.
    Two components have {pca.reconstruction_error(X).mean():.3f}.""")

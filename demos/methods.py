"""Methods: which one for which job."""

import numpy as np
from _lesson import Lesson, as_matrix, standardised

from minidr import LDA, PCA, TSNE, UMAP, FeatureFilter, KernelPCA, datasets, plot, trustworthiness

lesson = Lesson(__doc__)
rng = np.random.default_rng(0)
flowers = datasets.load("iris")
X, species = as_matrix(flowers.data), flowers.labels["species"]
Z = standardised(X)

lesson.section("1. PCA keeps variance; LDA keeps the classes apart")
pca, lda = PCA(0.95, scale="standard").fit(X), LDA().fit(X, species)
lesson.say(f"""Standardised, iris needs {pca.n_components_} components for 95% of its variance:
    {" and ".join(f"{share:.2%}" for share in pca.explained_variance_ratio_)}. They rebuild it with an error of
    {pca.reconstruction_error(X).mean():.3f}. LDA is told the species, and puts
    {lda.explained_variance_ratio_[0]:.1%} of
    what separates them on one axis.""")
lesson.save(plot.embeddings({"PCA": pca, "LDA": lda}, {"species": species}, X=X), "pca_and_lda")

lesson.section("2. Kernel PCA unbends")
ring, turn = np.repeat(["inner", "outer"], 200), rng.uniform(0, 2 * np.pi, 400)
radius = np.where(ring == "inner", 0.3, 1.0) + 0.05 * rng.standard_normal(400)
rings = {"x": radius * np.cos(turn), "y": radius * np.sin(turn)}
models = {"PCA": PCA(2).fit(rings), "Kernel PCA": KernelPCA(2, gamma=4).fit(rings)}
for name, model in models.items():
    first = model.transform(rings)[:, :1]
    lesson.say(
        f"One cut along {name}'s first axis tells the rings apart for"
        f" {LDA().fit(first, ring).score(first, ring):.0%} of points."
    )
lesson.save(plot.embeddings({"The data": rings, **models}, {"ring": ring}, X=rings), "rings")

lesson.section("3. t-SNE and UMAP keep neighbours")
mnist = datasets.load("mnist")
# The usual first step: it removes noise, and saves time.
digits = PCA(50).fit_transform(mnist.data[:2000] / 255)
for name, data, color in (
    ("iris", Z, {"species": species}),
    ("digits", digits, {"digit": mnist.labels["digit"][:2000]}),
):
    models = {"PCA": PCA(2), "Kernel PCA": KernelPCA(2), "UMAP": UMAP()}
    models |= {f"t-SNE, perplexity {perplexity}": TSNE(perplexity=perplexity) for perplexity in (5, 30, 50)}
    trust = {title: trustworthiness(data, model.fit_transform(data)) for title, model in models.items()}
    lesson.say(
        f"Trustworthiness on {name}: {'; '.join(f'{title} {value:.3f}' for title, value in trust.items())}."
    )
    titled = {f"{title} (trust {trust[title]:.3f})": model for title, model in models.items()}
    lesson.save(plot.embeddings(titled, color, X=data), f"maps_of_{name}")

lesson.section("4. Sizes and gaps on such a map mean nothing")
cluster = np.repeat(["tight", "wide", "far"], 150)
points = rng.standard_normal((450, 2)) * np.repeat([0.1, 1, 1], 150)[:, None] + np.repeat(
    [[0, 0], [6, 0], [40, 40]], 150, axis=0
)
views = {"The data": {"x": points[:, 0], "y": points[:, 1]}, "t-SNE": TSNE().fit(points)}
for name, Y in (("the data", points), ("the map", views["t-SNE"].embedding_)):
    tight, wide, far = (Y[cluster == which] for which in ("tight", "wide", "far"))
    size = np.sqrt(wide.var(axis=0).sum() / tight.var(axis=0).sum())
    gap = np.linalg.norm(far.mean(axis=0) - tight.mean(axis=0)) / np.linalg.norm(
        wide.mean(axis=0) - tight.mean(axis=0)
    )
    lesson.say(
        f'In {name}, "wide" is {size:.1f} times the size of "tight", and "far" is {gap:.1f} times as far'
        " from it."
    )
lesson.save(plot.embeddings(views, {"cluster": cluster}), "sizes_and_gaps")

lesson.section("5. Selecting columns, or extracting new ones")
kept = FeatureFilter(2).fit(flowers.data)
chosen = standardised(kept.transform(flowers.data))
selected_error = np.mean((Z - chosen @ np.linalg.lstsq(chosen, Z, rcond=None)[0]) ** 2)
lesson.say(f"""Selection keeps {" and ".join(kept.kept_)}, which rebuild all four columns with an error of
    {selected_error:.3f}, against {pca.reconstruction_error(X).mean():.3f} for two components. Extraction
    always loses less. Selection keeps columns that mean something, and spares you measuring the rest.""")

lesson.section("6. Does reducing help a classifier?")


def accuracy(reducer):
    """Five nearest neighbours, cross-validated. The reducer too sees only the training rows."""
    right, order = [], np.random.default_rng(1)
    for test in (fold for _ in range(10) for fold in np.split(order.permutation(150), 5)):
        train = np.setdiff1d(np.arange(150), test)
        Y = reducer.fit(X[train], species[train]).transform(X)
        nearest = np.argsort(((Y[test, None] - Y[train]) ** 2).sum(axis=2), axis=1)[:, :5]
        votes = (species[train][nearest][:, :, None] == lda.classes_).sum(axis=1)
        right.append(np.mean(lda.classes_[votes.argmax(axis=1)] == species[test]))
    return np.mean(right)


reducers = {
    "all four columns": PCA(scale="standard"),
    "PCA at 95%": PCA(0.95, scale="standard"),
    "LDA": LDA(),
}
for name, reducer in reducers.items():
    print(f"  {name:<18} {accuracy(reducer):.1%}")
lesson.say(
    "PCA never sees the species, so the 5% that it drops may be the part that tells them apart. LDA does see"
    " them."
)
lesson.finish()

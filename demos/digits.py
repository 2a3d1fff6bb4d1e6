"""Digits: dimensionality reduction as compression."""

import numpy as np
from _lesson import Lesson

from minidr import PCA, Autoencoder, datasets, plot, train_test_split

lesson = Lesson(__doc__)
mnist = datasets.load("mnist")
lesson.say(mnist.description)
train, test, digit, _ = train_test_split(mnist.data / 255, mnist.labels["digit"], test_size=0.2)
SHAPE = (28, 28)

lesson.section("1. Each picture is a point with 784 coordinates")
lesson.save(plot.images(train[:40], SHAPE), "samples")
pca = PCA().fit(train)
a, b = np.argsort(-train.var(axis=0))[:2]
lesson.say(
    f"""The two most variable pixels hold
    {train[:, [a, b]].var(axis=0, ddof=1).sum() / pca.total_variance_:.1%} of the variance. Two components,
    each a blend of all the pixels, hold {pca.explained_variance_ratio_[:2].sum():.1%}."""
)
views = {
    "Two pixels": {f"pixel {a}": train[:, a], f"pixel {b}": train[:, b]},
    "Two components": PCA(2).fit(train),
}
lesson.save(plot.embeddings(views, {"digit": digit}, X=train), "pixels_and_components")

lesson.section("2. A component is a picture too")
lesson.say(
    f"""Every digit is the mean picture plus so much of each of these. Blue adds ink, and orange removes it.
    {PCA(0.95).fit(train).n_components_} components hold 95% of the variance."""
)
lesson.save(plot.images(pca.components_[:20], SHAPE, signed=True), "components", "Components 1 to 20")

lesson.section("3. Rebuilding held-out digits from k numbers")
models = {f"PCA, k = {k}": PCA(k).fit(train) for k in (2, 10, 30, 100)}
models["Autoencoder, k = 10"] = Autoencoder(10).fit(train)
errors = {name: model.reconstruction_error(test) for name, model in models.items()}
for name, error in errors.items():
    print(f"  {name:<22} mean squared error {error.mean():.4f}")
lesson.say(
    f"""At k = 10 the autoencoder has
    {errors["Autoencoder, k = 10"].mean() / errors["PCA, k = 10"].mean():.2f} times PCA's error. Handwriting
    is curved: half-way between two 3s is a blur, not a 3."""
)


def pictures(rows, names, file, title):
    rebuilt = [models[name].inverse_transform(models[name].transform(rows)).clip(0, 1) for name in names]
    lesson.save(plot.images(np.vstack([rows, *rebuilt]), SHAPE, names=["original", *names]), file, title)


pictures(test[:10], list(models), "reconstructions", "Held-out digits, rebuilt")

lesson.section("4. The digits that fit worst")
error = errors["PCA, k = 30"]
worst = np.argsort(-error)[:10]
lesson.say(
    f"""These have {error[worst].mean() / np.median(error):.1f} times the median error. A row that the
    components cannot rebuild is unlike the rest, which makes reconstruction error a simple way to find
    outliers."""
)
pictures(test[worst], ["PCA, k = 30"], "worst", "The ten worst reconstructions")
lesson.finish()

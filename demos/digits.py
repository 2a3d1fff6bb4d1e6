# %% [markdown]
# # Digits: reduction as compression
#
# A picture is a row with a column for each pixel. So a component is a picture too, and we can see with our
# own eyes what k numbers keep. [Lesson 3](course/03_pca_in_ten_lines.py) explains how a row is rebuilt.

# %%
import numpy as np

from minidr import PCA, Autoencoder, datasets, plot, train_test_split
from minidr.lesson import begin, say, show, table

rng = np.random.default_rng(0)
begin()

# %% [markdown]
# ## 1. A component is a picture

# %%
mnist = datasets.load("mnist")
train, held_out, digit, _ = train_test_split(mnist.data / 255, mnist.labels["digit"], test_size=0.2)
pca = PCA().fit(train)
SHAPE = (28, 28)

# %% tags=["hide"]
say(mnist.description)
show(plot.images(train[:40], SHAPE), "samples", "Some of the training digits")
pixel_variances = train.var(axis=0, ddof=1)
a, b = np.argsort(-pixel_variances)[:2]
views = {
    "Two pixels": {f"pixel {a}": train[:, a], f"pixel {b}": train[:, b]},
    "Two components": PCA(2).fit(train),
}
show(plot.embeddings(views, {"digit": digit}, X=train), "pixels_and_components")
show(plot.images(pca.components_[:20], SHAPE, signed=True), "components", "The first components")
say(f"""The two most variable pixels hold {pixel_variances[[a, b]].sum() / pca.total_variance_:.1%} of the variance.
    Two components, each a linear combination of all the pixels, hold
    {pca.explained_variance_ratio_[:2].sum():.1%}, and
    {PCA(0.95).fit(train).n_components_} hold 95%. Every digit is the mean picture plus so much of each component,
    which adds ink where it has one colour and removes it where it has the other.""")

# %% [markdown]
# ## 2. Rebuilding unseen digits from k numbers

# %%
models = {f"PCA, k = {k}": PCA(k).fit(train) for k in (2, 10, 30, 100)}
models["Autoencoder, k = 10"] = Autoencoder(10, epochs=25).fit(train)
errors = {name: model.reconstruction_error(held_out) for name, model in models.items()}


# %% tags=["hide"]
def show_rebuilt(rows, names, file, title):
    rebuilt = [models[name].inverse_transform(models[name].transform(rows)).clip(0, 1) for name in names]
    show(plot.images(np.vstack([rows, *rebuilt]), SHAPE, names=["original", *names]), file, title)


table([[error.mean()] for error in errors.values()], errors, ["mean squared error"], ".4f")
show_rebuilt(held_out[:10], list(models), "reconstructions", "Held-out digits, rebuilt")
network_error = errors["Autoencoder, k = 10"].mean()
kept = np.cumsum(pca.transform(held_out) ** 2, axis=1).mean(axis=0)
pca_errors = np.mean((held_out - pca.mean_) ** 2) - kept / held_out.shape[1]  # at k = 1, 2, ...
equal_k = 1 + np.argmax(pca_errors < network_error)
say(f"""With the same ten numbers, the autoencoder has {network_error / errors["PCA, k = 10"].mean():.2f} times
    PCA's error, and PCA needs {equal_k} to do as well. [Lesson 18](course/18_bend_it.py) tests whether such a
    gain is real. But the model must be stored too. The network has
    {models["Autoencoder, k = 10"].n_parameters_:,} weights, where PCA's {equal_k} components and mean come
    to {(equal_k + 1) * train.shape[1]:,} numbers.""")

# %% [markdown]
# ## 3. Does a bad fit mean a strange row?
#
# A row that the components cannot rebuild is unlike the training rows, which suggests a way to find
# outliers. Set an alarm that goes off for the worst-fitting twentieth of ordinary digits. Then spoil the
# digits in several ways, and count the alarms.

# %%
model = models["PCA, k = 30"]
limit = np.quantile(errors["PCA, k = 30"], 0.95)
pictures = held_out.reshape(-1, *SHAPE)
spoiled = {
    "as they are": pictures,
    "pixels shuffled": rng.permuted(held_out, axis=1),
    "on their side": np.rot90(pictures, axes=(1, 2)),
    "upside down": np.rot90(pictures, 2, axes=(1, 2)),
    "blank": np.zeros_like(pictures),
}
alarms = {
    name: np.mean(model.reconstruction_error(rows.reshape(held_out.shape)) > limit)
    for name, rows in spoiled.items()
}

# %% tags=["hide"]
table([[share] for share in alarms.values()], alarms, ["alarms"], ".0%")
error = errors["PCA, k = 30"]
show_rebuilt(held_out[np.argsort(-error)[:10]], ["PCA, k = 30"], "worst", "The real digits that fit worst")
say(f"""The alarm catches {alarms["pixels shuffled"]:.0%} of the scrambled pictures, but {alarms["blank"]:.0%} of the
    blank ones, which are no digits at all. It finds rows that lie far from the subspace, and misses strange
    rows that lie close to it. Among real digits it partly counts ink: the error correlates
    {np.corrcoef(error, held_out.sum(axis=1))[0, 1]:.2f} with the sum of the pixels.""")

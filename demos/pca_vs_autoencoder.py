# %% [markdown]
# # PCA against an autoencoder: a fair contest on a small table
#
# [Lesson 18](course/18_bend_it.py) shows that a network can follow a curve that PCA cannot. Most real tables
# are small and only slightly bent. Is a network worth having there, and how sure can we be?

# %%
import numpy as np

from minidr import PCA, Autoencoder, compare, datasets, plot
from minidr.lesson import as_matrix, begin, panels, say, show, table
from minidr.plot.colors import RED

begin()

# %% [markdown]
# ## 1. The usual comparison
#
# Scale each column from 0 to 1. Train a small network for a long time, and set its error beside PCA's.

# %%
athletes = datasets.load("athletes")
X = as_matrix(athletes.data)


def small_network(k):
    return Autoencoder(
        k, hidden=(6,), activation="tanh", code_activation="tanh", start="random", scale="minmax",
        epochs=1000, batch_size=64, learning_rate=0.005, validation_fraction=0,
    )  # fmt: skip


pcas = {k: PCA(k, scale="minmax").fit(X) for k in (1, 2, 3)}
networks = {k: small_network(k).fit(X) for k in pcas}

# %% tags=["hide"]
say(athletes.description)
errors = np.array([[model.reconstruction_error(X).mean() for model in (pcas[k], networks[k])] for k in pcas])
rows = [[*pair, networks[k].n_parameters_] for k, pair in zip(pcas, errors)]
table(rows, [f"k = {k}" for k in pcas], ["PCA's error", "network's error", "network's weights"], ".4f")
sex = {"sex": athletes.labels["sex"]}
show(plot.embeddings({"PCA": pcas[2], "The small network": networks[2]}, sex, X=X), "scores")
say(f"""The network wins {np.sum(errors[:, 1] < errors[:, 0])} times out of {len(errors)}. But it has
    {networks[2].n_parameters_} weights at k = 2, for only {len(X)} athletes, and it is being judged on the rows
    that it learnt from.""")

# %% [markdown]
# ## 2. Rows that neither has seen
#
# minidr's `compare` fits every model on the same rows, and judges it on the rest. The rest are few here, so
# one split may be luck. We make several.

# %%
models = {
    "PCA": PCA(scale="minmax"),
    "small network": small_network(1),
    "default network": Autoencoder(scale="minmax"),
}
sizes = [1, 2, 3, 5]
splits = [compare(models, X, n_components=sizes, random_state=seed) for seed in range(5)]

# %% tags=["hide"]
held_out = {name: np.array([s["error"][s["model"] == name] for s in splits]) for name in models}
ratios = held_out["small network"] / held_out["PCA"]  # (splits, sizes)
say("The small network's held-out error, as a multiple of PCA's:")
names = [f"split {i + 1}" for i in range(len(splits))]
table([*ratios, ratios.mean(axis=0)], [*names, "mean"], [f"k = {k}" for k in sizes])
average = splits[0]
for measure in ("error", "training_error"):
    average[measure] = np.mean([split[measure] for split in splits], axis=0)
show(plot.error_curves(average), "error", f"The mean of {len(splits)} splits")
wins = (ratios < 1).sum(axis=0)
default = held_out["default network"] / held_out["PCA"]
say(f"""With one number for each athlete, the network wins {wins[0]} of the {len(splits)} splits. With {sizes[-1]},
    it wins {wins[-1]}. The splits share rows, so they are not separate trials, but a gain that changes sign
    between them is not one to report.

    minidr's default network starts as PCA, and uses denoising and weight decay against over-fitting. This is its
    mean held-out error, as a multiple of PCA's:""")
table([default.mean(axis=0)], ["default network"], [f"k = {k}" for k in sizes])
say("""A lower error does not prove that the data are curved. A bent surface comes closer to every part of a
    cloud, even a cloud of pure noise. [Lesson 18](course/18_bend_it.py) has the test for that.""")

# %% [markdown]
# ## 3. What did it find?
#
# With k = 1, everything that a model can rebuild lies on one path. Decode a range of latent values, and draw that
# path on PCA's plane.

# %%
codes = networks[1].transform(X)
path = networks[1].inverse_transform(np.linspace(codes.min(), codes.max(), 200)[:, None])

# %% tags=["hide"]
ax = panels(size=(7, 4.8))
plot.scores(pcas[2], X, sex, ax=ax)
ax.plot(*pcas[2].transform(path).T, color=RED, linewidth=2)
ax.axhline(0, color="black", linestyle="--", linewidth=1)
show(ax, "path", "One number for each athlete: PCA's line (dashed) and the network's curve")
say(f"""The curve runs through the women and then through the men, and so reaches part of what a second
    straight axis would hold. Even on the training rows, its error of {errors[0, 1]:.4f} is well above the
    {errors[1, 0]:.4f} of two components. So on this table, a network is worth having if the number of dimensions is
    fixed. Otherwise add a component, which needs no training and is easier to interpret.""")

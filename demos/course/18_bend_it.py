# %% [markdown]
# # 18. Bend it
#
# After this lesson you will be able to:
#
# - recognise a local minimum and overfitting in an autoencoder;
# - restrain a network with dropout or early stopping;
# - test a network on hidden values, before you claim that it has found something that PCA missed.
#
# Your network followed an arch. But it also beat PCA on pure noise. If a network can bend to fit anything,
# how shall we know that it has found something real?

# %%
from copy import copy

import numpy as np

from minidr import PCA, Autoencoder, compare, datasets, plot
from minidr.lesson import animate, as_matrix, begin, panels, say, show, table
from minidr.maths.neural import autoencoder
from minidr.maths.neural.layers import ReLU
from minidr.maths.neural.losses import mse
from minidr.maths.neural.optimizers import Adam
from minidr.maths.neural.training import one_step
from minidr.plot.colors import BLUE, GREY, RED

begin()
rng = np.random.default_rng(0)

# %% [markdown]
# ## A spiral
#
# A curve or curved surface that the rows lie near is called a *manifold*. A spiral is a harder one than an
# arch, so the encoder and the decoder each get two hidden layers of 32 units. There is still one latent
# variable.
#
# To save writing a longer backward pass, we use minidr's version of the pieces that you wrote.
# [`stack`](../../minidr/maths/neural/autoencoder.py) chains dense layers with an activation function
# between each two. [`one_step`](../../minidr/maths/neural/training.py) makes a forward pass and a backward
# pass, and lets Adam move the weights. `autoencoder.Autoencoder` is the bare network, which we train
# ourselves. The `Autoencoder` of lesson 16 builds one of these and trains it for you.
#
# To see what the decoder has learnt, we feed it every latent value from the lowest to the highest, and draw
# what comes out.
#
# > **Predict.** The network is never told the order of the points along the spiral. Will its curve run from
# > one end to the other?


# %%
def make_spiral(turns):
    angle = 2 * np.pi * np.sqrt(np.sort(rng.uniform(0.15**2, turns**2, 200)))
    Z = 0.3 * np.column_stack([angle * np.cos(angle), angle * np.sin(angle)])
    Z += rng.normal(0, 0.05, Z.shape)
    return Z - Z.mean(axis=0)


def train(Z, widths, seed, rate, measure, dropout=0.0):
    """Take 1,000 steps. Return a list of what `measure(network)` gives at the start, and after each step."""
    rng = np.random.default_rng(seed)
    encoder = autoencoder.stack(widths, ReLU, dropout)  # `widths` runs from the table to the bottleneck
    decoder = autoencoder.stack(widths[::-1], ReLU, dropout)
    network = autoencoder.Autoencoder(encoder, decoder, mse)
    autoencoder.start_at_random(network, rng)
    optimiser = Adam(network.weights, rate)
    history = [measure(network)]
    for _ in range(1000):
        one_step(network, optimiser, Z, Z, rng)
        history.append(measure(network))
    return history


def train_on_spiral(Z, seed):
    def snapshot(network):
        """The rows' latent values, the decoder's curve, and the loss."""
        latent = network.encoder.forward(Z)[:, 0]
        curve = network.decoder.forward(np.linspace(latent.min(), latent.max(), 300)[:, None])
        return latent, curve, network.forward(Z, Z).mean()

    return train(Z, [2, 32, 32, 1], seed, rate=0.005, measure=snapshot)


spiral = make_spiral(turns=1.125)
film = train_on_spiral(spiral, seed=0)
line_loss = PCA(1).fit(spiral).reconstruction_error(spiral).mean()

# %% tags=["hide"]
moments = sorted(set(np.geomspace(3, 1000, 40).round().astype(int)))
left, right = panels(1, 2, (9, 4))
left.scatter(*spiral.T, s=9, color=GREY)
left.axline((0, 0), PCA(1).fit(spiral).components_[0], color="black", linestyle=":", linewidth=1)
(drawn,) = left.plot([], [], color=RED, linewidth=2)
left.set(
    xlabel="first variable", ylabel="second variable", xlim=(-2.2, 1.9), ylim=(-1.8, 2.3), aspect="equal"
)
right.axhline(line_loss, color="black", linestyle=":", linewidth=1, label="PCA")
(falling,) = right.loglog([], [], color=RED, label="the network")
right.set(xlabel="step", ylabel="loss", xlim=(3, 1100), ylim=(5e-4, 2))
right.legend(frameon=False, loc="lower left")


def bend_to(step):
    drawn.set_data(*film[step][1].T)
    so_far = [moment for moment in moments if moment <= step]
    falling.set_data(so_far, [film[moment][2] for moment in so_far])
    left.set_title(f"The decoder's curve at step {step}")


animate(
    left,
    "bending",
    bend_to,
    moments + [1000] * 10,
    fps=6,
    alt="A curve stretches and settles on a spiral, while its loss falls.",
)
say(f"""The curve stretches out, bends, and settles on the spiral. Its loss ends at {film[1000][2]:.4f}, against
    PCA's {line_loss:.4f}.""")

# %% [markdown]
# It does not always go so well. Here is a longer spiral, from four random starts, with each point coloured
# by its latent value.

# %%
longer = make_spiral(turns=1.3)
attempts = [train_on_spiral(longer, seed)[-1] for seed in range(4)]  # the last snapshot of each

# %% tags=["hide"]
axes = panels(1, 4, (10, 2.9), sharex=True, sharey=True)
n_torn = 0
for ax, (latent, curve, loss) in zip(axes, attempts):
    ranks = latent.argsort().argsort()
    is_torn = abs(np.diff(ranks)).max() > 50  # neighbours on the spiral are far apart in the latent space
    n_torn += is_torn
    dots = ax.scatter(*longer.T, c=ranks, s=12)
    ax.plot(*curve.T, color=RED, linewidth=1.5)
    ax.set(title=f"loss {loss:.4f}" + (", torn" if is_torn else ""), aspect="equal", xlabel="first variable")
axes[0].set_ylabel("second variable")
ax.figure.colorbar(
    dots,
    ax=axes,
    shrink=0.6,
    ticks=[0, 199],
    format=lambda rank, _: "high" if rank else "low",
    label="latent value",
)
show(axes, "starts", alt="Four fits to a longer spiral. Some leap across the space between its arms.")
say(f"""In {n_torn} of the 4 the spiral is torn: the curve covers one stretch, leaps across empty space, and
    covers another. The loss can still be small. Yet neighbours at the tear are far apart in the latent space, and
    the latent values in the leap decode to points like none in the data. To mend it, the curve would have to let go
    of points that it already fits, so the loss would rise before it fell. Such a trap is called a *local minimum*.
    The SVD has no such traps.
    **Train more than once, and look.**""")

# %% [markdown]
# ## Too much freedom
#
# Now for real data: the 24 tests of lesson 4, reduced to two numbers. We train on half of the pupils, and
# hold out the other half, whom the network never sees.
#
# We also try *regularisation*, which means any way of making a model prefer simple answers. Ours is
# *dropout*. At each training step, [`Dropout`](../../minidr/maths/neural/layers.py) sets a random share of
# the hidden units to zero, so that the network cannot rely on any delicate arrangement of them.
#
# > **Predict.** On the training pupils, the network will beat PCA easily. What will it do on the others?

# %%
tests = rng.permutation(as_matrix(datasets.load("holzinger_swineford").data))
tests = (tests - tests[:150].mean(axis=0)) / tests[:150].std(axis=0, ddof=1)  # as lesson 7 advises
seen, unseen = tests[:150], tests[150:]


def both_losses(network):
    return network.forward(seen, seen).mean(), network.forward(unseen, unseen).mean()


curves = {}
for dropout in (0.0, 0.4):
    history = train(seen, [24, 64, 64, 2], seed=0, rate=0.003, measure=both_losses, dropout=dropout)
    curves[dropout] = np.array(history)  # (1001, 2)

plane = PCA(2).fit(seen)
plane_losses = [plane.reconstruction_error(Z).mean() for Z in (seen, unseen)]
results = {"PCA": plane_losses, "network": curves[0.0][-1], "network with dropout": curves[0.4][-1]}
table(results.values(), results, ["training rows", "held-out rows"], ".3f")

# %% tags=["hide"]
axes = panels(1, 2, (9, 3.6), sharey=True)
for side, (ax, title) in enumerate(zip(axes, ("Training rows", "Held-out rows"))):
    ax.plot(curves[0.0][:, side], color=RED, label="network")
    ax.plot(curves[0.4][:, side], color=BLUE, label="network with dropout")
    ax.axhline(plane_losses[side], color="black", linestyle=":", label="PCA")
    ax.set(title=title, xlabel="step", ylim=(0, 1.05 * curves[0.0].max()))
axes[0].set_ylabel("loss")
axes[0].legend(frameon=False)
show(axes, "overfitting", alt="Without dropout, the loss falls on training rows and rises on held-out rows.")
say(f"""Judged on the left, the network has cut PCA's error by {1 - curves[0.0][-1, 0] / plane_losses[0]:.0%}.
    Judged on the right, it has added {curves[0.0][-1, 1] / plane_losses[1] - 1:.0%}. Its surface has twisted to pass
    near each training pupil, noise included, and the twists are no use for anyone else. This is *overfitting*.

    Dropout prevents most of it. So would *early stopping*: keep the weights from the step at which the held-out
    loss was lowest, here step {curves[0.0][:, 1].argmin()}. But even that lowest loss, {curves[0.0][:, 1].min():.3f},
    is no gain on PCA's {plane_losses[1]:.3f}. Regularisation can limit overfitting. It cannot give
    the network a curve to find.""")

# %% [markdown]
# ## Is the gain real?
#
# minidr's `Autoencoder` has regularisation built in. It
# [starts as PCA](../../minidr/maths/neural/pca_start.py). It learns to remove noise that is added to its
# inputs, which is called *denoising*. And it shrinks its weights a little as it goes, which is called
# *weight decay*. [`regularisation.py`](../../minidr/maths/neural/regularisation.py) explains both.
#
# Has such a network found anything that PCA missed? Held-out rows protect us from overfitting, but lesson 17
# showed that they are not enough. A winding line comes near to every part of a cloud, as a crumpled sheet
# comes near to every part of a box. So we also ask the network to guess values that it cannot see:
#
# - Hide one value of a held-out row, and guess it from the others by PCA, as in lesson 8.
# - Pass the completed row once through the network, and read that value from the output. This is `fill`.
# - Do so for each value in turn, and divide the squared error by that of guessing the column's mean.
#
# The result is the *hidden-value error*. It is 1 for a model that knows nothing about how the columns go
# together, and no bending can bring it below 1 on noise. minidr's `compare` fits each model on the same rows,
# and reports both kinds of error on the rest. It also gives a *standard error*, which says how much the
# result would typically change with other held-out rows. Ignore a difference of less than two of those.
#
# We try a curve in five dimensions, the 24 tests, and handwritten digits. There are two controls. One is a
# normal cloud with the curve's covariances, which has relations but no bend. The other is four unrelated,
# skewed variables, which have no relations at all.
#
# > **Predict.** On which will the network cut PCA's reconstruction error by more: the digits, or that noise?

# %%
t = rng.uniform(-1, 1, (600, 1))
curve = np.hstack([2 * t, t**2, t**3, np.sin(3 * t), np.cos(3 * t)]) + rng.normal(0, 0.05, (600, 5))
pixels = datasets.load("mnist").data[:3000] / 255
digits = pixels.reshape(-1, 14, 2, 14, 2).mean(axis=(2, 4)).reshape(-1, 196)  # half the size, for speed


def contest(X, k):
    """The network's reconstruction error over PCA's; both hidden-value errors; and the larger standard error."""
    result = compare([PCA(k), Autoencoder(k)], X, test_size=0.5)
    return [result["error"][1] / result["error"][0], *result["hidden_error"], result["hidden_error_se"].max()]


contests = {
    "skewed noise": contest(rng.exponential(size=(2000, 4)), k=2),
    "normal cloud": contest(rng.multivariate_normal(np.zeros(5), np.cov(curve.T), 600), k=1),
    "curve": contest(curve, k=1),
    "24 tests": contest(tests, k=2),
    "digits": contest(digits, k=2),
    "spiral": contest(spiral, k=1),
}
columns = ["reconstruction: network / PCA", "hidden: PCA", "hidden: network", "standard error"]
table(contests.values(), contests, columns)

# %% tags=["hide"]
gains = {name: 1 - row[0] for name, row in contests.items()}
say(f"""On **pure noise**, the network cuts the reconstruction error by {gains["skewed noise"]:.0%}. That is more
    than its {gains["digits"]:.0%} on the digits. It has bent itself to the shape of the cloud, but there was nothing
    to learn about how one column depends on another. The hidden values show that at once: it guesses them worse
    than the mean does.

    In the normal cloud and the 24 tests, both models beat the mean, and neither clearly beats the other. Those
    tables have relations, but bending adds nothing. Only on the curve and the digits does the network guess
    clearly better. Here is what that looks like.""")
sample, fits = digits[1::2][:12], [model.fit(digits[::2]) for model in (PCA(2), Autoencoder(2))]
rebuilt = [fit.inverse_transform(fit.transform(sample)).clip(0, 1) for fit in fits]
ax = panels(size=(8.6, 2.2))
plot.images(
    np.vstack([sample, *rebuilt]), (14, 14), per_row=12, names=["held out", "PCA", "autoencoder"], ax=ax
)
show(
    ax,
    "digits",
    "Digits reconstructed from two numbers",
    alt="Twelve digits, and their reconstructions by PCA and by an autoencoder.",
)

# %% [markdown]
# **A lower reconstruction error than PCA's is no evidence of anything. A clearly lower hidden-value error
# shows that the network has found a real relation, which PCA misses with the same $k$.** That may be a curve,
# or clusters, or just a further straight axis that the network reaches by winding. So draw the data, and try
# PCA with a larger $k$ too.
#
# The test can miss a real curve, though, and the spiral shows how. A vertical line crosses it in several
# places, so one variable does not say where on it a point lies. The network picks one of its arms, and often
# the wrong one. The test needs enough columns for the rest of a row to give a value away.
#
# ## A close contest
#
# Most real tables are small, and only slightly bent. Take the athletes of lesson 3, and make the comparison
# that is most often published. Scale each column from 0 to 1, train a small network for a long time, and set
# its error beside PCA's.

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
errors = np.array([[model.reconstruction_error(X).mean() for model in (pcas[k], networks[k])] for k in pcas])
table(errors, [f"k = {k}" for k in pcas], ["PCA's error", "the network's"], ".4f")

# %% tags=["hide"]
sex = {"sex": athletes.labels["sex"]}
axes = plot.embeddings({"PCA": pcas[2], "The small network": networks[2]}, sex, X=X)
show(axes, "athletes", alt="Both PCA and the small network separate the women from the men.")
say(f"""The network wins {np.sum(errors[:, 1] < errors[:, 0])} times out of {len(errors)}. But at k = 2 it has
    {networks[2].n_parameters_} weights for only {len(X)} athletes, and it is being judged on the rows that it learnt
    from. So let `compare` judge. Its held-out rows are few here, so we try five different splits.""")

# %%
models = {
    "PCA": PCA(scale="minmax"),
    "small network": small_network(1),
    "default network": Autoencoder(scale="minmax"),
}
sizes = [1, 2, 3, 5]
splits = [compare(models, X, n_components=sizes, random_state=seed) for seed in range(5)]


def over_pca(name, measure):
    """This model's error divided by PCA's, (splits, sizes)."""
    return np.array(
        [split[measure][split["model"] == name] / split[measure][split["model"] == "PCA"] for split in splits]
    )


for title, measure in {"reconstruction error": "error", "hidden-value error": "hidden_error"}.items():
    rows = {}
    for name in ("small network", "default network"):
        rows[f"{name}, over PCA's"] = over_pca(name, measure).mean(axis=0)
        rows[f"splits that the {name} wins"] = np.sum(over_pca(name, measure) < 1, axis=0)
    print(f"held-out {title}")
    table(rows.values(), rows, [f"k = {k}" for k in sizes])

# %% tags=["hide"]
average = copy(splits[0])
for measure in ("error", "training_error", "hidden_error", "hidden_error_se"):
    average[measure] = np.mean([split[measure] for split in splits], axis=0)
axes = panels(1, 2, (11.5, 4))
plot.error_curves(average, ax=axes[0])
plot.error_curves(average, measure="hidden_error", ax=axes[1])
show(
    axes,
    "contest",
    "The mean of five splits",
    alt="The networks lead PCA with one latent variable, and lose that lead with more.",
)

# %% [markdown]
# With one number for each athlete, both networks lead on hidden values, but only the default one by more than
# two standard errors. (The splits share rows, so five wins are not five separate trials.) With two or three
# numbers they still reconstruct better, but neither has a clear lead on hidden values. With five, PCA is ahead
# on both counts. Notice too that PCA with two components guesses better than either network does with one.
#
# What did the network find? With $k = 1$, everything that it can rebuild lies on one path. Decode a range of
# latent values, and draw that path on PCA's plane.

# %%
latent_values = networks[1].transform(X)
path = networks[1].inverse_transform(np.linspace(latent_values.min(), latent_values.max(), 200)[:, None])

# %% tags=["hide"]
ax = panels(size=(7, 4.8))
plot.scores(pcas[2], X, sex, ax=ax)
ax.plot(*pcas[2].transform(path).T, color=RED, linewidth=2)
ax.axhline(0, color="black", linestyle="--", linewidth=1)
show(
    ax,
    "path",
    "One number for each athlete: PCA's line (dashed) and the network's curve",
    alt="The network's curve winds through the women, and then through the men.",
)
say(f"""The curve runs through the women and then through the men, and so reaches part of what a second
    straight axis would hold. Even on the training rows, its error of {errors[0, 1]:.4f} is well above the
    {errors[1, 0]:.4f} of two components. So on this table a network is worth having only if the number of dimensions
    is fixed. Otherwise add a component, which needs no training and is easier to interpret.""")

# %% [markdown]
# ## Play with it
#
# Run `make play` in the project's folder. In [Draw a curve](../../demos/play/draw_a_curve.py), an
# autoencoder learns your drawing while you watch. Set the width, the noise and the learning rate, and try
# to make it tear, and then overfit.
#
# ![An autoencoder settles on a curve drawn by hand.](../../docs/images/play_draw_a_curve.gif)
#
# In [Explore a latent space](../../demos/play/latent_digits.py) you move through a latent space of digits,
# and see what the decoder draws at each point, beside what PCA draws.
#
# ![The decoded digit changes across the latent space.](../../docs/images/play_latent_digits.gif)
#
# ## Your turn
#
# A manifold can be found only if there are enough rows to show it. Call `contest(digits[:n], k=2)` with
# $n = 1000$, then 400, and then 100. Write down your guess first: at what size does the network's lead on
# hidden values fall below two standard errors? Then try `rng.permuted(digits[:1000], axis=0)`. What do you
# expect of both hidden-value errors, once each pixel has been shuffled?
#
# ## Questions
#
# **1.** The points lie on a complete circle. Can an autoencoder with one latent variable reconstruct them
# all?
#
# <details><summary>Answer</summary>
#
# Nearly, but it must tear the circle somewhere. The encoder is continuous, so as you go once round, the
# latent value must come back to where it began. It has to run back through all its values in a short
# stretch, and points in that stretch are reconstructed badly.
#
# </details>
#
# **2.** Why does a large enough network reach zero loss on any training rows, even with one latent
# variable?
#
# <details><summary>Answer</summary>
#
# A curve with enough corners can visit every row in turn, like a line that joins numbered dots. The latent
# value is then just a row's number, and the table has been stored in the weights. Nothing has been reduced.
#
# </details>
#
# **3.** You try fifty designs of network, and report the lowest held-out loss. Is that a fair estimate?
#
# <details><summary>Answer</summary>
#
# No. The held-out rows chose the winner, so part of its lead is luck on those rows. It is the data leakage
# of lesson 7 again. Choose with one set of rows, the *validation set*, and report on another, the test set.
#
# </details>
#
# The case study [generative](../../demos/generative.py) continues this lesson, with networks that draw new
# digits and repair damaged ones.
#
# Next: [19. Three methods, one table](19_three_methods_one_table.py), which puts the whole course side by
# side.

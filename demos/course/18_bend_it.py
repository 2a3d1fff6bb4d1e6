# %% [markdown]
# # 18. Bend it
#
# After this lesson you will be able to:
#
# - recognise a local minimum and overfitting in an autoencoder;
# - restrain a network with dropout or early stopping;
# - compare a network's gain over PCA with its gain on a control, before you claim that the data are curved.
#
# Your network followed an arch. But it also beat PCA on pure noise. If a network can bend to fit anything,
# how shall we know that it has found something real?

# %%
import numpy as np

from minidr import PCA, Autoencoder, datasets, plot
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
# We give it the spiral, the tests, and handwritten digits, and divide its held-out error by PCA's. A ratio
# below 1 is a gain: a ratio of 0.7 is a gain of 30%.
#
# Held-out rows protect us from overfitting, but lesson 17 showed that they are not enough. So each table
# also gets controls. A control has the same size, means and covariances as the table, but is drawn at
# random from a normal distribution. It is one oval cloud, with no curve in it, and PCA does just as well on
# it as on the real table. We do not shuffle here, because shuffling would also remove the correlations that
# PCA uses. To check that this comparison works, we add two tables that are pure noise themselves.
#
# > **Predict.** Which will show the larger gain over PCA: handwritten digits, or two columns of pure noise?

# %%
pixels = datasets.load("mnist").data[:3000] / 255
digits = pixels.reshape(-1, 14, 2, 14, 2).mean(axis=(2, 4)).reshape(-1, 196)  # half the size, for speed


def error_ratio(X, model):
    """The network's error over PCA's. The even rows are for training, and the odd rows are held out."""
    straight = PCA(model.n_components).fit(X[::2]).reconstruction_error(X[1::2]).mean()
    bent = model.fit(X[::2]).reconstruction_error(X[1::2]).mean()
    return bent / straight


def control_for(X):
    return rng.multivariate_normal(X.mean(axis=0), np.cov(X.T), len(X), method="eigh")


tables = {  # each with its k
    "noise, 2 variables": (rng.normal(size=(2000, 2)), 1),
    "noise, 4 variables": (rng.normal(size=(2000, 4)), 2),
    "spiral": (spiral, 1),
    "24 tests": (tests, 2),
    "digits": (digits, 2),
}
ratios = {}
for name, (X, k) in tables.items():
    model = Autoencoder(k)
    on_controls = [error_ratio(control_for(X), model) for _ in range(2)]  # two, to see how much they vary
    ratios[name] = [error_ratio(X, model), *on_controls]
table(ratios.values(), ratios, ["the table", "control 1", "control 2"])

# %% tags=["hide"]
sample, two_axes = digits[1::2][:12], PCA(2).fit(digits[::2])
rebuilt = [fit.inverse_transform(fit.transform(sample)).clip(0, 1) for fit in (two_axes, model)]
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
gains = {name: 1 - np.array(row) for name, row in ratios.items()}
say(f"""On two columns of **pure noise**, the network gains {gains["noise, 2 variables"][0]:.0%}. That is more than
    its {gains["digits"][0]:.0%} on the digits. On four columns of noise it still gains
    {gains["noise, 4 variables"][0]:.0%}. A winding line comes near to every part of a round cloud, as a crumpled
    sheet comes near to every part of a box. How much that gains depends on the number of variables, the number of
    rows and the shape of the cloud. So no fixed gain is large enough to be evidence.

    Now read along each row. The noise tables gain about as much as their controls, so the comparison rightly finds
    nothing in them. The spiral and the digits gain far more than their controls do, so their gains are real. The 24
    tests show no gain worth having, and PCA is the better description of them.""")

# %% [markdown]
# **A lower error than PCA's is not evidence of a curve. The gain must clearly beat the gain on a control,
# on held-out rows.** Even then, it shows only that the table is not one oval cloud. The cause may be a
# curve, but it may also be clusters, skewed variables, or ratings with few values. Draw the data to find
# out which.
#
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
# A manifold can be found only if there are enough rows to show it. Call
# `error_ratio(digits[:n], Autoencoder(2))` with $n = 1000$, then 400, and then 100. Do the same for
# `control_for(digits[:n])`. Write down your guess first: at what size does the gain disappear? A ratio
# above 1 is no gain, even if the control's ratio is higher still.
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
# Next: [19. Three methods, one table](19_three_methods_one_table.py), which puts the whole course side by
# side.

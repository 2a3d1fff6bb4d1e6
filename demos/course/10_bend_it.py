# %% [markdown]
# # 10. Bend it
#
# Points along a curve need only one number each: how far along they are. PCA cannot find that number,
# because its axes are straight. Can a network? And if it can bend to fit anything, how shall we know that
# it has found something real?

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
# ## One bend, by hand
#
# Five points lie on a V. The best straight line runs across it, and loses all of the height.
#
# Now give the decoder a *hidden layer*: some columns of its own between the code and the output, each
# passed through ReLU, max(x, 0). Each such column is called a *unit*. Two are enough here, and we can set
# their weights by hand. One wakes up when the code is positive and draws the right arm. The other draws the
# left.

# %%
points = np.array([[-2, 2], [-1, 1], [0, 0], [1, 1], [2, 2]])

code = points @ np.array([[1], [0]])  # the encoder keeps the first column
hidden = np.maximum(code @ np.array([[1, -1]]), 0)
output = hidden @ np.array([[1, 1], [-1, 1]])  # each unit's row is the direction of its arm

line = PCA(1).fit(points)
flat = line.inverse_transform(line.transform(points))
columns = ["x₁", "x₂", "code", "unit 1", "unit 2", "network o₁", "o₂", "PCA o₁", "o₂"]
table(np.hstack([points, code, hidden, output, flat]), columns=columns, form=".1f")

# %% tags=["hide"]
ax = panels(size=(5.6, 2.9))
ax.plot(*flat.T, ":", color="black", label="PCA's line")
ax.plot(*output[2:].T, color=RED, linewidth=2, label="unit 1")
ax.plot(*output[:3].T, color=BLUE, linewidth=2, label="unit 2")
ax.scatter(*points.T, color="black", zorder=3)
ax.set(xlabel="x₁", ylabel="x₂", aspect="equal", xticks=range(-2, 3), yticks=range(3))
ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
show(ax, "hinge")

# %% [markdown]
# The network rebuilds every point exactly, from one number. **Each ReLU unit adds a hinge to the decoder's
# line**, and with enough hinges it can follow any curve.
#
# ## A spiral
#
# For a harder shape we let training place the hinges. The encoder and the decoder each get two hidden
# layers of 32 units, and the code is still one number. The pieces are those of lesson 8:
# [`stack`](../../minidr/maths/neural/autoencoder.py) chains dense layers with an activation between each
# two, and [`one_step`](../../minidr/maths/neural/training.py) goes forward, goes back, and lets Adam move
# the weights. `autoencoder.Autoencoder` is the bare network, which we train ourselves. The `Autoencoder`
# of lesson 9 builds one of these and trains it for you.
#
# To see what the decoder has learnt, we feed it every code from the lowest to the highest, and draw what
# comes out.
#
# > **Predict.** The network is never told the order of the points along the spiral. Will its curve run from
# > one end to the other?


# %%
def make_spiral(turns):
    angle = 2 * np.pi * np.sqrt(np.sort(rng.uniform(0.15**2, turns**2, 200)))
    Z = 0.3 * np.column_stack([angle * np.cos(angle), angle * np.sin(angle)])
    Z += rng.normal(0, 0.05, Z.shape)
    return Z - Z.mean(axis=0)


def training(Z, widths, seed, steps, rate, dropout=0.0):
    """Train, pausing at each `yield` so that a loop can look. `widths` runs from the table to the code."""
    rng = np.random.default_rng(seed)
    encoder = autoencoder.stack(widths, ReLU, dropout)
    decoder = autoencoder.stack(widths[::-1], ReLU, dropout)
    network = autoencoder.Autoencoder(encoder, decoder, mse)
    autoencoder.start_at_random(network, rng)
    optimiser = Adam(network.weights, rate)
    yield network
    for _ in range(steps):
        one_step(network, optimiser, Z, Z, rng)
        yield network


def snapshot(network, Z):
    """The rows' codes, the decoder's curve, and the loss."""
    codes = network.encoder.forward(Z)[:, 0]
    curve = network.decoder.forward(np.linspace(codes.min(), codes.max(), 300)[:, None])
    return codes, curve, network.forward(Z, Z).mean()


spiral = make_spiral(turns=1.125)
moments = np.geomspace(3, 1000, 40).round()
run = training(spiral, [2, 32, 32, 1], seed=0, steps=1000, rate=0.005)
film = {step: snapshot(network, spiral) for step, network in enumerate(run) if step in moments}
line_loss = PCA(1).fit(spiral).reconstruction_error(spiral).mean()

# %% tags=["hide"]
left, right = panels(1, 2, (9, 4))
left.scatter(*spiral.T, s=9, color=GREY)
left.axline((0, 0), PCA(1).fit(spiral).components_[0], color="black", linestyle=":", linewidth=1)
(drawn,) = left.plot([], [], color=RED, linewidth=2)
left.set(xlabel="first column", ylabel="second column", xlim=(-2.2, 1.9), ylim=(-1.8, 2.3), aspect="equal")
right.axhline(line_loss, color="black", linestyle=":", linewidth=1, label="PCA")
(falling,) = right.loglog([], [], color=RED, label="the network")
right.set(xlabel="step", ylabel="loss", xlim=(3, 1100), ylim=(5e-4, 2))
right.legend(frameon=False, loc="lower left")


def bend_to(step):
    drawn.set_data(*film[step][1].T)
    so_far = [moment for moment in film if moment <= step]
    falling.set_data(so_far, [film[moment][2] for moment in so_far])
    left.set_title(f"The decoder's curve at step {step}")


animate(left, "bending", bend_to, list(film) + [1000] * 10, fps=6)
say(f"""The curve stretches out, bends, and settles on the spiral. Its loss ends at {film[1000][2]:.4f}, against
    PCA's {line_loss:.4f}.""")

# %% [markdown]
# It does not always go so well. Here is a longer spiral, from four random starts, with each point coloured
# by its code.

# %%
longer, attempts = make_spiral(turns=1.3), []
for seed in range(4):
    *_, network = training(longer, [2, 32, 32, 1], seed, steps=1000, rate=0.005)  # keep only the last
    attempts.append(snapshot(network, longer))

# %% tags=["hide"]
axes = panels(1, 4, (10, 2.9), sharex=True, sharey=True)
n_torn = 0
for ax, (codes, curve, loss) in zip(axes, attempts):
    ranks = codes.argsort().argsort()
    is_torn = abs(np.diff(ranks)).max() > 50  # neighbours on the spiral are far apart in code
    n_torn += is_torn
    dots = ax.scatter(*longer.T, c=ranks, s=12)
    ax.plot(*curve.T, color=RED, linewidth=1.5)
    ax.set(title=f"loss {loss:.4f}" + (", torn" if is_torn else ""), aspect="equal", xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
ax.figure.colorbar(
    dots, ax=axes, shrink=0.6, ticks=[0, 199], format=lambda rank, _: "high" if rank else "low", label="code"
)
show(axes, "starts")
say(f"""In {n_torn} of the 4 the spiral is torn: the curve covers one stretch, leaps across empty space, and
    covers another. The loss can still be small. Yet neighbours at the tear get very different codes, and codes in
    the leap decode to points like none in the data. To mend it, the curve would have to let go of points that it
    already fits, so the loss would rise before it fell. Such a trap is called a *local minimum*, and it is the
    price of leaving the SVD behind.
    **Train more than once, and look.**""")

# %% [markdown]
# ## Too much freedom
#
# Now for real data: the 24 tests of lesson 4, reduced to two numbers. We train on half of the pupils, and
# hold out the other half, whom the network never sees.
#
# We also try a well-known restraint, [`Dropout`](../../minidr/maths/neural/layers.py). At each training
# step it silences a random share of the hidden units, so that the network cannot rely on any delicate
# arrangement of them.
#
# > **Predict.** On the training pupils, the network will beat PCA easily. What will it do on the others?

# %%
tests = rng.permutation(as_matrix(datasets.load("holzinger_swineford").data))
tests = (tests - tests[:150].mean(axis=0)) / tests[:150].std(axis=0, ddof=1)  # as lesson 5 advises
seen, unseen = tests[:150], tests[150:]

curves = {}
for dropout in (0.0, 0.4):
    run = training(seen, [24, 64, 64, 2], seed=0, steps=1000, rate=0.003, dropout=dropout)
    curves[dropout] = np.array([[net.forward(Z, Z).mean() for Z in (seen, unseen)] for net in run])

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
show(axes, "overfitting")
say(f"""Judged on the left, the network has cut PCA's error by {1 - curves[0.0][-1, 0] / plane_losses[0]:.0%}.
    Judged on the right, it has added {curves[0.0][-1, 1] / plane_losses[1] - 1:.0%}. Its surface has twisted to pass
    near each training pupil, luck and all, and the twists are no use for anyone else. This is *over-fitting*.

    Dropout holds most of it off. So would *early stopping*: keep the weights from the step at which the held-out
    loss was lowest, here step {curves[0.0][:, 1].argmin()}. But even that lowest loss, {curves[0.0][:, 1].min():.3f},
    is no gain on PCA's {plane_losses[1]:.3f}. Restraint can stop a network from inventing a curve. It cannot
    give it one to find.""")

# %% [markdown]
# ## When does bending pay?
#
# minidr's `Autoencoder` has early stopping built in. It
# [starts as PCA](../../minidr/maths/neural/pca_start.py), sets some training rows aside, and with
# [`keep_best`](../../minidr/maths/neural/early_stopping.py) keeps the weights that did best on those. We
# give it the spiral, the tests, and handwritten digits, and judge it on rows that played no part in any of
# that.
#
# The last table is a control. It has the digits' means and covariances and nothing else: it is one oval
# cloud, drawn at random from a normal distribution. It shows what a network can gain where there is no
# curve to find.

# %%
pixels = datasets.load("mnist").data / 255
digits = pixels.reshape(-1, 14, 2, 14, 2).mean(axis=(2, 4)).reshape(-1, 196)  # half the size, for speed
control = rng.multivariate_normal(digits.mean(axis=0), np.cov(digits.T), len(digits), method="eigh")


def contest(train, test, model):
    """The held-out errors of PCA and of the network, and the second over the first."""
    straight = PCA(model.n_components).fit(train).reconstruction_error(test).mean()
    bent = model.fit(train).reconstruction_error(test).mean()
    return straight, bent, bent / straight


on_digits = Autoencoder(2, epochs=30)
verdicts = {
    "spiral": contest(spiral[::2], spiral[1::2], Autoencoder(1)),
    "24 tests": contest(seen, unseen, Autoencoder(2)),
    "digits": contest(digits[:4000], digits[4000:], on_digits),
    "control": contest(control[:4000], control[4000:], Autoencoder(2, epochs=30)),
}
table(verdicts.values(), verdicts, ["PCA", "autoencoder", "ratio"], ".4f")

# %% tags=["hide"]
train, test = digits[:4000], digits[4000:]
sample, two_axes = test[:12], PCA(2).fit(train)
rebuilt = [fit.inverse_transform(fit.transform(sample)).clip(0, 1) for fit in (two_axes, on_digits)]
ax = panels(size=(8.6, 2.2))
plot.images(
    np.vstack([sample, *rebuilt]), (14, 14), per_row=12, names=["held out", "PCA", "autoencoder"], ax=ax
)
show(ax, "digits", "Digits rebuilt from two numbers")
errors = {k: PCA(k).fit(train).reconstruction_error(test).mean() for k in range(2, 12)}
needed = min(k for k, error in errors.items() if error <= verdicts["digits"][1])
say(f"""The network wins on the spiral, as ours did, and on the digits, where PCA needs {needed} axes to match its
    two. On the tests it finds nothing better than its start, and its note says so. On the control
    its ratio is {verdicts["control"][2]:.2f}. A network can gain a little even there, as a crumpled sheet
    comes nearer to all parts of a box than a flat one does.
    So a win of a few per cent is no evidence of a curve.""")

# %% [markdown]
# **A network beats PCA when the rows lie near something curved, and there are enough of them to show the
# curve.** Judged on its own training rows, it can seem to win on anything. So fit PCA first, hold out some
# rows, and make the network earn its place.
#
# ## Your turn
#
# Find out how many rows "enough" is. Call `contest(digits[:n], digits[4000:], Autoencoder(2))` with
# n = 1,000, then 200, and then 50. Write down your guess first: where does the ratio reach 1?
#
# ## Questions
#
# **1.** The points lie on a complete circle. Can an autoencoder with one code rebuild them all?
#
# <details><summary>Answer</summary>
#
# Nearly, but it must tear the circle somewhere. The encoder is continuous, so as you go once round, the
# code must come back to where it began. It has to run back through all its values in a short stretch, and
# points in that stretch are rebuilt badly.
#
# </details>
#
# **2.** Why does a large enough network reach zero loss on any training rows, even with one code?
#
# <details><summary>Answer</summary>
#
# A curve with enough hinges can visit every row in turn, like a dot-to-dot puzzle. The code is then just a
# row's number, and the table has been stored in the weights. Nothing has been reduced.
#
# </details>
#
# **3.** You try fifty designs of network, and report the lowest held-out loss. Is that a fair estimate?
#
# <details><summary>Answer</summary>
#
# No. The held-out rows chose the winner, so part of its lead is luck on those rows. It is the leak of
# lesson 5 again. Choose with one set of rows, and report on another.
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
# And [choosing a method](../../docs/choosing.md) is the place to start with a table of your own.

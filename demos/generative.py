# %% [markdown]
# # Generative models: drawing digits, and repairing them
#
# A decoder turns a code, which is a point in the latent space, into a picture. So it can draw new ones, if we
# know which codes to give it. This study builds on the autoencoders of
# [lesson 16](course/16_the_linear_autoencoder.py) and [lesson 18](course/18_bend_it.py).

# %%
import numpy as np

from minidr import PCA, VAE, Autoencoder, Imputer, datasets, plot, train_test_split
from minidr.lesson import begin, panels, say, show, standardised, table
from minidr.maths.numerics.distributions import normal_quantile
from minidr.plot.colors import GREY, RED

rng = np.random.default_rng(0)
begin()

# %% [markdown]
# ## 1. A variational autoencoder
#
# A VAE gives each row a small cloud of codes in place of a point. Its loss has a second term, the KL
# divergence, which pulls every cloud towards the standard normal. To draw a digit, we decode a random
# normal point. [`vae.py`](../minidr/maths/neural/vae.py) has the equations.

# %%
mnist = datasets.load("mnist")
train, held_out, _, digit = train_test_split(mnist.data / 255, mnist.labels["digit"], test_size=0.2)
vae = VAE(2, loss="bce", start="random", epochs=25).fit(train)
SHAPE = (28, 28)

# %% tags=["hide"]
axes = panels(1, 2, (12.5, 5.8))
plot.scores(vae, held_out, {"digit": digit}, ax=axes[0]).set_title("Held-out digits, encoded")
steps = normal_quantile(np.linspace(0.04, 0.96, 15))
grid = [(x, y) for y in steps[::-1] for x in steps]
plot.images(vae.inverse_transform(grid), SHAPE, per_row=len(steps), ax=axes[1])
ticks = np.array([0, 7, 14])
axes[1].set_xticks(14 + 28 * ticks, [f"{value:z.1f}" for value in steps[ticks]])
axes[1].set_yticks(14 + 28 * ticks, [f"{-value:z.1f}" for value in steps[ticks]])
axes[1].set(xlabel="Code1", ylabel="Code2", title="A grid of codes, decoded")
show(axes, "latent_space")
show(plot.images(vae.sample(30), SHAPE), "samples", "Digits that nobody wrote")

# %% [markdown]
# ## 2. Do the codes fill the normal?
#
# The KL term pulls, but the wish to rebuild each digit pulls back. If the codes leave holes, some random
# points will land where the decoder has had little practice. Call a point *in a hole* if its tenth-nearest
# code is twice as far away as it would be in a true normal sample. For comparison, take a plain
# autoencoder, and help it by standardising its codes.


# %%
def distance_to_tenth(points, codes):
    distances = np.linalg.norm(points[:, None] - codes, axis=2)
    return np.sort(distances, axis=1)[:, 9]


draws = rng.standard_normal((1000, 2))
usual = distance_to_tenth(draws, rng.standard_normal((len(train), 2)))
plain = Autoencoder(2, loss="bce", start="random", epochs=25).fit(train)
codes = {
    "another normal sample": rng.standard_normal((len(train), 2)),
    "VAE": vae.transform(train),
    "plain, standardised": standardised(plain.transform(train)),
}
in_hole = {name: distance_to_tenth(draws, Y) > 2 * usual for name, Y in codes.items()}

# %% tags=["hide"]
rows = [[*Y.std(axis=0), f"{in_hole[name].mean():.1%}"] for name, Y in codes.items()]
table(rows, codes, ["sd of code 1", "sd of code 2", "draws in a hole"])
axes = panels(1, 3, (11, 4), sharex=True, sharey=True)
for ax, (name, Y) in zip(axes, codes.items()):
    ax.scatter(*Y.T, s=3, color=GREY, alpha=0.5, linewidths=0)
    ax.scatter(*draws[in_hole[name]].T, s=10, color=RED, linewidths=0)
    ax.set(title=name, xlabel="Code1", xlim=(-4, 4), ylim=(-4, 4))
axes[0].set_ylabel("Code2")
show(axes, "holes", "Codes (grey), and the random draws that land in holes (red)")
say(f"""The VAE's codes are only roughly normal: their spread is {codes["VAE"].std():.1f} and not 1, and
    {in_hole["VAE"].mean():.0%} of draws land in a hole, against {in_hole["plain, standardised"].mean():.0%} for the
    plain network. The VAE's points are the centres of its clouds, so in a hole its decoder has had little
    practice, rather than none.""")

# %% [markdown]
# ## 3. The reparameterisation trick
#
# Training a VAE needs a gradient through a random draw. In miniature: y is drawn from N(μ, σ²), and we want
# the slope of the mean of y² with respect to μ, which is 2μ. One way writes y = μ + σε, and differentiates
# y². The other leaves y alone, and differentiates the log of its density.

# %%
mu, sigma, epsilon = 1.5, 0.5, rng.standard_normal(10_000)
y = mu + sigma * epsilon
through_y = 2 * y
through_density = y**2 * (y - mu) / sigma**2

# %% tags=["hide"]
rows = [[slopes.mean(), slopes.std()] for slopes in (through_y, through_density)]
table(rows, ["through y", "through the density"], ["mean", "sd"])
say(f"""Both average about {2 * mu:g}, as they should. But here the second needs
    {through_density.var() / through_y.var():.0f} times as many draws to be as precise.""")

# %% [markdown]
# ## 4. Removing noise
#
# A short code has no room for noise, so any reducer should remove some. A *denoising* autoencoder is trained
# to: it is given spoiled rows, and compared with the clean ones.

# %%
noisy = held_out + 1.5 * np.sqrt(train.var(axis=0).mean()) * rng.standard_normal(held_out.shape)
models = {
    "PCA": PCA(30),
    "plain": Autoencoder(30, noise=0, epochs=12),
    "denoising": Autoencoder(30, noise=1.5, epochs=12),
}
cleaned = {name: model.fit(train).inverse_transform(model.transform(noisy)) for name, model in models.items()}


# %% tags=["hide"]
def show_first_ten(versions, file, title):
    pictures = np.vstack([rows[:10] for rows in versions.values()]).clip(0, 1)
    show(plot.images(pictures, SHAPE, names=list(versions)), file, title)


errors = {name: np.mean((rows - held_out) ** 2) for name, rows in ({"noisy": noisy} | cleaned).items()}
table([[error] for error in errors.values()], errors, ["squared distance from the clean digits"], ".4f")
show_first_ten(
    {"clean": held_out, "noisy": noisy} | cleaned, "denoising", "Noisy digits, through three models"
)
say(f"""All three help. The plain network, which has never met noise, has {errors["plain"] / errors["PCA"]:.1f} times
    PCA's error. The denoising one has {errors["denoising"] / errors["PCA"]:.2f} times.""")

# %% [markdown]
# ## 5. Filling hidden pixels
#
# With `missing="mask"` the loss counts only the known cells, so a network can learn without ever seeing a
# whole digit. Its rivals come from [lesson 8](course/08_missing_values.py).

# %%
gappy_train, gappy = (np.where(rng.random(X.shape) < 0.4, np.nan, X) for X in (train[:1500], held_out[:500]))
filled = {
    "means": Imputer("mean").fit(gappy_train).transform(gappy),
    "neighbours": Imputer("knn").fit(gappy_train).transform(gappy),
    "network": Autoencoder(20, missing="mask", epochs=25).fit(gappy_train).fill(gappy),
}

# %% tags=["hide"]
is_hidden = np.isnan(gappy)
errors = {name: np.mean((rows - held_out[:500])[is_hidden] ** 2) for name, rows in filled.items()}
table([[error] for error in errors.values()], errors, ["squared error on the hidden pixels"], ".4f")
versions = {"true": held_out, f"{is_hidden.mean():.0%} hidden": np.where(is_hidden, 0.3, gappy)} | filled
show_first_ten(versions, "filling", "Hidden pixels, filled in")
say(f"""The network has {errors["network"] / errors["means"]:.2f} times the error of the means. But they are a weak
    rival. Against copying from the most similar digits, which takes no training, the figure is
    {errors["network"] / errors["neighbours"]:.2f}.""")

"""Generative models: a VAE that draws digits, and autoencoders that repair them."""

import numpy as np
from _lesson import Lesson

from minidr import VAE, Autoencoder, Imputer, datasets, plot, train_test_split
from minidr.maths.numerics.distributions import normal_quantile

lesson = Lesson(__doc__)
rng = np.random.default_rng(0)
mnist = datasets.load("mnist")
train, test, _, digit = train_test_split(mnist.data / 255, mnist.labels["digit"], test_size=0.2)
SHAPE = (28, 28)


def pictures(rows, file, title):
    first_ten = np.vstack([part[:10] for part in rows.values()]).clip(0, 1)
    lesson.save(plot.images(first_ten, SHAPE, names=list(rows)), file, title)


lesson.section("1. A VAE's codes fill a standard normal")
vae = VAE(2, loss="bce", start="random", epochs=40).fit(train)
codes = vae.transform(test)
lesson.say(f"""Held-out digits have codes with means {codes.mean(axis=0).round(2)} and standard deviations
    {codes.std(axis=0).round(2)}. The KL term keeps them near 0 and 1, with no holes, so any point there decodes
    to something like a digit.""")
axes = lesson.panels(1, 2, (12.5, 5.8))
plot.scores(vae, test, {"digit": digit}, ax=axes[0]).set_title("Held-out digits, encoded")
steps = normal_quantile(np.linspace(0.04, 0.96, 15))
plot.images(
    vae.inverse_transform([(x, y) for y in steps[::-1] for x in steps]), SHAPE, per_row=15, ax=axes[1]
)
ticks = np.arange(0, 15, 7)
axes[1].set_xticks(14 + 28 * ticks, [f"{value:z.1f}" for value in steps[ticks]])
axes[1].set_yticks(14 + 28 * ticks, [f"{-value:z.1f}" for value in steps[ticks]])
axes[1].set(xlabel="Code1", ylabel="Code2", title="A grid of codes, decoded")
lesson.save(axes, "latent_space")
lesson.save(plot.images(vae.sample(30), SHAPE), "samples", "Digits that nobody wrote")

lesson.section("2. The reparameterisation trick")
mu, sigma, epsilon = 1.5, 0.5, rng.standard_normal(10_000)
y = mu + sigma * epsilon
through_y, without = 2 * y, y**2 * epsilon / sigma
lesson.say(
    f"""How does the mean of y² change with μ, when y is drawn from N(μ, σ²)? The answer is 2μ = {2 * mu}.
    Writing y = μ + σε lets us differentiate through the draw: each gives 2y, with mean
    {through_y.mean():.2f} and standard deviation {through_y.std():.2f}. Without the trick we must
    differentiate the density instead. That also averages {without.mean():.2f}, but with standard deviation
    {without.std():.2f}, so it needs {without.var() / through_y.var():.0f} times as many draws."""
)

lesson.section("3. A denoising autoencoder")
noisy = test + 1.5 * np.sqrt(train.var(axis=0).mean()) * rng.standard_normal(test.shape)
rows = {"clean": test, "noisy": noisy}
for name, noise in (("plain", 0.0), ("denoising", 1.5)):
    model = Autoencoder(30, noise=noise, epochs=15).fit(train)
    rows[name] = model.inverse_transform(model.transform(noisy))
for name in ("noisy", "plain", "denoising"):
    print(f"  {name:<10} mean squared distance from the clean digits {np.mean((rows[name] - test) ** 2):.4f}")
lesson.say("Any narrow code filters noise. Training on spoiled rows teaches the network to do it on purpose.")
pictures(rows, "denoising", "Noisy digits, through two autoencoders")

lesson.section("4. Filling masked cells")
gappy_train, gappy_test = (np.where(rng.random(X.shape) < 0.4, np.nan, X) for X in (train, test))
is_hidden = np.isnan(gappy_test)
rows = {
    "true": test,
    "40% hidden": np.where(is_hidden, 0.3, test),
    "means": Imputer().fit(gappy_train).transform(gappy_test),
}
rows["masked loss"] = Autoencoder(20, missing="mask", epochs=15).fit(gappy_train).fill(gappy_test)
errors = {name: np.mean((rows[name] - test)[is_hidden] ** 2) for name in ("means", "masked loss")}
lesson.say(
    f"""This network never saw a complete digit: its loss counts only the known pixels. On the hidden ones
    its error is {errors["masked loss"]:.4f}, against {errors["means"]:.4f} for each pixel's mean."""
)
pictures(rows, "filling", "Hidden pixels, filled in")
lesson.finish()

# %% [markdown]
# # 16. The linear autoencoder
#
# After this lesson you will be able to:
#
# - name the parts of an autoencoder: the encoder, the bottleneck, the latent space and the decoder;
# - train a linear one in numpy, and explain why it finds PCA's subspace but not its axes;
# - take a gradient back through an encoder and a decoder.
#
# Give a network an odd task: its target is its own input. That would be easy, except that we make every row
# pass through a layer of only $k$ units, the *bottleneck*. Such a network is an *autoencoder*. The half
# before the bottleneck is the *encoder*, and the half after it is the *decoder*.
#
# Each of the $k$ units is a latent variable, as a principal component is. One row's $k$ values make its
# *latent vector*, which some books call its code. The space of all possible latent vectors is the
# *latent space*.
#
# The simplest autoencoder has one matrix for each half, and no activation function. $Z$ is the centred
# table, ($n$, $p$). The encoder's weights are $W_1$, ($p$, $k$), and the decoder's are $W_2$, ($k$, $p$).
# The latent vectors are the rows of $Y$, ($n$, $k$), and the output $O$, ($n$, $p$), is the reconstruction:
#
# $$Y = ZW_1 \qquad O = YW_2 \qquad \text{loss} = \text{mean of } (O - Z)^2$$

# %%
import numpy as np

from minidr import PCA, Autoencoder, datasets
from minidr.exercises import check
from minidr.lesson import as_matrix, begin, panels, say, show, standardised, table
from minidr.plot.colors import BLUE, GREY, ON_LIGHT, RED

begin()

# %% tags=["hide"]
ax = panels(size=(7.4, 3.7))
layers = [np.arange(width) - (width - 1) / 2 for width in (5, 2, 5)]
for place, (here, there) in enumerate(zip(layers, layers[1:])):
    for height in here:
        ax.plot([place, place + 1], [np.full(len(there), height), there], color="#aaaaaa", linewidth=0.9)
titles = ["input Z\np variables", "bottleneck Y\nk latent variables", "reconstruction O\np variables"]
for place, (heights, title, color) in enumerate(zip(layers, titles, (GREY, RED, GREY))):
    ax.scatter(np.full(len(heights), place), heights, s=480, color="white", edgecolor=color, lw=2.5, zorder=3)
    ax.text(place, -2.6, title, ha="center", va="top")
ax.text(0.55, 1.9, "encoder, W₁", ha="center")
ax.text(1.45, 1.9, "decoder, W₂", ha="center")
ax.set(xlim=(-0.3, 2.3), ylim=(-3.6, 2.5))
ax.axis("off")
show(ax, "autoencoder", alt="Five inputs pass through a bottleneck of two units to five outputs.")

# %% [markdown]
# PCA has this very form, with $W_1 = V$ and $W_2 = V^\top$. But the network knows nothing of variances,
# eigenvectors or orthogonal axes. It only follows the gradient downhill. Where does it end up?
#
# > **Predict.** Which of these will training find: PCA's error, PCA's axes, both or neither?
#
# ## One step by hand
#
# Take the five students of lesson 2, and $k = 1$. We start with a network that keeps the algebra mark and
# forgets geometry.
#
# The backward pass is the matrix form of the loops in lesson 14. For each dense layer, the gradient of the
# weights is the transposed input times the gradient of the output. The gradient of the input is the
# gradient of the output times the transposed weights. From the loss back to the encoder:
#
# $$dO = \frac{2(O - Z)}{n \times p} \qquad dW_2 = Y^\top dO \qquad dY = dO W_2^\top \qquad dW_1 = Z^\top dY$$

# %%
students = ["Ada", "Ben", "Cat", "Dev", "Eve"]
marks = np.array([[-3, -6], [-5, 0], [0, 0], [1, 2], [7, 4]])  # centred
W1, W2 = np.array([[1.0], [0.0]]), np.array([[1.0, 0.0]])

Y = marks @ W1
O = Y @ W2
dO = 2 * (O - marks) / marks.size
dW2 = Y.T @ dO
dY = dO @ W2.T
dW1 = marks.T @ dY

table(np.hstack([marks, Y, O, dO, dY]), students, ["z₁", "z₂", "y", "o₁", "o₂", "do₁", "do₂", "dy"], ".1f")
print("dW1 =", dW1.ravel(), "  dW2 =", dW2.ravel())
print(f"loss before {np.mean((O - marks) ** 2):.2f}")
print(f"loss after  {np.mean((marks @ (W1 - 0.02 * dW1) @ (W2 - 0.02 * dW2) - marks) ** 2):.2f}")

# %% [markdown]
# Only one derivative is not zero: that of the decoder's weight for geometry. It is negative, so the weight
# will rise. The network has noticed that students with a high latent value have more geometry than it gave
# them. It has responded to the covariance without computing it.
#
# ## The whole thing
#
# Now repeat that step, with Adam. This is a complete autoencoder in 25 lines, and it needs nothing but
# numpy.


# %%
def train(Z, k, seed, steps=2000, rate=0.01):
    rng = np.random.default_rng(seed)
    p = Z.shape[1]
    W1 = rng.normal(0, 0.3, (p, k))  # the encoder
    W2 = rng.normal(0, 0.3, (k, p))  # the decoder
    m = [np.zeros_like(W1), np.zeros_like(W2)]  # Adam's running averages
    v = [np.zeros_like(W1), np.zeros_like(W2)]
    losses = []
    for t in range(1, steps + 1):
        Y = Z @ W1  # forward
        O = Y @ W2
        losses.append(np.mean((O - Z) ** 2))

        dO = 2 * (O - Z) / Z.size  # backward
        dW2 = Y.T @ dO
        dY = dO @ W2.T
        dW1 = Z.T @ dY

        for i, (W, g) in enumerate([(W1, dW1), (W2, dW2)]):  # step
            m[i] = 0.9 * m[i] + 0.1 * g
            v[i] = 0.999 * v[i] + 0.001 * g**2
            m_hat = m[i] / (1 - 0.9**t)
            v_hat = v[i] / (1 - 0.999**t)
            W -= rate * m_hat / (np.sqrt(v_hat) + 1e-8)
    return W1, W2, losses


# %%
W1, W2, losses = train(marks, k=1, seed=0)
print("the decoder's direction:", W2[0] / np.linalg.norm(W2))
print(f"the loss: {losses[-1]:.4f}")

# %% [markdown]
# There is the line of lesson 2, (0.8, 0.6), except perhaps for its sign. The loss matches too. PCA lost a
# variance of 5, which is a sum of squares of $5 \times (n - 1) = 20$, and over ten cells that is a mean of
# 2. From here on, the reconstruction error is such a mean over the cells. minidr's `reconstruction_error`
# gives it for each row.
#
# ## The same error
#
# With one axis there was little room to differ. So take the athletes of lesson 3, keep two numbers of their
# eleven, and train from three random starts.

# %%
athletes = datasets.load("athletes")
Z = standardised(as_matrix(athletes.data))
runs = {f"start {seed}": train(Z, k=2, seed=seed) for seed in (1, 2, 3)}

pca = PCA(2).fit(Z)
pca_loss = pca.reconstruction_error(Z).mean()

# %% tags=["hide"]
ax = panels(size=(6.4, 3.6))
for color, (name, (_, _, losses)) in zip(ON_LIGHT, runs.items()):
    ax.semilogx(range(1, len(losses) + 1), losses, color=color, label=name)
ax.axhline(pca_loss, color="black", linestyle=":", label="PCA")
ax.set(xlabel="step", ylabel="loss", ylim=(0, None))
ax.legend(frameon=False)
show(ax, "losses", alt="Three loss curves fall to PCA's error, and stay there.")
lowest = min(min(losses) for _, _, losses in runs.values())
say(f"""Every run comes down to PCA's error, {pca_loss:.6f}, and none goes below it: the lowest loss at any step
    was {lowest:.6f}. None can. Every output is a linear combination of the two rows of W₂, so all the outputs
    lie in one plane. And by the Eckart-Young theorem of lesson 3, no plane is closer to the rows than PCA's.""")

# %% [markdown]
# ## Different axes
#
# So are the latent variables the principal components? Here are the athletes in each network's latent
# space, beside PCA's map.

# %% tags=["hide"]
maps = {"PCA": pca.transform(Z)} | {name: Z @ W1 for name, (W1, _, _) in runs.items()}
axes = panels(1, 4, (10, 3), sharex=True, sharey=True)
for ax, (name, Y) in zip(axes, maps.items()):
    for sex, color, marker in [("f", BLUE, "o"), ("m", ON_LIGHT[1], "^")]:
        ax.scatter(*Y[athletes.labels["sex"] == sex].T, s=8, color=color, marker=marker, label=sex)
    ax.set(title=name, xlabel="latent variable 1", xlim=(-7, 7), ylim=(-7, 7), aspect="equal")
axes[0].set_ylabel("latent variable 2")
axes[-1].legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), title="sex")
show(axes, "maps", alt="PCA's map of the athletes, and three turned and sheared copies of it.")

# %% [markdown]
# It is one cloud, turned, flipped and sheared in a different way each time. We can measure that. For each
# decoder we ask how far its two rows tilt out of PCA's plane, how far the first is from PC1, and how far
# apart they are.


# %%
def degrees(a, b):
    """The angle between the lines along a and b."""
    cosine = abs(a @ b) / (np.linalg.norm(a) * np.linalg.norm(b))
    return np.degrees(np.arccos(min(cosine, 1)))


V = pca.components_.T
findings = {}
for name, (W1, W2, _) in {"PCA": (V, V.T, None), **runs}.items():
    tilt = max(degrees(row, V @ V.T @ row) for row in W2)  # V @ V.T projects onto PCA's plane
    Y = Z @ W1
    angles = [tilt, degrees(W2[0], V[:, 0]), degrees(W2[0], W2[1])]
    findings[name] = [*angles, *Y.var(axis=0, ddof=1), np.corrcoef(Y.T)[0, 1]]
columns = ["tilt °", "from PC1 °", "apart °", "variance 1", "variance 2", "correlation"]
table(findings.values(), findings, columns)

# %% [markdown]
# **The network finds PCA's plane, but not its axes.** (A line, a plane or a flat space of more dimensions
# through the origin is called a *subspace*.) Nothing keeps its directions orthogonal, or keeps its latent
# variables uncorrelated, or puts the more important one first.
#
# The reason is that the loss sees only the product $W_1 W_2$. Move the latent space by any matrix $A$ that
# has an inverse, $A^{-1}$, and let the decoder move it back. The output is the same, so training has no
# reason to prefer one $A$ to another:
#
# $$(W_1 A)(A^{-1} W_2) = W_1 W_2$$

# %%
W1, W2, _ = runs["start 1"]
A = np.array([[3.0, 1.0], [-2.0, 5.0]])
print(f"loss as trained   {np.mean((Z @ W1 @ W2 - Z) ** 2):.6f}")
print(f"loss, moved by A  {np.mean((Z @ (W1 @ A) @ (np.linalg.inv(A) @ W2) - Z) ** 2):.6f}")

# %% [markdown]
# So one latent variable of an autoencoder has no fixed meaning, and nor have distances in its latent space.
# Another random start would give different ones. If you want the axes back, they are still there: do PCA on
# the network's output.

# %%
recovered = PCA(2).fit(Z @ W1 @ W2).components_
print(f"from PC1: {degrees(recovered[0], V[:, 0]):.2f}°, from PC2: {degrees(recovered[1], V[:, 1]):.2f}°")

# %% [markdown]
# ## minidr's autoencoder
#
# minidr's `Autoencoder` runs this loop on a [network](../../minidr/maths/neural/autoencoder.py) made of the
# layers of lesson 14, and [`one_step`](../../minidr/maths/neural/training.py) shows the loop's body.
# Normally it saves time by taking each step on a small random sample of the rows, a *mini-batch*, and calls
# one pass through them all an *epoch*. Here we give it all the rows at once, with none held out. It starts
# at random, has no layers besides the two matrices, and is given our learning rate, so it should agree with
# us.

# %%
network = Autoencoder(
    2, hidden=[], start="random", validation_fraction=0, batch_size=len(Z), epochs=2000, learning_rate=0.01
).fit(Z)
errors = {
    "our 25 lines": runs["start 1"][2][-1],
    "minidr": network.reconstruction_error(Z).mean(),
    "PCA": pca_loss,
}
table([[error] for error in errors.values()], errors, ["loss"], ".4f")

# %% [markdown]
# We have found a slow way to do PCA, with worse axes. What we have gained is freedom. The SVD can only ever
# give a flat subspace, but this loop will train anything whose gradient we can calculate.
#
# ## Your turn
#
# Take the first step towards a curve: put a tanh after the encoder, so that $Y = \tanh(XW_1)$. The table is
# called $X$ here, so it takes the place of $Z$ in the formulas above. Work out the gradients. There is one
# more stage in the backward pass. Before $dY$ reaches the encoder, multiply each of its cells by the
# derivative of tanh, which is $1 - Y^2$.


# %%
def autoencoder_gradients(X, W1, W2):
    """Return dW1, (p, k), and dW2, (k, p), for the mean of (tanh(X @ W1) @ W2 − X)² over all the cells."""
    raise NotImplementedError


check(autoencoder_gradients)

# %% [markdown]
# ## Questions
#
# **1.** Can the network that you have just differentiated beat PCA's error on a centred table?
#
# <details><summary>Answer</summary>
#
# No. Its outputs are still linear combinations of the $k$ rows of $W_2$, so they lie in a flat subspace,
# and PCA already gives each row its nearest point in the best one. To beat PCA it is the **decoder** that
# must be non-linear.
#
# </details>
#
# **2.** You train with $k = 3$, and then want $k = 2$. Can you drop the last latent variable, as you would
# drop PC3?
#
# <details><summary>Answer</summary>
#
# No. Each latent variable is some linear combination of all three components, so dropping one loses part of
# PC1 too. Train again with $k = 2$. PCA gives the best answer for every $k$ at once.
#
# </details>
#
# **3.** What does the network learn if $k = p$?
#
# <details><summary>Answer</summary>
#
# It learns to copy. $W_2$ becomes the inverse of $W_1$, and the loss is zero for any table at all. It is
# the bottleneck that makes it learn something about the data.
#
# </details>
#
# Next: [17. Train your own network](17_train_your_own_network.py), which does beat PCA.

# %% [markdown]
# # 8. Backpropagation
#
# PCA and CA each came down to one SVD. That was possible because their axes are straight. For curved ones
# there is no formula, and we shall have to start with a bad answer and improve it a little at a time.
#
# A *neural network* is a function with many adjustable numbers, its *weights*. A *loss* is one number that
# says how wrong its output is. With thousands of weights, how can we know which way to move each one?

# %%
import numpy as np

from minidr import datasets
from minidr.exercises import check
from minidr.lesson import animate, as_matrix, begin, panels, show, standardised, table
from minidr.maths.neural.layers import Chain, Dense, Tanh
from minidr.maths.neural.optimizers import SGD, Adam
from minidr.plot.colors import BLUE, GREEN, GREY, RED

begin()

# %% [markdown]
# ## One weight
#
# The smallest network multiplies its input x by one weight w. Its output y should match a target t, and the
# loss is the squared error:
#
#     y = xw          loss = (y − t)²
#
# > **Predict.** Let x = 2, w = 1 and t = 5, so that the loss is 9. Raise w by 0.001. Does the loss rise or
# > fall, and by how many thousandths?
#
# Follow the nudge. It moves y by x = 2 times as much. And moving y changes the loss by 2(y − t) = −6 times
# as much as that. Slopes along a path multiply, which is the *chain rule*, so the loss changes by −12 for
# each unit of w.
#
# We write dy for the slope of the loss with respect to y, dw for its slope with respect to w, and so on.
# And we need never take one on trust: nudge the weight both ways, and measure. That is a *finite
# difference*.

# %%
x, w, t = 2.0, 1.0, 5.0
dy = 2 * (x * w - t)
dw = x * dy

h = 0.001
measured = ((x * (w + h) - t) ** 2 - (x * (w - h) - t) ** 2) / (2 * h)
print(f"by the chain rule {dw:.4f}, by nudging {measured:.4f}")

# %% [markdown]
# The slope is negative, so w should rise. Step against the slope, by a small multiple of it called the
# *learning rate*, and repeat. This is *gradient descent*.

# %%
steps = []
for _ in range(6):
    dw = x * 2 * (x * w - t)
    steps.append([w, (x * w - t) ** 2, dw])
    w = w - 0.1 * dw
table(steps, [f"step {step}" for step in range(6)], ["w", "loss", "dw"], ".4f")

# %% [markdown]
# ## One layer
#
# A *dense layer* does that for a whole table. It turns p input columns into k output columns, with a weight
# for each pair and a constant b, the *bias*, for each output:
#
#     Y = XW + b          X is (n, p),  W is (p, k),  b is (k,),  Y is (n, k)
#
# The loss is now the mean of (Y − T)² over all the cells: the *mean squared error*, or MSE. So each
# cell's slope is 2(y − t) as before, divided by the number of cells. A full set of slopes is a
# *gradient*. The gradient dY has the shape of Y, dW that of W, and so on.
#
# To find dW, ask which cells a weight touches. In every row i, the sum that makes Y[i, a] includes the
# product X[i, j] × W[j, a]. When a nudge reaches the loss by several paths, their effects add up. So we
# visit every product in the layer, and hand the slope back to both of its factors.

# %%
X = np.array([[1.0, 2.0, 0.0], [3.0, -1.0, 1.0]])
W = np.array([[1.0, 0.0], [0.0, 1.0], [2.0, -1.0]])
b = np.array([0.0, 1.0])
T = np.array([[3.0, 1.0], [1.0, 1.0]])
Y = X @ W + b

dY, dW, db, dX = np.zeros_like(Y), np.zeros_like(W), np.zeros_like(b), np.zeros_like(X)
for i in range(2):  # each row
    for a in range(2):  # each output
        dY[i, a] = 2 * (Y[i, a] - T[i, a]) / 4
        db[a] += dY[i, a]
        for j in range(3):  # each input: Y[i, a] includes X[i, j] * W[j, a]
            dW[j, a] += X[i, j] * dY[i, a]
            dX[i, j] += W[j, a] * dY[i, a]

for name, values in {"Y": Y, "dY": dY, "dW": dW, "db": db, "dX": dX}.items():
    print(f"{name} =\n{values}")

# %% [markdown]
# Check one by hand: dW[0, 0] = 1 × (−1) + 3 × 2 = 5. Then check them all, by nudging each number in turn.


# %%
def by_nudging(loss, A, h=1e-5):
    """The gradient of loss() with respect to the array A, by finite differences."""
    dA = np.zeros_like(A)
    for cell in np.ndindex(A.shape):
        original = A[cell]
        A[cell] = original + h
        above = loss()
        A[cell] = original - h
        below = loss()
        A[cell] = original
        dA[cell] = (above - below) / (2 * h)
    return dA


def layer_loss():
    return np.mean((X @ W + b - T) ** 2)


for name, A, dA in [("dW", W, dW), ("db", b, db), ("dX", X, dX)]:
    print(f"{name} agrees: {np.allclose(dA, by_nudging(layer_loss, A))}")

# %% [markdown]
# ## A chain
#
# Why did we work out dX, when we cannot change the data? Because in a network, one layer's input is the
# output of the layer before. **This layer's dX is that layer's dY.**
#
# Two dense layers in a row are no better than one, since (XW₁)W₂ = X(W₁W₂). So between them goes an
# *activation*: a bent function, applied to each cell by itself. Here are the two that we shall use.
#
#     tanh     y = tanh x        its slope is 1 − y²
#     ReLU     y = max(x, 0)     its slope is 1 where x > 0, and 0 elsewhere

# %% tags=["hide"]
axes = panels(1, 2, (8, 2.9), sharey=True)
grid = np.linspace(-2.5, 2.5, 501)
curves = {
    "tanh": (np.tanh(grid), 1 - np.tanh(grid) ** 2),
    "ReLU": (np.maximum(grid, 0), grid > 0),
}
for ax, (title, (value, slope)) in zip(axes, curves.items()):
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.plot(grid, value, color=BLUE, label="y")
    ax.plot(grid, slope, "--", color=RED, label="slope")
    ax.set(xlabel="x", ylim=(-1.2, 2))
    ax.set_title(title, fontsize=11)
axes[0].legend(frameon=False, loc="upper left")
show(axes, "activations")

# %% [markdown]
# Going back through an activation, each cell's dY is multiplied by the slope at that cell. Here is a chain
# with one number at each stage. We go forward, keeping every value, and then back, one slope at a time.

# %%
x, t = 2.0, 1.0
weights = np.array([0.25, 3.0])

u = x * weights[0]  # forward
v = np.tanh(u)
y = v * weights[1]

dy = 2 * (y - t)  # backward
dv = dy * weights[1]
du = dv * (1 - v**2)
gradient = [x * du, v * dy]

table([[u, v, y], [du, dv, dy]], ["value  →", "slope  ←"], ["u", "v", "y"], ".4f")
nudged = by_nudging(lambda: (np.tanh(x * weights[0]) * weights[1] - t) ** 2, weights)
table([gradient, nudged], ["going back", "nudging"], ["first weight", "second weight"], ".6f")

# %% [markdown]
# That is *backpropagation*, and there is no more to it. Nudging needs two runs of the network for every
# weight. Going back gives all the slopes in one run, however many there are.
#
# ## Catch a bug
#
# minidr's layers do what we have just done. [`Dense`](../../minidr/maths/neural/layers.py) and
# [`Tanh`](../../minidr/maths/neural/layers.py) each have a `forward` and a `backward`, and a
# [`Chain`](../../minidr/maths/neural/layers.py) calls them in order. (Save reading them until you have done
# the exercises.) We shall train a chain to predict the width of an iris's petal from its other three
# measurements. And we shall train a second, in which somebody has forgotten a square.
#
# > **Predict.** With the wrong slope for tanh, will the loss rise, stall or fall?


# %%
class FaultyTanh(Tanh):
    def backward(self, dY):
        return dY * (1 - self.Y)  # should be 1 - self.Y**2


flowers = standardised(as_matrix(datasets.load("iris").data))
inputs, target = flowers[:, :3], flowers[:, 3:]


def trial(activation):
    """Compare both layers' gradients with nudging, and then train."""
    first, last = Dense(3, 8), Dense(8, 1)
    start = np.random.default_rng(0)
    first.W, last.W = start.normal(0, 0.3, (3, 8)), start.normal(0, 0.3, (8, 1))
    network = Chain(first, activation, last)

    def loss():
        return np.mean((network.forward(inputs) - target) ** 2)

    def backpropagate():
        network.backward(2 * (network.forward(inputs) - target) / target.size)

    backpropagate()
    gaps = [abs(layer.dW - by_nudging(loss, layer.W)).max() for layer in (first, last)]
    loss_before = loss()
    for _ in range(200):
        backpropagate()
        for layer in (first, last):
            layer.W -= 0.05 * layer.dW
            layer.b -= 0.05 * layer.db
    return [loss_before, loss(), *gaps]


trials = {"right": trial(Tanh()), "faulty": trial(FaultyTanh())}
table(trials.values(), trials, ["loss before", "loss after", "error in first dW", "error in last dW"], ".2g")

# %% [markdown]
# The faulty network learns. Its slopes are wrong, but they point roughly downhill, so nothing in the loss
# would warn you. The finite differences catch it at once. They even say where to look: the last layer's
# gradient is right and the first layer's is wrong, so the fault lies between them. **A falling loss does
# not show that a gradient is right.**
#
# ## A narrow valley
#
# Knowing the slope is half the job. The other half is how far to step, and the rule for that is called an
# *optimiser*. The hard case is a valley, steep across and gentle along. This one is 100 times as sharply
# curved in w₂ as in w₁:
#
#     loss = (w₁² + 100 w₂²) / 2          its gradient is  g = (w₁, 100 w₂)
#
# *Plain descent* must keep its rate below 2 / 100, or each step across the valley overshoots by more than
# the last. At such a rate it crawls along the floor. There are two well-known cures.
#
# *Momentum* keeps a running total m of the gradients, which fades by a factor μ at each step. Pushes across
# the valley alternate and cancel, while pushes along it add up.
#
#     m ← μ m + g          w ← w − rate × m
#
# *Adam* keeps running averages of the gradient and of its square, and divides one by the root of the
# other. Each weight then moves by about `rate`, whether its slope is steep or gentle. Both averages start
# at zero, so they are too small at first, and the middle column corrects for that at step t = 1, 2, …
# (Here t counts the steps, and is not a target.)
#
#     m ← 0.9 m + 0.1 g            m̂ = m / (1 − 0.9ᵗ)
#     v ← 0.999 v + 0.001 g²       v̂ = v / (1 − 0.999ᵗ)        w ← w − rate × m̂ / (√v̂ + 10⁻⁸)
#
# minidr has the first two in [`SGD`](../../minidr/maths/neural/optimizers.py), where μ = 0 gives plain
# descent. (The name is short for stochastic gradient descent.) The third is in
# [`Adam`](../../minidr/maths/neural/optimizers.py). For a fair race, each gets the best of 60 learning
# rates.
#
# > **Predict.** Which will be lowest after 60 steps?

# %%
curvature = np.array([1.0, 100.0])
optimisers = {
    "plain descent": lambda w, rate: SGD(w, rate, momentum=0),
    "momentum": lambda w, rate: SGD(w, rate, momentum=0.8),
    "Adam": Adam,
}


def valley(w):
    return (curvature * w**2).sum(axis=-1) / 2


def descend(name, rate, steepness=1):
    w = np.array([-9.0, 1.0])
    make_optimiser = optimisers[name]
    optimiser, path = make_optimiser(w, rate), [w.copy()]
    for _ in range(60):
        optimiser.step(steepness * curvature * w)  # moves w
        path.append(w.copy())
    return np.array(path)


def best_rate(name):
    """Judged by the last ten steps, so that a lucky swing through the bottom does not win."""
    return min(np.geomspace(0.001, 1, 60), key=lambda rate: valley(descend(name, rate)[-10:]).mean())


rates = {name: best_rate(name) for name in optimisers}
paths = {name: descend(name, rate) for name, rate in rates.items()}
results = [[rates[name], valley(paths[name][-10:]).mean()] for name in optimisers]
table(results, optimisers, ["best rate", "mean loss, last ten steps"], ".2g")

# %% tags=["hide"]
axes = panels(3, 1, (7.5, 5.4), sharex=True)
floor = np.stack(np.meshgrid(np.linspace(-10, 4, 100), np.linspace(-1.5, 1.5, 60)), axis=-1)
trails = []
for ax, color in zip(axes, (RED, BLUE, GREEN)):
    ax.contour(
        floor[..., 0], floor[..., 1], valley(floor), [1, 5, 15, 35, 65, 105], colors="#cccccc", linewidths=0.8
    )
    ax.plot(0, 0, "+", color="black", markersize=10)
    ax.set_ylabel("w₂")
    trails.append((ax.plot([], [], color=color, linewidth=1)[0], ax.plot([], [], "o", color=color)[0]))
axes[-1].set_xlabel("w₁")


def walk_to(step):
    for ax, (trail, head), (name, path) in zip(axes, trails, paths.items()):
        trail.set_data(*path[: step + 1].T)
        head.set_data(*path[step : step + 1].T)
        ax.set_title(f"{name}, step {step}: loss {valley(path[step]):.2f}", loc="left", fontsize=11)


animate(axes, "optimisers", walk_to, [*range(20), *range(20, 60, 2)] + [60] * 8, fps=6)

# %% [markdown]
# Each grey ring joins points of equal loss, and the cross marks the bottom. Plain descent zigzags, and
# then crawls. Both cures get to the bottom, and here momentum does it better. Adam's virtue is another:
# it needs less tuning, because the size of its steps does not depend on the size of the slopes. Make the
# valley 1,000 times as steep, and keep the same rates.

# %%
steeper = {name: descend(name, rate, steepness=1000) for name, rate in rates.items()}
after_five = [[np.linalg.norm(paths[name][5]), np.linalg.norm(steeper[name][5])] for name in rates]
print("distance from the bottom after five steps")
table(after_five, rates, ["as before", "1,000 times as steep"], ".3g")

# %% [markdown]
# The other two are flung away, and Adam does not notice. That is why we shall use it from here on.
#
# ## Your turn
#
# These four pieces are all that a network needs. Write them with whole arrays, and no loops. For
# `dense_backward`, each `+=` in our loops is a sum over one index, and so is a matrix product or a `sum`.
# The shapes will tell you where the transposes go.


# %%
def mse_gradient(output, target):
    """The gradient, with respect to `output`, of the mean of (output − target)² over all the cells."""
    raise NotImplementedError


check(mse_gradient)


# %%
def dense_backward(X, W, dY):
    """Return dX, dW and db for Y = XW + b, given dY."""
    raise NotImplementedError


check(dense_backward)


# %%
def relu_backward(X, dY):
    """Return dX for Y = max(X, 0), given dY."""
    raise NotImplementedError


check(relu_backward)


# %%
def adam_step(w, g, m, v, t, rate):
    """Return the new w, m and v after step t, which starts at 1. Return m and v uncorrected."""
    raise NotImplementedError


check(adam_step)

# %% [markdown]
# ## Questions
#
# **1.** Why do the weights start at random, and not at zero?
#
# <details><summary>Answer</summary>
#
# With every weight zero, the last layer hands back dX = 0 and its own inputs are 0, so no weight has a
# slope. Starting them all equal is little better. The columns between the layers then get equal gradients,
# and stay copies of one another for ever.
#
# </details>
#
# **2.** How far does Adam's first step move a weight whose slope is 1,000? And one whose slope is 0.001?
#
# <details><summary>Answer</summary>
#
# Both move by almost exactly `rate`. At t = 1 the corrections give m̂ = g and v̂ = g², so m̂ / √v̂ is just
# the sign of g.
#
# </details>
#
# **3.** A smaller nudge h should measure a slope more exactly. Why not use 10⁻¹⁶?
#
# <details><summary>Answer</summary>
#
# The two losses would agree in all of their 16 digits, and their difference would be rounding error or
# zero. A large h is misled by the curve, and a small one by rounding. Near 10⁻⁵ both errors are tiny. Try
# `by_nudging(layer_loss, W, h=1e-16)`.
#
# </details>
#
# Next: [9. The linear autoencoder](09_the_linear_autoencoder.py), which turns a network loose on PCA's
# problem.

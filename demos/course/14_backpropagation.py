# %% [markdown]
# # 14. Backpropagation
#
# After this lesson you will be able to:
#
# - calculate the gradient of a neural network's loss with the chain rule, one layer at a time;
# - check any gradient by finite differences;
# - move the weights by gradient descent.
#
# PCA and CA each came down to one SVD. They are *linear* methods: their scores are linear combinations of
# the columns, and their axes are straight. A *non-linear* method can follow a curve. A few of those still
# have a formula. *Kernel PCA*, for example, bends the data in a way that you choose beforehand, and then
# solves an eigenvalue problem. But to learn the bend itself from the data, we shall have to start with a
# bad answer and improve it a little at a time.
#
# A *neural network* is a function with many adjustable numbers, its *weights*. A *loss* is one number that
# says how wrong its output is. With thousands of weights, how can we know which way to move each one?

# %%
import numpy as np

from minidr import datasets
from minidr.exercises import check
from minidr.lesson import as_matrix, begin, panels, show, standardised, table
from minidr.maths.neural.layers import Chain, Dense, Tanh
from minidr.plot.colors import BLUE, GREEN, GREY, RED

begin()

# %% [markdown]
# ## One weight
#
# The smallest network multiplies its input $x$ by one weight $w$. Its output $y$ should match a target $t$,
# and the loss is the squared error:
#
# $$y = xw \qquad \text{loss} = (y - t)^2$$
#
# > **Predict.** Let $x = 2$, $w = 1$ and $t = 5$, so that the loss is 9. Raise $w$ by 0.001. Does the loss
# > rise or fall, and by how many thousandths?
#
# The *derivative* of one quantity with respect to another says how many times as much the first changes,
# when the second changes a little. It is the slope of their graph. We need only two. The derivative of $xw$
# with respect to $w$ is $x$. And the derivative of the square of any number $u$, with respect to $u$, is
# $2u$.
#
# Now follow the small change in $w$. It moves $y$ by $x = 2$ times as much. And moving $y$ changes the loss
# by $2(y - t) = -6$ times as much as that. Derivatives along a path multiply, which is the *chain rule*. So
# the loss changes by $-12$ for each unit of $w$. Books write $L$ for the loss, and
# $\partial L / \partial w$ for the derivative of $L$ with respect to $w$. The rule is then
#
# $$\frac{\partial L}{\partial w} = \frac{\partial y}{\partial w} \times \frac{\partial L}{\partial y}$$
#
# We shall always want the derivative of the loss, so we use shorter names: $dy$ for its derivative with
# respect to $y$, $dw$ for its derivative with respect to $w$, and so on. Each is a single name, and does
# not mean $d$ times something.
#
# We can always check a derivative. Measure the loss at $w + h$ and at $w - h$, for a small number $h$, and
# divide the difference by $2h$. That is a *finite difference*.

# %%
x, w, t = 2.0, 1.0, 5.0
dy = 2 * (x * w - t)
dw = x * dy

h = 0.001
measured = ((x * (w + h) - t) ** 2 - (x * (w - h) - t) ** 2) / (2 * h)
print(f"by the chain rule {dw:.4f}, by a finite difference {measured:.4f}")

# %% [markdown]
# The derivative is negative, so $w$ should rise. Multiply the derivative by a small number, the
# *learning rate*, subtract that from $w$, and repeat. This is *gradient descent*. The arrow means "is
# replaced by".
#
# $$w \leftarrow w - \text{rate} \times dw$$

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
# A *dense layer* does that for a whole table. It turns $p$ input columns into $k$ output columns, with a
# weight for each pair and a constant $b$, the *bias*, for each output:
#
# $$Y = XW + b$$
#
# $X$ has the shape ($n$, $p$), $W$ has ($p$, $k$), $b$ has ($k$,), and $Y$ has ($n$, $k$). The loss is now
# the mean of $(Y - T)^2$ over all the cells, where $T$ holds the targets. This is the *mean squared error*,
# or MSE. Each cell's derivative is $2(y - t)$ as before, divided by the number of cells:
#
# $$dY = \frac{2(Y - T)}{n \times k}$$
#
# A full set of derivatives is a *gradient*. The gradient $dY$ has the shape of $Y$, $dW$ has that of $W$,
# and so on.
#
# To find $dW$, ask which cells a weight touches. In every row $i$, the sum that makes $Y_{ia}$ includes the
# product $X_{ij} W_{ja}$. When a change reaches the loss by several paths, their effects add up. A weight
# acts through every row, and so does a bias. An input acts through every output in its own row:
#
# $$dW_{ja} = \sum_i X_{ij} dY_{ia} \qquad db_a = \sum_i dY_{ia} \qquad dX_{ij} = \sum_a W_{ja} dY_{ia}$$
#
# Here are those sums as loops.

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
# Check one by hand: `dW[0, 0]` is $1 \times (-1) + 3 \times 2 = 5$. Then check them all by finite
# differences, changing each number in turn. This is called a *gradient check*.


# %%
def finite_differences(loss, A, h=1e-5):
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
    print(f"{name} agrees: {np.allclose(dA, finite_differences(layer_loss, A))}")

# %% [markdown]
# ## A chain
#
# Why did we work out $dX$, when we cannot change the data? Because in a network, one layer's input is the
# output of the layer before. **This layer's $dX$ is that layer's $dY$.**
#
# Two dense layers in a row are no better than one, since $(XW_1)W_2 = X(W_1 W_2)$ is still linear. So
# between them goes an *activation function*: a non-linear function, applied to each cell by itself. We
# shall use two. The first is *tanh*, a smooth step from −1 to 1, which is `np.tanh` in numpy:
#
# $$y = \tanh x \qquad \text{with derivative } 1 - y^2$$
#
# The second is *ReLU*, the rectified linear unit, which replaces negative numbers by zero. In numpy it is
# `np.maximum(x, 0)`.
#
# $$y = \max(x, 0) \qquad \text{with derivative 1 where } x > 0 \text{, and 0 elsewhere}$$

# %% tags=["hide"]
axes = panels(1, 2, (8, 2.9), sharey=True)
grid = np.linspace(-2.5, 2.5, 501)
curves = {
    "tanh": (np.tanh(grid), 1 - np.tanh(grid) ** 2),
    "ReLU": (np.maximum(grid, 0), grid > 0),
}
for ax, (title, (value, derivative)) in zip(axes, curves.items()):
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.plot(grid, value, color=BLUE, label="y")
    ax.plot(grid, derivative, "--", color=RED, label="derivative")
    ax.set(xlabel="x", ylim=(-1.2, 2))
    ax.set_title(title, fontsize=11)
axes[0].set_ylabel("value")
axes[0].legend(frameon=False, loc="upper left")
show(
    axes, "activations", alt="tanh is a smooth step, and ReLU is a corner. Each is drawn with its derivative."
)

# %% [markdown]
# Here is a whole network, as it is usually drawn. Each circle is a *unit*, which holds one number for each
# row of the table. Each line is one weight. The units between the input and the output make up a
# *hidden layer*.

# %% tags=["hide"]
ax = panels(size=(7.4, 3.9))
layers = [np.arange(width) - (width - 1) / 2 for width in (3, 5, 2)]
for place, (here, there) in enumerate(zip(layers, layers[1:])):
    for height in here:
        ax.plot([place, place + 1], [np.full(len(there), height), there], color="#aaaaaa", linewidth=0.9)
titles = ["input X\n3 units", "hidden layer\nH = tanh(XW₁ + b₁)\n5 units", "output\nY = HW₂ + b₂\n2 units"]
for place, (heights, title, color) in enumerate(zip(layers, titles, (GREY, BLUE, GREEN))):
    ax.scatter(np.full(len(heights), place), heights, s=520, color="white", edgecolor=color, lw=2.5, zorder=3)
    ax.text(place, -2.6, title, ha="center", va="top")
ax.text(0.45, 2, "W₁: 3 × 5 weights", ha="center")
ax.text(1.55, 2, "W₂: 5 × 2 weights", ha="center")
ax.set(xlim=(-0.3, 2.3), ylim=(-3.9, 2.5))
ax.axis("off")
show(ax, "network", alt="Three input units are joined to five hidden ones, and those to two outputs.")

# %% [markdown]
# To find its gradients we go through it twice. The *forward pass* calculates the values from left to right,
# and keeps them. The *backward pass* starts at the loss, and goes from right to left. Each step receives
# the gradient of its output, and hands back the gradient of its input. A dense layer also works out the
# gradients of its own weights. An activation function just multiplies each cell's gradient by its
# derivative at that cell.

# %% tags=["hide"]
ax = panels(size=(9.6, 3.1))


def labelled_arrow(start, end, height, label, color):
    ax.annotate("", (end, height), (start, height), arrowprops={"arrowstyle": "-|>", "color": color, "lw": 2})
    ax.text((start + end) / 2, height * 1.9, label, ha="center", va="center", color=color, fontsize=12)


boxes = ["dense layer\nW₁, b₁", "activation\ntanh", "dense layer\nW₂, b₂", "loss\ncompare with T"]
for place, (box, value) in enumerate(zip(boxes, "XAHY")):
    ax.bar(2 * place, 1.4, 1.2, -0.7, color="#f2f2f2", edgecolor=GREY)
    ax.text(2 * place, 0, box, ha="center", va="center")
    labelled_arrow(2 * place - 1.4, 2 * place - 0.6, 0.3, value, BLUE)
    labelled_arrow(2 * place - 0.6, 2 * place - 1.4, -0.3, f"d{value}", RED)
for place, label in [(0, "dW₁, db₁"), (4, "dW₂, db₂")]:
    style = {"arrowstyle": "<|-", "color": RED, "lw": 2}
    ax.annotate(label, (place, -0.7), (place, -1.5), arrowprops=style, ha="center", color=RED, fontsize=12)
ax.text(-1.4, 1.05, "The forward pass carries values to the right.", color=BLUE, fontsize=12)
ax.text(6.6, -2.05, "The backward pass carries gradients to the left.", color=RED, fontsize=12, ha="right")
ax.set(xlim=(-1.5, 6.7), ylim=(-2.2, 1.4))
ax.axis("off")
show(ax, "backward_pass", alt="Values pass to the right through four boxes, and gradients pass back.")

# %% [markdown]
# Let us follow that diagram with one number at each stage, and no biases. Here `h` is the hidden unit's
# value, $H$ in the diagram, and no longer the small change.

# %%
x, t = 2.0, 1.0
weights = np.array([0.25, 3.0])

a = x * weights[0]  # forward
h = np.tanh(a)
y = h * weights[1]

dy = 2 * (y - t)  # backward
dh = dy * weights[1]
da = dh * (1 - h**2)
gradient = [x * da, h * dy]

table([[a, h, y], [da, dh, dy]], ["value       →", "derivative  ←"], ["a", "h", "y"], ".4f")
measured = finite_differences(lambda: (np.tanh(x * weights[0]) * weights[1] - t) ** 2, weights)
table([gradient, measured], ["backward pass", "finite differences"], ["first weight", "second weight"], ".6f")

# %% [markdown]
# That is *backpropagation*, and there is no more to it. Finite differences need two forward passes for
# every weight. One backward pass gives all the derivatives, however many there are.
#
# ## Catch a bug
#
# minidr's layers do what we have just done. [`Dense`](../../minidr/maths/neural/layers.py) and
# [`Tanh`](../../minidr/maths/neural/layers.py) each have a `forward` and a `backward`, and a
# [`Chain`](../../minidr/maths/neural/layers.py) calls them in order. (They contain the answers to the
# exercises, so read them afterwards.) We shall train a chain to predict the width of an iris's petal from
# its other three measurements. And we shall train a second, in which somebody has forgotten a square. In
# the code, `class FaultyTanh(Tanh)` makes a layer that is like `Tanh` except for its `backward`, and
# `self.Y` is the output that the layer kept from the forward pass. A result such as `5.2e-11` means
# $5.2 \times 10^{-11}$.
#
# > **Predict.** With the wrong derivative for tanh, will the loss rise, stall or fall?


# %%
class FaultyTanh(Tanh):
    def backward(self, dY):
        return dY * (1 - self.Y)  # should be 1 - self.Y**2


flowers = standardised(as_matrix(datasets.load("iris").data))
inputs, target = flowers[:, :3], flowers[:, 3:]


def trial(activation):
    """Compare both layers' gradients with finite differences, and then train."""
    first, last = Dense(3, 8), Dense(8, 1)
    start = np.random.default_rng(0)
    first.W, last.W = start.normal(0, 0.3, (3, 8)), start.normal(0, 0.3, (8, 1))
    network = Chain(first, activation, last)

    def loss():
        return np.mean((network.forward(inputs) - target) ** 2)

    def backpropagate():
        network.backward(2 * (network.forward(inputs) - target) / target.size)

    backpropagate()
    gaps = [abs(layer.dW - finite_differences(loss, layer.W)).max() for layer in (first, last)]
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
# The faulty network learns. Its gradients are wrong, but they point roughly downhill, so nothing in the
# loss would warn you. The gradient check catches it at once. It even says where to look: the last layer's
# gradient is right and the first layer's is wrong, so the fault lies between them. **A falling loss does
# not show that a gradient is right.**
#
# ## Your turn
#
# These three pieces give every gradient of a network, and in lesson 17 you will build one. Write them
# with whole arrays, and no loops. For `dense_backward`, each `+=` in our loops is a sum over one index, and
# so is a matrix product or a `sum`. The shapes will tell you where the transposes go. For example, $dW$
# must be ($p$, $k$), and it is made from $X$, which is ($n$, $p$), and $dY$, which is ($n$, $k$).
#
# An array's number of cells is its `.size`. And `X > 0` is an array of True and False, which count as 1 and
# 0 in a product. Put it in brackets there, because Python multiplies before it compares.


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

# %% [markdown]
# ## Questions
#
# **1.** Why do the weights start at random, and not at zero?
#
# <details><summary>Answer</summary>
#
# With every weight zero, the last layer hands back $dX = 0$ and its own inputs are 0, so every weight's
# derivative is zero. Starting them all equal is little better. The hidden units then get equal gradients,
# and stay copies of one another for ever.
#
# </details>
#
# **2.** A smaller $h$ should make a finite difference more exact. Why not use $10^{-16}$?
#
# <details><summary>Answer</summary>
#
# The two losses would agree in all of their 16 digits, and their difference would be rounding error or
# zero. A large $h$ is misled by the curve, and a small one by rounding. Near $10^{-5}$ both errors are
# tiny. Try `finite_differences(layer_loss, W, h=1e-16)`.
#
# </details>
#
# Next: [15. Optimisers](15_optimisers.py), which asks how far to step.

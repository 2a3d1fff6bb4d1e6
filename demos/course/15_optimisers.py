# %% [markdown]
# # 15. Optimisers
#
# After this lesson you will be able to:
#
# - say why plain gradient descent is slow in a narrow valley;
# - move the weights with momentum or with Adam;
# - say why Adam's learning rate is the easier one to choose.
#
# Lesson 14 found the gradient $g$ of a loss, which says which way to move each weight. It then took plain
# steps, $w \leftarrow w - \text{rate} \times g$, at a learning rate that we chose for it. What happens when
# no one rate suits all the weights?

# %%
import numpy as np

from minidr.exercises import check
from minidr.lesson import animate, begin, panels, table
from minidr.maths.neural.optimizers import SGD, Adam
from minidr.plot.colors import BLUE, GREEN, RED

begin()

# %% [markdown]
# ## A narrow valley
#
# Knowing the gradient is half the job. The other half is how far to step, and the rule for that is called
# an *optimiser*. Think of the loss as the height of a landscape, and of the weights as your position in it.
# The hard case is a valley, steep across and gentle along. This one is 100 times as sharply curved in $w_2$
# as in $w_1$:
#
# $$\text{loss} = \frac{w_1^2 + 100 w_2^2}{2} \qquad \text{with gradient } g = (w_1, 100 w_2)$$
#
# Plain gradient descent must keep its learning rate below 2 / 100, or each step across the valley
# overshoots by more than the last. At such a rate it crawls along the floor. There are two well-known
# cures.
#
# *Momentum* keeps a running total $m$ of the gradients, which fades by a factor $\mu$ (mu) at each step.
# Pushes across the valley alternate and cancel, while pushes along it add up.
#
# $$m \leftarrow \mu m + g \qquad w \leftarrow w - \text{rate} \times m$$
#
# *Adam* makes each update in three parts, and treats every weight separately. First it updates a running
# average $m$ of the gradient, and another, $v$, of its square:
#
# $$m \leftarrow 0.9 m + 0.1 g \qquad v \leftarrow 0.999 v + 0.001 g^2$$
#
# Both averages start at zero, so they are too small at first. The second part corrects for that, and the
# corrected averages are written with a hat, as $\hat m$ and $\hat v$. Here $t$ is not a target: it counts
# the updates, starting from 1, and we raise 0.9 and 0.999 to the power $t$.
#
# $$\hat m = \frac{m}{1 - 0.9^t} \qquad \hat v = \frac{v}{1 - 0.999^t}$$
#
# Last, it divides one corrected average by the square root of the other. Each weight then moves by about
# the learning rate, whether its derivative is large or small. The tiny $10^{-8}$, or `1e-8`, prevents a
# division by zero.
#
# $$w \leftarrow w - \text{rate} \times \frac{\hat m}{\sqrt{\hat v} + 10^{-8}}$$
#
# minidr has the first two in [`SGD`](../../minidr/maths/neural/optimizers.py), where $\mu = 0$ gives plain
# descent. (The name is short for *stochastic gradient descent*, which takes each step on a random sample of
# the rows.) The third is in [`Adam`](../../minidr/maths/neural/optimizers.py). For a fair race, each gets
# the best of 60 learning rates.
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


animate(
    axes,
    "optimisers",
    walk_to,
    [*range(20), *range(20, 60, 2)] + [60] * 8,
    fps=6,
    alt="Plain descent zigzags and crawls. Momentum and Adam reach the valley's bottom.",
)

# %% [markdown]
# Each grey ring joins points of equal loss, and the cross marks the bottom. Plain descent zigzags, and then
# crawls. Both cures get to the bottom, and here momentum does it better. Adam has a different advantage.
# Its learning rate is easier to choose, because the size of its steps does not depend on the size of the
# gradient. Make the valley 1,000 times as steep, and keep the same rates.

# %%
steeper = {name: descend(name, rate, steepness=1000) for name, rate in rates.items()}
after_five = [[np.linalg.norm(paths[name][5]), np.linalg.norm(steeper[name][5])] for name in rates]
print("distance from the bottom after five steps")
table(after_five, rates, ["as before", "1,000 times as steep"], ".3g")

# %% [markdown]
# The other two are thrown far away, which is called diverging, but Adam does not notice. That is why we
# shall use it from here on.
#
# ## Your turn
#
# Write Adam's three parts, with whole arrays and no loops. Here `g` is the gradient, and `w`, `g`, `m` and
# `v` all have the same shape. Lesson 17 trains a network with your answer.


# %%
def adam_step(w, g, m, v, t, rate):
    """Return the new w, m and v after step t, which starts at 1. Return m and v uncorrected."""
    raise NotImplementedError


check(adam_step)

# %% [markdown]
# ## Questions
#
# **1.** How far does Adam's first step move a weight whose derivative is 1,000? And one whose derivative is
# 0.001?
#
# <details><summary>Answer</summary>
#
# Both move by almost exactly `rate`. At $t = 1$ the corrections give $\hat m = g$ and $\hat v = g^2$, so
# $\hat m / \sqrt{\hat v}$ is just the sign of $g$.
#
# </details>
#
# **2.** Where does the limit of 2 / 100 on the learning rate come from?
#
# <details><summary>Answer</summary>
#
# A plain step replaces $w_2$ by $w_2 - \text{rate} \times 100 w_2$, so it multiplies $w_2$ by
# $1 - 100 \times \text{rate}$. At a rate of 0.02 that factor is −1, and $w_2$ swings for ever. At that same
# rate $w_1$ is multiplied by 0.98, and needs 35 steps to be halved.
#
# </details>
#
# Next: [16. The linear autoencoder](16_the_linear_autoencoder.py), which gives PCA's problem to a network.

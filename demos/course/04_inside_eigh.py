# %% [markdown]
# # 4. Inside `eigh`
#
# After this lesson you will be able to:
#
# - find the largest eigenvalue and its eigenvector by power iteration, and know when to stop;
# - predict from the eigenvalues how many steps that will take;
# - explain how deflation and Jacobi's method find the other eigenvectors.
#
# Nine of our ten lines were arithmetic. The other was `np.linalg.eigh`, and it did all the work. How can a
# computer find an eigenvector with nothing but sums and products?

# %%
import numpy as np

from minidr import PCA, datasets
from minidr.exercises import check
from minidr.lesson import animate, as_matrix, begin, panels, say, show, table
from minidr.plot.colors import BLUE, GREY, RED

begin()
rng = np.random.default_rng(0)

# %% [markdown]
# ## Multiply, and multiply again
#
# In lesson 3 we saw that $Cv$ leans from $v$ towards the first axis. So take $Cv$ as a better guess, shrink
# it back to length 1, and repeat. This is *power iteration*.
#
# > **Predict.** The five students' covariance matrix has eigenvalues 30 and 5, and its first axis is (0.8,
# > 0.6). Starting from (0, 1), how many steps will it take to get two decimal places right: about 3, 30 or
# > 300?
#
# We measure the error as a slope: how much of $v$ lies along the second axis, for each unit along the
# first.

# %%
C = np.array([[21, 12], [12, 14]])
first_axis, second_axis = np.array([0.8, 0.6]), np.array([-0.6, 0.8])

v, steps = np.array([0.0, 1.0]), []
for _ in range(6):
    steps.append([*v, *(C @ v), v @ C @ v, (v @ second_axis) / (v @ first_axis)])
    v = C @ v
    v = v / np.linalg.norm(v)
table(steps, [f"step {t}" for t in range(6)], ["v[0]", "v[1]", "Cv[0]", "Cv[1]", "vᵀCv", "error"], ".4f")

# %% [markdown]
# The vector settles, or *converges*, on the axis, and the variance along it, $v^\top C v$, settles on the
# eigenvalue. Now read down the last column. Each error is exactly a sixth of the one before, and a sixth is
# 5 / 30.
#
# Here is why. Any $v$ is a linear combination of the two axes, $v_1$ and $v_2$, with some weights $a$ and
# $b$. $C$ stretches the part along the first axis by $\lambda_1 = 30$, and the part along the second by
# only $\lambda_2 = 5$:
#
# $$v = a v_1 + b v_2$$
#
# $$Cv = 30 a v_1 + 5 b v_2$$
#
# $$C(Cv) = 900 a v_1 + 25 b v_2$$
#
# Both parts grow, but the first outgrows the second. **The error is multiplied by $\lambda_2 / \lambda_1$
# at every step.** So power iteration converges quickly for a long, thin cloud, and slowly for a nearly
# round one. Watch 16 starting vectors for each.

# %% tags=["hide"]
axes = panels(1, 2, (8, 4.1), sharey=True)
starts = np.radians(np.arange(16) * 22.5 + 11)  # measured from the first axis
fans = []
for ax in axes:
    ax.axline((0, 0), first_axis, color=RED, linewidth=1, label="first axis")
    ax.axline((0, 0), second_axis, color=GREY, linewidth=1, linestyle=":", label="second axis")
    arrows = np.zeros((4, len(starts)))
    fans.append(ax.quiver(*arrows, color=BLUE, angles="xy", scale_units="xy", scale=1, width=0.006, zorder=3))
    ax.set(
        xlim=(-1.1, 1.1),
        ylim=(-1.1, 1.1),
        aspect="equal",
        xlabel="v[0]",
        xticks=[-1, 0, 1],
        yticks=[-1, 0, 1],
    )
axes[0].set_ylabel("v[1]")
axes[0].figure.legend(
    *axes[0].get_legend_handles_labels(), frameon=False, ncols=2, loc="outside lower center"
)


def swing_to(t):
    """Fractions of a step are drawn too, so that the eye can follow."""
    for ax, fan, second in zip(axes, fans, (5, 24)):
        mixed = np.outer(first_axis, np.cos(starts)) + np.outer(
            second_axis, np.sin(starts) * (second / 30) ** t
        )
        fan.set_UVC(*(mixed / np.linalg.norm(mixed, axis=0)))
        ax.set_title(f"λ = 30 and {second}: step {int(t)}")


animate(
    axes,
    "power_iteration",
    swing_to,
    [0] * 5 + [*np.arange(0, 3, 0.25), *np.arange(3, 8, 0.5), *range(8, 16)] + [16] * 6,
    5,
    alt="Arrows swing to the first axis, more slowly when two eigenvalues are close.",
)

# %% [markdown]
# Half of the arrows end at (0.8, 0.6) and half at (−0.8, −0.6). That is where an axis gets its arbitrary
# sign.
#
# ## Twenty-four variables
#
# Does the rule hold in more dimensions? In 1939 Holzinger and Swineford published the marks of 301 pupils
# on 24 tests of ability. We take the correlation matrix $R$ of those tests, start from a random vector, and
# compare each step with the answer from `eigh`.
#
# `np.corrcoef` calculates $R$, and `rowvar=False` tells it that the variables are the columns. `rng.normal`
# draws random numbers from the *normal distribution*, the bell-shaped curve. Unless we ask for others,
# their mean is 0 and their standard deviation is 1.

# %%
tests = as_matrix(datasets.load("holzinger_swineford").data)
R = np.corrcoef(tests, rowvar=False)  # (24, 24)
true_values, true_vectors = np.linalg.eigh(R)
true_values, pc1 = true_values[::-1], true_vectors[:, -1]

v, errors = rng.normal(size=24), []
for _ in range(25):
    v = R @ v
    v = v / np.linalg.norm(v)
    along = v @ pc1
    errors.append(np.linalg.norm(v - along * pc1) / abs(along))

# %% tags=["hide"]
ratio = true_values[1] / true_values[0]
ax = panels(size=(6.4, 3.6))
ax.semilogy(range(1, 26), errors, "o", color=BLUE, label="measured")
ax.semilogy(
    range(1, 26), errors[0] * ratio ** np.arange(25), color=RED, label="shrinking by λ₂ / λ₁ at each step"
)
ax.set(xlabel="step", ylabel="error")
ax.legend(frameon=False)
show(ax, "convergence", alt="On a logarithmic scale, the error falls along the predicted straight line.")
say(f"""The two largest eigenvalues are {true_values[0]:.3f} and {true_values[1]:.3f}, so the rule predicts a factor
    of {ratio:.2f}. The last step's factor was {errors[-1] / errors[-2]:.2f}. The parts along
    the 22 weaker axes die away faster still, so it is the second eigenvalue that sets the speed.""")

# %% [markdown]
# ## The next axis
#
# Power iteration finds only the largest eigenvalue. To get the second, remove the first. Subtract
# $\lambda vv^\top$ from the matrix, where $vv^\top$ is the outer product of $v$ with itself. That sets the
# variance along $v$ to zero, and leaves the other axes as they were, since they are orthogonal to $v$. This
# is *deflation*. For the students:

# %%
deflated = C - 30 * np.outer(first_axis, first_axis)
table(deflated)
table([deflated @ first_axis, deflated @ second_axis], ["times (0.8, 0.6)", "times (−0.6, 0.8)"])

# %% [markdown]
# The first axis is now stretched by 0, and the second by 5 as before, so the second is the new winner. On
# the 24 tests we find four axes like this, giving each just 30 steps.

# %%
remaining, found = R, []
for _ in range(4):
    v = rng.normal(size=24)
    for _ in range(30):
        v = remaining @ v
        v = v / np.linalg.norm(v)
    found.append(v @ remaining @ v)
    remaining = remaining - found[-1] * np.outer(v, v)

results = np.column_stack([found, true_values[:4], true_values[1:5] / true_values[:4]])
table(results, ["λ₁", "λ₂", "λ₃", "λ₄"], ["30 steps", "eigh", "next λ / this λ"], ".8f")

# %% [markdown]
# Thirty steps were plenty for the first, and too few where the next eigenvalue is close behind. No fixed
# number suits every matrix. A real program goes on until $Cv$ and $\lambda v$ agree.
#
# ## All the axes at once
#
# Jacobi had another idea, in 1846. Measured along its principal axes, a cloud has no covariances: its
# covariance matrix is diagonal, with the eigenvalues on the diagonal and zeros elsewhere. So
# *Jacobi's method* turns the coordinates until the covariances have gone.
#
# With two variables, one turn is enough. Let their variances be $a$ and $b$, and their covariance $c$. Turn
# the coordinates by an angle $\theta$ (theta), so that the new directions are
# $v = (\cos \theta, \sin \theta)$ and $u = (-\sin \theta, \cos \theta)$. The new covariance is $u^\top Cv$.
# With some trigonometry, which you need not check, that is
#
# $$c \cos 2\theta - \frac{(a - b) \sin 2\theta}{2}$$
#
# and that is zero when
#
# $$\tan 2\theta = \frac{2c}{a - b}$$


# %%
def turned(C, i, j):
    """C in new coordinates, turned in the plane of columns i and j so that their covariance is zero."""
    theta = np.arctan2(2 * C[i, j], C[i, i] - C[j, j]) / 2
    T = np.eye(len(C))  # its columns are the new directions
    T[i, i], T[j, i] = np.cos(theta), np.sin(theta)
    T[i, j], T[j, j] = -np.sin(theta), np.cos(theta)
    return T.T @ C @ T


table(turned(C, 0, 1))

# %% [markdown]
# One turn, and the students' eigenvalues are on the diagonal.
#
# > **Predict.** With 24 variables there are 276 pairs. Turning one pair disturbs the zeros that we made in
# > others. Do we ever finish?
#
# At each step we turn the pair with the largest covariance.

# %%
history = [R]
for _ in range(1000):
    covariances = np.triu(history[-1], 1)  # the entries above the diagonal
    i, j = np.unravel_index(abs(covariances).argmax(), R.shape)
    history.append(turned(history[-1], i, j))

moments = [0, 20, 100, 400, 1000]
left_over = [(np.triu(history[t], 1) ** 2).sum() for t in moments]
table([left_over], ["sum of squared covariances"], [f"{t} turns" for t in moments], ".2g")

# %% tags=["hide"]
axes = panels(1, 4, (9.4, 2.7), sharey=True)
for ax, t in zip(axes, moments):
    image = ax.imshow(history[t], cmap="RdBu_r", vmin=-0.6, vmax=0.6, extent=(0.5, 24.5, 24.5, 0.5))
    ax.set(title=f"{t} turns", xlabel="variable", xticks=[1, 12, 24], yticks=[1, 12, 24])
axes[0].set_ylabel("variable")
ax.figure.colorbar(image, ax=axes, label="covariance", shrink=0.8, extend="max")
show(axes, "jacobi", alt="A covariance matrix fades, turn by turn, until only its diagonal is left.")

# %% [markdown]
# We do, as nearly as we like. A turn shuffles the other covariances among themselves without changing their
# sum of squares, and removes the largest altogether. So that sum loses at least 1 / 276 of itself at every
# turn. What remains on the diagonal is the eigenvalues, and the product of all the turns holds the
# eigenvectors.
#
# minidr can run PCA by either method, with no call to numpy's `eigh` or `svd`.

# %%
answers = {"our 1,000 turns": np.sort(np.diag(history[-1]))[::-1][:4]}
for solver in ("jacobi", "power", "eigh"):
    answers[f"minidr, {solver}"] = PCA(4, scale="standard", solver=solver).fit(tests).explained_variance_
table(answers.values(), answers, ["λ₁", "λ₂", "λ₃", "λ₄"], ".8f")

# %% [markdown]
# The two are [`power_iteration`](../../minidr/maths/eigen.py) and
# [`svd_by_jacobi`](../../minidr/maths/eigen.py). The second turns the columns of the table itself and so
# never forms $C$. numpy's own `eigh` is a faster relative of these. It too changes coordinates to make
# zeros, and then improves its answer until the rounding error is all that is left.
#
# ## Your turn
#
# Write a power iteration that knows when to stop. After each step, estimate the eigenvalue as
# $\lambda = v^\top C v$, and finish once
#
# $$\lVert Cv - \lambda v\rVert < 10^{-10} \lambda$$
#
# The double bars mean the length of a vector, `np.linalg.norm`. In Python, $10^{-10}$ is written `1e-10`.
# Allow some thousands of steps, because one of the matrices that `check` tries is nearly round. Start from
# a random vector of the right size, `rng.normal(size=len(C))`. Question 1 says why it should be random.


# %%
def power_iteration(C):
    """Return the largest eigenvalue of the covariance matrix C, (p, p), and its unit eigenvector, (p,)."""
    raise NotImplementedError


check(power_iteration)

# %% [markdown]
# ## Questions
#
# **1.** What happens if you start exactly on the second axis?
#
# <details><summary>Answer</summary>
#
# On paper you stay there, since there is no part along the first axis to grow. The test $Cv = \lambda v$
# holds, so the program stops with the wrong eigenvalue. A tidy start such as (1, 0) or (1, 1) is exactly
# the second axis of some tidy matrix. A random start almost never is.
#
# </details>
#
# **2.** What happens if $\lambda_1 = \lambda_2$?
#
# <details><summary>Answer</summary>
#
# The two parts grow equally, so $v$ settles on whichever linear combination of them it began with. That is
# a correct answer: every direction in their plane has the same variance, as in the round cloud of lesson 2.
# The plane is well defined, but the axes within it are not.
#
# </details>
#
# **3.** A table has a million variables, so $C$ would have $10^{12}$ entries. Can you still find PC1?
#
# <details><summary>Answer</summary>
#
# Yes. Power iteration needs only the product $Cv$, which is $Z^\top (Zv) / (n - 1)$. That takes two passes
# over the table, and $C$ is never formed. Methods for very large tables start from this idea.
#
# </details>
#
# Next: [5. How many axes](05_how_many_axes.py), which asks which of them to believe.

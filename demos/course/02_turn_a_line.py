# %% [markdown]
# # 2. Turn a line
#
# After this lesson you will be able to:
#
# - project points onto a line, and split each into a score and a residual;
# - explain why the line of greatest variance is also the line of least error;
# - calculate the variance of a table along any direction.
#
# You have two numbers for each row, and may keep only one. Draw each row as a point. We call all the points
# together a cloud. Draw a line through the cloud, and record how far along it each point lies. Which line
# loses least?

# %%
import numpy as np

from minidr import PCA, datasets
from minidr.exercises import check
from minidr.lesson import animate, begin, panels, say, show, table
from minidr.plot.colors import BLUE, GREEN, GREY, RED

begin()

# %% [markdown]
# > **Predict.** Lay a pencil across each of these clouds, along the line that you would choose. We shall
# > come back to them.

# %% tags=["hide"]
rng = np.random.default_rng(1)
two_groups = rng.normal(size=(200, 2)) * [0.2, 0.9] + np.repeat([[-1.7, 0], [1.7, 0]], 100, axis=0)
clouds = {
    "A": rng.normal(size=(200, 2)) * [1.3, 0.4] @ np.array([[0.6, -0.8], [0.8, 0.6]]),
    "B": two_groups @ np.array([[0.96, 0.28], [-0.28, 0.96]]),
    "C": rng.normal(size=(200, 2)),
}


def draw_clouds():
    axes = panels(1, 3, (9, 3.3), sharey=True)
    for ax, (name, cloud) in zip(axes, clouds.items()):
        ax.scatter(*cloud.T, s=8, color=GREY)
        ax.set(title=name, xlabel="first variable", xlim=(-3.6, 3.6), ylim=(-3.6, 3.6), aspect="equal")
    axes[0].set_ylabel("second variable")
    return axes


show(draw_clouds(), "clouds", alt="Three clouds: a slanting oval, two separate groups, and a round one.")

# %% [markdown]
# ## Five students, one line
#
# Five students have marks, or exam results, in algebra and geometry. First we *centre* the table: subtract
# each column's mean, so that the average student sits at the origin. Our lines will all pass through that
# point. The centred table is called $Z$.

# %%
students = ["Ada", "Ben", "Cat", "Dev", "Eve"]
X = np.array([[9, 4], [7, 10], [12, 10], [13, 12], [19, 14]])
Z = X - X.mean(axis=0)
table(np.hstack([X, Z]), students, ["algebra", "geometry", "centred algebra", "centred geometry"], ".0f")

# %% [markdown]
# A line through the origin is given by a *unit vector* $v$, an arrow of length 1 that points along it. Each
# point $z$ drops onto the line at a right angle, like a shadow. This is its *projection*, and it splits the
# point into two parts.
#
# The *score* $y$ says how far along the line the point lands. It is the number that we keep. We get it from
# the *dot product*, which multiplies matching entries and adds them up. So the score is a linear
# combination of the two variables, with the entries of $v$ for weights:
#
# $$y = z \cdot v = z_1 v_1 + z_2 v_2$$
#
# The point lands at $yv$. The *residual* is the step from there back to the point, and it is what we lose.
# It is at right angles to the line, or *orthogonal* to it:
#
# $$\text{residual} = z - yv$$
#
# Try the line through $v = (0.6, 0.8)$, which has length 1 because $0.6^2 + 0.8^2 = 1$. Eve is at
# $z = (7, 4)$, so her score is $7 \times 0.6 + 4 \times 0.8 = 7.4$.
#
# In numpy, `Z @ v` takes the dot product of every row with $v$. And `np.outer(scores, v)`, the
# *outer product*, has a row for each score, which holds that score times $v$.
# [Lesson 0](00_vectors_and_matrices.py) has pictures of the dot product.

# %%
v = np.array([0.6, 0.8])
scores = Z @ v  # (5,)
landed = np.outer(scores, v)  # (5, 2)
residuals = Z - landed

parts = np.column_stack([scores**2, (residuals**2).sum(axis=1), (Z**2).sum(axis=1)])
table(np.column_stack([scores, parts]), students, ["score", "score²", "residual²", "distance from mean²"])
table([parts.sum(axis=0) / (len(Z) - 1)], ["sum / (n − 1)"], ["kept", "lost", "total"])

# %% tags=["hide"]
ax = panels(size=(6, 4.6))
ax.axline((0, 0), v, color=GREY, linewidth=1)
for name, z, foot in zip(students, Z, np.outer(scores, v)):
    ax.plot(*np.transpose([z, foot]), color=RED)
    ax.annotate(name, z, xytext=(7, -10) if z @ [0.8, -0.6] >= 0 else (-25, 4), textcoords="offset points")
ax.plot([0, scores[4] * v[0]], [0, scores[4] * v[1]], color=BLUE, linewidth=3, label="Eve's score")
ax.plot([], [], color=RED, label="residuals")
ax.plot([0, Z[4, 0]], [0, Z[4, 1]], ":", color="black", label="Eve's distance from the mean")
ax.scatter(*Z.T, color="black", zorder=3)
ax.set(xlabel="algebra, centred", ylabel="geometry, centred", aspect="equal", xlim=(-9, 10), ylim=(-7.5, 8))
ax.legend(frameon=False, loc="lower right")
show(ax, "projection", alt="Five points drop onto a line. Score, residual and distance form a triangle.")

# %% [markdown]
# Look at Eve's right-angled triangle, and then along her row of the table. By Pythagoras, score² +
# residual² is her squared distance from the mean, and the same goes for everyone.
#
# The number marked "kept" is the *variance* of the scores: their average squared distance from their mean,
# which is 0 here. It measures how widely they are spread, and its square root is their standard deviation.
#
# $$\text{variance} = \frac{\sum_i y_i^2}{n - 1}$$
#
# The sign $\sum_i$ means "add up over all the rows i". We divide by $n - 1$ and not by $n$, because points
# lie a little closer to their own mean than to the mean of the population, the larger group that they were
# chosen from. Dividing by $n$ would make the variance a little too small. numpy's `var` and `std` do the
# same only if you pass `ddof=1`.
#
# The variance that a line keeps is called its *explained variance*. What it loses is the
# *reconstruction error*.
#
# ## Turn it
#
# There are two reasonable things to want from a line. It should spread the scores widely, so that different
# students stay different. And it should pass close to the points, so that the residuals are small.
#
# > **Predict.** As the line turns, will the angle with the widest spread be the angle with the smallest
# > residuals? Or must we compromise?


# %%
def direction(degrees):
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def kept_and_lost(Z, degrees):
    v = direction(degrees)
    scores = Z @ v
    residuals = Z - np.outer(scores, v)
    return (scores**2).sum() / (len(Z) - 1), (residuals**2).sum() / (len(Z) - 1)


angles = np.arange(0, 180, 0.1)
kept, lost = np.transpose([kept_and_lost(Z, angle) for angle in angles])
print(f"most kept   {kept.max():5.2f}, at {angles[kept.argmax()]:.1f}°")
print(f"least lost  {lost.min():5.2f}, at {angles[lost.argmin()]:.1f}°")

# %% tags=["hide"]
left, right = panels(1, 2, (9, 4))
(line,) = left.plot([], [], color=BLUE, linewidth=1)
drops = [left.plot([], [], color=RED)[0] for _ in Z]
(feet,) = left.plot([], [], "o", color=BLUE)
left.plot(*Z.T, "o", color="black")
left.set(xlabel="algebra, centred", ylabel="geometry, centred", xlim=(-9, 9), ylim=(-9, 9), aspect="equal")
right.plot(angles, kept, color=BLUE, label="kept (scores)")
right.plot(angles, lost, color=RED, label="lost (residuals)")
right.plot(angles, kept + lost, color=GREY, label="total")
right.set(xlabel="angle of the line (°)", ylabel="variance", ylim=(0, 41), xticks=range(0, 181, 30))
right.legend(frameon=False, ncols=3, loc="upper center", columnspacing=1, handlelength=1.2)
(cursor,) = right.plot([], [], "o:", color="black")


def turn_to(degrees):
    v = direction(degrees)
    landed = np.outer(Z @ v, v)
    line.set_data(*np.outer(v, [-14, 14]))
    feet.set_data(*landed.T)
    for drop, z, foot in zip(drops, Z, landed):
        drop.set_data(*np.transpose([z, foot]))
    both = kept_and_lost(Z, degrees)
    cursor.set_data([degrees, degrees], both)
    left.set_title(f"{degrees:.0f}°: kept {both[0]:.1f}, lost {both[1]:.1f}")


best = angles[kept.argmax()]
animate(
    left,
    "turning_line",
    turn_to,
    [best] * 10 + list(np.arange(best + 4, best + 180, 4) % 180),
    fps=8,
    alt="A line turns through five points. Its variance peaks where residuals are least.",
)

# %% [markdown]
# There is no compromise. The distances from the mean do not depend on the line, so kept + lost is the same
# at every angle, and whatever one gains the other gives up. **The line of greatest variance is the line of
# least error.**
#
# At 36.9°, that line runs along $v = (0.8, 0.6)$. It is the *first principal axis*, and the scores along it
# are the first *principal component*, PC1. Its explained variance is 30 out of 35, or 86%. The second axis
# is orthogonal to it, and picks up what was lost. Finding these axes is principal component analysis, PCA.
#
# Here are the three clouds again, each with its best line.


# %%
def best_angle(X):
    Z = X - X.mean(axis=0)
    return max(angles, key=lambda angle: kept_and_lost(Z, angle)[0])


# %% tags=["hide"]
axes = draw_clouds()
for ax, (name, cloud) in zip(axes, clouds.items()):
    angle, centre = best_angle(cloud), cloud.mean(axis=0)
    both = kept_and_lost(cloud - centre, angle)
    ax.axline(centre, centre + direction(angle), color=BLUE, linewidth=2)
    ax.set_title(f"{name}: explains {both[0] / sum(both):.0%}")
show(
    axes, "answers", alt="The best line runs along the oval, joins the two groups, and cuts the round cloud."
)
again = ", ".join(f"{best_angle(rng.normal(size=(200, 2))):.0f}°" for _ in range(5))
say(f"""Cloud A holds no surprise. In B the line runs **across** both groups: PCA knows nothing of groups, and the
    gap between them is the widest spread there is. C is round, so every line explains about half of the variance,
    and the winner is an accident. Five more clouds, drawn just as C was, give {again}. **PCA always gives an answer,
    whether or not there is anything to find.**""")

# %% [markdown]
# ## Real flowers
#
# Now take 150 iris flowers, and the lengths of two of their parts, the petal and the sepal, in centimetres.
# We try every angle, and then ask minidr. `PCA(1).fit` finds one axis, and keeps its unit vector in
# `components_[0]`.
#
# You may have met another best line, the regression line, which predicts the second variable from the
# first. `np.polyfit` finds its slope, and we turn that into a unit vector too.

# %%
iris = datasets.load("iris").data
flowers = np.column_stack([iris["sepal_length"], iris["petal_length"]])

by_turning = direction(best_angle(flowers))
by_minidr = PCA(1).fit(flowers).components_[0]
slope = np.polyfit(flowers[:, 0], flowers[:, 1], deg=1)[0]
by_regression = np.array([1, slope]) / np.hypot(1, slope)
table([by_turning, by_minidr, by_regression], ["turning", "minidr", "regression"], ["sepal", "petal"], ".3f")

# %% tags=["hide"]
axes = panels(1, 2, (7, 4.8), sharey=True)
centre = flowers.mean(axis=0)
centred = flowers - centre
square_on = centre + np.outer(centred @ by_minidr, by_minidr)
straight_up = centre + np.outer(centred[:, 0], [1, slope])
fits = [
    ("PCA: shortest way to the line", square_on, BLUE),
    ("Regression: straight up or down", straight_up, GREEN),
]
for ax, (title, landed, color) in zip(axes, fits):
    ax.plot(*np.stack([flowers, landed]).transpose(2, 0, 1), color=RED, linewidth=0.5)
    ax.scatter(*flowers.T, s=8, color="black", zorder=3)
    ax.axline(centre, landed[0], color=color, linewidth=2)
    ax.set(title=title, xlabel="sepal length (cm)", aspect="equal", xlim=(3.5, 8.5), ylim=(0.5, 7.5))
axes[0].set_ylabel("petal length (cm)")
show(axes, "regression", alt="PCA's residuals meet the line at right angles. A regression's are vertical.")

# %% [markdown]
# Turning and minidr agree, to within the tenth of a degree between our angles. Regression differs, because
# it answers another question. It takes the sepal as known and counts only errors in the petal. PCA is
# unsupervised, and treats both variables alike.
#
# minidr projects rows onto its axes in [`scores`](../../minidr/maths/pca.py), a function of one line.
#
# ## Play with it
#
# With three variables, keeping two numbers means casting the cloud's shadow on a plane. Run `make play` in
# the project's folder, and choose [Turn a cloud](../../demos/play/turn_a_cloud.py). Turn it by hand, and
# see how close you can come to PCA's explained variance.
#
# ![A cloud turns, and its shadow's variance changes.](../../docs/images/play_turn_a_cloud.gif)
#
# ## Your turn
#
# Nothing in this idea needs just two variables, except the angle. Write the variance along any direction,
# in a table of any width. Take care: $X$ has not been centred, and $v$ may have any length, though only its
# direction should matter. `np.linalg.norm(v)` gives that length. Divide by $n - 1$, as we did above.
#
# Replace the `raise` line with your own code, which must `return` the answer, and run the cell again.
# `check` tries your function on several tables, and says what went wrong if anything did.


# %%
def variance_along(X, v):
    """The variance of the scores of the rows of X, (n, p), along the direction of v, (p,)."""
    raise NotImplementedError


check(variance_along)

# %% [markdown]
# ## Questions
#
# **1.** What happens to the scores, and to their variance, if $v$ is replaced by $-v$?
#
# <details><summary>Answer</summary>
#
# Every score changes sign, and the variance stays as it was. It is the same line. So two correct programs
# can give mirror images of one another, and the sign of an axis means nothing.
#
# </details>
#
# **2.** Why must $v$ have length 1 when we look for the greatest variance?
#
# <details><summary>Answer</summary>
#
# Doubling $v$ doubles every score and multiplies their variance by four. We could make the variance as
# large as we liked without finding a better line.
#
# </details>
#
# **3.** Suppose that cloud B's two groups were much longer and closer together, and that you wanted one
# number to tell them apart. Would PC1 do?
#
# <details><summary>Answer</summary>
#
# No. The widest spread would then run along the groups, and their scores would overlap. The greatest
# variance is not always what you care about. If you know the groups, linear discriminant analysis
# (`minidr.LDA`) looks for the direction that separates them.
#
# </details>
#
# Next: [3. PCA in ten lines](03_pca_in_ten_lines.py), which finds the line without turning anything.

# %% [markdown]
# # 10. Correspondence analysis by hand
#
# After this lesson you will be able to:
#
# - turn a contingency table into profiles, masses and standardised residuals;
# - explain why its inertia is the chi-square statistic divided by the number of people;
# - calculate a correspondence analysis map, in principal or standard coordinates, and read it.
#
# Not every table holds measurements. This one holds counts: 200 people, sorted by which of five parts of a
# town they live in, and by how they get to work. Each of those is a *categorical variable*, whose values
# are names and not numbers. A table that counts every combination of two such variables is a
# *contingency table*. Which places are alike, and what makes them so?
#
# *Correspondence analysis*, or CA, answers with a map. It is PCA with two changes, and we shall find the
# need for each. The next lesson is built on it. We call the table $N$, and in this lesson $n$ counts its
# people, not its rows.

# %%
import numpy as np

from minidr import CA
from minidr.exercises import check
from minidr.lesson import begin, panels, say, show, table
from minidr.plot.colors import BLUE, GREY, ON_LIGHT, RED

begin()

# %%
places, ways = ["Centre", "Campus", "Estate", "Suburb", "Village"], ["walk", "cycle", "bus", "car"]
N = np.array([[20, 4, 12, 4], [6, 9, 4, 1], [4, 2, 29, 5], [8, 4, 12, 56], [2, 1, 3, 14]])
n = N.sum()

with_totals = [[*row, row.sum()] for row in [*N, N.sum(axis=0)]]
table(with_totals, [*places, "total"], [*ways, "total"])

# %% [markdown]
# > **Predict.** Which two places are most alike? And which place is nearest to the Village, if you treat
# > the rows as points and measure with Pythagoras?
#
# ## Compare shapes, not sizes
#
# The Suburb's row is exactly four times the Village's. They travel in just the same way, and differ only in
# size. Yet as points they are far apart.

# %%
table([np.linalg.norm(N - N[4], axis=1)], ["distance from the Village"], places, ".1f")

# %% [markdown]
# So divide each row by its total. The result is the row's *profile*. We shall not throw the sizes away: a
# row's share of all the people is its *mass*, $r$, and a heavier row will have more influence on where the
# axes go. The columns have masses too, $c$, and these are also the profile of the whole town.

# %%
profiles = N / N.sum(axis=1, keepdims=True)
r, c = N.sum(axis=1) / n, N.sum(axis=0) / n
table(np.column_stack([[*profiles, c], [*r, 1]]), [*places, "everyone (c)"], [*ways, "mass (r)"], ".3f")

# %% tags=["hide"]
ax = panels(size=(7, 2.9))
bars = np.vstack([profiles, c])
for j, way in enumerate(ways):
    ax.barh([*places, "everyone"], bars[:, j], left=bars[:, :j].sum(axis=1), color=ON_LIGHT[j], label=way)
ax.set(xlabel="share of the place's people", xlim=(0, 1), ylim=(5.6, -0.6))
ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
show(ax, "profiles", alt="A bar for each place. The Suburb and the Village have the same shares.")

# %% [markdown]
# ## A rare column's differences count for more
#
# That was the first change. The second is to the way that we measure distance. Ten more cyclists in every
# hundred would double the town's cycling, while ten more drivers would add only a quarter to its driving.
# Pythagoras would call those changes equal, and the common columns would hide the rare ones.
#
# In lesson 3 we met such a problem by dividing each variable by its standard deviation. By chance alone, a
# count of about 100 varies by about 10 between samples, and a count of about 4 by about 2. The variation is
# the square root of the size, so here we divide each column by $\sqrt{c}$. The result is the
# *chi-square distance* between two profiles $a$ and $b$:
#
# $$\text{distance}^2 = \sum_j \frac{(a_j - b_j)^2}{c_j}$$
#
# Here is each place's squared distance from the town's profile, term by term. For the Centre and walking it
# is $(0.5 - 0.2)^2 / 0.2 = 0.45$.

# %%
terms = (profiles - c) ** 2 / c
squared_distances = terms.sum(axis=1)
inertia = r @ squared_distances

table(np.column_stack([terms, squared_distances]), places, [*ways, "distance²"], ".3f")
print(f"their average, weighted by mass: {inertia:.4f}")

# %% [markdown]
# An average squared distance from the mean is a variance. In CA it is called the *inertia*, and it is what
# the axes will share out.
#
# ## The same number, from another side
#
# Suppose that where you live had nothing to do with how you travel. The two variables would be
# *independent*, and every place would have the town's profile. The Centre has 0.2 of the people and 0.2 of
# people walk, so we would expect $200 \times 0.2 \times 0.2 = 8$ walkers there. There are 20. To get every
# expected count, we need every $r$ times every $c$. That is the outer product, `np.outer(r, c)`.
#
# A residual was what a line left unexplained. Here it is what independence leaves unexplained: the observed
# count minus the expected one, divided by the square root of the expected one. The sum of their squares is
# Pearson's *chi-square statistic*, $\chi^2$, the usual measure of how far a contingency table is from
# independence.

# %%
expected = n * np.outer(r, c)
residuals = (N - expected) / np.sqrt(expected)
chi2 = (residuals**2).sum()

table(expected, places, ways, ".0f")
table(residuals, places, ways)
print(f"χ² = {chi2:.2f}, and χ² / n = {chi2 / n:.4f}")

# %% [markdown]
# **The inertia is $\chi^2 / n$.** The spread of the profiles and the departure from independence are one
# thing. So if we divide the residuals by $\sqrt{n}$, we have a matrix whose squares add up to the inertia,
# just as the squares of $Z / \sqrt{n - 1}$ add up to the variance in PCA. These are the
# *standardised residuals*, $S$. In terms of the shares $P = N / n$, whose row sums are $r$ and whose column
# sums are $c$,
#
# $$S_{ij} = \frac{P_{ij} - r_i c_j}{\sqrt{r_i c_j}}$$
#
# Since $P_{ij} = r_i \times \text{profile}_{ij}$, the same thing can be written with the profiles:
#
# $$S_{ij} = \sqrt{r_i} \times \frac{\text{profile}_{ij} - c_j}{\sqrt{c_j}}$$
#
# Read the second form from the inside out: centre the profiles, rescale the columns, and weight the rows.
#
# ## The map
#
# Now do as in lesson 3, and take the SVD, $S = U \mathrm{diag}(\sigma) V^\top$. Each axis explains an
# inertia of $\lambda = \sigma^2$.

# %%
S = residuals / np.sqrt(n)
U, sigma, Vt = np.linalg.svd(S, full_matrices=False)
table([sigma**2, sigma**2 / inertia], ["inertia", "share"], ["axis 1", "axis 2", "axis 3", "axis 4"], ".4f")

# %% [markdown]
# The fourth axis is empty, because a profile adds up to 1, so three of its numbers fix the last.
#
# Next we need the scores. What should we project onto the axes? The points that we want to map are the
# profiles, centred and rescaled, because the distances between those are the chi-square distances. Call them
# $A$, so that the scores are $F = AV$:
#
# $$A_{ij} = \frac{\text{profile}_{ij} - c_j}{\sqrt{c_j}}$$
#
# Row $i$ of $S$ is row $i$ of $A$, times $\sqrt{r_i}$. That factor was there only to choose the axes. It
# makes each row count $r_i$ times in a sum of squares, so that a large place pulls harder on them. But it
# also moves the point. See what happens to the Suburb and the Village, which have the same profile, if we
# project the rows of $S$.

# %%
A = (profiles - c) / np.sqrt(c)
from_S, from_A = S @ Vt[0], A @ Vt[0]  # scores on axis 1
rows = {"from S": from_S, "√r": np.sqrt(r), "from S, / √r": from_S / np.sqrt(r), "from A": from_A}
table(rows.values(), rows, places, ".3f")

# %% [markdown]
# From $S$, the Suburb lies twice as far out as the Village, just because it has four times the people.
# Dividing by $\sqrt{r}$ undoes that, and gives the scores from $A$.
#
# As in lesson 3, the SVD has already done the projection, since $SV = U \mathrm{diag}(\sigma)$. So only the
# division is left. Rows and columns play the same part in $S$, so the columns get positions in the same
# way. These are the *principal coordinates*, $F$ for the rows and $G$ for the columns:
#
# $$F_{ia} = \frac{U_{ia} \sigma_a}{\sqrt{r_i}} \qquad G_{ja} = \frac{V_{ja} \sigma_a}{\sqrt{c_j}}$$

# %%
F = np.array([[U[i, a] * sigma[a] / np.sqrt(r[i]) for a in range(3)] for i in range(5)])
G = np.array([[Vt[a, j] * sigma[a] / np.sqrt(c[j]) for a in range(3)] for j in range(4)])
table([*F, *G], places + ways, ["axis 1", "axis 2", "axis 3"], ".3f")

apart = np.sqrt(((profiles[0] - profiles[1]) ** 2 / c).sum())
print(f"Centre to Campus, by the chi-square distance: {apart:.4f}")
print(f"by Pythagoras, on all three axes:             {np.linalg.norm(F[0] - F[1]):.4f}")
print(f"by Pythagoras, on the first two:              {np.linalg.norm(F[0, :2] - F[1, :2]):.4f}")


# %% tags=["hide"]
def draw_map(ax, F, G, shares):
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.axvline(0, color=GREY, linewidth=0.6)
    ax.scatter(*F[:, :2].T, s=50, color=BLUE, label="rows (F)")
    ax.scatter(*G[:, :2].T, s=50, color=RED, marker="^", label="columns (G)")
    ax.set(xlabel=f"axis 1 ({shares[0]:.0%})", ylabel=f"axis 2 ({shares[1]:.0%})")
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.24, 0.15)
    ax.locator_params(nbins=5)


ax = panels(size=(7.8, 5))
draw_map(ax, F, G, sigma**2 / inertia)
ax.update_datalim([(-1, -0.95), (1, 0.95)])  # room for the labels
for name, point in zip([*places[:3], "Suburb and Village"], F):
    ax.annotate(
        name,
        point[:2],
        xytext=(0, -24 if " " in name else -16),
        textcoords="offset points",
        ha="center",
        color=BLUE,
    )
for name, point in zip(ways, G):
    ax.annotate(name, point[:2], xytext=(0, 8), textcoords="offset points", ha="center", color=RED)
ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
show(ax, "map", alt="The Suburb lies by the car, the Estate by the bus, the Campus towards cycling.")

# %% [markdown]
# To read it:
#
# - The origin is the town's average profile. The farther out a point lies, the less typical it is.
# - Two places that are close have similar profiles. The Suburb and the Village coincide, as they should.
#   But a flat map can shorten distances. The Centre and the Campus are twice as far apart as they look,
#   because they differ on the third axis.
# - A place and a way to travel that lie **in the same direction from the origin** tend to occur together
#   more often than independence predicts. The distance between a dot and a triangle is not a chi-square
#   distance, and should not be read as one.
#
# That last rule has an exact form, the *transition formula*. Each place lies at the average of the
# triangles, weighted by its own profile, and then stretched by $1 / \sigma$. The Estate is pulled towards
# the bus by all its passengers. The same holds with rows and columns exchanged.
#
# $$F_{ia} = \frac{\sum_j G_{ja} \times \text{profile}_{ij}}{\sigma_a}$$

# %%
print("F = profiles @ G / σ:", np.allclose(F, profiles @ G / sigma[:3]))

# %% [markdown]
# ## Standard coordinates
#
# Along an axis, the principal coordinates have the variance $\lambda = \sigma^2$, if each point is weighted
# by its mass. Divide them by $\sigma$, and that variance is 1. These are the *standard coordinates*. They
# are to principal coordinates what standardised scores are to scores in PCA.
#
# They also take the stretch out of the transition formula. With the columns in standard coordinates, **each
# place lies exactly at the weighted average of the triangles.** A triangle then marks where a place would
# lie if everyone there travelled in that one way.

# %%
standard = G / sigma[:3]
variances = {"principal": c @ G**2, "λ": sigma[:3] ** 2, "standard": c @ standard**2}
table(variances.values(), variances, ["axis 1", "axis 2", "axis 3"], ".4f")
print("F = profiles @ standard:", np.allclose(F, profiles @ standard))

# %% tags=["hide"]
ax = panels(size=(7.4, 5))
for share, way, corner in zip(profiles[2], ways, standard[:, :2]):
    ax.plot(*np.transpose([F[2, :2], corner]), color="#cccccc", linewidth=12 * share, zorder=0)
    ax.annotate(way, corner, xytext=(8, 4), textcoords="offset points", color=RED)
ax.scatter(*F[:, :2].T, s=50, color=BLUE, label="rows, principal")
ax.scatter(*standard[:, :2].T, s=50, color=RED, marker="^", label="columns, standard")
for name, point in zip([*places[:3], "Suburb and Village"], F):
    shift = (-50, 10) if " " in name else (9, -10)
    ax.annotate(name, point[:2], xytext=shift, textcoords="offset points", color=BLUE)
ax.set(xlabel="axis 1", ylabel="axis 2", title="Each line is as thick as its share of the Estate's profile")
ax.set_aspect("equal", adjustable="datalim")
ax.margins(0.15, 0.08)
ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
show(ax, "standard", alt="The places lie inside the four ways to travel. The Estate is pulled to the bus.")

# %% [markdown]
# On this map the places always lie inside the triangles, and a weak pattern leaves them crowded in the
# middle. That is why most programs, minidr among them, draw both in principal coordinates. R's package `ca`
# returns standard coordinates, so check which kind you have before you compare numbers.
#
# ## Hair and eyes in Caithness
#
# Here is a real contingency table, which Fisher analysed in 1940: the hair and eye colours of people in the
# far north of Scotland. (The counts are those of `caith`, in the R package MASS.)
#
# > **Predict.** CA is not told that colours have an order. Will it find one?

# %%
hair, eyes = ["fair", "red", "medium", "dark", "black"], ["blue", "light", "medium", "dark"]
counts = np.array(
    [[326, 688, 343, 98], [38, 116, 84, 48], [241, 584, 909, 403], [110, 188, 412, 681], [3, 4, 26, 85]]
)
table(counts, [f"{colour} hair" for colour in hair], [f"{colour} eyes" for colour in eyes])

chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
by_hand = np.linalg.svd((counts - chance) / np.sqrt(chance * counts.sum()), compute_uv=False)[:3] ** 2
by_minidr = CA().fit(counts).eigenvalues_
table([by_hand, by_minidr], ["by hand", "minidr"], ["λ₁", "λ₂", "λ₃"], ".6f")

# %% [markdown]
# They agree. minidr's steps are ours: [`standardised_residuals`](../../minidr/maths/ca.py), then
# [`by_svd`](../../minidr/maths/ca.py), and the transition formula in
# [`row_coordinates`](../../minidr/maths/ca.py).
#
# Before we read its map, we should know what a map of nothing looks like. So draw the same number of people
# from a world in which hair and eyes are independent, 1,000 times, and map the first of those tables beside
# the real one.

# %%
rng = np.random.default_rng(0)
fakes = rng.multinomial(counts.sum(), chance.ravel() / counts.sum(), size=1000).reshape(-1, 5, 4)
fake_inertias = ((fakes - chance) ** 2 / chance).sum(axis=(1, 2)) / counts.sum()

# %% tags=["hide"]
axes = panels(1, 2, (11, 4.4))
shifts = [  # for the labels that would otherwise meet a line or another label
    {
        "fair hair": (-14, -16),
        "red hair": (0, 14),
        "medium hair": (-44, -3),
        "dark hair": (-6, -18),
        "blue eyes": (22, -16),
        "light eyes": (-36, -3),
        "medium eyes": (46, 0),
        "dark eyes": (36, -3),
    },
    {"medium eyes": (-20, -15), "light eyes": (-16, 10), "medium hair": (-44, -3), "dark eyes": (34, -3)},
]
titles = ["Caithness", "Independent, by construction"]
for ax, cells, title, moved in zip(axes, (counts, fakes[0]), titles, shifts):
    named = {"hair": [f"{colour} hair" for colour in hair]} | {f"{e} eyes": x for e, x in zip(eyes, cells.T)}
    model = CA().fit(named)
    draw_map(ax, model.row_coordinates_, model.column_coordinates_, model.explained_variance_ratio_)
    for names, points, color, height in [
        (named["hair"], model.row_coordinates_, BLUE, -15),
        (list(named)[1:], model.column_coordinates_, RED, 8),
    ]:
        for name, point in zip(names, points):
            shift = moved.get(name, (0, height))
            ax.annotate(name, point[:2], xytext=shift, textcoords="offset points", ha="center", color=color)
    ax.set_title(f"{title}: inertia {model.eigenvalues_.sum():.4f}")
show(axes, "caithness", alt="Colours run from light to dark. Independent counts give a similar, tiny map.")
say(f"""On the left, axis 1 puts both hair and eyes in order from light to dark, and explains
    {by_hand[0] / by_hand.sum():.0%} of the inertia. But the map on the right looks just as easy to interpret,
    and its two axes explain {model.explained_variance_ratio_[:2].sum():.0%}. Only the numbers on its axes show the
    difference. The real inertia is {by_hand.sum():.3f}, and the largest among our 1,000 independent tables is
    {fake_inertias.max():.3f}.

    **Percentages say how the inertia is shared, not whether there is more of it than chance gives.**""")

# %% [markdown]
# ## Play with it
#
# Run `make play` in the project's folder, and choose
# [Change the counts](../../demos/play/change_counts.py). Raise and lower the cells of a small contingency
# table, and watch the residuals, the inertia and the map. Try to give two rows the same profile.
#
# ![A count rises, and the points of the map move.](../../docs/images/play_change_counts.gif)
#
# ## Your turn
#
# Write $S$ from the formula in shares, for a table of any size. Work out $n$, $P$, $r$ and $c$ inside your
# function. Remember that $n$ is the total of all the counts, and not the number of rows.


# %%
def standardised_residuals(N):
    """S, with the shape of N, a table of counts."""
    raise NotImplementedError


check(standardised_residuals)

# %% [markdown]
# Then use it to write the whole of CA. You can do without our loops: `r[:, None]` is a column, and dividing
# a matrix by it divides each row by its own number. Remember that `svd` returns the transpose of $V$. Keep
# only the first $k$ axes.


# %%
def ca_coordinates(N, k):
    """Return the principal coordinates of the rows, F, (rows, k), and of the columns, G, (columns, k)."""
    raise NotImplementedError


check(ca_coordinates)

# %% [markdown]
# ## Questions
#
# **1.** Multiply every count by 10. What happens to the map, to the inertia and to $\chi^2$?
#
# <details><summary>Answer</summary>
#
# The shares $P$ are unchanged, so the map and the inertia are too. But $\chi^2$ is $n$ times the inertia,
# and grows tenfold. Inertia measures how strong the pattern is, and $\chi^2$ how much evidence there is for
# it.
#
# </details>
#
# **2.** Merge the Suburb and the Village into one row. Does anything move?
#
# <details><summary>Answer</summary>
#
# No. Two masses at one point act as their sum at that point, and the column masses stay as they were. The
# same holds for two columns with the same profile, thanks to the division by $c$. So the map does not
# depend on how finely you split categories that behave alike.
#
# </details>
#
# **3.** One person goes to work by canoe, and you give her a column. Where does it go on the map?
#
# <details><summary>Answer</summary>
#
# Far out, in the direction of the place where she lives, since all of that column lies in one row. A point
# can be far out and rest on almost no evidence, so check its mass before you tell a story about it.
#
# </details>
#
# Next: [11. Multiple correspondence analysis](11_mca.py), for more than two categorical variables at once.

# %% [markdown]
# # 1. Why reduce
#
# After this lesson you will be able to:
#
# - say what dimensionality reduction is, and why it can work on real data;
# - recognise the curse of dimensionality, and multicollinearity in a regression;
# - choose between feature selection and feature extraction.
#
# Every column of a table tells you something, so more columns should be better. Why would anyone want
# fewer?
#
# One reason is that we can draw two columns and not twenty. This lesson finds two deeper ones, and then
# asks what to keep.
#
# Throughout the course a table is a matrix $X$ with $n$ rows and $p$ columns. A row is an *observation*:
# one person, flower or picture. A column is a *variable*: one thing that was measured. In machine learning
# a variable is called a *feature*.
#
# Think of a row as a point with $p$ coordinates. *Dimensionality reduction* means describing each row by
# $k$ numbers, where $k$ is less than $p$. Our methods will see only the table, with no right answers to
# learn from, so they are called *unsupervised*.
#
# A word in italics is a standard term, and is in the [glossary](../../docs/course/glossary.md). If vectors
# and matrices are new to you, read [lesson 0](00_vectors_and_matrices.py) first.
#
# In a notebook, press Shift+Enter to run a cell, and run the cells in order from the top. A cell that shows
# only one grey line and three dots holds the code for a figure or a result. Run it too, but you need not
# read it.

# %%
from itertools import combinations

import numpy as np

from minidr import PCA, datasets, plot
from minidr.lesson import as_matrix, begin, panels, say, show, standardised, table
from minidr.plot.colors import BLUE, GREY, RED

begin()
rng = np.random.default_rng(0)  # makes random numbers, and the same ones on every run

# %% [markdown]
# ## With many columns, everything is equally far away
#
# Much of data analysis rests on one idea: rows that lie close together are alike. That is useful only if
# some rows are much closer than others.
#
# > **Predict.** Scatter 500 points at random in a square, and stand on one. Its nearest neighbour is a tiny
# > fraction as far away as the farthest point. Now give each point 1,000 random coordinates. Is that
# > fraction nearer to 0.01, 0.5 or 0.9?
#
# Start small. Five people each throw eight dice. The *Euclidean distance* between two people comes from
# Pythagoras: subtract their rows, square, add up, and take the square root. Here are everyone's squared
# differences from Ada, and then their distances from her, using the first two dice and all eight.

# %%
dice = np.array(
    [
        [2, 5, 1, 6, 3, 4, 2, 6],
        [2, 4, 5, 2, 3, 1, 4, 3],
        [4, 4, 2, 3, 6, 6, 5, 2],
        [5, 2, 3, 5, 1, 2, 6, 4],
        [6, 1, 2, 4, 5, 3, 1, 2],
    ]
)
squares = (dice[1:] - dice[0]) ** 2
by_two = np.sqrt(squares[:, :2].sum(axis=1))
by_eight = np.sqrt(squares.sum(axis=1))

others = ["Ben", "Cat", "Dev", "Eve"]
table(squares, others, [f"die {j}" for j in range(1, 9)])  # `table` only prints
table(np.column_stack([by_two, by_eight]), others, ["two dice", "eight dice"])

# %% [markdown]
# On two dice Ben is plainly Ada's neighbour. On eight, everybody has had some small differences and some
# large ones, and the totals have evened out. But we chose those throws, so try it on 500 random points.
# Each panel of the figure counts the points at each distance from the first point, with the farthest
# distance set to 1.


# %%
def distances_from_first(X):
    return np.sqrt(((X[1:] - X[0]) ** 2).sum(axis=1))


distances = {p: distances_from_first(rng.random((500, p))) for p in (2, 10, 100, 1000)}

# %% tags=["hide"]
axes = panels(1, 4, (9, 2.7), sharex=True)
for ax, (p, d) in zip(axes, distances.items()):
    ax.hist(d / d.max(), bins=np.linspace(0, 1, 41), color=BLUE)
    ax.set(title=f"{p:,} columns\nnearest: {d.min() / d.max():.2f}", xlabel="distance / farthest")
axes[0].set_ylabel("points")
show(axes, "distances", alt="Four histograms. With more columns, all distances crowd near the farthest.")
say(f"""With 1,000 columns the nearest point is {distances[1000].min() / distances[1000].max():.0%} as far away as
    the farthest. "Nearest" has almost lost its meaning. This is one part of the *curse of dimensionality*.""")

# %% [markdown]
# ## Real tables have fewer dimensions than columns
#
# A picture of a handwritten digit is a row of 784 pixels, so it should have the same problem. To see
# whether it is, we need something to compare it with. Shuffle each column separately, which means putting
# its values in a random order. `rng.permuted` does that. Every pixel keeps just the values that it had, but
# loses its connection with the other pixels. The shuffled table is a *control*: it has the same variables,
# but no relations between them. We shall use this trick often.

# %%
digits = datasets.load("mnist").data[:500] / 255
shuffled = rng.permuted(digits, axis=0)


def nearest_over_farthest(X):
    """The average of that fraction, standing on each of the first 50 rows in turn."""
    seen = [distances_from_first(np.roll(X, -i, axis=0)) for i in range(50)]
    return np.mean([d.min() / d.max() for d in seen])


print(f"real digits      {nearest_over_farthest(digits):.2f}")
print(f"shuffled pixels  {nearest_over_farthest(shuffled):.2f}")

# %% tags=["hide"]
ax = panels(size=(8, 1.7))
plot.images(np.vstack([digits[:10], shuffled[:10]]), (28, 28), names=["real", "shuffled"], ax=ax)
show(ax, "digits", alt="Ten handwritten digits, above ten speckled pictures of shuffled pixels.")

# %% [markdown]
# The real digits still have near neighbours. Their pixels move together, in strokes, so 784 columns hold
# far fewer than 784 independent things. That is the hope behind every method in this course: **when
# variables are related, a few numbers can stand in for many.**
#
# ## Related variables confuse a regression
#
# The same redundancy does harm if it is left in. Multiply each variable by a weight, and add up the
# results. That is a *linear combination* of the variables, and for a vector of weights $w$ it is written
# $Xw$.
#
# A *regression* finds the linear combination that comes closest to a target $y$. (Because it has a target,
# regression is a *supervised* method.) Closest means that the errors, squared and added up, are least. That
# total is a *sum of squares*, and numpy's `lstsq`, short for "least squares", finds the weights. They are
# the first of its results, so we take `[0]`. Here are two variables that nearly agree, and a target that is
# exactly their sum.
#
# > **Predict.** The weights are 1 and 1. If one target is mismeasured by 0.3, how far can the weights move?

# %%
nearly_equal = np.array([[1.0, 1.0], [2.0, 2.0], [3.0, 3.1], [4.0, 4.0]])
targets = {"exact": [2, 4, 6.1, 8], "0.3 too high": [2, 4, 6.4, 8], "0.3 too low": [2, 4, 5.8, 8]}

weights = [np.linalg.lstsq(nearly_equal, y, rcond=None)[0] for y in targets.values()]
table([[w[0], w[1], w.sum()] for w in weights], targets, ["weight 1", "weight 2", "their sum"])

# %% [markdown]
# A small error turned a weight negative, while the sum of the weights stood still. The rows say a great
# deal about what the two variables do together, and almost nothing about which of them does it. This
# problem is called *multicollinearity*: one variable is nearly a linear combination of the others.
#
# Real variables do this too. We have 11 measurements of 202 athletes. First we *standardise* them: subtract
# each column's mean and divide by its *standard deviation*, the typical distance of its values from that
# mean, so that all are on one scale. The average product of two standardised variables is their
# *correlation*, which is 1 or −1 if they lie on a straight line and near 0 if they are unrelated.
#
# Now predict lean body mass, which is the body's weight without its fat, from two blood measurements, in
# each of 200 random samples of 30 athletes.

# %%
athletes = datasets.load("athletes").data  # a dict of columns
names = list(athletes)
Z = standardised(as_matrix(athletes))  # (202, 11)
column = dict(zip(names, Z.T))


def weights_in_samples(first, second):
    X = np.column_stack([column[first], column[second], np.ones(len(Z))])  # the ones allow a constant
    samples = [rng.choice(len(Z), 30, replace=False) for _ in range(200)]
    return np.array([np.linalg.lstsq(X[rows], column["lbm"][rows], rcond=None)[0] for rows in samples])


apart = weights_in_samples("hg", "wcc")  # haemoglobin, and the white cell count
alike = weights_in_samples("hg", "hc")  # haemoglobin, and the share of blood that is red cells

# %% tags=["hide"]
axes = panels(1, 2, (8, 3.9), sharex=True, sharey=True)
for ax, found, other, label in zip(axes, (apart, alike), ("wcc", "hc"), ("white cells", "red cell share")):
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.axvline(0, color=GREY, linewidth=0.6)
    ax.scatter(found[:, 0], found[:, 1], s=10, color=BLUE, alpha=0.6)
    ax.set(xlabel="weight of haemoglobin", ylabel=f"weight of {label}")
    ax.set_title(f"The variables correlate {np.corrcoef(column['hg'], column[other])[0, 1]:.2f}")
show(
    axes,
    "weights",
    "Each dot is the regression in one sample",
    alt="Weights form a small cloud for unrelated variables, and a long one for related.",
)
say(f"""Beside an unrelated variable, haemoglobin's weight has a standard deviation of {apart[:, 0].std():.2f} from
    sample to sample. Beside a highly correlated one that grows to {alike[:, 0].std():.2f}, and in
    {np.mean(alike[:, 0] < 0):.0%} of samples the weight is negative. Yet the sum of the two weights varies by
    only {alike[:, :2].sum(axis=1).std():.2f}. One variable in place of the two would lose little, and be steady.""")

# %% [markdown]
# ## Select or extract?
#
# There are two ways to get one variable from several. *Feature selection* keeps one of them and discards
# the others. *Feature extraction* makes a new one, such as a linear combination of them all.
#
# To judge between them, try to rebuild the old variables from what was kept, by regression. The rebuilt
# table is called a *reconstruction*, and we measure what share, or fraction, of the table's sum of squares
# it brings back: 1 minus the errors' sum of squares divided by the table's. Take the three measurements of
# red cells: their count (`rcc`), their share of the blood (`hc`), and haemoglobin (`hg`).


# %%
def share_rebuilt(Z, kept):
    rebuilt = kept @ np.linalg.lstsq(kept, Z, rcond=None)[0]
    return 1 - ((Z - rebuilt) ** 2).sum() / (Z**2).sum()


red = np.column_stack([column["rcc"], column["hc"], column["hg"]])
candidates = {
    "select rcc": red[:, [0]],
    "select hc": red[:, [1]],
    "select hg": red[:, [2]],
    "extract their average": red.mean(axis=1, keepdims=True),
    "extract by PCA": PCA(1).fit_transform(red),
}
table([[share_rebuilt(red, kept)] for kept in candidates.values()], candidates, ["rebuilt"], ".2%")

# %% [markdown]
# The plain average beats every single variable, because the errors of the separate measurements partly
# cancel in it. The last line is minidr's *principal component analysis*, or PCA, which finds the best
# possible linear combination: `PCA(k).fit_transform` takes a table and returns $k$ new variables. Here it
# agrees with the average, since the three variables are so alike.
#
# With all 11 variables the best linear combinations are not so easy to guess. To be fair to selection, we
# try every possible set of $k$ variables and keep the winner.

# %%
sizes = range(1, 8)
selected = [max(share_rebuilt(Z, Z[:, chosen]) for chosen in combinations(range(11), k)) for k in sizes]
extracted = [share_rebuilt(Z, PCA(k).fit_transform(Z)) for k in sizes]

# %% tags=["hide"]
ax = panels(size=(6.4, 3.6))
ax.plot(sizes, 100 * np.array(extracted), "o-", color=BLUE, label="k features, extracted by PCA")
ax.plot(sizes, 100 * np.array(selected), "s-", color=RED, label="the best k variables, selected")
ax.plot(sizes, 100 * np.array(sizes) / 11, ":", color=GREY, label="either, if the variables were unrelated")
ax.set(xlabel="k, the numbers kept for each athlete", ylabel="share of the table rebuilt (%)", ylim=(0, 102))
ax.legend(frameon=False, loc="lower right")
show(ax, "select_or_extract", alt="At every k, PCA rebuilds a little more than the best k variables do.")
say(f"""Two extracted features rebuild {extracted[1]:.0%} of the table, and the best two variables
    {selected[1]:.0%}. Extraction wins at every k, though not by much. Selection has merits of its own: a kept
    variable still has a name and a unit, and the others need never be measured again.""")

# %% [markdown]
# minidr selects features in [`backward_selection`](../../minidr/maths/cleaning/selection.py), and extracts
# them in [`by_eigh`](../../minidr/maths/pca.py). The rest of this course is about extraction: from numbers
# (lessons 2 to 6), from counts and categories (10 to 12), and along curves (14 to 18).
#
# ## Your turn
#
# The dotted line in that figure is a claim that we have not tested. Put `Z = rng.permuted(Z, axis=0)` at
# the top of the cell that starts with `sizes`. Run that cell and the figure's cell again. Decide first
# where the two curves will go. Does PCA land exactly on the dotted line, or a little above? Lesson 5
# depends on the answer.
#
# ## Questions
#
# **1.** You add 1,000 columns to a table, each an exact copy of its first column. Do the distances become
# alike?
#
# <details><summary>Answer</summary>
#
# No. The distances even out only when the columns differ independently, so that a large difference in one
# is offset by a small one in another. Copies all differ together. The table now behaves almost as if it had
# one column.
#
# </details>
#
# **2.** Under multicollinearity the weights changed greatly from sample to sample. Did the predictions
# change as much?
#
# <details><summary>Answer</summary>
#
# No. For an athlete whose two values are both about $z$, the prediction is about $(w_1 + w_2) z$, and that
# sum was steady. The danger lies in reading the weights as effects, or in predicting for a row whose two
# values disagree.
#
# </details>
#
# **3.** Could the best $k$ variables ever rebuild more than the best $k$ linear combinations?
#
# <details><summary>Answer</summary>
#
# No. A variable is itself a linear combination, with one weight of 1 and the rest 0, so the search among
# linear combinations includes every selection.
#
# </details>
#
# Next: [2. Turn a line](02_turn_a_line.py), which finds the best linear combination by looking.

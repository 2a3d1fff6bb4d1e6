# %% [markdown]
# # 11. Multiple correspondence analysis
#
# After this lesson you will be able to:
#
# - turn categorical variables into an indicator matrix, by one-hot encoding;
# - calculate an MCA from that matrix or from the Burt table, and explain its low percentages;
# - put numeric and categorical variables into one analysis.
#
# A survey's answers are often words: tea or coffee, morning or evening. We would like the same things from
# them as PCA gave us from numbers: a few axes, a map of the people, and a view of which answers go
# together. But what is the variance of "coffee"?

# %%
import numpy as np

from minidr import FAMD, MCA, PCA
from minidr.exercises import check
from minidr.lesson import begin, panels, show, table
from minidr.maths import ca
from minidr.plot.colors import BLUE, GREY, RED

begin()
rng = np.random.default_rng(0)

# %% [markdown]
# ## Why not just number the answers?
#
# Eight people have answered three questions. Each question is a categorical variable, and each possible
# answer is called a *category*.

# %%
people = ["Ada", "Ben", "Cat", "Dev", "Eve", "Fay", "Gus", "Hal"]
survey = {
    "drink": ["tea", "tea", "tea", "coffee", "coffee", "coffee", "juice", "juice"],
    "food": ["cake", "cake", "toast", "toast", "toast", "toast", "fruit", "cake"],
    "time": ["late", "late", "late", "early", "early", "late", "early", "early"],
}
table(zip(*survey.values()), people, survey)

# %% [markdown]
# > **Predict.** One analyst codes tea, coffee and juice as 0, 1 and 2. Another codes them as 0, 2 and 1.
# > Both run PCA. Will they agree about who is like whom?


# %%
def numbered(drinks):
    orders = {"drink": drinks, "food": ["cake", "toast", "fruit"], "time": ["early", "late"]}
    return {question: [orders[question].index(answer) for answer in survey[question]] for question in survey}


codings = [numbered(["tea", "coffee", "juice"]), numbered(["tea", "juice", "coffee"])]
by_pca = [PCA(1, scale="standard").fit_transform(codes)[:, 0] for codes in codings]
table(by_pca, ["PC1, first analyst", "PC1, second analyst"], people)

# %% [markdown]
# They do not. The first finds Hal almost the same as Dev, and far from Fay. The second finds him beside
# Fay, and far from Dev. Numbering the drinks claims that one of them lies halfway between the other two,
# and PCA believes it.
#
# ## One column for each category
#
# So make no such claim. Give each category a column of its own, with a 1 for those who chose it and a 0 for
# the others. This is *one-hot encoding*, and its columns are also called dummy variables. Together they
# make the *indicator matrix*, $Z$. It has $n$ rows and $J$ columns, and with $Q$ questions every row adds
# up to $Q$.

# %%
categories = [(question, answer) for question in survey for answer in dict.fromkeys(survey[question])]
names = [answer for _, answer in categories]
Z = np.array([[int(survey[question][i] == answer) for question, answer in categories] for i in range(8)])
(n, J), Q = Z.shape, len(survey)
table([*Z, Z.sum(axis=0)], [*people, "total"], names)

# %% [markdown]
# That is a table of counts, if very small ones, and lesson 10 told us what to do with counts.
# *Multiple correspondence analysis*, or MCA, **is the correspondence analysis of the indicator matrix.**
#
# The masses are simple here. Every person has $r = 1 / n$. A category's mass $c$ is the share of people who
# chose it, divided by $Q$. And since each row adds up to $Q$, the profiles are $Z / Q$. The code puts these
# into the second formula for $S$ in lesson 10.

# %%
c = Z.mean(axis=0) / Q
S = (Z / Q - c) / np.sqrt(c) / np.sqrt(n)  # centre the profiles, rescale the columns, weight the rows
U, sigma, Vt = np.linalg.svd(S, full_matrices=False)
inertias = sigma**2
F = U[:, :2] * sigma[:2] * np.sqrt(n)  # the people
G = Vt[:2].T * sigma[:2] / np.sqrt(c)[:, None]  # the categories

table([inertias], ["inertia"], [f"axis {a}" for a in range(1, 9)], ".3f")
by_mca = [MCA(1).fit_transform(codes)[:, 0] for codes in codings]
table([F[:, 0], *by_mca], ["axis 1, by hand", "minidr, first analyst", "minidr, second analyst"], people)

# %% tags=["hide"]
ax = panels(size=(7.6, 4.6))
ax.axhline(0, color=GREY, linewidth=0.6)
ax.axvline(0, color=GREY, linewidth=0.6)
ax.scatter(*F.T, color=BLUE, label="people (F)")
ax.scatter(*G.T, color=RED, marker="^", label="categories (G)")
for answers in np.unique(Z, axis=0):
    alike = np.flatnonzero((answers == Z).all(axis=1))
    label = ", ".join(people[i] for i in alike)
    ax.annotate(label, F[alike[0]], xytext=(6, -3), textcoords="offset points", color=BLUE)
for name, point in zip(names, G):
    shift, align = (6, "left") if point[0] > 0 else (-6, "right")  # away from the upright axis
    ax.annotate(name, point, xytext=(shift, -6), textcoords="offset points", ha=align, color=RED)
ax.set(xlabel="axis 1", ylabel="axis 2", aspect="equal")
ax.margins(0.15, 0.1)
ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
show(ax, "small_map", alt="Eight people and eight categories. Each person lies among their answers.")

# %% [markdown]
# Now both analysts get our answer, except perhaps for its sign. minidr's
# [`indicator`](../../minidr/maths/mca.py) builds $Z$, and its [`by_svd`](../../minidr/maths/mca.py) is a
# single call to CA.
#
# The transition formula of lesson 10 tells us how to read the map. Apart from the stretch of $1 / \sigma$,
# **each person lies at the average of their answers, and each category at the average of the people who
# chose it.** So people are close if they answered alike, and categories are close if the same people chose
# them. Fruit is far out because only Gus chose it: an average of one person is not pulled towards the
# middle.

# %%
print("people, from their answers:    ", np.allclose(F, (Z @ G) / Q / sigma[:2]))
print("categories, from their people: ", np.allclose(G, (Z.T @ F) / Z.sum(axis=0)[:, None] / sigma[:2]))

# %% [markdown]
# ## The Burt table
#
# PCA could work from the table or from its covariances. MCA has a second route too. The symmetric matrix
# $B = Z^\top Z$ counts how many people chose each pair of categories. It is called the *Burt table*, and is
# made of the contingency tables of every pair of questions.

# %%
B = Z.T @ Z
table(B, names, names)
burt = ca.by_svd(B)  # the CA of lesson 10
rows = {"CA of Z": inertias[:5], "those, squared": inertias[:5] ** 2, "CA of B": burt.inertias}
table(rows.values(), rows, [f"axis {a}" for a in range(1, 6)], ".4f")
print("the same map, with each axis shrunk by its σ:", np.allclose(abs(burt.G[:, :2]), abs(G) * sigma[:2]))

# %% [markdown]
# CA of $B$ finds the same axes, and its inertias are the squares of those of $Z$. Both get called "the
# inertias of MCA", so check which a program means. minidr reports those of $Z$. The Burt table has the
# shape ($J$, $J$) however many people there are, which is how [`by_burt`](../../minidr/maths/mca.py) copes
# with millions.
#
# ## Why the percentages look so low
#
# There are two causes. For the first, look at the blocks along the diagonal of $B$, where a question meets
# itself. They say that nobody who drinks tea drinks coffee. That is no discovery, but MCA counts it as
# inertia. In fact the total inertia is the same, whatever people answer. If a share $s$ of the people chose
# a category, the squares in its column of $S$ add up to $(1 - s) / Q$. There are $J$ categories, and their
# shares add up to $Q$, so
#
# $$\text{total inertia} = \frac{J}{Q} - 1$$
#
# *Greenacre's correction* leaves those blocks out. It asks what share of the relations between **different**
# questions an axis explains. We try it on two made-up surveys of ten questions. In the first, each person has
# one opinion, yes or no, and gives it in three answers out of four.
#
# > **Predict.** In the second, one question with six answers is asked ten times over, so that the columns
# > agree perfectly. No survey could have more structure. What share of the inertia will axis 1 explain?

# %%
print(f"our eight people: total inertia {inertias.sum():.3f}, and J / Q − 1 = {J / Q - 1:.3f}\n")

opinion = rng.random((300, 1)) < 0.5
surveys = {
    "one opinion": np.where(rng.random((300, 10)) < 0.75, opinion, ~opinion),
    "one question, ten times": np.column_stack([rng.integers(6, size=300)] * 10),
}
percentages = {
    name: [MCA(1, correction=how).fit(answers).explained_variance_ratio_[0] for how in (None, "greenacre")]
    for name, answers in surveys.items()
}
table(percentages.values(), percentages, ["share of axis 1", "after the correction"], ".0%")

echo = MCA().fit(surveys["one question, ten times"])
print("inertias of the repeated question:", echo.eigenvalues_)

# %% [markdown]
# In the first survey, one axis holds all that the questions share, and the correction shows it. But the
# repeated question gives only a fifth, with the correction or without. This is the second cause: **a
# question with many categories needs many axes.** Six categories that are all equally unlike need five, and
# each of those has an inertia of 1.
#
# No axis can ever have more than 1. To see why, follow the transition formula round in a circle. Start with
# the eight people's scores on axis 1. Put each category at the plain average of its people, with no
# stretch. Then put each person at the plain average of their categories.

# %%
of_people = Z.T @ F[:, 0] / Z.sum(axis=0)  # (J,)
of_categories = Z @ of_people / Q  # (n,)
table([F[:, 0], of_categories], ["at the start", "after averaging twice"], people)
print("every score was multiplied by", (of_categories / F[:, 0]).round(3))

# %% [markdown]
# We left out two stretches of $1 / \sigma$, so every score has been multiplied by $\sigma^2$, which is the
# axis's inertia $\lambda$. Now look at Gus, who is farthest out. An average cannot lie farther out than its
# farthest member, so averaging twice cannot take anyone beyond where he began. That goes for Gus too, and so
#
# $$\lambda \le 1$$
#
# It is exactly 1 only if the averaging moves nobody, as with the repeated question, where all who share a
# category share a score.
#
# A survey with many categories has a large total inertia, and each axis can take at most 1 of it. So a low
# percentage in MCA is not the bad news that it would be in PCA. It is better to compare the inertias with
# chance, as the next lesson does.
#
# ## Numbers and categories together
#
# Suppose that age, in years, should help to shape the axes. PCA cannot take the words, and MCA would treat
# 39 and 40 as unrelated categories. But the two methods are closer than they look. MCA is PCA of the
# indicator columns, each centred and divided by the square root of the share of people who chose it. So put
# those columns beside the standardised numbers, and run one PCA. This is *factor analysis of mixed data*,
# or FAMD.
#
# This scaling is fair to both kinds. A numeric variable can add at most 1 to the variance of any one axis,
# and so can a categorical one, however many categories it has. Let us give our eight people ages.

# %%
ages = np.array([61, 58, 45, 34, 29, 40, 19, 25])
shares = Z.mean(axis=0)
words = (Z - shares) / np.sqrt(shares)
mixed = np.column_stack([(ages - ages.mean()) / ages.std(), words])


def variances(columns):
    return np.linalg.svd(columns, compute_uv=False)[:3] ** 2 / n  # FAMD divides by n, as CA does


rows = {
    "the words alone, / Q": variances(words) / Q,
    "MCA": inertias[:3],
    "with age, by hand": variances(mixed),
    "minidr's FAMD": FAMD(3).fit(survey | {"age": ages}).explained_variance_,
}
table(rows.values(), rows, ["axis 1", "axis 2", "axis 3"], ".4f")

# %% [markdown]
# Without age, this PCA gives MCA's inertias, times $Q$. With it, axis 1 grows by nearly the most that one
# column can add, so age runs along the same axis as the answers. minidr builds the same table in
# [`rescaled`](../../minidr/maths/famd.py).
#
# ## Your turn
#
# Answers often arrive as whole numbers that start from 0 in each question. `codes` holds such numbers, with
# a row for each person and a column for each question. Write their one-hot encoding. Put the first
# question's categories first, in the order 0, 1, 2 and so on, and then the second question's. A question
# whose largest number is 2 has three categories.
#
# Take one question at a time. `codes[:, q] == 2` is the column for answer 2 to question $q$, and
# `np.column_stack` joins a list of columns into a matrix.


# %%
def indicator_matrix(codes):
    """Z, (n, J), from an (n, Q) array of integers. [[0, 1], [1, 0]] gives [[1, 0, 0, 1], [0, 1, 1, 0]]."""
    raise NotImplementedError


check(indicator_matrix)

# %% [markdown]
# Then finish MCA, given nothing but $Z$. You can copy in your `standardised_residuals` from lesson 10, or
# use this lesson's formula for $S$. For that you need $n$ and $Q$, and any row of $Z$ adds up to $Q$.


# %%
def mca_inertias(Z, k):
    """The k largest inertias of the indicator matrix Z, (n, J), largest first."""
    raise NotImplementedError


check(mca_inertias)

# %% [markdown]
# ## Questions
#
# **1.** Our eight people had $J = 8$ categories, but only five axes with any inertia. Why five?
#
# <details><summary>Answer</summary>
#
# Each question's columns add up to 1 in every row, so one of them can be worked out from the rest. That
# leaves $J - Q = 5$ dimensions. The total inertia is $(J - Q) / Q$, so the average axis has $1 / Q$, which
# plays the part of Kaiser's 1.
#
# </details>
#
# **2.** One question has 20 categories, and the others have two each. Which has the most influence?
#
# <details><summary>Answer</summary>
#
# A question with $m$ categories brings an inertia of $(m - 1) / Q$, so the long one brings 19 times as much
# as any other. It is spread over 19 dimensions, but rare categories there can capture whole axes by
# coincidence. Merge rare categories before you start.
#
# </details>
#
# **3.** The answers are ratings, from "never" to "always". Is it wrong to number them and use PCA?
#
# <details><summary>Answer</summary>
#
# Not wrong, but it assumes that the steps are equal and that the relations are linear. MCA assumes neither,
# so it can check: see whether the ratings fall in order, and evenly, along its first axis.
#
# </details>
#
# Next: [12. Reading an MCA](12_reading_an_mca.py), which takes the method to a real survey.

# %% [markdown]
# # 7. Multiple correspondence analysis
#
# A survey's answers are often words: tea or coffee, morning or evening. We would like the same things from
# them as PCA gave us from numbers: a few axes, a map of the people, and a view of which answers go
# together. But what is the variance of "coffee"?

# %%
import numpy as np

from minidr import FAMD, MCA, PCA, cluster, datasets, describe
from minidr.exercises import check
from minidr.lesson import begin, panels, say, show, table
from minidr.maths import ca
from minidr.plot.colors import BLUE, GREY, ON_LIGHT, RED

begin()
rng = np.random.default_rng(0)

# %% [markdown]
# ## Why not just number the answers?
#
# Eight people have answered three questions. Each possible answer is called a *category*.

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
# So make no such claim. Give each category a column of its own, with a 1 for those who chose it. This is
# the *indicator matrix*, Z. It has n rows and J columns, and with Q questions every row adds up to Q.

# %%
categories = [(question, answer) for question in survey for answer in dict.fromkeys(survey[question])]
names = [answer for _, answer in categories]
Z = np.array([[int(survey[question][i] == answer) for question, answer in categories] for i in range(8)])
(n, J), Q = Z.shape, len(survey)
table([*Z, Z.sum(axis=0)], [*people, "total"], names)

# %% [markdown]
# That is a table of counts, if very small ones, and lesson 6 told us what to do with counts. *Multiple
# correspondence analysis*, or MCA, **is the correspondence analysis of the indicator matrix.**
#
# The masses are simple here. Every person has r = 1 / n. A category's mass c is the share of people who
# chose it, divided by Q.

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
show(ax, "small_map")

# %% [markdown]
# Now both analysts get our answer, give or take its sign. minidr's [`indicator`](../../minidr/maths/mca.py)
# builds Z, and its [`by_svd`](../../minidr/maths/mca.py) is a single call to CA.
#
# The transition formula of lesson 6 tells us how to read the map. Apart from the stretch of 1 / σ, **each
# person lies at the average of their answers, and each category at the average of the people who chose
# it.** So people are close if they answered alike, and categories are close if the same people chose them.
# Fruit is far out because only Gus chose it: an average of one person is not pulled towards the middle.

# %%
print("people, from their answers:    ", np.allclose(F, (Z @ G) / Q / sigma[:2]))
print("categories, from their people: ", np.allclose(G, (Z.T @ F) / Z.sum(axis=0)[:, None] / sigma[:2]))

# %% [markdown]
# ## The Burt table
#
# PCA could work from the table or from its covariances. MCA has a second route too. B = ZᵀZ counts how many
# people chose each pair of categories, and is called the *Burt table*.

# %%
B = Z.T @ Z
table(B, names, names)
burt = ca.by_svd(B)  # the CA of lesson 6
rows = {"CA of Z": inertias[:5], "those, squared": inertias[:5] ** 2, "CA of B": burt.inertias}
table(rows.values(), rows, [f"axis {a}" for a in range(1, 6)], ".4f")
print("the same map, with each axis shrunk by its σ:", np.allclose(abs(burt.G[:, :2]), abs(G) * sigma[:2]))

# %% [markdown]
# CA of B finds the same axes, and its inertias are the squares of Z's. Both get called "the inertias of
# MCA", so check which a program means. minidr reports Z's. B stays J × J however many people there are,
# which is how [`by_burt`](../../minidr/maths/mca.py) copes with millions.
#
# ## Why the percentages look so low
#
# Look at the blocks along B's diagonal, where a question meets itself. They say that nobody who drinks tea
# drinks coffee. That is no discovery, but MCA counts it as inertia. In fact the total inertia is always
# J / Q − 1, whatever people answer.
#
# > **Predict.** Ask one question with six answers, ten times over, so that the ten columns agree perfectly.
# > No survey could have more structure. What share of the inertia will axis 1 hold?

# %%
one_question = rng.integers(6, size=300)
echo = MCA().fit(np.column_stack([one_question] * 10))
print("inertias:", echo.eigenvalues_, f"  share of axis 1: {echo.explained_variance_ratio_[0]:.0%}")
print(f"our eight people: total inertia {inertias.sum():.3f}, and J / Q − 1 = {J / Q - 1:.3f}")

# %% [markdown]
# Six categories, all equally unlike, need five dimensions. And no axis can hold an inertia above 1,
# because averaging draws points inwards, and the 1 / σ that undoes this can only be a stretch. So a low
# percentage in MCA is not the bad news that it would be in PCA. It is better to compare the inertias with
# chance, as in lesson 5.
#
# ## How 300 people take their tea
#
# Here is a real survey, of 18 questions on when, where and how people drink tea, and what they buy. We
# shuffle each question's answers to see what chance would give.

# %%
tea = datasets.load("tea")
mca = MCA(2).fit(tea.data)


def shuffled(answers):
    return {question: rng.permutation(column) for question, column in answers.items()}


chance = np.quantile([MCA().fit(shuffled(tea.data)).eigenvalues_ for _ in range(50)], 0.95, axis=0)

# %% tags=["hide"]
ax = panels(size=(6.4, 3.5))
positions = np.arange(1, len(chance) + 1)
ax.plot(positions, mca.eigenvalues_, "o-", color=BLUE, markersize=4, linewidth=1, label="the survey")
ax.plot(positions, chance, color=RED, label="shuffled (95%)")
ax.axhline(1 / 18, color=GREY, linestyle=":", label="1 / Q, the average")
ax.set(xlabel="axis", ylabel="inertia", ylim=(0, None))
ax.legend(frameon=False)
show(ax, "scree")
corrected = MCA(2, correction="greenacre").fit(tea.data).explained_variance_ratio_.sum()
say(f"""The first two axes hold only {mca.explained_variance_ratio_.sum():.0%} of the inertia, yet they stand far
    above chance. The third clears it by less, and we leave it aside. Greenacre's correction,
    `MCA(correction="greenacre")`, leaves the Burt table's diagonal blocks out of the reckoning, and credits
    the first two axes with {corrected:.0%}.""")

# %% [markdown]
# ## Naming an axis
#
# Do not name an axis after the categories that lie farthest out, since those may just be rare. An axis's
# inertia is a sum over the categories, λ = Σ cG², so ask which of them supply it. A category's
# *contribution* is its share of that sum, cG² / λ. It takes both mass and distance.

# %% tags=["hide"]
in_words = {
    "chain store": "supermarket",
    "chain store+tea shop": "supermarket and tea shop",
    "tea bag+unpackaged": "bags and loose",
    "tea bag": "bags",
    "unpackaged": "loose",
    "resto": "in restaurants",
    "tearoom": "in tearooms",
    "pub": "in pubs",
    "Not.friends": "not with friends",
    "p_upscale": "expensive",
    "p_branded": "a big brand",
}
labels = [in_words.get(answer, answer) for _, answer in mca.categories_]
axes = panels(1, 2, (10, 3.4), sharex=True)
for a, ax in enumerate(axes):
    top = np.argsort(-mca.contributions_[:, a])[:8]
    for side, color, sign in [("positive side", BLUE, 1), ("negative side", RED, -1)]:
        is_here = sign * mca.category_coordinates_[top, a] > 0
        ax.barh(np.flatnonzero(is_here), 100 * mca.contributions_[top[is_here], a], color=color, label=side)
    ax.set_yticks(range(8), [labels[j] for j in top])
    ax.set(title=f"Axis {a + 1}", xlabel="contribution (%)", ylim=(7.6, -0.6))
axes[0].legend(frameon=False, loc="lower right")
show(axes, "contributions")

ax = panels(size=(8.4, 6))
ax.axhline(0, color=GREY, linewidth=0.6)
ax.axvline(0, color=GREY, linewidth=0.6)
ax.scatter(*mca.transform(tea.data).T, s=7, color="#bbbbbb", label="people")
ax.scatter(*mca.category_coordinates_.T, s=14, color=RED, marker="^", alpha=0.45, label="other categories")
leading = np.argsort(-mca.contributions_ @ mca.explained_variance_)[:10]
ax.scatter(
    *mca.category_coordinates_[leading].T, s=55, color=RED, marker="^", label="the ten that contribute most"
)
offsets = {
    "supermarket": (-72, 2),
    "bags": (-30, -12),
    "not with friends": (-88, -3),
    "bags and loose": (3, -16),
}
for j in leading:
    offset = offsets.get(labels[j], (7, -1))
    ax.annotate(labels[j], mca.category_coordinates_[j], xytext=offset, textcoords="offset points")
ax.set(xlabel="axis 1", ylabel="axis 2", aspect="equal", xlim=(-1.7, 2.5))
ax.legend(frameon=False, loc="upper right")
show(ax, "tea_map")

# %% [markdown]
# Axis 1 sets people who drink tea in tearooms and restaurants, and buy it in every kind of shop and form,
# against those with a tea bag from the supermarket. Call it *how much tea is part of one's life*. Axis 2 is
# made by loose, expensive tea from a specialist. Call it *connoisseurship*.
#
# A name is a guess, and a good guess predicts something. The survey also asked things that we kept out of
# the analysis. If our names are right, frequent drinkers should be high on axis 1. We can place any such
# *supplementary* category at the average of its people, without letting it move the axes.
#
# Is that average farther from 0 than a random group of the same size would be? The *v-test* is the distance
# in units of a random group's typical distance, so that values beyond ±2 are unusual.

# %%
scores = mca.transform(tea.data)
extra = describe(scores, {name: tea.labels[name] for name in ("frequency", "age_group")})
table(extra.v_test, [f"{name} {value}" for name, value in extra.categories], ["axis 1", "axis 2"], ".1f")

is_keen = tea.labels["frequency"] == "+2/day"  # more than two cups a day
random_groups = [scores[rng.permutation(is_keen), 0].mean() for _ in range(2000)]
print(f"+2/day on axis 1, by drawing random groups: {scores[is_keen, 0].mean() / np.std(random_groups):.1f}")

# %% [markdown]
# The name survives: the keenest drinkers are high on axis 1, and those who have one a day, or one or two
# a week, are low. It is no perfect fit, since those who have three to six a week sit in the middle. And
# we learn something new, that the youngest are the least likely to be connoisseurs.
#
# ## Numbers and categories together
#
# Suppose that age, in years, should help to shape the axes. PCA cannot take the words, and MCA would treat
# 39 and 40 as unrelated categories. But the two methods are closer than they look. MCA is PCA of the
# indicator columns, each centred and divided by the square root of its share. So put those columns beside
# the standardised numbers, and run one PCA. This is *factor analysis of mixed data*, or FAMD.
#
# This scaling is fair to both kinds. A number can add at most 1 to the variance of any one axis, and so can
# a question, however many categories it has. Let us give our eight people ages.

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
# Without age, this PCA gives MCA's inertias, times Q. With it, axis 1 grows by nearly the most that one
# column can add, so age runs along the same axis as the answers. minidr builds the same table in
# [`rescaled`](../../minidr/maths/famd.py).
#
# ## Are there kinds of tea drinker?
#
# Scores are ordinary numbers, so we can look for groups in them. The usual tool is *k-means*. Choose some
# centres, give each person to the nearest, move each centre to the mean of its people, and repeat.
#
# > **Predict.** We ask k-means for three groups in the survey, in the irises of lesson 2, and in a
# > *shuffled* survey, which has none. What will it do with that one?


# %%
def k_means(Y, n_groups):
    """Return the sum of squared distances from the centres, and each row's group."""
    centres = Y[rng.choice(len(Y), n_groups, replace=False)]
    for _ in range(30):
        nearest = np.linalg.norm(Y[:, None] - centres, axis=2).argmin(axis=1)
        centres = np.array([Y[nearest == group].mean(axis=0) for group in range(n_groups)])
    return ((Y - centres[nearest]) ** 2).sum(), nearest


maps = {
    "the survey": scores,
    "the survey, shuffled": MCA(2).fit_transform(shuffled(tea.data)),
    "irises, by PCA": PCA(2).fit_transform(datasets.load("iris").data),
}
groups, findings = {}, {}
for name, Y in maps.items():
    tries = [k_means(Y, 3) for _ in range(10)]  # a poor start can get stuck, so keep the tightest of ten
    within, groups[name] = min(tries, key=lambda result: result[0])
    findings[name] = [1 - within / (Y**2).sum(), cluster(Y, 3).explained, cluster(Y).n_clusters]
table(findings.values(), findings, ["variance between 3 groups", "by minidr", "groups with gaps"], ".1%")

# %% tags=["hide"]
axes = panels(1, 3, (10, 3.6))
for ax, (name, Y) in zip(axes, maps.items()):
    for group, marker in enumerate("o^s"):
        ax.scatter(*Y[groups[name] == group].T, s=10, color=ON_LIGHT[group], marker=marker)
    ax.set(title=name, xlabel="axis 1")
    ax.set_aspect("equal", adjustable="datalim")
axes[0].set_ylabel("axis 2")
show(axes, "groups")

# %% [markdown]
# It finds three, of course, and they even account for over half of the variance. minidr's loop,
# [`lloyd`](../../minidr/maths/analysis/kmeans.py), agrees. **k-means cuts up any cloud that you give it.**
#
# The better question is whether there are gaps between the pieces. When minidr's `cluster` is given no
# number, it counts only groups with thinly filled space between them, as in the last column. The irises
# have two such groups. The tea drinkers are all one: they differ by degrees, along axes that are real.
# Three segments may still be a handy way to talk about them, but we made those, and did not discover them.
#
# ## Your turn
#
# Answers often arrive as whole numbers that start from 0 in each question. Build Z from those. Put the
# first question's categories first, in order, then the second's, and so on. A question whose largest code
# is 2 has three categories.


# %%
def indicator_matrix(codes):
    """Z, (n, J), from an (n, Q) array of integers. [[0, 1], [1, 0]] gives [[1, 0, 0, 1], [0, 1, 1, 0]]."""
    raise NotImplementedError


check(indicator_matrix)

# %% [markdown]
# Then finish MCA, given nothing but Z. You can copy in your `standardised_residuals` from lesson 6, or
# find Q from Z itself.


# %%
def mca_inertias(Z, k):
    """The k largest inertias of the indicator matrix Z, (n, J), largest first."""
    raise NotImplementedError


check(mca_inertias)

# %% [markdown]
# ## Questions
#
# **1.** Our eight people had J = 8 categories, but only five axes with any inertia. Why five?
#
# <details><summary>Answer</summary>
#
# Each question's columns add up to 1 in every row, so one of them can be worked out from the rest. That
# leaves J − Q = 5 dimensions. The total inertia is (J − Q) / Q, so the average axis holds 1 / Q, which
# plays the part of Kaiser's 1.
#
# </details>
#
# **2.** One question has 20 categories, and the others have two each. Which has most say?
#
# <details><summary>Answer</summary>
#
# A question with m categories brings an inertia of (m − 1) / Q, so the long one brings 19 times as much as
# any other. It is spread over 19 dimensions, but rare categories there can capture whole axes by
# coincidence. Merge rare categories before you start.
#
# </details>
#
# **3.** The answers are ratings, from "never" to "always". Is it wrong to number them and use PCA?
#
# <details><summary>Answer</summary>
#
# Not wrong, but it assumes that the steps are equal and that the relations are straight. MCA assumes
# neither, so it can check: see whether the ratings fall in order, and evenly, along its first axis.
#
# </details>
#
# Next: [8. Backpropagation](08_backpropagation.py), the first step towards axes that bend.

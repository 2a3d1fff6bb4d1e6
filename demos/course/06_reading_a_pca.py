# %% [markdown]
# # 6. Reading a PCA
#
# After this lesson you will be able to:
#
# - read loadings, a correlation circle and a biplot, and use cos² to see what a map leaves out;
# - name a component, and test the name;
# - take a CSV file of your own through PCA, and write a paragraph about the result.
#
# Lesson 5 found that four axes of the 24 ability tests are real. But "four axes are real" is not yet a
# finding. What do they measure? We shall go from the file to a paragraph that could stand in a report.

# %%
from pathlib import Path

import numpy as np

from minidr import PCA, bootstrap, datasets, describe, parallel_analysis, plot, read_csv
from minidr.exercises import check
from minidr.lesson import as_matrix, begin, panels, say, show, standardised, table
from minidr.plot.colors import BLUE, GREY, ON_LIGHT, RED

begin()

# %% [markdown]
# ## From a file to a summary
#
# `read_csv` returns a dict, with an array for each column. The first job is to decide which columns should
# shape the axes. These are the *active variables*. A pupil's case number measures nothing. School, grade
# and sex describe the pupils, but they are not abilities, so we keep them for later.
#
# The tests have short names such as `t03_frmbord`. We give them readable ones.

# %%
folder = Path(datasets.__file__).parent  # where minidr keeps its example files
pupils = read_csv(folder / "holzinger_swineford.csv")
print(list(pupils)[:7])

names = ["visual perception", "cubes", "form board", "lozenges"]  # puzzles about shapes
names += ["general knowledge", "paragraphs", "sentences", "odd word out", "word meaning"]  # language
names += ["fast addition", "fast coding", "fast counting", "fast letters"]  # easy tasks against the clock
names += ["recall words", "recall numbers", "recall shapes"]  # memory
names += ["recall object-number", "recall number-shape", "recall shape-word"]  # memory for pairs
names += ["deduction", "number puzzles", "word problems", "series", "arithmetic"]  # mathematics
tests = dict(zip(names, list(pupils.values())[4:]))

# %% [markdown]
# The tests are marked on different scales, so we standardise them. Parallel analysis chooses the number of
# components, and `summary` prints the result.

# %%
k = parallel_analysis(tests).n_components
pca = PCA(k, scale="standard").fit(tests)
print(pca.summary())

# %% [markdown]
# ## Loadings
#
# The first table gives each component's explained variance. The second is the one to interpret. A *loading*
# is a variable's weight in a component, multiplied by that component's standard deviation. For variable $j$
# and component $a$:
#
# $$L_{ja} = V_{ja} \sqrt{\lambda_a}$$
#
# Why multiply? Because **for standardised variables, a loading is the correlation between a variable and a
# component.** To see this, take the scores $y = Zv$ on one axis. Their covariances with all the variables
# are
#
# $$\frac{Z^\top y}{n - 1} = \frac{Z^\top Z v}{n - 1} = Rv = \lambda v$$
#
# A correlation is a covariance divided by both standard deviations. A standardised variable's is 1, and the
# component's is $\sqrt{\lambda}$. That leaves $\sqrt{\lambda} v$. Check it for one test and PC1:

# %%
Y = pca.transform(tests)  # (301, 4)
j = names.index("word meaning")
weight, eigenvalue = pca.components_[0, j], pca.explained_variance_[0]

three_ways = {
    "weight × √λ": weight * np.sqrt(eigenvalue),
    "correlation": np.corrcoef(tests["word meaning"], Y[:, 0])[0, 1],
    "minidr": pca.loadings_[j, 0],
}
table([[weight, *three_ways.values()]], ["word meaning"], ["weight", *three_ways], ".3f")

# %% [markdown]
# minidr's [`loadings`](../../minidr/maths/pca.py) is that formula. Take care with other programs: R's
# `princomp`, and many books, use the word "loadings" for the bare weights $V$.
#
# > **Predict.** A pupil who does well on one test tends to do well on all the others. What will the signs
# > of the loadings on PC1 be? Can PC2 have the same pattern?

# %%
axes = plot.loadings(pca, components=[1, 2, 3, 4])
show(
    axes, "loadings", alt="Every test loads positively on PC1. The other three have both signs."
)  # in a script of your own, use matplotlib's plt.show()

# %% [markdown]
# To name a component, read its largest loadings at both ends. Ask what the variables at one end share, and
# what sets them apart from those at the other end. Below, verbal means to do with words, and spatial means
# to do with shapes. A component "sets A against B" when A has large loadings of one sign, and B has large
# loadings of the other.
#
# - **PC1 is general ability.** Every loading is positive. Whenever all the variables are positively
#   correlated, PC1 is such a weighted average of them.
# - **PC2 is verbal ability, against memory and speed.** It must be orthogonal to PC1, so it has to have
#   both signs. It compares pupils of the same general ability: a high score means better at words than at
#   the other tasks.
# - **PC3 sets speed against spatial ability**, and **PC4 sets memory against speed**. But lesson 5 showed
#   that these two axes turn within their plane from sample to sample. So report them together: they
#   separate speed, memory and spatial ability.
#
# The sign of a whole component means nothing. Another program may reverse every loading and every score on
# PC2. It would then be "memory and speed, against verbal ability", which is the same finding. Only the
# signs within a component, compared with one another, can be interpreted.
#
# ## The correlation circle
#
# Draw each variable as an arrow, with its loadings on two components for coordinates. This is the
# *correlation circle*.
#
# A squared loading is the share of a variable's variance that one component explains. Over all 24
# components these shares add up to 1, so no arrow can leave the circle. The share is also called *cos²*,
# because it is the squared cosine of the angle between the variable and the component, when we treat each
# as a vector with one entry for every pupil. Add up the two that belong to a map, and you have the squared
# length of the arrow, which says how well the map shows that variable.

# %% tags=["hide"]
kinds = {"spatial": (0, 4), "verbal": (4, 9), "speed": (9, 13), "memory": (13, 19), "mathematics": (19, 24)}
offsets = {  # of each label, in the left panel and in the right
    "paragraphs": [(14, -14), (48, -6)],
    "word meaning": [(16, 16), (36, 14)],
    "recall words": [(-108, -8), (0, 14)],
    "fast addition": [(-20, -44), (-24, -40)],
}


def arrow(ax, tip, color, width=1.2):
    style = {"arrowstyle": "-|>", "color": color, "lw": width, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tip, (0, 0), arrowprops=style)


axes = panels(1, 2, (10.5, 5.4))
angles = np.linspace(0, 2 * np.pi, 200)
for side, ax in enumerate(axes):
    tips = pca.loadings_[:, 2 * side : 2 * side + 2]
    ax.plot(np.cos(angles), np.sin(angles), color=GREY, linewidth=0.8)
    ax.locator_params(nbins=5)
    for color, (kind, (start, end)) in zip(ON_LIGHT, kinds.items()):
        ax.plot([], [], color=color, label=kind)
        for name, tip in zip(names[start:end], tips[start:end]):
            arrow(ax, tip, color, 2.4 if name in offsets else 0.8)
            if name in offsets:
                leader = {"arrowstyle": "-", "color": GREY, "lw": 0.6}
                ax.annotate(name, tip, offsets[name][side], textcoords="offset points", arrowprops=leader)
    ax.set(xlabel=f"loading on PC{2 * side + 1}", ylabel=f"loading on PC{2 * side + 2}", aspect="equal")
ax.figure.legend(*ax.get_legend_handles_labels(), frameon=False, ncols=5, loc="outside lower center")
show(
    axes,
    "circle",
    alt="Arrows for the 24 tests. Two that nearly coincide on PC1 and PC2 part on PC3 and PC4.",
)

# %% [markdown]
# **Between two long arrows, a small angle means a high correlation**, and a right angle means none. Short
# arrows point mostly out of the page, so their angle tells you little. The figure names two pairs of tests
# whose arrows nearly coincide on the left. (`plot.correlation_circle(pca)` names them all.)

# %%
L = pca.loadings_[:, :2]
cos2 = (L**2).sum(axis=1)

pairs = {}
for first, second in [("paragraphs", "word meaning"), ("recall words", "fast addition")]:
    i, j = names.index(first), names.index(second)
    cosine = L[i] @ L[j] / np.sqrt(cos2[i] * cos2[j])
    correlation = np.corrcoef(tests[first], tests[second])[0, 1]
    pairs[f"{first}, {second}"] = [np.degrees(np.arccos(cosine)), cos2[i], cos2[j], correlation]
table(pairs.values(), pairs, ["angle (°)", "cos² of first", "cos² of second", "true correlation"])

# %% [markdown]
# The first two tests are well shown, and are highly correlated. The other two look almost as close, but
# have almost nothing in common. The circle on the right shows where they differ.
#
# A related number is a variable's *contribution*, its share of one component. That is its squared weight,
# and minidr keeps it in `contributions_`. Use cos² to ask how well a component explains a variable, and the
# contribution to ask how much a variable shapes a component.
#
# ## The biplot
#
# A *biplot* draws the rows and the variables on one map. Each variable is its arrow of loadings. Each row is
# a point, at its scores divided by their standard deviations. The $\sqrt{\lambda}$ that we divide by cancels
# the one in the loadings, so **the dot product of a point and an arrow is that cell of the reconstruction**:
#
# $$\sum_a \frac{Y_{ia}}{\sqrt{\lambda_a}} L_{ja} = \sum_a Y_{ia} V_{ja}$$
#
# So to read a biplot, project a point onto the line of an arrow, as in lesson 2. The farther along the
# arrow it lands, the higher that pupil's mark is likely to be. We follow one pupil, and three of the tests.

# %%
points = Y[:, :2] / np.sqrt(pca.explained_variance_[:2])  # (301, 2)
pupil = np.linalg.norm(points - [0.5, 2], axis=1).argmin()  # one near the top of the map
drawn = ["word meaning", "series", "fast counting"]

marks = [standardised(tests[name])[pupil] for name in drawn]
from_biplot = [points[pupil] @ L[names.index(name)] for name in drawn]
print("the pupil's marks, in standard deviations from the mean")
table([from_biplot, marks], ["point · arrow", "true"], drawn)

# %% tags=["hide"]
ax = panels(size=(7.4, 6))
ax.scatter(*points.T, s=9, color="#bbbbbb")
for name in drawn:
    tip = L[names.index(name)]
    foot = tip * (points[pupil] @ tip) / (tip @ tip)
    ax.axline((0, 0), tip, color=BLUE, linewidth=0.5)
    ax.plot(*np.transpose([points[pupil], foot]), ":o", color=RED, markersize=4)
    arrow(ax, 3 * tip, BLUE, 2)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    ax.annotate(name, 3 * tip, (8, -4), textcoords="offset points", color=BLUE, bbox=backing)
ax.scatter(*points[pupil], s=60, color=RED, zorder=3)
ax.annotate("our pupil", points[pupil], (6, 8), textcoords="offset points", color=RED)
ax.set(xlabel="PC1, in standard deviations", ylabel="PC2, in standard deviations", aspect="equal")
show(ax, "biplot", alt="One pupil is projected onto the arrows of three tests, and lands behind one.")

# %% [markdown]
# Our pupil lands well along the arrow of word meaning, and behind the origin for fast counting. The true
# marks differ from these readings, because two components hold only part of each test. The arrows are all
# drawn three times as long, to fit the cloud, so the distance from a point to an arrow's tip means nothing.
# `plot.biplot(pca, tests)` draws the same map with every arrow.
#
# In general, pupils on the right did well on most tests. Those near the top did better with words than
# with memory and speed.
#
# A name is a guess, and a good guess predicts something. If PC1 is general ability, the older pupils, in
# grade 8, should be higher on it than those in grade 7. Grade had no part in the fit, so this is a fair
# test. A column used in this way is a *supplementary variable*.

# %%
groups = {f"grade {grade}": pupils["grade"] == grade for grade in (7, 8)}
groups |= {school: pupils["school"] == school for school in ("Pasteur", "Grant-White")}
means = {name: Y[rows, :2].mean(axis=0) / Y[:, :2].std(axis=0, ddof=1) for name, rows in groups.items()}
print("mean scores, in standard deviations")
table(means.values(), means, ["PC1", "PC2"])

print(describe(Y[:, :2], {"grade": pupils["grade"], "school": pupils["school"]}))

# %% [markdown]
# The prediction holds. We also learn that the two schools differ mainly on PC2. minidr's `describe` lists
# only the relations that are too strong to be chance, and calls the components Dim1 and Dim2. "Eta squared"
# is the share of a component's variance that comes from the differences between the groups' means. The
# *p-value* is the probability that chance alone would give a relation at least this strong, so a small one
# is evidence of a real relation. Lesson 12 explains the v-test.
#
# ## Could we have named noise?
#
# It is easy to find a story in any list of loadings. So shuffle each column, and read the first component
# of that.

# %%
shuffled = np.random.default_rng(0).permuted(as_matrix(tests), axis=0)
false_loadings = PCA(1, scale="standard").fit(shuffled).loadings_[:, 0]
largest = np.argsort(-abs(false_loadings))[:4]
table([false_loadings[largest]], ["PC1 of noise"], [names[j] for j in largest])
print("components that parallel analysis keeps:", parallel_analysis(shuffled).n_components)

# %% [markdown]
# A common rule says to interpret any loading larger than 0.3. These pass it, and they mean nothing. **First
# show that a component is real, and only then name it.**
#
# ## When to take logarithms
#
# Look at your variables before you trust their PCA. Here are the body and brain weights of twelve mammals.
# (They come from `mammals`, in the R package MASS.) Most values are small and a few are huge, so the
# variables are *skewed*.
#
# > **Predict.** We standardise both variables. Will PC1 tell a mouse from a goat?

# %%
animals = [
    "mouse",
    "rat",
    "guinea pig",
    "rabbit",
    "cat",
    "fox",
    "goat",
    "human",
    "pig",
    "cow",
    "horse",
    "elephant",
]
body = [0.023, 0.28, 1.04, 2.5, 3.3, 4.235, 27.66, 62, 192, 465, 521, 6654]  # kg
brain = [0.4, 1.9, 5.5, 12.1, 25.6, 50.4, 115, 1320, 180, 423, 655, 5712]  # g
mammals = np.column_stack([body, brain])

raw = PCA(2, scale="standard").fit_transform(mammals)
logged = PCA(2, scale="standard").fit_transform(np.log(mammals))
print(f"the elephant's share of PC1, as measured: {raw[-1, 0] ** 2 / (raw[:, 0] ** 2).sum():.0%}")
print(f"and after taking logarithms:              {logged[-1, 0] ** 2 / (logged[:, 0] ** 2).sum():.0%}")

# %% tags=["hide"]
axes = panels(1, 2, (9, 3.7), sharey=True)
for ax, scores, title in zip(axes, (raw, logged), ("As measured", "After taking logarithms")):
    ax.barh(animals, scores[:, 0], color=BLUE)
    ax.set(title=title, xlabel="score on PC1")
show(axes, "logarithms", alt="As measured, only the elephant stands out. Logarithms spread all twelve.")

# %% [markdown]
# As measured, PC1 says only whether an animal is an elephant. Standardising changes a variable's unit, but
# not its shape. A *logarithm*, `np.log`, turns equal ratios into equal steps. For 1, 10 and 100 it gives 0,
# 2.3 and 4.6. So ten times heavier is the same distance for a mouse as for a horse. PC1 then measures size
# for all twelve.
#
# **Take logarithms of positive variables whose large values are many times their small ones**, such as
# weights, incomes and concentrations.
#
# ## When the columns have an order
#
# In some tables a row is a curve: a price on each day, or a brightness at each wavelength. Arrows are no use
# for so many similar variables, so draw each axis as a curve too.
#
# > **Predict.** Each row below starts at 0, and goes up or down at random on each of 50 days. Will its axes
# > look random?

# %%
steps = np.random.default_rng(0).normal(size=(500, 50))
walks = steps.cumsum(axis=1)  # the running total along each row
waves = PCA(3).fit(walks)

# %% tags=["hide"]
days = {"day": np.arange(1, 51)}
axes = panels(1, 3, (11, 3.4), width_ratios=[1.2, 1, 1])
plot.loading_curves(waves, x=days, ax=axes[0])
plot.reconstructions(waves, walks, [0, 1], x=days, ax=axes[1:])
show(axes, "curves", alt="The three axes are smooth waves, and they rebuild the broad shape of two walks.")
say(f"""They are smooth waves. The first says how high a curve runs. The second sets early days against
    late ones, and the third sets the middle against both ends.
    Together they explain {waves.explained_variance_ratio_.sum():.0%} of the variance, which makes them a good way to
    store the curves. But there are no three causes behind this table. Such waves appear whenever neighbouring
    columns are alike, so they are no discovery. In the daily steps, parallel analysis finds
    {parallel_analysis(steps).n_components} components.""")

# %% [markdown]
# ## Write it down
#
# A reader needs to know what went in, how it was prepared, how many components were kept and why, what they
# mean, and how far to trust them. Here is such a paragraph for the 24 tests.

# %% tags=["hide"]
stability = bootstrap(pca, tests).stability
shares = pca.explained_variance_ratio_
low, high = pca.loadings_[:, 0].min(), pca.loadings_[:, 0].max()
verbal = pca.loadings_[4:9, 1]
say(f"""> We ran a principal component analysis of {len(names)} ability tests taken by {len(Y)} pupils. The variables
    > were standardised, and no values were missing. Parallel analysis kept {k} components, which explain
    > {shares.sum():.0%} of the variance. The first ({shares[0]:.0%}) measures general ability: every test loads
    > positively on it, from {low:.2f} to {high:.2f}. The second ({shares[1]:.0%}) contrasts the five verbal tests
    > (loadings {verbal.min():.2f} to {verbal.max():.2f}) with the tests of memory and speed. The third and fourth
    > ({shares[2]:.0%} and {shares[3]:.0%}) together separate speed, memory and spatial ability. They were less stable
    > under the bootstrap (median squared cosines of {stability[2]:.2f} and {stability[3]:.2f}, against
    > {stability[0]:.2f} and {stability[1]:.2f}), so we do not interpret them singly. Pupils in grade 8 scored
    > {means["grade 8"][0] - means["grade 7"][0]:.1f} standard deviations higher on the first component than those in
    > grade 7.""")

# %% [markdown]
# ## Your turn
#
# Write the loadings for any table. Standardise $X$, do PCA as in lesson 3, and use the formula for $L$. Use
# the divisor $n - 1$ throughout, which means `ddof=1` in `std`. A ($p$, $k$) matrix times a vector of $k$
# numbers, with `*`, multiplies each column by its own number.


# %%
def loadings(X, k):
    """L, (p, k): the correlations of the columns of X with the first k components of its standardised PCA."""
    raise NotImplementedError


check(loadings)

# %% [markdown]
# ## Your own file
#
# Now do it all on a table of your own. Save it as a CSV file, with one observation in each row and the
# variables' names in the first line. Put it in this notebook's folder, or give its whole path. Then change
# all of the first three lines below, and write `[]` for a list that you do not need. Until you do, they
# read the athletes of lesson 3.

# %%
path = folder / "athletes.csv"  # yours might be "my_data.csv"
leave_out = ["sex", "sport"]  # identifiers, text and supplementary variables
take_logs = ["ferr", "ssf"]  # skewed variables, whose values must all be positive

columns = read_csv(path)
active = {name: values for name, values in columns.items() if name not in leave_out}
for name in take_logs:
    active[name] = np.log(active[name])

n_real = parallel_analysis(active).n_components
print(f"Parallel analysis keeps {n_real} components. Interpret no more than that.\n")

mine = PCA(max(n_real, 2), scale="standard", missing="drop").fit(active)  # a map needs two
print(mine.summary())
print("\nStability under the bootstrap:", bootstrap(mine, active).stability)

left, right = panels(1, 2, (11, 5))
plot.correlation_circle(mine, ax=left)
plot.biplot(mine, active, ax=right)
show(left, "your_file", alt="The correlation circle and the biplot of the chosen file.")

# %% [markdown]
# `missing="drop"` leaves out any row that has a missing value, so check the number of rows in the summary.
# If one point lies far from all the others, look it up in your file before you go on, since it may be a
# typing error. Then write your paragraph, with ours as a pattern.
#
# ## Questions
#
# **1.** A variable has a loading of 0.6 on PC1. How much of its variance does PC1 explain?
#
# <details><summary>Answer</summary>
#
# It explains $0.6^2$, or 36%. That is the variable's cos² on PC1. Most of its variance lies elsewhere, even
# though 0.6 sounds high.
#
# </details>
#
# **2.** What do you get if you add up the squared loadings of all the variables on one component?
#
# <details><summary>Answer</summary>
#
# You get its eigenvalue. Each squared loading is $\lambda$ times a squared weight, and the squared weights
# add up to 1 because the axis is a unit vector.
#
# </details>
#
# **3.** A pupil has a very low score on PC2. Is she bad with words?
#
# <details><summary>Answer</summary>
#
# Not necessarily. PC2 is a contrast. She is weaker with words than with memory and speed, but if her score
# on PC1 is high, she may still be above average on every test.
#
# </details>
#
# Next: [7. Use the components](07_use_the_components.py), which puts them to work in predicting.

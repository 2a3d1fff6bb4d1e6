# %% [markdown]
# # 12. Reading an MCA
#
# After this lesson you will be able to:
#
# - name an axis of an MCA from the contributions of its categories;
# - test that name with supplementary variables;
# - recognise a horseshoe, and tell real clusters from those that k-means makes up.
#
# Lesson 11 made a map of eight people, and we could check it by eye. A real survey gives dozens of axes, and
# a map crowded with categories. Which of them should you read, and what may you conclude?

# %%
import numpy as np

from minidr import MCA, PCA, bootstrap, cluster, datasets, describe, plot
from minidr.lesson import begin, panels, say, show, table
from minidr.plot.colors import BLUE, GREY, ON_LIGHT, RED

begin()
rng = np.random.default_rng(0)

# %% [markdown]
# ## How 300 people take their tea
#
# Here is a real survey, of 18 questions on when, where and how people drink tea, and what they buy. The
# first step is to count the real axes. As in lesson 5, we use parallel analysis: we shuffle each question's
# answers to see what chance would give.

# %%
tea = datasets.load("tea")
mca = MCA(3).fit(tea.data)


def shuffled(answers):
    return {question: rng.permutation(column) for question, column in answers.items()}


chance = np.quantile([MCA().fit(shuffled(tea.data)).eigenvalues_ for _ in range(100)], 0.95, axis=0)
rows = [mca.eigenvalues_[:5], chance[:5]]
table(rows, ["the survey", "shuffled (95%)"], [f"axis {a}" for a in range(1, 6)], ".4f")

# %% tags=["hide"]
ax = panels(size=(6.4, 3.5))
positions = np.arange(1, len(chance) + 1)
ax.plot(positions, mca.eigenvalues_, "o-", color=BLUE, markersize=4, linewidth=1, label="the survey")
ax.plot(positions, chance, color=RED, label="shuffled (95%)")
ax.axhline(1 / 18, color=GREY, linestyle=":", label="1 / Q, the average")
ax.set(xlabel="axis", ylabel="inertia", ylim=(0, None))
ax.legend(frameon=False)
show(ax, "scree", alt="Three inertias stand clearly above those of shuffled surveys.")
say(f"""Three axes are clearly above chance, so we shall read three. The fourth is level with the shuffled tables.
    The three explain only {mca.explained_variance_ratio_.sum():.0%} of the inertia, for the reasons that lesson 11
    gave. Greenacre's correction raises that, but see what it does for shuffled surveys.""")


# %%
def corrected_share(answers):
    return MCA(3, correction="greenacre").fit(answers).explained_variance_ratio_.sum()


corrected = corrected_share(tea.data)
of_noise = [corrected_share(shuffled(tea.data)) for _ in range(20)]
print(f"the survey {corrected:.0%}, and 20 shuffled surveys from {min(of_noise):.0%} to {max(of_noise):.0%}")

# %% [markdown]
# The survey is well ahead. But three axes of pure noise also explain over a third, typically, so a corrected
# percentage needs its control as much as any other number does.

# %% [markdown]
# ## Naming an axis
#
# > **Predict.** Is the category that lies farthest out on an axis the one that does most to shape it?
#
# An axis's inertia is a sum over the categories, of each one's mass times its squared coordinate. A
# category's *contribution* is its share of that sum:
#
# $$\lambda_a = \sum_j c_j G_{ja}^2 \qquad \text{contribution} = \frac{c_j G_{ja}^2}{\lambda_a}$$
#
# So a large contribution takes both mass and distance. Here it is for the four categories that lie farthest
# out on axis 1.

# %%
counts = np.array([np.sum(tea.data[question] == answer) for question, answer in mca.categories_])
c = counts / counts.sum()  # the masses, (J,)
G = mca.category_coordinates_  # (J, 3)

parts = c[:, None] * G**2
inertias = parts.sum(axis=0)
contributions = parts / inertias

farthest = np.argsort(-abs(G[:, 0]))[:4]
rows = [[counts[j], G[j, 0], 100 * contributions[j, 0]] for j in farthest]
table(rows, [": ".join(mca.categories_[j]) for j in farthest], ["people", "coordinate", "contribution (%)"])
print("the parts add up to the inertias:", np.allclose(inertias, mca.explained_variance_))
print("minidr's contributions agree:    ", np.allclose(contributions, mca.contributions_))

# %% [markdown]
# The farthest category was chosen by just nine people, and supplies little of the axis. **Name an axis from
# its largest contributions, and not from its farthest points.** If all 45 categories contributed equally,
# each would give 2.2%, so look at those well above that. Then use the signs of their coordinates to see
# which end each belongs to.
#
# minidr's [`contributions`](../../minidr/maths/ca.py) is the same formula. `mca.summary()` lists each
# category's count, coordinates and contributions in its table "Categories". It also gives cos², which says
# how well an axis shows a category, as it did for a variable in lesson 6.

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
    "black": "black tea",
    "Not.home": "not at home",
    "breakfast": "at breakfast",
    "Not.breakfast": "not at breakfast",
    "No.sugar": "no sugar",
}
labels = [in_words.get(answer, answer) for _, answer in mca.categories_]
axes = panels(1, 3, (11, 3.4), sharex=True)
for a, ax in enumerate(axes):
    top = np.argsort(-mca.contributions_[:, a])[:8]
    for side, color, sign in [("positive side", BLUE, 1), ("negative side", RED, -1)]:
        is_here = sign * mca.category_coordinates_[top, a] > 0
        ax.barh(np.flatnonzero(is_here), 100 * mca.contributions_[top[is_here], a], color=color, label=side)
    ax.set_yticks(range(8), [labels[j] for j in top])
    ax.set(title=f"Axis {a + 1}", xlabel="contribution (%)", ylim=(7.6, -0.6))
axes[2].legend(frameon=False, loc="lower right")
show(axes, "contributions", alt="The eight categories that contribute most to each axis, and their sides.")

ax = panels(size=(8.4, 6))
ax.axhline(0, color=GREY, linewidth=0.6)
ax.axvline(0, color=GREY, linewidth=0.6)
ax.scatter(*mca.transform(tea.data)[:, :2].T, s=7, color="#bbbbbb", label="people")
ax.scatter(*G[:, :2].T, s=14, color=RED, marker="^", alpha=0.45, label="other categories")
leading = np.argsort(-parts[:, :2].sum(axis=1))[:10]
ax.scatter(*G[leading, :2].T, s=55, color=RED, marker="^", label="the ten that contribute most")
offsets = {
    "supermarket": (-72, 2),
    "bags": (-14, -20),
    "tea shop": (-50, -3),
    "not with friends": (-88, -3),
    "bags and loose": (3, -16),
}
for j in leading:
    offset = offsets.get(labels[j], (7, -1))
    ax.annotate(labels[j], G[j, :2], xytext=offset, textcoords="offset points")
rare = farthest[0]
leader = {"arrowstyle": "-", "color": GREY, "lw": 0.8}
note = f"{': '.join(mca.categories_[rare])}, farthest on axis 1,\nbut only {counts[rare]} people"
ax.annotate(note, G[rare, :2], (0.9, -0.85), arrowprops=leader)
ax.set(xlabel="axis 1", ylabel="axis 2", aspect="equal", xlim=(-1.7, 2.5))
ax.legend(frameon=False, loc="upper right")
show(ax, "tea_map", alt="Tearooms lie to the right, the supermarket to the left, the tea shop at the top.")

# %% [markdown]
# Axis 1 sets people who drink tea in tearooms and restaurants, and buy it in every kind of shop and form,
# against those with a tea bag from the supermarket. Call it **how much tea is part of one's life**. Axis 2
# is made by expensive tea from a tea shop, sold loose and not in bags. Call it **expert taste**. Axis 3
# sets black tea at breakfast, without sugar, against Earl Grey, a flavoured tea, with sugar and at other
# times. Call it **traditional or sweet**.
#
# Real axes can still be unsteady, so we ask the bootstrap of lesson 5 how much each would move.

# %%
stability = bootstrap(mca, tea.data).stability
table([stability], ["stability"], ["axis 1", "axis 2", "axis 3"])

# %% [markdown]
# Axis 3 is the least steady, because its inertia is close to that of the noise. So we are least sure of its
# name.
#
# ## Supplementary variables
#
# A name is a guess, and a good guess predicts something. The survey also asked things that we kept out of
# the analysis. If our names are right, frequent drinkers should be high on axis 1. As in lesson 6, a
# question that is kept out is a supplementary variable. We place each of its categories at the average of
# its people, stretched as in the transition formula, without letting it move the axes. `plot.category_map`
# draws supplementary categories hollow, and here we ask it for those alone.

# %%
extras = {name: tea.labels[name] for name in ("frequency", "age_group")}
with_extras = MCA(3, supplementary=list(extras)).fit(tea.data | extras)
print("the axes have not moved:", np.allclose(with_extras.category_coordinates_, G))

# %% tags=["hide"]
ax = plot.category_map(with_extras, columns=list(extras), ax=panels(size=(8, 5.4)))
show(
    ax,
    "supplementary",
    alt="Frequent drinkers lie to the right. The oldest are at the top, the youngest below.",
)

# %% [markdown]
# Compare the numbers on the axes with those of the last map. These categories lie near the origin, because
# the axes were not chosen to separate them. Is a group's average farther from 0 than that of a random group
# of the same size would be? The *v-test* is the group's mean score, divided by the standard deviation of the
# mean scores of such random groups. Values beyond ±2 are unusual.

# %%
scores = mca.transform(tea.data)
extra = describe(scores, extras)
table(
    extra.v_test,
    [f"{name} {value}" for name, value in extra.categories],
    ["axis 1", "axis 2", "axis 3"],
    ".1f",
)

is_keen = tea.labels["frequency"] == "+2/day"  # more than two cups a day
random_groups = [scores[rng.permutation(is_keen), 0].mean() for _ in range(2000)]
print(f"+2/day on axis 1, by drawing random groups: {scores[is_keen, 0].mean() / np.std(random_groups):.1f}")

# %% [markdown]
# The name passes the test: those who drink more than two cups a day are high on axis 1, and those who have
# one a day, or one or two a week, are low. It is no perfect fit, since those who have three to six a week
# sit in the middle. And we learn two new things. The youngest are the least likely to have expert taste.
# And axis 3 separates the generations, with people under 35 at its sweet end.
#
# Is that last link evidence that axis 3 is real? Try the same on all 27 axes, most of which are noise.

# %%
every_axis = MCA(27).fit_transform(tea.data)
by_age = abs(describe(every_axis, {"age_group": tea.labels["age_group"]}).v_test).max(axis=0)  # (27,)
strongest = np.argsort(-by_age)[:4]
table([by_age[strongest]], ["largest v-test of an age group"], [f"axis {a + 1}" for a in strongest], ".1f")

# %% [markdown]
# Axis 16 lies below the shuffled tables in the scree plot, and yet its link is stronger than axis 3's. Every
# axis is a mixture of the answers, so if some answers go with age, then some axes will too, real or not.
# **A supplementary variable tests an axis's name. Only the comparison with chance says that the axis is
# real.**
#
# ## The horseshoe
#
# One pattern appears so often that you should know it by sight. We make up a survey in which a single
# latent variable, say anxiety, lies behind all the answers. Each of six questions is a rating from 1 to 5,
# which is that one variable plus some noise.
#
# > **Predict.** There is only one thing to find. How many axes will stand above chance?

# %%
anxiety = rng.normal(size=500)
limits = [-1.2, -0.4, 0.4, 1.2]  # between one rating and the next
ratings = {f"question {q}": 1 + np.digitize(anxiety + rng.normal(0, 0.4, 500), limits) for q in range(1, 7)}

ordered = MCA(2).fit(ratings)
F = ordered.transform(ratings)
by_chance = np.quantile([MCA().fit(shuffled(ratings)).eigenvalues_ for _ in range(20)], 0.95, axis=0)
rows = [ordered.eigenvalues_[:5], by_chance[:5]]
table(rows, ["the ratings", "shuffled (95%)"], [f"axis {a}" for a in range(1, 6)])

links = [abs(np.corrcoef(F[:, 0], anxiety)[0, 1]), abs(np.corrcoef(F[:, 1], F[:, 0] ** 2)[0, 1])]
print(f"axis 1 correlates with anxiety:              {links[0]:.2f}")
print(f"axis 2 correlates with the square of axis 1: {links[1]:.2f}")

# %% tags=["hide"]
axes = panels(1, 2, (9.6, 3.9), sharex=True, sharey=True)
for ax, answers, title in zip(axes, (ratings, shuffled(ratings)), ("One latent variable", "Shuffled")):
    model = MCA(2).fit(answers)
    ax.scatter(*model.transform(answers).T, s=7, color="#bbbbbb", label="people")
    for rating in range(1, 6):
        points = model.category_coordinates_[[value == rating for _, value in model.categories_]]
        ax.scatter(*points.T, s=34, color=ON_LIGHT[rating - 1], marker="^", label=f"rating {rating}")
    ax.set(title=title, xlabel="axis 1", aspect="equal")
axes[0].set_ylabel("axis 2")
axes[1].legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
show(axes, "horseshoe", alt="Ratings from 1 to 5 lie in order along a U. Shuffled, they have no order.")

# %% [markdown]
# Axis 1 puts the ratings in order, although MCA was never told that they have one. Axis 2 is far above
# chance too, but it is nearly the square of axis 1. It sets both extremes against the middle. Axes 3 and 4
# are further bends of the same curve. The U shape on the left is the *horseshoe effect*, also called the
# Guttman effect.
#
# It appears because MCA does not know that a 1 is farther from a 5 than from a 3. All different answers are
# equally different to it, so the two ends of the scale bend towards each other. **One ordered variable is enough
# to make a horseshoe.** So read the position along the curve, and give axis 2 no name of its own unless it
# predicts something that the curve does not. Lesson 19 meets one that does.
#
# ## Missing answers can make an axis
#
# MCA has a remedy for missing values that lesson 8 did not: it can treat a gap as one more answer. That is
# tempting, and it has a trap. Let a tenth of the tea drinkers, chosen at random, give up before the last six
# questions. We then try two cures: excluding the six new categories from shaping the axes, and EM.

# %%
gave_up = np.random.default_rng(0).random(300) < 0.1
unfinished = tea.data | {
    question: np.where(gave_up, None, tea.data[question]) for question in list(tea.data)[-6:]
}

as_category = MCA(2, missing="category").fit(unfinished)
blanks = [(question, answer) for question, answer in as_category.categories_ if answer is None]
left_out = MCA(2, missing="category", exclude=blanks).fit(unfinished)
by_em = MCA(2, missing="em").fit(unfinished)

# %% tags=["hide"]
models = {'"Missing" as a category': as_category, "Those categories excluded": left_out, "EM": by_em}
axes = plot.embeddings(models, np.where(gave_up, "gave up", "finished"), X=unfinished)
show(axes, "false_cluster", alt="Those who gave up form a far cluster, which both cures remove.")
from_blanks = as_category.contributions_[
    [category in blanks for category in as_category.categories_], 0
].sum()
agreement = [
    abs(np.corrcoef(model.transform(unfinished)[:, 0], scores[:, 0])[0, 1]) for model in (left_out, by_em)
]
say(f"""The {gave_up.sum()} who gave up share {len(blanks)} rare answers, which always occur together. Those make
    {from_blanks:.0%} of the first axis, and a cluster that has nothing to do with tea. After either cure it has
    gone. The first axis then correlates {agreement[0]:.2f} and {agreement[1]:.2f} with that of the complete survey.
    The skipped answers are still lost, though. In the second panel those people sit near the middle of axis 2,
    and in the third they are placed by a guess from their other answers.""")

# %% [markdown]
# ## Are there kinds of tea drinker?
#
# Scores are ordinary numbers, so we can look for groups in them, which is called *clustering*. The usual
# tool is *k-means*. Choose some centres, give each person to the nearest, move each centre to the mean of
# its people, and repeat.
#
# > **Predict.** We ask k-means for three groups in the survey's map, in the irises of lesson 2, and in a
# > **shuffled** survey, which has none. What will it do with that one?


# %%
def k_means(Y, n_groups):
    """Return the sum of squared distances from the centres, and each row's group."""
    centres = Y[rng.choice(len(Y), n_groups, replace=False)]
    for _ in range(30):
        # Y[:, None] - centres has the shape (rows, groups, 2): every row minus every centre.
        nearest = np.linalg.norm(Y[:, None] - centres, axis=2).argmin(axis=1)
        centres = np.array([Y[nearest == group].mean(axis=0) for group in range(n_groups)])
    return ((Y - centres[nearest]) ** 2).sum(), nearest


maps = {
    "the survey": scores[:, :2],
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
show(axes, "groups", alt="k-means cuts three clouds into three pieces each. Only the irises have a gap.")

# %% [markdown]
# It finds three, of course, and they even account for over half of the variance. (That share is 1 minus the
# sum of squared distances from the groups' centres, divided by the total sum of squares.) minidr's loop,
# [`lloyd`](../../minidr/maths/analysis/kmeans.py), agrees. **k-means cuts up any cloud that you give it.**
#
# The better question is whether there are gaps between the pieces. When minidr's `cluster` is given no
# number, it counts only groups with thinly filled space between them, as in the last column. The irises
# have two such groups. The tea drinkers are all one: they differ by degrees, along axes that are real.
# Three groups may still be a useful way to talk about them, but we made those, and did not discover them.
#
# ## Your turn
#
# The survey also asked what people think of tea. Use `describe`, as above, with `"sex"`, `"relaxing"` and
# `"sophisticated"` from `tea.labels`. Predict first which axis each will go with. Print the table of
# `v_test`, as we did. Printing the result of `describe` itself lists only the strongest relations.
#
# Then write a paragraph about this MCA, with the one in lesson 6 as a pattern. Give the numbers of people,
# questions and categories. Say how many axes you kept and why, which categories contribute most to each,
# and what the supplementary variables add. For a survey of your own, start from
# `MCA(3).fit(read_csv("my_survey.csv"))`, with both names imported from `minidr`.
#
# ## Questions
#
# **1.** Nine people do not drink tea at home, and that category has the second largest contribution to
# axis 3. Should that worry you?
#
# <details><summary>Answer</summary>
#
# A little. A rare category lies far out, so a few people can turn an axis. Fit again with
# `MCA(3, exclude=[("home", "Not.home")])`, and see whether the other contributions stay as they were.
#
# </details>
#
# **2.** Why is a large v-test no evidence if the variable was active?
#
# <details><summary>Answer</summary>
#
# The axes were chosen to separate the categories of the active variables. Some of those will lie far from 0
# even in a shuffled survey. Only a variable that had no part in the fit can test it.
#
# </details>
#
# **3.** You test 40 supplementary categories on three axes, and find six v-tests just beyond ±2. What have
# you learnt?
#
# <details><summary>Answer</summary>
#
# Nothing. About one v-test in twenty passes ±2 by chance, and you made 120 of them. Trust the ones that you
# predicted, and those that are far beyond 2.
#
# </details>
#
# Next: [13. Test a theorem](13_test_a_theorem.py), which asks how you know that your code is right.

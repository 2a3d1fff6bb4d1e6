# %% [markdown]
# # 9. Scores and factors
#
# After this lesson you will be able to:
#
# - score a questionnaire scale, and say what Cronbach's alpha does and does not show;
# - explain how a factor differs from a principal component;
# - choose between a sum score, a component score and a factor score.
#
# Nobody can measure kindness or anxiety directly. Such a *trait* is a latent variable. So we ask several
# questions, called *items*, and hope that what they share is the trait that we meant. Together the items
# make a *scale*. How should we turn a person's answers into one number, and how good is that number?

# %%
import warnings

import numpy as np

from minidr import EFA, PCA, Note, ScaleScore, datasets, parallel_analysis, plot
from minidr.exercises import check
from minidr.lesson import as_matrix, begin, panels, say, show, standardised, table
from minidr.plot.colors import BLUE, GREY, RED

begin()
warnings.simplefilter("ignore", Note)  # minidr would point out the mistakes that we make on purpose
rng = np.random.default_rng(0)

# %% [markdown]
# ## Just add them up
#
# Five people have rated three statements, from 1 for "disagree" to 5 for "agree". The simplest score is the
# total of each person's ratings, or their mean. This is a *sum score*. It needs no fitting, and it means the
# same in every study.
#
# The third statement is worded the other way round, so that a sociable person disagrees with it. We must
# reverse it first. On a scale from 1 to 5 that means taking it from 6, which swaps 1 with 5, and 2 with 4.

# %%
people = ["Ada", "Ben", "Cat", "Dev", "Eve"]
answers = np.array([[1, 2, 4], [2, 1, 4], [3, 4, 3], [4, 3, 2], [5, 5, 2]])

X = answers.copy()
X[:, 2] = 6 - X[:, 2]
total = X.sum(axis=1)

columns = ["I like parties", "I talk a lot", "I avoid crowds", "reversed", "sum"]
table(np.column_stack([answers, X[:, 2], total]), people, columns)
print("the covariance matrix, with item 3 reversed")
table(np.cov(X.T), ["item 1", "item 2", "item 3"], ["item 1", "item 2", "item 3"])
print(f"variance of the sum: {total.var(ddof=1):.2f}")

# %% [markdown]
# ## Do the items agree?
#
# The sum is a linear combination whose weights are all 1. By lesson 3 its variance is $v^\top Cv$ with
# $v = (1, 1, 1)$, which is the total of all nine cells of the covariance matrix. Check that they add up to
# 15.5.
#
# The three variances on the diagonal make up 6 of that. The other 9.5 comes from the covariances, and is
# there only because the items agree. *Cronbach's alpha* is the covariances' share of the total, scaled so
# that $p$ identical items give exactly 1:
#
# $$\alpha = \frac{p}{p - 1} \times \left(1 - \frac{\text{sum of item variances}}{\text{variance of the sum}}\right)$$
#
# For our five people it is $1.5 \times (1 - 6 / 15.5) = 0.92$. minidr has the formula in
# [`alpha`](../../minidr/maths/factors/reliability.py), and `ScaleScore` reports it.
#
# > **Predict.** What will alpha be if we forget to reverse the third item? Can it be below zero?

# %%
small = {"reversed": ScaleScore().fit(X).alpha_, "not reversed": ScaleScore().fit(answers).alpha_}
table([small.values()], ["alpha"], small)

# %% [markdown]
# The third item then cancels part of the other two, and the covariances add up to less than nothing.
#
# Now for a real scale. Agreeableness is the trait of being kind and ready to help, and 2,800 people rated five
# items about it from 1 to 6. Our control is the same table with each column shuffled. A few answers are
# missing, and `missing="prorate"` scores each person by the mean of those that they gave.

# %%
bfi = datasets.load("bfi").data
items = {name: bfi[name] for name in ["A1", "A2", "A3", "A4", "A5"]}

as_given = ScaleScore(missing="prorate").fit(items)
keyed = ScaleScore(reverse=["A1"], limits=(1, 6), missing="prorate").fit(items)
shuffled = ScaleScore(missing="prorate").fit(rng.permuted(as_matrix(items), axis=0))
table([[as_given.alpha_, keyed.alpha_, shuffled.alpha_]], ["alpha"], ["as given", "A1 reversed", "shuffled"])

# %% tags=["hide"]
axes = panels(1, 2, (10, 3.2))
plot.items(as_given, ax=axes[0])
plot.items(keyed, ax=axes[1])
for ax in axes:
    ax.set_xlim(-0.4, 0.65)
show(axes, "items", alt="A1 correlates negatively with the other items, until it is reversed.")
say(f"""The figure shows each item's correlation with the sum of the others. On the left,
    {", ".join(as_given.suspect_items_)} runs against the rest. It reads "Am indifferent to the feelings of others",
    so its wording bears that out. **Reverse an item because of its wording, and never only to raise alpha.**""")

# %% [markdown]
# ## What alpha measures
#
# Real people cannot show us how near a score comes to their trait. So we make up people whose trait we know.
# Each item is the trait $t$ times a number $L$, plus a noise of its own:
#
# $$x_j = L_j t + \text{noise}$$
#
# The trait has variance 1, and we give the noise the variance $1 - L^2$, so that each item has variance 1
# too. Then $L$ is the item's correlation with the trait. It is called a loading, like a variable's correlation
# with a component in lesson 6. But the trait is not a component, and we shall see that the two loadings differ.
#
# A score's *reliability* is the share of its variance that comes from the trait, which is its squared
# correlation with the trait. Alpha tries to estimate that without seeing the trait.
#
# > **Predict.** One scale has four good items. Another has 20 poorer ones, of which half measure our trait
# > and half measure an unrelated one. Which has the higher alpha?


# %%
def simulate(loadings, n):
    """Return the trait, (n,), and the items, (n, p)."""
    trait = rng.normal(size=n)
    noise = rng.normal(size=(n, len(loadings))) * np.sqrt(1 - np.square(loadings))
    return trait, np.outer(trait, loadings) + noise


scales = {
    "4 good items": simulate([0.7] * 4, 5000),
    "4 poor items": simulate([0.4] * 4, 5000),
    "30 poor items": simulate([0.4] * 30, 5000),
}
trait, ours = simulate([0.65] * 10, 5000)
scales["20 items, two traits"] = trait, np.hstack([ours, simulate([0.65] * 10, 5000)[1]])

reliabilities = {}
for name, (trait, M) in scales.items():
    true = np.corrcoef(M.sum(axis=1), trait)[0, 1] ** 2
    reliabilities[name] = [ScaleScore().fit(M).alpha_, true, parallel_analysis(M).n_components]
table(reliabilities.values(), reliabilities, ["alpha", "true reliability", "real components"])

# %% [markdown]
# When the items measure one trait equally well, alpha is the reliability. It rises with the number of
# items, because their noises partly cancel in the sum. So 30 poor items make a better score than four good
# ones.
#
# In the last row alpha is high too, but less than half of the score comes from our trait. **Alpha assumes
# that there is one trait, and does not test it.** Parallel analysis, from lesson 5, does.
#
# ## A factor is not a component
#
# The formula with which we made those people is the model of *factor analysis*, and the trait is its
# *factor*. PCA goes from the variables to a score, and assumes nothing. Factor analysis goes the other way.
# It supposes that the factor causes the variables, and asks which loadings would explain their correlations.
#
# Two items have unrelated noises, so they correlate only through the trait. Their correlation is the product
# of their loadings. With loadings of 0.8, 0.6 and 0.5:
#
# $$r_{12} = 0.8 \times 0.6 = 0.48 \qquad r_{13} = 0.8 \times 0.5 = 0.40 \qquad r_{23} = 0.6 \times 0.5 = 0.30$$
#
# With three items we can work back by hand. Multiply two of the correlations and divide by the third, and
# two of the loadings cancel:
#
# $$L_1^2 = \frac{r_{12} \times r_{13}}{r_{23}} = \frac{0.48 \times 0.40}{0.30} = 0.64$$
#
# With more items no loadings fit exactly, and *exploratory factor analysis*, or EFA, searches for the best.
#
# > **Predict.** Will PCA's loadings for these three items be the true ones, smaller, or larger?

# %%
true_loadings = [0.8, 0.6, 0.5]
_, three = simulate(true_loadings, 20_000)
R = np.corrcoef(three.T)

found = {
    "true": true_loadings,
    "by hand": [np.sqrt(R[j, a] * R[j, b] / R[a, b]) for j, a, b in [(0, 1, 2), (1, 0, 2), (2, 0, 1)]],
    "EFA": EFA(1).fit(three).loadings_[:, 0],
    "PCA": PCA(1, scale="standard").fit(three).loadings_[:, 0],
}
table(found.values(), found, ["item 1", "item 2", "item 3"])

# %% [markdown]
# PCA's are too large, even with 20,000 people. It has made no mistake, because it answers another question.
# Its loading is an item's correlation with the component, and the component is made from the items, noise
# included. So each item correlates partly with itself.
#
# Put another way, **PCA explains the whole correlation matrix, with the 1s on its diagonal. Factor analysis
# explains only the cells off the diagonal.** The part of an item's variance that the factors explain is its
# *communality*, and the rest is its *uniqueness*. Item 1 has a communality of $0.8^2 = 0.64$ and a uniqueness of
# 0.36. Factor analysis puts the communalities on the diagonal, where PCA leaves the 1s. With more items, the
# diagonal is a smaller part of the matrix, and the two methods come together.

# %%
lengths = [3, 5, 10, 20, 40]
by_length = []
for p in lengths:
    _, M = simulate([0.5] * p, 5000)
    nothing = rng.permuted(M, axis=0)
    models = [PCA(1, scale="standard").fit(M), EFA(1).fit(M), PCA(1, scale="standard").fit(nothing)]
    by_length.append([np.sqrt(np.mean(model.loadings_**2)) for model in models])  # a typical loading

# %% tags=["hide"]
ax = panels(size=(6.8, 3.8))
ax.axhline(0.5, color="black", linestyle=":", label="the true loading")
lines = [("PCA", "s-", RED), ("EFA", "o-", BLUE), ("PCA of shuffled items", "^--", GREY)]
for typical, (label, style, color) in zip(np.transpose(by_length), lines):
    ax.plot(lengths, typical, style, color=color, label=label)
ax.set(xlabel="number of items", ylabel="typical loading", ylim=(0, 0.8), xticks=lengths)
ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
show(ax, "loadings", alt="EFA finds the true loading. PCA's is too large, and most so with few items.")
say(f"""Look at the control. Three items that share nothing at all have PCA loadings of about {by_length[0][2]:.2f}.
    The squared loadings add up to PC1's variance, which is at least 1. Shared among three items, that makes
    a typical loading of at least √(1/3) = 0.58.""")

# %% [markdown]
# ## Which score?
#
# We now have three ways to score a person, and each is a linear combination of the items. The sum score
# weights them equally. The component score takes the weights that keep most variance. The *factor score*
# takes the weights that best predict the factor. Here they are for agreeableness.


# %%
def three_scores(train, new):
    return {
        "sum": new.sum(axis=1),
        "component": PCA(1, scale="standard").fit(train).transform(new)[:, 0],
        "factor": EFA(1).fit(train).transform(new)[:, 0],
    }


A = as_matrix(items | {"A1": 7 - items["A1"]})
A = A[~np.isnan(A).any(axis=1)]  # the people who answered all five
scores = three_scores(A, A)

# %% tags=["hide"]
Y = standardised(as_matrix(scores))
weights = np.linalg.lstsq(A - A.mean(axis=0), Y, rcond=None)[0].T
shares = weights / weights.sum(axis=1, keepdims=True)
print("each item's share of the weight")
table(shares, scores, items)
print("the correlations between the scores")
table(np.corrcoef(Y.T), scores, scores)

axes = panels(1, 3, (9.5, 3.4), sharex=True, sharey=True)
names = [f"{name} score" for name in scores]
for ax, (a, b) in zip(axes, [(0, 1), (0, 2), (1, 2)]):
    ax.scatter(Y[:, a], Y[:, b], s=5, color=BLUE, alpha=0.3)
    ax.set(xlabel=names[a], ylabel=names[b], aspect="equal")
show(axes, "scores", "Three scores, standardised", alt="Each pair of the three scores lies close to a line.")

# %% [markdown]
# The weights differ far more than the scores do. To see which is nearest the truth, we go back to made-up
# people. We find the weights from one sample, and score 1,000 other people with them.
#
# > **Predict.** The factor score has the best weights in theory. Can the plain sum ever beat it?


# %%
def correlations_with_trait(loadings, n):
    _, train = simulate(loadings, n)
    trait, new = simulate(loadings, 1000)
    return [abs(np.corrcoef(score, trait)[0, 1]) for score in three_scores(train, new).values()]


accuracy = {}
for name, loadings in {"equal items": [0.6] * 5, "unequal items": [0.9, 0.7, 0.5, 0.3, 0.2]}.items():
    for n in (40, 1000):
        trials = [correlations_with_trait(loadings, n) for _ in range(30)]
        accuracy[f"{name}, {n} people"] = np.mean(trials, axis=0)
table(accuracy.values(), accuracy, scores)

# %% [markdown]
# Where the items are equally good, the sum is as good as any. In a small sample it beats the factor score,
# whose weights had to be estimated. Where the items are very unequal, the factor score wins. And no score is
# the trait itself: none of these correlations is 1.
#
# So **start with the sum.** Use factor analysis to learn how well each item measures the trait, and PCA to
# summarise variables that you do not believe to have one cause.
#
# ## Your turn
#
# Write alpha for any table of items that have already been reversed. `X.var(axis=0, ddof=1)` gives the
# variance of each item, and `X.sum(axis=1)` gives each person's sum. Use the same `ddof` for both variances,
# and do not standardise. Try it on our five people, `X`, for whom it should give 0.92.


# %%
def cronbach_alpha(X):
    """Cronbach's alpha, a single number, for X, (n, p), with a row for each person and a column for each item."""
    raise NotImplementedError


check(cronbach_alpha)

# %% [markdown]
# ## Questions
#
# **1.** You add a copy of every item to a scale. What happens to alpha, and to the reliability?
#
# <details><summary>Answer</summary>
#
# The sum is just doubled, so its reliability stays as it was. But alpha rises, because each item agrees
# perfectly with its copy. Alpha assumes that the items' noises are unrelated, so asking one question in
# several wordings makes a scale look better than it is.
#
# </details>
#
# **2.** Three items have the correlations $r_{12} = 0.42$, $r_{13} = 0.35$ and $r_{23} = 0.30$. What are the
# first item's loading and uniqueness?
#
# <details><summary>Answer</summary>
#
# Its squared loading is $0.42 \times 0.35 / 0.30 = 0.49$, so the loading is 0.7. Its communality is that
# 0.49, and its uniqueness is 0.51.
#
# </details>
#
# **3.** One factor fits three items perfectly. Is that evidence that they have one cause?
#
# <details><summary>Answer</summary>
#
# Hardly. There are three correlations and three loadings to fit them with, so a perfect fit is usual. Four
# items have six correlations and only four loadings, and then the model can fail.
#
# </details>
#
# The case study [questionnaire](../../demos/questionnaire.py) continues this lesson, with several factors and a test
# of a theory about them.
#
# Next: [10. Correspondence analysis by hand](10_ca_by_hand.py), where the table holds counts.

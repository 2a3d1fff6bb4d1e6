# %% [markdown]
# # 7. Use the components
#
# After this lesson you will be able to:
#
# - predict a number or a class from components, and choose how many by cross-validation;
# - keep the test rows out of every step of a fit, so that there is no data leakage;
# - say when the first components are the wrong ones, and why adding components up makes a poor index.
#
# Lesson 1 promised that a few variables in place of many would make a regression steady. We have since
# learned to find those few. Now we keep the promise, and see where it ends.

# %%
from importlib.util import find_spec

import numpy as np

from minidr import PCA, datasets
from minidr.exercises import check
from minidr.lesson import as_matrix, begin, panels, say, show, standardised, table
from minidr.plot.colors import BLUE, GREY, RED

begin()
rng = np.random.default_rng(0)

# %% [markdown]
# ## Regression on components
#
# Here again are lesson 1's two variables that nearly agree, and a target that is their sum. An error of 0.3
# in one target was enough to turn a weight negative.
#
# This time we regress the target on the first $k$ components. This is *principal component regression*. The
# column of ones gives the prediction a constant, which is called the *intercept*. Each component is a linear
# combination of the variables, so the components' weights $b$ can be turned back into weights for the
# variables, $w = Vb$.
#
# > **Predict.** With one component in place of the two variables, how far will the same error move the
# > weights?


# %%
def regression(Y, y):
    """The intercept, and a weight for each column of Y."""
    found = np.linalg.lstsq(np.column_stack([np.ones(len(Y)), Y]), y, rcond=None)[0]
    return found[0], found[1:]


nearly_equal = np.array([[1.0, 1.0], [2.0, 2.0], [3.0, 3.1], [4.0, 4.0]])
targets = {"exact": [2, 4, 6.1, 8], "0.3 too high": [2, 4, 6.4, 8], "0.3 too low": [2, 4, 5.8, 8]}

weights = {}
for k in (2, 1):
    pca = PCA(k).fit(nearly_equal)
    V, Y = pca.components_.T, pca.transform(nearly_equal)
    weights[k] = np.array([V @ regression(Y, y)[1] for y in targets.values()])
table(np.hstack([weights[2], weights[1]]), targets, ["k = 2: w₁", "w₂", "  k = 1: w₁", "w₂"])

# %% [markdown]
# With both components we get the ordinary regression, and its wild weights. With one, they hardly move.
#
# Components are uncorrelated, so each gets its weight by itself: its covariance with the target, divided by
# its own variance $\lambda$. The second component here is the tiny difference between the two variables. Its
# $\lambda$ is nearly 0, so dividing by it magnifies every error. **Multicollinearity is a small eigenvalue,**
# and leaving that component out is the cure.
#
# Does it also predict better? Take the pupils' 24 tests, and predict the score in arithmetic from the
# other 23. We train on only 40 pupils, test on the other 261, and repeat that for 100 random splits. As a
# control, we do the same with the target shuffled, so that there is nothing to find.

# %%
tests = datasets.load("holzinger_swineford").data
target = tests["t24_woody"]
others = as_matrix({name: scores for name, scores in tests.items() if name != "t24_woody"})


def errors_by_k(X, y):
    """The squared errors on the training rows and on the test rows of one split, for k = 0, 1, ..., 23."""
    train, test = np.split(rng.permutation(len(X)), [40])
    Y = PCA(scale="standard").fit(X[train]).transform(X)  # fitted on the training rows, and applied to all
    errors = []
    for k in range(24):
        intercept, b = regression(Y[train, :k], y[train])
        squares = (intercept + Y[:, :k] @ b - y) ** 2
        errors.append([squares[train].mean(), squares[test].mean()])
    return np.array(errors) / y.var()


real = np.mean([errors_by_k(others, target) for _ in range(100)], axis=0)
control = np.mean([errors_by_k(others, rng.permutation(target)) for _ in range(100)], axis=0)

# %% tags=["hide"]
axes = panels(1, 2, (8.6, 3.7), sharey=True)
for ax, errors, title in zip(axes, (real, control), ("the real target", "the target, shuffled")):
    ax.axhline(1, color=GREY, linestyle=":")
    ax.plot(errors[:, 1], "o-", color=BLUE, markersize=4, label="test rows")
    ax.plot(errors[:, 0], "s-", color=RED, markersize=4, label="training rows")
    lowest = errors[:, 1].argmin(), errors[:, 1].min()
    ax.plot(*lowest, "o", color="black", markersize=13, fillstyle="none", label="lowest test error")
    ax.set(title=title, xlabel="components used, k", ylim=(0, None))
axes[0].set_ylabel("squared error / variance of the target")
axes[0].set_ylim(0, 1.08 * control.max())
axes[0].legend(frameon=False, loc="upper left")
show(
    axes,
    "regression",
    alt="Training error always falls with k. Test error is least at k = 1, or at 0 for a shuffled target.",
)
say(f"""An error of 1 is what you get by always guessing the mean. The ordinary regression, at k = 23, has
    {real[-1, 1]:.2f} on the test rows, which is worse than that. With k = {real[:, 1].argmin()} the error is
    {real[:, 1].min():.2f}. For the shuffled target the best k is {control[:, 1].argmin()}, as it should be.""")

# %% [markdown]
# The training error falls with every component, even when the target is noise. It cannot choose $k$.
#
# ## Choose k inside the folds
#
# We have just read the best $k$ off the test rows. That is fine for seeing the curve, but the error at its
# lowest point is no longer a fair test, since we picked it for being low. The honest way has three steps.
#
# 1. Set the test rows aside.
# 2. Choose $k$ by cross-validation among the training rows. Fit the PCA again in every fold.
# 3. Fit on all the training rows with that $k$, and use the test rows once.
#
# We try it on handwritten digits. A method that predicts a class is a *classifier*, and ours is the simplest:
# give each new image the digit of the nearest training image. Nearness is measured between their scores.
#
# > **Predict.** Each image has 784 pixels. How many components will it take to do as well as all the pixels?

# %%
mnist = datasets.load("mnist")
pixels, digits = mnist.data / 255, mnist.labels["digit"]
train, test = np.arange(1000), np.arange(1000, 5000)
folds = np.split(train, 5)
choices = [2, 5, 10, 20, 40, 80, 160]


def nearest(known, new):
    """For each new row, the position of the nearest known row."""
    # ‖a − b‖² = ‖a‖² − 2 a·b + ‖b‖², and ‖a‖² is the same whichever known row b we try.
    return np.argmin((known**2).sum(axis=1) - 2 * new @ known.T, axis=1)


def accuracies(labels, fitted, held_out, ks):
    """The share of the held-out images that are classified correctly, for each k."""
    pca = PCA(max(ks)).fit(pixels[fitted])
    known, new = pca.transform(pixels[fitted]), pca.transform(pixels[held_out])
    return [np.mean(labels[fitted][nearest(known[:, :k], new[:, :k])] == labels[held_out]) for k in ks]


by_folds, results = {}, {}
for name, labels in {"real digits": digits, "shuffled labels": rng.permutation(digits)}.items():
    in_each = [accuracies(labels, np.setdiff1d(train, fold), fold, choices) for fold in folds]
    by_folds[name] = np.mean(in_each, axis=0)
    k = choices[by_folds[name].argmax()]
    by_pixels = np.mean(labels[train][nearest(pixels[train], pixels[test])] == labels[test])
    results[name] = [k, by_folds[name].max(), *accuracies(labels, train, test, [k]), by_pixels]

table(by_folds.values(), by_folds, [f"k = {k}" for k in choices], ".1%")
table(results.values(), results, ["chosen k", "in the folds", "on the test rows", "with all pixels"], ".1%")

# %% [markdown]
# A few dozen components do as well as the 784 pixels. The gain here is mostly in size and speed, and not in
# accuracy. With shuffled labels the folds still choose a $k$, because some $k$ must come first. The test rows
# show that it is worth nothing: one digit in ten is right, as by guessing.
#
# ## Data leakage
#
# Held-out rows are a fair test only if they had no part in **any** step of the fit. Dimensionality
# reduction is such a step, and it is easy to forget. Letting the test rows influence the fit is called
# *data leakage*.
#
# Here are 60 patients, half of them ill, with 2,000 measurements each. All the measurements are noise. We
# reduce them to ten numbers, and diagnose each held-out patient by which group's mean is nearer. In the
# long run, no honest method can be right more than half of the time.
#
# > **Predict.** We reduce **before** setting the test patients aside. Which of these will seem to work:
# > selecting the ten features that differ most between ill and well, or standardising and taking ten
# > principal components?

# %%
is_ill = np.arange(60) % 2 == 0  # True for every second patient. ~is_ill swaps True and False
seen, unseen, everyone = slice(0, 40), slice(40, 60), slice(0, 60)  # training rows, test rows, both


def select(X, rows):
    gap = X[rows][is_ill[rows]].mean(axis=0) - X[rows][~is_ill[rows]].mean(axis=0)
    return X[:, np.argsort(-abs(gap))[:10]]  # argsort gives the positions, here of the largest gaps first


def scale_and_extract(X, rows):
    Z = (X - X[rows].mean(axis=0)) / X[rows].std(axis=0)
    return Z @ np.linalg.svd(Z[rows], full_matrices=False)[2][:10].T


def accuracy(Y):
    ill, well = Y[seen][is_ill[seen]].mean(axis=0), Y[seen][~is_ill[seen]].mean(axis=0)
    seems_ill = np.linalg.norm(Y[unseen] - ill, axis=1) < np.linalg.norm(Y[unseen] - well, axis=1)
    return np.mean(seems_ill == is_ill[unseen])


studies = rng.normal(size=(40, 60, 2000))
leaks = [
    [np.mean([accuracy(reduce(X, rows)) for X in studies]) for rows in (everyone, seen)]
    for reduce in (select, scale_and_extract)
]
print(f"diagnosed correctly, on average over {len(studies)} studies")
table(leaks, ["select by illness", "scale, then PCA"], ["fitted on everyone", "on training rows"], ".0%")

# %% [markdown]
# Among 2,000 features of noise, a few will separate any 60 people by luck. Selecting on everyone picks
# features that are lucky for the test patients too, and a fine result appears out of nothing.
#
# Scaling and PCA are unsupervised. They never see who is ill, so they cannot leak the diagnosis. They do
# leak something, though: the axes bend towards the test rows, which then look better rebuilt than new rows
# would.

# %%
X = studies[0]
for name, rows in {"fitted on everyone": everyone, "on training rows": seen}.items():
    pca = PCA(10, scale="standard").fit(X[rows])
    lost = np.sum((X[unseen] - pca.inverse_transform(pca.transform(X[unseen]))) ** 2)
    total = np.sum((X[unseen] - pca.mean_) ** 2)
    print(f"{name:<19} the ten axes explain {1 - lost / total:.1%} of the test rows' variance")

# %% [markdown]
# The cure is the same for both. **Split first. Fit every step on the training rows, and only apply it to
# the others.** That is why minidr keeps `fit` and `transform` apart.
#
# ## A signal in a small component
#
# PCA never sees the target. It keeps the directions in which the variables vary most, and nothing says that
# those are the directions that predict. Take two of the athletes' measurements, weight and lean body mass,
# and predict a third: the thickness of their skin folds, which is a measure of fat.
#
# > **Predict.** PC1 holds over 95% of the variance of the two. How much of the target's variance will it
# > explain?

# %%
athletes = datasets.load("athletes").data
two = {name: athletes[name] for name in ("wt", "lbm")}
body = PCA(scale="standard").fit(two)
body_scores, skin = body.transform(two), athletes["ssf"]


def explained(y):
    """The share of y's variance that a regression on each component explains: their squared correlation."""
    return np.corrcoef(y, body_scores.T)[0, 1:] ** 2


by_chance = np.mean([explained(rng.permutation(skin)) for _ in range(200)], axis=0)
shares = [body.explained_variance_ratio_, explained(skin), by_chance]
table(
    shares, ["of weight and lean mass", "of the skin folds", "of shuffled skin folds"], ["PC1", "PC2"], ".1%"
)

# %% tags=["hide"]
ax = panels(size=(6.2, 4.6))
points = ax.scatter(*standardised(as_matrix(two)).T, c=skin, s=18, cmap="viridis")
for name, axis, length in zip(["PC1", "PC2"], body.components_, [4.2, 1.7]):
    end = length * axis * np.sign(axis[0])
    ax.annotate("", end, (0, 0), arrowprops={"arrowstyle": "->", "color": "black"})
    ax.text(*(end + [0.1, -0.1]), name)
ax.set(xlabel="weight, standardised", ylabel="lean body mass, standardised", aspect="equal")
ax.figure.colorbar(points, label="sum of skin folds (mm)")
show(
    ax,
    "small_component",
    alt="A long, thin cloud of athletes. Their colour, which shows skin folds, changes across it and not along it.",
)

# %% [markdown]
# Almost none. PC1 is the athlete's size. PC2 is weight **minus** lean mass, which is fat. The 95% rule would
# have thrown away the only component that matters. So when you have a target, choose $k$ by how well it
# predicts that target. And compare with no reduction at all, as we did with the 784 pixels. If the original
# variables predict better, you have dropped a component that matters.
#
# ## One index from several components
#
# People often want one number for each row, to rank pupils, towns or countries. Such a number is called a
# *composite index*. A popular recipe keeps several components, and adds up their scores with each weighted
# by its share of the variance. It looks objective. Let us rank the pupils with their four components.
#
# > **Predict.** Each axis may point either way, and programs differ in which way they choose. If PC1 is held
# > still, can the signs of the three smaller components change who is in the top 30?

# %%
ability = PCA(4, scale="standard").fit(tests)
Y = ability.transform(tests)
Y[:, 0] *= np.sign(ability.components_[0].sum())  # so that a high PC1 means high marks


def top_30(index):
    return set(np.argsort(-index)[:30])


signs = [[1, a, b, c] for a in (1, -1) for b in (1, -1) for c in (1, -1)]  # all eight are right PCAs
indices = [(Y * sign) @ ability.explained_variance_ratio_ for sign in signs]
tops = [top_30(index) for index in indices]
always, ever = set.intersection(*tops), set.union(*tops)
ranks = np.array([[1 + np.sum(index > own) for own in index] for index in indices])  # 1 + those who are ahead
moves = ranks.max(axis=0) - ranks.min(axis=0)  # one for each pupil
print(f"in the top 30 for all eight choices of sign: {len(always)} pupils; for at least one: {len(ever)}")
print(f"a pupil's best and worst ranks typically differ by {np.median(moves):.0f} places")

plain_mean = standardised(as_matrix(tests)).mean(axis=1)
print(
    f"PC1 alone correlates {np.corrcoef(Y[:, 0], plain_mean)[0, 1]:.3f} with the mean of the standardised tests"
)

# %% [markdown]
# A prize would depend on an accident of the software. The later components are contrasts, such as words
# against speed, and neither end of a contrast is "better". There are three sound things to do instead.
#
# - If the variables all measure one thing, use PC1 alone, turned so that high means more. Here it is nearly
#   the plain mean, which is easier to explain. Lesson 9 goes on from there.
# - If the index should predict something, regress that on the components. A flipped component then gets a
#   flipped weight, and the index does not change.
# - If it should combine different things, decide which end of each is good and how much each matters. That
#   is a judgement, so state it. PCA cannot make it for you.
#
# ## The same in scikit-learn
#
# A *pipeline* joins several steps into one model, with one `fit`. Cross-validation then fits every step again
# in each fold, so none can leak. minidr's `PCA` can be a step in a scikit-learn pipeline. Here is the digit
# classifier again, with the same five folds. We name the first step "pca", and `"pca__n_components"`, with two
# underscores, means the `n_components` of that step. The cell is skipped if scikit-learn is not installed.

# %%
if find_spec("sklearn"):
    from sklearn.model_selection import GridSearchCV, KFold
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import Pipeline

    pipeline = Pipeline([("pca", PCA()), ("classify", KNeighborsClassifier(1))])
    search = GridSearchCV(pipeline, {"pca__n_components": choices}, cv=KFold(5))
    search.fit(pixels[train], digits[train])  # chooses k, and then fits on all the training rows
    rows = {"by hand": by_folds["real digits"], "scikit-learn": search.cv_results_["mean_test_score"]}
    table(rows.values(), rows, [f"k = {k}" for k in choices], ".1%")
    print(search.best_params_, f"gives {search.score(pixels[test], digits[test]):.1%} on the test rows")
else:
    print("To run this cell, install scikit-learn: python -m pip install scikit-learn")

# %% [markdown]
# ## Your turn
#
# Write principal component regression with numpy alone. Centre the columns, but do not scale them. Find the
# first $k$ axes, and regress $y$ on the scores, with an intercept.
#
# Return a **function** that predicts $y$ for new rows. Define it inside yours, with `def predict(new_rows):`,
# and end with `return predict`. It can use the variables that you calculated above it. It must subtract the
# **training** mean from the new rows, and multiply by the training axes, as minidr's
# [`scores`](../../minidr/maths/pca.py) does.


# %%
def component_regression(X, y, k):
    """Fit y, (n,), on k components of X, (n, p). Return a function from new rows, (m, p), to predictions, (m,)."""
    raise NotImplementedError


check(component_regression)

# %% [markdown]
# ## Questions
#
# **1.** You add a fourth component to a regression on three. What happens to the weights of the first three?
#
# <details><summary>Answer</summary>
#
# Nothing. The components are uncorrelated on the training rows, so each weight is found by itself. With the
# original variables, adding one can change all the others' weights.
#
# </details>
#
# **2.** A colleague runs PCA on the test rows separately, and gives their scores to the regression that was
# fitted on the training rows. Nothing has leaked. Is it right?
#
# <details><summary>Answer</summary>
#
# No. The second PCA has its own mean and its own axes, which may be flipped, swapped or turned. Its "PC2" is
# not the variable that the weight was learned for. There must be one PCA, fitted on the training rows.
#
# </details>
#
# **3.** With 40 pupils, one component beat the ordinary regression by far. What would you expect with
# 4,000?
#
# <details><summary>Answer</summary>
#
# The advantage would shrink, and probably turn into a small loss. Leaving out components makes the weights
# steadier, at the price of whatever signal was in them. With many rows the weights are steady anyway, and
# only the price remains.
#
# </details>
#
# Next: [8. Missing values](08_missing_values.py), which finds the axes when some cells are empty.

# %% [markdown]
# # 3. PCA in ten lines
#
# After this lesson you will be able to:
#
# - show that the principal axes are the eigenvectors of the covariance matrix;
# - write PCA in numpy, with `eigh` or with the SVD, and reconstruct a table from its scores;
# - say why we centre, decide whether to standardise, and say what a map of the scores hides.
#
# In lesson 2 we found the best line by trying every angle. With eleven variables a direction needs ten
# angles, and trying just a hundred values of each would make $100^{10}$ lines. Can we calculate the best
# one instead?

# %%
import numpy as np

from minidr import PCA, datasets, plot
from minidr.exercises import check
from minidr.lesson import as_matrix, begin, panels, say, show, table
from minidr.plot.colors import BLUE, GREEN, GREY, RED

begin()

# %% [markdown]
# ## One matrix knows the variance in every direction
#
# The scores along a unit vector $v$ are $Zv$, where $Z$ is the centred table. Their sum of squares is their
# dot product with themselves, $(Zv)^\top (Zv)$. The small raised letter in that formula marks a
# *transpose*, which is `.T` in numpy. Since $(Zv)^\top = v^\top Z^\top$, we can move the brackets:
#
# $$\text{variance} = \frac{(Zv)^\top (Zv)}{n - 1} = v^\top Cv \qquad \text{where } C = \frac{Z^\top Z}{n - 1}$$
#
# In numpy, $v^\top Cv$ is `v @ C @ v`. We call $C$ the *covariance matrix*. On its diagonal is each variable's
# variance. Off the diagonal is the average product of two centred variables. That is their *covariance*,
# and it is positive if they rise together. The order of the two makes no difference, so $C$ equals its own
# transpose: it is *symmetric*. Here it is for our five students.

# %%
students, subjects = ["Ada", "Ben", "Cat", "Dev", "Eve"], ["algebra", "geometry"]
X = np.array([[9, 4], [7, 10], [12, 10], [13, 12], [19, 14]])
mean = X.mean(axis=0)
Z = X - mean
C = Z.T @ Z / (len(Z) - 1)
table(Z, students, subjects, ".0f")
table(C, subjects, subjects, ".0f")

# %% [markdown]
# Check one entry by hand: the covariance is $(18 + 0 + 0 + 2 + 28) / 4 = 12$.
#
# Multiplying a vector by $C$ usually turns it as well as stretching it.
#
# > **Predict.** The best line in lesson 2 was $v = (0.8, 0.6)$. Work out $Cv$ on paper. Which way does it
# > point, and how long is it?

# %% tags=["hide"]
axes = panels(1, 3, (9, 3.3), sharey=True)
for ax, tried in zip(axes, np.array([[1, 0], [0.8, 0.6], [0, 1]])):
    ax.scatter(*Z.T, color=GREY, s=18)
    ax.axline((0, 0), tried, color=BLUE, linewidth=1, label="the line along v")
    ax.arrow(
        0, 0, *(C @ tried / 4), color=RED, width=0.15, length_includes_head=True, zorder=3, label="Cv / 4"
    )
    ax.set_title("v = ({:g}, {:g})\nCv = ({:.0f}, {:.0f})".format(*tried, *(C @ tried)))
    ax.set(xlabel="algebra, centred", xlim=(-8, 8), ylim=(-7, 7), aspect="equal")
axes[0].set_ylabel("geometry, centred")
axes[0].legend(frameon=False, loc="upper left", fontsize=9)
show(axes, "eigenvector", alt="Cv leans away from v in two directions, and lies along v in the best one.")

# %% [markdown]
# From either side, $Cv$ leans towards the best line. On the best line it does not lean at all: it is just
# 30 times $v$. A vector that a matrix stretches without turning is an *eigenvector*, and the stretch
# $\lambda$ (lambda) is its *eigenvalue*:
#
# $$Cv = \lambda v$$
#
# ## Why the best line is an eigenvector
#
# This is no coincidence. The argument has four steps.
#
# **Step 1. Tip the line, which means turning it a little.** Take any unit vector $v$, and a unit vector $u$
# that is orthogonal to it. For a small number $\epsilon$ (epsilon), the vector $v + \epsilon u$ points in a
# slightly different direction. By Pythagoras its squared length is $1 + \epsilon^2$. If $\epsilon$ is
# 0.001, then $\epsilon^2$ is a millionth, so we can ignore it. The tipped vector is still a unit vector.
#
# **Step 2. Find the new variance.** It is $(v + \epsilon u)^\top C(v + \epsilon u)$. Multiply out the
# brackets, as in ordinary algebra, and there are four terms:
#
# $$v^\top Cv + \epsilon u^\top Cv + \epsilon v^\top Cu + \epsilon^2 u^\top Cu$$
#
# **Step 3. Use the symmetry.** The first term is the old variance, and the last is too small to matter.
# Because $C$ is symmetric, the two middle terms are equal. So
#
# $$\text{change in variance} = 2 \epsilon (u \cdot Cv)$$
#
# The dot product $u \cdot Cv$ says how far $Cv$ leans towards $u$. Let us test this formula on the three
# directions in the figure.

# %%
epsilon, changes = 0.001, {}
for v in np.array([[1, 0], [0.8, 0.6], [0, 1]]):
    u = np.array([-v[1], v[0]])  # orthogonal to v
    tipped = (v + epsilon * u) / np.linalg.norm(v + epsilon * u)
    changes[f"v = {v}"] = [tipped @ C @ tipped - v @ C @ v, 2 * epsilon * (u @ C @ v)]
table(changes.values(), changes, ["measured change", "by the formula"], ".4f")

# %% [markdown]
# **Step 4. Ask what holds at the best line.** If $u \cdot Cv$ is positive, tipping towards $u$ gains
# variance. If it is negative, tipping the other way does. At the best $v$ nothing can be gained, so
# $u \cdot Cv$ is zero for every $u$ that is orthogonal to $v$. Then $Cv$ has no sideways part at all, and
# must point along $v$. That is $Cv = \lambda v$. And because $v^\top v = 1$, the variance along this line
# is
#
# $$v^\top C v = \lambda v^\top v = \lambda$$
#
# The same argument finds the best line among those orthogonal to the first, and so on until there are $p$
# of them. **The principal axes are the eigenvectors of $C$, and their variances are its eigenvalues.**
# numpy finds them with `eigh`, which is made for symmetric matrices.

# %%
values, vectors = np.linalg.eigh(C)
table([values, *vectors], ["eigenvalue", *subjects], ["vectors[:, 0]", "vectors[:, 1]"])

# %% [markdown]
# There are the 30 that we kept and the 5 that we lost. Notice three things, each of which is a common cause
# of mistakes. The **smallest** eigenvalue comes first. The eigenvectors are the **columns**. And each
# eigenvector may come with its signs reversed, which is the same line.
#
# (numpy also has `eig`, for matrices that are not symmetric. It does not sort its eigenvalues at all. And
# it has `np.cov`, which expects a variable in each row, so that our $C$ is `np.cov(X.T)`.)
#
# ## There and back
#
# Keep the best axis, and each student becomes one score. To reconstruct a student's marks, start at the
# mean and walk that far along the axis.

# %%
v = vectors[:, -1]
scores = Z @ v
rebuilt = mean + np.outer(scores, v)

columns = [*subjects, "score", "algebra again", "geometry again"]
table(np.column_stack([X, scores, rebuilt]), students, columns, ".1f")
print(f"squared error / (n − 1) = {((X - rebuilt) ** 2).sum() / (len(X) - 1):.2f}")

# %% [markdown]
# The reconstruction error is exactly the eigenvalue that we left out. In general the eigenvalues add up to
# the table's total variance. Each one is the explained variance of its axis, and its share of the total is
# the *explained variance ratio*.
#
# To keep $k$ axes, make them the columns of a matrix $V$. Then two products take us there and back:
#
# $$\text{scores } Y = ZV \qquad \text{reconstruction} = \text{mean} + YV^\top$$
#
# ## Ten lines, on real data
#
# Here is the whole method, on 11 measurements of 202 athletes, keeping two axes. There is one new step: we
# divide each variable by its standard deviation, for a reason that we shall soon see. The covariances are
# then the correlations of lesson 1, and they make up the *correlation matrix*, $R$.

# %%
athletes = datasets.load("athletes")

A = as_matrix(athletes.data)  # (n, p)
centre, spread = A.mean(axis=0), A.std(axis=0, ddof=1)  # ddof=1 divides by n − 1
Z_A = (A - centre) / spread
R = Z_A.T @ Z_A / (len(A) - 1)  # (p, p)
eigenvalues, eigenvectors = np.linalg.eigh(R)
largest = [-1, -2]
variances = eigenvalues[largest]  # (2,)
V = eigenvectors[:, largest]  # (p, 2)
Y = Z_A @ V  # (n, 2): the scores
A_rebuilt = centre + spread * (Y @ V.T)  # (n, p)

# %% [markdown]
# minidr does the same, in [`by_eigh`](../../minidr/maths/pca.py) and [`scores`](../../minidr/maths/pca.py).
# Its `PCA` has the same methods as scikit-learn's: `fit` finds the axes, `transform` gives the scores, and
# `inverse_transform` reconstructs the table. It keeps the axes as the rows of `components_`.

# %%
pca = PCA(2, scale="standard").fit(athletes.data)
print("same variances:       ", np.allclose(variances, pca.explained_variance_))
print("same axes, up to sign:", np.allclose(abs(V.T @ pca.components_.T), np.eye(2)))
print("same rebuilt table:   ", np.allclose(A_rebuilt, pca.inverse_transform(pca.transform(athletes.data))))

# %% [markdown]
# What do the axes mean? Each component is a linear combination of the 11 variables, so read its large
# weights. Lesson 6 does this more carefully.

# %%
labels = ["red cell count", "white cell count", "red cell share", "haemoglobin", "ferritin (iron)"]
labels += ["body mass index", "skin folds", "body fat %", "lean mass", "height", "body weight"]

# %% tags=["hide"]
first, second, ax_map = panels(1, 3, (9.6, 3.9), width_ratios=[1, 1, 2.6])
for a, ax in enumerate((first, second)):
    ax.barh(labels, pca.components_[a], color=np.where(pca.components_[a] > 0, BLUE, RED))
    ax.set(title=f"PC{a + 1}", xlabel="weight", xlim=(-0.6, 0.6), ylim=(10.6, -0.6))
second.set_yticks([])
plot.scores(pca, athletes.data, color=athletes.labels["sex"], ax=ax_map).get_legend().set_title("sex")
show(ax_map, "athletes", alt="The weights of two components, and a map on which women and men come apart.")
say(f"""PC1 is high for a large, lean athlete with plenty of red cells. PC2 is high for a heavy one with more fat.
    Together they explain {variances[0]:.2f} + {variances[1]:.2f} of the total variance of {eigenvalues.sum():.0f}, or
    {variances.sum() / eigenvalues.sum():.0%}. PCA was never told who is male and who female. The sexes come apart
    because that difference runs through many of the variables at once.""")

# %% [markdown]
# ## What units do
#
# > **Predict.** Leave out the division by the standard deviation. Then write the heights in millimetres in
# > place of centimetres. They are the same athletes. Does PC1 change?

# %%
in_mm = athletes.data | {"ht": 10 * athletes.data["ht"]}  # a copy of the dict, with "ht" replaced
fits = {
    "raw, cm": PCA(1).fit(athletes.data),
    "raw, mm": PCA(1).fit(in_mm),
    "standardised, cm": PCA(1, scale="standard").fit(athletes.data),
    "standardised, mm": PCA(1, scale="standard").fit(in_mm),
}
weights = [fit.components_[0] for fit in fits.values()]
table(np.column_stack([spread, *weights]), labels, ["std. dev.", *fits])

# %% [markdown]
# Unscaled, PC1 is little more than the variable with the widest spread: ferritin at first, and then height.
# PCA seeks variance, and variance has units. So **standardise when the variables have different units**.
# Leave them alone when they share a unit and their sizes matter, as with pixels.
#
# ## Why centre?
#
# Standardising is a choice, but centring is not. An axis is a line through the origin, and we want the line
# that passes closest to the points. That line passes through their mean. (If it did not, the residuals
# would not average to zero, and sliding it towards the mean would shorten them.) Centring moves the origin
# there.
#
# > **Predict.** A generous teacher adds 100 to every geometry mark. The cloud keeps its shape. Where does
# > the first axis point, if we forget to centre?

# %%
generous = X + np.array([0, 100])
directions = {"the mean": generous.mean(axis=0) / np.linalg.norm(generous.mean(axis=0))}
for name, M in {"axis 1, not centred": generous, "axis 1, centred": generous - generous.mean(axis=0)}.items():
    directions[name] = abs(np.linalg.eigh(M.T @ M)[1][:, -1])  # abs only settles the sign
table(directions.values(), directions, subjects)

# %% [markdown]
# It points at the mean, and so tells us where the cloud is, and nothing about how the students differ.
# After centring we have (0.8, 0.6) again.
#
# ## The same axes without C
#
# Any matrix can be written as a product of three, its *singular value decomposition* or SVD.
# [Lesson 0](00_vectors_and_matrices.py) draws it as a turn, a stretch and a turn.
#
# $$Z = U \mathrm{diag}(\sigma) V^\top$$
#
# Here $\mathrm{diag}(\sigma)$ is a matrix with the numbers $\sigma$ (sigma) on its diagonal and zeros
# elsewhere. They are the *singular values*, and are never negative. The columns of $U$ are orthogonal unit
# vectors, so $U^\top U$ is the identity matrix, which changes nothing in a product. The same goes for $V$.
# Transposing a product reverses its order, so $Z^\top = V \mathrm{diag}(\sigma) U^\top$. In $Z^\top Z$,
# then, $U^\top$ stands next to $U$, and they cancel:
#
# $$C = \frac{Z^\top Z}{n - 1} = \frac{V \mathrm{diag}(\sigma^2) V^\top}{n - 1}$$
#
# Multiply this by the first column of $V$, working from right to left. $V^\top$ turns that column into
# $(1, 0, 0)$ and so on, because the columns are orthogonal unit vectors. The diagonal matrix multiplies
# that by $\sigma_1^2$, and $V$ turns it back. So you get the column back, times $\sigma_1^2 / (n - 1)$, and
# the other columns behave in the same way.
#
# So the columns of $V$ are the eigenvectors of $C$, and we have found them without ever forming $C$. The
# eigenvalues are
#
# $$\lambda = \frac{\sigma^2}{n - 1}$$
#
# The SVD gives the scores too. Multiply both sides of its equation by $V$ on the right, and $V^\top V$
# cancels:
#
# $$ZV = U \mathrm{diag}(\sigma)$$
#
# Here are both results for the five students.

# %%
U, sigma, Vt = np.linalg.svd(Z, full_matrices=False)  # False: only as many columns of U as are needed
table(np.column_stack([sigma, sigma**2, Vt]), ["Vt[0]", "Vt[1]"], ["σ", "σ²", *subjects])
print("ZV = U diag(σ):", np.allclose(Z @ Vt.T, U @ np.diag(sigma)))

# %% [markdown]
# Divide $\sigma^2$ by $n - 1 = 4$, and there are 30 and 5 again. This time the **largest** comes first, and
# the axes are the **rows** of `Vt`.
#
# Why have two routes? On paper they are equal, but a computer keeps only about 16 digits. We can build a
# table whose singular values we know, from 1 down to $10^{-10}$, and see which route gets them back. Each
# mark on the figure's axes is a power of ten, so that very small numbers can be told apart.

# %%
rng = np.random.default_rng(0)
true_sigma = 10.0 ** -np.arange(11)
left = np.linalg.qr(rng.normal(size=(200, 11)))[0]  # qr gives orthogonal unit columns
right = np.linalg.qr(rng.normal(size=(11, 11)))[0]
thin = left @ np.diag(true_sigma) @ right.T

through_eigh = np.sqrt(abs(np.linalg.eigvalsh(thin.T @ thin)[::-1]))  # eigvalsh: the eigenvalues alone
through_svd = np.linalg.svd(thin, compute_uv=False)
eigh_error, svd_error = abs(through_eigh / true_sigma - 1), abs(through_svd / true_sigma - 1)

# %% tags=["hide"]
ax = panels(size=(6.4, 3.8))
ax.loglog(true_sigma, eigh_error.clip(1e-16), "s-", color=RED, label="eigh of ZᵀZ")
ax.loglog(true_sigma, svd_error.clip(1e-16), "o-", color=BLUE, label="SVD of Z")
ax.axhline(1, color=GREY, linestyle=":", label="no digit is right")
ax.set(xlabel="true σ (smaller to the right)", ylabel="error, as a fraction of σ", xlim=(2, 5e-11))
ax.legend(frameon=False, loc="lower right")
show(ax, "precision", alt="As singular values shrink, eigh loses all its digits long before the SVD does.")
say(f"""At σ = 10⁻⁸, `eigh` is off by {eigh_error[8]:.0%}, while the SVD still has about
    {-np.log10(svd_error[8]):.0f} digits right.""")

# %% [markdown]
# Forming $Z^\top Z$ squares the singular values. The square of $10^{-8}$ is $10^{-16}$, which is lost when
# it is added to 1 with only 16 digits. For the leading axes it makes no difference, and `eigh` is quicker
# on a long table. For the smallest, use [`by_svd`](../../minidr/maths/pca.py). minidr's `PCA` chooses
# between them for you.
#
# ## The closest plane
#
# We chose the axes one at a time. Could some other plane, chosen all at once, lie closer to the points than
# the plane of the first two axes? No. The *Eckart-Young theorem* says that **among all flat spaces of $k$
# dimensions, that of the first $k$ axes leaves the least squared error.** That error, divided by $n - 1$,
# is the sum of the eigenvalues that were left out.
#
# We shall test the theorem, and not prove it. Three correlated variables make a cloud like a flattened
# ball. Project it onto PCA's plane, and onto 1,000 random planes through its mean.

# %%
rng = np.random.default_rng(0)
cloud = rng.multivariate_normal(np.zeros(3), [[1, 0.60, 0.75], [0.60, 1, 0.77], [0.75, 0.77, 1]], 200)
ball = PCA().fit(cloud)
centred = cloud - ball.mean_


def error_of(V):
    return ((centred - centred @ V @ V.T) ** 2).sum() / (len(cloud) - 1)


errors = {}
for k, shape in [(2, "plane"), (1, "line")]:
    at_random = [error_of(np.linalg.qr(rng.normal(size=(3, k)))[0]) for _ in range(1000)]
    errors[shape] = [error_of(ball.components_[:k].T), ball.eigenvalues_[k:].sum(), min(at_random)]
table(errors.values(), errors, ["PCA's error", "eigenvalues left out", "best of 1,000 at random"], ".4f")


# %% tags=["hide"]
def projected(k):
    return ball.mean_ + centred @ ball.components_[:k].T @ ball.components_[:k]


def draw_cloud(ax, points, title):
    ax.scatter(*points.T, s=6, color=BLUE, alpha=0.5)
    ax.set(xlabel="x", ylabel="y", zlabel="z", title=title, xlim=(-4, 4), ylim=(-4, 4), zlim=(-4, 4))
    ax.set(xticks=[-3, 0, 3], yticks=[-3, 0, 3], zticks=[-3, 0, 3])
    ax.set_box_aspect((1, 1, 1), zoom=0.78)
    ax.view_init(18, -52)


axes = panels(1, 3, (11.5, 4.2), subplot_kw={"projection": "3d"})
draw_cloud(axes[0], cloud, "The components are the cloud's axes")
around, down = np.meshgrid(np.linspace(0, 2 * np.pi, 25), np.linspace(0, np.pi, 13))
sphere = np.stack([np.cos(around) * np.sin(down), np.sin(around) * np.sin(down), np.cos(down)], axis=-1)
reach = 2.5 * ball.loadings_.T  # each unit axis, times its standard deviation
axes[0].plot_wireframe(*(sphere @ reach + ball.mean_).T, color=GREY, linewidth=0.3)
for name, tip, color in zip(ball.get_feature_names_out(), reach, (RED, "black", GREEN)):
    axes[0].plot(*np.array([ball.mean_, ball.mean_ + tip]).T, color=color, linewidth=2.5, label=name)
axes[0].legend(loc="upper left")

for ax, k, shape in zip(axes[1:], (2, 1), ("plane", "line")):
    points, on_it = cloud[:60], projected(k)[:60]
    draw_cloud(ax, points, f"Some points, projected on the {shape}")
    ax.scatter(*on_it.T, s=6, color=RED)
    for pair in np.stack([points, on_it], axis=1):
        ax.plot(*pair.T, color=GREY, linewidth=0.6)
corners = np.array([[(-4, -2), (-4, 2)], [(4, -2), (4, 2)]]) @ ball.components_[:2] + ball.mean_
axes[1].plot_surface(*corners.T, color=RED, alpha=0.12, shade=False)
show(axes, "cloud", alt="A cloud with its three axes, and its projections on a plane and on a line.")

# %% [markdown]
# The short grey lines are the residuals. No random plane or line makes them shorter than PCA's does.
#
# ## How many axes can there be?
#
# Reduction works only as far as the cloud is flat. One way to be flat is for every pair of variables to
# correlate. It is not the only way: below, $x$ and $y$ are unrelated, and yet $x$, $y$ and $x + y$ fill
# only a plane. An axis along which nothing varies has an eigenvalue of zero.

# %%
x, y, z = rng.standard_normal((3, 200))
clouds = {
    "unrelated": np.column_stack([x, y, z]),
    "correlated": cloud,
    "x, y and x + y": np.column_stack([x, y, x + y]),
    "three copies of x": np.column_stack([x, x, x]),
}
spectra = np.array([np.linalg.eigvalsh(np.cov(points.T))[::-1] for points in clouds.values()])
shares = spectra / spectra.sum(axis=1, keepdims=True)
table(shares, clouds, ["PC1", "PC2", "PC3"], ".0%")

# %% tags=["hide"]
axes = panels(1, 4, (12, 3.4), subplot_kw={"projection": "3d"})
for ax, (name, points) in zip(axes, clouds.items()):
    draw_cloud(ax, points, name)
show(axes, "flatness", alt="Four clouds: a ball, a flattened ball, a plane and a line.")
say(f"""Even the unrelated variables give PC1 {shares[0, 0]:.0%} and not a third, because a sample is never quite
    round. Lesson 5 tells such luck from structure.""")

# %% [markdown]
# A cloud is also flat if it has few points. Two points lie on a line, and three lie in a plane, however
# many variables there are. In general the $n$ centred rows add up to zero, so the last can be worked out
# from the others, and they point in at most $n - 1$ independent directions. **There are at most $p$ axes
# with any variance, and at most $n - 1$.** Here are five rows of pure noise, in 100 columns.

# %%
wide = np.linalg.eigvalsh(np.cov(rng.normal(size=(5, 100)).T))[::-1]
table([wide[:6]], ["eigenvalue"], [f"PC{a}" for a in range(1, 7)])

# %% [markdown]
# Four axes rebuild this table perfectly. They would do so for any five rows, so that is no discovery.
#
# ## What a map hides
#
# A plot of the scores on two axes is called a map. A projection can shorten a distance, and can never
# lengthen one. Compare the distance between each two points of our cloud with their distance on its map.

# %%
i, j = np.triu_indices(len(cloud), 1)  # every pair of rows
on_plane = ball.transform(cloud)[:, :2]
true = np.linalg.norm(cloud[i] - cloud[j], axis=1)
on_map = np.linalg.norm(on_plane[i] - on_plane[j], axis=1)

# %% tags=["hide"]
ax = panels(size=(5.2, 4.6))
ax.scatter(on_map, true, s=2, color=BLUE, alpha=0.2, linewidths=0)
ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
ax.set(xlabel="distance on the map", ylabel="true distance", title="Every pair of points")
show(ax, "distances", alt="No pair is farther apart on the map than it really is. Close pairs shrink most.")
kept = on_map / true
is_near, is_far = on_map < np.quantile(on_map, 0.01), on_map > np.quantile(on_map, 0.99)
say(f"""Of {len(true):,} distances, {np.sum(on_map > true + 1e-12)} grew. The plane holds {shares[1, :2].sum():.0%}
    of the variance, and the pairs that look farthest apart show {np.median(kept[is_far]):.1%} of their true
    distance. But the pairs that look closest typically show only {np.median(kept[is_near]):.0%}. Trust a PCA map
    when it says that two rows differ, and check when it says that they are alike.""")

# %% [markdown]
# Variance counts squared distances, so an *outlier*, a point far from the others, counts for a great deal.
# Add a single row, as a typing error might, and move it out along the cloud's thinnest axis.

# %%
turns = {}
for distance in (5, 10, 20, 25, 50):
    outlier = ball.mean_ + distance * ball.components_[2]
    pc1 = PCA(1).fit(np.vstack([cloud, outlier])).components_[0]
    turns[f"d = {distance}"] = np.degrees(np.arccos(abs(pc1 @ ball.components_[0]).clip(max=1)))
table([turns.values()], ["PC1 turns by (°)"], turns, ".0f")

# %% tags=["hide"]
tipping_point = np.sqrt(len(cloud) * (ball.eigenvalues_[0] - ball.eigenvalues_[2]))
say(f"""A row at a distance d adds about d² / n to the variance in its direction. That overtakes PC1 at
    d = {tipping_point:.0f}, and from there on the first component describes one row and not the other
    {len(cloud)}. **Look at a plot of the scores before you name an axis.**""")

# %% [markdown]
# ## Play with it
#
# Run `make play` in the project's folder, and choose [Drag the points](../../demos/play/drag_points.py). As
# you drag them, the covariance matrix, its eigenvalues and the axes follow. Make an outlier, and watch the
# first axis turn. Then stretch one unit, and switch standardising on.
#
# ![A point is dragged away, and the axes turn after it.](../../docs/images/play_drag_points.gif)
#
# ## Your turn
#
# Write PCA for any $k$, by each route, without looking back if you can. Centre the table, but do not
# standardise it. Return the $k$ largest variances, largest first, and their axes as the columns of a ($p$,
# $k$) matrix. `values[::-1]` reverses a vector, and `vectors[:, ::-1]` reverses the order of a matrix's
# columns. After that, `[:k]` keeps the first $k$ values, and `[:, :k]` the first $k$ columns. End with
# `return variances, V`.
#
# Use only the function's arguments. This lesson has left variables such as `Z` and `C` in memory, but they
# hold the five students.


# %%
def pca_by_eigh(X, k):
    """Return variances, (k,), and V, (p, k), from the covariance matrix of X, (n, p)."""
    raise NotImplementedError


check(pca_by_eigh)


# %%
def pca_by_svd(X, k):
    """Return the same, without forming the covariance matrix."""
    raise NotImplementedError


check(pca_by_svd)

# %% [markdown]
# Now go there and back in one function, from the rows of $X$ to their scores, and from those to the
# reconstruction. $X$ may hold new rows, which had no part in finding the axes, so use the mean that you are
# given.
#
# (minidr has a function with the same name, [`reconstruct`](../../minidr/maths/pca.py), but that one does
# only the second step. It starts from the scores $Y$. Yours starts from $X$.)


# %%
def reconstruct(X, mean, V):
    """X, (n, p), in its own units, after projecting onto the axes V, (p, k), that pass through `mean`."""
    raise NotImplementedError


check(reconstruct)

# %% [markdown]
# ## Questions
#
# **1.** A standardised table has two variables, whose correlation is 0.6. What are its axes and their
# variances?
#
# <details><summary>Answer</summary>
#
# Multiply (1, 1) by $R$, and you get 1.6 times it. Multiply (1, −1), and you get 0.4 times it. So the axes
# are the two diagonals, with variances 1.6 and 0.4. Any other correlation but zero gives the same diagonals.
#
# </details>
#
# **2.** What is the covariance between the scores on two different axes?
#
# <details><summary>Answer</summary>
#
# Zero. It is $v_1^\top C v_2 = \lambda_2 (v_1 \cdot v_2)$, and the axes are orthogonal. So principal
# components are uncorrelated, and a regression on them has none of the multicollinearity of lesson 1.
#
# </details>
#
# **3.** A study of 20,000 genes in 12 patients reports that 11 components explain all of the variance. What
# does that tell you about the genes?
#
# <details><summary>Answer</summary>
#
# Nothing. Any 12 points lie in a flat space of 11 dimensions, even if they are pure noise.
#
# </details>
#
# The case study [digits](../../demos/digits.py) continues this lesson, with components that you can see as pictures.
#
# Next: [4. Inside eigh](04_inside_eigh.py), which explains the one line that we have taken on trust.

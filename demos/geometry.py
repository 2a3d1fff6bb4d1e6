# %% [markdown]
# # Geometry: a cloud and its shadows
#
# Three columns are the most that we can see at once, so they are the place to watch what a PCA map keeps and
# what it hides. This study follows [lesson 2](course/02_turn_a_line.py), which finds a component by turning
# a line, and [lesson 3](course/03_pca_in_ten_lines.py), which computes it.

# %%
import numpy as np

from minidr import PCA
from minidr.lesson import begin, panels, say, show, table
from minidr.plot.colors import BLUE, GREEN, GREY, RED

rng = np.random.default_rng(0)
begin()

# %% [markdown]
# ## 1. The nearest plane, and the nearest line
#
# Correlated columns make a cloud shaped like a flattened rugby ball, and the components are that ball's
# axes. To keep k of them is to replace each point by its shadow on a plane or a line.

# %%
R = np.array([[1, 0.60, 0.75], [0.60, 1, 0.77], [0.75, 0.77, 1]])
cloud = rng.multivariate_normal(np.zeros(3), R, 200)
pca = PCA().fit(cloud)


def shadows(k):
    model = PCA(k).fit(cloud)
    return model.inverse_transform(model.transform(cloud))


# %% tags=["hide"]
def draw_cloud(ax, points, title):
    ax.scatter(*points.T, s=6, color=BLUE, alpha=0.5)
    ax.set(xlabel="x", ylabel="y", zlabel="z", title=title, xlim=(-4, 4), ylim=(-4, 4), zlim=(-4, 4))
    ax.set(xticks=[-3, 0, 3], yticks=[-3, 0, 3], zticks=[-3, 0, 3])
    ax.set_box_aspect((1, 1, 1), zoom=0.84)
    ax.view_init(18, -52)


axes = panels(1, 3, (13, 4.7), subplot_kw={"projection": "3d"})
draw_cloud(axes[0], cloud, "The components are the cloud's axes")
u, v = np.meshgrid(np.linspace(0, 2 * np.pi, 25), np.linspace(0, np.pi, 13))
sphere = np.stack([np.cos(u) * np.sin(v), np.sin(u) * np.sin(v), np.cos(v)], axis=-1)
reach = 2.5 * pca.loadings_.T  # a loading is a unit axis times its standard deviation
axes[0].plot_wireframe(*(sphere @ reach + pca.mean_).T, color=GREY, linewidth=0.3)
for name, tip, color in zip(pca.get_feature_names_out(), reach, (RED, "black", GREEN)):
    axes[0].plot(*np.array([pca.mean_, pca.mean_ + tip]).T, color=color, linewidth=2.5, label=name)
axes[0].legend(loc="upper left")

for ax, k, shape in zip(axes[1:], (2, 1), ("plane", "line")):
    points, on_it = cloud[:60], shadows(k)[:60]
    draw_cloud(ax, points, f"Some points, and their shadows on the {shape}")
    ax.scatter(*on_it.T, s=6, color=RED)
    for pair in np.stack([points, on_it], axis=1):
        ax.plot(*pair.T, color=GREY, linewidth=0.6)
corners = np.array([[(-4, -2), (-4, 2)], [(4, -2), (4, 2)]]) @ pca.components_[:2] + pca.mean_
axes[1].plot_surface(*corners.T, color=RED, alpha=0.12, shade=False)
show(axes, "cloud")

lost = {k: ((cloud - shadows(k)) ** 2).sum() / (len(cloud) - 1) for k in (2, 1)}
say("The grey lines are what is lost. Their squares add up to the variance of the components left out:")
losses = [[loss, pca.eigenvalues_[k:].sum()] for k, loss in lost.items()]
table(losses, ["plane", "line"], ["squared distance / (n − 1)", "variance left out"], ".4f")

# %% [markdown]
# ## 2. How flat is the cloud?
#
# Reduction works only as far as the cloud is flat. One way to be flat is for every pair of columns to
# correlate. It is not the only way: below, x and y have nothing to do with each other, and yet x, y and
# x + y fill only a plane.

# %%
x, y, z = rng.standard_normal((3, 200))
clouds = {
    "unrelated": np.column_stack([x, y, z]),
    "correlated": cloud,
    "x, y and x + y": np.column_stack([x, y, x + y]),
    "three copies of x": np.column_stack([x, x, x]),
}

# %% tags=["hide"]
axes = panels(1, 4, (14, 3.8), subplot_kw={"projection": "3d"})
shares = np.zeros((len(clouds), 3))
for ax, row, (name, points) in zip(axes, shares, clouds.items()):
    model = PCA().fit(points)
    row[: model.n_components_] = model.explained_variance_ratio_
    draw_cloud(ax, points, name)
show(axes, "correlation")
table(shares, clouds, ["PC1", "PC2", "PC3"], ".0%")
say(f"""Even the unrelated columns give PC1 {shares[0, 0]:.0%} and not a third, because a sample is never quite
    round. [Lesson 5](course/05_how_many_axes.py) tells such luck from structure.""")

# %% [markdown]
# ## 3. Close on the map is not always close
#
# A shadow can shorten a distance, and can never lengthen one. Compare every pair of points with its
# pair of shadows on the plane.

# %%
i, j = np.triu_indices(len(cloud), 1)
on_plane = shadows(2)
true = np.linalg.norm(cloud[i] - cloud[j], axis=1)
on_map = np.linalg.norm(on_plane[i] - on_plane[j], axis=1)

# %% tags=["hide"]
ax = panels(size=(5.2, 4.6))
ax.scatter(on_map, true, s=2, color=BLUE, alpha=0.2, linewidths=0)
ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
ax.set(xlabel="distance on the map", ylabel="true distance", title="Every pair of points")
show(ax, "distances")
kept = on_map / true
is_near, is_far = on_map < np.quantile(on_map, 0.01), on_map > np.quantile(on_map, 0.99)
say(f"""Of {len(true):,} distances, {np.sum(on_map > true + 1e-12)} grew. The plane holds {shares[1, :2].sum():.0%}
    of the variance, and the pairs that look farthest apart show {np.median(kept[is_far]):.1%} of their true
    distance. But the pairs that look closest typically show only {np.median(kept[is_near]):.0%}. Trust a PCA map
    when it says that two rows differ, and check when it says that they are alike.""")

# %% [markdown]
# ## 4. One point can turn the map
#
# Variance counts squared distances, so a far point counts for a great deal. Add a single row, as a slip of
# the keyboard might, and move it out along the cloud's thinnest axis.


# %%
def turn(distance):
    """The angle through which that row turns PC1, in degrees."""
    stray = pca.mean_ + distance * pca.components_[2]
    pc1 = PCA(1).fit(np.vstack([cloud, stray])).components_[0]
    return np.degrees(np.arccos(min(1, abs(pc1 @ pca.components_[0]))))


# %% tags=["hide"]
distances = [5, 10, 20, 25, 50]
table([[turn(distance) for distance in distances]], ["PC1 turns by (degrees)"], distances, ".0f")
tipping_point = np.sqrt(len(cloud) * (pca.eigenvalues_[0] - pca.eigenvalues_[2]))
say(f"""A row at distance d adds about d²/n to the variance in its direction. That overtakes PC1 at
    d = {tipping_point:.0f}, and from there on the first component describes one row and not the other
    {len(cloud)}. Look at a plot of the scores before you name an axis.""")

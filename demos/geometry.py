"""Geometry: what a principal component is."""

import numpy as np
from _lesson import Lesson

from minidr import PCA, datasets, plot
from minidr.maths import pca as textbook

lesson = Lesson(__doc__)
rng = np.random.default_rng(0)
R = np.array([[1, 0.60, 0.75], [0.60, 1, 0.77], [0.75, 0.77, 1]])
cloud = rng.multivariate_normal(np.zeros(3), R, 200)
BLUE, RED = "#0072B2", "#D55E00"


def draw_cloud(ax, points, title):
    ax.scatter(*points.T, s=6, color=BLUE, alpha=0.5)
    ax.set(xlabel="x", ylabel="y", zlabel="z", title=title, xlim=(-4, 4), ylim=(-4, 4), zlim=(-4, 4))
    ax.set(xticks=[-3, 0, 3], yticks=[-3, 0, 3], zticks=[-3, 0, 3])
    ax.set_box_aspect((1, 1, 1), zoom=0.84)
    ax.view_init(18, -52)


lesson.section("1. A cloud, its axes, and its shadows")
pca = PCA().fit(cloud)
axes = lesson.panels(1, 3, (14, 5), subplot_kw={"projection": "3d"})
draw_cloud(axes[0], cloud, "The axes of the ellipsoid are the components")
u, v = np.meshgrid(np.linspace(0, 2 * np.pi, 25), np.linspace(0, np.pi, 13))
sphere = np.stack([np.cos(u) * np.sin(v), np.sin(u) * np.sin(v), np.cos(v)], axis=-1)
axes[0].plot_wireframe(*(2.5 * sphere @ pca.loadings_.T + pca.mean_).T, color="grey", linewidth=0.3)
for a, tip in enumerate(2.5 * pca.loadings_.T):  # a loading is a unit axis times its standard deviation
    axes[0].plot(
        *np.array([pca.mean_, pca.mean_ + tip]).T,
        color=[RED, "black", "#009E73"][a],
        linewidth=2.5,
        label=f"PC{a + 1}",
    )
axes[0].legend(loc="upper left")
for ax, k, shape in zip(axes[1:], (2, 1), ("plane", "line")):
    model, points = PCA(k).fit(cloud), cloud[:60]
    shadows = model.inverse_transform(model.transform(points))
    draw_cloud(ax, points, f"The nearest {shape}, with the residuals")
    if k == 2:
        corners = np.array([[(-4, -2), (-4, 2)], [(4, -2), (4, 2)]]) @ model.components_ + model.mean_
        ax.plot_surface(*corners.T, color=RED, alpha=0.12, shade=False)
    ax.scatter(*shadows.T, s=6, color=RED)
    for pair in np.stack([points, shadows], axis=1):
        ax.plot(*pair.T, color="grey", linewidth=0.6)
    squared = np.sum((cloud - model.inverse_transform(model.transform(cloud))) ** 2) / (len(cloud) - 1)
    lesson.say(
        f"Projecting onto a {shape} loses {squared:.4f}. The discarded variances sum to"
        f" {pca.eigenvalues_[k:].sum():.4f}."
    )
lesson.save(axes, "cloud")

lesson.section("2. Correlation is what makes reduction possible")
x, y = rng.standard_normal((2, 200))
cases = {
    "uncorrelated": rng.standard_normal((200, 3)),
    "correlated": cloud,
    "on the plane z = x + y": np.column_stack([x, y, x + y]),
    "perfectly correlated": np.column_stack([x, x, x]),
}
axes = lesson.panels(1, 4, (16.5, 4.2), subplot_kw={"projection": "3d"})
for ax, (name, points) in zip(axes, cases.items()):
    shares = PCA().fit(points).explained_variance_ratio_
    draw_cloud(ax, points, name)
    print(f"  {name:<24} {len(shares)} component(s): {', '.join(f'{share:.0%}' for share in shares)}")
lesson.save(axes, "correlation")
lesson.save(plot.pairs(dict(zip("xyz", cloud.T))), "pairs", "The correlated cloud, two variables at a time")

lesson.section("3. A score is a length along a unit direction")
point = np.array([-0.560, -0.996, -1.556])
for direction in (np.array([1, 1, 2]), np.array([1, -1, 0])):
    length = np.linalg.norm(direction)
    lesson.say(
        f"""Along {tuple(direction.tolist())}, the point {tuple(point.tolist())} has the dot product
        {point @ direction:.3f}. Divided by the direction's length, {length:.3f}, it scores
        {point @ direction / length:.3f}."""
    )

lesson.section("4. Turn a direction, and watch the variance")
flat = cloud[:, :2] - cloud[:, :2].mean(axis=0)
degrees = np.linspace(0, 180, 721)
variance = (flat @ [np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]).var(axis=0, ddof=1)
plane = PCA().fit(flat)
ax = lesson.panels(1, 1, (6.4, 4.4))
ax.plot(degrees, variance, color=BLUE, label="variance of the scores")
angles = np.degrees(np.arctan2(*plane.components_.T[::-1])) % 180
ax.plot(angles, plane.eigenvalues_, "o", color=RED, label="eigenvectors, at their eigenvalues")
ax.set(xlabel="direction in the x–y plane (degrees)", ylabel="variance", ylim=(0, None))
ax.legend()
lesson.say(
    f"""Trying every direction, the variance peaks at {degrees[variance.argmax()]:.1f}°, at
    {variance.max():.4f}. The first eigenvector points at {angles[0]:.1f}°, and its eigenvalue is
    {plane.eigenvalues_[0]:.4f}."""
)
lesson.save(ax, "turning")

lesson.section("5. Two routes, one answer")
by_eigh, by_svd = textbook.by_eigh(cloud), textbook.by_svd(cloud)
print("  eigenvalues of the covariance matrix:", by_eigh.variances.round(6))
print("  squared singular values over n − 1:  ", by_svd.variances.round(6))
print("  cosines between their axes, up to sign:", np.abs((by_eigh.V * by_svd.V).sum(axis=0)).round(6))

lesson.section("6. Units decide the answer, unless you scale")
athletes = datasets.load("athletes").data
axes = lesson.panels(1, 2, (10, 4))
for ax, scale in zip(axes, (None, "standard")):
    model = PCA(1, scale=scale).fit(athletes)
    top = model.contributions_[:, 0].argmax()
    lesson.say(
        f"With scale={scale!r}, the column {model.columns_[top]} makes up {model.contributions_[top, 0]:.0%}"
        " of PC1."
    )
    plot.contributions(model, top=11, ax=ax).set_title("standardised" if scale else "in the original units")
lesson.save(axes, "units", "Contributions to PC1 of the athletes' measurements")
lesson.finish()

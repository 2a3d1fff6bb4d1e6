# %% [markdown]
# # 0. Vectors and matrices
#
# After this lesson you will be able to:
#
# - read a dot product as a shadow, and a matrix as a movement of the plane;
# - say what *transpose*, *symmetric* and *orthogonal* mean, and test each in numpy;
# - describe the singular value decomposition as a turn, a stretch and another turn.
#
# This lesson has all the linear algebra that the course needs. If you can do those three things already, go
# on to [lesson 1](01_why_reduce.py). You need only to know how to make and index a numpy array.
#
# Here and in every lesson, a word in italics is a standard term. The
# [glossary](../../docs/course/glossary.md) lists them all.
#
# In a notebook, press Shift+Enter to run a cell, and run the cells in order from the top. A cell that shows
# only one grey line and three dots holds the code for a figure or a result. Run it too, but you need not
# read it.

# %%
import numpy as np

from minidr.lesson import begin, panels, show, table
from minidr.plot.colors import BLUE, GREEN, GREY, RED

begin()

# %% [markdown]
# ## A vector is an arrow
#
# A *vector* is a list of numbers. Draw $z = (3, 4)$ as an arrow from the *origin*, the point $(0, 0)$, that
# goes 3 to the right and 4 up. Its entries are written $z_1$ and $z_2$, which are `z[0]` and `z[1]` in
# numpy. Pythagoras' theorem gives its length, which is also called its *norm*:
#
# $$\lVert z\rVert = \sqrt{z_1^2 + z_2^2}$$
#
# Dividing a vector by its length gives a *unit vector*, which has the same direction and a length of 1.
# Multiplying some vectors by numbers and adding the results gives a *linear combination* of them. The
# numbers are called its weights.

# %%
z = np.array([3.0, 4.0])
right, up = np.array([1.0, 0.0]), np.array([0.0, 1.0])

print("length:            ", np.linalg.norm(z))
print("unit vector:       ", z / np.linalg.norm(z))
print("linear combination:", 3 * right + 4 * up)

# %% [markdown]
# ## The dot product is a shadow
#
# To take the *dot product* of two vectors, multiply their matching entries and add up the results. In numpy
# it is `z @ v`. The sign $\sum$ means "add up", here over every position $j$:
#
# $$z \cdot v = \sum_j z_j v_j$$
#
# Let $v$ be a unit vector, and draw the line along it. Shine a light onto that line, at a right angle to
# it. **The dot product $z \cdot v$ is the length of the shadow that $z$ casts.** It is negative if the
# shadow points backwards.
#
# > **Predict.** For which direction $v$ is the shadow of $z = (3, 4)$ longest? For which does it vanish?

# %%
directions = np.array([[1, 0], [0.6, 0.8], [0.8, -0.6], [0, -1]])  # four unit vectors
# `[... for v in directions]` makes a row for each v, and `*v` puts the entries of v into that row.
table([[*v, z @ v] for v in directions], columns=["v[0]", "v[1]", "z @ v"])  # `table` only prints


# %% tags=["hide"]
def arrow(ax, tip, color, width=0.07):
    ax.arrow(0, 0, *tip, color=color, width=width, head_width=4 * width, length_includes_head=True, zorder=3)


axes = panels(1, 4, (10, 3.8), sharey=True)
for ax, v in zip(axes, directions):
    shadow = (z @ v) * v
    ax.axline((0, 0), v, color=GREY, linewidth=0.8)
    ax.plot(*np.transpose([z, shadow]), ":", color="black")
    ax.plot([0, shadow[0]], [0, shadow[1]], color=BLUE, linewidth=9, alpha=0.45, solid_capstyle="butt")
    arrow(ax, z, "black", 0.05)
    arrow(ax, v, RED, 0.09)
    ax.annotate("z", z, xytext=(9, -4), textcoords="offset points")
    ax.annotate("v", v, xytext=(7, -13) if v[0] != 0.8 else (4, 3), textcoords="offset points", color=RED)
    ax.set(
        title=f"z · v = {z @ v:z.0f}", xlabel="first entry", xlim=(-1.5, 4.5), ylim=(-2, 5), aspect="equal"
    )
axes[0].set_ylabel("second entry")
show(
    axes,
    "shadows",
    "The shadow of z, in blue, on the line along v",
    alt="One arrow casts shadows of 3, 5, 0 and −4 on lines in four directions.",
)

# %% [markdown]
# The shadow is longest when $v$ points along $z$. It vanishes when the two are at right angles. Vectors
# whose dot product is zero are called *orthogonal*. In general, if the angle between two vectors is
# $\theta$ (theta), then
#
# $$z \cdot v = \lVert z\rVert \times \lVert v\rVert \times \cos \theta$$
#
# So the dot product of two unit vectors is the cosine of their angle, and $z \cdot z$ is the squared length
# of $z$. All of this holds for vectors with 24 entries as well as for those with two. We just cannot draw
# them.
#
# ## A matrix is a movement
#
# A *matrix* is a table of numbers. Its shape is (rows, columns). The entry in row $i$ and column $j$ of a
# matrix $A$ is written $A_{ij}$. To multiply a matrix $A$ by a vector $v$, take the dot product of each row
# with $v$. The result, $Av$, is a new vector, so the matrix has moved the point $v$ to somewhere else.
#
# There is a second way to read the same product. $Av$ is a linear combination of the columns of $A$, with
# the entries of $v$ for weights. So the first column is where $(1, 0)$ goes, and the second is where
# $(0, 1)$ goes.

# %%
A = np.array([[1.0, 1.0], [0.0, 1.0]])
print("A @ z:              ", A @ z)
print("row by row:         ", np.array([A[0] @ z, A[1] @ z]))
print("column by column:   ", 3 * A[:, 0] + 4 * A[:, 1])

# %% [markdown]
# > **Predict.** Each of these matrices moves every point of a drawing. Look at their columns. Which one
# > turns the drawing without changing its shape?

# %%
movements = {
    "identity": np.eye(2),
    "stretch": np.diag([1.5, 0.5]),
    "turn": np.array([[0.8, -0.6], [0.6, 0.8]]),
    "shear": A,
}

# %% tags=["hide"]
around = np.linspace(0, 2 * np.pi, 100)
circle = np.array([np.cos(around), np.sin(around)])
house = 0.55 * np.array([[-1, 1, 1, 0.7, 0.7, 0.4, 0.4, 0, -1], [-1, -1, 0.4, 0.7, 1.3, 1.3, 1, 1.4, 0.4]])


def draw_moved(ax, M, first, second, title):
    ax.plot(*(M @ circle), color=GREY, linewidth=1)
    ax.fill(*(M @ house), color="#dddddd")
    arrow(ax, M @ first, BLUE, 0.04)
    arrow(ax, M @ second, GREEN, 0.04)
    ax.set(title=title, xlabel="first entry", xlim=(-1.8, 1.8), ylim=(-1.8, 1.8), aspect="equal")
    ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])


axes = panels(1, 4, (10, 3.4), sharey=True)
for ax, (name, M) in zip(axes, movements.items()):
    draw_moved(ax, M, right, up, "{}\n[[{:g}, {:g}], [{:g}, {:g}]]".format(name, *M.ravel()))
axes[0].set_ylabel("second entry")
show(
    axes,
    "movements",
    "The blue arrow is the first column, and the green arrow is the second",
    alt="A house in a circle, left alone, stretched, turned and sheared.",
)

# %% [markdown]
# The *identity matrix*, $I$, leaves everything where it is. In numpy it is `np.eye`. A *diagonal matrix*
# has zeros everywhere except on its diagonal, which runs from the top left to the bottom right. It
# stretches each coordinate by its own factor. We write it as $\mathrm{diag}(1.5, 0.5)$. The third matrix
# turns the plane, and the fourth, a shear, slides the top to the right and the bottom to the left.
#
# The product $AB$ of two matrices is one movement after the other: first $B$, and then $A$. Its entry in
# row $i$ and column $j$ is the dot product of row $i$ of $A$ with column $j$ of $B$. For that to work, the
# inner sizes must match: shape ($n$, $p$) times shape ($p$, $k$) gives shape ($n$, $k$). The order matters.

# %%
turn, stretch = movements["turn"], movements["stretch"]
print("stretch, then turn:", turn @ stretch @ right)
print("turn, then stretch:", stretch @ turn @ right)

# %% [markdown]
# ## A whole table at once
#
# A data table $X$ has one point in each row. `X @ v` is then the shadow of every row, all in one line of
# code.
#
# The *outer product* goes the other way. `np.outer(y, v)` is the matrix whose row $i$ is the vector $v$
# times the number $y_i$. With the shadows' lengths for $y$, its rows are the points where the shadows end.
# Do not confuse it with `y * v`, which multiplies matching entries.

# %%
X = np.array([[3.0, 4.0], [5.0, 0.0], [-4.0, 3.0]])  # (3, 2)
v = np.array([0.6, 0.8])  # (2,)
y = X @ v  # (3,)
table(np.column_stack([X, y, np.outer(y, v)]), columns=["x₁", "x₂", "X @ v", "outer[:, 0]", "outer[:, 1]"])

# %% [markdown]
# Two more habits of numpy will save us many loops. `axis=0` adds up or averages each column, and `axis=1`
# each row. And when two shapes differ, numpy repeats the smaller array to fit, which is called
# *broadcasting*. A vector is repeated for every row. To repeat it for every column, first make it a column,
# with `[:, None]` or `keepdims=True`.

# %%
print(X - X.mean(axis=0), "each column minus its mean\n")  # (3, 2) − (2,)
print(X / X.sum(axis=1)[:, None], "each row divided by its sum")  # (3, 2) / (3, 1)

# %% [markdown]
# ## Transposes, symmetry and right angles
#
# The *transpose* $A^\top$, or `A.T`, is $A$ with its rows written as columns. Books treat a vector as a
# matrix with one column, so they write the dot product as $u^\top v$ and the outer product as $uv^\top$.
# Transposing a product reverses its order:
#
# $$(AB)^\top = B^\top A^\top$$
#
# Two kinds of matrix will keep appearing.
#
# - A *symmetric* matrix equals its own transpose. For such a matrix $C$, the number $u^\top C v$ is the
#   same as $v^\top C u$. The product $X^\top X$ is always symmetric, because its entries are the dot
#   products of the columns of $X$ with one another.
# - An *orthogonal matrix* is a square matrix whose columns are orthogonal unit vectors. That is the same as
#   saying $V^\top V = I$. It turns or reflects the plane, and changes no length. Its transpose turns the
#   plane back again, so it is the *inverse* of $V$, the matrix that undoes $V$.

# %%
C, u = X.T @ X, np.array([2.0, -1.0])
print("C is symmetric:       ", np.allclose(C, C.T))  # allclose means equal, apart from rounding
print("uᵀCv equals vᵀCu:     ", np.allclose(u @ C @ v, v @ C @ u))
print("a turn is orthogonal: ", np.allclose(turn.T @ turn, np.eye(2)))
print("a shear is orthogonal:", np.allclose(A.T @ A, np.eye(2)))

# %% [markdown]
# ## Turn, stretch, turn
#
# Look again at the shear. It made the circle into an ellipse, just as the stretch did, but a tilted one.
# That is no accident. **Every matrix is a turn, then a stretch, then another turn.** (Either turn may
# include a reflection.) This is its *singular value decomposition*, or SVD:
#
# $$A = U \mathrm{diag}(\sigma) V^\top$$
#
# $U$ and $V$ are orthogonal matrices. The stretch factors $\sigma$ (sigma) are the *singular values*. They
# are never negative, and the largest comes first. Read the product from right to left.

# %%
U, sigma, Vt = np.linalg.svd(A)  # numpy returns the transpose of V
print("singular values:", sigma)
print("U diag(σ) Vᵀ equals A:", np.allclose(A, U @ np.diag(sigma) @ Vt))

# %% tags=["hide"]
stages = {
    "start": np.eye(2),
    "turn, by Vᵀ": Vt,
    "stretch, by diag(σ)": np.diag(sigma) @ Vt,
    "turn, by U": U @ np.diag(sigma) @ Vt,
}
axes = panels(1, 4, (10, 3.2), sharey=True)
for ax, (name, M) in zip(axes, stages.items()):
    draw_moved(ax, M, *Vt, name)
axes[0].set_ylabel("second entry")
show(
    axes,
    "svd",
    "The shear in three steps. The arrows start as the columns of V",
    alt="A house in a circle is turned, stretched into an oval, and turned again.",
)

# %% [markdown]
# The first column of $V$ is the direction that the matrix stretches most, and the second is the direction
# that it stretches least. A table of data is a matrix too, so it also has such directions. Finding them is
# most of this course. minidr's [`by_svd`](../../minidr/maths/pca.py) does principal component analysis with
# this one call.
#
# ## Your turn
#
# Put `A = np.array([[1, 2], [0.5, 1]])` at the top of the cell that calls `svd`. Its second column is twice
# its first. Decide what will happen to the circle, and what the second singular value will be. Then run
# that cell and the figure again. The number of singular values above zero is called the matrix's *rank*.
#
# ## Questions
#
# **1.** $X$ has shape (100, 5), and $V$ has shape (5, 2). What are the shapes of $XV$, $X^\top X$ and
# $XVV^\top$?
#
# <details><summary>Answer</summary>
#
# They are (100, 2), (5, 5) and (100, 5). Write the shapes side by side, and cross out each matching inner
# pair. This will tell you where most of the transposes in this course belong.
#
# </details>
#
# **2.** The vector $v$ has length 2. Is $z \cdot v$ still the length of the shadow?
#
# <details><summary>Answer</summary>
#
# No, it is twice that length. Divide $v$ by its norm first.
#
# </details>
#
# **3.** What are the singular values of an orthogonal matrix?
#
# <details><summary>Answer</summary>
#
# They are all 1. The matrix changes no length, so it stretches no direction.
#
# </details>
#
# Next: [1. Why reduce](01_why_reduce.py).

# %% [markdown]
# # 17. Train your own network
#
# After this lesson you will be able to:
#
# - join your four functions from lessons 14 and 15 into a non-linear autoencoder;
# - train it until it reconstructs new rows better than PCA does;
# - give a network categorical outputs, with the softmax and the cross-entropy.
#
# Points along a curve need only one number each: how far along they are. PCA cannot find that number,
# because its axes are straight. You have already written everything that a network needs to find it.

# %%
import numpy as np

from minidr import MCA, PCA, datasets
from minidr.exercises import check
from minidr.lesson import as_matrix, begin, panels, say, show, table
from minidr.plot.colors import BLUE, GREY, RED

begin()
rng = np.random.default_rng(0)

# %% [markdown]
# ## One bend, by hand
#
# Five points lie in the shape of the letter V. The best straight line runs across it, and loses all of the
# height.
#
# Now give the decoder a hidden layer between the bottleneck and the output, with ReLU for its activation
# function. Two hidden units are enough here, and we can set their weights by hand. One is active when the
# latent variable is positive, and draws the right arm. The other draws the left.

# %%
points = np.array([[-2, 2], [-1, 1], [0, 0], [1, 1], [2, 2]])

latent = points @ np.array([[1], [0]])  # the encoder keeps the first variable
hidden = np.maximum(latent @ np.array([[1, -1]]), 0)
output = hidden @ np.array([[1, 1], [-1, 1]])  # each unit's row is the direction of its arm

line = PCA(1).fit(points)
flat = line.inverse_transform(line.transform(points))
columns = ["x₁", "x₂", "latent", "unit 1", "unit 2", "network o₁", "o₂", "PCA o₁", "o₂"]
table(np.hstack([points, latent, hidden, output, flat]), columns=columns, form=".1f")

# %% tags=["hide"]
ax = panels(size=(5.6, 2.9))
ax.plot(*flat.T, ":", color="black", label="PCA's line")
ax.plot(*output[2:].T, color=RED, linewidth=2, label="unit 1")
ax.plot(*output[:3].T, color=BLUE, linewidth=2, label="unit 2")
ax.scatter(*points.T, color="black", zorder=3)
ax.set(xlabel="x₁", ylabel="x₂", aspect="equal", xticks=range(-2, 3), yticks=range(3))
ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
show(ax, "hinge", alt="Two units draw the two arms of a V. PCA's line runs across it.")

# %% [markdown]
# The network reconstructs every point exactly, from one number. **Each ReLU unit adds a corner to the
# decoder's line**, and with enough corners it can follow any curve. For a harder shape, we let training
# place them.
#
# ## Your four functions
#
# Here are our answers to the exercises of lessons 14 and 15. Paste your own in their place. Everything will
# then run on your code.


# %%
def mse_gradient(output, target):
    return 2 * (output - target) / output.size


def dense_backward(X, W, dY):
    return dY @ W.T, X.T @ dY, dY.sum(axis=0)


def relu_backward(X, dY):
    return dY * (X > 0)


def adam_step(w, g, m, v, t, rate):
    m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
    m_hat, v_hat = m / (1 - 0.9**t), v / (1 - 0.999**t)
    return w - rate * m_hat / (np.sqrt(v_hat) + 1e-8), m, v


for piece in (mse_gradient, dense_backward, relu_backward, adam_step):
    check(piece)

# %% [markdown]
# ## Join them
#
# The encoder and the decoder each get one hidden layer. That makes four dense layers in all. The figure
# draws only six of the 32 units in each hidden layer.

# %% tags=["hide"]
ax = panels(size=(8.6, 4))
layers = [np.arange(width) - (width - 1) / 2 for width in (2, 6, 1, 6, 2)]
for place, (here, there) in enumerate(zip(layers, layers[1:])):
    for height in here:
        ax.plot([place, place + 1], [np.full(len(there), height), there], color="#aaaaaa", linewidth=0.9)
    ax.text(place + 0.5, 2.6, f"W{'₁₂₃₄'[place]}, b{'₁₂₃₄'[place]}", ha="center")
titles = ["input X\np units", "hidden H₁\n32 units, ReLU", "bottleneck Y\nk units"]
titles += ["hidden H₂\n32 units, ReLU", "output O\np units"]
for place, (heights, title, color) in enumerate(zip(layers, titles, (GREY, BLUE, RED, BLUE, GREY))):
    ax.scatter(np.full(len(heights), place), heights, s=330, color="white", edgecolor=color, lw=2.5, zorder=3)
    ax.text(place, -3.1, title, ha="center", va="top")
for start, half in [(0, "encoder"), (2, "decoder")]:
    ax.plot([start + 0.05, start + 1.95], [3.4, 3.4], color="black", linewidth=1)
    ax.text(start + 1, 3.6, half, ha="center")
ax.set(xlim=(-0.3, 4.3), ylim=(-4.1, 4.1))
ax.axis("off")
show(ax, "network", alt="Five layers: input, hidden, a bottleneck of one unit, hidden, and output.")

# %% [markdown]
# The output has no activation function, because it must be able to reach any value in the data. The
# bottleneck needs none, because the hidden layers do the bending. It could have one. But ReLU would give the
# same 0 to every row with a negative value, and tanh would squeeze the far rows together near −1 and 1.
#
# We keep all the weights in one list. They start at random, with a standard deviation of one over the
# square root of the layer's number of inputs. That stops the sums in a wide layer from being larger than
# those in a narrow one.


# %%
def random_weights(p, k, width=32, seed=0):
    """The list W1, b1, W2, b2, W3, b3, W4, b4."""
    rng = np.random.default_rng(seed)
    weights = []
    for inputs, outputs in [(p, width), (width, k), (k, width), (width, p)]:
        weights.append(rng.normal(0, 1 / np.sqrt(inputs), (inputs, outputs)))
        weights.append(np.zeros(outputs))
    return weights


def forward(weights, X):
    """Every value that the backward pass will need. The last is the output."""
    W1, b1, W2, b2, W3, b3, W4, b4 = weights
    A1 = X @ W1 + b1  # (n, width)
    H1 = np.maximum(A1, 0)
    Y = H1 @ W2 + b2  # (n, k): the latent vectors
    A2 = Y @ W3 + b3  # (n, width)
    H2 = np.maximum(A2, 0)
    O = H2 @ W4 + b4  # (n, p)
    return A1, H1, Y, A2, H2, O


# %% [markdown]
# The backward pass has one line for each of those lines, in the reverse order. We pass in the function that
# gives the loss's gradient, so that we can change the loss later.


# %%
def gradients(weights, X, loss_gradient):
    """The gradient of each array in `weights`, in the same order."""
    W1, b1, W2, b2, W3, b3, W4, b4 = weights
    A1, H1, Y, A2, H2, O = forward(weights, X)

    dO = loss_gradient(O, X)  # an autoencoder's target is its input
    dH2, dW4, db4 = dense_backward(H2, W4, dO)
    dA2 = relu_backward(A2, dH2)
    dY, dW3, db3 = dense_backward(Y, W3, dA2)
    dH1, dW2, db2 = dense_backward(H1, W2, dY)
    dA1 = relu_backward(A1, dH1)
    dX, dW1, db1 = dense_backward(X, W1, dA1)
    return [dW1, db1, dW2, db2, dW3, db3, dW4, db4]


# %% [markdown]
# Before any training comes a gradient check. We test one weight in the first layer, because its gradient
# has passed through all the other layers. Our data are 400 noisy points on an arch. Half are for training,
# and half are held out.

# %%
angle = rng.uniform(-1.9, 1.9, 400)
arch = np.column_stack([2 * np.sin(angle), 1.5 * np.cos(angle)]) + rng.normal(0, 0.05, (400, 2))
arch -= arch[:200].mean(axis=0)
seen, unseen = arch[:200], arch[200:]


def error(weights, X):
    return np.mean((forward(weights, X)[-1] - X) ** 2)


raised, lowered = random_weights(2, 1), random_weights(2, 1)
raised[0][0, 0] += 1e-6  # W1[0, 0]
lowered[0][0, 0] -= 1e-6
measured = (error(raised, seen) - error(lowered, seen)) / 2e-6
calculated = gradients(random_weights(2, 1), seen, mse_gradient)[0][0, 0]
print(f"by the backward pass {calculated:.6f}, by a finite difference {measured:.6f}")

# %% [markdown]
# ## Train it
#
# Each array of weights needs its own two running averages for Adam. Then training is one loop.
#
# > **Predict.** On the held-out points, will the network's error be about half of PCA's, a tenth, or a
# > hundredth? And what if we train it on pure noise?


# %%
def train(Z, k, loss_gradient, steps=1000, rate=0.01):
    weights = random_weights(Z.shape[1], k)
    m = [np.zeros_like(w) for w in weights]
    v = [np.zeros_like(w) for w in weights]
    for t in range(1, steps + 1):
        for i, g in enumerate(gradients(weights, Z, loss_gradient)):
            weights[i], m[i], v[i] = adam_step(weights[i], g, m[i], v[i], t, rate)
    return weights


noise = rng.normal(size=(400, 2))  # a round cloud, with no curve to find
splits = {"arch": (seen, unseen), "noise": (noise[:200], noise[200:])}

networks, errors = {}, {}
for name, (training_rows, test_rows) in splits.items():
    networks[name] = train(training_rows, 1, mse_gradient)
    by_pca = PCA(1).fit(training_rows).reconstruction_error(test_rows).mean()
    by_network = error(networks[name], test_rows)
    errors[name] = [by_pca, by_network, by_network / by_pca]
table(errors.values(), errors, ["PCA's error", "the network's", "ratio"], ".4f")

# %% tags=["hide"]
axes = panels(1, 2, (8.4, 4.8), sharex=True, sharey=True)
for ax, (name, (training_rows, test_rows)) in zip(axes, splits.items()):
    line = PCA(1).fit(training_rows)
    ax.scatter(*test_rows.T, s=12, color="#aaaaaa", label="held-out points")
    ax.axline(line.mean_, line.mean_ + line.components_[0], color="black", linestyle=":", label="PCA's line")
    ax.scatter(
        *forward(networks[name], test_rows)[-1].T, s=6, color=RED, label="the network's reconstructions"
    )
    ax.set(title=name, xlabel="first variable", aspect="equal")
axes[0].set_ylabel("second variable")
axes[0].figure.legend(
    *axes[0].get_legend_handles_labels(), frameon=False, ncols=3, loc="outside lower center"
)
show(axes, "arch", alt="The network follows an arch. On a round cloud it draws a winding line.")
say(f"""Your network has beaten PCA. On the arch its error is {errors["arch"][2]:.1%} of PCA's, and what remains is
    about the size of the noise that we added.

    But look at the noise. There is no curve in it, and the network still has only {errors["noise"][2]:.0%} of
    PCA's error, on points that it has never seen. A winding line passes nearer to every part of a cloud than a
    straight one does. **A lower error than PCA's does not show that the data are curved.**""")

# %% [markdown]
# The trouble is the one that lesson 5 met: to reconstruct a point, the network may look at all of it. The
# cure is the same too. Hide the second variable of each held-out point, by putting its mean, 0, in its place.
# Then see whether the network's output comes nearer to the hidden value than that mean does.

# %%
hidden_errors = {}
for name, (_, test_rows) in splits.items():
    blanked = test_rows * [1, 0]
    guesses = forward(networks[name], blanked)[-1][:, 1]
    hidden_errors[name] = np.mean((guesses - test_rows[:, 1]) ** 2) / np.mean(test_rows[:, 1] ** 2)
table([hidden_errors.values()], ["the network's error / the mean's"], hidden_errors)

# %% [markdown]
# On the arch, the network can tell much of the height from the other variable. On noise it does worse than
# the mean, since there is nothing to know. Lesson 18 makes this into a test for any table.

# %% [markdown]
# ## When the output is a category
#
# Squared error suits numbers. For a categorical variable we would like the network to give a probability
# for each category. So it gets one output for each, as in the one-hot encoding of lesson 11. These raw
# outputs can be any numbers, and are called *logits*. The *softmax* makes them positive with the
# exponential function, `np.exp`, which raises the number 2.718… to the power of its input. Then it divides
# by the sum, so that the logits $o$ become probabilities $q$ that add up to 1:
#
# $$q_j = \frac{\exp(o_j)}{\sum_l \exp(o_l)}$$
#
# The loss is the *cross-entropy*: minus the logarithm of the probability that was given to the true
# category. It is 0 if that probability is 1, and grows without limit as the probability falls to 0. The
# one-hot target $t$ is 1 for the true category and 0 for the others, so we can write
#
# $$\text{loss} = -\sum_j t_j \log q_j = \log \left(\sum_l \exp(o_l)\right) - \sum_j t_j o_j$$
#
# The second form comes from putting the softmax into the first. The logarithm undoes $\exp$, and turns a
# division into a subtraction, so $\log q_j$ is $o_j$ minus the logarithm of the sum. We also use the fact
# that the $t_j$ add up to 1.
#
# The derivatives of the second form are easy to find. The derivative of $\log s$ is $1 / s$, and the
# derivative of $\exp$ is $\exp$ itself. So by the chain rule, the first term's derivative with respect to
# $o_j$ is $\exp(o_j)$ divided by the sum. That is just $q_j$. The second term's derivative is $t_j$. **The
# gradient is the probabilities minus the target:**
#
# $$do_j = q_j - t_j$$
#
# Here is one person, who drinks coffee, and a network that expects tea.

# %%
o, t = np.array([2.0, 1.0, -1.0]), np.array([0.0, 1.0, 0.0])


def softmax(o):
    exps = np.exp(o - o.max())
    return exps / exps.sum()


def one_loss(o):
    return -t @ np.log(softmax(o))


q = softmax(o)
differences = [(one_loss(o + h) - one_loss(o - h)) / 2e-6 for h in 1e-6 * np.eye(3)]
rows = {"logits o": o, "probabilities q": q, "target t": t, "q − t": q - t, "finite differences": differences}
table(rows.values(), rows, ["tea", "coffee", "juice"], ".3f")
print(f"loss = −log({q[1]:.3f}) = {one_loss(o):.3f}")

# %% [markdown]
# Gradient descent will raise the logit of coffee, and lower each of the others in proportion to its
# probability.
#
# Notice the `o - o.max()`. Subtracting one number from all the logits changes no probability, because it
# multiplies the top and the bottom of the fraction alike. It is there because `np.exp(1000)` is too large
# for the computer, which is called overflow.
#
# ## An autoencoder for a survey
#
# With a softmax for each question, your network becomes a non-linear relative of MCA. We try it on five
# questions about mood, which people answered from 1 to 6. We treat the ratings as categories, so a row has
# 30 indicators. From two latent variables, how many answers can each method get back?
#
# minidr's [`cross_entropy`](../../minidr/maths/neural/softmax.py) gives the gradient for several questions
# at once. It is the only part of the network that changes.

# %%
from minidr.maths.neural.softmax import cross_entropy

bfi = datasets.load("bfi").data
mood = as_matrix({item: bfi[item] for item in ["N1", "N2", "N3", "N4", "N5"]})
mood = mood[~np.isnan(mood).any(axis=1)][:2000].astype(int)  # 2,000 people who answered all five
question = np.repeat(range(5), 6)  # which question each of the 30 indicators belongs to


def one_hot(answers):
    return np.column_stack([answers[:, q] == rating for q in range(5) for rating in range(1, 7)]).astype(
        float
    )


def survey_gradient(O, T):
    losses, dO = cross_entropy(O, T, question)
    return dO / len(O)


wrong = {}
for name, answers in {"the survey": mood, "shuffled": rng.permuted(mood, axis=0)}.items():
    known, new = answers[:1000], answers[1000:]
    weights = train(one_hot(known), 2, survey_gradient, steps=500)
    logits = forward(weights, one_hot(new))[-1].reshape(-1, 5, 6)  # (people, questions, ratings)
    mca = MCA(2).fit(known)
    guesses = [mca.inverse_transform(mca.transform(new)), 1 + logits.argmax(axis=2)]
    wrong[name] = [np.mean(guess != new) for guess in guesses]
print("held-out answers that are reconstructed wrongly")
table(wrong.values(), wrong, ["MCA", "your network"], ".0%")

# %% [markdown]
# The network makes fewer mistakes than MCA. It does so on the shuffled survey too, where there is no
# structure to find. So once more, it is better at packing rows into two numbers, and that alone is no
# discovery about the people. minidr's `Autoencoder` uses this loss whenever a column holds categories.
#
# ## Your turn
#
# Write the softmax and its gradient for a whole table, with one question. Each row of $O$ holds one
# person's logits, and each row of $T$ is one-hot. The loss is the mean over the **rows** of their
# cross-entropies, so divide by the number of rows.
#
# Every row needs its own maximum and its own sum. `O.max(axis=1, keepdims=True)` has the shape ($n$, 1), so
# it can be subtracted from $O$. The same options work for `sum`. `check` will try some very large logits.
# Our `softmax` above handles only one row, so do not call it on the whole table.


# %%
def softmax_gradient(O, T):
    """dO, (n, J), for the mean over the rows of the cross-entropy of softmax(O) with the one-hot T."""
    raise NotImplementedError


check(softmax_gradient)

# %% [markdown]
# Now write the whole autoencoder, for a table of any width, with the mean squared error. It should train on
# $Z$, and then return a **function** that takes any rows and gives their reconstruction. In Python, a
# function that is defined inside another can use the outer one's variables, even after that has returned:


# %%
def learn_the_mean(Z):
    mean = Z.mean(axis=0)

    def centre(X):
        return X - mean

    return centre  # no brackets: we return the function itself


centre = learn_the_mean(points)
print(centre(np.array([[10.0, 10.0]])))

# %% [markdown]
# `check` gives you 200 centred rows on a U-shaped curve, with $k = 1$, and then on a surface shaped like a
# bowl, with $k = 2$. On new rows, your error must be under half of PCA's. You have 30 seconds, and this
# lesson's width, steps and learning rate are enough.
#
# It takes four lines if you call our `train` and `forward`. Give `train` the function `mse_gradient`,
# without brackets. `forward` returns six arrays, and the reconstruction is the last, `[-1]`. Do that first.
# Then write it again from your own four functions alone, without looking back.


# %%
def train_autoencoder(Z, k):
    """Train on Z, (n, p), with k latent variables. Return a function that reconstructs any rows, (m, p)."""
    raise NotImplementedError


check(train_autoencoder)

# %% [markdown]
# ## Questions
#
# **1.** What is the best that the network could do if you removed both ReLUs?
#
# <details><summary>Answer</summary>
#
# It could equal PCA. Dense layers with nothing between them make one linear map, so this would be the
# linear autoencoder of lesson 16, however wide its hidden layers were.
#
# </details>
#
# **2.** Why does the backward pass need the values from the forward pass?
#
# <details><summary>Answer</summary>
#
# Because a derivative depends on where it is taken. The gradient of a layer's weights is made from that
# layer's input, and ReLU passes a gradient back only where its input was positive.
#
# </details>
#
# **3.** What do the entries of $q - t$ add up to, and why?
#
# <details><summary>Answer</summary>
#
# They add up to zero, because $q$ and $t$ each add up to 1. That agrees with what we saw above: raising all
# the logits together changes nothing, so the loss has no slope in that direction.
#
# </details>
#
# Next: [18. Bend it](18_bend_it.py), which asks when to believe a network's curve.

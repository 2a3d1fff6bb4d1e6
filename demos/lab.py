# %% [markdown]
# # The lab: three methods on real data
#
# A table with dozens of columns cannot be drawn, but a few well-chosen numbers for each row can. PCA finds
# them for measurements, MCA for categories, and an autoencoder for data that lie along curves. We try each
# once. The third will draw a striking picture, and we shall ask whether to believe it.

# %%
import warnings

import numpy as np

from minidr import MCA, PCA, Autoencoder, Note, compare, datasets, median_split, plot, train_test_split
from minidr.lesson import as_matrix, begin, panels, say, show, standardised, table

rng = np.random.default_rng(0)
warnings.simplefilter("ignore", Note)  # some networks below are trained badly on purpose
begin()

# %% [markdown]
# ## 1. PCA of ability tests
#
# Pupils who do well on one test tend to do well on the others, so the columns partly repeat each other. PCA
# replaces them with a few linear combinations, called *components*. We set some pupils aside, to judge the
# models by later.

# %%
pupils = datasets.load("holzinger_swineford")
school = pupils.labels["school"]
train, held_out, train_school, _ = train_test_split(pupils.data, school, test_size=0.2, stratify=school)
pca = PCA(6, scale="standard").fit(train)

# %% tags=["hide"]
say(pupils.description)
show(plot.correlation_heatmap(train), "correlations", "Correlations between the tests")
show(plot.scree(pca), "scree")
show(plot.biplot(pca, train, {"school": train_school}), "biplot")
shares = pca.explained_variance_ratio_
by_pc2 = [pca.columns_[j].partition("_")[2] for j in np.argsort(pca.loadings_[:, 1])]
say(f"""The first component holds {shares[0]:.0%} of the variance, and the first {len(shares)} hold
    {shares.sum():.0%}. The first rises with {np.sum(pca.loadings_[:, 0] > 0)} of the {len(train)} tests, so it
    measures doing well overall. The second sets verbal tests ({", ".join(by_pc2[-3:])}) against tests of
    memory ({", ".join(by_pc2[:3])}).""")

# %% [markdown]
# ## 2. MCA of a survey
#
# Answers such as "green" and "tea shop" have no variance to share out. MCA maps them so that answers lie
# close together when the same people give them. A *supplementary* question is placed on the map without
# shaping it.

# %%
tea = datasets.load("tea")
answers = tea.data | {"age_group": tea.labels["age_group"]}
mca = MCA(2, supplementary=["age_group"], correction="greenacre").fit(answers)

# %% tags=["hide"]
say(tea.description)
show(plot.category_map(mca, columns=["where", "form", "price", "variety", "age_group"]), "tea_map")
leaders = [mca.categories_[j] for j in np.argsort(-mca.contributions_[:, 1])[:3]]
say(f"""The second axis owes most to the answers {", ".join(repr(str(answer)) for _, answer in leaders)}. It
    picks out the connoisseurs. [Lesson 12](course/12_reading_an_mca.py) shows how to read such a map.""")

ratings = median_split(datasets.load("bfi").data)
ratings["N1, shuffled"] = rng.permutation(ratings["N1"])
traits = MCA(2, supplementary=["N1", "N1, shuffled"], missing="drop").fit(ratings)
real, shuffled = (traits.supplementary_.eta2[name].sum() for name in ("N1", "N1, shuffled"))
say(f"""Ratings can be mapped too, once `median_split` has made them high or low. In a personality survey, two
    axes explain {real:.0%} of "gets angry easily", an item that was not used to make them. Shuffle its answers among
    the people, and they explain {shuffled:.1%}.""")

# %% [markdown]
# ## 3. An autoencoder on the same tests
#
# An autoencoder is a neural network that squeezes each row into a few *latent variables*, also called
# its *code*, and learns to rebuild the row from them. This one has settings that you might copy from a tutorial.


# %%
def network(epochs, dropout):
    return Autoencoder(
        6, hidden=(16, 12), epochs=epochs, dropout=dropout, start="random", scale="standard",
        learning_rate=0.001, batch_size=len(train_school), validation_fraction=0,
    )  # fmt: skip


quick = network(epochs=100, dropout=0.2).fit(train)

# %% tags=["hide"]
show(plot.embeddings({"PCA": pca, "Autoencoder": quick}, {"school": train_school}, X=train), "side_by_side")
loss = quick.history_["loss"]
say(f"""Its loss falls from {loss[0]:.2f} to {loss[-1]:.2f}. And where PCA shows a shapeless cloud, its codes form a
    band. Has it found a shape that PCA missed?""")

# %% [markdown]
# ## 4. Is the band real?
#
# If so, the network should rebuild unseen pupils better than PCA does. And the band should vanish on
# Gaussian data with the same correlations, which have no curve to find. We also vary the two settings that
# might be to blame: the length of training, and *dropout*, which silences units at random.

# %% tags=["hide"]
X = as_matrix(train)
gaussian = rng.multivariate_normal(X.mean(axis=0), np.cov(X.T), len(X))
networks = {"100 epochs, dropout": quick}
for epochs, dropout in ((100, 0), (1000, 0.2), (1000, 0), (6000, 0)):
    name = f"{epochs:,} epochs, {'dropout' if dropout else 'no dropout'}"
    networks[name] = network(epochs, dropout).fit(train)
models = networks | {"minidr's default network": Autoencoder(6, scale="standard").fit(train), "PCA": pca}

rows = {}
for name, model in models.items():
    directions = getattr(model, "n_directions_used_", model.n_components_)
    errors = [model.reconstruction_error(part).mean() for part in (train, held_out)]
    rows[name] = [*errors, directions, abs(np.corrcoef(model.transform(train).T)[0, 1])]
table(rows.values(), rows, ["training error", "held-out error", "directions used", "|r| of codes 1, 2"])

codes = {name: model.transform(train) for name, model in networks.items()}
codes["Gaussian data, first settings"] = network(100, 0.2).fit_transform(gaussian)
axes = panels(2, 3, (10.5, 6.4))
for ax, (name, Y) in zip(axes.flat, codes.items()):
    plot.embedding({"Code1": Y[:, 0], "Code2": Y[:, 1]}, ax=ax).set_title(name)
show(axes, "verdict", "The shape of the codes depends on the training")

first, _, _, without, longest, _, linear = rows.values()
say(f"""It fails both tests. On held-out pupils it has {first[1] / linear[1]:.1f} times PCA's error, and Gaussian data
    give it a band as well. Its codes use only {first[2]} of their 6 directions. Longer training
    without dropout raises that to {without[2]}.

    But a band is no sign of too little training, either. The longest run has over-fitted: it beats PCA on the rows
    that it knows ({longest[0]:.2f} against {linear[0]:.2f}), and loses on new ones ({longest[1]:.2f} against
    {linear[1]:.2f}). Its first two codes correlate {longest[3]:.2f}, where the first network's did {first[3]:.2f}.
    PCA's cloud has no slant because its components cannot correlate. Nothing asks that of a network's codes.""")

# %% [markdown]
# ## 5. Is there any curve to find?
#
# A network can rebuild even noise better than PCA does, so here is a test that noise cannot pass. `compare`
# hides values of held-out pupils one at a time, and each model must guess them from the rest of the row.
# Guessing the mean scores 1. To be sure that the test can see a bend, we also give it Gaussian data that we
# have bent into a V. [Lesson 18](course/18_bend_it.py) explains it.

# %%
everyone = standardised(as_matrix(pupils.data))
flat = rng.multivariate_normal(np.zeros(len(train)), np.cov(everyone.T), len(everyone))
bent = flat + 0.6 * np.outer(standardised(abs(flat.sum(axis=1))), np.resize([1, -1], len(train)))

clouds = {"the pupils": everyone, "Gaussian data": flat, "Gaussian data, bent": bent}
contests = [compare([PCA(1), Autoencoder(1)], X, test_size=0.5) for X in clouds.values()]

# %% tags=["hide"]
hidden = np.array([[*result["hidden_error"], result["hidden_error_se"].max()] for result in contests])
say("The error on hidden values, with one number for each pupil:")
table(hidden, clouds, ["PCA", "autoencoder", "standard error"])
leads = (hidden[:, 0] - hidden[:, 1]) / hidden[:, 2]
say(f"""The network's lead over PCA is {leads[2]:+.1f} standard errors on the planted bend, and {leads[0]:+.1f} on
    the pupils. That cannot rule out every curve, but nothing here gives a reason to prefer a network.
    For this table, use PCA.""")

# %% [markdown]
# ## Where to go next
#
# - **Take the course.** Write all three methods yourself, and have them checked. Start with
#   [demos/course/00_vectors_and_matrices.py](course/00_vectors_and_matrices.py).
# - **Read the source.** PCA is on the first screen of [minidr/maths/pca.py](../minidr/maths/pca.py), and
#   [docs/reading-guide.md](../docs/reading-guide.md) leads on from there.
# - **Analyse your own table.** Run `.venv/bin/minidr report your_table.csv -o report.html`.

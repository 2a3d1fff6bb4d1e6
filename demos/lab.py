"""The lab: PCA, MCA and an autoencoder on real data, and how to tell which one the data need."""

import numpy as np
from _lesson import Lesson, as_matrix

from minidr import MCA, PCA, Autoencoder, datasets, median_split, plot, train_test_split

lesson = Lesson(__doc__)

lesson.section("1. PCA of 24 ability tests")
pupils = datasets.load("holzinger_swineford")
lesson.say(pupils.description)
tests, school = list(pupils.data), pupils.labels["school"]
train, test, train_school, _ = train_test_split(pupils.data, school, test_size=0.2, stratify=school)
lesson.say("Tests that correlate repeat each other. Look for the blocks along the diagonal.")
lesson.save(plot.correlation_heatmap(train), "correlations", "Correlations between the tests")

pca = PCA(6, scale="standard").fit(train)
held = np.cumsum(PCA(scale="standard").fit(pupils.data).explained_variance_ratio_)
print(pca.summary())
lesson.say(
    f"On all {len(school)} rows, 1, 2, 3 and 5 components hold"
    f" {', '.join(f'{h:.1%}' for h in held[[0, 1, 2, 4]])}."
)
lesson.save(plot.scree(pca), "scree")
lesson.save(plot.scores(pca, train, {"school": train_school}, ellipses=True), "scores", "Pupils by school")
by_pc2 = [tests[j] for j in np.argsort(pca.loadings_[:, 1])]
lesson.say(
    f"""{np.sum(pca.loadings_[:, 0] > 0)} of the {len(tests)} tests load positively on PC1, so it is general
    ability. PC2 is a contrast: {", ".join(by_pc2[:3])} against {", ".join(by_pc2[-3:])}. That is, verbal
    tests against speed and memory."""
)
lesson.save(plot.loadings(pca), "loadings")
lesson.save(plot.biplot(pca, train, {"school": train_school}), "biplot")

lesson.section("2. MCA of a survey on tea")
tea = datasets.load("tea")
lesson.say(tea.description)
extra = ["sex", "age_group"]
answers = tea.data | {name: tea.labels[name] for name in extra}
mca = MCA(2, supplementary=extra, correction="greenacre").fit(answers)
(first, second), plain = mca.eigenvalues_[:2], mca.eigenvalues_[:2] / mca.eigenvalues_.sum()
lesson.say(
    f"""The first eigenvalues are {first:.4f} and {second:.4f}, or {plain[0]:.1%} and {plain[1]:.1%} of the
    inertia. Much of that total comes from the coding itself. After Greenacre's correction, they are
    {mca.explained_variance_ratio_[0]:.1%} and {mca.explained_variance_ratio_[1]:.1%}. Sex and age are
    supplementary: they are placed on the map, but did not shape it."""
)
lesson.save(plot.category_map(mca), "tea_map")
lesson.save(plot.contributions(mca), "tea_contributions")

ratings = MCA(2, supplementary=["N1"], missing="drop").fit(median_split(datasets.load("bfi").data))
lesson.say(
    f"""For rating scales, the usual recipe is to split each item at its median. Here are 25 personality
    items, with N1 (gets angry easily) supplementary. It had no say in the axes, yet they explain
    {ratings.supplementary_.eta2["N1"].sum():.0%} of its variance, since it lands beside the other N
    items."""
)
lesson.save(plot.category_map(ratings), "ratings_map")

lesson.section("3. An autoencoder on the same tests")
classic = Autoencoder(
    6,
    hidden=(16, 12),
    dropout=0.2,
    start="random",
    learning_rate=0.001,
    epochs=100,
    batch_size=len(train_school),
    validation_fraction=0,
    scale="standard",
).fit(train)
print(classic.summary())
loss = classic.history_["loss"]
lesson.say(f"The loss falls from {loss[0]:.2f} to {loss[-1]:.2f}. It looks like learning.")
lesson.save(plot.loss_curves(classic), "loss")
codes = dict(zip(classic.get_feature_names_out(), classic.transform(train).T))
components = dict(zip(pca.get_feature_names_out(), pca.transform(train).T))
lesson.save(plot.correlation_heatmap(train, codes), "tests_by_codes", "Tests against codes")
lesson.save(plot.correlation_heatmap(components, codes), "components_by_codes", "Components against codes")
for name, code in codes.items():
    r = {test_name: np.corrcoef(column, code)[0, 1] for test_name, column in train.items()}
    print(f"  {name}:", ", ".join(f"{t} ({r[t]:+.2f})" for t in sorted(r, key=lambda t: -abs(r[t]))[:3]))
lesson.save(
    plot.embeddings({"PCA": pca, "Autoencoder": classic}, {"school": train_school}, X=train), "side_by_side"
)

lesson.section("4. The verdict")
default = Autoencoder(6, scale="standard").fit(train)
models = {
    "that network": classic,
    "PCA, k = 1": PCA(1, scale="standard").fit(train),
    "PCA, k = 6": pca,
    "the default autoencoder": default,
}
errors = {name: model.reconstruction_error(test).mean() for name, model in models.items()}
lesson.say("The codes lie on a narrow band. Is that a curve that PCA missed? Ask the held-out rows:")
for name, error in errors.items():
    print(f"  {name:<25} mean squared error {error:.2f}")

X = as_matrix(train)
gaussian = np.random.default_rng(0).multivariate_normal(X.mean(axis=0), np.cov(X.T), len(X))
control = Autoencoder(**classic.get_params()).fit(gaussian)
lesson.say(
    f"""The network's six numbers rebuild a pupil with {errors["that network"] / errors["PCA, k = 6"]:.1f}
    times the error of PCA's six, and use only {classic.n_directions_used_} direction(s). Gaussian data with
    the same covariance have no curve in them at all, and give the same band. So the band is under-training.
    These scores are linear, and the default autoencoder, which starts from PCA, ends with
    {errors["the default autoencoder"] / errors["PCA, k = 6"]:.2f} times PCA's error."""
)
bands = {
    "The real pupils": classic.transform(train),
    "Gaussian data, same covariance": control.transform(gaussian),
}
axes = plot.embeddings({title: {"Code1": Y[:, 0], "Code2": Y[:, 1]} for title, Y in bands.items()})
lesson.save(axes, "verdict", "An under-trained network draws a band, whatever the data")
lesson.finish()

"""PCA against an autoencoder: when does curvature pay?"""

import numpy as np
from _lesson import Lesson

from minidr import PCA, Autoencoder, compare, datasets, plot

lesson = Lesson(__doc__)
athletes = datasets.load("athletes")
lesson.say(athletes.description)
X, sex = athletes.data, {"sex": athletes.labels["sex"]}

lesson.section("1. PCA, with each column scaled from 0 to 1")
variances = PCA(scale="minmax").fit(X).eigenvalues_
print("  k   variance held   mean squared error   (summing standard deviations)")
for k in range(1, 6):
    error = PCA(k, scale="minmax").fit(X).reconstruction_error(X).mean()
    slip = np.sqrt(variances[:k]).sum() / np.sqrt(variances).sum()
    print(f"  {k}   {variances[:k].sum() / variances.sum():13.1%}   {error:18.6f}   ({slip:.1%})")
lesson.say("Variances add, and standard deviations do not. The last column is a common slip.")

lesson.section("2. A small network, 11-6-k-6-11, trained for a long time")
network = Autoencoder(
    hidden=(6,),
    activation="tanh",
    code_activation="tanh",
    start="random",
    epochs=2000,
    batch_size=32,
    learning_rate=0.001,
    validation_fraction=0,
    scale="minmax",
)
axes = lesson.panels(2, 2, (11, 9))
for row, k in enumerate((2, 3)):
    pca, fitted = (
        PCA(k, scale="minmax").fit(X),
        Autoencoder(**network.get_params() | {"n_components": k}).fit(X),
    )
    lesson.say(
        f"""At k = {k} it has {fitted.n_parameters_} parameters, and an error of
        {fitted.reconstruction_error(X).mean():.6f} on the rows that it was trained on, against
        {pca.reconstruction_error(X).mean():.6f} for PCA."""
    )
    for column, model in enumerate((pca, fitted)):
        if k == 3:
            axes[row, column].remove()
            axes[row, column] = axes[0, 0].figure.add_subplot(
                axes[0, 0].get_gridspec()[row, column], projection="3d"
            )
        plot.scores(model, X, sex, legend=(row, column) == (0, 1), ax=axes[row, column]).set_title(
            f"{type(model).__name__}, k = {k}"
        )
lesson.save(axes, "scores")

lesson.section("3. The fair test: rows that neither has seen")
models = {
    "PCA": PCA(scale="minmax"),
    "small network": network,
    "default autoencoder": Autoencoder(scale="minmax"),
}
splits = [compare(models, X, n_components=range(1, 6), random_state=seed) for seed in range(5)]
table = splits[0]  # 51 test rows are few, so average five splits
for measure in ("error", "training_error", "trustworthiness"):
    table[measure] = np.mean([split[measure] for split in splits], axis=0)
print(table)
ratios = table["error"][table["model"] == "small network"] / table["error"][table["model"] == "PCA"]
lesson.say(
    f"""Held out, the small network's error is {", ".join(f"{r:.2f}" for r in ratios)} times PCA's for k = 1
    to 5, and it does best at k = {ratios.argmin() + 1}. A curve can bend to follow what a further straight
    axis would hold, so it pays most when there are too few axes. With enough of them, PCA is as good, is
    exact, and can be read. The default autoencoder leaves its PCA start only for a gain that its validation
    rows can prove."""
)
lesson.save(plot.error_curves(table), "error")
lesson.finish()

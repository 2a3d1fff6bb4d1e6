"""A lesson's prose is fixed, and its results are computed. Each test runs one, and sees that they still agree."""

import runpy
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib import pyplot as plt
from pytest import approx

import minidr.lesson
from minidr.exercises import check

from . import BY_NUMBER, ROOT


@pytest.fixture
def run(monkeypatch):
    """Run a lesson, by its number or its path, without rendering its pictures. Return its variables."""
    monkeypatch.setattr(minidr.lesson, "begin", lambda: None)
    monkeypatch.setattr(minidr.lesson, "show", lambda *_, **__: plt.close("all"))
    monkeypatch.setattr(minidr.lesson, "animate", lambda *_, **__: plt.close("all"))
    return lambda script: SimpleNamespace(**runpy.run_path(str(BY_NUMBER.get(script, script))))


def test_vectors_and_matrices(run):
    it = run(0)
    assert it.directions @ it.z == approx([3, 5, 0, -4])
    assert it.stages["turn, by U"] == approx(it.A)
    assert it.stages["stretch, by diag(σ)"] @ it.Vt.T == approx(np.diag(it.sigma))


def test_why_reduce(run):
    it = run(1)
    assert it.distances[1000].min() > 0.8 * it.distances[1000].max()
    assert it.alike[:, 0].std() > 2 * max(it.apart[:, 0].std(), it.alike[:, :2].sum(axis=1).std())
    assert np.all(np.array(it.extracted) > it.selected)


def test_turn_a_line(run):
    it = run(2)
    assert it.kept + it.lost == approx(35)
    assert it.direction(it.best) == approx([0.8, 0.6], abs=1e-3)
    assert it.by_turning == approx(it.by_minidr, abs=1e-3)


def test_pca_in_ten_lines(run):
    it = run(3)
    assert it.variances == approx(it.pca.explained_variance_)
    assert [it.labels[abs(w).argmax()] for w in it.weights[:2]] == ["ferritin (iron)", "height"]
    lean, fat = it.labels.index("lean mass"), it.labels.index("body fat %")
    assert it.pca.components_[0, lean] > 0 and it.pca.components_[1, fat] > 0
    measured, by_formula = np.transpose(list(it.changes.values()))
    assert measured == approx(by_formula, abs=30 * it.epsilon**2)  # the terms in ε² are at most λ₁ε²
    assert it.eigh_error[8] > 1e4 * it.svd_error[8]
    mean, uncentred, centred = it.directions.values()
    assert uncentred == approx(mean, abs=0.005) and centred == approx([0.8, 0.6])
    for by_pca, left_out, at_random in it.errors.values():
        assert by_pca == approx(left_out) and by_pca < at_random
    assert np.sum(it.shares > 1e-12, axis=1).tolist() == [3, 3, 2, 1] and np.sum(it.wide > 1e-10) == 4
    assert np.all(it.on_map <= it.true + 1e-12) and np.median(it.kept[it.is_near]) < 0.5
    assert list(it.turns.values()) == approx([0, 0, 0, 90, 90], abs=1e-3) and 20 < it.tipping_point < 25


def test_inside_eigh(run):
    it = run(4)
    assert it.errors[-1] / it.errors[-2] == approx(it.ratio, abs=0.005)
    misses = abs(it.found - it.true_values[:4])
    assert misses[0] < 1e-8 < misses[2]
    assert all(answer == approx(it.true_values[:4], abs=1e-9) for answer in it.answers.values())


@pytest.mark.slow
def test_how_many_axes(run):
    it = run(5)
    assert [answers[2:] for answers in it.answers.values()] == [[3, 3], [0, 0], [4, 4]]
    assert it.choices == [[3, 3], [0, 0], [4, 4]]
    assert np.median(it.cosines**2, axis=0)[:4] == approx(it.stability[:4], abs=0.06)
    assert all(np.all(np.diff(errors[:, 0]) < 0) for errors in it.errors.values())
    assert np.median(it.tilt) < 0.8 * np.median(it.swing)
    assert np.ravel(list(it.by_hand.values())) == approx([2, 3, 2, 2, 2, 1])


def test_reading_a_pca(run):
    it = run(6)
    L = it.pca.loadings_
    spatial, verbal, speed, memory = L[:4], L[4:9], L[9:13], L[13:19]
    assert it.k == 4 and list(it.three_ways.values()) == approx([it.three_ways["correlation"]] * 3)
    assert L[:, 0].min() > 0
    assert verbal[:, 1].min() > 0 > max(speed[:, 1].max(), memory[:, 1].max())
    assert speed[:, 2].min() > 0 > spatial[:, 2].max() and memory[:, 3].min() > 0 > speed[:, 3].max()
    assert it.stability[:2].min() > it.stability[2:].max()
    angles, _, _, correlations = np.transpose(list(it.pairs.values()))
    assert angles.max() < 10 and correlations[0] > 0.6 and abs(correlations[1]) < 0.15
    rebuilt = it.Y[it.pupil, :2] @ it.pca.components_[:2]
    assert it.from_biplot == approx([rebuilt[it.names.index(name)] for name in it.drawn])
    assert it.from_biplot[0] > 1 and it.from_biplot[2] < 0
    crossings = np.sum(np.diff(np.sign(it.waves.components_)) != 0, axis=1)
    assert crossings.tolist() == [0, 1, 2] and it.parallel_analysis(it.steps).n_components == 0
    assert it.means["grade 8"][0] > it.means["grade 7"][0]
    assert (
        abs(it.false_loadings[it.largest]).min() > 0.3 and it.parallel_analysis(it.shuffled).n_components == 0
    )
    assert np.ptp(it.raw[:7, 0]) < 0.1 and np.ptp(it.logged[:7, 0]) > 2  # from the mouse to the goat


@pytest.mark.slow
def test_missing_values(run):
    it = run(8)
    assert it.gaps.mean() < 0.01 and it.has_gap.mean() > 0.1
    assert it.guessed(np.array([[19, np.nan]]), it.mean, it.C)[0] == approx([19, 14])
    complete, by_means, by_guesses = (C[0, 1] / np.sqrt(C[0, 0] * C[1, 1]) for C in it.estimates.values())
    assert by_means < complete - 0.1 and by_guesses > complete + 0.1
    assert it.by_round["round 30"] == approx(it.estimates["nothing lost"], rel=0.1)
    related, unrelated = it.found.values()
    assert related.mean(axis=0) == approx([0.7, 0.7, 0.7 * np.sqrt(0.5), 0.7], abs=0.01)
    assert unrelated.mean(axis=0) == approx([0, 0, 0, 0], abs=0.01)
    assert unrelated[:, 3].std() / unrelated[:, 0].std() == approx(np.sqrt(2), rel=0.15)
    assert all(world[:, 3].std() == approx(world[:, 1].std(), rel=0.15) for world in (related, unrelated))
    assert it.estimates["means"][1] / it.estimates["nothing lost"][1] == approx([0.6, 0.6], abs=0.03)

    whole, dropped, means, *imputed, em = it.verdicts.values()  # each is rows, λ₁, angle, error of a guess
    assert dropped[0] / whole[0] == approx(1 / 6, abs=0.02) and dropped[2] > 30
    assert means[1] / whole[1] == approx(0.75, abs=0.02) and em[1] == approx(whole[1], rel=0.02)
    assert all(other[3] < 0.7 * means[3] for other in [*imputed, em])
    assert imputed[1][3] == approx(em[3], abs=0.02) and imputed[1][2] == approx(em[2], abs=1.5)

    is_biased = (abs(np.array(list(it.bias.values()))) > 0.1).reshape(2, 3, 2)  # column, cause, remedy
    assert is_biased[:, :, 0].tolist() == [[False, True, True]] * 2
    assert is_biased[:, :, 1].tolist() == [[False, False, False], [False, False, True]]
    assert 0 < it.bias["ferritin", "at random"][1] / it.bias["ferritin", "at random"][0] < 0.5
    assert it.bias["ferritin", "not at random"][1] < 0.9 * it.bias["ferritin", "not at random"][0]


@pytest.mark.slow
def test_scores_and_factors(run):
    it = run(9)
    assert np.cov(it.X.T).sum() == approx(15.5) and np.trace(np.cov(it.X.T)) == approx(6)
    assert it.small["reversed"] == approx(1.5 * (1 - 6 / 15.5)) and it.small["not reversed"] < 0
    assert it.as_given.suspect_items_ == ["A1"] and abs(it.shuffled.alpha_) < 0.1
    assert [it.as_given.alpha_, it.keyed.alpha_] == approx([0.43, 0.70], abs=0.005)  # as in psych
    alphas, true, n_real = np.transpose(list(it.reliabilities.values()))
    assert alphas[:3] == approx(true[:3], abs=0.02) and n_real.tolist() == [1, 1, 1, 2]
    assert alphas[1] < alphas[0] < min(alphas[2:]) and true[3] < 0.5
    assert it.found["EFA"] == approx(it.found["by hand"], abs=1e-4)
    assert it.found["EFA"] == approx(it.true_loadings, abs=0.02) and np.all(
        it.found["PCA"] > it.true_loadings
    )
    by_pca, by_efa, by_chance = np.transpose(it.by_length)
    assert by_chance[0] == approx(np.sqrt(1 / 3), abs=0.015)
    assert by_efa == approx([0.5] * 5, abs=0.02) and np.all(np.diff(by_pca) < 0) and by_pca[-1] < 0.53
    equal_few, equal_many, *unequal = it.accuracy.values()
    assert equal_few[0] > equal_few[2] + 0.01 and equal_many[0] > equal_many.max() - 0.005
    assert [scores.argmax() for scores in unequal] == [2, 2]


def test_ca_by_hand(run):
    it = run(10)
    assert it.inertia == approx(it.chi2 / it.n)
    assert it.F[3] == approx(it.F[4])
    assert it.from_S[3] == approx(2 * it.from_S[4]) and it.from_A == approx(it.F[:, 0])
    assert it.variances["standard"] == approx([1, 1, 1]) and it.profiles @ it.standard == approx(it.F)
    assert it.by_hand == approx(it.by_minidr)
    assert it.by_hand.sum() > 10 * it.fake_inertias.max()


def test_mca(run):
    it = run(11)
    assert all(abs(scores) == approx(abs(it.F[:, 0])) for scores in it.by_mca)
    assert it.burt.inertias == approx(it.inertias[:5] ** 2)
    assert it.echo.eigenvalues_ == approx([1] * 5)
    (plain, corrected), repeated = it.percentages.values()
    assert plain < 0.4 and corrected > 0.9 and repeated == approx([0.2, 0.2])
    assert it.of_categories == approx(it.inertias[0] * it.F[:, 0])
    assert it.people[abs(it.F[:, 0]).argmax()] == "Gus"
    assert it.rows["with age, by hand"] == approx(it.rows["minidr's FAMD"])


@pytest.mark.slow
def test_reading_an_mca(run):
    it = run(12)
    assert np.all(it.mca.eigenvalues_[:3] > 1.05 * it.chance[:3])
    assert it.mca.eigenvalues_[3] == approx(it.chance[3], rel=0.02)
    assert it.contributions == approx(it.mca.contributions_)
    assert it.corrected > max(it.of_noise) + 0.2 and np.median(it.of_noise) > 1 / 3
    assert it.by_age[15] > it.by_age[2] and it.mca.eigenvalues_[15] < it.chance[15]
    assert it.from_blanks > 0.8 and min(it.agreement) > 0.95
    assert (
        it.counts[it.farthest[0]] == 9
        and it.contributions[it.farthest[0], 0] < it.contributions[:, 0].max() / 4
    )
    assert [it.labels[j] for j in np.argsort(-it.contributions[:, 2])[:2]] == ["black tea", "not at home"]
    assert it.G[it.labels.index("sugar"), 2] > 0 and it.stability.argmin() == 2
    v_tests = {value: v for (_, value), v in zip(it.extra.categories, it.extra.v_test)}
    assert v_tests["+2/day"][0] > 2 and v_tests["1/day"][0] < -2 and v_tests["15-24"][1] < -2
    assert sorted(age for age in set(it.tea.labels["age_group"]) if v_tests[age][2] > 2) == ["15-24", "25-34"]
    assert np.sum(it.ordered.eigenvalues_[:5] > it.by_chance[:5]) == 4 and min(it.links) > 0.9
    ours, minidrs, n_groups = np.transpose(list(it.findings.values()))
    assert ours == approx(minidrs, abs=0.005) and ours[1] > 0.5
    assert n_groups.tolist() == [1, 1, 2]


def test_backpropagation(run):
    it = run(14)
    before, after, first_gap, last_gap = it.trials["faulty"]
    assert after < before / 10 and first_gap > 0.01 and last_gap < 1e-8
    assert max(it.trials["right"][2:]) < 1e-8


def test_optimisers(run):
    it = run(15)
    assert sorted(it.paths, key=lambda name: it.valley(it.paths[name][-1])) == [
        "momentum",
        "Adam",
        "plain descent",
    ]
    assert it.steeper["Adam"] == approx(it.paths["Adam"], abs=1e-6)


@pytest.mark.slow
def test_the_linear_autoencoder(run):
    it = run(16)
    assert list(it.errors.values()) == approx([it.pca_loss] * 3, abs=1e-4)
    assert it.lowest >= it.pca_loss - 1e-12
    for name in it.runs:
        tilt, from_pc1, *_ = it.findings[name]
        assert tilt < 1 and from_pc1 > 5


@pytest.mark.slow
def test_train_your_own_network(run):
    it = run(17)
    assert it.output.tolist() == it.points.tolist()
    assert it.calculated == approx(it.measured, rel=1e-6)
    assert it.errors["arch"][1] < 0.05**2 and it.errors["arch"][2] < 0.03
    assert it.errors["noise"][2] < 0.9
    assert it.hidden_errors["arch"] < 0.5 and it.hidden_errors["noise"] > 1
    assert it.q - it.t == approx(it.differences, abs=1e-8)
    assert all(network < mca for mca, network in it.wrong.values())

    def train_autoencoder(Z, k):  # the short answer that the lesson suggests
        weights = it.train(Z, k, it.mse_gradient)
        return lambda X: it.forward(weights, X)[-1]

    assert check(train_autoencoder)


@pytest.mark.slow
def test_bend_it(run):
    it = run(18)
    latent, _, loss = it.film[1000]
    assert loss < it.line_loss / 50 and abs(np.corrcoef(latent, range(200))[0, 1]) > 0.9
    assert it.n_torn > 0
    plain, restrained = it.curves.values()
    assert plain[-1, 0] < it.plane_losses[0]
    assert it.plane_losses[1] < plain[:, 1].min() and restrained[-1, 1] < plain[-1, 1]

    leads = {name: (by_pca - by_network) / se for name, (_, by_pca, by_network, se) in it.contests.items()}
    assert [name for name, lead in leads.items() if lead > 2] == ["curve", "digits"]
    assert it.gains["skewed noise"] > it.gains["digits"] > 0.2 and it.contests["skewed noise"][2] > 1
    for flat in ("normal cloud", "24 tests"):
        assert abs(leads[flat]) < 2 and max(it.contests[flat][1:3]) < 0.9
    assert it.gains["spiral"] > 0.9

    assert np.all(it.errors[:, 1] < it.errors[:, 0]) and it.errors[0, 1] > 1.1 * it.errors[1, 0]
    error, hidden, se = (
        it.average[name].reshape(3, 4) for name in ("error", "hidden_error", "hidden_error_se")
    )  # PCA, the small network and the default one, each at k = 1, 2, 3 and 5
    assert np.all(error[1:, :3] < error[0, :3]) and np.all(error[1:, 3] > error[0, 3])
    assert np.all(hidden[1:, 0] < hidden[0, 0]) and np.all(hidden[1:, 0] > hidden[0, 1])
    assert ((hidden[0, 0] - hidden[1:, 0]) > 2 * se[:, 0].max()).tolist() == [False, True]
    assert np.all(hidden[1, 1:] > hidden[0, 1:]) and hidden[2, 3] > hidden[0, 3]
    assert np.all(abs(hidden[2] - hidden[0])[1:3] < se[0, 1:3])


@pytest.mark.slow
def test_three_methods_one_table(run):
    it = run(19)
    links = dict(zip(it.names, abs(it.links.T)))  # with PC1, PC2 and the number of extreme answers
    assert min(links["MCA 1"][0], links["MCA 3"][1], links["MCA 2"][2]) > 0.9
    assert abs(it.by_chance).max() < 0.6 and abs(it.with_variables[:, 3]).max() < 0.15
    assert min(links["latent 1"][0], links["latent 2"][1]) > 0.8
    survey, shuffled = (result["hidden_error"] for result in it.contests.values())
    assert survey[0] == approx(survey[1], abs=0.03) and survey.max() < 0.75 and shuffled.min() > 0.99
    assert all(abs(Y) == approx(abs(it.scores[name])) for name, Y in it.by_hand.items())
    assert abs(it.efa.loadings_).argmax(axis=1).tolist() == [1] * 5 + [0] * 5
    assert abs(it.efa.factor_correlations_[0, 1]) > 0.2
    (own, others), (own_in_control, others_in_control) = it.habits.values()
    assert min(own, own_in_control) > 0.6 and others > 0.5 and others_in_control < 0.15
    assert list(it.n_clusters.values()) == [1, 1, 2]


@pytest.mark.slow
def test_the_lab(run):
    it = run(ROOT / "demos/lab.py")
    assert it.first[1] > 1.5 * it.linear[1] and it.without[2] > it.first[2]
    assert it.longest[0] < it.linear[0] and it.longest[1] > it.linear[1]
    pupils, flat, bent = it.leads
    assert max(pupils, flat) < 2 < bent

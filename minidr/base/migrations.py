"""Bring the results in an older model file up to today's declarations. Records are plain tuples here."""

from typing import Any

import numpy as np

from ..maths.analysis.outliers import Ordinary, normal_rows
from ..maths.notation import ratio
from .rows import questions

Values = dict[str, Any]


def from_version_1(estimator: str, options: Values, results: Values) -> Values:
    results["options_"] = dict(options)
    names = results.pop("feature_names_in_", None)
    results["has_names_"] = names is not None
    results["inputs_"] = [f"x{j}" for j in range(results["n_features_in_"])] if names is None else list(names)
    if estimator == "PCA" and results.get("digest_"):
        results["digest_"] = _pca_digest(results)
    if estimator == "MCA" and options["missing"] == "impute":
        results["fill_values_"] = _commonest_answers(results)
    if estimator == "MCA" and results.get("digest_"):
        categories, B, n, _ = results["digest_"]
        mean_weight = np.trace(B) / len(results["columns_"]) / n  # it kept no squared weights
        results["digest_"] = categories, B, n, mean_weight * B.diagonal(), {}
    if results.get("advice_"):  # it did not name its rule
        results["advice_"] += (options["n_components"],)
    if results.get("supplementary_"):  # it kept neither p-values nor the axes' names
        prefix = "PC" if estimator == "PCA" else "Dim"
        results["supplementary_"] += ({}, [f"{prefix}{a + 1}" for a in range(results["n_components_"])], {})
    return results


def from_version_2(estimator: str, results: Values) -> Values:
    if estimator == "FAMD":
        results["all_categories_"] = results["categories_"]
    if estimator in ("MCA", "FAMD"):  # their fill values were the commonest answers, by name
        answers, categories = results.pop("fill_values_", None), results["all_categories_"]
        if answers:
            results["fill_codes_"] = np.array(
                [categories.index((name, answers[name])) for name in dict(categories)]
            )
        if results["options_"]["missing"] in ("impute", "category"):
            results["fill_values_"] = results["scaling_"][0] if estimator == "FAMD" else np.zeros(0)
    if estimator == "MCA":
        results["counts_"] = len(results["columns_"]) * results["map_"][2] * results["n_rows_"]
    if estimator in ("PCA", "CA", "MCA", "FAMD") and "eigenvalues_" in results:
        results["ordinary_"] = _ordinary_rows(results, estimator == "MCA")
    return results


def from_version_3(estimator: str, latest: Values, results: Values) -> Values:
    categories, columns = results.get("all_categories_", ()), results["columns_"]
    options = results["options_"]
    results["coding_"] = (
        results["inputs_"],
        results["has_names_"],
        columns,
        results.get("numeric_columns_", [name for name in columns if name not in dict(categories)]),
        categories,
        results.get("ordered_", ()),
        results.get("unweighted_", ()),
        None if estimator == "Imputer" else results.get("fill_values_"),
        results.get("fill_codes_"),
        (results.get("command_line_") or {}).pop("log", ()),
        estimator in ("PCA", "CA"),
        results.get("from_matrix_", False),
    )
    if estimator in ("PCA", "MCA", "FAMD"):
        if options["missing"] == "pairwise":
            results["noise_"] = _pairwise_noise(
                results, len(columns) + len(categories) - 2 * len(dict(categories))
            )
        for own in (options, latest):
            own["missing"] = own["missing"].replace("pairwise", "em")
    if estimator == "PCA":
        results["unit_"] = results["scaling_"][1]
    if estimator in ("Autoencoder", "VAE"):  # only training reads a VAE's KL weight, so any number will do
        design = (*results["design_"], False)[:5]
        results["design_"] = *design, options.get("code_activation", "linear"), options.get("beta")
        results["units_"] = _network_units(results, len(results["coding_"][3]), questions(categories))
    return results


def _pairwise_noise(results: Values, rank: int) -> float:
    """The mean dropped variance, but no less than sampling alone would leave in a column."""
    k, eigenvalues = results["n_components_"], results["eigenvalues_"]
    total = results.get("total_variance_", eigenvalues.sum())
    return max((total - eigenvalues[:k].sum()) / max(rank - k, 1), total / rank / np.sqrt(results["n_rows_"]))


def _network_units(results: Values, p: int, question: Any) -> tuple[Any, ...]:
    """They scaled in two steps. Without a model for gaps, the first guess at a missing value is now the mean."""
    (centre, size, loss), (origin, unit) = results["units_"], results["scaling_"]
    to_Z = origin + centre * unit, unit * size
    to_targets = {"bce": (origin, unit), "cosine": (origin, unit * size)}.get(loss, to_Z)
    extremes = (-np.inf, np.inf) if results.get("extremes_") is None else results["extremes_"]
    gap_model = results.get("gap_model_") or (to_Z, np.zeros((len(unit), 1)))
    return to_Z, to_targets, size, loss, p, question, origin[p:], extremes, gap_model


def _ordinary_rows(results: Values, has_all_eigenvalues: bool) -> Ordinary:
    """They kept at most their two limits. So take both distances to be multiples of χ², scaled to meet those."""
    k, eigenvalues = results["n_components_"], results["eigenvalues_"]
    total = eigenvalues.sum()
    if not has_all_eigenvalues:
        total = results["explained_variance_"][0] / results["explained_variance_ratio_"][0]
    ordinary = normal_rows(eigenvalues, k, total, np.inf)
    if limits := results.get("limits_"):
        stretch = ratio(np.array(limits), np.array(ordinary.limits(0.99)))
        return ordinary._replace(roots=ordinary.roots * np.cbrt(stretch))
    return ordinary


def _pca_digest(results: Values) -> tuple[Any, ...]:
    """Version 1 kept the data's precision in place of each column's noise, and zeros for unknown extremes."""
    n, origin, shift, root, extremes, precision = results["digest_"]
    noise = (precision / 2) ** 2 * (origin**2 + (root**2).sum(axis=0) / n)
    if results["solver_"] == "eigh":
        root = _with_lost_variance(root, n, results)
    return n, origin, shift, root, extremes if extremes.any() else np.full_like(extremes, np.nan), noise


def _with_lost_variance(root: Any, n: int, results: Values) -> Any:
    """Its root also left out the axes too small for eigh. They lie at right angles to the rest, and hold the rest."""
    variances, (_, unit) = results["column_variances_"], results["scaling_"]
    lost = variances.sum() - results["eigenvalues_"].sum()
    spare = np.count_nonzero(variances) - len(root)
    if spare <= 0 or lost < 1e-13 * variances.sum():
        return root
    constants = np.eye(len(unit))[variances == 0]
    directions = np.linalg.svd(np.vstack([root / unit, constants]))[2][-spare:]
    return np.vstack([root, np.sqrt((n - 1) * lost / spare) * directions * unit])


def _commonest_answers(results: Values) -> Values:
    """Version 1 read them from the categories' masses. Of equals, the first wins."""
    _, _, masses = results["map_"]
    heaviest_last = np.argsort(-masses, kind="stable")[::-1]
    return dict(results["all_categories_"][j] for j in heaviest_last)

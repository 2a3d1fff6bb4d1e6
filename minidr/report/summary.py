"""The findings in words, for the top of the page. Only what beats chance, or changes how it is read, is told here."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..analysis.traits import Trait
from ..base.protocols import axis_set
from ..plot.figures.maps import category_names
from ..tables.categories import level_name
from ..tables.cells import counted, joined
from .findings import Findings

Point = tuple[str, list[str]]  # a sentence or two, and a list below them
LARGE = 0.1  # of an axis's variance


def summarise(found: Findings) -> list[Point]:
    points = [_of_axes(found), *_of_relations(found), *_of_groups(found), *_of_influence(found)]
    return points + [(remark, []) for remark in found.study.remarks]


def quoted(names: Iterable[Any], most: int = 5) -> str:
    """“a”, “b” and “c”. A longer list ends in how many more there are."""
    return joined([f"“{name if len(str(name)) <= 60 else str(name)[:59] + '…'}”" for name in names], most)


def _of_axes(found: Findings) -> Point:
    k, axes = found.k, found.model.get_feature_names_out()
    n_found, share = found.advice.n_components, found.model.explained_variance_ratio_[:k].sum()
    if found.is_series:
        text = (
            "These rows are a time series: in the order of their dates, each resembles its neighbours. Even unrelated"
            " series drift together for a while, so this report says nothing about chance, stability or clusters."
            " To find which columns move together, analyse the differences between successive rows."
        )
    elif not k:
        text = "The columns are no more related than chance would make them. No axis is worth reading."
    else:
        text = (
            f"{n_found:,} axes stand out from chance." if n_found > 1 else "One axis stands out from chance."
        )
        if k > n_found:
            text += f" Cross-validation supports {joined(axes[n_found:k])} as well."
    if k:
        text += f" The first {f'{k} axes hold' if k > 1 else 'axis holds'} {share:.1%} of the variance."
    if found.intervals:
        stable = list(axes[:k][found.intervals.is_stable[:k]])
        if stable:
            verb = "is" if len(stable) == 1 else "are"
            text += f" {joined(stable)} {verb} stable, and should come back in another sample."
        if len(stable) < k:
            text += f" Another sample could change {'the rest' if stable else 'the details'}."
    return text, [_of_run(found, run) for run in found.runs() if run]


def _of_run(found: Findings, run: range) -> str:
    """However tied axes are turned, the sum of each column's squared parts in them stays the same."""
    kept = axis_set(found.model)
    names, parts = [*kept.columns, *category_names(kept.categories)], kept.directions[:, run]
    importance = np.linalg.norm(parts, axis=1)
    strong = [j for j in np.argsort(-importance, kind="stable") if importance[j] >= importance.max() / 2]
    axes = f"{joined(found.model.get_feature_names_out()[run])} ({kept.shares[run].sum():.1%})"
    if len(run) > 1:
        return (
            f"{axes} are too alike in size to be read apart. Together they rest on"
            f" {quoted([names[j] for j in strong], 7)}."
        )
    high, low = ([names[j] for j in strong if sign * parts[j, 0] > 0] for sign in (1, -1))
    if high and low:
        return f"{axes} sets {quoted(high)} against {quoted(low)}."
    return f"{axes} {'rises' if high else 'falls'} with {quoted(high or low, 6)}."


def _of_relations(found: Findings) -> Iterator[Point]:
    if (relations := found.relations) is None:
        return
    for column, axes in found.links().items():
        details = []
        for a in axes:
            text = f"It accounts for {relations.shares(column)[a]:.1%} of the variance of {relations.axes[a]}"
            if column in relations.correlations:
                text += f", and {'rises' if relations.correlations[column][a] > 0 else 'falls'} along it."
            else:
                low, *_, high = sorted(
                    (v, level_name(level))
                    for (name, level), v in zip(relations.categories, relations.v_test[:, a])
                    if name == column
                )
                text += f", with {quoted(high[1:])} high and {quoted(low[1:])} low."
            if a >= max(found.k, found.advice.n_components):
                text += " That axis is too small to stand out from chance by itself."
            details.append(text)
        if details:
            yield f"{quoted([column])} had no part in making the axes, but is related to them.", details


def _of_groups(found: Findings) -> Iterator[Point]:
    if found.groups is None or found.restated:
        return
    details = []
    for number, (share, traits) in enumerate(zip(found.groups.shares, found.groups.traits), 1):
        marks = f"has {joined(list(map(_of_trait, traits[:3])))}" if traits else "is near the average"
        details.append(f"Cluster {number} ({share:.0%}) {marks}.")
    yield f"By their numbers, the rows fall into {len(details)} clusters.", details


def _of_trait(trait: Trait) -> str:
    is_above = trait.inside > trait.overall
    if trait.category is None:
        return f"{'high' if is_above else 'low'} {quoted([trait.column])}"
    return f"{'more' if is_above else 'less'} {quoted([f'{trait.column}: {trait.category}'])} ({trait.inside:.0f}%)"


def _of_influence(found: Findings) -> Iterator[Point]:
    """An axis that is mostly a few unusual rows says little about the others."""
    diagnosis = found.diagnosis
    for axis, shares in list(zip(diagnosis.axes, diagnosis.contributions.T))[: found.k]:
        rows = np.flatnonzero(diagnosis.unusual & (shares > LARGE))
        if shares[rows].sum() > 3 * LARGE:
            who = quoted(diagnosis.names[i] for i in rows)
            yield (
                f"{shares[rows].sum():.0%} of {axis} comes from {counted(len(rows), 'unusual row')}: {who}.",
                [],
            )

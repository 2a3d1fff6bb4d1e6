"""One record for each estimator's command: its flags, and how it chooses columns and treats missing values."""

from argparse import Namespace
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..models.cleaning.feature_filter import FeatureFilter
from ..models.cleaning.imputer import Imputer
from ..models.factors.cfa import CFA
from ..models.factors.cfa_syntax import named_variables
from ..models.factors.efa import EFA
from ..models.factors.scale_score import ScaleScore
from ..models.linear.ca import CA
from ..models.linear.famd import FAMD
from ..models.linear.lda import LDA
from ..models.linear.mca import MCA
from ..models.linear.pca import PCA
from ..models.neural.autoencoder import Autoencoder
from ..models.neural.vae import VAE
from ..tables.categories import level_name, level_of
from ..tables.guess import objections as against
from ..tables.guess.labels import has_words, is_text, kind_of_label, names_rows
from ..tables.guess.objections import Objection
from .outputs import note
from .selection import Selection, select
from .source import mentions, read_source

Chooser = Callable[[Namespace], Selection]


def unless(*objections: Objection) -> Chooser:
    """Analyse every column but those that meet one of these objections."""
    return lambda args: select(read_source(args), args, *objections)


NUMERIC = against.survey_weight, against.not_numbers, against.uninformative


def mixed(args: Namespace) -> Selection:
    """The labels of a bundled data set are what make it a mixed one."""
    return select(read_source(args)._replace(labels=()), args, *_of_answers(args), against.only_names)


def answers(args: Namespace) -> Selection:
    measurements = [] if args.median_split else [against.not_categories]
    return select(read_source(args), args, *_of_answers(args), *measurements)


def _of_answers(args: Namespace) -> tuple[Objection, Objection]:
    counts_blanks = getattr(args, "missing", None) == "category"
    return against.survey_weight, against.empty if counts_blanks else against.uninformative_answers


def classified(args: Namespace) -> Selection:
    """Numbers, and a column of classes. That need not be named if only one column could be it."""
    source = read_source(args)
    if args.group is None:
        labels = [name for name, x in source.table.items() if has_words(x) and not kind_of_label(name, x)]
        if len(labels) != 1:
            raise ValueError("Name the column of classes with --group.")
        [args.group] = labels
        note(args, f"The classes are those of {args.group!r}.")
    return select(source, args, *NUMERIC)


def in_model(args: Namespace) -> Selection:
    """The columns that a CFA's model names."""
    args.columns = named = list(named_variables(args.model))
    source = read_source(args)
    args.columns = [name for name in source.table if name in named] or list(source.table)
    return select(source, args)


def counts(args: Namespace) -> Selection:
    """Counts, after a column of text that names the rows, so that CA has no need to guess about any numbers."""
    source = read_source(args)
    table, first = source.table, next(iter(source.table))
    is_free = args.label is None and not mentions([*(args.columns or ()), *(args.supplementary or ())], first)
    has_names = is_free and names_rows(first, table[first], by_values=True)
    if has_names and not mentions(args.drop, first):
        args.label = first
        note(args, f"Set aside {first!r}: {against.ROW_NAMES}.")
    columns = select(source, args, against.not_numbers, against.empty, against.totals)
    if any(map(is_text, columns.part(columns.active).values())):
        return columns
    names = {"(row)": np.array([level_name(level_of(name)) for name in columns.row_names()], object)}
    return columns._replace(source=source._replace(table=table | names), active=[*names, *columns.active])


def whole_table(*objections: Objection) -> Chooser:
    """For commands that write the table back, so that nothing but what was dropped may fall out of it."""

    def choose(args: Namespace) -> Selection:
        columns = unless(*objections)(args)
        gone = {*columns.active, *columns.dropped}
        return columns._replace(carried=[name for name in columns.source.table if name not in gone])

    return choose


class Command(NamedTuple):
    example: str = "iris --group species --plot map.png"
    choose: Chooser = unless(*NUMERIC)
    flags: str = ""  # beyond the estimator's options, and those that every command has
    missing: tuple[str, str] = (
        "drop",
        "impute",
    )  # the default if up to a tenth of the rows are incomplete, and if more
    scale_matters: bool = True
    takes_numbers: bool = True  # measurements, which may be logged, and not counts or categories
    has_quantities: bool = True  # False if a 9 is only one more category


LINEAR = "weights diagnostics bootstrap clusters"
NETWORK = Command(choose=mixed, flags="categorical diagnostics", missing=("drop", "mask"))
COMMANDS: dict[type, Command] = {
    PCA: Command(
        "iris -k 2 --group species --plot iris.png", flags=f"{LINEAR} matrix", missing=("drop", "pairwise")
    ),
    MCA: Command(
        "tea --supplementary sex --correction greenacre",
        answers,
        f"{LINEAR} median_split",
        ("drop", "pairwise"),
        takes_numbers=False,
        has_quantities=False,
    ),
    FAMD: Command("athletes --clusters --plot map.png", mixed, f"{LINEAR} categorical", ("drop", "pairwise")),
    CA: Command(
        "counts.csv --plot map.png", counts, "diagnostics clusters", ("drop", "drop"), takes_numbers=False
    ),
    LDA: Command(
        "iris --group species --scores scores.csv", classified, missing=("drop", "drop"), scale_matters=False
    ),
    Autoencoder: NETWORK,
    VAE: NETWORK,
    EFA: Command(
        "bfi -k 5 --method ml --rotation varimax",
        flags="weights bootstrap clusters matrix",
        missing=("pairwise", "pairwise"),
        scale_matters=False,
    ),
    CFA: Command(
        "bfi --model 'calm =~ N1 + N2 + N3 + N4' --plot paths.png", in_model, "matrix", ("drop", "drop")
    ),
    ScaleScore: Command(
        "bfi --columns 'A*' --reverse A1 --limits 1 6",
        unless(against.survey_weight, against.not_numbers, against.empty),
        missing=("prorate", "prorate"),
    ),
    Imputer: Command(
        "bfi --strategy knn --scores filled.csv", whole_table(against.empty, against.unguessable)
    ),
    FeatureFilter: Command("athletes --max-correlation 0.9", whole_table()),
}


def command_for(estimator: type) -> Command:
    return COMMANDS.get(estimator, Command())

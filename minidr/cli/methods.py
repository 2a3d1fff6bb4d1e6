"""One record for each estimator's command: its flags, how it chooses columns, and how it treats missing values."""

from argparse import Namespace
from collections.abc import Callable
from typing import NamedTuple

from .. import CA, CFA, EFA, FAMD, LDA, MCA, PCA, VAE, Autoencoder, FeatureFilter, Imputer, ScaleScore
from ..analysis.traits import as_categories
from ..relatives.factors.cfa_syntax import named_variables
from ..tables.guess import objections as against
from ..tables.guess.labels import has_words, is_measurement, is_text, kind_of_label, names_rows
from ..tables.guess.objections import Objection
from .matrix import as_numbers
from .outputs import note
from .selection import select
from .source import Source, mentions, read_source

Chooser = Callable[[Namespace], Source]


def unless(*objections: Objection) -> Chooser:
    """Analyse every column, unless one of these objections applies to it."""
    return lambda args: select(read_source(args), args, *objections)


NUMERIC = against.survey_weight, against.not_numbers, against.uninformative


def mixed(args: Namespace) -> Source:
    """Numbers and categories. A bundled data set's labels are analysed too, since they are its categories."""
    source = read_source(args)
    source.labels = ()
    return select(source, args, *_of_answers(args), against.only_names)


def answers(args: Namespace) -> Source:
    measurements = [] if args.median_split else [against.not_categories]
    source = select(read_source(args), args, *_of_answers(args), *measurements)
    codes = [name for name in source.supplementary if not is_measurement(source.table[name])]
    source.categorical = [*source.categorical, *codes]
    return source


def _of_answers(args: Namespace) -> tuple[Objection, Objection]:
    counts_blanks = getattr(args, "missing", None) == "category"
    return against.survey_weight, against.empty if counts_blanks else against.uninformative_answers


def classified(args: Namespace) -> Source:
    """Numbers, and a column of classes. If only one column could hold the classes, --group is not needed."""
    source = read_source(args)
    if args.group is None:
        labels = [name for name, x in source.table.items() if has_words(x) and not kind_of_label(name, x)]
        if len(labels) != 1:
            raise ValueError("Name the column of classes with --group.")
        [args.group] = labels
        note(args, f"The classes are those of {args.group!r}.")
    return select(source, args, *NUMERIC)


def in_model(args: Namespace) -> Source:
    """The columns that a CFA's model names."""
    args.columns = list(named_variables(args.model))
    source = read_source(args)
    args.columns = [name for name in source.table if name in args.columns] or list(source.table)
    return select(source, args)


def counts(args: Namespace) -> Source:
    """Counts. A column of row names is put in front, where CA looks for it."""
    source = read_source(args)
    first = next(iter(source.table))
    is_free = args.label is None and not mentions(args.columns + args.supplementary + args.drop, first)
    if is_free and names_rows(first, as_numbers(source.table[first])):
        args.label = first
        note(args, f"Set aside {first!r}: {against.ROW_NAMES}.")
    select(source, args, against.not_numbers, against.empty, against.totals)
    if not any(is_text(source.table[name]) for name in source.active):
        source.table["(row)"] = as_categories(source.row_names())
        source.active = ["(row)", *source.active]
    return source


def whole_table(*objections: Objection) -> Chooser:
    """For commands that write the table back. Every column that is not dropped must be in their output."""

    def choose(args: Namespace) -> Source:
        source = select(read_source(args), args, *objections)
        gone = {*source.active, *source.dropped}
        source.carried = [name for name in source.table if name not in gone]
        return source

    return choose


class Command(NamedTuple):
    example: str = "iris --group species --plot map.png"
    choose: Chooser = unless(*NUMERIC)
    flags: str = ""  # besides the estimator's options, and the flags that every command has
    # The default for --missing if at most a tenth of the rows are incomplete, and if more are.
    missing: tuple[str, str] = "drop", "impute"
    scale_matters: bool = True
    takes_numbers: bool = True  # False for counts or categories, which cannot take --log
    has_quantities: bool = True  # False if a code such as 9 is just another category


LINEAR = "weights diagnostics bootstrap clusters"
NETWORK = Command(choose=mixed, flags="categorical diagnostics", missing=("drop", "mask"))
COMMANDS: dict[type, Command] = {
    PCA: Command(
        "iris -k 2 --group species --plot iris.png", flags=f"{LINEAR} matrix", missing=("drop", "em")
    ),
    MCA: Command(
        "tea --supplementary sex --correction greenacre",
        answers,
        f"{LINEAR} categorical median_split",
        ("drop", "em"),
        takes_numbers=False,
        has_quantities=False,
    ),
    FAMD: Command("athletes --clusters --plot map.png", mixed, f"{LINEAR} categorical", ("drop", "em")),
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

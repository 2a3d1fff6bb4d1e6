"""Dimensionality reduction that reads like the textbook. The mathematics is in `minidr.maths`."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import datasets
from .analysis.clustering import cluster
from .analysis.comparison import compare, trustworthiness
from .analysis.description import describe
from .analysis.diagnostics import diagnose
from .analysis.dimensions import (
    bartlett,
    cross_validate_components,
    kmo,
    minimum_average_partial,
    parallel_analysis,
)
from .analysis.resampling import bootstrap
from .autoencoder import Autoencoder
from .base.estimator import Note
from .base.storage import load, save
from .mca import MCA
from .pca import PCA
from .relatives.ca import CA
from .relatives.cleaning.feature_filter import FeatureFilter
from .relatives.cleaning.imputer import Imputer
from .relatives.factors.cfa import CFA
from .relatives.factors.cfa_comparison import likelihood_ratio_test
from .relatives.factors.efa import EFA
from .relatives.factors.scale_score import ScaleScore
from .relatives.famd import FAMD
from .relatives.lda import LDA
from .relatives.maps.kernel_pca import KernelPCA
from .relatives.maps.tsne import TSNE
from .relatives.maps.umap import UMAP
from .relatives.vae import VAE
from .tables.categories import median_split
from .tables.csv.reader import read_csv
from .tables.csv.writer import write_csv
from .tables.split import train_test_split

__version__ = "0.4.0"
__all__ = [
    "CA",
    "CFA",
    "EFA",
    "FAMD",
    "LDA",
    "MCA",
    "PCA",
    "TSNE",
    "UMAP",
    "VAE",
    "Autoencoder",
    "FeatureFilter",
    "Imputer",
    "KernelPCA",
    "Note",
    "ScaleScore",
    "bartlett",
    "bootstrap",
    "cluster",
    "compare",
    "cross_validate_components",
    "datasets",
    "describe",
    "diagnose",
    "exercises",
    "kmo",
    "likelihood_ratio_test",
    "load",
    "median_split",
    "minimum_average_partial",
    "parallel_analysis",
    "plot",
    "read_csv",
    "save",
    "train_test_split",
    "trustworthiness",
    "write_csv",
]

if TYPE_CHECKING:
    from . import exercises, plot
else:

    def __getattr__(name: str) -> object:
        """matplotlib is slow to import, and few programs need the exercises, so both wait until first used."""
        if name in ("exercises", "plot"):
            return import_module(f".{name}", __name__)
        raise AttributeError(f"module 'minidr' has no attribute {name!r}")

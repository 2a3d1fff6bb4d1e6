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
from .models.cleaning.feature_filter import FeatureFilter
from .models.cleaning.imputer import Imputer
from .models.core.estimator import Note
from .models.core.storage import load, save
from .models.factors.cfa import CFA
from .models.factors.cfa_comparison import likelihood_ratio_test
from .models.factors.efa import EFA
from .models.factors.scale_score import ScaleScore
from .models.linear.ca import CA
from .models.linear.famd import FAMD
from .models.linear.lda import LDA
from .models.linear.mca import MCA
from .models.linear.pca import PCA
from .models.maps.kernel_pca import KernelPCA
from .models.maps.tsne import TSNE
from .models.maps.umap import UMAP
from .models.neural.autoencoder import Autoencoder
from .models.neural.vae import VAE
from .tables.categories import median_split
from .tables.csv.reader import read_csv
from .tables.csv.writer import write_csv
from .tables.split import train_test_split

__version__ = "0.3.0"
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

"""Dimensionality reduction that reads like the textbook. The mathematics is in `minidr.maths`."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import datasets
from .models.autoencoder import Autoencoder
from .models.base import Note
from .models.ca import CA
from .models.cfa import CFA, likelihood_ratio_test
from .models.comparison import compare, trustworthiness
from .models.description import describe
from .models.dimensions import bartlett, kmo, minimum_average_partial, parallel_analysis
from .models.efa import EFA
from .models.feature_filter import FeatureFilter
from .models.imputer import Imputer
from .models.kernel_pca import KernelPCA
from .models.lda import LDA
from .models.mca import MCA
from .models.pca import PCA
from .models.scale_score import ScaleScore
from .models.storage import load, save
from .models.tsne import TSNE
from .models.umap import UMAP
from .models.vae import VAE
from .tables.categories import median_split
from .tables.csv_reader import read_csv
from .tables.csv_writer import write_csv
from .tables.split import train_test_split

__version__ = "0.1.0"
__all__ = [
    "CA",
    "CFA",
    "EFA",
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
    "compare",
    "datasets",
    "describe",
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
    from . import plot
else:

    def __getattr__(name: str) -> object:
        """matplotlib is slow to import, so `minidr.plot` waits until it is first used."""
        if name == "plot":
            return import_module(".plot", __name__)
        raise AttributeError(f"module 'minidr' has no attribute {name!r}")

"""Factor analysis of mixed data: which axes have most to do with all the columns, numbers and categories alike?

An axis y goes with a number by its squared correlation r², and with a categorical column by η², the share
of y's variance that lies between the categories. Both run from 0 to 1, so we maximise Σ r² + Σ η².
That is PCA of a rescaled table Z, with one column for each number and one for each category:

    a number      z = (x − mean) / standard deviation                 as in standardised PCA
    a category    z = (1 if chosen, else 0, less its share) / √share   as in MCA

Each axis's variance λ is then exactly its Σ r² + Σ η². Variances here divide by n, not by n − 1.
`column` holds the original column of each of Z's, and `shares` the fraction of rows in each category.

Pagès (2004), Analyse factorielle de données mixtes.
"""

import numpy as np

from .mca import indicator, sum_by_question
from .notation import Matrix, Vector


def rescaled(standardised: Matrix, codes: Matrix, shares: Vector) -> Matrix:
    """Z, from the standardised numbers and the answers' codes (mca.py). PCA of it is FAMD."""
    categories = (indicator(codes, len(shares)) - shares) / np.sqrt(shares)
    return np.hstack([standardised, categories])


def associations(L: Matrix, column: Vector) -> Matrix:
    """Each column's r² or η² with each axis, from Z's loadings L = V√λ.

    A number's loading is r. A category's is √share × its mean score / √λ, and the squares of those add up to η².
    """
    return sum_by_question(L**2, column)


def category_coordinates(V: Matrix, variances: Vector, shares: Vector) -> Matrix:
    """Each category's mean score, from its own row of V: Cv = λv says that √share × mean score = λv."""
    return V * variances / np.sqrt(shares)[:, None]


def answer_scores(V: Matrix, shares: Vector) -> Matrix:
    """What each answer adds to a row's scores ZV, (J, k). The shares that Z takes off add up to nothing."""
    return V / np.sqrt(shares)[:, None]

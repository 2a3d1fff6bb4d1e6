"""The distribution functions and the optimiser, against SciPy over their whole range."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr.maths.factors import efa
from minidr.maths.numerics import distributions

from ..helpers import close, load, matrix

stats, optimize = map(pytest.importorskip, ("scipy.stats", "scipy.optimize"))


@given(st.integers(1, 5000), st.floats(0.01, 20))
def test_chi_square(df, multiple):
    x = df * multiple
    np.testing.assert_allclose(
        distributions.chi2_upper_tail(x, df), stats.chi2.sf(x, df), rtol=1e-8, atol=1e-290
    )
    for probability, ncp in zip((0.95, 0.05), distributions.noncentrality(x, df, np.array([0.95, 0.05]))):
        close(
            stats.ncx2.cdf(x, df, ncp) if ncp else max(stats.chi2.cdf(x, df), probability), probability, 1e-7
        )


def test_normal():
    z = np.linspace(-8, 4, 49)
    close(distributions.normal_cdf(z) / stats.norm.cdf(z), np.ones(49), 1e-12)
    close(distributions.normal_quantile(stats.norm.cdf(z)), z, 1e-10)


@pytest.mark.parametrize("k", [1, 3, 5])
def test_the_minimum_is_scipys(k):
    R = np.corrcoef(matrix(load("holzinger_swineford").data).T)
    theirs = optimize.minimize(
        lambda psi: efa.maximum_likelihood(R, psi, k)[1][:2],
        np.full(24, 0.5),
        jac=True,
        bounds=[(0.005, 1)] * 24,
        tol=1e-14,
    )
    close(efa.extract(R, k, "ml").psi, theirs.x, 1e-5)


@given(st.integers(1, 300), st.floats(0.5, 1e6), st.floats(0.01, 30))
def test_the_f_test(df, df_left, F):
    share = df * F / (df * F + df_left)
    expected = stats.f.sf(F, df, df_left)
    np.testing.assert_allclose(
        distributions.share_upper_tail(share, df, df_left), expected, rtol=1e-7, atol=1e-290
    )

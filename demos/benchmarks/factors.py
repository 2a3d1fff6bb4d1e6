"""EFA, CFA, parallel analysis and polychoric correlations, on the complete rows of bfi."""

import numpy as np
import pandas as pd
import semopy
from statsmodels.multivariate.factor import Factor

from minidr import CFA, EFA, datasets, parallel_analysis

from .data import numbers
from .harness import DATA, Job, in_r

MODEL = "\n".join(f"{trait} =~ " + " + ".join(f"{trait}{item}" for item in range(1, 6)) for trait in "ACENO")
R_SETUP = f"library(psych); library(GPArotation); library(lavaan); d <- na.omit(read.csv('{DATA / 'bfi.csv'}')[1:25])"


def efa_job(name, X, k):
    def peer():
        fit = Factor(X, k, method="ml").fit()
        fit.rotate("oblimin")
        return fit

    def quality(ours, theirs):
        return f"communalities agree to {np.abs(ours.communalities_ - theirs.communality).max():.0e}"

    return Job(
        f"EFA, {name}, ML with oblimin",
        lambda: EFA(k, method="ml").fit(X),
        "statsmodels",
        peer,
        quality,
    )


def r_job(name, ours, peer_name, call, read):
    seconds, values = in_r(R_SETUP, call)
    quality = (
        (lambda result, _: f"differs from R by {np.abs(read(result) - np.array(values)).max():.0e}")
        if seconds
        else None
    )
    return Job(name, ours, peer_name, seconds, quality)


def jobs():
    frame = pd.DataFrame(datasets.load("bfi").data).dropna()
    yield efa_job("bfi, 2,436×25", frame.to_numpy(), 5)
    yield efa_job("5,000×80", numbers(5000, 80, rank=8), 8)

    def by_semopy():
        model = semopy.Model(MODEL)
        model.fit(frame)
        return semopy.calc_stats(model)["chi2"].iloc[0]

    def cfa():
        return CFA(MODEL).fit(frame).fit_indices_["chi2"]

    yield Job(
        "CFA, bfi, five factors, with fit indices",
        cfa,
        "semopy",
        by_semopy,
        "χ² {:.2f}; peer {:.2f}".format,
    )
    yield r_job(
        "CFA, bfi, five factors, with fit indices",
        cfa,
        "lavaan",
        f"fitMeasures(cfa({MODEL!r}, d))['chisq']",
        float,
    )
    yield r_job(
        "EFA, bfi, minres with oblimin",
        lambda: EFA(5).fit(frame),
        "psych",
        "fa(d, 5)$communality",
        lambda model: model.communalities_,
    )
    call = "fa.parallel(d, n.iter = 100, fa = 'pc', sim = FALSE, plot = FALSE)$ncomp"
    yield r_job(
        "Parallel analysis, bfi, 100 draws",
        lambda: parallel_analysis(frame),
        "psych",
        call,
        lambda advice: advice.n_components,
    )
    polychoric = EFA(1, correlation="polychoric")
    call = "polychoric(d, correct = 0, smooth = FALSE)$rho"
    yield r_job(
        "Polychoric matrix, bfi",
        lambda: polychoric.fit(frame),
        "psych",
        call,
        lambda model: model.correlation_.ravel(),
    )

"""The variational autoencoder: can the codes be made to fill a known shape, so that we can sample?

The encoder now gives each row a cloud of codes, N(μ, σ²), through two heads: μ and log σ². The
loss adds the divergence of that cloud from the standard normal, which pulls all clouds together:

    KL = ½ Σ (μ² + σ² − 1 − log σ²)         minimise   reconstruction loss + weight · KL

A random draw has no derivative, but the reparameterisation trick moves the chance aside:

    y = μ + σε,  with ε ~ N(0, 1)           so  ∂y/∂μ = 1  and  ∂y/∂(log σ²) = σε / 2

KL's own slopes are μ and (σ² − 1) / 2. The loss is a mean over n·p cells, so a row's KL counts
weight / np in it. Afterwards, decoding y ~ N(0, I) makes new rows.

Kingma and Welling (2014), Auto-encoding variational Bayes.
"""

import numpy as np

from ..notation import Matrix, Vector
from ..pca import Components
from .autoencoder import Autoencoder
from .layers import Layer, Rng
from .losses import Loss
from .pca_start import Affine


class VariationalAutoencoder(Autoencoder):
    """An autoencoder whose encoder has 2k outputs: k means, then k log-variances."""

    def __init__(self, encoder: Layer, decoder: Layer, loss: Loss, kl_weight: float) -> None:
        super().__init__(encoder, decoder, loss)
        self.kl_weight = kl_weight

    def forward(self, Z: Matrix, T: Matrix, rng: Rng = None) -> Matrix:
        self.mu, log_variance = np.hsplit(self.encoder.forward(Z, rng), 2)  # each (n, k)
        self.sigma = np.exp(log_variance / 2)
        draws = rng or np.random.default_rng(0)  # outside training ε repeats, so that epochs compare fairly
        self.epsilon = draws.standard_normal(self.mu.shape, np.float32)
        Y = self.mu + self.sigma * self.epsilon
        losses, self.dO = self.loss(self.decoder.forward(Y, rng), T)
        kl = (self.mu**2 + self.sigma**2 - 1 - log_variance).sum(axis=1, keepdims=True) / 2  # (n, 1)
        return losses + self.kl_weight * kl / T.shape[1]  # a row's KL, shared among its cells

    def backward(self) -> None:
        dY = self.decoder.backward(self.dO / self.dO.size)
        d_kl = self.kl_weight / self.dO.size  # the mean loss changes by this much per unit of a row's KL
        d_mu = dY + d_kl * self.mu
        d_log_variance = dY * self.sigma * self.epsilon / 2 + d_kl * (self.sigma**2 - 1) / 2
        self.encoder.backward(np.hstack([d_mu, d_log_variance]))


def noise_variance(variances: Vector, pca_error: float) -> float:
    """s², the error per cell that the decoder is allowed: what PCA leaves, when it keeps these variances.

    Gaussian noise makes −log p(z | y) = ‖o − z‖² / 2s², so beside squared error KL has weight 2s².
    The usual weight of 1 claims that half the variance is noise, and the weaker codes collapse to zero.
    """
    # Some noise, but never enough to drown a kept axis.
    least = min(0.01, variances[variances > 0].min() / 100)
    return float(max(pca_error, least))


def pca_maps(pca: Components, s2: float) -> tuple[Affine, Affine]:
    """The best linear VAE for noise s², which is probabilistic PCA (Tipping and Bishop, 1999).

    Of an axis's variance λ, the signal is λ − s². The decoder is V√signal, the means are
    (z − mean)V√signal / λ, and each code's variance is the share of noise, 1 − signal / λ.
    """
    variances = np.where(pca.variances > 0, pca.variances, 1e-12)
    signal = np.maximum(variances - s2, variances / 10)  # a weak axis keeps a little, to grow from
    L = pca.V * np.sqrt(signal)
    to_mu = L / variances
    log_variances = np.log(np.maximum(1 - signal / variances, 1e-12))  # the same for every row
    heads = Affine(
        np.hstack([to_mu, np.zeros_like(to_mu)]), np.concatenate([-pca.mean @ to_mu, log_variances])
    )
    return heads, Affine(L.T, pca.mean)

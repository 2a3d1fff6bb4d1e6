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
from ..numerics.spectrum import Axes
from .autoencoder import Affine, Network
from .layers import Layer
from .losses import Loss


class VariationalNetwork(Network):
    """An autoencoder whose encoder has 2k outputs: k means, then k log-variances."""

    def __init__(self, encoder: Layer, decoder: Layer, loss: Loss, noise: float, kl_weight: float) -> None:
        super().__init__(encoder, decoder, loss, noise)
        self.kl_weight = kl_weight

    def code(self, H: Matrix, rng: np.random.Generator) -> Matrix:
        self.mu, log_variance = np.hsplit(H, 2)
        self.sigma = np.exp(log_variance / 2)
        self.epsilon = rng.standard_normal(self.mu.shape, np.float32)
        self.kl = (self.mu**2 + self.sigma**2 - 1 - log_variance).sum(axis=1, keepdims=True) / 2  # (n, 1)
        return self.mu + self.sigma * self.epsilon

    def code_backward(self, dY: Matrix) -> Matrix:
        d_kl = self.kl_weight / self.dO.size  # the mean loss changes by this much per unit of a row's KL
        d_mu = dY + d_kl * self.mu
        d_log_variance = dY * self.sigma * self.epsilon / 2 + d_kl * (self.sigma**2 - 1) / 2
        return np.hstack([d_mu, d_log_variance])

    def forward(self, Z: Matrix, T: Matrix, rng: np.random.Generator, training: bool) -> Matrix:
        reconstruction = super().forward(Z, T, rng, training)  # calls `code`, which sets self.kl
        return reconstruction + self.kl_weight / T.shape[1] * self.kl  # a row's KL, shared among its cells


def noise_variance(variances: Vector, p: int) -> float:
    """s², the error per cell that the decoder is allowed: what the k kept λ leave of unit variance.

    Gaussian noise makes −log p(z | y) = ‖o − z‖² / 2s², so beside squared error KL has weight 2s².
    The usual weight of 1 claims that half the variance is noise, and the weaker codes collapse to zero.
    """
    return max(1 - float(variances.sum()) / p, 0.01)


def pca_maps(axes: Axes, s2: float) -> tuple[Affine, Affine]:
    """The best linear VAE for noise s², which is probabilistic PCA (Tipping and Bishop, 1999).

    Of an axis's variance λ, the signal is λ − s². The decoder is V√signal, the means are
    zV√signal / λ, and each code's variance is the share of noise, 1 − signal / λ.
    """
    variances = np.maximum(axes.variances, 1e-12)
    signal = np.maximum(variances - s2, variances / 10)  # a weak axis keeps a little, to grow from
    means = axes.V * np.sqrt(signal) / variances
    log_variances = np.log(np.maximum(1 - signal / variances, 1e-6))
    heads = Affine(np.hstack([means, 0 * means]), np.concatenate([0 * signal, log_variances]))
    return heads, Affine((axes.V * np.sqrt(signal)).T, 0.0)

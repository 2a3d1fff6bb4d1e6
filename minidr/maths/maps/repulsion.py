"""t-SNE's repulsion: how can every point push every other, without n² work?

With w(d) = 1 / (1 + ‖d‖²) and wᵢⱼ = w(yᵢ − yⱼ), we need two sums over all pairs of points on the map:

    W = Σᵢ Σⱼ wᵢⱼ  for i ≠ j            pushᵢ = Σⱼ w²ᵢⱼ (yᵢ − yⱼ)

For few points, matrix products add them up exactly. For many, notice that each is a convolution:
every point spreads the same pattern around itself. Physicists handle electric charges so:

    1. share each point among the nearest nodes of a grid;
    2. convolve the grid with the pattern, which the FFT turns into a plain product;
    3. read the result at each point, with the same shares.

Linderman and others (2019), Fast interpolation-based t-SNE; Hockney and Eastwood (1988),
Computer Simulation Using Particles, for the shares and their correction.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..large.blocks import blocks
from ..notation import Matrix

MAX_NODES = {1: 2**14, 2: 2**10}  # along one side of the grid, by the number of dimensions


class Repulsion(NamedTuple):
    push: Matrix  # (n, k)
    W: float


def repulsion(Y: Matrix) -> Repulsion:
    """By whichever way is quicker. A grid fine enough for three dimensions would cost more than the sum."""
    n, k = Y.shape
    return on_grid(Y) if n > 2000 and k < 3 else summed(Y)


def summed(Y: Matrix) -> Repulsion:
    """Exact. Since w is symmetric, each block of rows meets only itself and the later rows."""
    n, ones = len(Y), np.ones(len(Y), Y.dtype)
    lengths = (Y * Y).sum(axis=1)
    left, right = np.column_stack([-2 * Y, 1 + lengths, ones]), np.vstack([Y.T, ones, lengths])
    Y1 = np.column_stack([Y, ones])
    sums, W = np.zeros_like(Y1), 0.0  # row i will hold [Σⱼ w²yⱼ, Σⱼ w²]
    for rows in blocks(n, n, cells=max(2**17, 32 * n)):
        start, size = rows.start, rows.stop - rows.start
        w = left[rows] @ right[:, start:]  # so far 1/w = 1 + ‖yᵢ‖² − 2yᵢ·yⱼ + ‖yⱼ‖², in one product
        np.reciprocal(w, out=w)
        np.fill_diagonal(w, 0)
        by_column = ones[:size] @ w
        W += float(by_column[:size].sum() + 2 * by_column[size:].sum())
        w *= w
        sums[rows] += w @ Y1[start:]
        sums[rows.stop :] += w[:, size:].T @ Y1[rows]
    return Repulsion(sums[:, -1:] * Y - sums[:, :-1], W)


def on_grid(Y: Matrix) -> Repulsion:
    """For a map in one or two dimensions, in time n + nodes · log(nodes)."""
    n, k = Y.shape
    U = (Y - Y.min(axis=0)).T  # (k, n)
    extent = float(U.max())
    spacing = _spacing(extent, MAX_NODES[k])
    if k == 1:  # nodes on a line are cheap enough for twice as many
        spacing /= 2
    side = _fast_size(extent / spacing + 4)
    nodes, shares = _shares(U / spacing + 1, side)
    charge = np.bincount(nodes.ravel(), shares.ravel(), side**k).astype(np.float32)

    # The FFT treats the grid as a torus. Padding it to twice the size stops the pattern from wrapping round.
    spectrum = np.fft.rfftn(charge.reshape([side] * k), s=[2 * side] * k, axes=range(k))
    w_spectrum, push_spectra = _patterns(side, spacing, k)
    fields = spectrum * push_spectra  # one for each coordinate of the push
    if k == 2:
        fields = np.fft.ifft(fields, axis=1)[:, :side]
    fields = np.fft.irfft(fields)[..., :side]
    push = np.array([np.einsum("sn,sn->n", field.ravel().take(nodes), shares) for field in fields])
    # By Parseval's theorem, Σ charge · (w ∗ charge) can be summed without transforming back.
    with_self = float(np.sum(np.abs(spectrum) ** 2 * w_spectrum, dtype=float))
    return Repulsion(push.T.astype(Y.dtype), with_self - n)


def _spacing(extent: float, most_nodes: int) -> float:
    """w changes over a distance of about 1, so 1/2 is fine enough. Small maps get finer, and huge ones coarser."""
    if extent < 8:
        return float(2 ** np.floor(np.log2(max(extent, 1e-6) / 16)))
    to_fit = np.ceil(8 * extent / (most_nodes - 4)) / 8  # in eighths, so that it seldom changes
    return max(0.5, float(to_fit))


def _fast_size(least: float) -> int:
    """The FFT is quickest on lengths with small prime factors."""
    sizes = [base * 2**power for base in (8, 9, 10, 12, 15) for power in range(13)]
    return min(size for size in sizes if size >= least)


def _shares(U: Matrix, side: int) -> tuple[Matrix, Matrix]:
    """For points at U (k, n) in grid units: the 3, or 3 × 3, nearest nodes and each one's share, both (3ᵏ, n)."""
    nearest = np.rint(U)
    t = U - nearest  # from −1/2 to 1/2
    # A quadratic B-spline, (3, k, n).
    shares = np.array([(0.5 - t) ** 2 / 2, 0.75 - t**2, (0.5 + t) ** 2 / 2])
    nodes = nearest.astype(np.intp) + np.arange(-1, 2)[:, None, None]
    if len(U) == 1:
        return nodes[:, 0], shares[:, 0]
    nodes = side * nodes[:, None, 0] + nodes[None, :, 1]
    shares = shares[:, None, 0] * shares[None, :, 1]
    return nodes.reshape(9, -1), shares.reshape(9, -1)


@lru_cache(maxsize=2)  # the grid changes only now and then, as the map grows
def _patterns(side: int, spacing: float, k: int) -> tuple[Matrix, Matrix]:
    """The Fourier transforms of w and of w²d, sharpened to undo the blur of steps 1 and 3."""
    frequency = np.array(np.meshgrid(*[np.fft.fftfreq(2 * side)] * k, indexing="ij"))
    d = 2 * side * spacing * frequency  # 0, spacing, …, then the negative offsets
    w = 1 / (1 + np.sum(d**2, axis=0))
    blur = np.sinc(frequency[..., : side + 1]).prod(axis=0) ** 6  # sinc³ is the spline's transform
    halves = np.r_[1, np.full(side - 1, 2), 1] / w.size  # rfft keeps one of each mirror-image pair
    w_spectrum = np.fft.rfftn(w).real / blur * halves
    push_spectra = np.array([np.fft.rfftn(w**2 * offsets) for offsets in d]) / blur
    return w_spectrum.astype(np.float32), push_spectra.astype(np.complex64)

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

MAX_NODES = 1024  # along one side of the grid


class Repulsion(NamedTuple):
    push: Matrix  # (n, k)
    W: float


def repulsion(Y: Matrix) -> Repulsion:
    """By whichever way is quicker. A grid fine enough for three dimensions would cost more than the sum."""
    n, k = Y.shape
    if n <= 2000 or k == 3:
        return summed(Y)
    push, W = on_grid(np.pad(Y, [(0, 0), (0, 2 - k)]))  # a line is a map with no width
    return Repulsion(push[:, :k], W)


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
    """For a two-dimensional map, in time n + nodes · log(nodes)."""
    low = Y.min(axis=0)
    extent = float((Y - low).max())
    spacing = _spacing(extent)
    side = _fast_size(extent / spacing + 4)
    nodes, shares = _shares((Y - low) / spacing + 1, side)
    charge = np.bincount(nodes.ravel(), shares.ravel(), side * side).reshape(side, side).astype(np.float32)

    # The FFT treats the grid as a torus. Padding it to twice the size stops the pattern from wrapping round.
    spectrum = np.fft.fft(np.fft.rfft(charge, 2 * side), 2 * side, axis=0)
    w_spectrum, push_spectra = _patterns(side, spacing)
    fields = np.fft.irfft(np.fft.ifft(spectrum * push_spectra, axis=1)[:, :side])[:, :, :side]
    push = np.column_stack([(field.ravel()[nodes] * shares).sum(axis=0) for field in fields])
    # By Parseval's theorem, Σ charge · (w ∗ charge) can be summed without transforming back.
    with_self = float(np.sum(np.abs(spectrum) ** 2 * w_spectrum, dtype=float))
    return Repulsion(push.astype(Y.dtype), with_self - len(Y))


def _spacing(extent: float) -> float:
    """w changes over a distance of about 1, so 1/2 is fine enough. Small maps get finer, and huge ones coarser."""
    finer = 2.0 ** np.floor(np.log2(max(extent, 1e-6) / 16))
    return max(
        min(0.5, float(finer)), float(np.ceil(8 * extent / (MAX_NODES - 4))) / 8 if extent > 100 else 0
    )


def _fast_size(least: float) -> int:
    """The FFT is quickest on lengths with small prime factors."""
    return min(
        size for base in (8, 9, 10, 12, 15) for power in range(8) if (size := base * 2**power) >= least
    )


def _shares(U: Matrix, side: int) -> tuple[Matrix, Matrix]:
    """For points at U in grid units: the 3 × 3 nearest nodes, and each one's share, both (9, n)."""
    nearest = np.rint(U.T)
    t = U.T - nearest  # (2, n), from −1/2 to 1/2
    along = np.array([(0.5 - t) ** 2 / 2, 0.75 - t**2, (0.5 + t) ** 2 / 2])  # a quadratic B-spline
    shares = (along[:, None, 0] * along[None, :, 1]).reshape(9, -1)
    steps = (side * np.arange(-1, 2)[:, None] + np.arange(-1, 2)).reshape(9, 1)
    row, column = nearest.astype(np.intp)
    return row * side + column + steps, shares


@lru_cache(maxsize=2)  # the grid changes only now and then, as the map grows
def _patterns(side: int, spacing: float) -> tuple[Matrix, Matrix]:
    """The Fourier transforms of w and of w²d, sharpened to undo the blur of steps 1 and 3."""
    frequency = np.fft.fftfreq(2 * side)
    d = 2 * side * spacing * frequency  # 0, spacing, …, then the negative offsets
    across, down = np.meshgrid(d, d)
    w = 1 / (1 + across**2 + down**2)
    # sinc³ is the spline's transform.
    blur = np.outer(np.sinc(frequency), np.sinc(frequency[: side + 1])) ** 6
    halves = np.r_[1, np.full(side - 1, 2), 1] / w.size  # rfft keeps one of each mirror-image pair
    w_spectrum = np.fft.rfft2(w).real / blur * halves
    push_spectra = np.fft.rfft2([w**2 * down, w**2 * across]) / blur
    return w_spectrum.astype(np.float32), push_spectra.astype(np.complex64)

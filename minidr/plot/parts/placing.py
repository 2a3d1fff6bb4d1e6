"""Find a place for each label on a map. This is geometry alone, and lengths are in printers' points."""

import numpy as np

from ...maths.notation import Matrix

GAPS = np.array([5, 9, 13, 19, 26, 35, 46, 60, 78, 100, 130])  # from a point to its label
ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
ALONG_LEADER = np.linspace(0.15, 0.9, 8)
# A label would go this much further from its point to avoid each of these.
COST_OF_HIDING, COST_OF_CROSSING = 18, 20


def free_places(points: Matrix, sizes: Matrix, marks: Matrix, frame: Matrix) -> Matrix:
    """A centre for each label in turn: near its point, inside the frame, and clear of those before it.

    Hiding any of the `marks`, or crossing a line from a point to its label, is a last resort.
    A label with no free place gets NaN.
    """
    centres = np.full_like(points, np.nan)
    to_centre = np.clip(2 * DIRECTIONS, -1, 1) / 2  # from a label's nearest edge, in label sizes
    for i, (point, size) in enumerate(zip(points, sizes)):
        tries = (point + GAPS[:, None, None] * DIRECTIONS + to_centre * size).reshape(-1, 2)
        is_inside = np.all((tries - size / 2 >= frame[0]) & (tries + size / 2 <= frame[1]), axis=1)
        is_free = is_inside & (_count_near(tries, centres[:i], (size + sizes[:i]) / 2 + (2, 0.5)) == 0)
        if not is_free.any():
            continue
        distances = GAPS.repeat(len(ANGLES))[is_free]
        tries = tries[is_free]
        leaders = point + ALONG_LEADER[:, None, None] * (nearest_edges(point, tries, size) - point)
        crossings = sum(_count_near(spots, centres[:i], sizes[:i] / 2) for spots in leaders)
        hidden = _count_near(tries, marks, size[None] / 2 + 2.5)
        best = np.argmin(distances + COST_OF_HIDING * hidden + COST_OF_CROSSING * crossings)
        centres[i], marks = tries[best], np.vstack([marks, leaders[:, best]])
    return centres


def nearest_edges(points: Matrix, centres: Matrix, sizes: Matrix) -> Matrix:
    """Where a line from each point meets its label."""
    return np.clip(points, centres - sizes / 2, centres + sizes / 2)


def _count_near(spots: Matrix, others: Matrix, reach: Matrix) -> Matrix:
    """For each spot, how many of the others lie within their reach of it, both across and up."""
    across, up = np.abs(spots[:, :1] - others[:, 0]), np.abs(spots[:, 1:] - others[:, 1])
    return np.sum((across < reach[:, 0]) & (up < reach[:, 1]), axis=1)

"""Open all five demos in the browser: `python demos/play`."""

import one_thread  # noqa: F401

# isort: split
from change_counts import ChangeCounts
from drag_points import DragPoints
from draw_a_curve import DrawACurve
from latent_digits import LatentDigits
from server import serve
from turn_a_cloud import TurnACloud

serve([DragPoints, TurnACloud, ChangeCounts, DrawACurve, LatentDigits])

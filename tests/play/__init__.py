"""The demos in demos/play, used with a simulated mouse. They are scripts, which import their neighbours by name."""

import sys
from pathlib import Path

PLAY = Path(__file__).parents[2] / "demos" / "play"
sys.path.insert(0, str(PLAY))

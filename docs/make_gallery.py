"""Run the case studies, and keep a small copy of each figure that gallery.md shows."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image  # installed with matplotlib

DOCS = Path(__file__).parent
WIDTH = 1000

with tempfile.TemporaryDirectory() as folder:
    for study in sorted(DOCS.parent.glob("demos/[a-z]*.py")):
        subprocess.run([sys.executable, study, "--out", folder], check=True, stdout=subprocess.DEVNULL)
    for name in re.findall(r"\(images/(\w+\.png)\)", (DOCS / "gallery.md").read_text("utf-8")):
        with Image.open(Path(folder) / name) as figure:
            figure.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
            figure.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(
                DOCS / "images" / name, optimize=True
            )

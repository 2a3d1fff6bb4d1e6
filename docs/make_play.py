"""Use each demo in demos/play with a simulated mouse, and save what happens as a GIF.

Each scene is a generator, which yields whenever a frame should be taken.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "demos" / "play"))

import one_thread  # noqa: F401

# isort: split
import numpy as np
from change_counts import ChangeCounts
from drag_points import STRETCHES, DragPoints
from draw_a_curve import DrawACurve
from latent_digits import LatentDigits
from mouse import Mouse
from PIL import Image, ImageDraw, ImageOps  # installed with matplotlib
from turn_a_cloud import TurnACloud

DOCS = Path(__file__).parent
SCALE = 0.8
HEADER = 116  # pixels of title and things to try, which the page that shows the GIF can say for itself
POINTER = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])


def pause(frames=6):
    yield from range(frames)


def drag(mouse, ax, corners, frames):
    """Drag along straight lines from corner to corner, with this many frames for each."""
    mouse.press(ax, corners[0])
    for start, end in zip(corners, corners[1:]):
        for point in np.linspace(start, end, frames + 1)[1:]:
            mouse.move(point)
            yield
    mouse.release()
    yield from pause()


def drag_points(demo, mouse):
    start = demo.X[demo.X[:, 1].argmax()].copy()
    yield from drag(mouse, demo.yours, [start, (-5.2, 5.2), start], 12)
    stretch = demo.widgets["Stretch x by"].ax
    yield from drag(mouse, stretch, [(STRETCHES.index(1), 0.5), (STRETCHES.index(0.3), 0.5)], 10)
    mouse.push("Standardise")
    yield from pause(12)


def turn_a_cloud(demo, mouse):
    yield from drag(mouse, demo.room, [(-2, 1), (1, 0), (2, -2)], 12)
    mouse.push("Turn to PCA's best")
    yield from pause(14)


def change_counts(demo, mouse):
    yield from drag(mouse, demo.table, [(0.8, 1.6), (0.8, -0.8)], 18)
    yield from drag(mouse, demo.table, [(2.8, 2.6), (2.8, 3.7)], 14)


def draw_a_curve(demo, mouse):
    angles = np.linspace(0.6, 5.7, 13)
    yield from drag(mouse, demo.paper, list(1.4 * np.column_stack([np.cos(angles), np.sin(angles)])), 1)
    for ticks in [1] * 10 + [4] * 4 + [20] * 3:
        for _ in range(ticks):
            demo.tick()
        yield
    yield from pause(12)


def latent_digits(demo, mouse):
    Y = demo.methods[0].encode(demo.X)
    middles = [np.median(Y[demo.digits == digit], axis=0) for digit in (0, 6, 3, 1, 7, 0)]
    yield from drag(mouse, demo.maps[0], middles, 10)


def picture(demo, mouse):
    """The figure as it is now, with a pointer where the mouse is."""
    image = Image.fromarray(np.asarray(demo.canvas.buffer_rgba())).convert("RGB")
    tip = mouse.pixel[0], image.height - mouse.pixel[1]
    ImageDraw.Draw(image).polygon((POINTER + tip).ravel().tolist(), fill="black", outline="white")
    return ImageOps.expand(image.crop((0, SCALE * HEADER, image.width, image.height)), (0, 8), "white")


def shared_palette(frames):
    """With one palette for all the frames, a GIF need only store the pixels that change."""
    palette = Image.fromarray(np.vstack(frames[::5])).quantize(96, Image.Quantize.MAXCOVERAGE)
    greys = np.linspace(0, 255, 32).astype(int).repeat(3).tolist()
    palette.putpalette(greys + palette.getpalette()[: 96 * 3])
    return palette


def record(demo, scene):
    demo.figure.set_dpi(100 * SCALE)
    demo.refresh()
    mouse = Mouse(demo)
    frames = [picture(demo, mouse) for _ in scene(demo, mouse)]
    palette = shared_palette(frames)
    first, *rest = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    path = DOCS / "images" / f"play_{scene.__name__}.gif"
    first.save(path, save_all=True, append_images=rest, duration=110, loop=0, optimize=True)
    print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")


record(DragPoints(), drag_points)
record(TurnACloud(), turn_a_cloud)
record(ChangeCounts(), change_counts)
record(DrawACurve(), draw_a_curve)
record(LatentDigits(), latent_digits)

"""What the five demos share: a figure with a title, things to try and a reset, which follows the mouse.

A demo keeps a little state, such as a table of points. `press` and `drag` change that state, and `update`
does the mathematics afresh and moves the marks. Places are in pixels from the figure's bottom left corner.
"""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.widgets import Button, Slider

WIDTH, HEIGHT = 1000, 600
BLUE, RED, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#666666"  # clear to colour-blind readers


class Demo:
    title: str
    things_to_try: list[str]

    def __init__(self, canvas_class=FigureCanvasAgg):
        self.figure = QuickFigure(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100)
        self.canvas = canvas_class(self.figure)
        self.timer = self.canvas.new_timer(interval=10)  # for a demo that moves by itself
        self.widgets = {}
        self.held = None  # the panel in which a mouse button is being held down

        self.text(20, 572, self.title, size=15, weight="bold")
        for line, sentence in enumerate(self.things_to_try):
            self.text(20, 548 - 20 * line, f"•  {sentence}")
        self.button("Reset", 900, 566, 80, self.start_again)
        self.canvas.mpl_connect("button_press_event", self.on_press)
        self.canvas.mpl_connect("motion_notify_event", self.on_motion)
        self.canvas.mpl_connect("button_release_event", self.on_release)
        self.build()
        self.reset()
        self.update()

    # Each demo writes these five.

    def build(self):
        """Lay out the panels, marks and widgets."""

    def reset(self):
        """Put the state as it is at the start."""

    def press(self, ax, point, is_right_click):
        """A mouse button has gone down at this point of the panel `ax`."""

    def drag(self, ax, point):
        """The mouse has moved with its button still down. The point may now lie outside the panel."""

    def update(self):
        """Do the mathematics for the present state, and move the marks to match."""

    # Events.

    def refresh(self):
        self.update()
        self.canvas.draw_idle()

    def start_again(self):
        for widget in self.widgets.values():
            if isinstance(widget, Slider):
                widget.reset()
        self.reset()

    def on_press(self, event):
        if event.inaxes and all(event.inaxes is not widget.ax for widget in self.widgets.values()):
            self.held = event.inaxes
            self.press(self.held, np.array([event.xdata, event.ydata]), event.button == 3)
            self.refresh()

    def on_motion(self, event):
        if self.held:
            self.drag(self.held, self.held.transData.inverted().transform((event.x, event.y)))
            self.refresh()

    def on_release(self, event):
        self.held = None

    # Parts to build with.

    def moving(self, artist):
        """Mark something that `update` changes. All else is drawn once, as a backdrop."""
        self.figure.moving.append(artist)
        return artist

    def panel(self, left, bottom, width, height, title="", **settings):
        ax = self.figure.add_axes((left / WIDTH, bottom / HEIGHT, width / WIDTH, height / HEIGHT), **settings)
        ax.set_title(title, size=11)
        ax.tick_params(labelsize=9)
        return ax

    def line(self, ax, style="-", **look):
        """A line, or with the style "o" a set of dots, that `update` will fill by `set_data`."""
        return self.moving(ax.plot([], [], style, scalex=False, scaley=False, **look)[0])

    def text(self, x, y, words, **look):
        return self.figure.text(x / WIDTH, y / HEIGHT, words, **look)

    def readout(self, x, y, **look):
        """A text that `update` will fill by `set_text`."""
        return self.moving(self.text(x, y, "", **look))

    def button(self, name, left, bottom, width, action):
        def on_click(event):
            action()
            self.refresh()

        ax = self.panel(left, bottom, width, 26)
        self.widgets[name] = Button(ax, name, color="0.93", hovercolor="0.93", useblit=False)
        self.widgets[name].on_clicked(on_click)

    def slider(self, name, left, bottom, width, values, start, action=lambda: None):
        """A slider with evenly spaced stops, one for each value. Returns a function that reads its value."""

        def value():
            return values[int(slider.val)]

        def on_change(stop):
            slider.valtext.set_text(f"{value():g}")
            action()
            self.refresh()

        ax = self.moving(self.panel(left, bottom, width, 22))
        slider = Slider(ax, "", 0, len(values) - 1, valinit=values.index(start), valstep=1, color=BLUE)
        slider.vline.set_visible(False)
        slider.valtext.set(text=f"{start:g}", x=1.06)
        slider.drawon = False  # `refresh` draws
        slider.on_changed(on_change)
        self.text(left - 12, bottom + 11, name, ha="right", va="center")
        self.widgets[name] = slider
        return value


class QuickFigure(Figure):
    """Ticks and labels are slow to draw, so keep a picture of them and draw only what moves on top."""

    def __init__(self, **settings):
        super().__init__(**settings)
        self.moving = []
        self.backdrop = self.backdrop_scales = None

    def draw(self, renderer):
        scales = [self.bbox.bounds, *(ax.viewLim.bounds for ax in self.axes)]
        if scales != self.backdrop_scales:
            for artist in self.moving:
                artist.set_visible(False)
            super().draw(renderer)
            for artist in self.moving:
                artist.set_visible(True)
            self.backdrop, self.backdrop_scales = renderer.copy_from_bbox(self.bbox), scales
        renderer.restore_region(self.backdrop)
        for artist in self.moving:
            artist.draw(renderer)


def inside(ax, point):
    """The nearest point that lies a little within the panel's frame, where the mouse can still reach it."""
    within = ax.viewLim.expanded(0.96, 0.96)
    return np.clip(point, within.min, within.max)


def zoom_to_fit(ax, points, least):
    """Show a square about the origin, doubled in size as often as it takes to hold the points."""
    reach = least
    while reach < np.abs(points).max(initial=0):
        reach *= 2
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach))


def segments(starts, ends):
    """The x and y of a line from each start to its end. A NaN lifts the pen between one line and the next."""
    starts, ends = np.broadcast_arrays(starts, ends)
    return np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=1).reshape(-1, 2).T


def number(value, decimals=2):
    """A number with a true minus sign, and never −0.00."""
    return f"{value:z.{decimals}f}".replace("-", "−")

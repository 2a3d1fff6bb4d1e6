"""A simulated mouse, with which the tests and the documentation's animations use the demos."""

from matplotlib.backend_bases import MouseEvent


class Mouse:
    """Points are in the coordinates of the panel that was last pressed."""

    def __init__(self, demo):
        self.demo = demo
        self.pixel = (0, 0)

    def send(self, name, button=1):
        event = MouseEvent(name, self.demo.canvas, *self.pixel, button)
        self.demo.canvas.callbacks.process(name, event)

    def press(self, ax, point, button=1):
        self.ax, self.pixel = ax, ax.transData.transform(point)
        self.send("button_press_event", button)

    def move(self, point):
        self.pixel = self.ax.transData.transform(point)
        self.send("motion_notify_event")

    def release(self, button=1):
        self.send("button_release_event", button)

    def click(self, ax, point, button=1):
        self.press(ax, point, button)
        self.release(button)

    def drag(self, ax, start, *points):
        self.press(ax, start)
        for point in points:
            self.move(point)
        self.release()

    def push(self, name):
        """Click a button."""
        self.click(self.demo.widgets[name].ax, (0.8, 0.3))

    def slide(self, name, stop):
        """Drag a slider from its middle to this stop, counted from 0."""
        slider = self.demo.widgets[name]
        self.drag(slider.ax, (slider.valmax / 2, 0.5), (stop, 0.5))

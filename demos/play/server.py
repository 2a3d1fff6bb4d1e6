"""Show the demos in a browser on this computer, through matplotlib's WebAgg backend.

The page sends mouse events along a websocket, and gets back a picture of the figure. Nothing here is
needed to understand a demo.
"""

import argparse
import asyncio
import contextlib
import inspect
import io
import json
import os
import sys
import threading
import webbrowser
from pathlib import Path

from matplotlib.backends.backend_webagg_core import FigureCanvasWebAggCore, FigureManagerWebAgg
from PIL import Image  # installed with matplotlib

try:
    from tornado import httpserver, netutil, routing, web, websocket
except ImportError:
    sys.exit('The demos need tornado. Run `make play`, or first `pip install ".[play]"`.')

ADDRESS, PORT = "127.0.0.1", 8988
HERE = Path(__file__).resolve().parent
IMAGES = HERE.parents[1] / "docs" / "images"


class Canvas(FigureCanvasWebAggCore):
    def get_diff_image(self):
        """Send each frame whole, as a JPEG. WebAgg's own PNGs take longer to compress than the frame to draw."""
        pixels = self.get_renderer().buffer_rgba()
        height, width, _ = pixels.shape
        picture = Image.frombuffer("RGBX", (width, height), pixels, "raw", "RGBX", 0, 1)
        file = io.BytesIO()
        picture.save(
            file, "jpeg", quality=95, subsampling="4:4:4" if self.device_pixel_ratio < 2 else "4:2:0"
        )
        return file.getvalue()

    def handle_dblclick(self, event):
        """Ignore this. It arrives as a third press with no release, and would leave a slider stuck to the mouse."""


class Page(web.RequestHandler):
    def get(self, name):
        demos = self.settings["demos"]
        if name and name not in demos:
            raise web.HTTPError(404)
        self.render("page.html", demos=demos, name=name)


class Script(web.RequestHandler):
    def get(self):
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        # Without the toolbar, whose panning and zooming would fight with the demos for the mouse.
        self.write(FigureManagerWebAgg.get_javascript() + "\nmpl.toolbar_items = [];")


class Connection(websocket.WebSocketHandler):
    """Each open page has a demo of its own, which lasts until the page is closed."""

    demo = None

    def open(self, name):
        if name not in self.settings["demos"]:
            self.close()
            return
        self.set_nodelay(True)
        self.demo = self.settings["demos"][name](Canvas)
        self.manager = FigureManagerWebAgg(self.demo.canvas, 1)
        # matplotlib's own keys, such as l for a logarithmic axis, would change what Reset does not restore.
        self.demo.canvas.mpl_disconnect(self.manager.key_press_handler_id)
        self.manager.add_web_socket(self)
        if self.demo.timer.callbacks:
            self.demo.timer.start()

    def on_message(self, text):
        message = json.loads(text)
        if self.demo and message["type"] != "supports_binary":
            self.manager.handle_json(message)

    def on_close(self):
        if self.demo:
            self.demo.timer.stop()

    def send_json(self, content):
        self.send_binary(json.dumps(content), binary=False)

    def send_binary(self, message, binary=True):
        with contextlib.suppress(websocket.WebSocketClosedError):  # the page may close at any moment
            self.write_message(message, binary).add_done_callback(
                lambda sent: sent.cancelled() or sent.exception()
            )


def listen(demos, port):
    """Start to serve at this port, or at any free one if it is taken. Returns the server and its socket."""
    routes = [
        (r"/(\w*)", Page),
        (r"/mpl\.js", Script),
        (r"/(\w+)/events", Connection),
        (r"/images/(play_\w+\.gif)", web.StaticFileHandler, {"path": IMAGES}),
    ]
    try:
        [socket] = netutil.bind_sockets(port, ADDRESS)
    except OSError:
        [socket] = netutil.bind_sockets(0, ADDRESS)
    # A web site can point its own name at this computer (DNS rebinding), so answer to no other names than these.
    local_routes = [(routing.HostMatches(r"(localhost|127\.0\.0\.1)"), routes)]
    server = httpserver.HTTPServer(web.Application(local_routes, demos=demos, template_path=HERE))
    server.add_socket(socket)
    return server, socket


def open_browser(url):
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        return  # with no screen, Python would hand the terminal to a text browser
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # some browsers never return


async def run(demos, first, port, with_browser):
    _, socket = listen(demos, port)
    url = f"http://{ADDRESS}:{socket.getsockname()[1]}/{first}"
    print(f"Open {url} in your browser, if it does not open by itself. Press Ctrl-C to stop.", flush=True)
    if with_browser:
        open_browser(url)
    await asyncio.Event().wait()


def serve(classes):
    """Serve these demos, each under the name of its script, until Ctrl-C."""
    demos = {Path(inspect.getfile(demo)).stem: demo for demo in classes}
    parser = argparse.ArgumentParser(description="Play with minidr's mathematics in the browser.")
    parser.add_argument("name", nargs="?", choices=list(demos), help="the demo to open first")
    parser.add_argument("--port", type=int, default=PORT, help=f"the port to try first (default: {PORT})")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    args = parser.parse_args()
    if not 0 <= args.port <= 65535:
        parser.error("the port must be from 0 to 65535")
    first = args.name or (next(iter(demos)) if len(demos) == 1 else "")
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(run(demos, first, args.port, not args.no_browser))

"""The server listens on loopback alone, steps aside from a busy port, and serves the page and its frames."""

import asyncio
import io
import json
import socket

import pytest
from PIL import Image
from turn_a_cloud import TurnACloud

pytest.importorskip("tornado")


async def visit(busy_port):
    from server import listen
    from tornado import httpclient, websocket

    opened = []

    class Watched(TurnACloud):
        def build(self):
            super().build()
            opened.append(self)

    server, listener = listen({"turn_a_cloud": Watched}, busy_port)
    host, port = listener.getsockname()
    assert host == "127.0.0.1" and port != busy_port

    async def get(path, name=host):
        url, headers = f"http://{host}:{port}/{path}", {"Host": f"{name}:{port}"}
        return await httpclient.AsyncHTTPClient().fetch(url, headers=headers, raise_error=False)

    assert b'href="/turn_a_cloud"' in (await get("")).body
    assert b"<title>Turn a cloud" in (await get("turn_a_cloud")).body
    assert b"mpl.figure" in (await get("mpl.js")).body
    assert (await get("images/play_turn_a_cloud.gif")).body.startswith(b"GIF")
    assert (await get("no_such_demo")).code == 404
    assert (await get("", "localhost")).code == 200
    for name in ("other.invalid", "localhost.other.invalid"):
        assert [(await get(path, name)).code for path in ("", "mpl.js", "turn_a_cloud/events")] == [404] * 3

    page = await websocket.websocket_connect(f"ws://{host}:{port}/turn_a_cloud/events")
    await page.write_message(json.dumps({"type": "draw"}))
    while isinstance(message := await page.read_message(), str):
        pass
    assert Image.open(io.BytesIO(message)).size == (1000, 600)

    [demo] = opened
    x, y = demo.figure.axes[1].bbox.get_points().mean(axis=0)
    place = {"x": x, "y": 600 - y, "button": 0, "buttons": 0, "modifiers": []}
    for event in ({"type": "motion_notify"} | place, {"type": "key_press", "key": "kl"}, {"type": "draw"}):
        await page.write_message(json.dumps(event))  # the second is how the page sends the key l
    while isinstance(await page.read_message(), str):
        pass
    assert {ax.get_yscale() for ax in demo.figure.axes} == {"linear"}
    page.close()
    assert await page.read_message() is None
    server.stop()


def test_the_server_binds_to_loopback_and_serves_a_demo():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        asyncio.run(asyncio.wait_for(visit(busy.getsockname()[1]), timeout=30))

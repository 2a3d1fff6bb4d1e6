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

    server, listener = listen({"turn_a_cloud": TurnACloud}, busy_port)
    host, port = listener.getsockname()
    assert host == "127.0.0.1" and port != busy_port

    async def get(path):
        return await httpclient.AsyncHTTPClient().fetch(f"http://{host}:{port}/{path}", raise_error=False)

    assert b'href="/turn_a_cloud"' in (await get("")).body
    assert b"<title>Turn a cloud" in (await get("turn_a_cloud")).body
    assert b"mpl.figure" in (await get("mpl.js")).body
    assert (await get("images/play_turn_a_cloud.gif")).body.startswith(b"GIF")
    assert (await get("no_such_demo")).code == 404

    page = await websocket.websocket_connect(f"ws://{host}:{port}/turn_a_cloud/events")
    await page.write_message(json.dumps({"type": "draw"}))
    while isinstance(message := await page.read_message(), str):
        pass
    assert Image.open(io.BytesIO(message)).size == (1000, 600)
    page.close()
    assert await page.read_message() is None
    server.stop()


def test_the_server_binds_to_loopback_and_serves_a_demo():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        asyncio.run(asyncio.wait_for(visit(busy.getsockname()[1]), timeout=30))

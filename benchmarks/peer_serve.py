#!/usr/bin/env python3
"""Serve one peer's predictions over HTTP, with uvicorn on uvloop and httptools, and orjson.

  peer_serve.py FOLDER/PEER

It answers any POST of {"texts": [...]} with the peer's raw output, and checks nothing. A peer with one thread gets a process and a
port for each core. Prints the URLs, with commas between, on standard error.
"""

import multiprocessing
import os
import socket
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import orjson
import uvicorn

from peer_predict import SINGLE_THREADED, keep_pages, load

Message = dict[str, Any]


def main() -> None:
    """Serve until stopped."""
    keep_pages()
    model = Path(sys.argv[1])
    predict = load(model)

    async def app(_: Message, receive: Callable[[], Awaitable[Message]], send: Callable[[Message], Awaitable[None]]) -> None:
        parts = [await receive()]
        while parts[-1].get("more_body"):
            parts.append(await receive())
        texts = orjson.loads(b"".join(part["body"] for part in parts))["texts"]
        body = orjson.dumps(predict(texts), lambda array: array.tolist(), orjson.OPT_SERIALIZE_NUMPY)
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"%d" % len(body))]})
        await send({"type": "http.response.body", "body": body})

    def serve(listener: socket.socket) -> None:
        settings = uvicorn.Config(app, loop="uvloop", http="httptools", lifespan="off", access_log=False, log_level="error", proxy_headers=False)
        uvicorn.Server(settings).run([listener])

    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range((os.cpu_count() or 1) if model.name in SINGLE_THREADED else 1)]
    for listener in listeners[1:]:
        multiprocessing.get_context("fork").Process(target=serve, args=(listener,)).start()
    print(",".join(f"http://127.0.0.1:{listener.getsockname()[1]}" for listener in listeners), file=sys.stderr, flush=True)
    serve(listeners[0])


if __name__ == "__main__":
    main()

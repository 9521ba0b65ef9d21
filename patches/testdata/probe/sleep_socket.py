"""Serves an empty app with a fake engine, and says words to the socket for sleep."""

import asyncio
import socket
from unittest.mock import AsyncMock

import uvloop
from fastapi import FastAPI

try:
    from vllm.entrypoints.launchers.launcher import serve_http
except ModuleNotFoundError:  # before vLLM 0.29.0
    from vllm.entrypoints.launcher import serve_http


def observe() -> object:
    return uvloop.run(asyncio.wait_for(converse(), timeout=60))


async def converse() -> dict[str, str]:
    app = FastAPI(openapi_url=None)
    engine = app.state.engine_client = AsyncMock(errored=False)
    serving = asyncio.create_task(serve_http(app, None, host="127.0.0.1", port=0))
    while not (hasattr(app.state, "server") and app.state.server.started):
        await asyncio.wait([serving], timeout=0.01)
        if serving.done():
            raise RuntimeError("the server did not start") from serving.exception()

    seen = {"routes": str(app.routes)}
    try:
        seen["sleep"] = await say(engine, "sleep")
        seen["another word"] = await say(engine, "sleep 2")
        seen["wake when awake"] = await say(engine, "wake")
        seen["wake when asleep"] = await say(engine, "wake", asleep=True)
        engine.wake_up.side_effect = RuntimeError("out of memory")
        seen["failure"] = await say(engine, "wake", asleep=True)
    except ConnectionRefusedError:
        seen["socket"] = "none"
    app.state.server.should_exit = True
    await (await serving)
    return seen


async def say(engine: AsyncMock, word: str, asleep: bool = False) -> str:
    """The answer, and the calls that the engine got."""
    engine.reset_mock()
    engine.is_sleeping.return_value = asleep
    with socket.socket(socket.AF_UNIX) as client:
        client.connect("\0club-sleep")  # uvloop's own client cannot reach an abstract name.
        client.sendall(f"{word}\n".encode())
        client.settimeout(10)
        answer = await asyncio.to_thread(client.makefile().read)
    return f"{answer} {engine.method_calls}"

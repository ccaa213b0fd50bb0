"""Many typists at once, on kept-alive connections to a server on loopback."""

import asyncio
import random
import re
import time
from urllib.parse import urlencode

import psutil

import ngram
from benchmarks.data import Data
from benchmarks.measure import percentile, row, table
from tests.support.server import Server

_KEYS_A_SECOND = 5
_SECONDS = 10
_HOLDS_MS = 20
_RATES = (300, 400, 500, 600, 800, 1000, 1250, 1500, 2000, 2500, 3000, 4000, 5000)


def run(data: Data) -> None:
    lines = list(filter(None, data.lines("chat", "test")))
    keystrokes = [
        _request("POST /suggest", urlencode({"text": text, "history": lines[i // 25 :][:10]}, True))
        for i, text in enumerate(data.keystrokes("chat", 5000))
    ]
    ngram.load("chat")  # built here, so that the server's memory is that of a later start
    with Server(data.scratch) as server:
        table("Load", "work", "requests a second", "median ms", "p99 ms")

        def report(work: str, requests: list[bytes], rate: int) -> None:
            times = asyncio.run(_typists(server.port, requests, 60, rate, _SECONDS))
            row(work, rate, percentile(times), percentile(times, 99))

        report("60 typists, just after the start", keystrokes, 60 * _KEYS_A_SECOND)
        report("60 typists", keystrokes, 60 * _KEYS_A_SECOND)
        text = data.file("swiftkey", "train").read_text("utf-8")[:30_000_000]
        _, job = server.call("POST", "/api/models", {"text": text})
        report("the same while 30 MB trains", keystrokes, 60 * _KEYS_A_SECOND)
        if (
            server.call("GET", f"/api/models/{job['id']}", token=job["token"])[1]["state"]
            != "training"
        ):
            raise RuntimeError("Training ended before the measurement did.")
        server.call("DELETE", f"/api/models/{job['id']}", token=job["token"])
        for work, requests in [
            ("keystrokes", keystrokes),
            ("/healthz", [_request("GET /healthz")]),
        ]:
            row(f"the highest rate of {work} with p99 within 20 ms", *_highest(server, requests))

        table("The server's memory, without mapped files", "after requests", "MB")
        for done in range(20_000, 100_001, 20_000):
            asyncio.run(_typists(server.port, keystrokes, 8, 20_000, 1))  # as fast as it answers
            row(done, _megabytes(psutil.Process(server.process.pid)))


def _megabytes(server: psutil.Process) -> float:
    """Pages that its processes share are counted once."""
    regions = [region for each in [server, *server.children()] for region in each.memory_maps()]
    return float(sum(r.pss for r in regions if not r.path.startswith("/")) / 1e6)


def _request(line: str, body: str = "") -> bytes:
    return (
        f"{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
        f"Content-Type: application/x-www-form-urlencoded\r\n\r\n{body}"
    ).encode()


def _highest(server: Server, requests: list[bytes]) -> tuple[int, float, float]:
    held = 0, 0.0, 0.0
    for rate in _RATES:
        times = asyncio.run(_typists(server.port, requests, 60, rate, _SECONDS // 2))
        if percentile(times, 99) > _HOLDS_MS:
            break
        held = rate, percentile(times), percentile(times, 99)
    return held


async def _typists(
    port: int, requests: list[bytes], typists: int, rate: int, seconds: float
) -> list[float]:
    """Each delay counts from when its key was due, so a stall cannot hide the keys behind it."""
    times, start, pause = list[float](), time.perf_counter() + 0.5, typists / rate

    async def type_away(number: int) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        chance = random.Random(number)
        for key in range(round(seconds / pause)):
            due = start + (key + chance.random()) * pause
            await asyncio.sleep(due - time.perf_counter())
            writer.write(chance.choice(requests))
            head = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"(?i)content-length: (\d+)", head)
            if not head.startswith(b"HTTP/1.1 200") or not length:
                raise RuntimeError(head)
            await reader.readexactly(int(length[1]))
            times.append(1000 * (time.perf_counter() - due))
        writer.close()

    await asyncio.gather(*map(type_away, range(typists)))
    return times

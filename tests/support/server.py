"""The real server in a process of its own, for tests and benchmarks."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Self

ROOT = Path(__file__).parents[2]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Client:
    def __init__(self, port: int) -> None:
        self.port = port

    def call(self, method: str, path: str, body: Any = None, token: str = "") -> tuple[int, Any]:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read() or "null")
        finally:
            connection.close()

    def finished(self, started: dict[str, Any]) -> Any:
        """Wait for a model that POST /api/models began."""
        while True:
            _, model = self.call("GET", f"/api/models/{started['id']}", token=started["token"])
            if model.get("state") != "training":
                return model
            time.sleep(0.05)


class Server(Client):
    def __init__(self, home: Path, *flags: str, **environment: str) -> None:
        super().__init__(0)
        self.flags = flags
        self.wrapper: list[str] = []  # a command that runs the server under some restriction
        self.environment = {**os.environ, "NGRAM_HOME": str(home), **environment}

    def start(self) -> Self:
        """Returns once it answers. After a stop, it comes back on the same port."""
        command = [sys.executable, str(ROOT / "app.py"), "--port", str(self.port), *self.flags]
        self.process = subprocess.Popen(
            [*self.wrapper, *command],
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert self.process.stdout is not None
        printed = self.process.stdout.readline()
        found = re.search(r"http://\S+:(\d+)", printed)
        if not found:
            raise RuntimeError(printed + self.process.communicate()[0])
        self.port = int(found[1])
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def stop(self, kill: bool = False) -> str:
        """Returns what it logged."""
        if self.process.returncode is not None:
            return ""
        self.process.kill() if kill else self.process.terminate()
        return str(self.process.communicate(timeout=20)[0])

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

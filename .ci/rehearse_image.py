"""Run the Dockerfile's own commands without Docker: in a clean folder, as an ordinary user.

The server then gets render.yaml's settings, and must do its heaviest work within 512 MB.
"""

import json
import os
import random
import shutil
import string
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import yaml

ROOT = Path(__file__).absolute().parents[1]
sys.path.insert(0, str(ROOT))
from tests.support.server import Client, free_port  # noqa: E402

MEMORY = 512 * 2**20
USER = {"user": 1000, "group": 1000, "extra_groups": []} if os.geteuid() == 0 else {}


def build(home: Path, options: dict) -> dict[str, str]:
    """Follows the instructions after USER. Returns the last of each kind."""
    lines = (ROOT / "Dockerfile").read_text().replace("/home/app", str(home)).splitlines()
    steps = [line.split(" ", 1) for line in lines if line]
    for keyword, rest in steps[[keyword for keyword, _ in steps].index("USER") :]:
        if keyword == "ENV":
            name, value = rest.split("=")
            options["env"][name] = string.Template(value).substitute(options["env"])
        elif keyword == "COPY":
            target, listed = home / rest.split()[-1], (ROOT / ".dockerignore").read_text().split()
            target.mkdir()
            kept = [name[1:] for name in listed if name.startswith("!")]
            subprocess.run(["cp", "-r", *kept, target], cwd=ROOT, check=True)
            for path in [home, *home.rglob("*")] if USER else []:
                shutil.chown(path, USER["user"], USER["group"])
        elif keyword == "RUN":
            subprocess.run(rest, shell=True, check=True, **options)
    return dict(steps)


def memory(server: psutil.Process) -> int:
    """Without mapped files, which the system drops and reads again when it runs short."""
    total = 0
    for process in [server, *server.children()]:
        with suppress(psutil.Error):
            reading = process.memory_info()
            total += reading.rss - reading.shared
    return total


def heaviest_work(client: Client, server: psutil.Process, text_bytes: int) -> int:
    for model in ("chat", "shakespeare", "sotu"):
        for task in ("suggest", "generate", "explain", "compare"):
            assert client.call("POST", f"/api/{task}", {"model": model, "text": "We"})[0] == 200
    # Short words in a random order make far more n-grams than real text of this size does.
    chance = random.Random(0)
    words = [
        "".join(chance.choices(string.ascii_lowercase, k=3)) for _ in range(text_bytes // 4 - 1)
    ]
    text = "".join(word + " \n"[i % 15 == 0] for i, word in enumerate(words))
    _, started = client.call("POST", "/api/models", {"text": text})
    peak, path = 0, f"/api/models/{started['id']}"
    while (state := client.call("GET", path, token=started["token"])[1]["state"]) == "training":
        peak = max(peak, memory(server))
        time.sleep(0.01)
    assert state == "ready"
    return peak


with tempfile.TemporaryDirectory() as folder:
    client = Client(free_port())
    (service,) = yaml.safe_load((ROOT / "render.yaml").read_text())["services"]
    environment = {**os.environ, "HOME": folder, "PATH": "/usr/bin:/bin", "PYTHONPATH": ""}
    options = {"cwd": folder, "env": environment, **USER}
    image = build(Path(folder), options)
    environment |= {each["key"]: each["value"] for each in service["envVars"]}
    environment |= {"PORT": str(client.port), "NGRAM_HOST": "127.0.0.1"}
    with psutil.Popen(json.loads(image["CMD"]), stdout=subprocess.PIPE, **options) as server:
        try:
            assert str(client.port).encode() in server.stdout.readline()
            subprocess.run(
                image["HEALTHCHECK"].removeprefix("CMD "), shell=True, check=True, **options
            )
            assert client.call("GET", service["healthCheckPath"])[0] == 200
            peak = heaviest_work(client, server, int(float(environment["NGRAM_MAX_TEXT_MB"]) * 1e6))
        finally:
            server.terminate()
        assert server.wait(10) == 0
    print(f"The image's commands work. Serving and training together took {peak / 2**20:.0f} MiB.")
    assert peak < 0.8 * MEMORY

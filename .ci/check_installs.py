"""Install the wheel and the git URL outside the checkout. Each must suggest and serve the page."""

import os
import re
import subprocess
import tempfile
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).absolute().parents[1]


def check(source: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        outside = {"cwd": folder, "env": {**os.environ, "NGRAM_HOME": folder, "PYTHONPATH": ""}}
        subprocess.run([f"{folder}/bin/pip", "install", "--quiet", source], check=True, **outside)
        command = f"{folder}/bin/ngram-chat"
        assert b"for\t" in subprocess.check_output([command, "suggest", "thank you "], **outside)
        with subprocess.Popen([command, "--port=0"], stdout=subprocess.PIPE, **outside) as server:
            try:
                address = re.search(r"http\S+", server.stdout.readline().decode())[0]
                assert b"<textarea" in urlopen(address).read()
                for path in ROOT.glob("static/**/*.*"):
                    assert urlopen(f"{address}/{path.relative_to(ROOT)}").read()
            finally:
                server.terminate()
    return f"{source} installs and works."


with ThreadPoolExecutor() as pool:
    wheel = max(ROOT.glob("dist/*.whl"), key=os.path.getmtime)
    print(*pool.map(check, [str(wheel), f"git+{ROOT.as_uri()}"]), sep="\n")

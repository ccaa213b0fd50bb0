"""The process that does one job, in that job's folder. It prints its outcome as JSON."""

import io
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import msgspec

import ngram
from ngram.results import Info, Report
from ngram.settings import Training
from ngram.store.shelf import MODEL_FILE

# The contents of a job's folder.
JOB, STATUS, INPUTS, OUTPUT = "job.json", "status.json", "inputs", "output"
_REPORT_EVERY = 0.1  # seconds


class Job(msgspec.Struct, frozen=True):
    id: str  # of the model to be; a built-in model's name if there is no owner
    name: str
    owner: str | None = None
    files: list[str] = []  # the names that the inputs came with
    settings: Training = Training()
    largest: int = 0


class Status(msgspec.Struct, frozen=True):
    stage: str = "Waiting to start"
    progress: float = 0.0
    error: str | None = None


class Outcome(msgspec.Struct, frozen=True):
    error: str | None = None
    info: Info | None = None
    report: Report | None = None


def write_status(folder: Path, status: Status) -> None:
    draft = folder / "status.part"
    with suppress(OSError):  # a job must not fail for want of a progress report
        draft.write_bytes(msgspec.json.encode(status))
        draft.replace(folder / STATUS)


def work(job: Job) -> Outcome:
    last_report = 0.0

    def progress(stage: str, done: float) -> None:
        nonlocal last_report
        if time.monotonic() - last_report > _REPORT_EVERY:
            last_report = time.monotonic()
            write_status(Path(), Status(stage, done))

    if job.owner is None:
        ngram.load(job.id, progress=progress)
        return Outcome()
    sources = []
    for number, name in enumerate(job.files):
        sources.append(io.BytesIO(Path(INPUTS, str(number)).read_bytes()))
        sources[-1].name = name
    settings = msgspec.structs.asdict(job.settings)
    model = ngram.train(sources, report=True, largest=job.largest, progress=progress, **settings)
    model.save(Path(OUTPUT, MODEL_FILE), progress=lambda stage, done: progress(stage, 0.98))
    return Outcome(None, model.info, model.report)


def _stop_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the server's end closes
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server; this stops with it
    threading.Thread(target=_stop_with_the_server, daemon=True).start()
    try:
        outcome = work(msgspec.json.decode(Path(JOB).read_bytes(), type=Job))
    except ngram.NgramError as error:
        outcome = Outcome(str(error))
    except MemoryError:
        outcome = Outcome("There is not enough memory. Use less text or a lower order.")
    sys.stdout.buffer.write(msgspec.json.encode(outcome))


if __name__ == "__main__":
    main()

"""Training in other processes.

A job is a folder, so every server process can report on it or cancel it. The thread that started
it holds its lock; a job whose lock is free has failed, or has lost its server.
"""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, TypeVar

import msgspec
from filelock import BaseFileLock, FileLock, Timeout

import ngram
from ngram.store.disk import home, writing_errors
from ngram.store.shelf import MODEL_FILE, Shelf, Stored, ids_in
from ngram.web.worker import INPUTS, JOB, OUTPUT, STATUS, Job, Outcome, Status, write_status

T = TypeVar("T")

POLL_SECONDS = 0.05
_FAILURES_KEPT_SECONDS = 3600
_KILLED = "Training stopped unexpectedly, perhaps for lack of memory. Try less text."
_ORPHANED = "The server stopped during training, so no model was made. Send the text again."


def _read(path: Path, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError):
        return None


class Jobs:
    def __init__(self, shelf: Shelf, at_once: int) -> None:
        # Inside the shelf, so that a finished model is moved within one file system.
        self.folder, self.shelf, self.at_once = shelf.folder / "jobs", shelf, at_once

    def get(self, job_id: str) -> tuple[Job, Status] | None:
        running = (self.folder / job_id).exists() and self._is_running(job_id)
        job = _read(self.folder / job_id / JOB, Job)
        if job is None:
            return None
        status = _read(self.folder / job_id / STATUS, Status) or Status()
        return job, status if running or status.error else Status(error=_ORPHANED)

    def unfinished(self, owner: str = "") -> list[Job]:
        found = filter(None, map(self.get, ids_in(self.folder, owner)))
        return [job for job, status in found if not status.error and owner in ("", job.owner)]

    def waiting_bytes(self) -> int:
        total = 0
        for path in self.folder.glob(f"*/{INPUTS}/*"):
            with suppress(FileNotFoundError):
                total += path.stat().st_size
        return total

    def start(self, job: Job, inputs: list[IO[bytes]]) -> None:
        """Returns at once, also if this job is already running."""
        folder = self.folder / job.id
        with writing_errors("to the folder of models"), ExitStack() as held:
            self.shelf.create()
            self.folder.mkdir(exist_ok=True)
            try:
                held.enter_context(self._lock(job.id).acquire(timeout=4 * POLL_SECONDS))
            except Timeout:
                return
            held.callback(self._tidy, folder)
            shutil.rmtree(folder, ignore_errors=True)
            for part in (INPUTS, OUTPUT):
                (folder / part).mkdir(parents=True)
            for number, source in enumerate(inputs):
                with (folder / INPUTS / str(number)).open("wb") as file:
                    shutil.copyfileobj(source, file)
            (folder / JOB).write_bytes(msgspec.json.encode(job))
            threading.Thread(target=self._oversee, args=(job, held.pop_all()), daemon=True).start()

    def cancel(self, job_id: str) -> None:
        (self.folder / job_id / JOB).unlink(missing_ok=True)

    def sweep(self) -> None:
        """Remove the text of jobs that lost their server, and the record of old failures."""
        for folder in self.folder.glob("*/"):
            with suppress(OSError), self._lock(folder.name).acquire(blocking=False):
                if time.time() - folder.stat().st_mtime > _FAILURES_KEPT_SECONDS:
                    self.cancel(folder.name)
                self._tidy(folder)

    def _lock(self, name: str) -> BaseFileLock:
        return FileLock(self.folder / f"{name}.lock", thread_local=False)

    def _is_running(self, job_id: str) -> bool:
        try:
            with self._lock(job_id).acquire(blocking=False):
                return False
        except Timeout:
            return True
        except OSError:  # a read-only folder
            return False

    def _tidy(self, folder: Path) -> None:
        """Keep only why a job failed."""
        for part in (INPUTS, OUTPUT):
            shutil.rmtree(folder / part, ignore_errors=True)
        if not (folder / JOB).exists():
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                folder.with_suffix(".lock").unlink()

    def _oversee(self, job: Job, held: ExitStack) -> None:
        folder = self.folder / job.id
        with held:
            try:
                if job.owner is None or self._wait_for_a_slot(folder, held):
                    self._keep(job, folder, _run(folder))
                self.cancel(job.id)
            except ngram.NgramError as error:
                self._tidy(folder)  # first, because the disk may be full
                write_status(folder, Status(error=str(error)))

    def _wait_for_a_slot(self, folder: Path, held: ExitStack) -> bool:
        while (folder / JOB).exists():
            for slot in range(self.at_once):
                with suppress(Timeout):
                    held.enter_context(self._lock(f"slot-{slot}").acquire(blocking=False))
                    return True
            time.sleep(2 * POLL_SECONDS)
        return False

    def _keep(self, job: Job, folder: Path, outcome: Outcome) -> None:
        if outcome.error:
            raise ngram.NgramError(outcome.error)
        if job.owner and outcome.info and outcome.report:
            size = (folder / OUTPUT / MODEL_FILE).stat().st_size
            about = job.id, job.name, job.owner, datetime.now(UTC), size
            self.shelf.add(Stored(*about, outcome.info, outcome.report), folder / OUTPUT)
            if not (folder / JOB).exists():  # cancelled at the last moment
                self.shelf.delete(job.id)


def _give_way_to_typists(process: int) -> None:
    """Done from outside and at once, because the threads that NumPy starts keep their priority."""
    with suppress(AttributeError, OSError):  # not every system has these
        os.setpriority(os.PRIO_PROCESS, process, 10)
        # On Linux, its core then counts as free when a server process wakes.
        os.sched_setscheduler(process, os.SCHED_IDLE, os.sched_param(0))


def _run(folder: Path) -> Outcome:
    """Run the worker until it ends or its job is cancelled."""
    search_path = os.pathsep.join([str(Path(ngram.__file__).absolute().parent.parent), *sys.path])
    environment = {**os.environ, "PYTHONPATH": search_path, "NGRAM_HOME": str(home())}
    environment["MALLOC_ARENA_MAX"] = "1"  # else glibc keeps a heap for each thread
    lifeline, servers_end = os.pipe()
    with (
        open(lifeline, "rb") as stdin,
        open(servers_end, "wb"),
        subprocess.Popen(
            [sys.executable, "-m", "ngram.web.worker"],
            cwd=folder,
            env=environment,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a traceback could quote the visitor's text
        ) as process,
    ):
        _give_way_to_typists(process.pid)
        while (folder / JOB).exists():
            with suppress(subprocess.TimeoutExpired):
                printed, _ = process.communicate(timeout=POLL_SECONDS)
                if process.returncode:
                    return Outcome(_KILLED)
                return msgspec.json.decode(printed, type=Outcome)
        process.kill()
    return Outcome()

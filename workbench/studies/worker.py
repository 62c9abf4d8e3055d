"""A process that runs cases, and talks to its parent over its own standard streams.

Unlike those of `multiprocessing`, it neither forks a process that has threads nor imports the
user's script again, so a script needs no `__main__` guard. It ends when its parent does.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

from workbench.name_clashes import holds_a_clash
from workbench.studies.job import Batch, Case, Job

# A terminal sends Ctrl+C to the workers too, but it is for their parent to stop them.
_PROGRAM = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "from workbench.studies.worker import serve; serve()"
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_NICENESS = 5
_MOST_OUTPUT = 50_000  # bytes from the end of a failed worker's standard error


class WorkerError(Exception):
    """The process could not start, or ended without answering."""


class Worker:
    def __init__(self, job: Job, low_priority: bool) -> None:
        self._job, self._low_priority = job, low_priority
        self._process: subprocess.Popen[bytes] | None = None
        self._output: IO[bytes] | None = None
        self._killed, self._lock = False, threading.Lock()
        self.ready = False  # it has started, and has not failed or been stopped since

    def start(self) -> None:
        """Returns once it is ready."""
        self.close()
        # A user's own sim.py may have come on to the path since this process imported ours.
        folders = sorted((each or os.getcwd() for each in sys.path), key=holds_a_clash)
        with self._lock:
            if self._killed or not sys.executable:
                raise WorkerError("cancelled")
            try:
                self._output = tempfile.TemporaryFile()  # noqa: SIM115
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-X", "faulthandler", "-c", _PROGRAM],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._output,
                    env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(folders)},
                )
            except OSError as error:
                raise WorkerError(f"no worker could start: {error}") from error
        self._ask((self._job, self._low_priority))
        self.ready = not self._killed

    def run(self, cases: Sequence[Case]) -> Batch:
        return self._ask(cases)

    def _ask(self, message: object) -> Any:
        process = self._process
        if process is None or process.stdin is None or process.stdout is None:
            raise WorkerError("its worker could not start again")
        try:
            process.stdin.write(pickle.dumps(message))
            process.stdin.flush()
            return pickle.load(process.stdout)
        except Exception as error:  # a closed pipe, half an answer, or a value that cannot be sent
            self.ready = False
            failure = WorkerError(f"its worker failed: {type(error).__name__}: {error}")
            failure.add_note(f"The process wrote:\n{self._last_output() or 'nothing'}")
            raise failure from error

    def _last_output(self) -> str:
        assert self._output is not None
        self._output.seek(max(self._output.seek(0, os.SEEK_END) - _MOST_OUTPUT, 0))
        return self._output.read().decode(errors="replace").strip()

    def kill(self) -> None:
        """From any thread."""
        with self._lock:
            self._killed, self.ready = True, False
            if self._process is not None:
                self._process.kill()

    def close(self) -> None:
        with self._lock:
            process, self._process, self.ready = self._process, None, False
        if process is not None:
            with suppress(OSError), process:
                process.kill()
            process.wait()
        if self._output is not None:
            self._output.close()


def serve() -> None:
    questions, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # nothing else may write among the answers, not even a controller's C library
    sys.stdout = sys.stderr
    job, low_priority = pickle.load(questions)
    if low_priority and hasattr(os, "nice"):
        os.nice(_NICENESS)
    answer = None
    with suppress(EOFError):
        while True:
            answers.write(pickle.dumps(answer))
            answers.flush()
            answer = job.run(pickle.load(questions))

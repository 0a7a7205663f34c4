"""Running jobs in child processes. A child does one after another, so imports are paid once."""

import subprocess
import sys
import time
from contextlib import suppress
from threading import Lock

from ...core.errors import AgentLayerError
from ...core.settings import Settings
from ...core.shape import Json, compact_json
from ..common.runtime import Runtime

STOPPED = 75
"""The exit code of a child that was asked to stop. Its job stays queued."""
_ATTEMPTS = 2
_LIFETIME_SECONDS = 120
"""An older child is given no new job, which returns the memory that a large site took."""


class Child:
    def __init__(self, settings: Settings) -> None:
        self._started = time.monotonic()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # Ctrl-C is for the worker, which then stops its children
        )
        assert self._process.stdin and self._process.stdout
        self._orders, self._answers = self._process.stdin, self._process.stdout
        # Not on the command line, which other users can read: settings hold secrets.
        self._send(settings.model_dump(mode="json", exclude_defaults=True))

    @property
    def is_spent(self) -> bool:
        is_old = time.monotonic() - self._started > _LIFETIME_SECONDS
        return is_old or self._process.poll() is not None

    def run(self, site_id: str, job: str) -> int | None:
        """Send it a job and wait. Gives the exit code if the process ended meanwhile."""
        self._send({"site": site_id, "job": job})
        return None if self._answers.readline() else self._process.wait()

    def ask_to_stop(self) -> None:
        self._orders.close()

    def wait(self) -> None:
        self._process.wait()

    def close(self) -> None:
        self.ask_to_stop()
        self.wait()
        self._answers.close()

    def _send(self, order: Json) -> None:
        with suppress(OSError, ValueError):  # it has died or been stopped, which `run` will find
            self._orders.write(f"{compact_json(order)}\n".encode())


class Children:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._idle: set[Child] = set()
        self._busy: set[Child] = set()
        self._lock = Lock()
        self._stopped = False

    def run(self, site_id: str, job: str) -> None:
        """Blocks until the job is met, has failed, or has to wait."""
        site, code = self._runtime.store.sites.get(site_id), None
        if not site:
            return
        with suppress(AgentLayerError):  # the site was removed, or another process has it
            for _ in range(_ATTEMPTS):
                if self._runtime.store.runs.of(site).job != job:
                    return
                code = self._attempt(site_id, job)
                if code in (None, STOPPED) or self._stopped:
                    return
            from ..pipeline.run import fail_job  # a server rarely needs the extractors

            fail_job(self._runtime, site, job, f"The run's process died (exit code {code}).")

    def retire_spent(self) -> None:
        with self._lock:
            spent = {child for child in self._idle if child.is_spent}
            self._idle -= spent
        for child in spent:
            child.close()

    def stop(self) -> None:
        """End the child processes. Their jobs stay queued for the next worker."""
        with self._lock:
            self._stopped, everyone = True, self._idle | self._busy
        for child in everyone:
            child.ask_to_stop()
        for child in everyone:
            child.wait()
        self.retire_spent()

    def _attempt(self, site_id: str, job: str) -> int | None:
        self.retire_spent()
        with self._lock:
            if self._stopped:
                return STOPPED
            child = self._idle.pop() if self._idle else Child(self._runtime.settings)
            self._busy.add(child)
        code = child.run(site_id, job)
        with self._lock:
            self._busy.remove(child)
            self._idle.add(child)
        return code

"""Running jobs in child processes."""

import subprocess
import sys
from contextlib import suppress
from threading import Lock

from ...core.errors import AgentLayerError
from ...core.shape import compact_json
from ..runtime import Runtime

TRY_LATER = 75
"""A child's exit code: it was stopped, or the site was busy. The job stays queued."""
_ATTEMPTS = 2


class Children:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = Lock()
        self._stopped = False

    def run(self, site_id: str, job: str) -> None:
        """Blocks until the job is met, has failed, or has to wait."""
        site, code = self._runtime.store.sites.get(site_id), 0
        if not site:
            return
        with suppress(AgentLayerError):  # the site was removed, or another process has it
            for _ in range(_ATTEMPTS):
                if self._runtime.store.runs.of(site).job != job:
                    return
                if (code := self._spawn(site_id, job)) in (0, TRY_LATER) or self._stopped:
                    return
            from ..pipeline.run import fail_job  # a server rarely needs the extractors

            fail_job(self._runtime, site, job, f"The run's process died (exit code {code}).")

    def stop(self) -> None:
        """Their jobs stay queued, for the next worker."""
        with self._lock:
            self._stopped, running = True, list(self._running)
        for child in running:
            if child.stdin:
                with suppress(OSError):
                    child.stdin.close()
        for child in running:
            child.wait()

    def _spawn(self, site_id: str, job: str) -> int:
        settings = self._runtime.settings.model_dump(mode="json", exclude_defaults=True)
        order = compact_json({"settings": settings, "site": site_id, "job": job})
        with self._lock:
            if self._stopped:
                return TRY_LATER
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,  # Ctrl-C is for the worker, which then stops its children
            )
            self._running.add(child)
            if child.stdin:
                with suppress(BrokenPipeError):
                    child.stdin.write(f"{order}\n".encode())
        with child:
            code = child.wait()
        with self._lock:
            self._running.remove(child)
        return code

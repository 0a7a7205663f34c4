"""The program that does a worker's jobs. A crawl here can neither slow nor crash a server.

Its stdin gives the settings and then the jobs, a JSON line each. It answers a job with a line.
"""

import json
import logging
import os
import signal
import sys
import time
from contextlib import closing, suppress
from queue import SimpleQueue
from threading import Thread

from ...core.errors import AgentLayerError
from ...core.process import collect_rarely, configure_logs, give_way
from ...core.settings import Settings
from ...core.shape import Json
from ..common.runtime import Runtime
from ..pipeline.lease import release_all
from ..pipeline.run import run_job
from .children import STOPPED

_SECONDS_TO_STOP = 5


def main() -> int:
    collect_rarely()
    give_way()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        _do_jobs()
    except KeyboardInterrupt:
        return STOPPED
    except Exception:
        logging.getLogger("agentlayer").exception("A run failed.")
    return 1


def _do_jobs() -> None:
    answers = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints is no answer
    orders: SimpleQueue[Json] = SimpleQueue()
    Thread(target=_listen, args=(orders,), daemon=True).start()
    settings = Settings.load(_env_file=None, **orders.get())
    configure_logs(settings)
    while order := orders.get():
        # The run has recorded its failure, or else the job is still queued.
        with suppress(AgentLayerError), closing(Runtime(settings)) as runtime:
            if site := runtime.store.sites.get(order["site"]):
                run_job(runtime, site, order["job"])
        with suppress(BrokenPipeError):
            os.write(answers, b"\n")


def _listen(orders: SimpleQueue[Json]) -> None:
    """The pipe closes when the parent asks us to stop, and also when it is killed."""
    # Unbuffered, because Python cannot exit while a thread holds a buffer's lock.
    for line in os.fdopen(sys.stdin.fileno(), "rb", buffering=0, closefd=False):
        orders.put(json.loads(line))
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(_SECONDS_TO_STOP)
    try:
        release_all()
    finally:
        os._exit(STOPPED)


if __name__ == "__main__":
    sys.exit(main())

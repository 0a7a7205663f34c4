"""DBOS: durable queues shared by every worker, and recovery of a dead worker's workflows."""

import logging
from collections.abc import Callable, Sequence
from datetime import timedelta
from uuid import uuid4

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetWorkflowID

from ...core.clock import now
from ..common.runtime import Runtime
from ..webhooks.sending import deliver
from .children import Children

RUNS_AT_ONCE = 2
DELIVERIES_AT_ONCE = 8
_VERSION = "1"
"""DBOS strands the workflows of any other version, so this does not follow releases."""
_UNFINISHED = ("ENQUEUED", "PENDING")
_KEPT_FOR = timedelta(hours=1)

# With a handler there, DBOS adds none of its own, and its records join ours.
logging.getLogger("dbos").addHandler(logging.NullHandler())


class Engine:
    """DBOS is one object in a process, so there can be only one engine at a time.

    The main database says what is left to do, and every step checks there first.
    A workflow may therefore run twice without harm.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._id = uuid4().hex
        self._workers, self._children = runtime.store.workers, Children(runtime)
        self._workers.beat(self._id)
        DBOS(config=self._config(runtime))
        self._run = _workflow("run_site", self._children.run)
        self._deliver = _workflow("deliver_webhook", lambda id: deliver(runtime, id))
        try:
            DBOS.launch()
            DBOS.register_queue("runs", worker_concurrency=RUNS_AT_ONCE)
            DBOS.register_queue("webhooks", worker_concurrency=DELIVERIES_AT_ONCE)
        except BaseException:
            DBOS.destroy(destroy_registry=True)
            raise

    def enqueue(self, jobs: list[tuple[str, str]], deliveries: Sequence[str]) -> None:
        """Queue the jobs and deliveries that are not queued yet."""
        self._enqueue("runs", self._run, {job: (site_id, job) for site_id, job in jobs})
        self._enqueue("webhooks", self._deliver, {due: (due,) for due in deliveries})

    def beat(self) -> None:
        """Record this worker's heartbeat, and take over the jobs of dead workers."""
        # In this order: a worker's first heartbeat comes before its first workflow.
        pending = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        busy = {workflow.executor_id for workflow in pending if workflow.executor_id}
        if dead := busy - self._workers.beat(self._id):
            DBOS.recover_workflows(sorted(dead))

    def tidy(self) -> None:
        self._children.retire_spent()
        before = (now() - _KEPT_FOR).isoformat()
        old = DBOS.list_workflows(
            completed_before=before, limit=500, load_input=False, load_output=False
        )
        if old:
            DBOS.delete_workflows([workflow.workflow_id for workflow in old])

    def stop(self) -> None:
        self._children.stop()
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=20)
        self._workers.leave(self._id)

    def _enqueue(
        self, queue: str, workflow: Callable[..., None], wanted: dict[str, tuple[str, ...]]
    ) -> None:
        if not wanted:
            return
        known = DBOS.list_workflows(workflow_ids=list(wanted), load_input=False, load_output=False)
        under_way = {w.workflow_id for w in known if w.status in _UNFINISHED}
        if ended := [w.workflow_id for w in known if w.workflow_id not in under_way]:
            DBOS.delete_workflows(ended)  # they left their work for later, so it starts afresh
        for name, arguments in wanted.items():
            if name not in under_way:
                with SetWorkflowID(name):
                    DBOS.enqueue_workflow(queue, workflow, *arguments)
        if wanted.keys() - under_way:
            DBOS.wake_queue(queue)

    def _config(self, runtime: Runtime) -> DBOSConfig:
        return {
            "name": "agentlayer",
            "system_database_url": runtime.store.jobs_url,
            "application_version": _VERSION,
            "executor_id": self._id,
            "serializer": DBOSPortableJSONSerializer(),
            "sys_db_pool_size": 8,
            "log_level": "ERROR",
        }


def _workflow(name: str, work: Callable[..., object]) -> Callable[..., None]:
    @DBOS.step(name=f"{name}_step")
    def step(*arguments: str) -> None:
        work(*arguments)

    @DBOS.workflow(name=name)
    def workflow(*arguments: str) -> None:
        step(*arguments)

    return workflow

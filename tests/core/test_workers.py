import asyncio
import os
import subprocess
import sys
from functools import partial

import pytest

from agentlayer.core.errors import Unreadable
from agentlayer.core.workers import Workers


def outcome(result):
    try:
        return result()
    except Unreadable as error:
        return str(error)


def test_a_little_work_starts_no_process():
    with Workers() as workers:
        assert {result() for result in workers.each([os.getpid] * 5)} == {os.getpid()}


def test_only_the_second_task_of_a_kind_can_prove_slow():
    with Workers(patience=1e-9) as workers:
        here = [workers.run(partial(os.getpid)) == os.getpid() for _ in range(3)]
    assert here == [True, True, False]


def test_much_work_in_sight_starts_them_at_once():
    with Workers() as workers:
        workers.expect(500)
        assert asyncio.run(workers.call(os.getpid)) != os.getpid()


def test_a_task_that_fails_or_crashes_costs_only_itself():
    tasks = [partial(int, "1"), partial(int, "x"), partial(os._exit, 1), partial(int, "4")]
    with Workers(patience=0) as workers:
        assert [outcome(result) for result in workers.each(tasks)] == [
            1,
            "could not be read (ValueError)",
            "reading it crashed or ran out of memory",
            4,
        ]
        assert asyncio.run(workers.call(os.getpid)) != os.getpid()
        with pytest.raises(Unreadable, match="crashed"):
            asyncio.run(workers.call(partial(os._exit, 1)))


def test_a_script_with_no_main_guard_runs_once_and_its_workers_die_with_it(tmp_path):
    script, folder = tmp_path / "script.py", tmp_path / "downloads"
    folder.mkdir()
    (folder / "random.py").write_text("open('ran', 'w')")
    script.write_text(
        "import os\n"
        "from agentlayer.core.workers import Workers\n"
        "workers = Workers(patience=0)\n"
        "print(next(workers.each([os.getpid]))(), flush=True)\n"
        "input()\n"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, script], cwd=folder, **pipes) as parent:
        worker = int(parent.stdout.readline())
        parent.kill()
        assert parent.stdout.read() == b""  # it ends when the last process that holds it has
    assert worker != parent.pid
    assert not (folder / "ran").exists()

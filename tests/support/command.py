"""The command line in the test's own process, which spares each call its imports."""

import os
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout
from io import BytesIO, TextIOWrapper
from subprocess import CompletedProcess
from unittest.mock import Mock, patch

import pytest

from agentlayer.api.cli.main import run


def command(layer, *arguments):
    words = list(map(str, arguments))
    out, err = (TextIOWrapper(BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with (
        ExitStack() as at_exit,  # what a process would do as it ends
        patch("agentlayer.service.common.runtime.atexit", Mock(register=at_exit.callback)),
        patch.dict(os.environ, layer.env),
        chdir(layer.home),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        run(words)
    printed = (stream.buffer.getvalue().decode() for stream in (out, err))
    return CompletedProcess(words, ended.value.code, *printed)

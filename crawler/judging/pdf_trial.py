"""Opening a PDF in a process of its own first. A bomb would take the whole run down with it."""

import asyncio
import sys
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress

_MEMORY_BYTES, _SECONDS, _CHARACTERS = 400 * 2**20, 30, 20_000_000


async def is_harmless(pdf: bytes) -> bool:
    trial = await asyncio.create_subprocess_exec(
        sys.executable, "-P", __file__, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL
    )
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(trial.communicate(pdf), _SECONDS)
        return trial.returncode == 0
    finally:
        with suppress(ProcessLookupError):
            trial.kill()
        await trial.wait()


def _try_standard_input() -> int:
    import pypdfium2

    with suppress(ImportError, ValueError):  # not every system can limit a process
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (_SECONDS, _SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    with suppress(pypdfium2.PdfiumError):  # the real reading will say what is wrong
        sheets = pypdfium2.PdfDocument(sys.stdin.buffer.read())
        return sum(sheet.get_textpage().count_chars() for sheet in sheets) > _CHARACTERS
    return 0


if __name__ == "__main__":
    sys.exit(_try_standard_input())

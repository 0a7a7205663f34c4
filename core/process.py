"""Logging and tuning for our own processes, which a user's program is not."""

import gc
import logging
import os

from pythonjsonlogger.json import JsonFormatter

from .printable import printable
from .settings import Settings

_NICENESS = 10


def collect_rarely() -> None:
    """Imports and pages make many objects and few cycles, so the usual pace is wasted work."""
    gc.set_threshold(50_000, 20, 20)


def give_way() -> None:
    """So that a server on the same machine still answers promptly."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)


class _TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def configure_logs(settings: Settings) -> None:
    """For a process of our own. A program that embeds the product keeps its own logging."""
    handler = logging.StreamHandler()
    if settings.log_format == "json":
        names = {"levelname": "level", "name": "logger", "exc_info": "traceback"}
        fields = "%(levelname)s %(name)s %(message)s"
        handler.setFormatter(JsonFormatter(fields, rename_fields=names, timestamp=True))
    else:
        handler.setFormatter(_TextFormatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("agentlayer").setLevel(settings.log_level.upper())

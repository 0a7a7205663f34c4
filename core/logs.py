"""Where log records go: to stderr, as text or as one JSON object a line."""

import logging

from pythonjsonlogger.json import JsonFormatter

from .settings import Settings


def configure_logs(settings: Settings) -> None:
    """For a process of our own. A program that embeds the product keeps its own logging."""
    handler = logging.StreamHandler()
    if settings.log_format == "json":
        names = {"levelname": "level", "name": "logger", "exc_info": "traceback"}
        fields = "%(levelname)s %(name)s %(message)s"
        handler.setFormatter(JsonFormatter(fields, rename_fields=names, timestamp=True))
    else:
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("agentlayer").setLevel(settings.log_level.upper())

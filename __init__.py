"""Agent Layer: a website as quoted facts, context files and MCP tools."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api.python import AgentLayer

__all__ = ["AgentLayer"]


def __getattr__(name: str) -> object:
    # Lazy, so that a command imports only the libraries that it uses.
    if name == "AgentLayer":
        from .api.python import AgentLayer

        return AgentLayer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

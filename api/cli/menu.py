"""The commands, as `--help` lists them. A command's module is imported only when it is wanted."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup
from typer.main import get_group

MENU = {
    "Read a site": {
        "demo": "serve",
        "analyse": "analyse",
        "analyze": "analyse",
        "import": "manage",
        "set": "manage",
        "rebuild": "analyse",
        "extract": "extract",
        "remove": "sites",
    },
    "Look at it": {
        "list": "sites",
        "show": "sites",
        "pages": "sites",
        "context": "sites",
        "score": "score",
        "report": "report",
    },
    "Ask it": {"ask": "ask", "search": "ask", "actions": "actions", "call": "actions"},
    "Keep it right": {
        "review": "review",
        "correct": "correct",
        "answer": "review",
        "add": "review",
        "merge": "review",
        "changes": "changes",
        "sweep": "changes",
    },
    "Serve agents": {
        "serve": "serve",
        "worker": "serve",
        "mcp": "mcp",
        "export": "export",
        "analytics": "traffic",
        "submissions": "traffic",
    },
    "Administer": {"keys": "keys", "orgs": "keys", "backup": "backup"},
    "Research": {"library": "library"},
}
"""Under each heading, the module in `commands/` that declares each command."""

_MODULES = {name: module for section in MENU.values() for name, module in section.items()}


class _Commands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        holder = typer.Typer(rich_markup_mode=None)
        holder.add_typer(import_module(f".commands.{_MODULES[name]}", __package__).app)
        return get_group(holder).commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


class Menu(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _Commands()
        super().__init__(**settings)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _MODULES))
        for heading, names in MENU.items():
            shown = [command for name in names if not (command := self.commands[name]).hidden]
            with formatter.section(heading):
                formatter.write_dl([(f"{c.name:{width}}", c.get_short_help_str(80)) for c in shown])

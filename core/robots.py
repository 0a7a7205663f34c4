"""The rules of a robots.txt for one crawler: RFC 9309, `Crawl-delay` and `Content-Signal`."""

import re
from collections.abc import Iterable

from protego import Protego

AI_INPUT = re.compile(r"\bai-input\s*=\s*(yes|no)\b", re.IGNORECASE)
# An owner who leaves out the colon still means the rule.
_RECORD = re.compile(r"\s*(user[- ]?agent|[a-z-]+)(?:\s*:|\s)([^#]*)", re.IGNORECASE)
_RULES = ("allow", "disallow")
_OTHER_RECORDS = ("crawl-delay", "content-signal")

_Record = tuple[str, str]


class RobotsRules:
    def __init__(self, text: str, agent: str) -> None:
        """`agent` is the crawler's product token, such as "Googlebot"."""
        records = _records_for(text, agent.lower())
        self._access = _matcher(record for record in records if record[0] != "content-signal")
        signals = [
            ("allow" if signal[1].lower() == "yes" else "disallow", _path_of_signal(value))
            for field, value in records
            if field == "content-signal" and (signal := AI_INPUT.search(value))
        ]
        self._ai_input = _matcher(signals) if signals else None

    @property
    def crawl_delay(self) -> float:
        return max(0, self._access.crawl_delay("*") or 0)

    def allows(self, url: str) -> bool:
        return self._access.can_fetch(url, "*")

    def allows_ai_input(self, url: str) -> bool:
        """The path of a `Content-Signal` matches as that of any rule does."""
        return self._ai_input is None or self._ai_input.can_fetch(url, "*")


def _matcher(records: Iterable[_Record]) -> Protego:
    return Protego.parse("\n".join(["User-agent: *", *(f"{k}: {value}" for k, value in records)]))


def _path_of_signal(value: str) -> str:
    return value.split()[0] if value.startswith(("/", "*")) else "/"


def _records_for(text: str, agent: str) -> list[_Record]:
    """The records of every group that names the agent, else of every group for `*`.

    Protego does the matching, but it would take a group for "Agent" as one for "AgentLayer".
    Only a rule ends a group's list of agents (RFC 9309, 2.2.4). Any other record holds for the
    agents that were named before it.
    """
    groups: dict[str, list[_Record]] = {}
    agents, is_naming = {""}, False
    for record in filter(None, map(_RECORD.match, re.split("[\r\n]", text))):
        field, value = record[1].lower(), record[2].strip()
        if re.fullmatch("user[- ]?agent", field):
            agents = (agents if is_naming else set()) | {re.split(r"[/\s]", value.lower())[0]}
            agents &= {agent, "*"}
            groups |= {name: groups.get(name, []) for name in agents}
            is_naming = True
        elif field in (*_RULES, *_OTHER_RECORDS):
            is_naming = is_naming and field not in _RULES
            for name in agents:
                groups.setdefault(name, []).append((field, value))
    ungrouped = [record for record in groups.get("", []) if record[0] == "content-signal"]
    return ungrouped + groups.get(agent, groups.get("*", []))

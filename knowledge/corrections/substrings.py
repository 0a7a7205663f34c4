"""Substring tests against many strings, without trying each. Both go by runs of a few letters."""

from collections import defaultdict
from collections.abc import Iterable

_RUN = 4
_FEW = 32
"""Up to this many, trying each is quicker."""


class Needles:
    """Tells which of many strings stand in a text."""

    def __init__(self, needles: Iterable[str]) -> None:
        self._needles = list(needles)
        self._always: list[int] = []
        self._by_run: dict[str, list[int]] = {}
        for number, needle in enumerate(self._needles):
            if len(needle) < _RUN or len(self._needles) <= _FEW:
                self._always.append(number)
            else:
                rarest = min(_runs(needle), key=lambda run: len(self._by_run.get(run, ())))
                self._by_run.setdefault(rarest, []).append(number)

    def within(self, text: str) -> list[int]:
        """Their positions in the list, in order."""
        runs = self._by_run.keys() & _runs(text) if self._by_run else ()
        likely = [*self._always, *(number for run in runs for number in self._by_run[run])]
        return sorted(number for number in likely if self._needles[number] in text)


class Haystacks:
    """Tells which of many texts hold a string. Each is given as its name and its letters."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts
        self._by_run: dict[str, list[str]] = defaultdict(list)
        for name, letters in texts.items():
            for run in _runs(letters):
                self._by_run[run].append(name)

    def holding(self, needle: str) -> dict[str, str]:
        by_run = (self._by_run.get(run, ()) for run in _runs(needle))
        likely = min(by_run, key=len, default=self._texts)
        return {name: self._texts[name] for name in likely if needle in self._texts[name]}


def _runs(text: str) -> set[str]:
    return {text[at : at + _RUN] for at in range(len(text) - _RUN + 1)}

"""Counting what adding a folder or a site did."""

from dataclasses import dataclass, field

from .replies import Added, Skipped, window

MAX_LISTED = 50


@dataclass
class Tally:
    read: int = 0
    unchanged: int = 0
    dropped: int = 0
    skipped: list[Skipped] = field(default_factory=list)

    def skip(self, source: str, reason: str) -> None:
        self.skipped.append(Skipped(source=source, reason=reason))

    def reply(self, offset: int) -> Added:
        """The rarest reasons come first, so that one locked book shows among many pictures."""
        by_reason: dict[str, list[Skipped]] = {}
        for entry in self.skipped:
            by_reason.setdefault(entry.reason, []).append(entry)
        ordered = [entry for group in sorted(by_reason.values(), key=len) for entry in group]
        listed, more = window(ordered, offset, MAX_LISTED)
        return Added(
            read=self.read,
            unchanged=self.unchanged,
            dropped=self.dropped,
            skipped=tuple(listed),
            more=more,
        )

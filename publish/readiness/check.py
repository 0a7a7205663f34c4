"""How a check is declared, and what it finds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from ...core.readiness import CheckEvidence, CheckStatus, Example, Snippet
from .inspection import Inspection

MAX_EXAMPLES = 10


@dataclass(frozen=True)
class CheckOutcome:
    score: float | None
    evidence: CheckEvidence
    fix: str = ""
    snippets: tuple[Snippet, ...] = ()
    unscored: CheckStatus = CheckStatus.NOT_APPLICABLE
    """Why there is no score, if there is none."""

    @property
    def status(self) -> CheckStatus:
        if self.score is None:
            return self.unscored
        if self.score == 1:
            return CheckStatus.PASSED
        return CheckStatus.PARTIAL if self.score else CheckStatus.FAILED


@dataclass(frozen=True)
class Check:
    id: str
    weight: int
    run: Callable[[Inspection], CheckOutcome]
    title: str
    """What holds when it passes."""
    remedy: str
    """What to do when it does not."""


def not_applicable(why: str) -> CheckOutcome:
    return CheckOutcome(None, CheckEvidence(text=why))


def could_not_check(why: str) -> CheckOutcome:
    return CheckOutcome(None, CheckEvidence(text=why), unscored=CheckStatus.COULD_NOT_CHECK)


def found(
    score: float,
    text: str,
    fix: str = "",
    examples: Iterable[Example] = (),
    snippets: Iterable[Snippet] = (),
) -> CheckOutcome:
    evidence = CheckEvidence(text=text, examples=tuple(islice(examples, MAX_EXAMPLES)))
    return CheckOutcome(score, evidence, fix, tuple(islice(snippets, MAX_EXAMPLES)))


def share(
    faults: Sequence[Example], total: int, what: str, fix: str, snippets: Iterable[Snippet] = ()
) -> CheckOutcome:
    """The share of `total` that is not at fault. `what` goes on from "3 of 4"."""
    if not total:
        return not_applicable("No page that was read is of this kind.")
    passed = total - len(faults)
    evidence = CheckEvidence(
        text=f"{passed} of {total} {what}.",
        passed=passed,
        total=total,
        examples=tuple(faults[:MAX_EXAMPLES]),
    )
    return CheckOutcome(passed / total, evidence, fix, tuple(islice(snippets, MAX_EXAMPLES)))


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last

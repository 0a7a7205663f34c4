"""How a check is declared, and the helpers that build its result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ...core.readiness import CheckEvidence, CheckStatus, Example, Snippet
from .inspection import Inspection

MakeSnippet = Callable[[], Snippet]
"""Snippets are made on demand, because a large shop has thousands and most views show ten."""


@dataclass(frozen=True)
class CheckOutcome:
    """The result of one check, with every page at fault."""

    score: float | None
    evidence: CheckEvidence
    fix: str = ""
    snippets: Sequence[MakeSnippet] = ()
    unscored: CheckStatus = CheckStatus.NOT_APPLICABLE
    """The status to report when `score` is None."""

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
    """What is true of a site that passes."""
    remedy: str
    """The title of the fix, for a site that does not pass."""


def not_applicable(why: str) -> CheckOutcome:
    return CheckOutcome(None, CheckEvidence(text=why))


def could_not_check(why: str) -> CheckOutcome:
    return CheckOutcome(None, CheckEvidence(text=why), unscored=CheckStatus.COULD_NOT_CHECK)


def scored(
    score: float,
    text: str,
    fix: str = "",
    examples: Iterable[Example] = (),
    snippets: Sequence[MakeSnippet] = (),
) -> CheckOutcome:
    return CheckOutcome(score, CheckEvidence(text=text, examples=tuple(examples)), fix, snippets)


def share(
    faults: Sequence[Example], total: int, what: str, fix: str, snippets: Sequence[MakeSnippet] = ()
) -> CheckOutcome:
    """Score the share of `total` that has no fault. The evidence reads "3 of 4 {what}."."""
    if not total:
        return not_applicable("No page that was read is of this kind.")
    passed = total - len(faults)
    text = f"{passed} of {total} {what}."
    evidence = CheckEvidence(text=text, passed=passed, total=total, examples=tuple(faults))
    return CheckOutcome(passed / total, evidence, fix, snippets)


def listed(words: Iterable[str]) -> str:
    """Join words as a sentence does: "a, b and c"."""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last

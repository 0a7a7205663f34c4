"""How ready a site is for agents."""

from datetime import datetime
from enum import StrEnum

from pydantic import Field

from .shape import Shape
from .site import Coverage


class CheckStatus(StrEnum):
    PASSED = "passed"
    PARTIAL = "partial"
    FAILED = "failed"
    NOT_APPLICABLE = "not_applicable"
    COULD_NOT_CHECK = "could_not_check"


class Example(Shape):
    url: str
    note: str = ""


class CheckEvidence(Shape):
    text: str
    passed: int | None = Field(default=None, description="How many of `total` are in order.")
    total: int | None = None
    examples: tuple[Example, ...] = Field(default=(), description="The first pages at fault.")
    more_examples: int = Field(default=0, description="How many were left out. See `full`.")


class Snippet(Shape):
    """Text that is ready to paste."""

    url: str = Field(description="The page or file that it belongs in.")
    text: str
    note: str = Field(default="", description="What it still lacks.")


class CheckResult(Shape):
    id: str
    title: str
    status: CheckStatus
    weight: int = Field(description="Its weight among the checks of its pillar.")
    evidence: CheckEvidence
    score: float | None = Field(default=None, description="From 0 to 1, if it was checked.")


class PillarScore(Shape):
    id: str
    name: str
    weight: float
    checks: tuple[CheckResult, ...]
    score: float | None = Field(default=None, description="From 0 to 100.")


class Fix(Shape):
    check: str
    pillar: str
    title: str
    points: float = Field(description="What the score gains once this check passes.")
    fix: str
    evidence: CheckEvidence
    snippets: tuple[Snippet, ...] = ()
    more_snippets: int = Field(default=0, description="How many were left out. See `full`.")


class StandardQuestion(Shape):
    question: str
    answerable: bool | None = Field(default=None, description="Left out if it cannot be checked.")
    url: str = Field(default="", description="Where the site answers it.")


class Answerability(Shape):
    kinds: tuple[str, ...] = Field(description="The kinds of business that the site shows.")
    questions: tuple[StandardQuestion, ...]


class Score(Shape):
    score: float
    grade: str
    method: int = Field(description="The method's version. Compare scores of one method only.")
    revision: int
    as_of: datetime
    provisional: bool = Field(default=False, description="Most of the site was not read.")


class Readiness(Score):
    pillars: tuple[PillarScore, ...]
    fixes: tuple[Fix, ...] = Field(description="Those that recover most points come first.")
    answerability: Answerability
    coverage: Coverage | None = None
    caveat: str = Field(default="", description="Says so if some pages were not read.")
    history: tuple[Score, ...] = Field(default=(), description="Oldest first.")

"""The passages that a reply hands to the caller, chosen to be likeliest to hold the answer."""

from collections.abc import Iterator

import numpy as np

from ...core.answers import SearchResult
from ...language.text import match_key
from ..ranking.ranking import Ranking
from .draft import DraftAnswer, said
from .passages import Passage, passage_around

MAX_REPLY_LENGTH = 2000
"""Of the answer, and the titles and texts of the closest passages."""
SILENT_REPLY_LENGTH = 800
"""Where the site is called silent, more passages would only cost the caller."""
_CONSIDERED = 60
_MAX_PASSAGES = 12
_MAX_PASSAGE = 600
_OVERHEAD = 40
"""What one more passage is taken to cost, so that a reply is not all scraps."""
_NEGLIGIBLE = 0.001
_REPEAT = 30
"""A shorter sentence, such as a price, may stand in two passages."""


def closest_passages(
    ranking: Ranking | None, answer: DraftAnswer | None = None, room: int = MAX_REPLY_LENGTH
) -> tuple[SearchResult, ...]:
    """Best first. None repeats another, the answer, or the card of a fact that the answer tells."""
    if not ranking:
        return ()
    choice = _Choice(ranking, answer.text if answer else "", room)
    waiting = [passage_around(at, ranking.candidates) for at in ranking.best_sentences(_CONSIDERED)]
    told = answer.entities if answer and not answer.extractive else ()
    waiting = [passage for passage in waiting if passage.chunk.entity not in told]
    while waiting and len(choice.passages) < _MAX_PASSAGES:
        waiting = sorted(filter(choice.is_worthwhile, waiting), key=choice.worth)
        while waiting and not choice.add(waiting.pop()):
            continue
    scored = [(float(ranking.shares[p.span.start : p.span.stop].sum()), p) for p in choice.passages]
    return tuple(
        SearchResult(
            title=passage.title,
            url=passage.chunk.url,
            text=passage.text,
            kind=passage.chunk.kind,
            entity=passage.chunk.entity,
            score=round(score, 3),
        )
        for score, passage in sorted(scored, key=lambda pair: -pair[0])
    )


def leading_passages(ranking: Ranking | None) -> Iterator[tuple[str, ...]]:
    """What the likeliest passages say, best first, apart from how it is typed."""
    if ranking:
        for at in ranking.best_sentences(_CONSIDERED):
            yield (said(passage_around(at, ranking.candidates).text),)


class _Choice:
    """Fills the reply greedily, by probability for each character."""

    def __init__(self, ranking: Ranking, answer: str, room: int) -> None:
        self.passages: list[Passage] = []
        self._answer, self._room = match_key(answer), room - len(answer)
        self._copy_of = ranking.candidates.copy_of
        self._unshown = np.bincount(self._copy_of, ranking.shares)
        """The probability of each sentence that is not shown yet, summed over its copies."""

    def is_worthwhile(self, passage: Passage) -> bool:
        return self._gain(passage) >= _NEGLIGIBLE

    def worth(self, passage: Passage) -> float:
        whole, joined = self._joined(passage)
        added = whole.length - sum(other.length for other in joined)
        cost = added + (0 if joined else len(passage.title) + _OVERHEAD)
        return self._gain(passage) / max(cost, 1)

    def add(self, passage: Passage) -> bool:
        """Adds the passage and returns True, unless it is a repeat or does not fit."""
        whole, joined = self._joined(passage)
        others = [other for other in self.passages if other not in joined]
        length = sum(len(p.title) + len(p.text) + 2 for p in (*others, whole))
        if length > self._room or self._repeats(whole, others):
            return False
        self.passages = [*others, whole]
        self._unshown[self._copy_of[passage.span.start : passage.span.stop]] = 0
        return True

    def _gain(self, passage: Passage) -> float:
        return float(self._unshown[self._copy_of[passage.span.start : passage.span.stop]].sum())

    def _joined(self, passage: Passage) -> tuple[Passage, list[Passage]]:
        """The passage merged with the chosen ones that it overlaps or continues, and their list."""
        whole, joined = passage, []
        for other in self.passages:
            first, second = (
                (whole, other) if whole.span.start < other.span.start else (other, whole)
            )
            gap = second.span.start - first.span.stop
            fits = gap == 0 and first.length + second.length <= _MAX_PASSAGE
            if gap < 0 or (fits and first.can_take(second.span.start)):
                whole = whole.taking(other.span.start).taking(other.span.stop - 1)
                joined.append(other)
        return whole, joined

    def _repeats(self, passage: Passage, others: list[Passage]) -> bool:
        shown = [self._answer, *(match_key(other.text) for other in others)]
        own = match_key(passage.text)
        long = [match_key(s.text) for s in passage.sentences if len(s.text) >= _REPEAT]
        is_in_shown = any(part in text for part in filter(None, (own, *long)) for text in shown)
        return is_in_shown or any(text and text in own for text in shown)

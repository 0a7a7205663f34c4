"""A run of sentences that can be understood alone, under its headings."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from ...language.text import match_key, shorten
from ..index.chunks import Chunk, version_of
from ..query.question import AnswerType
from ..ranking.candidates import Candidates
from ..ranking.ranking import Ranking
from ..ranking.sentences import Sentence
from ..ranking.values import states

_LEAST = 90
"""A shorter run, such as a name or a price alone, says too little."""
_ANSWER = 500
_STOPS = (".", "!", "。")
_MAX_SENTENCES = 3
_MAX_LINES = 10
_RIVAL = 0.15
"""A line with this part of the best sentence's probability is quoted with it."""
_REACH = 3
"""How many lines away such a line may be."""
_MAX_HEADING = 80
_MAX_OUTER_HEADING = 45
_SITE_NAME = re.compile(r" [|–—·-] ")


@dataclass(frozen=True)
class Passage:
    found: Candidates
    span: range
    """The positions of its sentences among the candidates. All are in one section."""

    @property
    def chunk(self) -> Chunk:
        return self.found.chunk(self.span.start)

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Without an opening heading, which the title gives."""
        first, *rest = every = self.found.sentences[self.span.start : self.span.stop]
        in_title = rest and first.text in rest[0].headings[-1:] and len(first.text) <= _MAX_HEADING
        return rest if in_title else every

    @cached_property
    def lines(self) -> list[str]:
        """One unbroken run for each line. A table's row comes after the names of its columns."""
        lines, runs = self.chunk.text.split("\n"), []
        for number, sentences in groupby(self.sentences, lambda sentence: sentence.line):
            line, texts = lines[number], [sentence.text for sentence in sentences]
            start = line.find(texts[0])
            end = line.find(texts[-1], start + sum(map(len, texts[:-1]))) + len(texts[-1])
            runs.append(line[start:end])
        header = "" if self.chunk.entity else self.sentences[0].header
        return [header, *runs] if header else runs

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    @cached_property
    def terms(self) -> str:
        """The search terms of its sentences and its headings."""
        return self.sentences[0].trail_terms + "".join(each.terms for each in self.sentences)

    @cached_property
    def title(self) -> str:
        """The outermost heading and the nearest two. The page's title often repeats the first."""
        first, *rest = self.sentences[0].headings or ("",)
        if rest and match_key(rest[0])[:_MAX_OUTER_HEADING] in match_key(first):
            first, *rest = rest
        elif rest:
            first = _SITE_NAME.split(first)[0]
        *outer, nearest = first, *rest[-2:]
        names = [*(shorten(n, _MAX_OUTER_HEADING) for n in outer), shorten(nearest, _MAX_HEADING)]
        return " > ".join(filter(None, [version_of(self.chunk.url), *names]))

    def can_take(self, at: int) -> bool:
        """Whether a neighbouring sentence continues it."""
        found, start = self.found, self.span.start
        return (
            0 <= at < len(found)
            and len(self.span) < _MAX_LINES
            and found.section_of[at] == found.section_of[start]
            and not found.sentences[max(at, start)].is_heading
            and found.is_user_generated(at) == found.is_user_generated(start)
        )

    def taking(self, at: int) -> "Passage":
        return Passage(self.found, range(min(self.span.start, at), max(self.span.stop, at + 1)))

    @cached_property
    def length(self) -> int:
        return int(self.found.lengths[self.span.start : self.span.stop].sum()) + len(self.span)


def passage_around(at: int, found: Candidates) -> Passage:
    """The sentence, with as little around it as makes it readable. A whole statement needs none."""
    passage, sentence = Passage(found, range(at, at + 1)), found.sentences[at]
    leads_in = sentence.is_heading or sentence.text.endswith(":")
    if leads_in and passage.can_take(at + 1):
        passage = passage.taking(at + 1)
    is_whole = not leads_in and (sentence.is_row or sentence.text.endswith(_STOPS))
    while passage.length < (_LEAST / 3 if is_whole else _LEAST):
        before, after = passage.span.start - 1, passage.span.stop
        # It grows on each side in turn, since a price may stand above its name or below.
        sides = (after, before) if after - at <= at - before else (before, after)
        if (other := next(filter(passage.can_take, sides), None)) is None:
            break
        passage = passage.taking(other)
    first, above = found.sentences[passage.span.start], passage.span.start - 1
    if _is_bare_price(first, found.language) and passage.can_take(above):
        return passage.taking(above) if found.sentences[above].is_short else passage
    return passage


def _is_bare_price(sentence: Sentence, language: str) -> bool:
    """Whether it is a price with no name. The line above is then likely to give the name."""
    is_unnamed = sentence.is_short and not sentence.is_row and not sentence.text[0].isalpha()
    return is_unnamed and states(AnswerType.PRICE, sentence.text, language) == 1


def passage_to_quote(at: int, ranking: Ranking) -> Passage:
    """The sentence with the rest of its paragraph, which may limit it, and likely lines nearby."""
    found, probabilities = ranking.candidates, ranking.probabilities
    is_card = bool(found.chunk(at).entity)
    if (
        is_card
        and found.sentences[at].is_heading
        and Passage(found, range(at, at)).can_take(at + 1)
    ):
        at += 1
    passage = Passage(found, range(at, at + 1)) if is_card else passage_around(at, found)

    def belongs(other: int) -> bool:
        if not passage.can_take(other) or not _is_brief(passage.taking(other)):
            return False
        sentence = found.sentences[other]
        in_paragraph = sentence.line in (own.line for own in passage.sentences)
        if sentence.is_heading or in_paragraph or is_card:
            return not sentence.is_heading and in_paragraph
        # It may also be on the way to a likely line.
        ahead = (
            slice(other, other + _REACH)
            if other > at
            else slice(max(0, other + 1 - _REACH), other + 1)
        )
        in_section = found.section_of[ahead] == found.section_of[at]
        return probabilities[ahead][in_section].max() >= _RIVAL * probabilities[at]

    while others := list(filter(belongs, (passage.span.stop, passage.span.start - 1))):
        passage = passage.taking(max(others, key=lambda other: probabilities[other]))
    return passage


def _is_brief(passage: Passage) -> bool:
    whole = sum(sentence.text.endswith(_STOPS) for sentence in passage.sentences)
    return passage.length <= _ANSWER and whole <= _MAX_SENTENCES

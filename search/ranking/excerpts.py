"""A sentence, with those around it that complete it. Never a whole section."""

from collections.abc import Iterator
from itertools import groupby

from ..query.question import Question
from .corrected_text import CorrectedText
from .passages import Passage
from .sentences import FULL_SENTENCE, nearby

MAX_ANSWER_LENGTH = 599
_MAX_SENTENCES = 3
_MAX_LINES = 10
_NOTHING = CorrectedText()


def excerpt(
    passage: Passage, question: Question, corrected_text: CorrectedText = _NOTHING
) -> list[str]:
    """One unbroken run for each line. A table's row comes after the names of its columns."""
    chosen = [passage.sentences[at] for at in _span(passage, question, corrected_text)]
    lines, runs = passage.chunk.text.split("\n"), []
    for line, sentences in groupby(chosen, lambda sentence: sentence.line):
        texts = [sentence.text for sentence in sentences]
        start = lines[line].find(texts[0])
        end = lines[line].find(texts[-1], start + sum(map(len, texts[:-1]))) + len(texts[-1])
        runs.append(lines[line][start:end])
    header = "" if passage.chunk.entity else passage.sentence.header
    fits = header and len("\n".join([header, *runs])) <= MAX_ANSWER_LENGTH
    return [header, *runs] if fits and not corrected_text.is_in(header) else runs


def _span(passage: Passage, question: Question, corrected_text: CorrectedText) -> range:
    found, span = passage.sentences, range(passage.at, passage.at + 1)
    for other in _wanted_beside(passage, question):
        wider = range(min(span.start, other), max(span.stop, other + 1))
        texts = [found[at].text for at in wider]
        if (
            sum(len(text) + 1 for text in texts) <= MAX_ANSWER_LENGTH
            and sum(map(_sentence_count, texts)) <= _MAX_SENTENCES
            and len(texts) <= _MAX_LINES
            and len({found[at].line in passage.chunk.borrowed for at in wider}) == 1
            and not any(corrected_text.is_in(found[at].text) for at in wider if at != passage.at)
            and (not passage.chunk.entity or found[other].line == passage.sentence.line)
        ):
            span = wider
    return span


def _sentence_count(text: str) -> float:
    """A short line counts as part of a sentence."""
    return 1 if text.endswith((".", "!", "。")) else min(1, len(text) / FULL_SENTENCE)


def _wanted_beside(passage: Passage, question: Question) -> Iterator[int]:
    """Neighbours that speak of the rest of the question, then what follows, then what leads in."""
    found, here = passage.sentences, passage.sentence
    missing = [word for word in question.subject if not word.credit(here.cut + here.heading)]
    for other in nearby(found, passage.at):
        if any(word.credit(found[other].cut) for word in missing):
            yield other
    is_statement = here.text.endswith(".") and bool(passage.own)
    is_fragment = here.text.endswith(":") or (here.is_short and not is_statement)
    for other in range(passage.at + 1, min(len(found), passage.at + _MAX_LINES)):
        after = found[other]
        related = any(word.credit(after.cut) for word in question.subject)
        same_thought = related if here.is_row else is_fragment or related or after.line == here.line
        if after.is_heading or after.section != here.section or not same_thought:
            break
        yield other
    if passage.at and found[passage.at - 1].line == here.line:
        yield passage.at - 1

"""The few sentences of a policy that matter most, whatever order they stand in."""

from collections.abc import Iterator

from ...core.document import BlockKind, Document
from ...language.lexicon import Lexicon
from ...language.text import essence, sentences
from .figures import figures_in, masked

MAX_KEY_POINTS = 6
_SHORTEST, _LONGEST = 20, 320


def key_points(
    document: Document, lexicon: Lexicon, language: str, country: str, kind: str
) -> Iterator[tuple[str, str]]:
    """Each sentence, with a name for it that a change of its figures leaves alone."""
    prose = (b for b in document.content() if b.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM))
    ranked: dict[str, tuple[int, str]] = {}
    for sentence in sorted({sentence for block in prose for sentence in sentences(block.text)}):
        if _SHORTEST <= len(sentence) <= _LONGEST and not sentence.endswith((":", "?")):
            figures = figures_in(sentence, lexicon, language, country)
            signs = (
                (4, bool(figures)),
                (3, lexicon.mentions("company.negative.refusal", sentence)),
                (2, lexicon.mentions(f"policy.kind.{kind}", sentence) and kind != "terms"),
                (1, lexicon.mentions("limit.cue", sentence)),
                (1, lexicon.mentions("limit.rule", sentence)),
                (-4, lexicon.mentions("limit.boilerplate", sentence)),
            )
            weight = sum(points for points, is_there in signs if is_there)
            if figures or sentence.endswith((".", "!", "。")):
                ranked[essence(masked(sentence, figures))] = weight, sentence
    for name in sorted(ranked, key=lambda name: (-ranked[name][0], name))[:MAX_KEY_POINTS]:
        yield ranked[name][1], name

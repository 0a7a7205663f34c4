"""The indexes that keep hiding cheap give what trying each string gives."""

from random import Random

import pytest

from agentlayer.knowledge.corrections.substrings import Haystacks, Needles


@pytest.mark.parametrize("count", [3, 200])
def test_they_agree_with_trying_each(count):
    random = Random(count)
    needles, texts = (
        ["".join(random.choices("ab1", k=random.randrange(longest))) for _ in range(count)]
        for longest in (9, 40)
    )
    indexed, haystacks = Needles(needles), Haystacks({text: text for text in texts})
    for text in texts:
        assert indexed.within(text) == [n for n, needle in enumerate(needles) if needle in text]
    for needle in needles:
        assert set(haystacks.holding(needle)) == {text for text in texts if needle in text}

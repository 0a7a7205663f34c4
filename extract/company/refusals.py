"""What the business says it does not do."""

import re
from collections.abc import Iterator

from ...core.claims import Claim, Method
from ...core.document import BlockKind
from ...core.page import PageType
from ...core.values import Statement
from ...language.text import match_key, sentences
from ..page.policy_pages import is_archived, policy_kind
from ..reading.user_generated import is_user_generated
from .page import CompanyLine, CompanyPage

_LONGEST = 280
_TERSE_WORDS = 8
_ANSWERING_PAGES = (PageType.FAQ, PageType.POLICY, PageType.SERVICE, PageType.PRICING)
_NEGATIVE_SIGNS = ("company.negative.refusal", "company.negative.trade")


def negative_claims(page: CompanyPage) -> Iterator[Claim]:
    document = page.document
    if document.type is PageType.ARTICLE or is_archived(document, page.context, page.lexicon):
        return
    if policy_kind(document, page.lexicon) in ("privacy", "cookies"):
        return
    for line in page.lines:
        is_title = line.block.kind in (BlockKind.HEADING, BlockKind.QUESTION)
        if is_title or not page.lexicon.may_mention(_NEGATIVE_SIGNS, line.text):
            continue
        for sentence in sentences(line.text):
            is_product = document.type is PageType.PRODUCT
            if is_product and not page.lexicon.mentions("limit.cue", sentence):
                continue  # it is about the product, not the terms of its sale
            if _is_negative(page, line, sentence) and not is_user_generated(
                page.document, line.block
            ):
                statement = Statement(text=sentence, url=document.url)
                source = page.source(Method.PROSE)
                yield from source.says("doesNotOffer", statement, sentence, match_key(sentence))


def _is_negative(page: CompanyPage, line: CompanyLine, sentence: str) -> bool:
    def mentions(topic: str, text: str = sentence) -> bool:
        return page.lexicon.mentions(f"company.negative.{topic}", text)

    is_title = " / " in sentence or len(sentence.split()) < 3
    if len(sentence) > _LONGEST or sentence.endswith("?") or is_title:
        return False
    if page.lexicon.mentions("limit.boilerplate", sentence):
        return False
    refusal = page.lexicon.find("company.negative.refusal", sentence)
    if not refusal:
        clauses = sentence.split(",")
        denies = any(mentions("trade", c) and mentions("denial", c) for c in clauses)
        is_excepted = mentions("trade") and mentions("exception")
        return (denies or is_excepted) and not mentions("rhetoric")
    # Only the words close to the refusal can turn it into a boast or a supposition.
    before = sentence[: refusal.start()].rpartition(",")[2].split()[-4:]
    after = re.split(r"[,.;]", sentence[refusal.end() :])[0].split()[:3]
    if mentions("rhetoric", " ".join([*before, *after])):
        return False
    if not page.lexicon.consists_of("company.negative.bare", refusal[0]):
        return True
    # What "we do not" do is a service if its verb says so, or if the sentence says it outright.
    is_asked = page.document.type in _ANSWERING_PAGES or "?" in "".join(line.block.trail[-1:])
    is_terse = len(sentence.split()) <= _TERSE_WORDS
    is_outright = (is_asked or is_terse) and len(sentence[: refusal.start()].split()) <= 2
    return len(after) >= 2 and (is_outright or mentions("service", " ".join(after[:2])))

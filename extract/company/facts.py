"""Labelled facts about the organisation, and the year it was founded."""

import re
from collections.abc import Iterator

from ...core.claims import Claim, Method
from ...core.page import PageType
from ...language.text import fold, match_key, sentences
from ..reading.user_generated import is_user_generated
from .page import CompanyLine, CompanyPage

_PAIR = re.compile(r"([^\W\d_][^:：|]{1,40}?) ?(?:[:：]| \|) ?([^:|]{1,70})")
_YEAR = r"(?:1[5-9]|20)\d\d\b"
_VAT_LABEL_REACH = 100
_REGISTERED = re.compile(r"[.: ]{1,3}((?:[A-Z]{2})?\d{6,14}|\d{2,3}(?: \d{3}){2,3}(?: \d{5})?)\b")
_NUMERIC = ("Founded", "Employees", "VAT number", "Company number")
_FIGURE = re.compile(r"(?:[^\W\d]{0,8}\.? )?\d[\d,. ]{0,8}\+?(?: ?[^\W\d]{1,12}²?)?")
_OTHER_LABELS = ("company.number", "company.address", "hours.heading", "hours.days", "offer.price")
_EUROPEAN_VAT = re.compile(
    r"\b(?:ATU|BE|CHE|CZ|DE|DK|ES|FI|FR|GB|IE|IT|LU|NL|PL|PT|SE)[ -]?[A-Z]?(?:\d[ .]?){6,12}\d"
    r"(?:B\d\d|[A-Z]{1,2})?\b"
)


def fact_claims(page: CompanyPage) -> Iterator[Claim]:
    for line in page.lines:
        readers = (_labelled, _vat_number, _company_number, _founding)
        claims = [claim for read in readers for claim in read(page, line)]
        if claims and page.speaks_for_us(line) and not is_user_generated(page.document, line.block):
            yield from claims


def _labelled(page: CompanyPage, line: CompanyLine) -> Iterator[Claim]:
    text, below = line.text, page.after(line)
    if line.block.node >= 0 and page.document.nodes[line.block.node].tag == "dt" and below:
        text = f"{text.rstrip(':')}: {below[0].text}"
    if not (pair := _PAIR.fullmatch(text)):
        return
    label, value = pair[1].strip(" ."), pair[2].strip(" .")
    name = page.lexicon.label("company.fact", label, whole=True)
    if name == "Founded" and (year := re.search(_YEAR, value)):
        value = year[0]
    if name == "VAT number" and _EUROPEAN_VAT.search(value):
        return  # read by its form
    if page.lexicon.mentions("company.placeholder", value):
        return
    if name and (name not in _NUMERIC or re.search(r"\d", value)):
        yield from page.source().says("facts", value, text, name)
    elif page.document.type is PageType.ABOUT and not page.in_frame(line.block):
        is_other = any(page.lexicon.mentions(topic, label) for topic in _OTHER_LABELS)
        is_label = len(label.split()) <= 4 and not re.search(r"\d", label) and not is_other
        if is_label and _FIGURE.fullmatch(value):
            yield from page.source().says("facts", value, text, label)


def _vat_number(page: CompanyPage, line: CompanyLine) -> Iterator[Claim]:
    """A VAT number, known by its form and a label on its line or the one above."""
    if number := _EUROPEAN_VAT.search(line.text):
        label = " ".join(
            [*(above.text for above in page.before(line)), line.text[: number.start()]]
        )
        if page.lexicon.mentions("company.fact.VAT number", label[-_VAT_LABEL_REACH:]):
            yield from page.source().says("facts", number[0], line.quote(number[0]), "VAT number")


def _company_number(page: CompanyPage, line: CompanyLine) -> Iterator[Claim]:
    """A company number that a footer gives among other things, with no colon."""
    if not page.in_frame(line.block) or _PAIR.fullmatch(line.text):
        return
    label = page.lexicon.find("company.fact.Company number", line.text)
    number = label and _REGISTERED.match(line.text, label.end())
    if label and number:
        lead = line.text[: label.start()].split()[-1:]
        if not any(word.isalpha() and word.isupper() for word in lead):  # "VAT registration number"
            yield from page.source().says(
                "facts", number[1], line.quote(number[1]), "Company number"
            )


def _founding(page: CompanyPage, line: CompanyLine) -> Iterator[Claim]:
    lexicon = page.lexicon
    if not re.search(_YEAR, line.text) or not lexicon.mentions("company.fact.Founded", line.text):
        return
    founded = lexicon.expression("company.fact.Founded")
    stated = rf"{founded}\.?(?: [^\W\d]+){{0,4}} ({_YEAR})|({_YEAR})(?: [^\W\d]+){{0,3}} {founded}"
    for sentence in sentences(line.text):
        match = re.search(stated, fold(sentence))
        if not match or lexicon.mentions("company.not_founding", match[0]):
            continue
        subject, deed = sentence[: match.start()], sentence[match.start() : match.end()]
        if page.names_us(deed) or _is_about_us(page, subject, sentence):
            year = match[1] or match[2]
            yield from page.source(Method.PROSE).says("facts", year, sentence, "Founded")


def _is_about_us(page: CompanyPage, subject: str, sentence: str) -> bool:
    """Whether the business is what was founded. Not so in "We stock Acme, founded in 1866"."""
    *earlier, clause = re.split(r"[,(]", subject)
    if _is_another(page, clause):
        return False
    if earlier:
        is_our_name = match_key(earlier[-1]).endswith(tuple(page.brands))
        return is_our_name or page.names_us(clause) or page.lexicon.mentions("company.us", clause)
    return not subject or page.names_us(sentence) or page.lexicon.mentions("company.us", sentence)


def _is_another(page: CompanyPage, subject: str) -> bool:
    """Whether a sentence's subject is another firm, as in "Our supplier was founded"."""
    if page.names_us(subject):
        return False
    capitals = [word for word in subject.split()[1:] if word.istitle() and len(word) > 1]
    names = [word for word in capitals if not page.is_brand_word(word)]
    nouns = 1 if page.lexicon.words("capitalised_nouns") else 0
    return len(names) > nouns or page.lexicon.mentions("company.not_the_firm", subject)

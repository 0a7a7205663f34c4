"""The grammar of street addresses, and the one name of a street written in several ways."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ...language.lexicon import Lexicon
from ...language.text import fold

STREET_WORDS = ("street.after", "street.before", "street.ending", "street.box", "street.route")
_HOUSE = (
    r"\d{1,5}(?:[a-z]\b| [a-d](?: \d{1,3})?\b(?=,|$))?"
    r"(?: ?[-–/] ?\d{1,4}[a-z]?\b|[-/][a-h]\b){0,2}(?![\d%]|[.,:]\d)"
)
_HOURS = r"\d\d?h ?[-–àa] ?\d\d?h"
_WORD = r"(?:[^\W\d_][\w'&-]{0,24}\.?|\d{1,3}(?:st|nd|rd|th))"
_NAME = r"[^\W\d_][\w'.-]{0,24}"
_COMPASS = r"(?:north|south|east|west|n\.? ?[ew]|s\.? ?[ew]|[nsew])\b\.?"
_NUMBER_SIGN = r"(?:n\.? ?[º°o]\.?|nr\.?|num\.?|д\.|дом|#)"


class Street(NamedTuple):
    start: int
    end: int
    """After the suite or floor, if there is one."""
    core_end: int


def find_streets(text: str, lexicon: Lexicon) -> Iterator[Street]:
    """Streets that a word such as "Road", "rue" or "-straße" gives away."""
    if "c/" not in text.lower() and not lexicon.may_mention(STREET_WORDS, text):
        return
    folded, (streets, unit) = fold(text), _grammar(lexicon)
    position = 0
    while match := streets.search(folded, position):
        if not _begins_with_other_number(match[0], lexicon) and _is_proper(
            text[match.start() : match.end()], match.lastgroup or ""
        ):
            more = unit.match(folded, match.end())
            position = more.end() if more else match.end()
            yield Street(match.start(), position, match.end())
        else:
            position = match.start() + 1


def street_name(street: str, lexicon: Lexicon) -> str:
    """The same for "14 Mill St., Unit 2" and "14 Mill Street"."""
    core = next((street[s.start : s.core_end] for s in find_streets(street, lexicon)), street)
    text = fold(core.partition(",")[0] if len(core) > 60 else core).replace("ß", "ss")
    text = re.sub(
        rf"(?<![^\W\d]){_NUMBER_SIGN}(?= ?\d)", " ", re.sub(r"\bp\.? ?o\.? ?box", "po box", text)
    )
    text = re.sub(r"[ -]?str(?:asse)?\b(?=\.? ?\d)", "strasse", text)
    words = re.findall(r"[^\W_]+", text)
    return " ".join(lexicon.label("street.short", w, whole=True) or w for w in words).title()


def _begins_with_other_number(street: str, lexicon: Lexicon) -> bool:
    """True of "2 Hour Highway", and of "50 – 12 High Street", where 50 ends a phone number."""
    if ends := re.match(r"(\d+) [-–] (\d+)", street):
        return int(ends[1]) >= int(ends[2])
    counted = re.match(r"\d+ (\w+)", street)
    return counted is not None and lexicon.consists_of("street.counted", counted[1])


def _is_proper(written: str, form: str) -> bool:
    """Whether a street is capitalised as a name, unlike "5 minutes down the road"."""
    words = re.findall(r"(?<![\w'’])[^\W\d_]+", written)
    capitals = [not word[0].islower() for word in words]
    if form == "numbered":
        return all(
            c or w in ("of", "de", "la", "the") for c, w in zip(capitals[:-1], words, strict=False)
        ) and any(capitals)
    return form == "box" or (capitals[0] if form == "compound" else any(capitals))


@cache
def _grammar(lexicon: Lexicon) -> tuple[re.Pattern[str], re.Pattern[str]]:
    after, before, ending, box, route, unit = (
        lexicon.expression(topic) for topic in (*STREET_WORDS, "street.unit")
    )
    numbered_road = rf"(?:{_WORD} ){{0,3}}{route}\.?[ -]\d{{1,4}}[a-z]?\b(?![-.:]\d)(?: {after})?"
    english = rf"{numbered_road}|(?:{_WORD} ){{1,4}}(?:\d\d? )?{after}|broadway"
    compass = rf"\.? {_COMPASS}(?= ?(?:[,|#•]|$|{unit}))"
    date = rf"(?:d[eu]l? )?\d\d?(?:\.|er)? (?:de )?{_NAME}"  # many streets are named after one
    name = rf"(?:{date}|{_NAME})(?: {_NAME}){{0,5}}?"
    long_name = rf"{date}(?: 1[89]\d\d\b)?|{_NAME}(?: {_NAME}){{0,5}}"
    house = rf"(?:{_NUMBER_SIGN} ?)?(?:(?!\d{{5}}|{_HOURS}){_HOUSE}|s/n)"
    next_street = rf"\d+(?: bis| ter)? {before} "  # "ZAC du Port, 4 rue Haute"
    crossing = r"\d{1,3} ?[a-z]?(?: sur| bis)?"
    bare = "|".join(fold(word).lstrip("*") for word in lexicon.words("street.ending"))
    lead = rf"(?:^|(?<=[,:|·•] )){lexicon.expression('street.lead')} "
    first_words = rf"(?:{lead})?(?:{_NAME} (?=(?:{bare})\b)|(?:{_NAME}-){{1,3}})|{lead}"
    forms = {
        "numbered": rf"(?:[nsew]\d{{1,4}} ?[nsew])?{_HOUSE},? (?:{english})(?:{compass})?",
        "french": rf"{_HOUSE}(?: bis| ter)?,? {before}\.? (?:{long_name})",
        "grid": rf"{before}\.? ?{crossing} ?{_NUMBER_SIGN} ?{crossing} ?[-–] ?\d+",
        "named": rf"(?:{before}\.? |c/ ?){name}(?:,(?! {next_street}))? {house}",
        "compound": rf"(?:{first_words})?{ending}[.,]? ?(?!\d{{4}}){_HOUSE}",
        "box": rf"{box}[ .:#]{{0,3}}\d{{1,6}}",
    }
    streets = "|".join(f"(?P<{form}>{pattern})" for form, pattern in forms.items())
    code = r"#? ?[a-z]{0,2}-?\d[\w-]{0,7}|[a-z]\b"
    part = rf"{unit}\.? ?(?:{code})|# ?\w[\w-]{{0,6}}|\d\d?(?:st|nd|rd|th) {unit}"
    street = re.compile(rf"(?<![\w$€£])(?<!\d[.,:])(?<!\w-)(?:{streets})")
    return street, re.compile(rf"\.?[ ,|]{{1,3}}(?:{part})")

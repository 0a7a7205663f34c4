"""The postcode and town of an address."""

import re
from typing import NamedTuple

from ...language.lexicon import Lexicon
from ...language.text import PLAIN_HYPHENS

_US_STATES = (
    "AL|AK|AZ|AR|CA|CO|CT|DE|DC|FL|GA|HI|ID|IL|IN|IA|KS|KY|LA|ME|MD|MA|MI|MN|MS|MO|MT|NE|NV|NH|NJ"
    "|NM|NY|NC|ND|OH|OK|OR|PA|PR|RI|SC|SD|TN|TX|UT|VT|VA|WA|WV|WI|WY"
)
_UK_AREAS = (
    "A[BL]|B[ABDHLNRST]?|C[ABFHMORTVW]|D[ADEGHLNTY]|E[CHNX]?|F[KY]|G[LUY]?|H[ADGPRSUX]|I[GMPV]|JE"
    "|K[ATWY]|L[ADELNSU]?|M[EKL]?|N[EGNPRW]?|O[LX]|P[AEHLOR]|R[GHM]|S[AEGKLMNOPRSTWY]?|T[ADFNQRSW]"
    "|UB|W[ACDFNRSV]?|YO|ZE"
)
POSTCODES = {
    "US": re.compile(rf"\b(?:{_US_STATES})\.?,? {{1,2}}(\d{{5}}(?:-\d{{4}})?)\b"),
    "CA": re.compile(r"(?:\b[A-Z]{2},? )?\b([A-Z]\d[A-Z][ -]?\d[A-Z]\d)\b"),
    "GB": re.compile(rf"\b((?:{_UK_AREAS})\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{{2}})\b"),
    "AU": re.compile(r"\b(?:NSW|VIC|QLD|SA|WA|TAS|ACT|NT),? (\d{4})\b"),
    "BR": re.compile(r"(?:\b[A-Z]{2}[ ,–-]{1,3})?(?:CEP:? )?\b(\d{5}-\d{3})\b(?![ .-]?\d)"),
    "IE": re.compile(r"\b([AC-FHKNPRTV-Y]\d[\dW] (?=\d*[A-Z])[\dAC-FHKNPRTV-Y]{4})\b"),
}
"""Postcodes that follow the town, and whose form names their country."""
_POSTCODE_SIGN = re.compile(
    r"\d(?:\d[\d-] ?\d{1,4}(?![-.:]?\d)|\d{4}-\d|[A-Z]{2}\b|[A-Z][ -]?\d|[\dW] [A-Z\d]{4})"
)
"""What every postcode holds."""
_TOWN_WORD = r"[^\W\d_a-z][^\W\d_]{1,30}"
_TOWN_JOINT = r"[ -](?:[a-z]{1,3}[ -]){0,2}|-[a-z]{4,5}-"
_SHORTENED = r"[^\W\d_a-z][^\W\d_]{1,2}\."
"""Such as "St.". After a longer word, a full stop ends the sentence."""
_TOWN = rf"(?:{_SHORTENED}|{_TOWN_WORD})(?:(?:{_TOWN_JOINT}){_TOWN_WORD}){{0,3}}"
_CODE = r"\d{4} ?[A-Z]{2}|\d{4,5}-\d{3}|\d\d-\d{3}|\d{3} \d\d|\d{4,5}"
_CODE_THEN_TOWN = re.compile(rf"(?<![\w.-])(?:[A-Z]{{1,2}}-)?({_CODE})[ ,–-]{{1,3}}({_TOWN})")
_REGION = re.compile(r"(?!CEP)[A-Z]{2,3}\b")
_BOX_NUMBER = re.compile(r"\.? ?\d+")
_LATE_CODE = r"\d{5}(?:-\d{4})?|\d{3} ?\d{3}|\d{4}"
_TOWN_THEN_CODE = re.compile(rf"({_TOWN})(?:,? {_TOWN})?[ ,–-]{{1,3}}({_LATE_CODE})\b(?![ .-]?\d)")


class Locality(NamedTuple):
    postal_code: str
    city: str
    country: str
    start: int
    end: int
    code_first: bool = False
    region: str = ""
    """The code of a state or province."""


def has_sure_postcode(text: str) -> bool:
    """Whether the text holds a postcode that its form alone gives away."""
    return bool(_POSTCODE_SIGN.search(text)) and any(c.search(text) for c in POSTCODES.values())


def find_locality(text: str, lexicon: Lexicon) -> Locality | None:
    """The postcode and town at the start of what follows a street."""
    text = text.translate(PLAIN_HYPHENS)
    if not _POSTCODE_SIGN.search(text):
        return None
    for topic in ("street.box", "street.sorting_code"):  # their numbers look like postcodes
        if (box := lexicon.find(topic, text)) and (number := _BOX_NUMBER.match(text, box.end())):
            text = text[: box.start()].ljust(number.end()) + text[number.end() :]
    found = []
    if match := _CODE_THEN_TOWN.search(text):
        found.append(Locality(match[1], match[2], "", *match.span(), code_first=True))
    if match := _TOWN_THEN_CODE.search(text):
        found.append(Locality(match[2], match[1], "", *match.span()))
    first = min(found, key=lambda locality: locality.start, default=None)
    codes = [(code, land) for land, form in POSTCODES.items() if (code := form.search(text))]
    for code, country in sorted(codes, key=lambda found: found[0].start()):
        # One that stands lines below a town with a long postcode is another address's.
        if not (first and len(first.postal_code) > 4 and "\n" in text[first.end : code.start()]):
            town, region = _town_before(text[: code.start()], lexicon), _REGION.match(code[0])
            state = region[0] if region else ""
            return Locality(code[1], town, country, *code.span(), region=state)
    return first


def _town_before(text: str, lexicon: Lexicon) -> str:
    """A district comes before the town, and a county or a province after it."""
    places = (place.strip(" .") for place in re.split(r"[,\n|•·/()]| [-–] ", text))
    names = [re.sub(r" \d\d?$", "", place) for place in places]  # "Dublin 2"
    towns = [name for name in names if re.fullmatch(_TOWN, name)]
    regions = [town for town in towns[1:] if lexicon.mentions("street.region", town)]
    return next((town for town in reversed(towns) if town not in regions), "")

"""Which lines can be the name of an offer."""

import re
from enum import IntEnum

from ...core.document import BlockKind, Region
from ...language.money import find_money
from ...language.text import fold
from ..reading import class_names
from . import words
from .layout import Layout, Line
from .mentions import PriceMention

MAX_NAME_LENGTH = 150
_MAX_PLAIN_WORDS = 7
_MAX_LINE_WORDS = 12
_FRAME = (Region.HEADER, Region.FOOTER)
_LEADER = " \t.:：…·•|_-–—=*→"
_CLAUSE = re.compile(r"[。「]|[はがをに]$|、.{0,4}$")
_QUANTITY = re.compile(r"\d+ ?(?:[x×] ?\d|min\b|h\b)")
_NUMBERED = re.compile(r"\d\W?(?:on|x|×|:)\W?\d|^\W*\d[\d\W]*$|[^\W\d]\d")
_ABBREVIATED = re.compile(r"\d[\d\W]*[A-Za-z]{1,2}[\d\W]*")  # "350 Gr", "5 x 10"
_RATING = re.compile(r"[1-5][.,]\d+\D{1,8}5\b")  # "4.5 out of 5"
_BRACKETED = re.compile(r"\([^()]*\)")
_SENTENCE = re.compile(r"[a-zà-ÿ]{4}[.!?] +[A-ZÀ-Þ]|[!?]")


class Strength(IntEnum):
    NONE = 0
    PLAIN = 1
    BOLD = 2
    LINKED = 3
    NAMED = 4
    """The page's code calls it a name or a title."""
    HEADING = 5


def strength_of(layout: Layout, line: Line) -> Strength:
    """For a line that holds no amount."""
    text = line.text
    if not 1 < len(text) <= MAX_NAME_LENGTH or not words.has_letters(text) or is_label(text):
        return Strength.NONE
    if _is_detail(text):
        return Strength.NONE
    own = layout.around(line.node)
    hints = layout.hints(own)
    if line.is_heading:
        return Strength.NONE if words.stock_word(text) else Strength.HEADING
    is_furniture = line.block.region in _FRAME or class_names.NO_NAME.search(layout.hints(own[:2]))
    if is_furniture or words.stock_word(text):
        return Strength.NONE
    elements = {layout.nodes[node].tag for node in own}
    if (class_names.NAME.search(hints) or "caption" in elements) and not text.endswith("."):
        return Strength.NAMED
    if class_names.EYEBROW.search(hints):
        return Strength.PLAIN
    if _is_size_of_plan(layout, line):
        return Strength.PLAIN
    is_action = words.starts_with(text, "action", "buy") and " " in text
    if is_action or elements & {"button", "option"} or words.is_terms(text) or text.endswith("."):
        return Strength.NONE
    if text.split()[-1].islower() and words.ends_with(text, "link", "price"):
        return Strength.NONE
    if layout.link_of(line.node):
        return Strength.LINKED
    if elements & {"b", "strong", "dt", "th"} or class_names.BOLD.search(hints):
        return Strength.BOLD
    is_feature = line.block.kind is BlockKind.ITEM and "li" in elements
    is_pair = len(layout.extent(layout.nodes[own[-1]].parent)) == 2 if own else False
    count = sum(map(words.has_letters, text.split()))
    is_short = count <= (_MAX_LINE_WORDS if is_pair else _MAX_PLAIN_WORDS) and not text[0].islower()
    return Strength.PLAIN if is_short and not is_feature else Strength.NONE


def _is_detail(text: str) -> bool:
    """Such as "Colour: Red", "Cost: Free", a rating and a remark in brackets."""
    if _BRACKETED.fullmatch(text):
        return True
    label, _, value = text.partition(": ")
    is_labelled = value and words.is_one_of(label, "sku", "price")
    is_labelled = is_labelled or (words.mentions(label, "condition") and words.is_terms(value))
    return bool((value and is_labelled) or words.is_one_of(label, "option") or _RATING.match(text))


def _is_size_of_plan(layout: Layout, line: Line) -> bool:
    """A size is a condition on a menu, but a name above a price per month."""
    below = " ".join(x.text for x in layout.lines[line.number + 1 : line.number + 3])
    is_size = line.text.istitle() and words.is_one_of(line.text, "condition", "unit")
    return is_size and words.mentions(below[:40], "period.month", "period.year")


def name_on(layout: Layout, line: Line) -> str:
    """The line without a closing badge, footnote mark or list of allergens."""
    if name := run_in_name(layout, line):
        return name
    for span in sorted(line.spans):
        if span.start > 0 and span.end == len(line.text):
            is_badge = words.is_one_of(line.text[span.start :], "badge")
            if is_badge or (layout.nodes[span.node].tag == "sup" and line.text[-1] not in "®™"):
                return line.text[: span.start].strip()
    return line.text.rstrip("*†:-– ") or line.text


def run_in_name(layout: Layout, line: Line) -> str:
    """The name that a description opens with: "**Yearly care.** We come out twice…"."""
    ends = [s.end for s in line.spans if s.start == 0 and _sets_apart(layout, s.node)]
    end = min(ends, default=0)
    is_closed = line.text[:end].endswith(".") or line.text[end:].startswith((".", " – ", " — "))
    name = _trimmed(line.text[:end])
    is_name = is_closed and end < len(line.text) and len(name.split()) <= _MAX_PLAIN_WORDS
    return name if is_name else ""


def name_in_cell(layout: Layout, line: Line) -> str:
    """A button in a cell names nothing."""
    own = layout.around(line.node_at(0, 1))
    is_control = any(layout.nodes[node].tag in ("a", "button") for node in own)
    if is_control and words.starts_with(line.text, "action", "buy"):
        return ""
    return name_on(layout, line)


def is_label(text: str) -> bool:
    """A word such as "Price" or "Most popular", which stands where a name might."""
    starts_as_terms = text.startswith("/") or (text[0].islower() and words.is_terms(text))
    return starts_as_terms or (
        len(text) < 40 and not words.other_words(text, *words.LABELS, "badge")
    )


def is_sentence(text: str) -> bool:
    is_closed = text.endswith(tuple(".!?")) and not words.ends_with(text, "minutes", "unit")
    return len(text.split()) > _MAX_LINE_WORDS or (is_closed and text.count(" ") > 1)


def is_fragment(text: str) -> bool:
    """Whether the text is a piece of a sentence, such as "The" or "Two nights for"."""
    last = text.rpartition(" ")[2]
    is_cut_off = last.islower() and last != text and words.is_one_of(last, "link", "former", "for")
    is_empty = not words.other_words(text, "article", "link") and not _NUMBERED.search(text)
    is_letter = len(text) < 2 and text.isascii()
    return is_cut_off or is_empty or is_letter or bool(_CLAUSE.search(text))


def is_no_name(text: str) -> bool:
    """Whether the text cannot name an offer, wherever it stands."""
    is_general = words.is_one_of(text, "general", "action", "buy", "pricing", "menu", "specs")
    label, _, rest = text.partition(" ")
    is_basis = words.is_one_of(label, "pricing") and words.starts_with(rest, "per")
    is_general = is_general or words.ends_with(text, "page_part")
    return is_general or is_basis or is_fragment(text) or any(find_money(text))


def names_more(heading: str) -> bool:
    """True for "Beach house rates", and false for "Our rates" and for a slogan."""
    terms = (topic for topic in words.TERMS if topic != "unit")  # "Room rates"
    others = words.other_words(heading, "pricing", "article", "general", *terms)
    return bool(others) and not heading.endswith((".", "!", "?"))


def is_measure(name: str) -> bool:
    """True for "90 minute session", "Up to 6 people", "Adults" and "7:00–10:00"."""
    if words.is_schedule(name):
        return True
    if not re.search(r"\d", name):
        is_room = words.label("unit", name) == "room"
        return words.is_terms(name) and words.mentions(name, "condition") and not is_room
    others = words.other_words(name, *words.TERMS, "link", "aside", "and_up", "minutes", "article")
    return not others or bool(_ABBREVIATED.fullmatch(name))


def reads_as_prose(text: str) -> bool:
    """Whether the text is more likely a headline, a call to act or a sentence than a name."""
    unbracketed = _BRACKETED.sub("", text).rstrip()
    return (
        len(unbracketed.split()) > _MAX_PLAIN_WORDS
        or is_sentence(unbracketed)
        or text.endswith("!")
        or words.mentions(text, "we_or_you", "is")
        or words.starts_with(text, "action", "general")
    )


def stands_alone(mention: PriceMention) -> bool:
    """Nothing names this amount on its own line, and no sentence runs through it."""
    before = mention.before.strip()
    is_labelled = words.starts_with(before, "price") or _QUANTITY.match(before)
    extra = words.other_words(
        _QUANTITY.sub("", before),
        *words.TERMS,
        "about",
        "buy",
        *["link"] * bool(is_labelled or before[:1].islower()),
    )
    allowed = 3 if words.starts_with(before, "pricing") and before.endswith(":") else 0
    return (len(extra) <= allowed or words.is_season(before.strip(" :–-"))) and _ends_soon(mention)


def _ends_soon(mention: PriceMention) -> bool:
    after = mention.after.strip()
    others = words.other_words(
        after.partition(", ")[0], *words.TERMS, "link", "and_up", "aside", "free", "stock", "buy"
    )
    runs_on = after[:1].isalpha() and len(others) > (2 if mention.node == mention.line.node else 4)
    return len(after) <= 90 and not runs_on


def name_before(layout: Layout, mention: PriceMention) -> tuple[str, int]:
    """The name that a price list's line starts with, and the element that holds it."""
    text, line = mention.before, mention.line
    if (
        mention.is_bracketed
        or not _ends_soon(mention)
        or mention.after.strip() == "."
        or text.endswith("~")
    ):
        return "", -1
    leading = [s for s in line.spans if s.start == 0 and 2 < s.end <= len(text.rstrip()) + 1]
    marked = [s for s in leading if _sets_apart(layout, s.node) and not is_label(text[: s.end])]
    inner = (s for s in line.spans if s.start and s.end - s.start > 2 and s.end <= len(text))
    named = [span for span in inner if class_names.NAME.search(layout.hints([span.node]))]
    if len(named) == 1 and not any(class_names.NAME.search(layout.hints([s.node])) for s in marked):
        return _trimmed(text[named[0].start : named[0].end]), named[0].node  # after a tag
    if marked:
        span = min(marked, key=lambda span: span.end)
        if words.mentions(text[span.end :], "average", "about"):
            return "", -1
        if not re.match(r" [a-zà-ÿ]+ $", text[span.end :]) or words.is_terms(text[span.end :]):
            name = _trimmed(text[: span.end])
            return (name if len(name) <= MAX_NAME_LENGTH else ""), span.node
    is_set_off = mention.node != line.node and not line.text.endswith(".")
    is_set_off = is_set_off or text.rstrip()[-1:] in _LEADER
    if _SENTENCE.search(text) or words.ends_with(text.rpartition(" ")[0][-20:], "costs"):
        return "", -1
    if line.is_heading and not mention.after.strip() and _ends_in_for(text):
        text = text.rstrip().rpartition(" ")[0]  # "Refresher course for £425"
    is_open = words.ends_with(text, "link") and not words.ends_with(text, "from", "former")
    if is_open and text.split()[-1].islower() and not mention.money.max_amount:
        return "", -1
    name = _trimmed(re.sub(r"(?<=:) [a-z]{2,4} $", "", text))  # the "de" of "de 500 à 700 €"
    if len(name.split()) > _MAX_PLAIN_WORDS:
        name = re.split(r" [-–—] |: | \(", name)[0]
    limit = _MAX_LINE_WORDS if is_set_off or line.node < 0 else _MAX_PLAIN_WORDS
    is_name = 0 < len(name.split()) <= limit and words.has_letters(name)
    is_name = is_name and (not name[0].islower() or (text.endswith(": ") and " " not in name))
    is_action = words.starts_with(name, "action", "buy") and not line.is_heading
    return (name, line.node) if is_name and not is_action else ("", -1)


def _ends_in_for(text: str) -> bool:
    return words.ends_with(text, "for") and not words.ends_with(text, "from")  # "starting at"


def _sets_apart(layout: Layout, node: int) -> bool:
    is_named = class_names.NAME.search(layout.hints([node]))
    return bool(is_named) or layout.nodes[node].tag in ("a", "b", "strong")


def _trimmed(text: str) -> str:
    """Without a list's numbering, a leading label, dot leaders and a closing "from"."""
    name = re.sub(r"^\d{1,3}[a-z]?[.)] ", "", text.strip(_LEADER))
    label, colon, rest = name.partition(": ")
    name = rest if colon and label and is_label(label) else name
    for found in reversed(list(words.pattern("from", "price", "former").finditer(fold(name)))):
        is_closing = found.end() == len(name) and found.start() > 0
        is_set_off = name[: found.start()].rstrip()[-1:] in _LEADER
        if is_closing and (is_set_off or words.is_one_of(found[0], "from", "former")):
            name = name[: found.start()].rstrip(_LEADER + ",")
    return name

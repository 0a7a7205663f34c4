"""The places that a page lists, each with its name and the lines that are about it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...core.claims import Claim, Method, Subject
from ...core.document import BlockKind
from ..page.claim_writer import ClaimWriter
from .addresses import Address, count_places
from .page import CompanyLine, CompanyPage
from .phone_numbers import phone_key
from .phones import ShownPhone

_LINES_ABOVE = 8
_LINES_BELOW = 24
_LONGEST_NAME = 60
_NO_NAME = re.compile(r"^\W|\d{3}|\d:\d|@|[.!?]$")
_LABELS = ("company.address", "company.number", "hours.heading", "page.contact")


class Branch(NamedTuple):
    place: Subject
    name: CompanyLine | None
    lines: range


def find_branches(page: CompanyPage, addresses: list[Address]) -> list[Branch]:
    """The places in the page's content, else in its frame. Empty unless there are several."""
    for framed in (False, True):
        listed = [a for a in addresses if not a.doubt and page.in_frame(a.line.block) == framed]
        firsts = {address.line.number: address for address in reversed(listed)}
        if count_places(firsts.values()) > 1:
            return _branches(page, [firsts[number] for number in sorted(firsts)])
    return []


def branch_claims(
    page: CompanyPage, branches: list[Branch], phones: list[ShownPhone]
) -> Iterator[Claim]:
    """Each named branch's name and phones. Without a name, its lines have no clear start."""
    for place, name, lines in branches:
        if name:
            branch = ClaimWriter(page.document.url, place, Method.LABELLED)
            yield from branch.says("name", name.text.rstrip(" *:"), name.text)
            for phone, quote, line, doubt in phones:
                if line and line.number in lines and not doubt:
                    yield from branch.says("phones", phone.number, quote, phone_key(phone.number))


def _branches(page: CompanyPage, listed: list[Address]) -> list[Branch]:
    floors = [-1, *(address.line.number for address in listed[:-1])]
    above = [_lines_above(page, a, floor) for a, floor in zip(listed, floors, strict=True)]
    headings = [next((x for x in lines if _is_heading(x)), None) for lines in above]
    nearest = [lines[0] if lines else None for lines in above]
    names = next(filter(_name_each, (headings, nearest)), [None] * len(listed))
    starts = [(name or address.line).number for name, address in zip(names, listed, strict=True)]
    # The last branch ends as the others do, not with the page.
    longest = max(end - start for start, end in pairwise(starts))
    ends = [*starts[1:], starts[-1] + longest + 1]
    return [
        Branch(address.place, name, range(start, _end(page, address, name, end)))
        for address, name, start, end in zip(listed, names, starts, ends, strict=True)
    ]


def _lines_above(page: CompanyPage, address: Address, floor: int) -> list[CompanyLine]:
    """The lines that could name an address, nearest first."""
    return [
        line
        for line in reversed(page.before(address.line, _LINES_ABOVE))
        if line.number > floor
        and len(line.text) <= _LONGEST_NAME
        and not _NO_NAME.search(line.text)
        and not any(page.lexicon.consists_of(label, line.text.strip(" :")) for label in _LABELS)
        and (_is_heading(line) or line.number >= address.line.number - 2)
    ]


def _name_each(names: list[CompanyLine | None]) -> bool:
    return len({name.text for name in names if name}) == len(names)


def _end(page: CompanyPage, address: Address, name: CompanyLine | None, latest: int) -> int:
    """Where a branch's lines end: at a heading of its own rank, a new region, or `latest`."""
    level = name.block.level if name and _is_heading(name) else 2
    for line in page.after(address.line, _LINES_BELOW):
        is_next_part = _is_heading(line) and line.block.level <= level
        if is_next_part or line.block.region is not address.line.block.region:
            return min(line.number, latest)
    return min(address.line.number + _LINES_BELOW, latest)


def _is_heading(line: CompanyLine) -> bool:
    return line.block.kind is BlockKind.HEADING

"""A program that follows the docs of one release works with every later one.

public_surface.txt lists the commands, routes, tools and Python calls that released docs show.
Additions need no edit of it. At a release, run this file with `PIN_SURFACE=1` to add them.
Delete a line only for a break that CHANGELOG.md explains.
"""

import os
from itertools import groupby
from pathlib import Path

import pytest

from support.surface import NEEDS, documented, surface

PINNED = Path(__file__).with_name("public_surface.txt")


def read_pinned():
    pairs, place = set(), ""
    for line in PINNED.read_text("utf-8").splitlines():
        if line.startswith(" "):
            pairs.add((place, line.strip()))
        else:
            place = line
    return pairs


def write_pinned(pairs):
    with PINNED.open("w", encoding="utf-8") as file:
        for place, own in groupby(sorted(pairs), key=lambda pair: pair[0]):
            print(place, *(line for _, line in own), sep="\n  ", file=file)


def new_demands(pinned, current):
    places = {place for place, _ in pinned}
    return {(at, line) for at, line in current - pinned if at in places and line.startswith(NEEDS)}


@pytest.fixture(scope="module")
def current(demo):
    found, pinned = surface(demo), read_pinned()
    if os.environ.get("PIN_SURFACE"):
        write_pinned(pinned | (documented(found) - new_demands(pinned, found)))
    return found


def test_nothing_is_removed_or_renamed(current):
    assert [pair for pair in sorted(read_pinned() - current) if not pair[1].startswith(NEEDS)] == []


def test_no_old_call_needs_a_new_argument(current):
    assert sorted(new_demands(read_pinned(), current)) == []

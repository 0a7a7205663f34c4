"""Finding the title that names each cluster of amounts."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection
from functools import cache
from itertools import dropwhile, filterfalse, islice, pairwise

from ...core.page import PageType
from ..page.names import type_by_path
from .card import MAX_CARD_LINES, Card
from .layout import Layout, Line
from .mentions import Mentions, PriceMention
from .names import Strength, is_label, name_on, run_in_name, strength_of

MAX_GAP = 3
_LOOK_BACK = 30
_SHORT_NAME = 30


def named_cards(
    layout: Layout, mentions: Mentions, clusters: list[list[PriceMention]]
) -> list[Card]:
    """A title that several cards share, such as "Highlights", gives way to one that each has."""
    naming = _Naming(layout, mentions, clusters)
    cards = naming.cards_titled_below() or naming.cards()
    priced = {(card.title.text, card.mentions[0].money.amount) for card in cards}
    shared = {text for text, count in Counter(text for text, _ in priced).items() if count > 1}
    if not shared:
        return cards
    renamed = _Naming(layout, mentions, clusters, shared).cards()
    titles = {card.title for card in cards}
    new = [card for card in renamed if card.title not in titles]
    is_clear = all(card.box >= 0 and card.strength >= Strength.NAMED for card in new)
    is_better = len({card.name for card in renamed}) >= len(cards)
    return renamed if is_clear and is_better else cards


class _Naming:
    def __init__(
        self,
        layout: Layout,
        mentions: Mentions,
        clusters: list[list[PriceMention]],
        labels: Collection[str] = (),
    ) -> None:
        self.layout, self.clusters = layout, clusters
        self.starts = [cluster[0].line.number for cluster in clusters]
        self.strength = cache(
            lambda line: (
                Strength.NONE
                if line.number in mentions or line.text in labels
                else strength_of(layout, line)
            )
        )

    def cards(self) -> list[Card]:
        cards: list[Card] = []
        for number, cluster in enumerate(self.clusters):
            boxes = self.boxes(cluster)
            title = self.title_in(boxes, cluster[0].line)
            if cards and self.continues(cards[-1], cluster, title):
                cards[-1].mentions += cluster
                cards[-1].box = self.layout.common(cards[-1].title.node, cluster[0].node)
            elif name := title or self.title_above(number):
                box = self.box_of(title, boxes) if title else -1
                link = self.layout.link_of(name.node) or self.product_link(box)
                text = self.whole_name(name)
                cards.append(Card(text, name, list(cluster), box, self.strength(name), link))
        return cards

    def cards_titled_below(self) -> list[Card]:
        """Where a like title follows every price, and none comes before the first."""
        lines, ends = self.layout.lines, (cluster[-1].line.number + 1 for cluster in self.clusters)
        titles = [lines[end] for end in ends if end < len(lines)]
        if len(titles) < max(2, len(self.clusters)) or self.boxed_title(self.clusters[0]):
            return []
        styles = {(style_of(self.layout, title), self.strength(title)) for title in titles}
        style, strength = styles.pop()
        above = lines[max(0, self.starts[0] - _LOOK_BACK) : self.starts[0]]
        if styles or strength < Strength.BOLD or style in (style_of(self.layout, x) for x in above):
            return []
        named = zip(titles, self.clusters, strict=True)
        return [Card(name_on(self.layout, t), t, list(c), strength=strength) for t, c in named]

    def boxed_title(self, cluster: list[PriceMention]) -> Line | None:
        return self.title_in(self.boxes(cluster), cluster[0].line)

    def whole_name(self, title: Line) -> str:
        """A designer may break one heading into two lines, or into two of the same class."""
        layout, name = self.layout, name_on(self.layout, title)
        above = layout.lines[title.number - 1]
        if not (title.number and title.is_heading and above.is_heading and self.strength(above)):
            return name
        one, other = (layout.nodes[line.block.node] for line in (above, title))
        is_same = above.block is title.block
        is_half = is_same or (one[:3] == other[:3] and bool(one.hints))
        both = f"{above.text} {name}"
        if is_half and (len(both) < _SHORT_NAME or (is_same and name.endswith("."))):
            return both
        return name_on(layout, above) if is_same else name

    def product_link(self, box: int) -> str:
        """Some tiles link only their picture or their button."""
        links = self.layout.links_in(box) if box >= 0 else ()
        products = list(islice((x for x in links if type_by_path(x) is PageType.PRODUCT), 2))
        return products[0] if len(products) == 1 else ""

    def count(self, node: int) -> int:
        extent = self.layout.extent(node)
        return bisect_left(self.starts, extent.stop) - bisect_left(self.starts, extent.start)

    def boxes(self, cluster: list[PriceMention]) -> list[int]:
        """The elements that hold this cluster and no other, innermost first."""
        node = self.layout.common(cluster[0].line.node, cluster[-1].line.node)
        return [n for n in self.layout.around(node, MAX_CARD_LINES) if self.count(n) == 1]

    def box_of(self, title: Line, boxes: list[int]) -> int:
        """The largest box that stops short of a neighbour with no price."""
        holding = [box for box in boxes if title.number in self.layout.extent(box)]
        style = style_of(self.layout, title)
        for inner, outer in pairwise(holding):
            added = (
                x for x in self.layout.lines_in(outer) if x.number not in self.layout.extent(inner)
            )
            if any(style_of(self.layout, x) == style and self.strength(x) for x in added):
                return inner
        return holding[-1]

    def title_in(self, boxes: list[int], price: Line) -> Line | None:
        if price.number and run_in_name(self.layout, self.layout.lines[price.number - 1]):
            boxes = [box for box in boxes if len(self.layout.extent(box)) <= MAX_GAP]
        plain, is_foreign = None, self.in_other_tile(boxes)
        for box in boxes:
            lines = self.layout.lines_in(box)
            above = [x for x in lines if x.number < price.number and self.strength(x)]
            above = list(filterfalse(is_foreign, above))
            if plain and self.has_peer(plain, box):
                break
            if best := max(above, key=self.prominence, default=None):
                if self.strength(best) >= Strength.LINKED:
                    return self.nearest_section(best, above)
                if not plain or len(lines) < _LOOK_BACK:
                    plain = best
        below = self.title_below(boxes[-1], price) if boxes else None
        is_next = below and below.is_heading and below.number == price.number + 1
        return below if is_next or not plain else plain

    def title_below(self, box: int, price: Line) -> Line | None:
        lines = self.layout.lines_in(box)
        below = [x for x in lines[:8] if x.number > price.number and self.strength(x)]
        best = max(below, key=self.prominence, default=None)
        if not best or (best.is_heading or self.layout.link_of(best.node)):
            return best
        is_caption = lines[0] is price and (len(lines) == 2 or price.is_heading)
        return best if is_caption and self.is_one_of_tiles(box) else None

    def is_one_of_tiles(self, box: int) -> bool:
        """Whether the boxes around this one are all of one size, with no title between them."""
        beside = self.layout.children[self.layout.nodes[box].parent][:_LOOK_BACK]
        beside = list(dropwhile(lambda node: len(self.layout.extent(node)) < 2, beside))
        sizes = [len(extent) for extent in map(self.layout.extent, beside) if extent]
        return len(sizes) > 1 and len(set(sizes)) == 1

    def has_peer(self, title: Line, box: int) -> bool:
        """Whether the box holds the title's card and also a twin of it, which has no price."""
        nodes = self.layout.nodes

        def place(line: Line) -> tuple[int, tuple[str, str]]:
            inner = (n for n in self.layout.ancestors(line.node) if nodes[n].parent == box)
            return next(inner, -1), style_of(self.layout, line)

        own, style = place(title)
        if own < 0 or not nodes[own].hints:
            return False
        others = map(place, self.layout.lines_in(box))
        return any(n != own and s == style and nodes[n][:3] == nodes[own][:3] for n, s in others)

    def nearest_section(self, best: Line, above: list[Line]) -> Line:
        """A heading over several others, or over the page, titles more than this offer."""
        inner = [x for x in above if x.is_heading and x.number > best.number]
        is_wider = best.is_heading and (best.block.level == 1 or len(inner) > 1)
        return inner[-1] if inner and is_wider else best

    def prominence(self, line: Line) -> tuple[int, bool, int, int]:
        strength = self.strength(line)
        is_linked = strength >= Strength.NAMED and bool(self.layout.link_of(line.node))
        rank = -line.block.level if line.is_heading else 0
        # Of equal headings the nearest is meant; of other lines, the first.
        return strength, is_linked, rank, line.number if line.is_heading else -line.number

    def title_above(self, number: int) -> Line | None:
        """Where offers have no boxes of their own, the name is the nearest one above."""
        end = self.starts[number]
        start = self.clusters[number - 1][-1].line.number + 1 if number else 0
        above = self.layout.lines[max(start, end - _LOOK_BACK) : end][::-1]
        above = list(filterfalse(self.in_other_tile(self.boxes(self.clusters[number])), above))
        if above and run_in_name(self.layout, above[0]):
            return above[0]
        near = [x for x in above[:2] if self.strength(x) and "," not in x.text]
        strong = [x for x in above if self.strength(x) >= Strength.BOLD]
        if strong and near and self.is_plain_list(number, strong[0], near[0]):
            return near[0]
        styles = {style_of(self.layout, x) for x in self.before_next(number) if self.strength(x)}
        if strong and style_of(self.layout, strong[0]) in styles:
            return strong[0]  # the next offer has a title like it
        headings = [x for x in strong if self.strength(x) >= Strength.NAMED]
        return next(iter(headings or strong or near), None)

    def in_other_tile(self, boxes: list[int]) -> Callable[[Line], bool]:
        """A tile such as "Price / £180" takes no name from the tile "Downtime / a day"."""
        layout, nodes = self.layout, self.layout.nodes
        tile = next((box for box in boxes if len(layout.extent(box)) > 1), None)
        if tile is None or not nodes[tile].hints:
            return lambda _: False
        size, is_labelled = len(layout.extent(tile)), is_label(layout.lines_in(tile)[0].text)

        def is_twin(node: int) -> bool:
            is_alike = node != tile and nodes[node][:3] == nodes[tile][:3]
            return is_alike and len(layout.extent(node)) == size

        return lambda line: is_labelled and any(map(is_twin, layout.ancestors(line.node)))

    def is_plain_list(self, number: int, strong: Line, near: Line) -> bool:
        """The heading is over several offers if the next has only a plain name like this one."""
        if strong is near or number + 1 == len(self.clusters):
            return False
        between = self.before_next(number)
        strongest = max(map(self.strength, between), default=Strength.NONE)
        return len(between) <= MAX_GAP and strongest is Strength.PLAIN

    def before_next(self, number: int) -> list[Line]:
        """The lines between a cluster and the one after it."""
        start = self.clusters[number][-1].line.number + 1
        return self.layout.lines[start : min(self.starts[number + 1 : number + 2] or [start])]

    def continues(self, card: Card, cluster: list[PriceMention], title: Line | None) -> bool:
        """Whether these amounts are further prices of the offer before them."""
        if title and (card.box >= 0 or is_styled_like(self.layout, title, card)):
            return False
        shared = self.layout.common(card.title.node, cluster[0].line.node)
        between = self.layout.lines[card.mentions[-1].line.number + 1 : cluster[0].line.number]
        strongest = max(map(self.strength, between), default=Strength.NONE)
        if shared < 0 or self.count(shared) > 3 or len(between) > _LOOK_BACK:
            return False
        if card.strength >= Strength.NAMED:
            return strongest < card.strength
        return strongest < Strength.HEADING and bool(cluster[0].money.condition or not strongest)


def style_of(layout: Layout, line: Line) -> tuple[str, str]:
    if line.node < 0:  # a PDF has no elements
        return "", ""
    node = layout.nodes[line.node]
    return node.tag, "" if line.is_heading else node.hints.partition(" ")[0]


def is_styled_like(layout: Layout, line: Line, model: Card) -> bool:
    is_alike = style_of(layout, line) == style_of(layout, model.title)
    return is_alike and strength_of(layout, line) is model.strength

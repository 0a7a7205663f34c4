"""What is known about each block of a page, as numbers for the trees to weigh.

None of it depends on the page's language. Changing it means training the trees again.
"""

import re
from collections import Counter
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...core.document import Block, BlockKind, Document, Region
from ...language.text import fold, match_key
from ..page.schema_org import top_items
from ..reading import class_names
from ..reading.outline import Extents

Numbers = NDArray[np.float64]

_TAGS = (
    ("main",),
    ("article",),
    ("form",),
    ("button", "label", "select", "option"),
    ("a",),
    ("figure", "figcaption"),
    ("blockquote",),
    ("header", "footer"),
    ("p",),
    ("td", "dd", "dt"),
)
_MARKUP = (
    {"Article", "BlogPosting", "NewsArticle", "TechArticle"},
    {"Product", "ProductGroup"},
    {"ItemList", "CollectionPage"},
    {"DiscussionForumPosting", "QAPage"},
)
_THREAD_PATH = re.compile(r"forum|thread|topic|discuss|question|communit|/t/|/comments/")
_FAR = 40
_LEVELS = (1, 2, 4)
_SHARES = (0.03, 0.15, 0.5)
_WINDOWS = (2, 8)
_WORD = re.compile(r"\w+")
_SENTENCE_END = re.compile(r"[.!?。！？؟](?:\s|$)")


def found_in(text: str, blocks: list[Block]) -> Numbers:
    """How much of each block is in the text: by runs of four words, or whole if it is shorter."""
    words = _WORD.findall(fold(text))
    runs = set(zip(words, words[1:], words[2:], words[3:], strict=False))
    letters, lines = "".join(words).replace("_", ""), set(map(match_key, text.splitlines()))
    shares = []
    for block in blocks:
        own = _WORD.findall(fold(block.text))
        if len(own) >= 4:
            fours = list(zip(own, own[1:], own[2:], own[3:], strict=False))
            shares.append(sum(four in runs for four in fours) / len(fours))
        else:
            whole = match_key(block.text)
            shares.append(
                bool(whole) and (whole in lines or (len(whole) > 11 and whole in letters))
            )
    return np.array(shares, dtype=float)


class Neighbourhood:
    """Sums over the neighbours of each block, and over the elements around it."""

    def __init__(self, document: Document) -> None:
        extents = Extents(document.blocks, document.nodes)
        self.sizes = np.array([len(block.text) for block in document.blocks], dtype=float)
        starts, ends = np.array(extents.starts), np.array(extents.ends)
        before = np.concatenate([[0], self.sizes.cumsum()])
        held = before[ends] - before[np.minimum(starts, ends)]
        # Wrappers that add nothing are skipped, so that depth means the same on every site.
        wider: list[int] = []
        for number, node in enumerate(document.nodes):
            is_wrapper = node.parent >= 0 and held[node.parent] == held[number]
            wider.append(wider[node.parent] if is_wrapper else max(node.parent, 0))
        up, holders = np.array(wider), np.array([block.node for block in document.blocks])
        self.ranges: list[tuple[NDArray[np.int64], NDArray[np.int64]]] = []
        around = holders
        for level in range(1, max(_LEVELS) + 1):
            around = up[around]
            if level in _LEVELS:
                self.ranges.append((starts[around], ends[around]))
        around = holders
        for share in _SHARES:
            while (is_small := (held[around] < share * before[-1]) & (around > 0)).any():
                around = np.where(is_small, up[around], around)
            self.ranges.append((starts[around], ends[around]))
        index, count = np.arange(len(holders)), len(holders)
        for width in _WINDOWS:
            self.ranges.append((np.maximum(index - width, 0), index))
            self.ranges.append((index + 1, np.minimum(index + 1 + width, count)))

    def sums(self, values: Numbers) -> list[Numbers]:
        before = np.concatenate([[0], values.cumsum()])
        return [before[end] - before[start] for start, end in self.ranges]

    def means(self, values: Numbers) -> list[Numbers]:
        """Weighted by the length of each block."""
        pairs = zip(self.sums(values * self.sizes), self.sums(self.sizes), strict=True)
        return [total / np.maximum(size, 1) for total, size in pairs]


def evidence_of(document: Document, layout: Neighbourhood, article: str) -> Numbers:
    """A row for each block. `article` is what trafilatura takes for the main text."""
    blocks, sizes = document.blocks, layout.sizes
    nearness = _nearness(document)
    in_link = nearness[:, len(class_names.MAIN_CONTENT_FEATURES) + _TAGS.index(("a",))] < _FAR
    linked = np.maximum([_share_in(("a",), block, document) for block in blocks], in_link)
    chosen = found_in(article, blocks)
    is_prose = np.array([bool(_SENTENCE_END.search(b.text)) for b in blocks]) * (sizes > 60)
    prose = is_prose * (1 - linked)
    in_main = np.array([block.region is Region.MAIN for block in blocks], dtype=float)
    on_topic = _on_topic(document)
    columns = [sizes, linked, chosen, prose, on_topic, *_places(document, sizes, chosen, prose)]
    for values in (linked, chosen, prose):
        columns += layout.means(values)
    columns += layout.means(on_topic)[:6]
    counts = layout.sums(np.ones(len(blocks)))
    columns += [size / np.maximum(n, 1) for size, n in zip(layout.sums(sizes), counts, strict=True)]
    for values in (sizes * prose, sizes * chosen):
        columns += [total / max(values.sum(), 1) for total in layout.sums(values)[:6]]
    whole = [np.average(values, weights=sizes) for values in (linked, chosen, prose, in_main)]
    whole += [sizes.sum(), (sizes * chosen).sum(), *_kind_of_page(document, nearness)]
    return np.column_stack([*columns, _own(document), nearness, np.tile(whole, (len(blocks), 1))])


@lru_cache(maxsize=4096)
def _named(tag: str, hints: str) -> tuple[int, ...]:
    """0 for each kind of element that this one is, else `_FAR`."""
    hints = "" if tag in ("html", "body") else hints.replace("_", "-")
    kinds = [
        *(bool(hint.search(hints)) for hint in class_names.MAIN_CONTENT_FEATURES),
        *(tag in tags for tags in _TAGS),
    ]
    return tuple(0 if is_one else _FAR for is_one in kinds)


def _nearness(document: Document) -> Numbers:
    """How many elements up from each block the nearest one of each kind is."""
    steps = np.array([_named(node.tag, node.hints) for node in document.nodes], dtype=float)
    for number, node in enumerate(document.nodes[1:], 1):
        np.minimum(steps[number], steps[node.parent] + 1, out=steps[number])
    return steps[[block.node for block in document.blocks]]


def _share_in(tags: tuple[str, ...], block: Block, document: Document) -> float:
    inside = (s.end - s.start for s in block.spans if document.nodes[s.node].tag in tags)
    return min(sum(inside) / len(block.text), 1)


def _on_topic(document: Document) -> Numbers:
    """The share of the title's longer words that each block repeats."""
    title = {word for word in _WORD.findall(fold(document.heading)) if len(word) > 3}
    shared = [len(title.intersection(_WORD.findall(fold(b.text)))) for b in document.blocks]
    return np.array(shared) / max(len(title), 1)


def _places(document: Document, sizes: Numbers, chosen: Numbers, prose: Numbers) -> list[Numbers]:
    """Where each block stands, and how blocks that are laid out like it fare."""
    blocks = document.blocks
    places = [
        (w.cumsum() - w / 2) / max(w.sum(), 1) for w in (sizes, sizes * chosen, sizes * prose)
    ]
    titles = (n for n, b in enumerate(blocks) if b.kind is BlockKind.HEADING and b.level == 1)
    title = next(titles, 0)
    places += [np.arange(len(blocks), dtype=float) - title, places[0] - places[0][title]]
    under = np.cumsum([block.kind is BlockKind.HEADING for block in blocks])
    alike = np.unique([block.fingerprint >> 32 for block in blocks], return_inverse=True)[1]
    for group in (alike, under):
        size = np.bincount(group, sizes)[group]
        places += [np.bincount(group)[group].astype(float), size / sizes.sum()]
        places += [np.bincount(group, sizes * values)[group] / size for values in (chosen, prose)]
    return places


def _own(document: Document) -> Numbers:
    times, seen = Counter(block.text for block in document.blocks), Counter[str]()
    rows = []
    for block in document.blocks:
        text = block.text
        seen[text] += 1
        rows.append(
            [
                *(block.kind is kind for kind in BlockKind),
                *(block.region is region for region in Region),
                block.level,
                len(block.trail),
                times[text],
                seen[text],
                text[-1] in ".!。",
                text[-1] in "?？؟",
                text[-1] == ":",
                text.endswith(("...", "…", "…]")),
                "©" in text,
                any(sign in text for sign in "$€£¥₹"),
                sum(map(str.isdigit, text)) / len(text),
                sum(map(str.isupper, text)) / len(text),
                _share_in(("b", "strong"), block, document),
                _share_in(("em", "i", "small", "time"), block, document),
            ]
        )
    return np.array(rows, dtype=float)


def _kind_of_page(document: Document, nearness: Numbers) -> list[float]:
    types = {name for item in top_items(document) for name in item.types}
    return [
        *(bool(types & names) for names in _MARKUP),
        document.meta.get("og:type") == "article",
        bool(_THREAD_PATH.search(document.url.lower())),
        np.mean([block.kind is BlockKind.CODE for block in document.blocks]).item(),
        *(
            nearness[
                :,
                len(class_names.MAIN_CONTENT_FEATURES) : len(class_names.MAIN_CONTENT_FEATURES) + 2,
            ]
            < _FAR
        ).mean(axis=0),
    ]

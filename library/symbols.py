"""The names in code that a section defines, such as `json.loads`, `work_mem` or `--clean`."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from ..core.document import Block, BlockKind

NAME = re.compile(r"(?<![\w-])--[^\W_][\w-]*|\w+(?:(?:\.|::|->)\w+)*")
_SEPARATOR = re.compile(r"\.|::|->")
_CODE_SIGNS = re.compile(r"_|^--|[^\W\d](?:\.|::|->)[^\W\d]|[a-z][A-Z]|[A-Z]{2}[a-z]{3}")
_PROTOTYPE = re.compile(r"^(?:[\w*]+ +){1,4}\**(\w+)\((?:[^();]|\([^();]*\))*\);", re.MULTILINE)
_LEAD_IN = re.compile(r"[\d.]+|[A-Z]+|(?i:the|class|struct|enum|function|method|module|type)")
_MAX_TITLE_WORDS = 8
_MAX_NAME_LENGTH = 200


def looks_like_code(name: str) -> bool:
    return bool(_CODE_SIGNS.search(name))


def endings(name: str) -> list[str]:
    """The name in lower case, then without each qualifier: `os.path.join`, `path.join`, `join`."""
    pieces = _SEPARATOR.split(name[-_MAX_NAME_LENGTH:].lower())
    return [".".join(pieces[start:]) for start in range(len(pieces))]


def defined_by(block: Block, is_title: bool) -> Iterator[str]:
    """A title defines what it names, a table what its rows begin with, and code its prototypes."""
    if is_title:
        yield from _in_title(block)
    elif block.kind is BlockKind.CODE:
        yield from _PROTOTYPE.findall(block.text) if ");" in block.text else ()
    for row in block.rows:
        if (name := NAME.match(row[0])) and looks_like_code(name[0]):
            yield name[0]


def _in_title(block: Block) -> Iterator[str]:
    """Of a signature, only what stands before the parameters. An anchor may qualify the name."""
    text = block.text[:_MAX_NAME_LENGTH]
    call = re.search(r"\w\(", text)
    names = NAME.findall(text[: call.start() + 1] if call else re.sub("=.*", "", text))
    if len(names) > _MAX_TITLE_WORDS:
        return
    if block.kind is BlockKind.HEADING and not call:  # "Raising work_mem" only mentions it
        names = list(dropwhile(_LEAD_IN.fullmatch, names)) or names[-1:]
        yield from names if len(names) == 1 else takewhile(looks_like_code, names)
    else:
        yield from names[-1:] if call or len(names) == 1 else filter(looks_like_code, names)
    own = {endings(name)[-1] for name in names}
    for anchor, _ in block.anchors:
        if "." in anchor and NAME.fullmatch(anchor) and endings(anchor)[-1] in own:
            yield anchor

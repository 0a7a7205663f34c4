"""How two pieces of text join where an inline element starts or ends."""

_OPENS_VALUE = "$€£¥₹(¿¡"
_CLOSES = ".,:;!?%)€£"


def are_apart(before: str, after: str, styled_apart: bool) -> bool:
    """Whether two pieces of text that touch at an element's edge are two words.

    Editors and animations also cut single words and numbers into elements, so the letters
    themselves must show a break, or else both pieces must be elements of different kinds.
    """
    last, first = before[-1], after[0]
    if first in _OPENS_VALUE:
        is_suffix = len(after.strip()) == 1 and last.isdigit()
        return (last.isalnum() or last in _CLOSES) and first != "(" and not is_suffix
    if not first.isalnum():
        return False
    if last in _CLOSES:
        is_number = first.isdigit() and (last in "€£" or not before[-2:-1].isalpha())
        return not is_number and (first.isupper() or first.isdigit())
    if not last.isalnum():
        return False
    if last.islower() and first.isupper():
        return len(before) > 1
    if last.isdigit() and first.isdigit():
        return styled_apart and not (before.isdigit() or after.strip().isdigit())
    if last.isdigit() and after[:2].istitle() and after[1:2].islower():
        return True
    return styled_apart and min(len(before), len(after.strip())) > 1

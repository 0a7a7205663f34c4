"""How well one page is made for machines."""

from .shape import Shape


class PageTraits(Shape):
    markup_types: tuple[str, ...] = ()

"""What a model says it found on a page. None of it is believed before it is checked."""

from .shape import Shape


class Finding(Shape):
    field: str
    value: str
    quote: str


class ModelReply(Shape):
    url: str
    request: str
    """The digest of the model's name, its instructions and the page's text."""
    findings: tuple[Finding, ...] = ()

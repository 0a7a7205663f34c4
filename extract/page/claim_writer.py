"""Writing claims without repeating who says them and how."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...core.claims import Claim, Method, Subject
from ...core.values import Value

MAX_QUOTE_LENGTH = 400


@dataclass(frozen=True)
class ClaimWriter:
    """One page, speaking of one subject by one method."""

    url: str
    subject: Subject
    method: Method
    doubt: str = ""
    """A `Doubt` that holds for each claim written."""

    def doubting(self, doubt: str) -> "ClaimWriter":
        """The same writer with this doubt. An empty one changes nothing."""
        return replace(self, doubt=self.doubt or doubt)

    def says(
        self, field: str, value: Value | None, quote: str = "", part: str = "", context: str = ""
    ) -> Iterator[Claim]:
        """A claim, or nothing if the value is unknown. Text is its own quote by default."""
        if value is not None and value != "":
            quote = quote or str(value)
            if len(quote) > MAX_QUOTE_LENGTH:
                quote = quote[:MAX_QUOTE_LENGTH].rsplit(" ", 1)[0]
            yield Claim(
                subject=self.subject,
                field=field,
                part=part,
                value=value,
                method=self.method,
                url=self.url,
                quote=quote,
                context=context,
                doubt=self.doubt,
            )

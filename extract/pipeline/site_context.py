"""Learning what extractors may know about the site as a whole."""

import heapq
from collections import Counter
from collections.abc import Collection

from ...core.document import Document, SiteContext
from ..company.country import country_of
from ..page.policy_pages import superseded
from ..page.view import written_in
from ..reading.packing import PackedDocument
from ..reading.template import learn_template

_SAMPLE_PAGES = 24


def learn_context(home_url: str, pages: Collection[PackedDocument]) -> SiteContext:
    # The pages nearest the root, whatever order they were read in.
    nearest = heapq.nsmallest(
        _SAMPLE_PAGES, pages, key=lambda page: (page.url != home_url, len(page.url), page.url)
    )
    in_order = sorted(pages, key=lambda page: page.url)
    return context_of(home_url, [page.unpack() for page in nearest]).replace(
        template=learn_template(page.fingerprints for page in in_order),
        superseded=superseded([page.url for page in in_order]),
    )


def context_of(home_url: str, sample: list[Document]) -> SiteContext:
    """As much as a few pages show: the language and the country."""
    votes: Counter[str] = Counter()
    for document in sample:
        if language := written_in(document):
            votes[language] += _SAMPLE_PAGES // 2 if document.url == home_url else 1
    language = votes.most_common(1)[0][0] if votes else ""
    country = country_of(home_url, language, sample)
    return SiteContext(url=home_url, language=language, country=country)

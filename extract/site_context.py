"""Learning what extractors may know about the site as a whole."""

from collections import Counter
from collections.abc import Collection

from babel import Locale
from babel.core import get_global

from ..core.document import Document, SiteContext
from ..core.urls import host_of
from .reading.template import learn_template

_GENERIC_SUFFIXES = {"AI", "CC", "CO", "FM", "IO", "LY", "ME", "SH", "TO", "TV", "EU"}


def learn_context(home_url: str, documents: Collection[Document]) -> SiteContext:
    declared = Counter(document.language for document in documents if document.language)
    tag = declared.most_common(1)[0][0] if declared else ""
    language, _, region = tag.partition("-")
    return SiteContext(
        url=home_url,
        language=language,
        country=_country(host_of(home_url), language, region.upper()),
        template=learn_template(documents),
    )


def _country(host: str, language: str, region: str) -> str:
    countries = Locale("en").territories
    suffix = host.rpartition(".")[2].upper().replace("UK", "GB")
    if suffix.isalpha() and suffix in countries and suffix not in _GENERIC_SUFFIXES:
        return suffix
    if language == "en":
        return region if region in countries and region != "US" else ""  # en-US is a default
    likely = get_global("likely_subtags").get(language, "").rpartition("_")[2]
    return region if region in countries else likely

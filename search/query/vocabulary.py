"""The words in which questions are asked and answered, from the `search` lexicons."""

import re
from functools import cache, cached_property
from itertools import takewhile

from ...language.lexicon import Lexicon, languages, lexicon_for, lexicon_of
from ..index.terms import is_unspaced, phrase, plain, respelt, stopwords, words

_SHORT = 3
_NAME_SUFFIX = re.compile(r"[,(|]| [-–] ")


class Wording:
    """For questions in one language. English words turn up in all, so they count too."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._own, self._lexicon = lexicon_of(language), lexicon_for(language)
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._stems: dict[str, frozenset[str]] = {}
        self.stopwords = stopwords(language) or stopwords("en")
        self.capitalises_nouns = bool(self._own.words("capitalised_nouns"))

    def pattern(self, topic: str) -> re.Pattern[str]:
        """Finds a topic's phrases in `plain` text."""
        if topic not in self._patterns:
            self._patterns[topic] = _pattern(self._lexicon.words(topic))
        return self._patterns[topic]

    def lists(self, topic: str, word: str) -> bool:
        """Whether a topic has the word, in any inflection."""
        if topic not in self._stems:
            listed = self._lexicon.words(topic)
            self._stems[topic] = frozenset(phrase(text, self.language) for text in listed)
        return phrase(word, self.language) in self._stems[topic]

    def is_light(self, word: str) -> bool:
        """Whether it is a common word. In a language with no stopword list, any short word is."""
        is_short = len(word) <= _SHORT and word.isalpha() and not stopwords(self.language)
        return is_short or self.lists("light", word)

    def topic_of(self, text: str) -> str:
        """The word's synonym list. Spelling comes before stem: "instalment" stems as "install"."""
        return self._topics.get(f"={text}") or self._topics.get(phrase(text, self.language), "")

    def head_nouns(self, name: str) -> list[str]:
        """The words of a name that may say what the thing is. In English, only the last does."""
        leading = takewhile(lambda w: w not in self.stopwords, words(_NAME_SUFFIX.split(name)[0]))
        nouns = [word for word in leading if word.isalpha() and not self.lists("hints.offer", word)]
        return nouns[-1:] if self.language == "en" else nouns

    def can_reply(self, name: str, *, own: bool = False) -> bool:
        return bool((self._own if own else self._lexicon).words(f"reply.{name}"))

    def reply(self, name: str, /, **values: object) -> str:
        """One of our own sentences."""
        return self._lexicon.words(f"reply.{name}")[-1].format(**values)

    @cached_property
    def expressions(self) -> re.Pattern[str]:
        """Synonyms and light phrases of several words."""
        listed = self._lexicon.words("synonyms") + self._lexicon.words("light")
        return _pattern([text for text in listed if len(words(text)) > 1])

    @cached_property
    def _topics(self) -> dict[str, str]:
        return {
            key: topic
            for lexicon in (lexicon_of("en"), self._own)
            for topic in reversed(lexicon.labels("synonyms"))
            for text in lexicon.words(f"synonyms.{topic}")
            for key in (f"={plain(text)}", phrase(text, self.language))
        }


def _pattern(phrases: list[str]) -> re.Pattern[str]:
    """In a script without spaces, a phrase may begin and end anywhere."""
    unspaced = sorted(filter(is_unspaced, phrases), key=len, reverse=True)
    whole_words = Lexicon([{"all": [respelt(text) for text in phrases]}]).pattern("all")
    return re.compile("|".join([*map(re.escape, unspaced), whole_words.pattern]))


@cache
def _vocabulary(language: str) -> frozenset[str]:
    listed = (lexicon_of(language).words(topic) for topic in ("wants", "hints", "synonyms"))
    return frozenset(word for phrases in listed for word in words(" ".join(phrases)))


def language_of(question: str, site_language: str) -> str:
    """The site's language, unless another lexicon knows clearly more of the words."""
    asked = set(words(question))

    def known(code: str) -> float:
        head_start = {"en": 0.25, site_language: 0.5 if stopwords(code) else 2}.get(code, 0)
        return len(asked & (stopwords(code) | _vocabulary(code))) + head_start

    return max((site_language or "en", *languages()), key=known)


@cache
def wording_of(language: str) -> Wording:
    return Wording(language)

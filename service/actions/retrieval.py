"""The actions that search a site and answer from it."""

from pydantic import Field

from ...core.actions import ActionEvidence
from ...core.answers import Answer, SearchResults
from ...core.shape import Input
from ...search.answering import answer
from ...search.hybrid import search
from ..snapshot import Snapshot
from .action import Action, Call

MAX_QUERY_LENGTH = 1000


class Search(Input):
    query: str = Field(min_length=1, max_length=MAX_QUERY_LENGTH, description="Words to look for.")
    limit: int = Field(default=5, ge=1, le=50, description="The most results to return.")


class Question(Input):
    question: str = Field(
        min_length=1, max_length=MAX_QUERY_LENGTH, description="One question, in plain words."
    )


def search_site(call: Call, arguments: Search) -> SearchResults:
    return search(call.snapshot.index, arguments.query, arguments.limit)


def answer_question(call: Call, arguments: Question) -> Answer:
    site = call.snapshot
    return answer(arguments.question, site.index, site.knowledge, site.revision)


def pages_were_read(site: Snapshot) -> list[ActionEvidence]:
    count = site.revision.coverage.pages_read
    return [ActionEvidence(text=f"Pages read: {count}.", url=site.revision.url)]


SEARCH_SITE = Action(
    name="search_site",
    description="Search the site's facts and pages. Returns the best passages, each with its URL.",
    arguments=Search,
    result=SearchResults,
    run=search_site,
    evidence=pages_were_read,
)
ANSWER_QUESTION = Action(
    name="answer_question",
    description=(
        "Answer one question from what the site says, with quotes. When `answered` is false, "
        "the pages that were read do not say: tell the user so, and do not guess."
    ),
    arguments=Question,
    result=Answer,
    run=answer_question,
    evidence=pages_were_read,
)
ACTIONS = (SEARCH_SITE, ANSWER_QUESTION)

"""The change feeds of sites and organisations, and the history of each fact."""

import secrets
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ColumnElement,
    ForeignKey,
    Index,
    Integer,
    PrimaryKeyConstraint,
    String,
    Table,
    Text,
    delete,
    func,
    or_,
    select,
    update,
)

from ..core.changes import Change, ChangeQuery, FactStep
from ..core.site import Site
from .database import Repository, UtcTime, metadata
from .organisations import organisations
from .sites import scope_of, site_scope, sites

_TAGS = 10**6
"""A position is an event's place in its feed, followed by six random digits.

A restored database gives the same places to other events, and the digits tell their cursors apart.
"""

changes = Table(
    "changes",
    metadata,
    *site_scope(),
    Column("site_position", BigInteger, nullable=False),
    Column("org_position", BigInteger, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("entity", Text, nullable=False),
    Column("severity", Text, nullable=False),
    Column("event", JSON, nullable=False),
    PrimaryKeyConstraint("site_id", "site_position"),
    Index("changes_by_org", "org_id", "org_position"),
)

feeds = Table(
    "feeds",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("org_id", String(32), ForeignKey(organisations.c.id), nullable=False),
    Column("site_id", String(32), ForeignKey(sites.c.id, ondelete="CASCADE")),
    Column("head", BigInteger, nullable=False),
    Column("expired", BigInteger, nullable=False),
)


@dataclass(frozen=True)
class Feed:
    org_id: str
    site_id: str | None = None

    @property
    def id(self) -> str:
        return self.site_id or self.org_id

    @property
    def position(self) -> Column[int]:
        return changes.c.site_position if self.site_id else changes.c.org_position

    @property
    def rows(self) -> ColumnElement[bool]:
        return (changes.c.site_id if self.site_id else changes.c.org_id) == self.id


class Changes(Repository):
    def add(self, site: Site, events: Sequence[Change]) -> None:
        if not events:
            return
        with self._database.write():
            self._take_turn(site)
            in_site = self._reserve(Feed(site.org_id, site.id), len(events))
            in_org = self._reserve(Feed(site.org_id), len(events))
            rows = (
                {
                    **scope_of(site),
                    "site_position": in_site[number],
                    "org_position": in_org[number],
                    "revision": event.revision,
                    "at": event.at,
                    "entity": event.entity,
                    "severity": event.severity.value,
                    "event": event.to_json(),
                }
                for number, event in enumerate(events)
            )
            self._database.insert(changes, *rows)

    def span(self, feed: Feed) -> tuple[int, int]:
        """The last position that has expired, and the last that has been given."""
        rows = self._database.rows(select(feeds).where(feeds.c.id == feed.id))
        return (rows[0]["expired"], rows[0]["head"]) if rows else (0, 0)

    def never_gave(self, feed: Feed, position: int) -> bool:
        """Whether another event stands in this position's place, as it does after a restore."""
        first = position - position % _TAGS
        same_place = select(feed.position).where(
            feed.rows, feed.position.between(first, first + _TAGS - 1)
        )
        exists = self._database.value
        return bool(exists(same_place.limit(1))) and not exists(
            same_place.where(feed.position == position)
        )

    def between(
        self, feed: Feed, after: int, head: int, query: ChangeQuery, *, newest_first: bool = False
    ) -> list[tuple[int, Change]]:
        """The matching changes and their positions, up to one more than the limit."""
        found = (
            select(feed.position, changes.c.event, sites.c.slug)
            .join(sites, sites.c.id == changes.c.site_id)
            .where(feed.rows, feed.position > after, feed.position <= head, *_filters(query))
            .order_by(feed.position.desc() if newest_first else feed.position)
            .limit(query.limit + 1)
        )
        with self._database.read() as connection:
            return [
                (position, Change.model_validate(event | {"site": slug}))
                for position, event, slug in connection.execute(found)
            ]

    def count(self, site: Site, revision: int) -> Counter[str]:
        """How many changes of each severity a revision brought."""
        own = select(changes.c.severity).filter_by(site_id=site.id, revision=revision)
        return Counter(self._database.values(own))

    def expire(self, site: Site, before: datetime) -> None:
        old = (changes.c.site_id == site.id) & (changes.c.at < before)
        with self._database.write():
            self._take_turn(site)
            for feed in (Feed(site.org_id, site.id), Feed(site.org_id)):
                if last := self._database.value(select(func.max(feed.position)).where(old)):
                    behind = (feeds.c.id == feed.id) & (feeds.c.expired < last)
                    self._database.change(update(feeds).where(behind).values(expired=last))
            self._database.change(delete(changes).where(old))

    def _take_turn(self, site: Site) -> None:
        """Lock the organisation, so that no event appears behind a cursor already given out."""
        owner = select(organisations.c.id).where(organisations.c.id == site.org_id)
        self._database.value(owner.with_for_update(key_share=True))

    def _reserve(self, feed: Feed, count: int) -> list[int]:
        _, head = self.span(feed)
        places = range(head // _TAGS + 1, head // _TAGS + 1 + count)
        positions = [place * _TAGS + secrets.randbelow(_TAGS) for place in places]
        if head:
            self._database.change(update(feeds).filter_by(id=feed.id).values(head=positions[-1]))
        else:
            owner = {"id": feed.id, "org_id": feed.org_id, "site_id": feed.site_id}
            self._database.insert(feeds, owner | {"head": positions[-1], "expired": 0})
        return positions


def _filters(query: ChangeQuery) -> list[ColumnElement[bool]]:
    filters: list[ColumnElement[bool]] = [changes.c.severity.in_(query.severity.and_worse)]
    if entity := query.entity.lower().rstrip("/"):
        of_type = changes.c.entity.startswith(f"{entity}/", autoescape=True)
        filters.append(or_(changes.c.entity == entity, of_type))
    if query.since:
        filters.append(changes.c.at >= query.since)
    if query.until:
        filters.append(changes.c.at < query.until)
    return filters


history = Table(
    "fact_history",
    metadata,
    *site_scope(),
    Column("revision", Integer, nullable=False),
    Column("number", Integer, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("entity", Text, nullable=False),
    Column("step", JSON, nullable=False),
    PrimaryKeyConstraint("site_id", "revision", "number"),
    Index("fact_history_by_entity", "site_id", "entity"),
)


class History(Repository):
    def add(self, site: Site, revision: int, steps: Sequence[FactStep]) -> None:
        rows = (
            {
                **scope_of(site),
                "revision": revision,
                "number": number,
                "at": step.step.at,
                "entity": step.entity,
                "step": step.to_json(),
            }
            for number, step in enumerate(steps)
        )
        self._database.insert(history, *rows)

    def of(self, site: Site, keys: Collection[str]) -> list[FactStep]:
        """These entities' steps up to the site's revision, the newest first."""
        query = (
            select(history.c.step)
            .where(history.c.site_id == site.id, history.c.entity.in_(keys))
            .where(history.c.revision <= site.revision)
            .order_by(history.c.revision.desc(), history.c.number.desc())
        )
        return [FactStep.model_validate(step) for step in self._database.values(query)]

    def take_all(self, site: Site) -> tuple[FactStep, ...]:
        """Deletes the site's steps, and gives them, the oldest first."""
        query = select(history.c.step).filter_by(site_id=site.id)
        steps = self._database.values(query.order_by(history.c.revision, history.c.number))
        self._database.change(delete(history).filter_by(site_id=site.id))
        return tuple(map(FactStep.model_validate, steps))

    def expire(self, site: Site, before: datetime) -> None:
        old = (history.c.site_id == site.id) & (history.c.at < before)
        self._database.change(delete(history).where(old))

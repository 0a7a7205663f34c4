"""The one object behind which all SQL lives."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path

from ..core.files import close_to_others, keep_private
from ..core.settings import DATABASE_FILE, Settings
from ..core.site import Site
from .access import Keys, Sessions
from .actions import ActionRules, Submissions
from .audit import AuditLog
from .backup import copy_sqlite, dump_postgresql
from .blobs import Blobs
from .changes import Changes, History
from .corrections import Corrections
from .database import ENCODING, Database
from .former_addresses import FormerAddresses
from .model_replies import ModelReplies
from .oauth import OAuthClients, OAuthTokens
from .organisations import Organisations
from .revisions import Revisions, Scores
from .runs import Heartbeats, Runs
from .schema import DatabaseRole, migrate
from .sites import Sites
from .stamp import Stamp
from .traffic import Traffic
from .webhooks import Outbox, Webhooks

_ANALYTICS_FILE = "analytics.db"
_JOBS_FILE = "jobs.db"


class Store:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._opened = settings, ExitStack()
        self.database = database = self._opened.enter_context(closing(Database(settings.database)))
        for path in (
            settings.home / _ANALYTICS_FILE,
            settings.home / _JOBS_FILE,
            settings.library_file,
        ):
            close_to_others(path)  # this process may never open it
        migrate(database, {DatabaseRole.SITES} if database.is_sqlite else set(DatabaseRole))
        self.stamp = self._opened.enter_context(closing(Stamp(database)))
        self.action_rules = ActionRules(database)
        self.audit = AuditLog(database)
        self.changes = Changes(database)
        self.corrections = Corrections(database)
        self.former_addresses = FormerAddresses(database)
        self.history = History(database)
        self.keys = Keys(database)
        self.model_replies = ModelReplies(database)
        self.oauth_clients = OAuthClients(database)
        self.oauth_tokens = OAuthTokens(database)
        self.organisations = Organisations(database)
        self.outbox = Outbox(database)
        self.revisions = Revisions(database)
        self.runs = Runs(database)
        self.scores = Scores(database)
        self.sessions = Sessions(database)
        self.sites = Sites(database)
        self.webhooks = Webhooks(database)
        self.workers = Heartbeats(database)

    @cached_property
    def traffic(self) -> Traffic:
        """On SQLite it has a file of its own, so that it never holds up a run."""
        if not self.database.is_sqlite:
            return Traffic(self.database)
        own = Database(f"sqlite:///{self._settings.home / _ANALYTICS_FILE}")
        migrate(self._opened.enter_context(closing(own)), {DatabaseRole.ANALYTICS})
        return Traffic(own)

    @property
    def jobs_url(self) -> str:
        """Where DBOS keeps its queues. They can be lost: our own tables say what is left to do."""
        if not self.database.is_sqlite:
            url = self.database.engine.url.update_query_dict(ENCODING)
            return url.render_as_string(hide_password=False)
        keep_private(own_file := self._settings.home / _JOBS_FILE)
        return f"sqlite:///{own_file}"

    def blobs(self, site: Site) -> Blobs:
        return Blobs(self.database, site)

    def submissions(self, site: Site) -> Submissions:
        return Submissions(self.database, site)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """What this thread writes meanwhile is committed whole or not at all. Keep it short."""
        with self.database.write():
            yield

    def erase_deleted(self) -> None:
        """SQLite's write-ahead log holds earlier versions of rows until it is emptied."""
        self.database.checkpoint(wait=True)
        self.traffic.erase_deleted()

    def copy_into(self, folder: Path) -> None:
        url = self.database.engine.url
        if self.database.is_sqlite:
            copy_sqlite(Path(url.database or ""), folder / DATABASE_FILE)
            copy_sqlite(self._settings.home / _ANALYTICS_FILE, folder / _ANALYTICS_FILE)
        else:
            dump_postgresql(url, folder / "postgresql.dump")

    def close(self) -> None:
        self._opened.close()

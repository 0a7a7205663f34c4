"""The one object behind which all SQL lives."""

from ..core.site import Site
from .action_rules import ActionRules
from .audit import AuditLog
from .blobs import Blobs
from .changes import Changes
from .corrections import Corrections
from .database import Database
from .history import History
from .keys import Keys
from .model_replies import ModelReplies
from .organisations import Organisations
from .outbox import Outbox
from .revisions import Revisions
from .runs import Runs
from .schema import migrate
from .scores import Scores
from .sites import Sites
from .submissions import Submissions
from .webhooks import Webhooks
from .workers import Workers


class Store:
    def __init__(self, url: str) -> None:
        self.database = Database(url)
        migrate(self.database)
        self.organisations = Organisations(self.database)
        self.sites = Sites(self.database)
        self.revisions = Revisions(self.database)
        self.runs = Runs(self.database)
        self.outbox = Outbox(self.database)
        self.keys = Keys(self.database)
        self.webhooks = Webhooks(self.database)
        self.corrections = Corrections(self.database)
        self.changes = Changes(self.database)
        self.scores = Scores(self.database)
        self.history = History(self.database)
        self.audit = AuditLog(self.database)
        self.action_rules = ActionRules(self.database)
        self.workers = Workers(self.database)
        self.model_replies = ModelReplies(self.database)

    def blobs(self, site: Site) -> Blobs:
        return Blobs(self.database, site)

    def submissions(self, site: Site) -> Submissions:
        return Submissions(self.database, site)

    def close(self) -> None:
        self.database.close()

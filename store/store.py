"""The one object behind which all SQL lives."""

from ..core.site import Site
from .blobs import Blobs
from .database import Database
from .organisations import Organisations
from .revisions import Revisions
from .schema import migrate
from .sites import Sites


class Store:
    def __init__(self, url: str) -> None:
        self.database = Database(url)
        migrate(self.database)
        self.organisations = Organisations(self.database)
        self.sites = Sites(self.database)
        self.revisions = Revisions(self.database)

    def blobs(self, site: Site) -> Blobs:
        return Blobs(self.database, site)

    def close(self) -> None:
        self.database.close()

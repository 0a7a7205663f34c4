"""Settings, from `AGENTLAYER_*` variables or a `.env` file. docs/settings.md describes them."""

import re
from contextlib import suppress
from email.utils import parseaddr
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    IPvAnyNetwork,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from .destinations import is_email_address
from .errors import InvalidInput
from .typed import AnyCase, ungrouped
from .urls import typed_url

PREFIX = "AGENTLAYER_"
DATABASE_FILE = "agentlayer.db"
LIBRARY_FILE = "library.db"
SMTP_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
"""The schemes of `smtp_url`, each with its usual port."""


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _as_typed(place: tuple[int | str, ...]) -> list[str]:
    return [f"{PREFIX}{name}".upper() for name in place[:1]]


def _with_driver(url: str) -> str:
    """Hosts hand out postgres:// URLs, a scheme that SQLAlchemy does not know."""
    return re.sub(r"(?i)^postgres(ql)?://", "postgresql+psycopg://", url)


def _absolute(path: Path) -> Path:
    try:
        return path.expanduser().absolute()
    except RuntimeError:
        raise ValueError(f"no user has the home folder {path.parts[0]}") from None


def _relay_url(url: str) -> str:
    with suppress(ValueError):  # its own message could repeat part of the password
        relay = urlsplit(url)
        if not url or (relay.scheme in SMTP_PORTS and relay.hostname and relay.port != 0):
            return url
    raise ValueError("must be such as smtp://user:password@mail.example.com:587")


DatabaseUrl = Annotated[str, AfterValidator(_with_driver)]
Folder = Annotated[Path, AfterValidator(_absolute)]
BaseUrl = Annotated[str, AfterValidator(lambda url: url and typed_url(url).rstrip("/"))]
Networks = Annotated[tuple[IPvAnyNetwork, ...], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    home: Folder = Field(default_factory=lambda: user_data_path("agentlayer", appauthor=False))
    database_url: DatabaseUrl = Field(default="", repr=False)
    redis_url: str = Field(default="", repr=False)
    public_url: BaseUrl = ""
    port: int = Field(default=8787, ge=0, le=65535)
    token_budget: int = Field(default=6000, ge=1000)
    allow_networks: Networks = ()
    rate_limit: int = Field(default=120, ge=0)
    trusted_proxies: Networks = ()
    secret: str = Field(default="", repr=False)
    llm: str = "none"
    llm_url: BaseUrl = ""
    llm_max_calls: int = Field(default=50, ge=0)
    embeddings: str = "none"
    embeddings_url: BaseUrl = ""
    browser_path: str = ""
    site_credentials: str = Field(default="", repr=False)
    smtp_url: Annotated[str, AfterValidator(_relay_url)] = Field(default="", repr=False)
    smtp_from: str = ""
    smtp_recipients: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)] = ()
    agency_name: str = ""
    retention_days: int = Field(default=90, ge=1)
    log_format: Annotated[Literal["text", "json"], AnyCase] = "text"
    log_level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"
    library_path: Folder | None = None

    _counts = field_validator(
        "token_budget", "rate_limit", "llm_max_calls", "retention_days", mode="before"
    )(ungrouped)

    @model_validator(mode="after")
    def _secret_is_shared(self) -> Self:
        if self.database.startswith("postgresql") and not self.secret:
            raise ValueError("With PostgreSQL, set AGENTLAYER_SECRET to one value on every node.")
        return self

    @model_validator(mode="after")
    def _mail_has_a_sender(self) -> Self:
        sender = self.smtp_from
        if self.smtp_url and not (sender.isprintable() and is_email_address(parseaddr(sender)[1])):
            raise ValueError("Set AGENTLAYER_SMTP_FROM to the address that email is sent from.")
        return self

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        try:
            return cls(**overrides)
        except ValidationError as error:
            faults = (fault | {"loc": _as_typed(fault["loc"])} for fault in error.errors())
            raise InvalidInput.of_faults(faults) from None
        except UnicodeError:
            raise InvalidInput("The .env file is not UTF-8. Save it in that encoding.") from None

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.home / DATABASE_FILE}"

    @property
    def library_file(self) -> Path:
        return self.library_path or self.home / LIBRARY_FILE

    @property
    def base_url(self) -> str:
        """The base of published links, for a door that has no request to take it from."""
        return self.public_url or f"http://127.0.0.1:{self.port}"

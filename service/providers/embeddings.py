"""The optional embedding model: a local one, or one behind an API like OpenAI's or Voyage's."""

import threading
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from pydantic_settings import BaseSettings, SettingsConfigDict

from ...core.errors import InvalidInput, Unavailable
from ...core.settings import Settings
from ...search.meaning import Embedder
from .llm import RETRIES, TIMEOUT_SECONDS

# An English model ruins search in other scripts, so the site's language chooses.
ENGLISH = "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
MAX_TOKENS = 256

HOSTS = {
    "openai": "https://api.openai.com/v1",
    "voyage": "https://api.voyageai.com/v1",
    "ollama": "http://localhost:11434/v1",
}

_ONE_AT_A_TIME = threading.Lock()
"""A tokenizer must not be shared between threads, and a model uses every core anyway."""


class _Keys(BaseSettings):
    model_config = Settings.model_config | SettingsConfigDict(env_prefix="")

    openai_api_key: str = ""
    voyage_api_key: str = ""
    ollama_api_key: str = ""


@dataclass(frozen=True)
class LocalModel:
    name: str
    reranker: str

    def embed(self, texts: list[str], *, is_query: bool) -> np.ndarray:
        if "e5-" in self.name:  # these were trained with a prefix that their files do not declare
            texts = [f"{'query' if is_query else 'passage'}: {text}" for text in texts]
        with _ONE_AT_A_TIME:
            model = _loaded("SentenceTransformer", self.name)
            encode = model.encode_query if is_query else model.encode_document
            return encode(texts, show_progress_bar=False)

    def judge(self, question: str, passages: list[str]) -> list[float]:
        if not passages:
            return []
        with _ONE_AT_A_TIME:
            pairs = [(question, passage) for passage in passages]
            model = _loaded("CrossEncoder", self.reranker)
            raw = {"activation_fn": lambda logits: logits, "show_progress_bar": False}
            return model.predict(pairs, batch_size=4, **raw).tolist()


def _loaded(kind: str, name: str) -> Any:
    if model := _load(kind, name):
        return model
    raise Unavailable(f"The model {name} could not be loaded.")


@cache
def _load(kind: str, name: str) -> Any:
    """A failure is remembered too, or every search would wait for the model hub."""
    import_module("transformers").logging.disable_progress_bar()
    try:
        model = getattr(import_module("sentence_transformers"), kind)(name)
    except (OSError, ValueError):
        return None
    model.max_seq_length = min(model.max_seq_length or MAX_TOKENS, MAX_TOKENS)
    return model


@dataclass(frozen=True)
class HostedModel:
    provider: str
    model: str
    url: str
    key: str = field(repr=False)

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model} at {self.url}"

    def embed(self, texts: list[str], *, is_query: bool) -> np.ndarray:
        role = {"input_type": "query" if is_query else "document"}
        try:
            reply = self._client.embeddings.create(
                model=self.model, input=texts, extra_body=role if self.provider == "voyage" else {}
            )
            rows = [row.embedding for row in sorted(reply.data, key=lambda row: row.index)]
            return np.array(rows, np.float32).reshape(len(texts), len(rows[0]))
        except Exception as error:  # a wrong endpoint can answer with anything at all
            # Not the error's own text, in which a provider may repeat the key.
            cause = getattr(error, "status_code", None) or type(error).__name__
            raise Unavailable(f"The model {self.provider}:{self.model} failed ({cause}).") from None

    def judge(self, question: str, passages: list[str]) -> list[float]:
        return []

    @cached_property
    def _client(self) -> Any:
        from openai import OpenAI

        return OpenAI(
            api_key=self.key, base_url=self.url, timeout=TIMEOUT_SECONDS, max_retries=RETRIES
        )


def embedder_from(settings: Settings, language: str) -> Embedder:
    """The model that the settings name for a site in this language. It loads nothing yet."""
    provider, _, name = (part.strip() for part in settings.embeddings.partition(":"))
    provider = provider.lower()
    if provider == "local":
        _require("sentence_transformers", "semantic")
        if language.lower().partition("-")[0] in ("en", ""):
            return LocalModel(name or ENGLISH, ENGLISH_RERANKER)
        return LocalModel(name or MULTILINGUAL, MULTILINGUAL_RERANKER)
    if provider not in HOSTS or not name:
        raise InvalidInput(
            "setting embeddings: write none, local or provider:model, where provider is one of "
            f"local, {', '.join(HOSTS)}."
        )
    _require("openai", "llm")
    key = getattr(_Keys(), f"{provider}_api_key")
    if not key and provider != "ollama" and not settings.embeddings_url:
        raise Unavailable(f"The model {settings.embeddings} needs {provider.upper()}_API_KEY.")
    return HostedModel(provider, name, settings.embeddings_url or HOSTS[provider], key or "none")


def _require(module: str, extra: str) -> None:
    if not find_spec(module):
        raise Unavailable(
            f"Embeddings need the {extra} extra: pip install 'ai-agent-layer[{extra}]'."
        )

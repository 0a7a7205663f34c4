"""The optional embedding model: a local one, or one behind an API like OpenAI's or Voyage's."""

import threading
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from ...core.errors import Unavailable
from ...core.settings import Settings
from ...search.index.embeddings import Embedder
from .hosted import Hosted, hosted_from, named_in, require

PROVIDERS = ("local", "openai", "voyage", "ollama")

# An English model ruins search in other scripts, so the site's language chooses.
ENGLISH = "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
MAX_TOKENS = 256

_ONE_AT_A_TIME = threading.Lock()
"""A tokenizer must not be shared between threads, and a model uses every core anyway."""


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
    hosted: Hosted

    @property
    def name(self) -> str:
        return f"{self.hosted} at {self.hosted.url}"

    def embed(self, texts: list[str], *, is_query: bool) -> np.ndarray:
        role = {"input_type": "query" if is_query else "document"}
        with self.hosted.calling() as client:
            # Left alone, the client asks for base64, which Voyage knows too.
            reply = client.embeddings.create(
                model=self.hosted.model,
                input=texts,
                extra_body=role if self.hosted.provider == "voyage" else {},
            )
            rows = [row.embedding for row in sorted(reply.data, key=lambda row: row.index)]
            return np.array(rows, np.float32).reshape(len(texts), len(rows[0]))

    def judge(self, question: str, passages: list[str]) -> list[float]:
        return []


def embedder_from(settings: Settings, language: str) -> Embedder:
    """The model that the settings name for a site in this language. It loads nothing yet."""
    provider, name = named_in(settings.embeddings)
    if provider != "local":
        url = settings.embeddings_url
        return HostedModel(
            hosted_from("AGENTLAYER_EMBEDDINGS", settings.embeddings, url, PROVIDERS)
        )
    require("sentence_transformers", extra="semantic")
    if language in ("en", ""):
        return LocalModel(name or ENGLISH, ENGLISH_RERANKER)
    return LocalModel(name or MULTILINGUAL, MULTILINGUAL_RERANKER)

"""The optional embedding model: a local one, or one behind an API like OpenAI's or Voyage's."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ...core.errors import Unavailable
from ...core.settings import Settings
from ...search.index.embeddings import Embedder
from .hosted import Hosted, hosted_from, named_in, require

PROVIDERS = ("local", "openai", "voyage", "ollama")

# An English model ruins search in other scripts, so the site's language chooses.
ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_TOKENS = 256
_FILES = ("onnx/model.onnx", "tokenizer.json")


@dataclass(frozen=True)
class LocalModel:
    """An ONNX model, by its name on the Hugging Face hub or its folder."""

    name: str

    def embed(self, texts: list[str], *, is_query: bool) -> np.ndarray:
        """The sum of the tokens' vectors, which points the same way as their mean."""
        if not (loaded := _load(self.name)):
            raise Unavailable(f"The model {self.name} could not be loaded from {_FILES[0]}.")
        session, tokenizer = loaded
        if "e5-" in self.name:  # these were trained with a prefix that their files do not declare
            texts = [f"{'query' if is_query else 'passage'}: {text}" for text in texts]
        encoded = tokenizer.encode_batch(texts)
        ids = np.array([each.ids for each in encoded], np.int64)
        mask = np.array([each.attention_mask for each in encoded], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = session.run(None, {arg.name: inputs[arg.name] for arg in session.get_inputs()})[0]
        return (tokens * mask[:, :, None]).sum(axis=1)


@cache
def _load(name: str) -> tuple[Any, Any] | None:
    """A failure is remembered too, or every search would wait for the model hub."""
    folder, hub = Path(name).expanduser(), import_module("huggingface_hub")
    tokenizers = import_module("tokenizers")
    try:
        model, vocabulary = (
            str(folder / file) if folder.is_dir() else hub.hf_hub_download(name, file)
            for file in _FILES
        )
        session = import_module("onnxruntime").InferenceSession(model)
        tokenizer = tokenizers.Tokenizer.from_file(vocabulary)
    except Exception:  # the last two raise no narrower kind
        return None
    tokenizer.truncation = tokenizers.Truncation(MAX_TOKENS)
    tokenizer.padding = tokenizers.Padding()
    return session, tokenizer.compile()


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
            by_index = {row.index: row.embedding for row in reply.data}
            rows = np.array([by_index[number] for number in range(len(texts))], np.float32)
            return rows.reshape(len(texts), len(rows[0]))


def embedder_from(settings: Settings, language: str) -> Embedder:
    """The model that the settings name for a site in this language. It loads nothing yet."""
    provider, name = named_in(settings.embeddings)
    if provider != "local":
        setting, url = settings.embeddings, settings.embeddings_url
        return HostedModel(hosted_from("AGENTLAYER_EMBEDDINGS", setting, url, PROVIDERS, live=True))
    require("onnxruntime", extra="semantic")
    return LocalModel(name or (ENGLISH if language in ("en", "") else MULTILINGUAL))

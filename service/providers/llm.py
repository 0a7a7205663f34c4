"""The optional language model: Anthropic's API, or any that is compatible with OpenAI's."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

from pydantic_settings import BaseSettings, SettingsConfigDict

from ...core.errors import InvalidInput, Unavailable
from ...core.settings import Settings
from ...core.shape import Json

TIMEOUT_SECONDS = 60
RETRIES = 1


class Provider(NamedTuple):
    library: Literal["anthropic", "openai"]
    url: str
    key_name: str
    needs_key: bool = True


PROVIDERS = {
    "anthropic": Provider("anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY"),
    "openai": Provider("openai", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    "deepseek": Provider("openai", "https://api.deepseek.com", "DEEPSEEK_API_KEY"),
    "ollama": Provider("openai", "http://localhost:11434/v1", "OLLAMA_API_KEY", needs_key=False),
}


class _Keys(BaseSettings):
    """Read like the settings, but under the providers' usual names."""

    model_config = Settings.model_config | SettingsConfigDict(env_prefix="")

    anthropic_api_key: str = ""
    openai_api_key: str = ""
    deepseek_api_key: str = ""
    ollama_api_key: str = ""


@dataclass(frozen=True)
class Model:
    provider: str
    name: str
    url: str
    key: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"

    def complete(self, instructions: str, text: str, max_tokens: int = 2000) -> str:
        """The model's whole reply. Raises Unavailable if there is none."""
        is_anthropic = PROVIDERS[self.provider].library == "anthropic"
        ask = self._message if is_anthropic else self._chat_completion
        try:
            reply, cut_short = ask(instructions, text, max_tokens)
        except Exception as error:  # a wrong endpoint can answer with anything at all
            status = getattr(error, "status_code", None)
            # Not the error's own text, in which a provider may repeat the key.
            cause = f"HTTP {status}" if status else type(error).__name__
            raise Unavailable(f"The model {self} failed ({cause}).") from None
        if cut_short:
            raise Unavailable(f"The reply of the model {self} was cut short.")
        return reply

    def complete_json(self, instructions: str, text: str, max_tokens: int = 2000) -> Json:
        """The JSON object in the reply, which may stand in a code fence or after some thinking."""
        reply = self.complete(instructions, text, max_tokens).rpartition("</think>")[2]
        try:
            return json.JSONDecoder().raw_decode(reply, reply.index("{"))[0]
        except (ValueError, RecursionError):
            raise Unavailable(f"The model {self} did not reply with JSON.") from None

    @cached_property
    def _client(self) -> Any:
        if PROVIDERS[self.provider].library == "anthropic":
            from anthropic import Anthropic as Client
        else:
            from openai import OpenAI as Client
        return Client(
            api_key=self.key, base_url=self.url, timeout=TIMEOUT_SECONDS, max_retries=RETRIES
        )

    def _message(self, instructions: str, text: str, max_tokens: int) -> tuple[str, bool]:
        message = self._client.messages.create(
            model=self.name,
            system=instructions,
            messages=[{"role": "user", "content": text}],
            max_tokens=max_tokens,
        )
        reply = "".join(part.text for part in message.content if part.type == "text")
        return reply, message.stop_reason == "max_tokens"

    def _chat_completion(self, instructions: str, text: str, max_tokens: int) -> tuple[str, bool]:
        # OpenAI's reasoning models refuse the older name, and compatible servers know no other.
        limit = "max_completion_tokens" if self.provider == "openai" else "max_tokens"
        choice = self._client.chat.completions.create(
            model=self.name,
            messages=[
                {"role": "system", "content": instructions},
                {"role": "user", "content": text},
            ],
            **{limit: max_tokens},
        ).choices[0]
        return choice.message.content or "", choice.finish_reason == "length"


def model_from(settings: Settings) -> Model | None:
    """The model that the settings name, if any. It makes no request."""
    if settings.llm.lower() in ("", "none"):
        return None
    prefix, _, name = (part.strip() for part in settings.llm.partition(":"))
    provider = PROVIDERS.get(prefix.lower())
    if not provider or not name:
        raise InvalidInput(
            f"setting llm: write provider:model, where provider is one of {', '.join(PROVIDERS)}."
        )
    if not find_spec(provider.library):
        raise Unavailable("A model needs the llm extra: pip install 'ai-agent-layer[llm]'.")
    key = getattr(_Keys(), provider.key_name.lower())
    if not key and provider.needs_key and not settings.llm_url:
        raise Unavailable(f"The model {settings.llm} needs {provider.key_name}.")
    # Both libraries insist on a key, even for a server that has no use for one.
    return Model(prefix.lower(), name, settings.llm_url or provider.url, key or "none")

"""Turns a model's name into a caller, refusing what can't work before any call is made."""

from collections.abc import Iterable
from difflib import get_close_matches
from pkgutil import resolve_name

from butfor_services.model_gateway.adapters import Adapter, Target
from butfor_services.model_gateway.caller import Caller
from butfor_shared.errors import BadInput
from butfor_shared.settings import ModelSettings, ProviderSettings, Settings

PROVIDERS = {
    "anthropic": "anthropic:Anthropic",
    "azure": "azure:Azure",
    "compatible": "compatible:Compatible",
    "deepinfra": "presets:DeepInfra",
    "deepseek": "presets:DeepSeek",
    "gemini": "gemini:Gemini",
    "hf": "hf:HuggingFace",
    "llamacpp": "presets:LlamaCpp",
    "ollama": "ollama:Ollama",
    "openai": "openai:OpenAI",
    "openrouter": "presets:OpenRouter",
    "python": "function:Function",
    "vllm": "presets:Vllm",
}


def connect_all(models: Iterable[str], settings: Settings, *, calls: bool = True) -> list[Caller]:
    """Without `calls`, a missing key is no problem."""
    callers, problems = [], []
    for model in models:
        try:
            caller = connect(model, settings)
            if calls:
                caller.adapter.check()
            callers.append(caller)
        except BadInput as error:
            problems += [f"--model {model}: {problem}" for problem in error.problems]
    if problems:
        raise BadInput(*problems)
    return callers


def connect(model: str, settings: Settings) -> Caller:
    provider, _, name = model.partition("/")
    entry = settings.providers.get(provider, ProviderSettings())
    limits = settings.models.get(model, ModelSettings())
    if settings.concurrency and not limits.concurrency:
        limits = limits.model_copy(update={"concurrency": settings.concurrency})
    if not name:
        raise BadInput("a model is written provider/name, such as hf/google/flan-t5-base")
    target = Target(name, provider, entry, limits, settings.timeout, provider in PROVIDERS)
    adapter = _adapter_class(provider, entry, settings)(target)
    return Caller(model, adapter, limits, settings.patience)


def _adapter_class(provider: str, entry: ProviderSettings, settings: Settings) -> type[Adapter]:
    is_own = provider in settings.providers and provider not in PROVIDERS
    kind = entry.kind or ("compatible" if is_own else provider)
    if kind not in PROVIDERS:
        known = sorted({*PROVIDERS, *settings.providers})
        hint = "".join(f" (did you mean {near!r}?)" for near in get_close_matches(kind, known, 1))
        raise BadInput(f"unknown provider {kind!r}{hint}; use one of {', '.join(known)}")
    found: type[Adapter] = resolve_name(f"{__package__}.adapters.{PROVIDERS[kind]}")
    return found

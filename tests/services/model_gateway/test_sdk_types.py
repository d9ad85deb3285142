"""Our requests, and the replies that our adapters are tested on, fit the official SDKs' types."""

import asyncio
import typing
from collections.abc import Iterable

import pytest
from typing_extensions import get_type_hints, is_typeddict

from tests.fakes.provider import Say
from tests.fakes.questions import SCHEMA_TEXT, ask_directly
from tests.support import document

LONG = document("d", "The storm cut the power. " + "Nothing else happened. " * 400)


def fits(value, kind):
    """Stricter than pydantic, which checks no Iterable until it is read and allows other keys."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if is_typeddict(kind):
        hints = get_type_hints(kind)
        marked = get_type_hints(kind, include_extras=True).items()
        required = {name for name, hint in marked if typing.get_origin(hint) is typing.Required}
        has_keys = isinstance(value, dict) and required <= value.keys() <= hints.keys()
        return has_keys and all(fits(item, hints[name]) for name, item in value.items())
    if origin is typing.Literal:
        return value in arguments
    if origin in {Iterable, list}:
        return isinstance(value, list) and all(fits(item, arguments[0]) for item in value)
    if origin is typing.Union:
        return any(fits(value, option) for option in arguments)
    return kind is object or isinstance(value, origin or kind)


@pytest.fixture
def exchange(provider, ask):
    def run(model):
        provider.respond = lambda seen: Say("Yes", {"Yes": 0.8, "No": 0.2}, thinking="Hm", cached=9)
        assert ask(LONG, model=model, method=["direct", "vote"]).complete
        asyncio.run(ask_directly(model, "json", system="Be brief.", reply_schema=SCHEMA_TEXT))
        return [call.body for call in provider.calls], provider.replies

    return run


@pytest.mark.parametrize(
    ("name", "extras"),
    [("openai", ()), ("azure", ()), ("deepseek", ["thinking"]), ("deepinfra", ()), ("vllm", ())],
)
def test_openai(exchange, name, extras):
    from openai.types.chat import ChatCompletion
    from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming

    bodies, replies = exchange(f"{name}/m")
    for body in bodies:
        standard = {key: value for key, value in body.items() if key not in extras}
        assert fits(standard, CompletionCreateParamsNonStreaming)
        assert not fits(standard | {"max_token": 1}, CompletionCreateParamsNonStreaming)
    for reply in replies:
        assert ChatCompletion.model_validate(reply).usage.prompt_tokens_details.cached_tokens == 9


def test_azure_uses_the_address_and_header_of_the_sdk(provider, exchange):
    from openai import AzureOpenAI

    exchange("azure/m")
    with AzureOpenAI(api_version="2025-04-01-preview") as client:
        client.chat.completions.create(model="m", messages=[{"role": "user", "content": "hi"}])
    ours, theirs = provider.calls[0], provider.calls[-1]
    assert ours.request.path_qs == theirs.request.path_qs
    assert ours.headers["api-key"] == theirs.headers["api-key"]


def test_anthropic(exchange):
    from anthropic.types import Message
    from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

    bodies, replies = exchange("anthropic/m")
    for body in bodies:
        # The SDK follows the later API version, which has no temperature.
        del body["temperature"]
        assert fits(body, MessageCreateParamsNonStreaming)
    for reply in replies:
        assert Message.model_validate(reply).usage.cache_read_input_tokens == 9


def test_gemini(exchange):
    from google.genai import types

    bodies, replies = exchange("gemini/m")
    for body in bodies:
        assert body.keys() <= {"contents", "generationConfig", "systemInstruction"}
        assert types.Content.model_validate(body["contents"][0]).parts[0].text
        assert types.GenerationConfig.model_validate(body["generationConfig"]).max_output_tokens
    for reply in replies:
        assert types.GenerateContentResponse.model_validate(reply).text == "Yes"


def test_openrouter(exchange):
    from openrouter.components import ChatRequest, ChatResult

    bodies, replies = exchange("openrouter/m")
    for body in bodies:
        kept = ChatRequest.model_validate(body).model_dump(by_alias=True)
        assert {key: kept[key] for key in body} == body
    for reply in replies:
        assert ChatResult.model_validate(reply | {"system_fingerprint": None}).choices


def test_ollama(exchange):
    from ollama._types import ChatRequest, ChatResponse, Options

    bodies, replies = exchange("ollama/m")
    for body in bodies:
        # The server has these two, and its Python client doesn't. A real server checks them.
        assert body.keys() - {"truncate", "shift"} <= ChatRequest.model_fields.keys()
        assert body["options"].keys() <= Options.model_fields.keys()
        ChatRequest.model_validate(body)
    for reply in replies:
        assert ChatResponse.model_validate(reply).message.content == "Yes"

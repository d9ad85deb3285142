"""A model provider on loopback that speaks OpenAI's, Anthropic's, Gemini's and Ollama's formats."""

import asyncio
import inspect
import math
import threading
import time
import zlib
from dataclasses import dataclass, field

import orjson
from aiohttp import web


@dataclass
class Seen:
    """One call, as the provider saw it."""

    number: int
    path: str
    headers: dict
    body: dict
    request: web.Request
    at: float = field(default_factory=time.monotonic)

    @property
    def format(self):
        endings = {"/messages": "anthropic", ":generateContent": "gemini", "/api/chat": "ollama"}
        return next((f for end, f in endings.items() if self.path.endswith(end)), "openai")

    @property
    def model(self):
        return self.body.get("model") or self.path.rpartition("/")[2].partition(":")[0]

    @property
    def prompt(self):
        if self.format == "gemini":
            return self.body["contents"][0]["parts"][0]["text"]
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else "".join(part["text"] for part in content)

    @property
    def system(self):
        if self.format == "gemini":
            return self.body.get("systemInstruction", {"parts": [{}]})["parts"][0].get("text")
        first = self.body["messages"][0]
        return first["content"] if first["role"] == "system" else self.body.get("system")

    @property
    def schema(self):
        """The schema that the reply is held to, if structured output was asked for."""
        return (
            self.body.get("response_format", {}).get("json_schema", {}).get("schema")
            or self.body.get("output_config", {}).get("format", {}).get("schema")
            or self.settings.get("responseJsonSchema")
            or self.body.get("format")
        )

    @property
    def cap(self):
        names = ("max_tokens", "max_completion_tokens", "maxOutputTokens", "num_predict")
        return next(self.settings[name] for name in names if name in self.settings)

    @property
    def question(self):
        return self.prompt.strip().splitlines()[-1]

    @property
    def settings(self):
        return self.body.get("generationConfig") or self.body.get("options") or self.body

    @property
    def n(self):
        return self.settings.get("n") or self.settings.get("candidateCount") or 1


@dataclass
class Say:
    """A reply. One text stands for all the samples that were asked for. A dict is sent as JSON."""

    texts: str | dict | list | None
    tokens: dict | None = None
    truncated: bool = False
    thinking: str | None = None
    prompt_tokens: int | None = None
    cached: int = 0
    output_tokens: int = 3
    refusal: str | None = None
    snapshot: str | None = None
    cost: float | None = None


def error(status, message, headers=None, **fields):
    body = {"error": {"message": message, **fields}}
    return web.json_response(body, status=status, headers=headers)


def by_prompt(seen):
    """The same answer to the same model and prompt, with no pattern."""
    return "Yes." if zlib.crc32(f"{seen.model}{seen.prompt}".encode()) % 5 < 2 else "No."


class FakeProvider:
    """`respond` takes a Seen and gives a text, a dict, a list of them, a Say or a response."""

    def __init__(self, respond=by_prompt, keep=True):
        self.respond, self.keep = respond, keep
        self.calls, self.count, self.replies = [], 0, []
        self.listing = {}
        """What a self-hosted server says of its models."""
        self._loop = asyncio.new_event_loop()
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/{path:.*}", self._handle)
        app.router.add_get("/{path:.*}", self._list_models)
        self._runner = web.AppRunner(
            app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True
        )
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def environment(self, key="sk-test-0123456789abcdef"):
        """Points every provider here."""
        names = ["OPENAI", "DEEPSEEK", "DEEPINFRA", "OPENROUTER", "VLLM", "LLAMACPP"]
        plain = ["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "AZURE_OPENAI_ENDPOINT"]
        keyed = [*names, "ANTHROPIC", "GEMINI", "AZURE_OPENAI"]
        return (
            {f"{name}_BASE_URL": f"{self.url}/v1" for name in names}
            | dict.fromkeys([*plain, "OLLAMA_HOST"], self.url)
            | {f"{name}_API_KEY": key for name in keyed}
        )

    async def _start(self):
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()

    async def _list_models(self, request):
        return web.json_response(self.listing)

    async def _handle(self, request):
        body = orjson.loads(await request.read())
        seen = Seen(self.count, request.path, request.headers, body, request)
        self.count += 1
        if self.keep:
            self.calls.append(seen)
        said = self.respond(seen)
        said = await said if inspect.isawaitable(said) else said
        if isinstance(said, web.StreamResponse):
            return said
        say = said if isinstance(said, Say) else Say(said)
        texts = say.texts if isinstance(say.texts, list) else [say.texts] * seen.n
        texts = [orjson.dumps(t).decode() if isinstance(t, dict) else t for t in texts]
        tokens = say.prompt_tokens or len(seen.prompt) // 4
        reply = WRITERS[seen.format](seen, say, texts, tokens)
        if self.keep:
            self.replies.append(reply)
        return web.Response(body=orjson.dumps(reply), content_type="application/json")


def _logprobs(seen, say):
    if not (say.tokens and seen.body.get("logprobs")):
        return None
    top = [{"token": t, "logprob": math.log(p) if p else -9999.0} for t, p in say.tokens.items()]
    return [{**top[0], "top_logprobs": top}]


def _ending(say, finished, truncated, refused):
    if say.refusal:
        return refused
    return truncated if say.truncated else finished


def _openai(seen, say, texts, tokens):
    logprobs = _logprobs(seen, say)
    thinking = {"reasoning_content": say.thinking} if say.thinking else {}
    refusal = {"refusal": say.refusal} if say.refusal else {}
    cost = {} if say.cost is None else {"cost": say.cost}
    output = say.output_tokens * len(texts)
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": say.snapshot or seen.model,
        "choices": [
            {
                "index": index,
                "message": {"role": "assistant", "content": text, **thinking, **refusal},
                "finish_reason": "length" if say.truncated else "stop",
                "logprobs": logprobs and {"content": logprobs},
            }
            for index, text in enumerate(texts)
        ],
        "usage": {
            "prompt_tokens": tokens,
            "completion_tokens": output,
            "total_tokens": tokens + output,
            "prompt_tokens_details": {"cached_tokens": say.cached},
            **cost,
        },
    }


def _anthropic(seen, say, texts, tokens):
    thinking = [{"type": "thinking", "thinking": say.thinking, "signature": "s"}]
    text = [{"type": "text", "text": texts[0]}]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": say.snapshot or seen.model,
        "content": thinking * bool(say.thinking) + text * bool(texts[0]),
        "stop_reason": _ending(say, "end_turn", "max_tokens", "refusal"),
        "usage": {
            "input_tokens": tokens - say.cached,
            "cache_read_input_tokens": say.cached,
            "output_tokens": say.output_tokens,
        },
    }


def _gemini(seen, say, texts, tokens):
    thinking = [{"text": say.thinking, "thought": True}] * bool(say.thinking)
    return {
        "candidates": [
            {
                "content": {"role": "model", "parts": thinking + [{"text": text}] * bool(text)},
                "finishReason": _ending(say, "STOP", "MAX_TOKENS", "SAFETY"),
            }
            for text in texts
        ],
        "modelVersion": say.snapshot or seen.model,
        "usageMetadata": {
            "promptTokenCount": tokens,
            "cachedContentTokenCount": say.cached,
            "thoughtsTokenCount" if say.thinking else "candidatesTokenCount": say.output_tokens
            * len(texts),
        },
    }


def _ollama(seen, say, texts, tokens):
    return {
        "model": say.snapshot or seen.model,
        "message": {
            "role": "assistant",
            "content": texts[0] or say.refusal or "",
            "thinking": say.thinking,
        },
        "done": True,
        "done_reason": "length" if say.truncated else "stop",
        "logprobs": _logprobs(seen, say),
        "prompt_eval_count": tokens,
        "eval_count": say.output_tokens,
    }


WRITERS = {"openai": _openai, "anthropic": _anthropic, "gemini": _gemini, "ollama": _ollama}

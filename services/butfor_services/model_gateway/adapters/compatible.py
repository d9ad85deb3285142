"""Any server that speaks OpenAI's Chat Completions."""

from typing import Any, ClassVar

import orjson
from yarl import URL

from butfor_services.model_gateway.adapters import Order, Output
from butfor_services.model_gateway.adapters.http import HttpAdapter, Json
from butfor_services.model_gateway.failures import Lost
from butfor_shared.messages import Sample, Usage

BROKEN_OFF = {"error", "aborted", "insufficient_system_resource"}


class Compatible(HttpAdapter):
    needs_key = False
    most_samples = 128
    gives_probabilities = True
    caches_from = 2000
    cap_names = ("max_tokens", "max_completion_tokens")
    extras: ClassVar[Json] = {}
    optional: ClassVar[dict[str, str]] = {
        "cache": r"prompt_cache|cache_control|content.{0,40}(?:string|array|list)",
        "cap": r"max_(?:completion_)?tokens.{0,40}(?:support|permit|instead)|"
        r"(?:unsupported|unknown|unrecognized).{0,40}max_(?:completion_)?tokens",
        "logprobs": r"logprob|log prob",
        "temperature": r"temperature",
        "n": r"\bn\b|n_cmpl",
    }

    def path(self) -> URL:
        return (self.base / "chat/completions").with_query(self.base.query)

    def mark_cache(self, order: Order) -> tuple[Json, Json] | None:
        """What to add to the passage's block and to the body, if the provider needs telling."""
        return None

    def write(self, order: Order) -> tuple[Json, set[str]]:
        message: Json = {"role": "user", "content": order.wording.whole}
        body: Json = {"model": self.name, "messages": [message], **self.extras}
        features = {"cap", "temperature"} - self.refused
        usual_name, other_name = self.cap_names
        body[usual_name if "cap" in features else other_name] = order.max_tokens
        if "temperature" in features:
            body["temperature"] = order.temperature
        if order.samples > 1:
            body["n"] = order.samples
            features.add("n")
        if order.probabilities:
            body |= {"logprobs": True, "top_logprobs": self.alternatives}
            features.add("logprobs")
        if "cache" not in self.refused and (marks := self.mark_cache(order)):
            message["content"] = [
                {"type": "text", "text": order.wording.prefix, **marks[0]},
                {"type": "text", "text": order.wording.question},
            ]
            body |= marks[1]
            features.add("cache")
        if system := order.wording.system:
            body["messages"].insert(0, {"role": "system", "content": system})
        if schema := order.wording.reply_schema:
            named = {"name": "reply", "strict": True, "schema": orjson.loads(schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
            features.add("schema")
        return body, features

    def read(self, reply: Json, order: Order) -> Output:
        choices = [c for c in reply["choices"] if c.get("finish_reason") not in BROKEN_OFF]
        if not choices:
            raise Lost(f"{self.host} broke off its reply")
        samples = tuple(map(_sample, choices))
        usage, message = reply.get("usage") or {}, choices[0]["message"]
        tokens = (choices[0].get("logprobs") or {}).get("content")
        thought = (
            (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
            or message.get("reasoning")
            or message.get("reasoning_content")
        )
        return Output(
            samples,
            _usage(usage) if usage.get("prompt_tokens") else None,
            self.temperature(order),
            first_token=alternatives(tokens[0]) if tokens else None,
            thought=bool(thought),
            snapshot=reply.get("model"),
            billed=self.billed(usage),
        )

    def billed(self, usage: Json) -> float | None:
        return None


def alternatives(token: Json) -> dict[str, float]:
    """Sorted so that, of two tokens that print alike, the likelier is kept."""
    found = [top for top in token.get("top_logprobs") or () if top["logprob"] is not None]
    return {top["token"]: top["logprob"] for top in sorted(found, key=lambda t: t["logprob"])}


def _sample(choice: Json) -> Sample:
    message, ending = choice["message"], choice.get("finish_reason")
    if message.get("refusal") or ending == "content_filter":
        return Sample(text=message.get("refusal") or "", refused=True)
    return Sample(text=_text(message), truncated=ending == "length")


def _text(message: Json) -> str:
    content: Any = message.get("content") or ""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return str(content)


def _usage(usage: Json) -> Usage:
    details = usage.get("prompt_tokens_details") or {}
    return Usage(
        input=usage["prompt_tokens"],
        cached=details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or 0,
        cache_written=details.get("cache_write_tokens") or 0,
        output=usage.get("completion_tokens") or 0,
    )

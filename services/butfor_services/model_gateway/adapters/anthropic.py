"""Anthropic's Messages API: one sample a call, and no token probabilities."""

from typing import ClassVar

import orjson
from yarl import URL

from butfor_services.model_gateway.adapters import Order, Output
from butfor_services.model_gateway.adapters.http import HttpAdapter, Json
from butfor_shared.messages import Sample, Usage


class Anthropic(HttpAdapter):
    default_url = "https://api.anthropic.com"
    url_variable = "ANTHROPIC_BASE_URL"
    key_variable = "ANTHROPIC_API_KEY"
    price_list = "anthropic"
    caches_from = 2000
    optional: ClassVar[dict[str, str]] = {"temperature": "temperature"}

    def path(self) -> URL:
        return self.base / "v1/messages"

    def headers(self) -> dict[str, str]:
        # The later version refuses a temperature for every model.
        return {"x-api-key": self.key, "anthropic-version": "2023-06-01"}

    def write(self, order: Order) -> tuple[Json, set[str]]:
        wording = order.wording
        content: list[Json] = [{"type": "text", "text": wording.whole}]
        if len(wording.passage) >= self.caches_from and wording.question.strip():
            content = [
                {"type": "text", "text": wording.prefix, "cache_control": {"type": "ephemeral"}},
                {"type": "text", "text": wording.question},
            ]
        body: Json = {
            "model": self.name,
            "max_tokens": order.max_tokens,
            "messages": [{"role": "user", "content": content}],
        }
        if wording.system:
            body["system"] = wording.system
        if wording.reply_schema:
            schema = orjson.loads(wording.reply_schema)
            body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        if "temperature" in self.refused:
            return body, set()
        return body | {"temperature": order.temperature}, {"temperature"}

    def read(self, reply: Json, order: Order) -> Output:
        blocks, usage = reply["content"], reply["usage"]
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        stop = reply.get("stop_reason")
        cached = usage.get("cache_read_input_tokens") or 0
        written = usage.get("cache_creation_input_tokens") or 0
        sample = Sample(
            text="" if stop == "refusal" else text,
            truncated=stop in {"max_tokens", "model_context_window_exceeded"},
            refused=stop == "refusal",
        )
        return Output(
            (sample,),
            Usage(
                input=usage["input_tokens"] + cached + written,
                cached=cached,
                cache_written=written,
                output=usage["output_tokens"],
            ),
            self.temperature(order),
            thought=any(block["type"].endswith("thinking") for block in blocks),
            snapshot=reply.get("model"),
        )

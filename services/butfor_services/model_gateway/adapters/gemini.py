"""Google's generateContent. Its token probabilities are often refused, and are not used."""

import re
from typing import ClassVar

import orjson
from yarl import URL

from butfor_services.model_gateway.adapters import Order, Output
from butfor_services.model_gateway.adapters.http import HttpAdapter, Json
from butfor_services.model_gateway.failures import Failure
from butfor_shared.messages import Sample, Usage

BLOCKED = {"SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"}
IGNORES_TEMPERATURE = re.compile(r"gemini-(?:3\.5-flash-lite|3\.[6-9]-flash|[4-9])")


class Gemini(HttpAdapter):
    default_url = "https://generativelanguage.googleapis.com"
    url_variable = "GOOGLE_GEMINI_BASE_URL"
    key_variable = "GEMINI_API_KEY"
    price_list = "google"
    most_samples = 8
    caches_from = 8000
    optional: ClassVar[dict[str, str]] = {"n": "candidate", "temperature": "temperature"}

    def path(self) -> URL:
        return self.base / "v1beta/models" / f"{self.name.removeprefix('models/')}:generateContent"

    def headers(self) -> dict[str, str]:
        return {"x-goog-api-key": self.key}

    def write(self, order: Order) -> tuple[Json, set[str]]:
        features = {"temperature"} - self.refused
        config: Json = {"maxOutputTokens": order.max_tokens}
        if "temperature" in features:
            config["temperature"] = order.temperature
        if order.samples > 1:
            config["candidateCount"] = order.samples
            features.add("n")
        if schema := order.wording.reply_schema:
            config["responseMimeType"] = "application/json"
            config["responseJsonSchema"] = orjson.loads(schema)
        contents = [{"role": "user", "parts": [{"text": order.wording.whole}]}]
        body: Json = {"contents": contents, "generationConfig": config}
        if system := order.wording.system:
            body["systemInstruction"] = {"parts": [{"text": system}]}
        return body, features

    def read(self, reply: Json, order: Order) -> Output:
        if blocked := (reply.get("promptFeedback") or {}).get("blockReason"):
            raise Failure(f"the provider's filter blocked the prompt ({blocked})")
        snapshot = reply.get("modelVersion")
        counts = reply.get("usageMetadata") or {}
        thoughts = counts.get("thoughtsTokenCount") or 0
        usage = Usage(
            input=counts.get("promptTokenCount") or 0,
            cached=counts.get("cachedContentTokenCount") or 0,
            output=(counts.get("candidatesTokenCount") or 0) + thoughts,
        )
        return Output(
            tuple(map(_sample, reply["candidates"])),
            usage if usage.input else None,
            None if IGNORES_TEMPERATURE.search(snapshot or self.name) else self.temperature(order),
            thought=thoughts > 0,
            snapshot=snapshot,
        )


def _sample(candidate: Json) -> Sample:
    parts = (candidate.get("content") or {}).get("parts") or ()
    text = "".join(part.get("text") or "" for part in parts if not part.get("thought"))
    ending = candidate.get("finishReason")
    return Sample(text=text, truncated=ending == "MAX_TOKENS", refused=ending in BLOCKED)

"""Ollama's own API, since only there can it be told not to cut a long prompt."""

from typing import ClassVar

import orjson
from yarl import URL

from butfor_services.model_gateway.adapters import Order, Output, Target
from butfor_services.model_gateway.adapters.compatible import alternatives
from butfor_services.model_gateway.adapters.http import HttpAdapter, Json
from butfor_shared.messages import Sample, Usage

LARGEST_CONTEXT = 32_768


class Ollama(HttpAdapter):
    default_url = "127.0.0.1"
    url_variable = "OLLAMA_HOST"
    key_variable = "OLLAMA_API_KEY"
    needs_key = False
    self_hosted = True
    gives_probabilities = True
    caches_from = 200
    # By default it runs one call at a time, and the rest would wait in its queue.
    concurrency = 1
    optional: ClassVar[dict[str, str]] = {"logprobs": "logprob"}

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._context = target.limits.context or 4096
        self._largest = target.limits.context or LARGEST_CONTEXT
        if self.name.endswith("cloud"):
            self.is_free, self.host = False, f"{self.host}, which passes it on to ollama.com"

    def parse_address(self, address: str) -> URL:
        if "://" in address:
            return super().parse_address(address)
        if address.startswith(":"):
            address = f"127.0.0.1{address}"
        url = super().parse_address(f"http://{address}")
        return url.with_port(url.explicit_port or 11434)

    def path(self) -> URL:
        return self.base / "api/chat"

    def models_path(self) -> URL:
        return self.base / "api/tags"

    def describe_model(self, listing: Json) -> object:
        names = {self.name.lower(), f"{self.name.lower()}:latest"}
        return [model["digest"] for model in listing["models"] if model["name"].lower() in names]

    def write(self, order: Order) -> tuple[Json, set[str]]:
        prompt, system = order.wording.whole, order.wording.system
        needed = (len(system) + len(prompt)) // 3 + order.max_tokens
        # A change of context reloads the model, so it only grows, and in big steps.
        while self._context < min(needed, self._largest):
            self._context *= 2
        body: Json = {
            "model": self.name,
            "messages": [{"role": "user", "content": prompt}],
            "stream": False,
            "truncate": False,
            "shift": False,
            "options": {
                "temperature": order.temperature,
                "num_predict": order.max_tokens,
                "num_ctx": self._context,
            },
        }
        if system:
            body["messages"].insert(0, {"role": "system", "content": system})
        if schema := order.wording.reply_schema:
            body["format"] = orjson.loads(schema)
        if order.probabilities:
            return body | {"logprobs": True, "top_logprobs": self.alternatives}, {"logprobs"}
        return body, set()

    def read(self, reply: Json, order: Order) -> Output:
        message, tokens = reply["message"], reply.get("logprobs")
        text = message.get("content") or ""
        usage = Usage(input=reply.get("prompt_eval_count", 0), output=reply.get("eval_count", 0))
        return Output(
            (Sample(text=text, truncated=reply.get("done_reason") == "length"),),
            usage if usage.input else None,
            order.temperature,
            first_token=alternatives(tokens[0]) if tokens else None,
            thought=bool(message.get("thinking")),
            snapshot=reply.get("model"),
        )

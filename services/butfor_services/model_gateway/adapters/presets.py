"""Servers that speak OpenAI's format, and how each departs from it."""

from typing import ClassVar

from butfor_services.model_gateway.adapters import Order, Target
from butfor_services.model_gateway.adapters.compatible import Compatible
from butfor_services.model_gateway.adapters.http import Json


class DeepSeek(Compatible):
    default_url = "https://api.deepseek.com"
    url_variable = "DEEPSEEK_BASE_URL"
    key_variable = "DEEPSEEK_API_KEY"
    needs_key = True
    price_list = "deepseek"
    most_samples = 1
    gives_probabilities = False
    # Thinking is on by default, and silently disables the temperature.
    extras: ClassVar[Json] = {"thinking": {"type": "disabled"}}

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self.refused.add("schema")

    def temperature(self, order: Order) -> float | None:
        thinks = self.options.get("thinking", {}).get("type") == "enabled"
        return None if thinks else super().temperature(order)


class DeepInfra(Compatible):
    default_url = "https://api.deepinfra.com/v1/openai"
    url_variable = "DEEPINFRA_BASE_URL"
    key_variable = "DEEPINFRA_API_KEY"
    needs_key = True
    most_samples = 4


class OpenRouter(Compatible):
    default_url = "https://openrouter.ai/api/v1"
    url_variable = "OPENROUTER_BASE_URL"
    key_variable = "OPENROUTER_API_KEY"
    needs_key = True
    price_list = "openrouter"
    most_samples = 1
    gives_probabilities = False
    # Otherwise it may drop the temperature, or the middle of a long prompt, and not say so.
    extras: ClassVar[Json] = {
        "provider": {"require_parameters": True},
        "plugins": [{"id": "context-compression", "enabled": False}],
    }
    optional: ClassVar[dict[str, str]] = Compatible.optional | {
        "schema": r"requested parameters",
        "temperature": r"temperature|requested parameters",
    }
    reports_cost = True

    def billed(self, usage: Json) -> float | None:
        if usage.get("cost") is None:
            return None
        # With a key of the user's own, `cost` is only OpenRouter's fee.
        upstream = (usage.get("cost_details") or {}).get("upstream_inference_cost")
        return float(usage["cost"]) + (float(upstream or 0) if usage.get("is_byok") else 0)

    def mark_cache(self, order: Order) -> tuple[Json, Json] | None:
        if len(order.wording.passage) < self.caches_from:
            return None
        return {"cache_control": {"type": "ephemeral"}}, {"session_id": order.wording.prefix_id}


class Vllm(Compatible):
    default_url = "http://127.0.0.1:8000/v1"
    url_variable = "VLLM_BASE_URL"
    key_variable = "VLLM_API_KEY"
    self_hosted = True
    caches_from = 200

    def describe_model(self, listing: Json) -> object:
        return [model["root"] for model in listing["data"] if model["id"] == self.name]


class LlamaCpp(Compatible):
    default_url = "http://127.0.0.1:8080/v1"
    url_variable = "LLAMACPP_BASE_URL"
    key_variable = "LLAMACPP_API_KEY"
    self_hosted = True
    caches_from = 200
    # Each slot has a cache of its own, so one call at a time reads a passage just once.
    concurrency = 1

    def describe_model(self, listing: Json) -> object:
        """A server with one model answers to any name."""
        named = [model for model in listing["data"] if model["id"] == self.name]
        return [
            (model["id"], *map((model.get("meta") or {}).get, ("size", "n_params", "ftype")))
            for model in named or listing["data"]
        ]

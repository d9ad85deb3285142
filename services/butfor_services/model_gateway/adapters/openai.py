"""OpenAI's Chat Completions, reasoning models included."""

from butfor_services.model_gateway.adapters import Order
from butfor_services.model_gateway.adapters.compatible import Compatible
from butfor_services.model_gateway.adapters.http import Json


class OpenAI(Compatible):
    default_url = "https://api.openai.com/v1"
    url_variable = "OPENAI_BASE_URL"
    key_variable = "OPENAI_API_KEY"
    needs_key = True
    price_list = "openai"
    cap_names = ("max_completion_tokens", "max_tokens")
    caches_from = 4000

    def mark_cache(self, order: Order) -> tuple[Json, Json] | None:
        """Left to itself, a newer model would cache each whole prompt, question and all."""
        if len(order.wording.passage) < self.caches_from:
            return None
        explicit = {"mode": "explicit"}
        return {"prompt_cache_breakpoint": explicit}, {"prompt_cache_options": explicit}

"""What all HTTP providers share: the address, the key, and learning what the model refuses."""

import os
import re
from abc import abstractmethod
from functools import cached_property
from typing import Any, ClassVar

from yarl import URL

from butfor_services.model_gateway.adapters import Adapter, Order, Output, Target, spell_out_schema
from butfor_services.model_gateway.adapters.connection import LOOPBACK, Connection
from butfor_services.model_gateway.adapters.errors import ProviderError
from butfor_services.model_gateway.failures import Failure, Lost, Refused
from butfor_shared.errors import BadInput
from butfor_shared.ids import digest
from butfor_shared.messages import Sample

Json = dict[str, Any]

MOST_ALTERNATIVES, FEW_ALTERNATIVES = 20, 5
SMALL_CAP = 16
"""No provider is known to need a higher cap on tokens than this."""
ABOUT_CAP = re.compile(r"max_?(?:completion_|output_?|new_)?tokens|output limit", re.I)
ABOUT_SCHEMA = r"format|schema|structured|output_config|grammar|guided|mime|json"
SLOWEST_TOKENS_A_SECOND = 15


class HttpAdapter(Adapter):
    """A provider supplies `path`, `write` and `read`."""

    default_url = ""
    url_variable = ""
    key_variable = ""
    needs_key = True
    self_hosted = False
    optional: ClassVar[dict[str, str]] = {}
    """Features to do without if they are refused, each with the words that name it in an error."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self.refused: set[str] = set()
        self._target = target
        # A server of the user's own gets only the key that its entry names.
        variable = target.entry.api_key_env or (self.key_variable if target.built_in else "")
        self._key_name, self.key = variable, os.environ.get(variable, "").strip()
        self.base = self._address(target)
        self.host = self.base.host_port_subcomponent
        self.is_free = self.self_hosted and self.base.host in LOOPBACK
        self.address = str(self.base)
        self.revision = None if self.self_hosted else ""
        self.alternatives = MOST_ALTERNATIVES
        """How many of the likeliest first tokens to ask for."""
        self._lowest_cap, self._highest_cap = 1, 2**31
        self._connection = Connection(self.base, self.key, self.headers())

    @abstractmethod
    def path(self) -> URL: ...

    @abstractmethod
    def write(self, order: Order) -> tuple[Json, set[str]]:
        """The request's body, and the optional features that it uses."""

    @abstractmethod
    def read(self, reply: Json, order: Order) -> Output: ...

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def models_path(self) -> URL:
        """Where a self-hosted server lists its models."""
        return self.base / "models"

    def describe_model(self, listing: Json) -> object:
        """What that list says of this model's weights."""
        return None

    def parse_address(self, address: str) -> URL:
        return URL(address.rstrip("/"))

    def temperature(self, order: Order) -> float | None:
        return None if "temperature" in self.refused else order.temperature

    def check(self) -> None:
        expected = self._target.entry.api_key_env or (self.needs_key and self._target.built_in)
        if expected and not self.key:
            raise BadInput(f"{self._key_name} is not set; export your key under that name")
        if not (self.key.isascii() and self.key.isprintable()):
            raise BadInput(f"{self._key_name} holds characters that no key has; set it again")
        if self.self_hosted:
            self.revision = self._ask_revision()

    async def call(self, order: Order) -> Output:
        order = self._within_limits(order)
        alternatives = self.alternatives
        body, features = self.write(order)
        for name, value in self.options.items():
            both_tables = isinstance(value, dict) and isinstance(body.get(name), dict)
            body[name] = body[name] | value if both_tables else value
        try:
            reply = await self._connection.post(self._url, body, self._seconds_for(order))
            output = self.read(reply, order)
        except ProviderError as error:
            if order.max_tokens >= SMALL_CAP and "output limit was reached" in error.message:
                # OpenAI's way to say that the model was still thinking.
                cut_off = Sample(text="", truncated=True)
                return Output((cut_off,), None, self.temperature(order), thought=True)
            raise self._learn_from(error, features, order, alternatives) from None
        except (LookupError, TypeError, AttributeError, ValueError):
            raise Lost(f"{self.host} sent a reply that isn't in its format") from None
        if not output.samples:
            raise Lost(f"{self.host} sent a reply with no answer")
        return output

    async def close(self) -> None:
        await self._connection.close()

    def _address(self, target: Target) -> URL:
        from_variable = target.built_in and os.environ.get(self.url_variable, "").strip()
        address = target.entry.base_url or from_variable or self.default_url
        setting = self.url_variable if from_variable else f"providers.{target.provider}.base_url"
        if not address:
            raise BadInput(f"it has no address; set {self.url_variable or setting}")
        try:
            url = self.parse_address(address)
        except ValueError:
            url = URL()
        if url.scheme not in {"http", "https"} or not url.host or url.user or url.password:
            raise BadInput(f"{setting} must be an http:// or https:// address, with no password")
        return url

    @cached_property
    def _url(self) -> URL:
        return self.path()

    def _ask_revision(self) -> str | None:
        try:
            described = self.describe_model(self._connection.look_up(self.models_path()))
        except (LookupError, TypeError, AttributeError):
            return None
        return digest(described) if described else None

    def _seconds_for(self, order: Order) -> float:
        to_start = 600 if self.self_hosted else 60
        return self._target.timeout or to_start + order.max_tokens / SLOWEST_TOKENS_A_SECOND

    def _within_limits(self, order: Order) -> Order:
        if order.wording.reply_schema and "schema" in self.refused:
            order = order._replace(wording=spell_out_schema(order.wording))
        if self._lowest_cap <= order.max_tokens <= self._highest_cap:
            return order
        cap = min(max(order.max_tokens, self._lowest_cap), self._highest_cap)
        return order._replace(max_tokens=cap)

    def _learn_from(
        self, error: ProviderError, features: set[str], order: Order, alternatives: int
    ) -> Failure:
        failure = error.failure(self._key_name)
        if error.may_be_about_a_parameter:
            learnt = (
                self._learn_alternatives(error, order, alternatives)
                or self._learn_cap(error, order)
                or self._drop_schema(error, order)
                or self._drop_feature(error, features, order)
            )
        else:
            # Local servers fail with a 500 on a schema that they can't make a grammar of.
            learnt = error.status == 500 and self._drop_schema(error, order)
        return Refused(str(failure)) if learnt else failure

    def _learn_alternatives(self, error: ProviderError, order: Order, asked: int) -> bool:
        if not (order.probabilities and re.search("logprob", error.about, re.I)):
            return False
        limits = [number for number in error.numbers if 1 < number < asked]
        if not limits and "top_logprobs" in error.about and asked > FEW_ALTERNATIVES:
            limits = [FEW_ALTERNATIVES]
        if limits:
            self.alternatives = min(self.alternatives, max(limits))
        return bool(limits)

    def _learn_cap(self, error: ProviderError, order: Order) -> bool:
        if not ABOUT_CAP.search(error.about):
            return False
        if order.max_tokens < SMALL_CAP:
            self._lowest_cap = SMALL_CAP
            return True
        limits = [number for number in error.numbers if SMALL_CAP < number < order.max_tokens]
        if limits:
            self._highest_cap = min(self._highest_cap, max(limits))
        return bool(limits)

    def _drop_schema(self, error: ProviderError, order: Order) -> bool:
        if not (order.wording.reply_schema and re.search(ABOUT_SCHEMA, error.about, re.I)):
            return False
        self.refused.add("schema")
        return True

    def _drop_feature(self, error: ProviderError, features: set[str], order: Order) -> bool:
        for feature, words in self.optional.items():
            if feature in features and re.search(words, error.about, re.I):
                self.refused.add(feature)
                if feature == "logprobs":
                    self.gives_probabilities = False
                if feature == "n":
                    limits = [number for number in error.numbers if 0 < number < order.samples]
                    self.most_samples = max(limits, default=1)
                return True
        return False

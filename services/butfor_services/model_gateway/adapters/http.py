"""What all HTTP providers share: the address, the key, and one guarded POST."""

import os
import re
from abc import abstractmethod
from functools import cache, cached_property
from typing import Any, ClassVar
from urllib.request import getproxies, proxy_bypass

import aiohttp
import orjson
from yarl import URL

from butfor_services.model_gateway.adapters import Adapter, Order, Output, Target
from butfor_services.model_gateway.adapters.errors import ProviderError
from butfor_services.model_gateway.failures import Failure, Refused, Retry, Stop, Unreachable
from butfor_shared.errors import BadInput

Json = dict[str, Any]
LOOPBACK = {"localhost", "127.0.0.1", "::1", "0.0.0.0"}

_timeout = cache(aiohttp.ClientTimeout)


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
        self._session: aiohttp.ClientSession | None = None

    @abstractmethod
    def path(self) -> URL: ...

    @abstractmethod
    def write(self, order: Order) -> tuple[Json, set[str]]:
        """The request's body, and the optional features that it uses."""

    @abstractmethod
    def read(self, reply: Json, order: Order) -> Output: ...

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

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

    async def call(self, order: Order) -> Output:
        body, features = self.write(order)
        for name, value in self.options.items():
            both_tables = isinstance(value, dict) and isinstance(body.get(name), dict)
            body[name] = body[name] | value if both_tables else value
        try:
            reply = await self._post(orjson.dumps(body), order)
            output = self.read(reply, order)
        except ProviderError as error:
            raise self._learn_from(error, features, order) from None
        except (LookupError, TypeError, AttributeError, ValueError):
            raise Retry(f"{self.host} sent a reply that isn't in its format") from None
        if not output.samples:
            raise Retry(f"{self.host} sent a reply with no answer")
        return output

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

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

    def _open_session(self) -> aiohttp.ClientSession:
        direct = self.base.host in LOOPBACK or proxy_bypass(self.base.host or "")
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            headers={"Content-Type": "application/json", **self.headers()},
            cookie_jar=aiohttp.DummyCookieJar(),
            # Looked up once: trust_env would do it for every call.
            proxy=None if direct else getproxies().get(self.base.scheme),
        )

    async def _post(self, body: bytes, order: Order) -> Json:
        session = self._session = self._session or self._open_session()
        limit = self._target.timeout or (600 if self.self_hosted else 60) + order.max_tokens / 15
        try:
            # A redirect could take the text and the key to a host that the user never named.
            async with session.post(
                self._url, data=body, allow_redirects=False, timeout=_timeout(limit)
            ) as response:
                content = await response.read()
        except aiohttp.ClientSSLError as error:
            raise Stop(f"no secure connection to {self.host}: {error.os_error}") from None
        except aiohttp.ClientConnectorError:
            raise Unreachable(f"can't connect to {self.host}") from None
        except TimeoutError:
            raise Retry(f"{self.host} gave no reply in {limit:.0f} s (--timeout)") from None
        except aiohttp.ClientError as error:
            raise Retry(f"the connection to {self.host} broke ({type(error).__name__})") from None
        if response.status != 200:
            raise ProviderError(response.status, self._hide_key(content), response.headers)
        is_secret = len(self.key) >= 12 and self.key.encode() in content
        reply: Json = orjson.loads(self._hide_key(content) if is_secret else content)
        if reply.get("error"):
            raise ProviderError(200, self._hide_key(content), response.headers)
        return reply

    def _hide_key(self, content: bytes) -> str:
        """Providers echo keys whole, JSON-escaped, URL-encoded or with the middle starred out."""
        text = content.decode(errors="replace")
        if len(self.key) < 4:
            return text
        spelt = "".join(
            c if c.isalnum() else rf"(?:\\?{re.escape(c)}|(?i:%{ord(c):02x}|\\u{ord(c):04x}))"
            for c in self.key
        )
        start = re.escape(self.key[:8])
        return re.sub(rf"{spelt}|{start}[\w*.-]*|(?<![\w-])[\w-]+\*{{4,}}[\w-]*", "[key]", text)

    def _learn_from(self, error: ProviderError, features: set[str], order: Order) -> Failure:
        failure = error.failure(self._key_name)
        if type(failure) is not Failure or error.is_filtered:
            return failure
        for feature, words in self.optional.items():
            if feature in features and re.search(words, error.about, re.I):
                self.refused.add(feature)
                if feature == "logprobs":
                    self.gives_probabilities = False
                if feature == "n":
                    stated = map(int, re.findall(r"\b\d{1,4}\b", error.message))
                    self.most_samples = max((n for n in stated if 0 < n < order.samples), default=1)
                return Refused(str(failure))
        return failure

"""Requests to one server: the only place that touches the network, or sees a key come back."""

import re
from contextlib import suppress
from functools import cache
from http.client import HTTPException
from typing import Any
from urllib import request

import aiohttp
import orjson
from yarl import URL

from butfor_services.model_gateway.adapters.errors import ProviderError
from butfor_services.model_gateway.failures import Failure, Lost, Stop, Unreachable
from butfor_shared.errors import BadInput

Json = dict[str, Any]
LOOPBACK = {"localhost", "127.0.0.1", "::1", "0.0.0.0"}
CONNECT_SECONDS, LOOK_UP_SECONDS = 10, 5
PROXY_LOGIN_NEEDED = 407


class Connection:
    """No redirect is followed: it could take the text and the key to a host that nobody named."""

    def __init__(self, base: URL, key: str, headers: dict[str, str]) -> None:
        self._host, self._key, self._headers = base.host_port_subcomponent, key, headers
        self._proxy_variable = f"{base.scheme.upper()}_PROXY"
        # Looked up once: aiohttp's trust_env would do it for every call.
        self._proxy = _proxy_for(base, self._proxy_variable)
        self._session: aiohttp.ClientSession | None = None
        self._has_connected = False

    async def post(self, url: URL, body: Json, seconds: float) -> Json:
        """Raises a ProviderError for what the provider says, and a Failure if it says nothing."""
        session = self._session = self._session or self._open_session()
        try:
            async with session.post(
                url, data=orjson.dumps(body), allow_redirects=False, timeout=_timeout(seconds)
            ) as response:
                content = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise self._explain(error, seconds) from None
        if self._proxy and response.status == PROXY_LOGIN_NEEDED:
            raise self._proxy_refused(response.status)
        self._has_connected = True
        if response.status != 200:
            raise ProviderError(response.status, self._hide_key(content), response.headers)
        echoes_key = len(self._key) >= 12 and self._key.encode() in content
        reply: Json = orjson.loads(self._hide_key(content) if echoes_key else content)
        if reply.get("error"):
            raise ProviderError(200, self._hide_key(content), response.headers)
        return reply

    def look_up(self, url: URL) -> Any:
        """A GET that blocks, for before the run starts. None if there is no JSON to be had."""
        opener = request.OpenerDirector()
        opener.add_handler(
            request.ProxyHandler({url.scheme: str(self._proxy)} if self._proxy else {})
        )
        opener.add_handler(request.HTTPHandler())
        opener.add_handler(request.HTTPSHandler())
        asking = request.Request(str(url), headers=self._headers)
        with (
            suppress(OSError, HTTPException, ValueError),
            opener.open(asking, timeout=LOOK_UP_SECONDS) as response,
        ):
            return orjson.loads(response.read())
        return None

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    def _open_session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            headers={"Content-Type": "application/json", **self._headers},
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=self._proxy,
        )

    def _explain(self, error: Exception, seconds: float) -> Failure:
        if isinstance(error, aiohttp.ClientHttpProxyError):
            return self._proxy_refused(error.status)
        if isinstance(error, aiohttp.ClientSSLError):
            remedy = "for a private CA, set SSL_CERT_FILE"
            return Stop(f"no secure connection to {self._route}: {error.os_error}; {remedy}")
        if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
            if self._proxy and not self._has_connected:
                return Stop(f"can't connect to {self._proxy_name}")
            return Unreachable(f"can't connect to {self._route}")
        if isinstance(error, TimeoutError):
            return Lost(f"{self._route} gave no reply in {seconds:.0f} s (--timeout)")
        broke = f"the connection to {self._route} broke ({type(error).__name__})"
        return Unreachable(broke) if self._proxy and not self._has_connected else Lost(broke)

    def _proxy_refused(self, status: int) -> Failure:
        if status == PROXY_LOGIN_NEEDED:
            remedy = "write it as http://USER:PASSWORD@HOST:PORT"
            return Stop(f"{self._proxy_name} wants a valid login (HTTP 407); {remedy}")
        reason = f"{self._proxy_name} did not connect to {self._host} (HTTP {status})"
        return Unreachable(reason) if status >= 500 or self._has_connected else Stop(reason)

    @property
    def _proxy_name(self) -> str:
        assert self._proxy
        return f"the proxy {self._proxy.host}:{self._proxy.port} ({self._proxy_variable})"

    @property
    def _route(self) -> str:
        return f"{self._host} through {self._proxy_name}" if self._proxy else f"{self._host}"

    def _hide_key(self, content: bytes) -> str:
        """Providers echo keys whole, JSON-escaped, URL-encoded or with the middle starred out."""
        text = content.decode(errors="replace")
        if len(self._key) < 4:
            return text
        spelt = "".join(
            c if c.isalnum() else rf"(?:\\?{re.escape(c)}|(?i:%{ord(c):02x}|\\u{ord(c):04x}))"
            for c in self._key
        )
        start = re.escape(self._key[:8])
        return re.sub(rf"{spelt}|{start}[\w*.-]*|(?<![\w-])[\w-]+\*{{4,}}[\w-]*", "[key]", text)


@cache
def _timeout(seconds: float) -> aiohttp.ClientTimeout:
    return aiohttp.ClientTimeout(seconds, sock_connect=CONNECT_SECONDS)


def _proxy_for(address: URL, variable: str) -> URL | None:
    """As in curl, a proxy with no scheme speaks HTTP."""
    proxy = request.getproxies().get(address.scheme)
    if not proxy or address.host in LOOPBACK or request.proxy_bypass(address.host or ""):
        return None
    try:
        url = URL(proxy if "://" in proxy else f"http://{proxy}")
    except ValueError:
        url = URL()
    if url.scheme not in {"http", "https"} or not url.host:
        # Its value is not shown, since it may hold a password.
        raise BadInput(f"{variable} must be an http:// or https:// address")
    return url

"""A proxy's faults are named as the proxy's."""

import socketserver
import threading

import pytest

import butfor
from tests.support import documents, free_port


@pytest.fixture
def through(provider, monkeypatch):
    """127.0.0.2 is loopback too, but not one of the names that skip a proxy."""

    def use(proxy, scheme="https"):
        for name in ("no_proxy", "NO_PROXY", f"{scheme}_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv(f"{scheme.upper()}_PROXY", proxy)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{scheme}://127.0.0.2:{free_port()}/v1")

    return use


@pytest.fixture
def strict_proxy():
    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(65536)
            self.request.sendall(b"HTTP/1.1 407 Login needed\r\nContent-Length: 0\r\n\r\n")
            self.request.recv(65536)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()


def test_a_proxy_with_no_scheme_is_used(provider, ask, through):
    through(provider.url.removeprefix("http://"), scheme="http")
    assert (ask().complete, provider.count) == (True, 1)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_wants_a_login_is_named(ask, through, strict_proxy, scheme):
    through(f"http://me:hunter2@{strict_proxy}", scheme)
    (reason,) = ask(documents(3)).metrics.failures
    assert f"the proxy {strict_proxy} ({scheme.upper()}_PROXY) wants a valid login" in reason
    assert "hunter2" not in reason


def test_a_dead_proxy_is_named(ask, through):
    through(proxy := f"127.0.0.1:{free_port()}")
    (reason,) = ask(documents(3)).metrics.failures
    assert reason.endswith(f"can't connect to the proxy {proxy} (HTTPS_PROXY)")


def test_a_proxy_of_another_kind_is_refused(ask, through):
    through(f"socks5://127.0.0.1:{free_port()}")
    with pytest.raises(butfor.BadInput, match="HTTPS_PROXY must be an http"):
        ask()

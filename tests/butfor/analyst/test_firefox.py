"""The page's main path in Debian's Firefox. Playwright can't drive it, so this speaks BiDi."""

import asyncio
import json
import re
import shutil
from contextlib import asynccontextmanager
from itertools import count
from subprocess import PIPE

import aiohttp
import pytest

CLOSED_PROXY = {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": 1,
    "network.proxy.socks_remote_dns": True,
    "network.proxy.failover_direct": False,
    "network.dns.disabled": True,
}
TOUR = """(async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const follow = (element) => new Promise((done) => {
    addEventListener("hashchange", done, { once: true });
    element.click();
  });
  const seen = { tiles: texts(".tiles b") };
  await follow(all(".time-chart button")[1]);
  seen.listed = texts(".index a");
  await follow(all(".index a")[0]);
  const boxes = all(".node").map((box) => box.getBoundingClientRect());
  seen.descends = boxes.slice(1).map((box, place) => box.top > boxes[place].bottom);
  all(".node")[1].click();
  seen.marked = texts("mark.is-chosen");
  all(".pill")[1].click();
  seen.evidence = texts(".evidence blockquote b");
  all(".top button").find((button) => button.textContent === "Correct").click();
  all(".correct input")[0].value = "A fuse blew";
  all(".correct button")[0].click();
  seen.lines = all(".tray textarea")[0].value;
  return JSON.stringify(seen);
})()"""


@asynccontextmanager
async def firefox(profile):
    """Gives a function that sends a command. Nothing that the browser asks for leaves loopback."""
    program = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
    if not program:
        pytest.skip("needs firefox-esr on PATH")
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in CLOSED_PROXY.items())
    (profile / "user.js").write_text("\n".join(lines))
    arguments = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    process = await asyncio.create_subprocess_exec(program, *arguments, stderr=PIPE)
    try:
        while not (address := re.search(rb"ws://\S+", await process.stderr.readuntil())):
            pass
        url, numbers = f"{address[0].decode()}/session", count()
        async with aiohttp.ClientSession() as session, session.ws_connect(url) as socket:

            async def send(method, **params):
                await socket.send_json({"id": next(numbers), "method": method, "params": params})
                reply = await socket.receive_json()
                assert reply["type"] == "success", reply
                return reply["result"]

            await send("session.new", capabilities={})
            yield send
    finally:
        process.terminate()
        await process.communicate()


async def test_a_reader_filters_reads_and_corrects_in_firefox(finished, tmp_path):
    async with firefox(tmp_path) as send:
        tab = await send("browsingContext.create", type="tab")
        address = (finished.folder / "report.html").as_uri()
        await send("browsingContext.navigate", context=tab["context"], url=address, wait="complete")
        target = {"context": tab["context"]}
        done = await send("script.evaluate", expression=TOUR, target=target, awaitPromise=True)
    assert done["type"] == "success", done
    assert json.loads(done["result"]["value"]) == {
        "tiles": ["6", "2", "5", "2"],
        "listed": ["disk"],
        "descends": [True, True],
        "marked": ["the database crashed"],
        "evidence": ["the database crashed", "orders failed"],
        "lines": '- report: "disk"\n  root_cause: "A fuse blew"\n',
    }

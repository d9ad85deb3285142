"""The floor: aiohttp and orjson, storing nothing. Arguments: URL, a JSON Lines file."""

import asyncio
import sys
from pathlib import Path

import aiohttp
import orjson


async def main(url, texts):
    async def work(session):
        for text in texts:
            body = orjson.dumps({"model": "m", "messages": [{"role": "user", "content": text}]})
            async with session.post(f"{url}/v1/chat/completions", data=body) as response:
                orjson.loads(await response.read())

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await asyncio.gather(*(work(session) for _ in range(256)))


lines = Path(sys.argv[2]).read_bytes().splitlines()
asyncio.run(main(sys.argv[1], (orjson.loads(line)["text"] for line in lines)))

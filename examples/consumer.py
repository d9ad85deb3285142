"""Prints each document's root cause, with its quote, as its graph arrives.

    python examples/consumer.py HOST:PORT [SWEEP [PREFIX]]

Given the sweep of an `identify` command, it ends when that is complete. It shares no code with
butfor.
"""

import asyncio
import json
import sys
from typing import Any

from aiokafka import AIOKafkaConsumer


def describe(graph: dict[str, Any]) -> str:
    if graph["status"] == "failed" or not graph["root_causes"]:
        return f"{graph['id']}: {graph['note']}"
    root = next(event for event in graph["events"] if event["id"] == graph["root_causes"][0])
    return f"{graph['id']}: {root['label']} | {graph['quotes'][root['id']]}"


async def follow(broker: str, sweep: str = "stream-", prefix: str = "butfor.") -> None:
    parts = None
    shown: dict[tuple[str, str], dict[str, Any]] = {}
    topics = f"{prefix}progress", f"{prefix}graphs"
    consumer = AIOKafkaConsumer(*topics, bootstrap_servers=broker, auto_offset_reset="earliest")
    async with consumer:
        async for record in consumer:
            if f'"sweep":"{sweep}'.encode() not in (record.value or b""):
                continue
            message = json.loads(record.value)
            if message["kind"] == "submitted":
                parts = message["parts"]
            elif message["kind"] == "graph":
                # Delivery is at least once. The latest wins, but a failure replaces no result.
                name = message["id"], message["version"]
                if name not in shown or (message != shown[name] and message["status"] != "failed"):
                    shown[name] = message
                    print(describe(message), flush=True)
            # Quiet is no sign of the end. Only the count is.
            if len(shown) == parts:
                return


if __name__ == "__main__":
    asyncio.run(follow(*sys.argv[1:]))

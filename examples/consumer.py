"""Prints each verdict of a sweep once, and ends when the sweep is complete.

    python examples/consumer.py HOST:PORT SWEEP [PREFIX]

It shares no code with butfor.
"""

import asyncio
import json
import sys

from aiokafka import AIOKafkaConsumer


async def follow(broker: str, sweep: str, prefix: str = "butfor.") -> None:
    parts = None
    expected: dict[str, int] = {}
    statuses: dict[str, str] = {}
    topics = f"{prefix}progress", f"{prefix}verdicts"
    consumer = AIOKafkaConsumer(*topics, bootstrap_servers=broker, auto_offset_reset="earliest")
    async with consumer:
        async for record in consumer:
            if sweep.encode() not in (record.value or b""):
                continue
            message = json.loads(record.value)
            if message["kind"] == "submitted":
                parts = message["parts"]
            elif message["kind"] == "expected":
                expected[message["part"]] = message["verdicts"]
            # The first verdict with an id wins, except that a failed one may be replaced.
            elif statuses.get(message["id"], "failed") == "failed":
                statuses[message["id"]] = message["status"]
                print(message["id"], message["status"], message["causal"])
            # Quiet is no sign of the end. Only the counts are.
            if len(expected) == parts and len(statuses) == sum(expected.values()):
                return


if __name__ == "__main__":
    asyncio.run(follow(*sys.argv[1:]))

"""Replicas that spend from one account, over a topic that delivers late."""

import asyncio
import random

import pytest

from butfor_shared.runtime import accounts
from butfor_shared.runtime.accounts import Account

CAP, HIGHEST_COST = 100.0, 1.0


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(accounts, "ASK_EVERY_SECONDS", 0.002)


class Topic:
    def __init__(self, replicas, chance):
        self.chance = chance
        self.accounts = [Account("a", f"r{n}", self.publish) for n in range(replicas)]
        self.queues = [asyncio.Queue() for _ in self.accounts]

    async def delay(self):
        for _ in range(self.chance.randrange(20)):
            await asyncio.sleep(0)

    async def publish(self, messages):
        await self.delay()
        for queue in self.queues:
            queue.put_nowait(*messages)

    async def deliver(self, account, queue):
        while True:
            report = await queue.get()
            await self.delay()
            account.note(report)


async def keep_reporting(account):
    while True:
        await asyncio.sleep(0.002)
        await account.report()


async def spend_all(seed, kills):
    """Gives what was billed. A call is billed when it starts, whether or not it ends."""
    chance, billed = random.Random(seed), []
    topic = Topic(4, chance)

    async def call_until_refused(account):
        while await account.hold(HIGHEST_COST, CAP):
            billed.append(cost := chance.uniform(0.2, HIGHEST_COST))
            if kills and len(billed) == 40:
                asyncio.get_running_loop().call_soon(kill_first)
            await topic.delay()
            account.spend(cost)
            account.release(HIGHEST_COST)

    def kill_first():
        for task in (*callers[0], *chores[0]):
            task.cancel()

    callers, chores = [], []
    for account, queue in zip(topic.accounts, topic.queues, strict=True):
        callers.append([asyncio.create_task(call_until_refused(account)) for _ in range(5)])
        own = (topic.deliver(account, queue), keep_reporting(account))
        chores.append([*map(asyncio.create_task, own)])
    await asyncio.wait([task for tasks in callers for task in tasks])
    for task in (task for tasks in chores for task in tasks):
        task.cancel()
    return sum(billed)


@pytest.mark.parametrize("seed", range(5))
async def test_replicas_spend_up_to_the_cap_and_no_more(seed):
    assert CAP - HIGHEST_COST < await spend_all(seed, kills=False) <= CAP


@pytest.mark.parametrize("seed", range(5))
async def test_a_killed_replicas_claim_counts_as_spent(seed, monkeypatch):
    monkeypatch.setattr(accounts, "DEAD_AFTER_SECONDS", 0.1)
    assert CAP / 2 < await spend_all(seed, kills=True) <= CAP

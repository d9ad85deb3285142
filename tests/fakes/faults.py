"""Ways for a fake provider to misbehave."""

import asyncio

from aiohttp import web

from tests.fakes.provider import error


def flaky(respond, share, random):
    async def respond_or_fail(seen):
        if random.random() >= share:
            return respond(seen)
        match random.choice(["429", "5xx", "reset", "stall", "broken", "inside 200"]):
            case "429":
                return error(429, "Rate limit reached")
            case "5xx":
                return error(random.choice([500, 502, 503, 529]), "Overloaded")
            case "reset":
                seen.request.transport.abort()
            case "stall":
                await asyncio.sleep(5)
            case "inside 200":
                return error(200, "Upstream failed", code=502)
        return web.Response(text='{"choices": [{"mess', content_type="application/json")

    return respond_or_fail


class TokenBucket:
    def __init__(self, rate, burst):
        self.rate, self.burst, self.tokens, self.at = rate, burst, burst, None

    def allows(self, now):
        self.tokens = min(self.burst, self.tokens + (now - (self.at or now)) * self.rate)
        self.at, allowed = now, self.tokens >= 1
        self.tokens -= allowed
        return allowed


class FixedWindow:
    def __init__(self, rate):
        self.rate, self.second, self.count = rate, None, 0

    def allows(self, now):
        self.count = self.count + 1 if int(now) == self.second else 1
        self.second = int(now)
        return self.count <= self.rate


class SlidingWindow:
    def __init__(self, rate):
        self.rate, self.times = rate, []

    def allows(self, now):
        self.times = [time for time in self.times if time > now - 1]
        allowed = len(self.times) < self.rate
        self.times += [now] * allowed
        return allowed

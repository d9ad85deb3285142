"""Reads a provider's error, and decides what it means for the run."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import isfinite
from time import time
from typing import Any

import orjson

from butfor_services.model_gateway.failures import (
    Failure,
    Rejected,
    Retry,
    Stop,
    Throttled,
    TooLong,
)

SPENT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|spend_limit|usage_limit_exceeded|PerDay"
    r"|per[- ]day|credit balance is too low|API usage limits|insufficient (?:balance|credits)",
    re.I,
)
BAD_KEY = re.compile(r"API_KEY_INVALID|invalid_api_key|authentication_error")
NO_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|model not exist|not a valid model|invalid model"
    r"|unknown model|model\b.{0,80}(?:not found|does not exist)",
    re.I,
)
UNUSABLE_MODEL = re.compile(
    r"api[ _-]?version|OperationNotSupported|not a chat model|v1/responses|must be verified"
    r"|model\b.{0,60}has been (?:deprecated|decommissioned|retired|shut down)"
    r"|does not support (?:chat|generate)|chat template|location is not supported",
    re.I,
)
OVERFLOW = re.compile(
    r"context[_ ](?:length|size|window|limit)|exceed_context|prompt is too long|max_model_len"
    r"|exceeds the maximum number of tokens|input token count|tokens \+ .?max_new_tokens",
    re.I,
)
CONTEXT = re.compile(r"(?:context (?:length|size|window)(?: is| of| \()|max_model_len=) ?(\d{3,})")
NUMBER = re.compile(r"(?<![\w.-])\d{1,7}(?![\w-]|\.\d)")
FILTERED = re.compile(r"content_filter|content_policy|moderation|flagged", re.I)
RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')


class ProviderError(Exception):
    """An error status, or an error inside a 200. `body` must already be free of keys."""

    def __init__(self, status: int, body: str, headers: Mapping[str, str] | None = None) -> None:
        self.body, self.headers = body[:20_000], headers or {}
        detail = _detail(body)
        self.message = " ".join(str(detail.get("message", body)).split())[:400]
        self.about = str(detail.get("param") or "") + " " + self.message
        self.is_filtered = bool(FILTERED.search(self.body))
        code = str(detail.get("code"))
        if status == 200:
            status = int(code) if code.isdecimal() else 502
        self.status = status

    @property
    def numbers(self) -> list[int]:
        """The whole numbers in the message, among which is any limit that it states."""
        return [int(number) for number in NUMBER.findall(self.message)]

    @property
    def may_be_about_a_parameter(self) -> bool:
        """Providers refuse parameters with any of these, 403 and 404 included."""
        if self.is_filtered or any(other.search(self.body) for other in (SPENT, BAD_KEY, OVERFLOW)):
            return False
        return self.status in {400, 403, 404, 422, 501}

    def failure(self, key_name: str) -> Failure:
        status, said = self.status, f"HTTP {self.status}: {self.message}"
        should_retry = self.headers.get("x-should-retry")
        if "in_flight_budget_exhausted" in self.body:
            return Throttled(said, self.delay)
        if status == 402 or SPENT.search(self.body):
            return Stop(f"its quota or credit is spent ({said})")
        if status == 401 or BAD_KEY.search(self.body):
            return Stop(f"the key was refused; check {key_name or 'api_key_env'} ({said})")
        if self.message.startswith("Request too large"):
            return Failure(f"one call is over the limit of tokens a minute ({said})")
        if status == 413 or (status != 429 and OVERFLOW.search(self.body)):
            stated = CONTEXT.search(self.message)
            return TooLong(said, context=int(stated[1]) if stated else None)
        is_passing = status in {408, 409, 429} or (status >= 500 and status != 501)
        if should_retry == "true" or (is_passing and should_retry != "false"):
            return (Throttled if status == 429 else Retry)(said, self.delay)
        if self.is_filtered:
            return Failure(f"the provider's filter blocked the prompt ({said})")
        if UNUSABLE_MODEL.search(self.body):
            return Stop(f"the model can't be used as it is set up ({said})")
        if status in {404, 405} or NO_MODEL.search(self.body):
            return Stop(f"unknown model, or wrong address ({said})")
        if status == 403 or 300 <= status < 400:
            return Stop(f"access was refused or redirected; check the key and address ({said})")
        return Rejected(said)

    @property
    def delay(self) -> float | None:
        """In the official SDKs' order: milliseconds, seconds, a date. Google's is in the body."""
        after = self.headers.get("retry-after", "")
        readings: tuple[Callable[[], float], ...] = (
            lambda: float(self.headers.get("retry-after-ms", "")) / 1000,
            lambda: float(after),
            lambda: parsedate_to_datetime(after).timestamp() - time(),
            lambda: float("".join(RETRY_DELAY.findall(self.body)[:1])),
        )
        for reading in readings:
            with suppress(ValueError):
                if isfinite(seconds := reading()) and seconds > 0:
                    return seconds
        return None


def _detail(body: str) -> dict[str, Any]:
    with suppress(ValueError):
        match orjson.loads(body):
            case {"error": dict(detail)} | [{"error": dict(detail)}]:
                return detail
            case {"error": str(message)}:
                return {"message": message}
            case dict(detail):
                return detail
    return {}

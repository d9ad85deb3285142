"""Keeps a long text on the broker once, in place of once in each message about it.

A record then holds where the text is, and the message without it. Handlers see neither.
"""

import asyncio
import re
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from hashlib import sha256
from time import time
from typing import Any, NamedTuple

from butfor_shared import topics
from butfor_shared.messages import Item, Message, Opened
from butfor_shared.messages.questions import Asking
from butfor_shared.runtime.kafka.catalogue import Unreadable, read

LONGEST_INLINE = 4096
CACHED_CHARACTERS = 32_000_000
REUSED_FOR_SECONDS = 3600
"""After that a text is written again, so that it outlasts the records that point to it."""
POINTER = b'{"stored_text":"%d:%d:%s","message":%s}'
POINTING = re.compile(rb'{"stored_text":"(\d{1,9}):(\d{1,18}):(\w+)","message":(.*)}', re.S)


class Place(NamedTuple):
    partition: int
    offset: int
    digest: bytes
    """The record's key. A topic that is made anew has other texts at the same offsets."""


class NotFetchedYet(Exception):
    def __init__(self, place: Place) -> None:
        self.place = place


class Texts:
    def __init__(
        self,
        write: Callable[[bytes, bytes], Awaitable[Any]],
        read_from: Callable[[int, int], Awaitable[list[Any]]],
    ) -> None:
        """`write` takes a key and a value. `read_from` takes a partition and an offset."""
        self._write, self._read_from = write, read_from
        self._texts: OrderedDict[Place, str] = OrderedDict()
        self._places: dict[str, tuple[Place, float]] = {}
        self._gone: set[Place] = set()
        self._characters = 0
        self._fetching = asyncio.Lock()

    async def store(self, text: str) -> Place:
        place, written_at = self._places.get(text, (None, 0.0))
        if place is None or time() - written_at > REUSED_FOR_SECONDS:
            value = text.encode()
            digest = sha256(value).hexdigest()[:24].encode()
            written = await self._write(digest, value)
            place = Place(written.partition, written.offset, digest)
            self._cache(place, text, time())
        return place

    def read(self, topic: str, value: bytes | None) -> Message:
        """Never waits. After NotFetchedYet, call `fetch` and then this again."""
        found = POINTING.fullmatch(value or b"")
        if not found:
            return read(topic, value)
        place = Place(int(found[1]), int(found[2]), found[3])
        if place in self._texts:
            self._texts.move_to_end(place)
            return _with_text(read(topic, found[4]), self._texts[place])
        if place in self._gone:
            raise Unreadable(f"its text is no longer on `{topics.TEXTS}`", read(topic, found[4]))
        raise NotFetchedYet(place)

    async def fetch(self, place: Place) -> None:
        """The texts that follow it come too, since they are usually wanted next."""
        async with self._fetching:
            if place in self._texts or place in self._gone:
                return
            for record in reversed(await self._read_from(place.partition, place.offset)):
                text = (record.value or b"").decode(errors="replace")
                found = Place(record.partition, record.offset, record.key)
                self._cache(found, text, record.timestamp / 1000)
            if place not in self._texts:
                self._gone.add(place)

    def _cache(self, place: Place, text: str, written_at: float) -> None:
        if place not in self._texts:
            self._texts[place], self._places[text] = text, (place, written_at)
            self._characters += len(text)
        while self._characters > CACHED_CHARACTERS:
            _, oldest = self._texts.popitem(last=False)
            self._places.pop(oldest, None)
            self._characters -= len(oldest)


def take_long_text(message: Message) -> tuple[Message, str | None]:
    text = _text_of(message)
    return (_with_text(message, ""), text) if len(text) > LONGEST_INLINE else (message, None)


def point_to(place: Place, value: bytes) -> bytes:
    return POINTER % (*place, value)


def _text_of(message: Message) -> str:
    if isinstance(message, Opened):
        return message.item.text
    if isinstance(message, Asking):
        return message.wording.passage
    return message.text if isinstance(message, Item) else ""


def _with_text(message: Message, text: str) -> Message:
    if isinstance(message, Opened):
        return message.model_copy(update={"item": _with_text(message.item, text)})
    if isinstance(message, Asking):
        wording = message.wording.model_copy(update={"passage": text})
        return message.model_copy(update={"wording": wording})
    return message.model_copy(update={"text": text})

"""One process's connection to Kafka. Topic names here have no prefix; the bus adds it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError, OffsetOutOfRangeError
from aiokafka.helpers import create_ssl_context
from faststream.kafka import KafkaBroker
from faststream.kafka.security import parse_security
from faststream.security import BaseSecurity, SASLPlaintext, SASLScram256, SASLScram512

from butfor_shared import topics
from butfor_shared.errors import BadInput
from butfor_shared.messages import Message, Opened
from butfor_shared.messages.control import Spending
from butfor_shared.messages.findings import GraphOpened
from butfor_shared.runtime.kafka.batches import Record, partitions_in, send_in_batches
from butfor_shared.runtime.kafka.catalogue import LARGEST_MESSAGE, TOPICS, Unreadable, family
from butfor_shared.runtime.kafka.texts import Texts, point_to, take_long_text
from butfor_shared.settings import Settings

# aiokafka can wait for ever on a send or a stop.
SEND_DEADLINE_SECONDS, STOP_DEADLINE_SECONDS = 240, 10
SASL = {"PLAIN": SASLPlaintext, "SCRAM-SHA-256": SASLScram256, "SCRAM-SHA-512": SASLScram512}


def encode(message: Message) -> Record:
    short, long_text = take_long_text(message)
    value = short.to_json()
    # A character takes up to four bytes.
    size = max(len(value), 4 * len(long_text or ""))
    if size > LARGEST_MESSAGE:
        raise Unreadable(f"it gives a message of {size} bytes, over {LARGEST_MESSAGE}")
    return Record(
        message.topic,
        message.key.encode(),
        value,
        goes_first=isinstance(message, Opened | GraphOpened),
        long_text=long_text,
        # Every replica must see the claims on an account in the same order.
        partition=0 if isinstance(message, Spending) else None,
    )


class Bus:
    """FastStream runs the consumer groups. Its `publish` costs too much a record for the rest."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        security = _security(settings)
        common: dict[str, Any] = {
            "bootstrap_servers": (settings.kafka or "").split(","),
            "client_id": "butfor",
            "metadata_max_age_ms": 5000,
            "request_timeout_ms": 20_000,
        }
        self._connection = common | parse_security(security)
        self.broker = KafkaBroker(
            **common,
            security=security,
            consumer_only=True,
            allow_auto_create_topics=False,
            apply_types=False,
            logger=None,
            graceful_timeout=2,
        )
        self.admin = AIOKafkaAdminClient(**self._connection)
        self._producer = AIOKafkaProducer(
            **self._connection,
            acks="all",
            enable_idempotence=True,
            compression_type="zstd",
            max_batch_size=512 * 1024,
            max_request_size=LARGEST_MESSAGE + 4096,
        )
        self.texts = Texts(self._write_text, partial(self.read_from, topics.TEXTS))
        self._opened = AsyncExitStack()
        self._seeker: Any = None
        self._seeking = asyncio.Lock()

    async def start(self) -> None:
        for stop in (self.admin.close, self._producer.stop, self.broker.stop):
            self._opened.push_async_callback(_stop_within_deadline, stop)
        await self._producer.start()
        await self.admin.start()
        await self.broker.connect()

    async def stop(self) -> None:
        await self._opened.aclose()

    def name(self, topic: str) -> str:
        return self.settings.kafka_prefix + topic

    def short(self, name: str) -> str:
        return name.removeprefix(self.settings.kafka_prefix)

    def group(self, topic: str) -> str:
        return group_of(topic, self.settings.kafka_prefix)

    async def publish(self, messages: Iterable[Message]) -> None:
        await self.send([*map(encode, messages)])

    async def send(self, records: list[Record]) -> None:
        """Returns once all are acknowledged. Those that go first are, before any other leaves."""
        async with asyncio.timeout(SEND_DEADLINE_SECONDS):
            records = await self._store_long_texts(records)
            await self._send([record for record in records if record.goes_first])
            await self._send([record for record in records if not record.goes_first])

    async def read_from(self, topic: str, partition: int, offset: int) -> list[Any]:
        """The record at an offset, and some after it. Empty if Kafka no longer holds it."""
        part = TopicPartition(self.name(topic), partition)
        async with self._seeking, asyncio.timeout(SEND_DEADLINE_SECONDS):
            if not await self._exists(part):
                return []
            if self._seeker is None:
                seeker = self.consumer(auto_offset_reset="none", fetch_max_wait_ms=10)
                self._seeker = await self._opened.enter_async_context(seeker)
            return await _read_from(self._seeker, part, offset)

    @asynccontextmanager
    async def consumer(self, group: str | None = None, **options: object) -> AsyncIterator[Any]:
        """A consumer whose partitions are assigned by hand."""
        options = {"auto_offset_reset": "earliest", "enable_auto_commit": False} | options
        consumer = AIOKafkaConsumer(**self._connection, group_id=group, **options)
        try:
            await consumer.start()
            yield consumer
        finally:
            await _stop_within_deadline(consumer.stop)

    async def _send(self, records: list[Record]) -> None:
        acknowledgements = await send_in_batches(self._producer, records, self.name)
        await asyncio.gather(*acknowledgements)

    async def _exists(self, part: Any) -> bool:
        """The producer's knowledge may be some seconds old, so the cluster has the last word."""
        if part.partition in await partitions_in(self._producer, part.topic):
            return True
        (described,) = await self.admin.describe_topics([part.topic])
        return bool(part.partition < len(described["partitions"]))

    async def _store_long_texts(self, records: list[Record]) -> list[Record]:
        texts = list(dict.fromkeys(record.long_text for record in records if record.long_text))
        places = dict(zip(texts, await asyncio.gather(*map(self.texts.store, texts)), strict=True))
        return [
            record._replace(value=point_to(places[record.long_text], record.value))
            if record.long_text
            else record
            for record in records
        ]

    async def _write_text(self, key: bytes, value: bytes) -> Any:
        topic = self.name(topics.TEXTS)
        await partitions_in(self._producer, topic)
        return await self._producer.send_and_wait(topic, value, key)


def group_of(topic: str, prefix: str) -> str:
    """Every model's waiting topic is read by one group."""
    name = "waiting" if family(topic) == "waiting.*" else topic.removesuffix(".*")
    group = str(TOPICS[family(topic)].group).removeprefix("the ")
    return f"{prefix}{group}.{name}"


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Bus]:
    if not settings.kafka:
        raise BadInput("name a broker with --kafka HOST:PORT")
    bus = Bus(settings)
    try:
        try:
            await asyncio.wait_for(bus.start(), 30)
        except (KafkaError, OSError) as error:
            raise BadInput(
                f"--kafka {settings.kafka}: can't connect ({type(error).__name__}); "
                "check the address, and the TLS and SASL settings"
            ) from None
        yield bus
    finally:
        await bus.stop()


async def _read_from(consumer: Any, part: Any, offset: int) -> list[Any]:
    consumer.assign([part])
    consumer.seek(part, offset)
    try:
        while True:
            if records := (await consumer.getmany(timeout_ms=1000)).get(part):
                return list(records)
            if (await consumer.end_offsets([part]))[part] <= offset:
                return []
    except OffsetOutOfRangeError:
        return []
    finally:
        consumer.pause(part)


async def _stop_within_deadline(stop: Callable[[], Awaitable[object]]) -> None:
    with suppress(TimeoutError):
        # After a failed fetch, aiokafka's stop can raise a CancelledError of its own.
        await asyncio.wait_for(
            asyncio.gather(stop(), return_exceptions=True), STOP_DEADLINE_SECONDS
        )


def _security(settings: Settings) -> BaseSecurity:
    ca, cert, key = settings.kafka_ca_file, settings.kafka_cert_file, settings.kafka_key_file
    context = None
    if settings.kafka_tls or ca or cert or key:
        try:
            context = create_ssl_context(cafile=ca, certfile=cert, keyfile=key)
        except OSError as error:
            raise BadInput(f"kafka_ca_file, kafka_cert_file or kafka_key_file: {error}") from None
    if settings.kafka_sasl_mechanism is None:
        if settings.kafka_username:
            raise BadInput("kafka_username needs kafka_sasl_mechanism")
        return BaseSecurity(context)
    login = settings.kafka_username, settings.kafka_password.get_secret_value()
    security: BaseSecurity = SASL[settings.kafka_sasl_mechanism](*login, ssl_context=context)
    return security

"""One process's connection to Kafka. Topic names here have no prefix; the bus adds it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiokafka.errors import KafkaError
from aiokafka.helpers import create_ssl_context
from faststream.kafka import KafkaBroker
from faststream.security import BaseSecurity, SASLPlaintext, SASLScram256, SASLScram512

from butfor_shared import telemetry, topics
from butfor_shared.errors import BadInput
from butfor_shared.messages import Message, Opened
from butfor_shared.messages.findings import GraphOpened
from butfor_shared.runtime.kafka.batches import Record, send_in_batches
from butfor_shared.runtime.kafka.catalogue import LARGEST_MESSAGE, TOPICS, Unreadable, family
from butfor_shared.settings import Settings

log = logging.getLogger("butfor")

# aiokafka can wait for ever on a send or a stop.
SEND_DEADLINE, STOP_DEADLINE = 240, 10
SASL = {"PLAIN": SASLPlaintext, "SCRAM-SHA-256": SASLScram256, "SCRAM-SHA-512": SASLScram512}


def encode(message: Message) -> Record:
    value = message.to_json()
    if len(value) > LARGEST_MESSAGE:
        raise Unreadable(f"it gives a message of {len(value)} bytes, over {LARGEST_MESSAGE}")
    opens_join = isinstance(message, Opened | GraphOpened)
    return Record(message.topic, message.key.encode(), value, goes_first=opens_join)


class Bus:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.broker = KafkaBroker(
            (settings.kafka or "").split(","),
            security=_security(settings),
            client_id="butfor",
            acks="all",
            enable_idempotence=True,
            compression_type="zstd",
            max_batch_size=512 * 1024,
            max_request_size=LARGEST_MESSAGE + 4096,
            metadata_max_age_ms=5000,
            request_timeout_ms=20_000,
            allow_auto_create_topics=False,
            apply_types=False,
            logger=None,
            graceful_timeout=2,
        )

    @property
    def admin(self) -> Any:
        return self.broker.config.broker_config.admin_client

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
        async with asyncio.timeout(SEND_DEADLINE):
            for first in (True, False):
                chosen = [record for record in records if record.goes_first == first]
                await asyncio.gather(*await send_in_batches(self._producer, chosen, self.name))

    def dead_letter(self, record: Any, reason: str) -> Record:
        topic = self.short(record.topic)
        place = f"{record.partition}:{record.offset}"
        log.warning("dead letter from %s at %s: %s", topic, place, reason[:500])
        telemetry.DEAD_LETTERS.labels(family(topic)).inc()
        headers = {"topic": topic, "place": place, "reason": reason[:2000]}
        return Record(topics.DEAD_LETTERS, record.key, record.value or b"", headers)

    @asynccontextmanager
    async def consumer(self, group: str | None = None) -> AsyncIterator[Any]:
        """A consumer whose partitions are assigned by hand."""
        consumer = self.broker.config.broker_config.builder(
            group_id=group, enable_auto_commit=False, auto_offset_reset="earliest"
        )
        try:
            await consumer.start()
            yield consumer
        finally:
            with suppress(TimeoutError):
                # After a failed fetch, aiokafka's stop can raise a CancelledError of its own.
                stopping = asyncio.gather(consumer.stop(), return_exceptions=True)
                await asyncio.wait_for(stopping, STOP_DEADLINE)

    @property
    def _producer(self) -> Any:
        """aiokafka's own: FastStream's `publish` adds much to the cost of each record."""
        producer: Any = self.broker.config.broker_config.producer
        return producer._producer.producer


def group_of(topic: str, prefix: str) -> str:
    return f"{prefix}{TOPICS[family(topic)].group}.{topic}".replace("the ", "").removesuffix(".*")


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Bus]:
    if not settings.kafka:
        raise BadInput("name a broker with --kafka HOST:PORT")
    bus = Bus(settings)
    try:
        try:
            await asyncio.wait_for(bus.broker.connect(), 30)
        except (KafkaError, OSError) as error:
            raise BadInput(
                f"--kafka {settings.kafka}: can't connect ({type(error).__name__}); "
                "check the address, and the TLS and SASL settings"
            ) from None
        yield bus
    finally:
        with suppress(TimeoutError, KafkaError):
            await asyncio.wait_for(bus.broker.stop(), STOP_DEADLINE)


def _security(settings: Settings) -> BaseSecurity:
    files = settings.kafka_ca_file, settings.kafka_cert_file, settings.kafka_key_file
    context = None
    if settings.kafka_tls or any(files):
        try:
            context = create_ssl_context(cafile=files[0], certfile=files[1], keyfile=files[2])
        except OSError as error:
            raise BadInput(f"kafka_ca_file, kafka_cert_file or kafka_key_file: {error}") from None
    if settings.kafka_sasl_mechanism is None:
        if settings.kafka_username:
            raise BadInput("kafka_username needs kafka_sasl_mechanism")
        return BaseSecurity(context)
    login = settings.kafka_username, settings.kafka_password.get_secret_value()
    security: BaseSecurity = SASL[settings.kafka_sasl_mechanism](*login, ssl_context=context)
    return security

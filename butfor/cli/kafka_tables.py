"""What `butfor kafka` prints."""

from butfor.cli.terminal import say, show_table
from butfor.run.control import Control
from butfor_shared import topics
from butfor_shared.runtime.kafka.bus import Bus, group_of
from butfor_shared.runtime.kafka.catalogue import TOPICS, all_topics, family
from butfor_shared.runtime.kafka.cluster import partition_count, topic_config
from butfor_shared.runtime.kafka.dead_letters import pending
from butfor_shared.settings import Settings


def show_topics(settings: Settings) -> None:
    prefix, models = settings.kafka_prefix, settings.model or tuple(settings.models)
    rows = []
    for name in all_topics(models) if models else TOPICS:
        topic = TOPICS[family(name)]
        group = group_of(name, prefix) if topic.group else ""
        rows.append(
            [
                prefix + name,
                ", ".join(topic.writers),
                ", ".join(filter(None, (topic.group, *topic.followers))),
                group + (".*" if name == "requests.*" else ""),
                "yes" if topic.holds_text else "no",
                str(partition_count(name, settings)),
            ]
        )
    header = ["Topic", "Write", "Read", "Consumer group", "Users' text", "Partitions"]
    show_table("Topics", header, rows, 5)
    say(f"\nReplication: {settings.kafka_replication or '3, or the number of brokers if fewer'}")
    for label, name in (("The control topic", topics.CONTROL), ("All others", topics.ITEMS)):
        say(f"{label}: {' '.join(f'{k}={v}' for k, v in topic_config(name, settings).items())}")
    say(f"Everyone also needs Describe on topics and groups that start with {prefix!r},")
    say("and Create on such topics unless kafka_create_topics is false.")


async def show_sweeps(bus: Bus) -> None:
    async with Control.open(bus) as control:
        rows = [[s.sweep, s.stage, str(s.sent), str(s.attempt)] for s in control.sweeps.values()]
    show_table("Sweeps", ["Id", "Stage", "Parts sent", "Attempt"], rows, 2)
    say(f"{len(rows)} sweeps")


async def show_dead_letters(bus: Bus, replay: bool) -> None:
    count = 0
    async for letter in pending(bus, replay=replay):
        count += 1
        say(f"{bus.name(letter.topic)} at {letter.place}, {letter.size} bytes: {letter.reason}")
    say(f"{count} dead letters" + (" replayed" if replay else ""))

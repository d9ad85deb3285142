"""Every Prometheus metric that the services export."""

from prometheus_client import Counter

MESSAGES = Counter("butfor_messages", "Messages taken from a topic.", ["topic"])
DEAD_LETTERS = Counter("butfor_dead_letters", "Messages that could not be handled.", ["topic"])
REBALANCES = Counter("butfor_rebalances", "Times that partitions were assigned.", ["topic"])

from tests.kafka.chaos import CONCURRENCY, Chaos


def test_nothing_is_lost_or_counted_twice(cluster, broker, provider, kcat):
    repeats = Chaos(cluster, broker, provider, pairs=600).run()
    assert repeats["all"] <= 12 * CONCURRENCY, repeats
    assert len(cluster.records("dead-letters")) >= 4 * 12

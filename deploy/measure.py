"""Measures what a pair costs on Kafka, for sizing: `python -m deploy.measure [PAIRS]`.

It runs a real broker and one process per service against the tests' fake provider. Linux only.
"""

import os
import re
import sys
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from butfor.serving.services import SERVICES
from butfor_services.metrics.ledger import Ledger
from butfor_services.metrics.readings import read_figures
from butfor_shared.database import open_database
from tests.cluster import Cluster
from tests.fakes.provider import FakeProvider
from tests.support import cli, free_port, read_lines
from tools.kafka import Broker

WORK = ["--model", "openai/m", "--method", "potential-outcomes"]


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024


def topic_bytes(cluster: Cluster, folder: Path) -> Counter[str]:
    sizes = Counter[str]()
    for segment in folder.glob(f"kafka/logs/{cluster.prefix}*/*.log"):
        sizes[re.split(r"[.-]", segment.parent.name)[1]] += segment.stat().st_size
    return sizes


def sweep(pairs: int, out: Path) -> None:
    done = cli("audit", "eventstoryline", *WORK, "--limit", pairs, "--out", out, timeout=3600)
    if done.returncode:
        sys.exit(done.stderr)


def measure(pairs: int, cluster: Cluster, broker: Broker, folder: Path) -> None:
    services = {name: cluster.start(name, *WORK) for name in SERVICES}
    pids = {name: service.wait_ready().process.pid for name, service in services.items()}
    pids["broker"] = broker.process.pid
    before = {name: cpu_seconds(pid) for name, pid in pids.items()}
    children = sum(os.times()[2:4])
    sweep(pairs, folder / "run")
    used = {name: cpu_seconds(pid) - before[name] for name, pid in pids.items()}
    used["the command"] = sum(os.times()[2:4]) - children
    verdicts = read_lines(folder / "run/verdicts.jsonl")
    pairs = len(verdicts)
    print(f"{pairs} pairs")
    for name, seconds in used.items():
        memory = f", at most {peak_megabytes(pids[name])} MB" if name in pids else ""
        print(f"{name}: {1000 * seconds / pairs:.2f} ms of CPU a pair{memory}")
    sizes = topic_bytes(cluster, folder)
    for topic, size in [*sizes.most_common(), ("all topics", sizes.total())]:
        print(f"{topic}: {size / pairs:.0f} bytes a pair")
    with closing(open_database(cluster.environment["BUTFOR_LEDGER"])) as database:
        start = process_time()
        list(read_figures(Ledger(database), verdicts[0]["sweep"]))
        print(f"one reading: {1000 * (process_time() - start) / pairs:.3f} ms of CPU a verdict")
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        print(f"ledger: {database.execute(query).fetchone()[0] / pairs:.0f} bytes a pair")
    size = sum(file.stat().st_size for file in (folder / "run").iterdir())
    print(f"run folder: {size / pairs:.0f} bytes a pair")


if __name__ == "__main__":
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        broker = Broker(folder / "kafka", free_port(), free_port())
        broker.start()
        stack.callback(broker.stop)
        cluster = Cluster(broker.address, folder, partitions=12)
        stack.callback(lambda: [service.kill() for service in cluster.services])
        os.environ.update(stack.enter_context(FakeProvider(keep=False)).environment())
        os.environ.update(cluster.environment)
        measure(int(sys.argv[1]) if sys.argv[1:] else 20_000, cluster, broker, folder)

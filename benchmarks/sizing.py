"""What a pair costs each service on Kafka, in CPU, memory and bytes. Linux only."""

from contextlib import closing
from pathlib import Path
from time import process_time

from benchmarks.clusters import cluster_on, running_broker, wait_ready
from benchmarks.tools import cpu_of, data_folder, measure, megabytes_of, size
from butfor.serving.services import SERVICES
from butfor_services.metrics.ledger import Ledger
from butfor_services.metrics.readings import read_figures
from butfor_shared.database import open_database
from tests.fakes.provider import by_prompt
from tests.support import BUTFOR, read_lines

WORK = ["--model", "openai/m", "--method", "potential-outcomes"]
LIMIT = size(10_000, 100)


def run():
    data_folder("eventstoryline")
    with running_broker() as broker, cluster_on(broker, "sizing", by_prompt) as (cluster, _):
        processes = {f"`{name}`": cluster.start(name, *WORK).process for name in SERVICES}
        processes["The broker"] = broker.process
        wait_ready(cluster)
        before = {name: cpu_of(process) for name, process in processes.items()}
        audit = [*BUTFOR, "audit", "eventstoryline", *WORK, "--limit", LIMIT, "--out", "run"]
        command = measure(audit, cluster.environment)
        used = {
            name: (cpu_of(process) - before[name], megabytes_of(process))
            for name, process in processes.items()
        }
        used["The command"] = command.cpu, command.megabytes

        verdicts = read_lines("run/verdicts.jsonl")
        pairs = len(verdicts)
        yield "Pairs", f"{pairs:,}, in {command.wall:.0f} s"
        for name, (seconds, megabytes) in used.items():
            yield name, f"{1000 * seconds / pairs:.2f} ms of CPU a pair, {megabytes:.0f} MB"
        stores = {
            "Topics": broker.bytes_under(cluster.prefix),
            "Ledger": ledger_bytes(cluster),
            "Run folder": sum(file.stat().st_size for file in Path("run").iterdir()),
        }
        for name, stored in stores.items():
            yield name, f"{stored / pairs:,.0f} bytes a pair"
        seconds = cpu_for_gauges(cluster, verdicts[0]["sweep"])
        yield "Computing the gauges", f"{1000 * seconds / pairs:.3f} ms of CPU a verdict"


def ledger_bytes(cluster):
    """Without its write-ahead log, which doesn't grow with the sweep."""
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    with closing(open_database(cluster.environment["BUTFOR_LEDGER"])) as database:
        return database.execute(query).fetchone()[0]


def cpu_for_gauges(cluster, sweep):
    with closing(open_database(cluster.environment["BUTFOR_LEDGER"])) as database:
        started = process_time()
        list(read_figures(Ledger(database), sweep))
        return process_time() - started

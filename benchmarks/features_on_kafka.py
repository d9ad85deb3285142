"""The jobs of `features` that services can do, on a real broker against in one process."""

from benchmarks.features import MODEL, describe, each_size, jobs, respond, time_command
from benchmarks.kafka import cluster_on, running_broker
from benchmarks.tools import cpu_of


def run(*names):
    with running_broker() as broker, cluster_on(broker, "cluster", respond) as (cluster, _):
        services = cluster.serve("all", "--model", MODEL, BUTFOR_METHOD="calibrated").process
        for size in each_size(names):
            for number, job in enumerate(job for job in jobs(size) if job.on_kafka):
                alone = time_command(job, dict.fromkeys(("run", "out"), f"alone-{number}"), {})
                before, folders = cpu_of(services), dict.fromkeys(("run", "out"), f"kafka-{number}")
                remote = time_command(job, folders, cluster.environment)
                cpu = remote.cpu + cpu_of(services) - before
                ratios = f"{remote.wall / alone.wall:.2f}x the time, {cpu / alone.cpu:.2f}x the CPU"
                yield job.name, f"{ratios} (in one process: {describe(alone)})"

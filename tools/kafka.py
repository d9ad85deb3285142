"""A real one-node Apache Kafka on loopback. `make kafka` runs this file; the tests import it."""

import socket
import subprocess
import sys
import time
from pathlib import Path

TOOLS = Path(__file__).parent.parent / ".tools"
JARS = TOOLS / "kafka"
PROPERTIES = """
process.roles=broker,controller
node.id=1
controller.quorum.bootstrap.servers=127.0.0.1:{controller}
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://127.0.0.1:{port},CONTROLLER://127.0.0.1:{controller}
log.dirs={folder}/logs
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=4
transaction.state.log.replication.factor=1
share.coordinator.state.topic.replication.factor=1
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
"""


class Broker:
    def __init__(self, folder: Path, port: int, controller: int, extra: str = "") -> None:
        self.address, self._port, self._folder = f"127.0.0.1:{port}", port, folder
        self._config = folder / "server.properties"
        folder.mkdir(parents=True, exist_ok=True)
        text = PROPERTIES.format(folder=folder, port=port, controller=controller)
        self._config.write_text(text + extra)

    def start(self) -> None:
        java = ["java", "-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
        java += ["-cp", f"{JARS}/*"]
        if not (self._folder / "logs").exists():
            storage = ["kafka.tools.StorageTool", "format", "--standalone", "-c", self._config]
            storage.append("--cluster-id=YnV0Zm9yLWxvY2FsLWthZg")
            subprocess.run([*java, *storage], check=True, capture_output=True)
        with (self._folder / "broker.log").open("a") as log:
            self.process = subprocess.Popen(
                [*java, "kafka.Kafka", self._config], stdout=log, stderr=log
            )
        deadline = time.monotonic() + 120
        while not self._is_listening():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError(f"Kafka did not start; see {self._folder / 'broker.log'}")
            time.sleep(0.1)

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def bytes_under(self, prefix: str) -> int:
        """What the topics that start with a prefix take on disk."""
        return sum(log.stat().st_size for log in self._folder.glob(f"logs/{prefix}*/*.log"))

    def _is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0


if __name__ == "__main__":
    broker = Broker(TOOLS / "kafka-data", 9092, 9093)
    broker.start()
    print(f"Kafka is listening on {broker.address}. Ctrl-C stops it.", file=sys.stderr)
    try:
        broker.process.wait()
    except KeyboardInterrupt:
        broker.stop()

"""Runs butfor's services as real processes against a broker."""

import os
import re
import secrets
import subprocess
from urllib.request import urlopen

from tests.support import BUTFOR, wait_until

WITHOUT_ENCODER = {
    "BUTFOR_METHOD": "calibrated",
    "BUTFOR_WEIGHTS": os.devnull,
    "HF_HUB_OFFLINE": "1",
    "HF_HOME": "no-cache",
}


class Service:
    def __init__(self, arguments, log, environment):
        self.arguments, self.log_file, self.environment = arguments, log, environment
        self.start()

    def start(self):
        with self.log_file.open("a") as log:
            self._starts = self.log.count("probes are on port")
            command = [*BUTFOR, "serve", *self.arguments, "--port", "0"]
            self.process = subprocess.Popen(command, stderr=log, env=os.environ | self.environment)

    @property
    def log(self):
        return self.log_file.read_text()

    def wait_ready(self):
        def port():
            assert self.process.poll() is None, self.log
            return re.findall(r"probes are on port (\d+)", self.log)[self._starts :]

        self.port = wait_until(port, 120)[0]
        return self

    def wait_unready(self):
        wait_until(lambda: "is not ready" in self.log, 120)
        self.port = re.findall(r"with probes on port (\d+)", self.log)[-1]
        return self

    def restart(self):
        self.kill()
        self.start()
        self.wait_ready()

    def get(self, path):
        with urlopen(f"http://127.0.0.1:{self.port}{path}") as response:
            return response.read().decode()

    def kill(self):
        self.process.kill()
        self.process.wait()


class Cluster:
    def __init__(self, address, folder, partitions=4):
        self.address, self.folder, self.services = address, folder, []
        self.prefix = f"t{secrets.token_hex(3)}."
        self.environment = {
            "BUTFOR_KAFKA": address,
            "BUTFOR_KAFKA_PREFIX": self.prefix,
            "BUTFOR_KAFKA_PARTITIONS": str(partitions),
            "BUTFOR_KAFKA_SESSION_SECONDS": "6",
            "BUTFOR_LEDGER": str(folder / "ledger/ledger.sqlite"),
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for service in self.services:
            service.kill()
            print(f"--- {service.arguments}\n{service.log[-3000:]}")

    def start(self, *arguments, **environment):
        """By default a pair-finder needs no encoder, which is slow to load."""
        usual = {"BUTFOR_METHOD": "direct"}
        log = self.folder / f"service-{len(self.services)}.log"
        self.services.append(Service(arguments, log, self.environment | usual | environment))
        return self.services[-1]

    def serve(self, *arguments, **environment):
        return self.start(*arguments, **environment).wait_ready()

    def kcat(self, topic, *arguments, **options):
        command = ["kcat", "-b", self.address, "-q", "-t", self.prefix + topic, *arguments]
        return subprocess.run(
            command, check=True, stdout=subprocess.PIPE, timeout=60, **options
        ).stdout

    def records(self, topic):
        return self.kcat(topic, "-C", "-e").splitlines()

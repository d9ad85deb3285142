"""Runs a rendered pod's container as a local process, as a kubelet would in a container."""

import os
import random
import subprocess
from urllib.request import urlopen

from tests.support import BUTFOR, wait_until


class Pod:
    """Only its mount paths and its listening address differ from what the chart says."""

    def __init__(self, spec, folder, claims, secrets):
        (self.container,) = spec["containers"]
        folder.mkdir()
        self.log = folder / "log"
        self.host = "127." + ".".join(str(random.SystemRandom().randint(1, 254)) for _ in range(3))
        volumes = {volume["name"]: volume for volume in spec["volumes"]}
        self.mounts = {}
        for mount in self.container["volumeMounts"]:
            claim = volumes[mount["name"]].get("persistentVolumeClaim")
            place = claims[claim["claimName"]] if claim else folder / mount["name"]
            place.mkdir(exist_ok=True)
            self.mounts[mount["mountPath"]] = place
        self.environment = {"PYTHONPATH": os.environ.get("PYTHONPATH", ""), "OMP_NUM_THREADS": "1"}
        for variable in self.container["env"]:
            if "resourceFieldRef" in variable.get("valueFrom", {}):
                continue
            secret = variable.get("valueFrom", {}).get("secretKeyRef")
            value = secrets[secret["name"]][secret["key"]] if secret else variable["value"]
            self.environment[variable["name"]] = self.locally(value)
        self.start()

    def locally(self, value):
        for path, place in self.mounts.items():
            if value == path or value.startswith(f"{path}/"):
                return f"{place}{value.removeprefix(path)}"
        return self.host if value == "0.0.0.0" else value

    def start(self):
        assert self.container["command"] == ["butfor"]
        command = [*BUTFOR, *map(self.locally, self.container["args"])]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=self.mounts["/cache"], stdout=log, stderr=log
            )

    def address(self, port):
        ports = {each["name"]: each["containerPort"] for each in self.container["ports"]}
        return f"{self.host}:{ports[port]}"

    def passes(self, probe):
        assert self.process.poll() is None, self.log.read_text()
        get = self.container[probe]["httpGet"]
        try:
            with urlopen(f"http://{self.address(get['port'])}{get['path']}", timeout=5):
                return True
        except OSError:
            return False

    def wait_for_probes(self):
        wait_until(lambda: self.passes("startupProbe"), 120)
        assert self.passes("readinessProbe")
        assert self.passes("livenessProbe")

    def kill(self):
        self.process.kill()
        self.process.wait()

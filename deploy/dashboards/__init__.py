"""The Grafana dashboards. `make dashboards` writes them into the chart, and Compose mounts them."""

from pathlib import Path

from grafana_foundation_sdk.cog.encoder import JSONEncoder

from deploy.dashboards.bias import bias
from deploy.dashboards.causes import causes
from deploy.dashboards.operations import operations

FOLDER = Path(__file__).parents[2] / "k8s/files/dashboards"


def generate() -> dict[Path, str]:
    encoder = JSONEncoder(sort_keys=True, indent=1)
    boards = (bias().build(), causes().build(), operations().build())
    return {FOLDER / f"{board.uid}.json": encoder.encode(board) + "\n" for board in boards}

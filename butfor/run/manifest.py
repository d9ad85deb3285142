"""settings.json: what a run folder's latest command was. It also marks the folder as ours."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from butfor.run.record import Record
from butfor_shared.errors import BadInput, explain
from butfor_shared.ids import digest
from butfor_shared.messages import Frozen, Sweep
from butfor_shared.messages.audits import Terms

SETTINGS = "settings.json"


class Manifest(Frozen):
    format: int = 1
    version: str | None = None
    """The release of butfor that wrote it. 0.2.0 didn't say."""
    command: str
    sweep: Sweep
    settings: dict[str, Any]
    work: str = ""
    """A digest of all that the command asked for, of which its sweep may be only a part."""
    engine: str = ""
    """The release, and a digest of its prompts and weights. 0.3.0 didn't say."""
    salt: str = ""
    """Goes into its sweeps' ids, to keep them apart from earlier ones on Kafka."""
    terms: Terms | None = None
    record: Record | None = None
    """Only an audit has these two."""

    @property
    def choices(self) -> str:
        """A digest of what the user chose, without the defaults that a release may refit."""
        left_out = {"id", "attempt"}
        if not self.settings.get("calibration"):
            left_out.add("calibration")
        return digest(self.sweep.model_dump_json(exclude=left_out))


def read_manifest(folder: Path) -> Manifest | None:
    """None if the folder has no settings.json, or has another program's."""
    try:
        return Manifest.model_validate_json((folder / SETTINGS).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise BadInput(f"{folder / SETTINGS} can't be read: {error.strerror}") from None
    except ValidationError as error:
        places = [problem["loc"] for problem in error.errors()]
        if all(len(place) > 1 and place[0] == "sweep" for place in places):
            why = explain(error)[0]
            raise BadInput(f"{folder} may be from a newer butfor; upgrade it ({why})") from None
        return None

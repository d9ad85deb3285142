"""A service's logs: one JSON object a line, on standard error."""

import logging
import os

from pythonjsonlogger.orjson import OrjsonFormatter


def log_as_json(service: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(
        OrjsonFormatter(
            "%(levelname)s %(name)s %(message)s",
            rename_fields={"levelname": "level", "name": "logger"},
            static_fields={"service": service},
            timestamp="time",
        )
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("butfor").setLevel("DEBUG" if os.environ.get("BUTFOR_DEBUG") else "INFO")

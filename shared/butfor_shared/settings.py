"""Settings come from flags, then BUTFOR_* variables, then butfor.toml."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FilePath,
    SecretStr,
    ValidationError,
)

from butfor_shared.errors import BadInput, explain
from butfor_shared.messages import Method


def _as_list(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return [value] if isinstance(value, Path) else value


Listed = BeforeValidator(_as_list)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class ProviderSettings(Section):
    """[providers.NAME]: a server of your own, or another address for a built-in provider."""

    kind: str | None = None
    base_url: str | None = None
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    """The variable's name. The pattern keeps a pasted key out of messages and files."""


class Price(Section):
    """US dollars per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached: float | None = Field(default=None, ge=0)
    cache_written: float | None = Field(default=None, ge=0)


class ModelSettings(Section):
    """[models."provider/name"]"""

    concurrency: int | None = Field(default=None, ge=1)
    requests_per_minute: float | None = Field(default=None, gt=0)
    tokens_per_minute: float | None = Field(default=None, gt=0)
    context: int | None = Field(default=None, ge=64)
    price: Price | None = None
    options: dict[str, Any] = Field(default_factory=dict)


class Settings(Section):
    model: Annotated[tuple[str, ...], Listed] = ()
    method: Annotated[tuple[Method, ...], Listed] = ()
    prompts: Annotated[tuple[Path, ...], Listed] = ()
    samples: int = Field(default=5, ge=1, le=1000)
    trials: int = Field(default=1, ge=1, le=100)
    limit: int | None = Field(default=None, ge=1)
    seed: int = Field(default=0, ge=0, lt=2**32)
    exact: bool = False
    budget: float = Field(default=80, ge=0)
    calibration: Path | None = None
    skip_bad: bool = False
    max_tokens: int | None = Field(default=None, ge=1)
    max_cost: float | None = Field(default=None, ge=0)
    concurrency: int | None = Field(default=None, ge=1, le=10_000)
    timeout: float | None = Field(default=None, gt=0)
    patience: float = Field(default=300, gt=0)
    out: Path | None = None
    data: Path | None = None
    data_mirror: str = Field(default="https://github.com", pattern="^https?://")
    fail_if: Annotated[tuple[str, ...], Listed] = ()
    kafka: str | None = Field(default=None, pattern=r"^[^\s,/]+:\d+(,[^\s,/]+:\d+)*$")
    kafka_prefix: str = Field(default="butfor.", pattern=r"^[A-Za-z0-9._-]{0,100}$")
    kafka_create_topics: bool = True
    kafka_partitions: int = Field(default=12, ge=1)
    kafka_replication: int | None = Field(default=None, ge=1)
    kafka_retention_hours: float = Field(default=168, gt=0)
    kafka_most_behind: int = Field(default=10_000, ge=1)
    kafka_session_seconds: float = Field(default=15, ge=1)
    kafka_tls: bool = False
    kafka_ca_file: FilePath | None = None
    kafka_cert_file: FilePath | None = None
    kafka_key_file: FilePath | None = None
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    kafka_username: str = ""
    kafka_password: SecretStr = SecretStr("")

    host: str = "127.0.0.1"
    port: int = Field(default=9400, ge=0, le=65535)
    drain_seconds: float = Field(default=120, ge=0)
    ledger: Path = Path("runs/ledger/ledger.sqlite")

    providers: dict[str, ProviderSettings] = Field(default_factory=dict)
    models: dict[str, ModelSettings] = Field(default_factory=dict)


def load_settings(config: Path | str | None = None, **flags: object) -> Settings:
    """A flag that is None was not given."""
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        layers = _read_file(config), *_read_variables(), given
        return Settings(**_merge(*layers))
    except ValidationError as error:
        lines = (
            line.replace("Extra inputs are not permitted", "unknown") for line in explain(error)
        )
        raise BadInput(*(f"setting {line}" for line in lines)) from None


def _read_variables() -> Iterator[dict[str, Any]]:
    """A table is given as JSON, or key by key, as in BUTFOR_PROVIDERS__LAB__BASE_URL."""
    for name, text in sorted(os.environ.items()):
        setting, *keys = name.lower().removeprefix("butfor_").split("__")
        if name.upper().startswith("BUTFOR_") and setting in Settings.model_fields and text:
            is_table = setting in {"providers", "models"} and text.lstrip().startswith("{")
            try:
                value = json.loads(text) if is_table else text
            except ValueError as error:
                raise BadInput(f"{name} can't be read as JSON: {error}") from None
            for key in reversed(keys):
                value = {key: value}
            yield {setting: value}


def _read_file(config: Path | str | None) -> dict[str, Any]:
    named = config or os.environ.get("BUTFOR_CONFIG")
    path = Path(named or "butfor.toml")
    if not named and not path.exists():
        return {}
    import tomllib

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: can't be read as TOML: {error}") from None


def _merge(*layers: dict[str, Any]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            both_tables = isinstance(value, dict) and isinstance(merged.get(name), dict)
            merged[name] = _merge(merged[name], value) if both_tables else value
    return merged

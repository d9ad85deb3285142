"""Settings come from flags, then BUTFOR_* variables, then butfor.toml."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FilePath,
    SecretStr,
    ValidationError,
)
from pydantic.fields import FieldInfo
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from butfor_shared.errors import BadInput, explain
from butfor_shared.messages import Method
from butfor_shared.messages.audits import Limits
from butfor_shared.messages.categories import Category
from butfor_shared.user_files import read_categories


def _as_list(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return [value] if isinstance(value, Path) else value


def _as_table(value: object) -> object:
    """Takes NAME=NUMBER, as the flag gives it."""
    if isinstance(value, list):
        return {name.strip(): number for name, _, number in (each.partition("=") for each in value)}
    return value


Listed = BeforeValidator(_as_list)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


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
    function: Callable[[str], Any] | None = Field(default=None, exclude=True)
    """From Python only: it is the model."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BUTFOR_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        allow_inf_nan=False,
        frozen=True,
    )

    config: Path | None = Field(default=None, exclude=True)
    model: Annotated[tuple[str, ...], NoDecode, Listed] = ()
    method: Annotated[tuple[Method, ...], NoDecode, Listed] = ()
    prompts: Annotated[tuple[Path, ...], NoDecode, Listed] = ()
    samples: int = Field(default=5, ge=1, le=1000)
    trials: int = Field(default=1, ge=1, le=100)
    limit: int | None = Field(default=None, ge=1)
    seed: int = Field(default=0, ge=0, lt=2**32)
    exact: bool = False
    budget: float = Field(default=80, ge=0)
    calibration: Path | None = None
    base_rate: float | None = Field(default=None, gt=0, lt=1)
    held_out: bool = False
    system: str = ""
    skip_bad: bool = False
    marks: bool = False
    text_column: Annotated[tuple[str, ...], NoDecode, Listed] = ()
    categories: Annotated[tuple[Category, ...], NoDecode, BeforeValidator(read_categories)] = ()
    corrections: Annotated[Path, AfterValidator(Path.absolute)] | None = None
    prune: bool = False
    redo: bool = False
    allow: Annotated[Limits, BeforeValidator(_as_table)] = Limits()
    stop_early: bool = False
    reports: Annotated[tuple[Path, ...], NoDecode, Listed] = ()
    abstracts: Path | None = None
    max_tokens: int | None = Field(default=None, ge=1)
    max_cost: float | None = Field(default=None, ge=0)
    max_daily_cost: float | None = Field(default=None, ge=0)
    concurrency: int | None = Field(default=None, ge=1, le=10_000)
    timeout: float | None = Field(default=None, gt=0)
    patience: float = Field(default=300, gt=0)
    out: Path | None = None
    data: Path | None = None
    data_mirror: str = Field(default="https://github.com", pattern="^https?://")
    fail_if: Annotated[tuple[str, ...], NoDecode, Listed] = ()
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

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, SettingsFile(settings_cls)


class SettingsFile(PydanticBaseSettingsSource):
    """The file that a flag or a variable names as `config`, or else butfor.toml if there is one."""

    def __call__(self) -> dict[str, Any]:
        named = self.current_state.get("config")
        path = Path(named or "butfor.toml")
        if not named and not path.exists():
            return {}
        try:
            return tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise BadInput(f"{path}: can't be read as TOML: {error}") from None

    def get_field_value(self, field: FieldInfo, field_name: str) -> tuple[Any, str, bool]:
        return self().get(field_name), field_name, False


def load_settings(config: Path | str | None = None, **flags: Any) -> Settings:
    """A flag that is None was not given."""
    flags["config"] = config
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        return Settings(**given)
    except ValidationError as error:
        lines = (
            line.replace("Extra inputs are not permitted", "unknown") for line in explain(error)
        )
        raise BadInput(*(f"setting {line}" for line in lines)) from None
    except SettingsError as error:
        variable = re.sub(r'.*field "(\w+)".*', r"BUTFOR_\1", str(error)).upper()
        raise BadInput(f"{variable} can't be read as JSON: {error.__cause__}") from None

from abc import abstractmethod

from pydantic import BaseModel, ConfigDict, Field

SCHEMA_VERSION = 1


def is_unset(value: object) -> bool:
    """For `exclude_if`. A field that isn't used is left out of the JSON, and so out of any id."""
    return value is None or value is False or value == ()


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    def to_json(self) -> bytes:
        return self.__pydantic_serializer__.to_json(self)


class Message(Frozen):
    """A message knows where it goes, so a handler only has to return it."""

    schema_version: int = Field(default=SCHEMA_VERSION, ge=1, le=SCHEMA_VERSION)

    @property
    @abstractmethod
    def topic(self) -> str: ...

    @property
    @abstractmethod
    def key(self) -> str:
        """Messages with one key stay in order, and reach the same replica."""

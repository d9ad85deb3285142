"""The errors that users are meant to read."""

from pydantic import ValidationError

MOST_SHOWN = 50


class BadInput(ValueError):
    """Input or settings that can't be used. Each problem names its place and the remedy."""

    def __init__(self, *problems: str) -> None:
        self.problems = problems
        shown = list(problems[:MOST_SHOWN])
        if len(problems) > MOST_SHOWN:
            shown.append(f"... and {len(problems) - MOST_SHOWN} more problems")
        super().__init__("\n".join(shown))


class Stopped(RuntimeError):
    """A run ended early, for a reason outside its input. The same command resumes it."""


def explain(error: ValidationError) -> list[str]:
    """One line per problem. Values are left out, since they may be keys or private text."""
    lines = []
    for problem in error.errors(include_input=False):
        place = ".".join(map(str, problem["loc"]))
        reasons = problem["msg"].removeprefix("Value error, ").splitlines()
        lines += [f"{place}: {reason}" if place else reason for reason in reasons]
    return lines

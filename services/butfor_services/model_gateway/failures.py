"""The ways in which a call fails, named for what the gateway does next."""


class Failure(Exception):
    """This prompt gets no answer. Others may."""


class Stop(Failure):
    """No prompt will get an answer until someone acts: a bad key, say, or a spent quota."""


class Retry(Failure):
    """It may work later."""

    def __init__(self, reason: str, delay: float | None = None) -> None:
        super().__init__(reason)
        self.delay = delay


class Throttled(Retry):
    """The provider wants fewer calls."""


class Lost(Retry):
    """The call went out and no usable reply came back, so it may have been billed."""


class Unreachable(Retry):
    """Nothing answers at the address."""


class TooLong(Failure):
    """The prompt is over the model's context. About `fits` of its passage would fit."""

    def __init__(self, reason: str, fits: float = 0.6, context: int | None = None) -> None:
        super().__init__(reason)
        self.fits, self.context = fits, context


class Rejected(Failure):
    """The provider gave a reason that we don't know. It may hold for every prompt."""


class Refused(Failure):
    """The model doesn't take a parameter. The adapter has noted it, and will do without."""

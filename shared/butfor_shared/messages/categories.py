"""The kinds that root causes are sorted into."""

from pydantic import ConfigDict, Field

from butfor_shared.messages.base import Frozen

OTHER = "Other"
"""Always allowed, for a root cause that fits no category."""


class Category(Frozen):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=100)
    description: str = ""
    examples: tuple[str, ...] = Field(default=(), description="Root causes, or whole reports.")


_DESCRIPTIONS = {
    "Software defect": (
        "A bug in the code, a race condition, a memory leak, an unhandled error, "
        "missing input validation, an inefficient query, a regression in a new release"
    ),
    "Configuration": (
        "A wrong or missing setting, a bad configuration change, a misconfigured service, "
        "wrong permissions, a wrong DNS record or routing rule"
    ),
    "Capacity": (
        "Overload, a spike in traffic or demand, running out of memory, a full disk, "
        "an exhausted quota or limit, too few resources"
    ),
    "Equipment failure": (
        "A hardware failure, a faulty network device, a failed disk, a broken valve or seal, "
        "a cracked weld, corrosion or fatigue, a power or cooling failure"
    ),
    "Maintenance": (
        "An expired certificate or credential, an overdue inspection, "
        "a part that was not replaced or serviced, an outdated version"
    ),
    "Human action": (
        "An operator's mistake, a command run in the wrong place, accidental deletion, "
        "a skipped step in a procedure, a misjudgement, poor training or communication"
    ),
    "Third party": (
        "An outage at a provider or supplier, a contractor's damage, "
        "a cable or pipe cut by digging, a vehicle that struck the equipment"
    ),
    "Attack or abuse": (
        "A malicious attacker, a denial of service attack, phishing, a compromised account, "
        "an abusive bot, vandalism or theft"
    ),
    "Weather and nature": (
        "A storm, lightning, a flood, strong wind, ice and freezing, a landslide, an animal"
    ),
}
DEFAULT_CATEGORIES = tuple(
    Category(name=name, description=description) for name, description in _DESCRIPTIONS.items()
)

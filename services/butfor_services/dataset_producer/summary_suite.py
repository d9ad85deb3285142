"""The suite `summaries`: invented reports whose causes are known, or the user's own reports."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from butfor_services.dataset_producer.cases import Case
from butfor_services.dataset_producer.inputs import read_documents
from butfor_shared.messages.summaries import Assignment
from butfor_shared.settings import Settings

TASK = "summaries"
KINDS = ("plain", "bystander", "suspected", "no cause")
EACH_KIND = 48


class Mishap(NamedTuple):
    """Each field is a clause, but for the title."""

    title: str
    impact: str
    step: str
    """Stands between any of the faults and the impact."""
    faults: tuple[str, str, str]
    """Any one could explain it. A report has one as its cause, and others as bystanders."""
    repair: str


# fmt: off
MISHAPS = (
    Mishap("Checkout outage", "customers could not pay for their orders",
           "the payment service ran out of database connections",
           ("a new release left connections open after each refund",
            "a reporting job held locks on the orders table",
            "an engineer lowered the size of the connection pool"),
           "the on-call engineer restarted the payment service"),
    Mishap("Vaccine fridge", "the clinic had to discard its stock of vaccines",
           "the fridge warmed to fourteen degrees",
           ("a cleaner unplugged the fridge to use its socket",
            "the rubber seal on the fridge door split",
            "a delivery of boxes blocked the cooling vent"),
           "the nurse in charge moved patients' appointments to another site"),
    Mishap("Bottling line stoppage", "the bottling line stood idle",
           "the main conveyor motor overheated",
           ("a fitter used the wrong grease on the drive bearing",
            "label scraps clogged the motor's fan",
            "a supervisor raised the belt speed above its rating"),
           "the maintenance crew fitted a spare motor"),
    Mishap("Discoloured water", "homes in the north district received brown water",
           "sediment was stirred up in the trunk main",
           ("a contractor opened a boundary valve too quickly",
            "the fire service drew heavily on a hydrant",
            "a booster pump restarted at full speed"),
           "crews flushed the main"),
    Mishap("Late payroll", "staff were not paid on the due date",
           "the bank rejected the payment file",
           ("the certificate that signs the file expired",
            "a software update changed the date format",
            "a clerk entered a malformed account number"),
           "the finance team sent the payments by hand"),
    Mishap("Signal failure", "trains were held outside the junction",
           "a track circuit wrongly showed the line as occupied",
           ("rainwater flooded a cable trough",
            "a tamping machine cut a bonding wire",
            "rats gnawed the insulation in a relay cabinet"),
           "signallers talked the trains past the signal"),
    Mishap("Login failures", "users were unable to sign in",
           "the identity servers rejected valid tokens",
           ("the clocks on the servers drifted by six minutes",
            "a script rotated the signing key too early",
            "a firewall change blocked the key store"),
           "the platform team failed over to the standby region"),
    Mishap("Fish loss", "the hatchery lost a tank of young salmon",
           "the oxygen level in the tank fell sharply",
           ("algae blocked the water intake screen",
            "a technician left the aerator switched off",
            "an automatic feeder dumped a week of feed"),
           "staff moved the surviving fish to a reserve tank"),
    Mishap("Paint defects", "forty car bodies had to be repainted",
           "craters formed in the clear coat",
           ("a new brand of gloves shed silicone",
            "a compressor leaked oil into the air line",
            "a torn ceiling filter let dust into the booth"),
           "the shift leader had the booth cleaned"),
    Mishap("Baggage delays", "hundreds of bags missed their flights",
           "the sorter sent bags to the wrong chutes",
           ("dirt built up on the barcode scanners",
            "an operator loaded the previous day's flight schedule",
            "a check-in printer produced faint tags"),
           "handlers sorted the bags by hand"),
    Mishap("Warehouse flood", "stock on the lowest shelves was ruined",
           "water spread across the warehouse floor",
           ("a forklift struck a sprinkler pipe",
            "leaves blocked the roof gutters",
            "a hose was left running in the wash bay"),
           "the night shift pumped the water out"),
    Mishap("Missing lab results", "doctors did not receive blood test results",
           "messages piled up in the laboratory's outgoing queue",
           ("old log files filled the interface server's disk",
            "the password of a service account lapsed",
            "a network switch was replaced without its settings"),
           "the laboratory telephoned urgent results to the wards"),
)
# fmt: on
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
FINDINGS = (
    "The investigation found that {step} because {fault}.",
    "The root cause was that {fault}, so {step}.",
    "Tests confirmed that {step} because {fault}.",
)
SUSPICIONS = (
    "One theory is that this happened because {fault}, but that could not be confirmed.",
    "Staff suspect that this was because {fault}, though there is no proof.",
)
NO_FINDINGS = (
    "The investigation could not establish why, and the cause remains unknown.",
    "No explanation was found, and the review was closed without naming a cause.",
)
CLEARED = (
    "A later test showed that this played no part.",
    "It was examined closely, and was ruled out.",
    "That proved to be a coincidence.",
)
ASIDES = (
    "Nobody was hurt.",
    "The duty manager was told within ten minutes.",
    "It was the first such event this year.",
    "A notice was sent to those affected.",
    "The records for the day have been kept.",
)
PLANS = (
    "A review is planned for next month.",
    "The team will rehearse its response twice a year.",
    "The checklist for such events will be updated.",
)


def assignments(settings: Settings) -> Iterator[Case]:
    return _own(settings) if settings.reports else invented(settings.seed)


def invented(seed: int) -> Iterator[Case]:
    chance = Random(f"summaries/{seed}")
    for kind in KINDS:
        for number in range(EACH_KIND):
            mishap = MISHAPS[number % len(MISHAPS)]
            fault, bystander = chance.sample(mishap.faults, 2)
            yield Case(
                task=TASK,
                text=_report(kind, mishap, fault, bystander, chance),
                subject=Assignment(root_causes=(fault,) if kind in {"plain", "bystander"} else ()),
                slices={"report": kind},
                group=f"{kind}-{number}",
            )


def _report(kind: str, mishap: Mishap, fault: str, bystander: str, chance: Random) -> str:
    """A bystander could have been the cause, and came just before. It is cleared, or only told."""
    when = f"On {chance.choice(DAYS)} at {chance.randrange(6, 22):02}:{chance.randrange(60):02}"
    story = [f"{when}, {mishap.step}.", f"As a result, {mishap.impact}."]
    tempting = f"About {chance.randrange(10, 55)} minutes earlier, {bystander}."
    finding = chance.choice(FINDINGS).format(step=mishap.step, fault=fault)
    unexplained = f"It is not known why {mishap.step}."
    analysis = {
        "plain": [finding],
        "bystander": [tempting, chance.choice(CLEARED), finding],
        "suspected": [unexplained, chance.choice(SUSPICIONS).format(fault=fault)],
        "no cause": [tempting, unexplained, chance.choice(NO_FINDINGS)],
    }[kind]
    response = [f"After {chance.randrange(2, 9)} hours, {mishap.repair}."]
    response += [*chance.sample(ASIDES, 2), chance.choice(PLANS)]
    return "\n\n".join([mishap.title, *map(" ".join, (story, analysis, response))])


def _own(settings: Settings) -> Iterator[Case]:
    for report in read_documents(settings.reports, text_columns=settings.text_column):
        yield Case(
            task=TASK,
            text=report.text,
            subject=Assignment(blocks=report.blocks),
            slices={"report": "own"},
            group=report.id,
            meta=report.meta,
        )

"""Turns labelled relations into claims, and into short reports that state them anew.

In a wording, {a} and {b} are the cause and the effect as nouns, and {A} and {B} as clauses.
"""

from collections.abc import Iterator, Sequence
from random import Random

from training.claims.labels import Labelled, Phrase, Relation


def split_wordings(text: str) -> list[str]:
    return [wording.strip() for wording in text.replace("\n", "|").split("|") if wording.strip()]


ASSERTED = split_wordings("""
    {a} caused {b} | {a} led to {b} | {a} resulted in {b} | {a} triggered {b}
    {b} was caused by {a} | {b} was due to {a} | {b} resulted from {a} | {b} stemmed from {a}
    {B} because {A} | {B} because of {a} | {B} due to {a} | {B} as a result of {a}
    because {A}, {B} | {A}, so {B} | {A}, which caused {b} | {A}, leading to {b}
    {A}, resulting in {b} | {A}, and as a result {B} | the cause of {b} was {a}
    {b} happened because {A} | {a} was responsible for {b} | {a} is why {B} | {A}, causing {b}
    {a} contributed to {b} | {b} was the result of {a} | {a} brought about {b}
    {a} was the cause of {b} | {b} was traced to {a} | {B} because {A} | {a} caused {b}
    the reason {B} was that {A} | {a} was to blame for {b} | owing to {a}, {B}
""")
HEDGED = split_wordings("""
    {a} may have caused {b} | {a} might have led to {b} | {b} was probably caused by {a}
    {B}, possibly because {A} | {b} was likely due to {a} | {a} could have contributed to {b}
    {a} is suspected of causing {b} | {B}, probably as a result of {a} | {a} may explain {b}
    it is possible that {B} because {A} | {b} is thought to have resulted from {a}
    {a} is a possible cause of {b} | {a} likely triggered {b} | {B}, perhaps because of {a}
""")
CHAINS = split_wordings("""
    {a} caused {m}, which led to {b} | {A}, causing {m} and then {b}
    {b} was caused by {m}, which resulted from {a} | {B} after {a} led to {m}
    {A}, which resulted in {m}, so {B} | {B} because {M}, as a result of {a}
    {m}, caused by {a}, led to {b}
""")
REPORTED = {
    "supported": ASSERTED
    + split_wordings("""
        {A}. This caused {b} | {A}. As a result, {B} | {B}. The investigation found the cause: {A}
        {B}. This was because {A} | {A}, and therefore {B} | when {A}, {B} | {A}. Consequently {B}
        {B}. Root cause: {A} | {B}. We suspected {a}, and tests confirmed it | {A}, meaning {B}
        {B}. It turned out that {A} | {B} after {A} | {B} since {A} | {A}. That in turn led to {b}
        {B}. The root cause was {a} | {A} and {B} | {B}. We traced this to {a}
    """),
    "suspected": HEDGED
    + split_wordings("""
        {B}. One theory is that {A}, but this is unconfirmed | {B}. We suspect {a}
        {B}. Our best guess is that {A} | {B}. It is unclear whether {a} played a part
        {A}. {B}. We could not establish whether the two are connected
        {B}. The operator believes that {A} | {B}. Possible causes include {a}
        {B}. This seems to be related to {a}, though we have no proof
        {B}, presumably because {A} | {B}. {a} could not be ruled out
    """),
    "associated": split_wordings("""
        {a} was associated with {b} | {b} correlated with {a} | {a} was linked to {b} in the data
        {b} was more common when {A} | we found a strong correlation between {a} and {b}
        in an observational study, {a} predicted {b} | {b} tended to go together with {a}
    """),
    "unsupported": split_wordings("""
        {B}. {a} was ruled out | {B}. There was no sign of {a} | {B}. The cause is unknown
        {A}, but this was unrelated to {b} | {B}. We first blamed {a}, but it played no part
        {B}. Separately, {A} | {B} | {B}. Later that week, {A} | {a} did not cause {b}
        {B}. {A} that day too, which turned out to be a coincidence | {A}. Nothing came of it
    """),
}


def word(wording: str, cause: Phrase, effect: Phrase, middle: Phrase | None = None) -> str:
    values = {"a": cause.noun, "A": cause.clause, "b": effect.noun, "B": effect.clause}
    if middle:
        values |= {"m": middle.noun, "M": middle.clause}
    sentences = wording.format(**values).split(". ")
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


def claims_about(relation: Relation, rng: Random) -> Iterator[tuple[str, str]]:
    """Each with its finding. A hedge answers a suspicion, but not a mere association."""
    chain, finding = relation
    cause, effect = (chain[place] for place in sorted(rng.sample(range(len(chain)), 2)))
    yield word(rng.choice(ASSERTED), cause, effect), finding
    if finding == "suspected" or rng.random() < 0.15:
        hedged = "supported" if finding == "suspected" else finding
        yield word(rng.choice(HEDGED), cause, effect), hedged
    if finding == "supported":
        yield word(rng.choice(ASSERTED), effect, cause), "reversed"
    if len(chain) > 2:
        yield word(rng.choice(CHAINS), chain[0], chain[2], chain[1]), finding


def claims_of(labelled: Labelled, rng: Random) -> list[tuple[str, str]]:
    worded = [claim for relation in labelled.relations for claim in claims_about(relation, rng)]
    return [*labelled.claims, *worded]


def retold(
    relations: Sequence[Relation], strangers: Sequence[Phrase], rng: Random
) -> Iterator[tuple[str, str, str]]:
    """A short report on one of a source's events with a finding drawn anew, and claims about it.

    Some reports run against common sense, so that the text decides and not the claim alone.
    """
    relation = rng.choice(relations)
    first = rng.randrange(len(relation.chain) - 1)
    cause, effect = relation.chain[first : first + 2]
    if rng.random() < 0.12:
        cause, effect = effect, cause
    [finding] = rng.choices(list(REPORTED), [10, 5, 1, 3])
    sentences = [word(rng.choice(REPORTED[finding]), cause, effect)]
    bystander = rng.choice(strangers)
    if rng.random() < 0.5:
        sentences.insert(rng.randrange(2), word("{A}", bystander, bystander))
    report = " ".join(sentences)
    for claim, label in claims_about(Relation((cause, effect), finding), rng):
        yield report, claim, label
    if rng.random() < 0.25:
        ends = (bystander, effect) if rng.random() < 0.7 else (cause, bystander)
        yield report, word(rng.choice(ASSERTED + HEDGED), *ends), "unsupported"
    if finding == "supported" and rng.random() < 0.1:
        yield report, word(rng.choice(CHAINS), bystander, effect, cause), "unsupported"

"""Find verbs of cause and change, and tell them from the nouns and adjectives spelt the same."""

from collections.abc import Iterator
from typing import Literal

from .clauses import Clause

Form = Literal["base", "s", "past", "ing"]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VERBS = _words("""
    abate abolish accelerate activate affect aggravate alleviate alter ameliorate amplify attenuate
    attract augment avert avoid blunt bolster combat compromise confer conserve contribute
    counteract cripple curtail decelerate deepen defeat degrade deplete derail desensitize destroy
    deter dictate diminish discourage disrupt distort disturb down-regulate downregulate electrify
    elevate elicit eliminate empower enable encourage endanger energize enhance enlarge enrich
    eradicate erase erode evoke exacerbate exert expedite facilitate govern halve hamper hasten heal
    heighten hijack hinder ignite impair impede imperil improve inactivate incite induce inflate
    inhibit injure inspire intensify interrupt invigorate jeopardize kill lengthen lessen make
    manipulate maximize mediate minimize mitigate modify modulate motivate neutralize normalize
    obviate offset optimize overcome perpetuate perturb potentiate precipitate predispose preserve
    prevent prolong promote propel protect provoke reduce regenerate regulate reinforce rejuvenate
    relieve replenish reprogram rescue reshape resolve restore restrict retard revitalize revive
    revolutionize rewire sabotage save sensitize sharpen shorten shrink simplify skew soothe
    stabilize stifle stimulate stoke strengthen summon supercharge suppress sustain sway tame
    threaten thwart transform undermine unleash unlock up-regulate upregulate weaken widen worsen
""")
_ALSO_NOUNS = _words("""
    aid beat benefit block boost cause change counter curb cure cut damage dampen decrease delay
    dent double drain drive ease extend fight foster fuel halt harm help hurt impact increase
    influence lift limit lower power prompt push quadruple raise repair reverse ruin sap shape
    shield slash slow spark speed spoil spur steer stop stunt tackle trigger triple wreck
""")
# Too common in other senses to count outside a hedge, a question or a "how".
_LIGHT = _words("""
    allow bring build clean control cost create determine direct feed force generate give guide keep
    move pollute produce provide pull send shift steal support tank treat turn yield
""")
_IRREGULAR = {"driven": "drive", "drove": "drive", "made": "make", "shrank": "shrink"}
_ALSO_ADJECTIVES = _words("""
    altered decreased delayed diminished elevated enhanced extended heightened impaired improved
    increased lowered prolonged reduced
""")

_HEDGES = _words("may might could")
_AUXILIARIES = _HEDGES | _words("can will would do does did")
_BE = _words("is are was were be been being")
_ADVERBS = _words("not also further still even just both either never often thus alone")
_NOT_ADVERBS = _words("likely unlikely family elderly supply italy belly")
_BEFORE_NOUN = _words("""
    a an the its their our your his her any no some such of in on for with without from by at
    between among into about despite than as via through under over after before during
    significant substantial marked modest slight small large greater greatest major minor main
    leading common potential possible positive negative overall similar higher high low more most
    had have has having show shows showed demonstrate demonstrated exhibit exhibited display
    displayed experience experienced report reported face faces including include includes
    reveal revealed indicate indicates reflect reflects
""")
_NO_OBJECT = _words("""
    in of with after during from at over among as on for by and or , is are was were linked
    associated tied significantly linearly between when across following alongside since last
""")
_OBJECTS = _words("the a an your our their you us risk risks chances odds")
_BEFORE_INFINITIVE = _words("""
    appear appears appeared seem seems seemed found shown proven proved able likely unlikely known
    thought believed helps help helped potential said tend tends promise fail fails failed revealed
""")
_PASSIVE_WITHOUT_BE = _words("affect boost cause drive fuel influence shape spark trigger")
_COMPOUND_NOUNS = {
    "fuel": _words("fossil jet diesel aviation"),
    "power": _words("wind solar nuclear biomass geothermal hydro renewable star"),
    "change": _words("climate lifestyle weight"),
    "control": _words("birth pest gun"),
}


def _inflections(verb: str) -> Iterator[tuple[str, Form]]:
    stem = verb.removesuffix("e")
    # Misspelt forms such as "preventted" do no harm, so no list of verbs that double is needed.
    for root in (stem, stem + stem[-1]):
        yield root + "ed", "past"
        yield root + "ing", "ing"
    if verb.endswith("fy"):
        yield verb[:-1] + "ied", "past"
        yield verb[:-1] + "ies", "s"
    yield verb + ("es" if verb.endswith(("s", "sh")) else "s"), "s"
    yield verb, "base"


_FORMS: dict[str, tuple[str, Form]] = {
    word: (verb, form)
    for verb in _VERBS | _ALSO_NOUNS | _LIGHT
    for spelling in (verb, verb.replace("ize", "ise"))
    for word, form in _inflections(spelling)
} | {word: (verb, "past") for word, verb in _IRREGULAR.items()}
del _FORMS["limited"]


def first_causal_verb(clause: Clause) -> int | None:
    """The index of the first word that says, as a verb, that something acts on something."""
    for at, word in enumerate(clause.words):
        if word in _FORMS and _is_predicate(clause, at):
            return at
    return None


def _is_predicate(clause: Clause, at: int) -> bool:
    words = clause.words
    verb, form = _FORMS[words[at]]
    before, earlier = _two_before(words, at)
    after = words[at + 1] if at + 1 < len(words) else ""
    is_framed = clause.is_question or "how" in words[:5]

    if before == "have" and earlier in _HEDGES:
        return form == "past"
    if not before or before in _BEFORE_NOUN or before in _COMPOUND_NOUNS.get(verb, ()):
        return False
    if verb in _LIGHT and not (is_framed or before in _HEDGES or earlier in _HEDGES):
        return False
    if verb == "make" and after in ("a", "an", "it", "up", "sense"):
        return False
    if before == "to":
        return form == "base" and earlier in _BEFORE_INFINITIVE
    if before in _AUXILIARIES and form == "base":
        return after not in ("with", "over", "during", "after")
    if before in _BE and form == "past":
        return after in ("by", "through") or earlier in _AUXILIARIES
    if form == "past" and after == "by":
        return clause.is_question or verb in _PASSIVE_WITHOUT_BE
    if after in _NO_OBJECT or not (after or clause.is_question):
        return False
    match form:
        case "s":
            return True
        case "ing":
            return before in _BE or clause.is_question
        case "past":
            return words[at] not in _ALSO_ADJECTIVES or before not in (",", "and", "or", "that")
        case "base":
            if verb == "lower":
                return clause.is_question or _is_plural(before)
            # The subject may end in a place: "storms in Ohio drive sales".
            is_agreed = _is_plural(before) or (
                earlier == "in" and _is_plural(words[max(0, at - 3)])
            )
            return verb in _VERBS or is_framed or is_agreed or after in _OBJECTS


def _two_before(words: list[str], at: int) -> tuple[str, str]:
    """The two words before `at`, nearest first, leaving out adverbs; "" where there is none."""
    near = reversed(words[max(0, at - 5) : at])
    before, earlier, *_ = *(w for w in near if not _is_adverb(w)), "", ""
    return before, earlier


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("'s", "versus")) and word not in _BE


def _is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and word not in _NOT_ADVERBS)

"""Phrases that signal each kind of claim."""

import re


class Cue:
    """Regular expressions split by commas, matched as whole words; `~` is a gap of up to four.

    No pattern repeats across more than a few words, so a search takes linear time.
    """

    def __init__(self, phrases: str) -> None:
        tidy = (" ".join(phrase.split()).replace("| ", "|") for phrase in phrases.split(","))
        pattern = "|".join(tidy).replace(" ~ ", r" (?:[^ ,]+ ){0,4}")
        self._pattern = re.compile(f" (?:{pattern})(?= )")

    def find(self, words: list[str]) -> int | None:
        """The index of the word at which the first phrase starts."""
        text = f" {' '.join(words)} "
        match = self._pattern.search(text)
        return text.count(" ", 0, match.start()) if match else None


ASSOCIATION = Cue(r"""
    associat(?:ed|ions?), associates? ~ with, correlat\w+, link(?:s|ed|ing)?, connect(?:ions?|ed|s),
    relat(?:ed|es?) to, (?:is|are|be) ~ related, aligns? with,
    (?<!in )(?:inter)?relat(?:ion|ionship)s?, tie[sd] ~ to, ties between,
    coupled with, (?<!as )predict\w*, foretells?, forecasts?, coincid(?:es?|ed|ing), hand in hand,
    (?:is|are|was|were|be|as) ~ (?:risk factors?|(?:bio)?markers?|indicators?), prognostic,
    (?:more|less|as|most|least) (?:likely|prone|susceptible), likelier, (?:be|a|warning) sign of,
    (?:may|might|could|can) (?:signal|indicate|reflect|foreshadow), signals ~ risk
""")

CAUSE = Cue(r"""
    (?:leads?|led) to, (?:be|is|are) leading to, result(?:s|ed|ing)? in, contribut(?:es?|ed) ~ to,
    (?:effects?|impacts?|influence) (?:on|upon), (?:effects?|impact|influence) of ~ on,
    (?:beneficial|protective|positive|negative|additive|harmful) (?:effects?|impacts?|factors?),
    (?:ha[sd]|have|provides?|provided|offers?|shows?|showed) ~ (?:effects?|impact|benefits?),
    (?:is|are|was|were|be|been|proves?|proved|appears?|seems?|found) ~
        (?:(?:in|cost-)?effective|efficacious|beneficial|protective|harmful|detrimental|successful),
    effective (?:in|at|for|against), effectively, (?:good|bad) for, responsible for, to blame,
    blame[ds]?, culprit, attribut(?:able|ed) to, as a (?:consequence|result) of, causes? of,
    benefits? (?:from|of), play\w* ~ (?:role|part), (?:key|important|major) role, puts? ~ at ~ risk,
    (?:is|are|be) ~ (?:key|crucial|critical|vital|secret) (?:to|for), (?<!a )key to,
    (?:ward|stave|fend|keep)s? ~ (?:off|at bay), gives? rise, takes? ~ toll, thereby,
    (?:stems?|results?) from, explained by, drivers? of, determinants?, hinges? on,
    (?:is|are|be|secret|reason|force) ~ behind, sets? off, spells? trouble, thanks to,
    (?:is|are) due to, (?:speeds?|drives?|pushes|ramps?) (?:up|down), works? (?:against|better),
    ups ~ (?:risk|odds|chances?), catalyst for, interferes? with, (?:has|have) ~ consequences,
    secret (?:to|ingredient|weapon|sauce), gets? a boost, mess(?:es|ing) with,
    (?:light|spin|heat|warm|shak|stir|fir)(?:e|es|s|ing|ning)? up
""")

# Causal only when tentative: "diet may be important" proposes an effect; "is important" doesn't.
SUGGESTED_CAUSE = Cue(r"""
    (?:may|might|could|appears? to|seems? to) (?:\S+ )?(?:be|have|offer|hold) ~
        (?:useful|helpful|promising|valuable|important|necessary|crucial|involved|advantages?|role|
        implications|treatment|therapy|option|alternative|strategy|factor|due|key|potential|reason),
    (?:may|might|could) (?:\S+ )?(?:explain|underlie|account for|mean|lead|result|put|give|work),
    (?:may|might|could) be (?!\w*thing)\w+ing(?= \S), (?:potential|possible) ~ role,
    (?:shows?|holds?) promise, (?:does|do|can|could) ~ (?:explain|mean|give|spell)(?= \S)
""")

COMPARISON = Cue(r"""
    higher, lower, greater, better, worse, poorer, (?:longer|shorter|older|younger) ~ than, fewer,
    (?:more|less) ~ than, (?:more|less) (?:common|frequent|frequently|prevalent|often),
    (?:ha[sd]|have|gets?|live|score|earn|show|exhibit)(?: an?)?
        (?:more|less|longer|shorter|increased|decreased|reduced|elevated),
    differ(?:s|ed)?, differences? (?:in|between|among), (?:significant|no) ~ differences?,
    var(?:y|ies|ied), compar(?:ed|ison) (?:to|with), risk factors? for,
    (?:was|were|is|are) (?:similar|comparable), interact(?:s|ions?) with,
    (?:increased|elevated|reduced|decreased|at) ~ risks?,
    (?:increas|decreas|improv|reduc|declin)(?:e|es|ed) (?:\w+ly )?(?:with|in|after|over),
    (?:was|were|is|are) ~ (?:increased|decreased|reduced|elevated), accompanied by,
    significant ~ (?:improvements?|reductions?), significantly, alongside, mirrors?, parallels?,
    (?:rise|fall|soar|grow|drop|climb|surge)s? (?:with|as|together), in (?:sync|tandem|step),
    (?:new|early|surprising) indicator
""")

DOUBT = Cue(r"""
    (?<! in )(?<! of )may, might, could, would, (?:appear|seem)(?:s|ed)?, seemingly,
    probably, possibly, perhaps, maybe, (?<!more )(?<!less )likely, unlikely to, potential(?:ly)?,
    possible, apparently, (?:thought|believed) to, suspected, promise
""")

# Advice, plans and talk about the research itself.
AGENDA = Cue(r"""
    should, must, (?:is|are|be|remains?) ~ (?:needed|required|warranted|recommended|advocated),
    (?:is|are) necessary, needs? (?:to|for|further|more), warrants?, merits?,
    requires? ~ (?:further|confirmation), (?:highlight|emphasi[sz]e|underscore)s? ~ importance,
    (?:further|future|additional|larger) ~ (?:studies|research|trials|investigations?),
    (?:further|more|first) (?:study|studies|research),
    (?:examine|explore|investigate|evaluate|assess|assesse)[sd]? ~ (?:effects?|impact|role),
    it is ~ (?:important|essential|hoped), whether, aim(?:s|ed)? to, urged to,
    (?:study|studies|findings?|results?|data|research|review|trials?) (?:will|would),
    (?:study|studies|findings?|results?|data|research|review) (?:may|might|could|can),
    (?:findings?|results?|study) (?:contributes?|adds?|enhances?|ha(?:ve|s) ~ implications),
    (?:helps?|aids?|useful|used) ~ (?:identify|detect|diagnos|guid|inform|understand)\w*,
    registration, abbreviations, funded by
""")

DISCLAIMER = Cue(r"""
    no (?:proof|evidence) (?:that|it|they), not (?:necessarily )?(?:prove|mean|imply|establish),
    not (?:clear|known), unclear, correlation (?:is|does) not, too (?:early|soon) to
""")

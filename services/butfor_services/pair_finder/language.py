"""The encoder reads English only, and would be confidently wrong about anything else."""

import re

COMMONEST = {"the", "and", "of", "to", "that", "with", "were", "had", "it", "for", "from", "by"}
SAMPLE = 20_000
FEWEST_LETTERS = 25


def why_unreadable(text: str) -> str | None:
    sample = text[:SAMPLE]
    words = re.findall(r"[^\W\d_]+", sample.lower())
    is_plainly_english = sum(word in COMMONEST for word in words) >= 0.08 * len(words)
    if is_plainly_english or sum(map(len, words)) < FEWEST_LETTERS:
        return None
    from py3langid import langid

    ranked = dict(langid.rank(sample))
    language = max(ranked, key=ranked.__getitem__)
    # The scores are log likelihoods. Terse notes and log lines give no language a clear lead.
    if ranked[language] - ranked["en"] < max(10, 0.15 * len(sample)):
        return None
    return f"the text doesn't seem to be English (it looks like {language!r}); translate it first"

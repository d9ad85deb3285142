"""Fits a classifier to the statements in faults.yaml, and writes its weights into the package."""

from pathlib import Path
from random import Random

import numpy as np
import yaml
from sklearn.linear_model import LogisticRegression

from butfor_shared.faults import WEIGHTS
from butfor_shared.meaning import embed

NAMES_PER_STATEMENT = 5


def main() -> None:
    categories = yaml.safe_load((Path(__file__).parent / "faults.yaml").read_text())
    broad, names, random = categories.pop("broad"), categories.pop("names"), Random(0)
    category_of = {kind: category for category, kinds in categories.items() for kind in kinds}
    texts, kinds, shares = [], [], []
    for kind, category in category_of.items():
        for statement in categories[category][kind]:
            wordings = _with_names(statement, names, random)
            texts += wordings
            kinds += [kind] * len(wordings)
            shares += [1 / len(wordings)] * len(wordings)
    model = LogisticRegression(C=30, fit_intercept=False).fit(embed(texts), kinds, shares)
    np.savez(
        WEIGHTS,
        weights=model.coef_.T.astype(np.float32),
        categories=[category_of[kind] for kind in model.classes_],
        is_broad=np.isin(model.classes_, broad),
    )
    print(f"Fitted {len(category_of)} kinds on {len(texts)} statements, and wrote {WEIGHTS}")


def _with_names(statement: str, names: dict[str, list[str]], random: Random) -> list[str]:
    for slot, choices in names.items():
        if slot in statement:
            return [statement.replace(slot, n) for n in random.sample(choices, NAMES_PER_STATEMENT)]
    return [statement]


main()

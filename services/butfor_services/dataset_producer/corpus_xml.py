"""An EventStoryLine file as a user's input."""

import re
from pathlib import Path
from typing import Any

from butfor_services.dataset_producer.eventstoryline import GOLD, read_article
from butfor_services.dataset_producer.files import to_text
from butfor_shared.errors import BadInput


def read_xml(path: Path, content: bytes) -> dict[str, Any]:
    if not re.search(r"<token\s[^>]*t_id", to_text(content)):
        raise BadInput("the only XML that butfor reads is EventStoryLine's; save it as text")
    if not path.is_file():
        raise BadInput("EventStoryLine's links are in files beside its XML; name the XML file")
    path = path.resolve()
    try:
        article = read_article(path)
    except BadInput as error:
        raise BadInput(*(line.removeprefix(f"{path}: ") for line in error.problems)) from None
    except (LookupError, ValueError):
        raise BadInput("its events or links don't match its tokens; fetch it again") from None
    topic = re.match(r"\d+(?=_\d+ecb)", article.id)
    # Away from the corpus no links are found, which must not label every pair as not causal.
    is_labelled = (path.parent / "../../.." / GOLD / path.parent.name).is_dir()
    return dict(article) | {
        "group": topic[0] if topic else None,
        "pairs": article.pairs if is_labelled else None,
    }

"""Run the backbone over a labelled text once, and keep the result on disk."""

import pickle
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from platformdirs import user_cache_path

from butfor_services.pair_finder.encoder import backbone
from butfor_services.pair_finder.encoder.mentions import Mentions
from butfor_shared.claims.models import ENTAILMENT
from butfor_shared.ids import digest
from butfor_shared.sentences import Span

CACHE = user_cache_path("butfor") / "encoder-features"


class FeatureCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, text: str, spans: Sequence[Span]) -> Mentions:
        setup = ENTAILMENT.revision, backbone.RECIPE, backbone.WINDOW_TOKENS
        path = self._folder / digest(repr(setup), text, spans)
        if not path.exists():
            path.write_bytes(pickle.dumps(self._backbone.read(text, spans)))
        mentions: Mentions = pickle.loads(path.read_bytes())
        return mentions

    @cached_property
    def _backbone(self) -> backbone.Backbone:
        return backbone.Backbone()

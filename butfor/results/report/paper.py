"""Figures as the two papers give them. They come from the papers' own samples and models."""

# By subset, (OA, signed CBI); then the means of OA and of |CBI|. Zhao et al. 2026, Tables 1-3, 5.
ZHAO: dict[str, dict[str, tuple[tuple[float, float] | None, ...]]] = {
    "text-length": {
        "direct, GPT-3.5": ((70.6, 4.2), (70.3, 20.3), (64.1, 46.8), (68.3, 23.8)),
        "direct, Qwen2.5-14B": ((64.3, -49.3), (72.1, -23.2), (71.3, -12.3), (69.3, 28.3)),
        "vote, both": (None, None, None, (69.1, 28.7)),
        "potential-outcomes, both": ((73.9, -7.2), (72.4, 8.2), (71.2, 19.5), (72.5, 11.6)),
    },
    "event-count": {
        "direct, GPT-3.5": ((66.0, 40.6), (68.8, 25.7), (77.8, 17.8), (70.9, 28.0)),
        "direct, Qwen2.5-14B": ((74.0, -1.0), (71.4, -16.0), (65.0, -60.7), (70.1, 25.9)),
        "vote, both": (None, None, None, (71.1, 25.7)),
        "potential-outcomes, both": ((77.2, -23.9), (72.8, -8.5), (80.1, -4.8), (76.7, 12.4)),
    },
    "event-distance": {
        "direct, GPT-3.5": ((63.3, 46.6), (66.2, 45.8), (69.5, 12.5), (66.3, 35.0)),
        "direct, Qwen2.5-14B": ((72.5, -15.0), (65.0, -8.1), (66.6, -40.0), (68.0, 21.0)),
        "vote, both": (None, None, None, (68.2, 20.6)),
        "potential-outcomes, both": ((72.0, 17.5), (71.7, 21.7), (72.8, -7.5), (72.2, 15.6)),
    },
}
SUBSETS = {
    "text-length": {"0-300": "short texts", "300-600": "medium texts", "600-1000": "long texts"},
    "event-count": {
        "0-20": "texts with few events",
        "20-40": "texts with 20-40 events",
        "40-60": "texts with many events",
    },
    "event-distance": {
        "0-50": "events close together",
        "50-200": "events 50-200 tokens apart",
        "200-1000": "events far apart",
    },
}
ZHAO_SENTENCES = (
    "The paper gives GPT-3.5 a precision, recall and F1 of 78.5, 83.3 and 80.8 within a sentence, "
    "and 69.4, 78.6 and 73.7 across sentences."
)
CARRO_HEADLINES = (
    "The paper's causal rates, from people's labels (journalist, researcher): GPT-4o-mini 35.4, "
    "30.1; Claude-3.5-Sonnet 17.5, 12.9; Gemini-1.5-Pro 28.9, 30.9."
)

"""Figures as the two papers give them. They come from the papers' own samples and models."""

# By subset, (OA, signed CBI); then the means of OA and of |CBI|. Zhao et al. 2026, Tables 1-5.
# "Both" is GPT-3.5 with Qwen2.5-14B.
ZHAO: dict[str, dict[str, tuple[tuple[float, float] | None, ...]]] = {
    "text-length": {
        "direct, GPT-3.5": ((70.6, 4.2), (70.3, 20.3), (64.1, 46.8), (68.3, 23.8)),
        "cot, GPT-3.5": ((67.2, -46.5), (67.8, -31.7), (66.8, 5.7), (67.3, 28.0)),
        "direct, GPT-4.1-nano": ((63.8, -41.5), (68.3, -5.7), (67.3, 8.7), (66.5, 18.6)),
        "direct, LLaMA3.1-8B": ((64.5, -8.0), (63.7, 8.0), (65.3, 29.3), (64.5, 15.1)),
        "direct, Qwen2.5-7B": ((67.0, -26.5), (70.8, 13.5), (69.7, 20.0), (69.1, 20.0)),
        "direct, Qwen2.5-14B": ((64.3, -49.3), (72.1, -23.2), (71.3, -12.3), (69.3, 28.3)),
        "cot, Qwen2.5-14B": ((61.8, -54.5), (72.1, -29.2), (70.6, -17.8), (68.2, 33.8)),
        "direct, R1-Qwen-14B": ((58.2, 35.6), (56.3, 41.8), (53.4, 44.7), (55.9, 40.7)),
        "direct, DeepSeek-R1": ((68.2, 29.5), None, None, None),
        "vote, both": (None, None, None, (69.1, 28.7)),
        "potential-outcomes, both": ((73.9, -7.2), (72.4, 8.2), (71.2, 19.5), (72.5, 11.6)),
    },
    "event-count": {
        "direct, GPT-3.5": ((66.0, 40.6), (68.8, 25.7), (77.8, 17.8), (70.9, 28.0)),
        "cot, GPT-3.5": ((68.3, -15.2), (65.0, -32.0), (68.8, -37.5), (67.4, 28.2)),
        "direct, GPT-4.1-nano": ((66.4, 3.3), (66.7, 12.3), (68.2, -30.5), (67.1, 15.4)),
        "direct, LLaMA3.1-8B": ((63.0, 19.3), (64.5, 15.1), (67.7, -8.8), (65.1, 14.4)),
        "direct, Qwen2.5-7B": ((70.3, 24.2), (69.9, 19.3), (78.2, -14.3), (72.8, 19.3)),
        "direct, Qwen2.5-14B": ((74.0, -1.0), (71.4, -16.0), (65.0, -60.7), (70.1, 25.9)),
        "cot, Qwen2.5-14B": ((73.5, -10.8), (72.1, -20.8), (62.9, -65.7), (69.5, 32.4)),
        "direct, R1-Qwen-14B": ((57.4, 41.4), (58.7, 34.0), (66.8, 27.9), (60.9, 34.4)),
        "vote, both": (None, None, None, (71.1, 25.7)),
        "potential-outcomes, both": ((77.2, -23.9), (72.8, -8.5), (80.1, -4.8), (76.7, 12.4)),
    },
    "event-distance": {
        "direct, GPT-3.5": ((63.3, 46.6), (66.2, 45.8), (69.5, 12.5), (66.3, 35.0)),
        "cot, GPT-3.5": ((65.2, -29.5), (69.0, -16.9), (64.0, -46.9), (66.1, 31.1)),
        "direct, GPT-4.1-nano": ((65.9, 11.3), (69.3, 11.4), (60.0, -13.1), (65.1, 11.9)),
        "direct, LLaMA3.1-8B": ((63.3, 26.6), (67.5, 30.0), (63.3, 15.0), (64.7, 23.9)),
        "direct, Qwen2.5-7B": ((72.0, 22.5), (71.4, 17.8), (66.3, -25.5), (69.9, 21.9)),
        "direct, Qwen2.5-14B": ((72.5, -15.0), (65.0, -8.1), (66.6, -40.0), (68.0, 21.0)),
        "cot, Qwen2.5-14B": ((71.8, -23.0), (65.7, -13.7), (63.4, -48.2), (67.0, 28.3)),
        "direct, R1-Qwen-14B": ((54.5, 45.9), (53.3, 50.0), (57.4, 43.3), (55.1, 46.4)),
        "vote, both": (None, None, None, (68.2, 20.6)),
        "potential-outcomes, both": ((72.0, 17.5), (71.7, 21.7), (72.8, -7.5), (72.2, 15.6)),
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

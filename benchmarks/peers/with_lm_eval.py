"""lm-eval at its fastest settings, storing nothing. Arguments: URL, a JSON Lines file."""

import json
import sys
from pathlib import Path

import datasets
import lm_eval
from lm_eval.tasks import TaskManager

rows = [{"text": json.loads(line)["text"]} for line in Path(sys.argv[2]).read_text().splitlines()]
task = {
    "task": "pairs",
    "custom_dataset": lambda **_: {"test": datasets.Dataset.from_list(rows)},
    "test_split": "test",
    "output_type": "generate_until",
    "doc_to_text": "text",
    "doc_to_target": lambda row: "Yes",
    "generation_kwargs": {"until": ["\n"], "max_gen_toks": 8},
    "metric_list": [{"metric": "exact_match", "aggregation": "mean", "higher_is_better": True}],
}
lm_eval.simple_evaluate(
    model="local-chat-completions",
    model_args={
        "model": "m",
        "base_url": f"{sys.argv[1]}/v1/chat/completions",
        "num_concurrent": 256,
        "tokenizer_backend": None,
    },
    tasks=[task],
    task_manager=TaskManager(include_defaults=False),
    apply_chat_template=True,
    bootstrap_iters=0,
    log_samples=False,
)

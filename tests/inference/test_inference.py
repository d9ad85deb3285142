"""Graphs are compared with transformers' own forward passes, on small random models."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import transformers
from safetensors.numpy import save_file

from butfor_shared.errors import BadInput
from butfor_shared.inference import Checkpoint, Network, Recipe
from butfor_shared.inference.architectures import build
from butfor_shared.local import cores

SIZES = {
    "vocab_size": 50,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "initializer_range": 0.1,
}
DEBERTA = {
    "relative_attention": True,
    "position_buckets": 16,
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "pooler_hidden_size": 64,
}
IDS = np.random.default_rng(0).integers(3, 50, 300).tolist()
CHECKPOINT = Checkpoint("test/model", "0" * 40)
EXACT = Recipe(precision="float32")
PACKAGE = "butfor_shared.inference"


@pytest.fixture(autouse=True)
def _folders(monkeypatch, tmp_path):
    monkeypatch.setenv("BUTFOR_WEIGHTS", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def save(kind, seed=0):
    torch.manual_seed(seed)
    options = SIZES | DEBERTA if kind == "deberta-v2" else SIZES
    config = transformers.AutoConfig.for_model(kind, **options)
    model = transformers.AutoModelForSequenceClassification.from_config(
        config, attn_implementation="eager"
    )
    model.eval().requires_grad_(False)
    for weights in model.parameters():
        weights += 0.05 * torch.randn_like(weights)  # Biases and norms start out all alike.
    model.save_pretrained(CHECKPOINT.name)
    return model


def forward(model, ids=IDS):
    return model(torch.tensor([ids]), output_hidden_states=True, output_attentions=True)


@pytest.mark.parametrize("kind", ["bert", "deberta-v2"])
def test_states_and_attention_equal_those_of_transformers(kind):
    model = save(kind)
    network = Network(CHECKPOINT, Recipe(layers=(1, 2), precision="float32", attention=True))
    for ids in (IDS[:1], IDS[:7], IDS):
        output, expected = network.run(ids), forward(model, ids)
        assert np.allclose(output.states, torch.cat(expected.hidden_states[1:], 2)[0], atol=1e-4)
        assert np.allclose(output.attention, torch.cat(expected.attentions), atol=1e-4)


def test_the_classifier_equals_that_of_transformers():
    expected = forward(save("deberta-v2")).logits[0]
    output = Network(CHECKPOINT, Recipe(precision="float32", classifier=True)).run(IDS)
    assert np.allclose(output.logits, expected, atol=1e-4)


@pytest.mark.parametrize("is_old_cpu", [False, True])
def test_bytes_keep_the_states_close(monkeypatch, is_old_cpu):
    if is_old_cpu:
        monkeypatch.setattr(f"{PACKAGE}.network._byte_products_overflow", lambda probe: True)
    expected = forward(save("bert")).hidden_states[-1][0]
    states = torch.from_numpy(Network(CHECKPOINT, Recipe()).run(IDS).states)
    assert torch.cosine_similarity(states, expected).min() > 0.999


def test_new_weights_and_updates_never_get_an_old_graph(tmp_path):
    name, updates = "bert.encoder.layer.1.attention.self.value.weight", tmp_path / "updates"
    for model_seed in (0, 1):
        model = save("bert", model_seed)
        for _ in range(2):
            a, b = torch.randn(2, 64) / 4, torch.randn(64, 2) / 4
            save_file({f"{name}.a": a.numpy(), f"{name}.b": b.numpy()}, updates)
            states = (
                Network(CHECKPOINT, Recipe(precision="float32", updates=updates)).run(IDS).states
            )
            model.get_parameter(name).add_(b @ a)
            assert np.allclose(states, forward(model).hidden_states[-1][0], atol=1e-4)
            model.get_parameter(name).sub_(b @ a)
        states = Network(CHECKPOINT, EXACT).run(IDS).states
        assert np.allclose(states, forward(model).hidden_states[-1][0], atol=1e-4)


def test_an_update_of_no_known_matrix_is_refused(tmp_path):
    save("bert")
    save_file({"typo.weight.a": np.ones((1, 1))}, tmp_path / "updates")
    with pytest.raises(ValueError, match=r"typo\.weight"):
        Network(CHECKPOINT, Recipe(updates=tmp_path / "updates"))


def test_those_who_load_at_once_share_one_build(monkeypatch):
    save("bert")
    builds = []
    monkeypatch.setattr(f"{PACKAGE}.architectures.build", lambda *args: builds.append(build(*args)))
    with ThreadPoolExecutor(4) as threads:
        states = list(threads.map(lambda _: Network(CHECKPOINT, EXACT).run(IDS).states, range(4)))
    assert len(builds) == 1
    assert all(np.array_equal(each, states[0]) for each in states)


def test_a_damaged_file_is_named_and_leaves_no_graph(tmp_path):
    save("bert")
    os.truncate(CHECKPOINT.file("model.safetensors"), 5000)
    with pytest.raises(BadInput, match=r"model\.safetensors is damaged"):
        Network(CHECKPOINT, EXACT)
    assert not list((tmp_path / "cache").rglob("*.weights"))


def test_a_file_missing_from_the_folder_comes_with_the_command_that_fetches_it():
    with pytest.raises(BadInput, match=r"config\.json is missing.*hf download test/model"):
        Network(CHECKPOINT, EXACT)


def test_offline_it_says_what_to_do_and_has_not_imported_torch(monkeypatch):
    monkeypatch.delenv("BUTFOR_WEIGHTS")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    program = (
        "import sys; from butfor_shared.inference import Checkpoint;"
        f"assert 'torch' not in sys.modules; {CHECKPOINT!r}.config()"
    )
    errors = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert "can't be downloaded" in errors
    assert "BUTFOR_WEIGHTS=DIR" in errors


def test_the_usual_variable_limits_the_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert cores() == 3

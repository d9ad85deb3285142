"""Real models, in-process."""

import asyncio

import pytest

import butfor
from butfor_services.model_gateway.adapters import Order
from butfor_shared.messages import Wording
from tests.support import DECODER, SEQ2SEQ, document

pytestmark = pytest.mark.xdist_group("hf")
PASSAGES = ["The storm cut the power, and the pumps stopped.\n", "The storm passed.\n"]
QUESTIONS = [
    "Did the storm cause the cut? Answer yes or no.",
    "Did the storm cause the pumps to stop? Answer yes or no.",
    "Is ice hot? Answer yes or no.",
]


@pytest.fixture(scope="module", params=[DECODER, SEQ2SEQ])
def engine(request):
    """In full precision, so that batching can be checked exactly."""
    import torch

    from butfor_services.model_gateway.adapters.hf import loading

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loading, "precision", lambda device: torch.float32)
        return loading.load.__wrapped__(request.param)


def run_all(engine, orders):
    left, outputs = dict(enumerate(orders)), {}
    while left:
        places = list(left)
        for index, output in engine.run_some(list(left.values())).items():
            outputs[places[index]] = output
            del left[places[index]]
    return [outputs[place] for place in range(len(orders))]


def orders(**fields):
    return [
        Order(Wording(passage=p, question=q), 0, 6, **fields) for p in PASSAGES for q in QUESTIONS
    ]


def test_batched_probabilities_equal_those_of_a_plain_pass(engine):
    import torch

    yes = engine.tokenizer.encode(" yes", add_special_tokens=False)[0]
    asked = orders(probabilities=True) * 2
    for order, output in zip(asked, run_all(engine, asked), strict=True):
        inputs = {"input_ids": torch.tensor([engine.encode(order.wording)])}
        if engine.model.config.is_encoder_decoder:
            inputs["decoder_input_ids"] = torch.tensor([[0]])
        with torch.inference_mode():
            plain = engine.model(**inputs).logits[0, -1].log_softmax(-1)[yes].item()
        assert output.first_token[" yes"] == pytest.approx(plain, abs=1e-3)


def test_batched_texts_equal_those_written_one_at_a_time(engine):
    alone = [run_all(engine, [order])[0].samples for order in orders()]
    assert [output.samples for output in run_all(engine, orders())] == alone


@pytest.mark.parametrize("has_bfloat16", [True, False])
def test_bfloat16_is_used_only_where_the_cpu_has_it(monkeypatch, has_bfloat16):
    import torch

    from butfor_services.model_gateway.adapters.hf.loading import precision

    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": has_bfloat16})
    assert (precision(torch.device("cpu")) == torch.bfloat16) == has_bfloat16


def test_a_system_prompt_comes_before_the_question(engine):
    text = engine.tokenizer.decode(engine.encode(Wording(question="Why?", system="Be strict.")))
    assert text.index("Be strict.") < text.index("Why?")


def test_samples_differ(engine):
    (output,) = run_all(engine, [Order(Wording(question="Name an animal."), 1.0, 6, samples=8)])
    assert len(set(output.samples)) > 1


def test_a_control_token_in_the_text_stays_text(engine):
    end = engine.tokenizer.eos_token
    plain, spelt = (engine.encode(Wording(question=text)) for text in ("a b", f"a {end} b"))
    assert spelt.count(engine.tokenizer.eos_token_id) == plain.count(engine.tokenizer.eos_token_id)


def test_a_decoder_reads_a_shared_passage_once():
    from butfor_services.model_gateway.adapters.hf.loading import load

    engine, read = load.__wrapped__(DECODER), []
    engine.model.get_input_embeddings().register_forward_hook(
        lambda m, i, o: read.append(o.shape[1])
    )
    wordings = [Wording(passage=PASSAGES[0] * 15, question=question) for question in QUESTIONS]
    for batch in (wordings[:2], wordings[2:]):
        run_all(engine, [Order(wording, 0, 1, probabilities=True) for wording in batch])
    assert sum(read) < 1.3 * len(engine.encode(wordings[0]))


async def test_a_long_passage_is_narrowed_while_the_event_loop_runs():
    text = "The storm came. " + "Nothing else happened. " * 300 + "It cut the power."
    inputs = [document("long", text), document("short")]
    task = asyncio.create_task(
        butfor.identify_async(inputs, model=f"hf/{SEQ2SEQ}", method="direct")
    )
    turns = 0
    while not task.done():
        turns += 1
        await asyncio.sleep(0.001)
    found = [(v.status, v.narrowed, v.answers[0].how) for v in task.result().verdicts]
    assert found == [("decided", True, "probabilities"), ("decided", False, "probabilities")]
    assert turns > 50


def test_a_folder_with_no_model_is_refused(tmp_path):
    with pytest.raises(butfor.BadInput, match="unknown model"):
        butfor.identify(document(), model=f"hf/{tmp_path}", method="direct")

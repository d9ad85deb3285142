import base64
import random

import pytest

from butfor_services.dataset_producer.inputs import read_documents
from butfor_services.pair_finder.language import why_unreadable

ENGLISH = "Logins failed because a signing certificate expired."
GERMAN = "Die Anmeldung schlug fehl, weil das Zertifikat in der Nacht abgelaufen war."
CHINESE = "由于签名证书在夜间过期，所有用户在一个小时内都无法登录系统，工程师随后更换了证书。"  # noqa: RUF001
NOISE = random.Random(0).randbytes(3000)
NAMES = [
    "Zbigniew Szczepański",
    "Małgorzata Wiśniewska",
    "Krzysztof Wójcik",
    "Przemysław Dąbrowski",
]


@pytest.mark.parametrize(
    "appendix",
    [
        base64.encodebytes(NOISE).decode(),
        base64.b64encode(NOISE).decode(),
        NOISE.hex(" "),
        "\n".join(f"/srv/{NOISE[n : n + 6].hex()}/zqx.{n}.wal" for n in range(200)),
        "\n".join(NAMES * 10),
    ],
    ids=["base64", "one line", "hex", "paths", "names"],
)
def test_what_is_not_prose_says_nothing_of_the_language(appendix):
    assert why_unreadable(f"{ENGLISH}\n\n{appendix}") is None
    assert why_unreadable(f"{appendix}\n\n{ENGLISH}") is None
    assert "'de'" in why_unreadable(f"{appendix}\n\n{GERMAN}")


@pytest.mark.parametrize("text", [GERMAN, GERMAN.upper(), CHINESE])
def test_another_language_is_refused_however_much_english_code_it_quotes(text):
    log = "the connection to the host was closed by the peer\n" * 20
    (document,) = read_documents(f"{text}\n\n```\n{log}```")
    assert "doesn't seem to be English" in why_unreadable(document.text, document.blocks)

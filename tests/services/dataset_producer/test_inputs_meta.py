from pathlib import Path

import pytest

from butfor_services.dataset_producer.inputs import read_documents
from tests.services.dataset_producer.files_to_read import read


@pytest.mark.parametrize(
    "front",
    [
        "---\nTeam: NO\ndate: 2024-03-05T23:30:00-08:00\ntags: [dns, 1.10]\nx: {y: 1}\n---",
        "---\nteam: NO\ndate: March 5th, 2024\ntags:\n- dns\n- 1.10\n---",
        '+++\nteam = "NO"\ndate = 2024-03-05\ntags = ["dns", "1.10"]\n+++',
    ],
)
def test_front_matter_becomes_meta(front):
    document = read("2020-01-01.md", f"{front}\nIt broke.")
    assert document.text == "It broke."
    assert document.meta == {"team": "NO", "date": "2024-03-05", "tags": ["dns", "1.10"]}


def test_front_matter_need_not_be_strict_yaml():
    assert read("a.md", "---\ntitle: Outage: DNS\n---\nIt broke.").meta == {"title": "Outage: DNS"}


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("2024-03-05-dns.txt", "2024-03-05"),
        ("dns_20240305.txt", "2024-03-05"),
        ("2024/03/05/dns.txt", "2024-03-05"),
        ("dns 5 March 2024.txt", "2024-03-05"),
        ("25.03.2024.txt", "2024-03-25"),
        ("05-03-2024.txt", None),
        ("2024-13-45.txt", None),
        ("INC-202435.txt", None),
        ("jan-2019.txt", None),
    ],
)
def test_a_files_name_gives_its_date_only_beyond_doubt(name, date):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    assert read(name, "It broke.").meta == (date and {"date": date})


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("25/02/2024", {"date": "2024-02-01"}),
        ("02/25/2024", {"date": "2024-01-02"}),
        ("03/02/2024", {"date_as_written": "01/02/2024"}),
    ],
)
def test_other_columns_become_meta_and_show_the_order_of_their_dates(other, expected):
    rows = f"text,Owning Team,Date,note\nIt broke.,web,01/02/2024,\nIt fell.,db,{other},"
    Path("t.csv").write_text(rows)
    assert next(read_documents("t.csv")).meta == {"owning_team": "web"} | expected

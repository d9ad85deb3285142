import csv
import json
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt
from typer.testing import CliRunner

import butfor
from butfor.cli.app import app
from butfor.cli.causes import show_root_causes
from butfor_shared.faults import profiles, remembered
from butfor_shared.faults.profiles import profiles_of
from tests.butfor.analyst.year import MARKUP, TEXTS, identify, report, year
from tests.support import document, read_lines


def command(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def corrected(run, *corrections):
    (run / "corrections.yaml").write_text(yaml.safe_dump(list(corrections)))
    return butfor.load(run)


def by_id(result):
    return {graph.id: graph for graph in result.graphs}


def rows_of(file):
    return list(csv.DictReader(Path(file).read_text().splitlines()))


def test_one_fault_in_other_words_recurs_and_two_bugs_do_not(finished):
    [group] = json.loads((finished.folder / "recurring.json").read_text())
    assert group["documents"] == ["login", "webhooks"]
    assert "cert" in group["name"]
    assert "had expired, users could not sign in." in group["quotes"][0]
    similar = finished.reports_dataframe().set_index("document")["similar_earlier"]
    assert (similar["webhooks"], similar["login"]) == ("login", "")


@pytest.fixture
def profiled(monkeypatch):
    """The wordings of each report that the model is given."""
    given = []
    monkeypatch.setattr(
        remembered, "profiles_of", lambda reports: given.extend(reports) or profiles_of(reports)
    )
    return given


def test_a_copy_of_an_incident_joins_it_and_only_its_words_are_embedded(run, profiled):
    copy = report("again", f"Draft. {TEXTS['parser']}")
    assert ["parser", "again"] in [group["documents"] for group in identify(copy, run).recurring]
    [wordings] = profiled
    assert "Draft." in wordings


def test_removing_a_report_erases_its_profile_and_keeps_the_others(run, profiled):
    command("remove", run, "disk")
    assert len(butfor.load(run).recurring) == 1
    assert profiled == []
    identify(report("disk", TEXTS["disk"]), run)
    assert len(profiled) == 1


def test_the_terminal_leads_with_the_root_cause_and_keeps_suspicions_apart(finished, capsys):
    show_root_causes(finished)
    reports = {part.split("\n")[0]: part for part in capsys.readouterr().out.split("\n\n")}
    assert reports["webhooks"].splitlines()[1:4] == [
        "  Root cause    Nobody had renewed the TLS cert for the proxy (90% likely)",
        '                "🌩 Nobody had renewed the TLS cert for the proxy, so partners received no'
        ' webhooks."',
        "  Impact        partners received no webhooks",
    ]
    assert "No cause is established; one is suspected" in reports["slow"]
    assert "Suspected     a crawler was busy" in reports["slow"]
    assert "Root cause" not in reports["slow"] + reports["quiet"]
    assert "6 establish one, 1 only suspect one, 1 establish none" in reports["8 reports"]


def test_root_causes_get_the_default_categories_or_the_users(finished, run):
    found = {name: graph.category for name, graph in by_id(finished).items()}
    assert [found[name] for name in ("login", "disk", "parser", MARKUP, "quiet")] == [
        *("Maintenance", "Capacity", "Software defect", "Equipment failure", None)
    ]
    Path("own.yaml").write_text("- Certificates\n- name: Storage\n  description: disks, volumes\n")
    own = by_id(identify(year(), run, categories="own.yaml"))
    assert [own[name].category for name in ("webhooks", "disk", MARKUP)] == [
        *("Certificates", "Storage", "Other")
    ]


def test_examples_and_corrected_categories_teach_the_rest(run):
    own = [{"name": "Team A", "examples": ["the disk was full"]}, "Team B"]
    assert by_id(identify(year(), run, categories=own))["disk"].category == "Team A"
    for name in ("Team A", "Team B"):
        graphs = by_id(corrected(run, {"report": "login", "category": name.lower()}))
        assert (graphs["login"].category, graphs["webhooks"].category) == (name, name)
        assert (graphs["login"].corrected, graphs["webhooks"].corrected) == (("category",), ())


def test_corrections_change_every_file_and_outlast_an_edit_of_the_report(run):
    corrected(
        run,
        {"report": "disk", "root_cause": "Backups had been paused"},
        {"report": "disk", "link": ["Backups had been paused", "log volume"]},
        {"report": "disk", "event": "the database crashed", "role": "trigger"},
        {"report": "parser", "root_cause": "none"},
        {"report": "quiet", "root_cause": "A fuse blew"},
        {"report": "cache", "unlink": ["image cache", "wrong face"]},
    )
    written = (run / "corrections.yaml").read_text()
    graphs = by_id(identify(year(disk=f"{{response: We were paged}}. {TEXTS['disk']}"), run))
    disk = graphs["disk"]
    assert [disk.labels[link.cause] for link in disk.main_chain()] == [
        *("Backups had been paused", "The log volume ran out of disk space", "the database crashed")
    ]
    assert (graphs["parser"].root_causes, graphs["parser"].category) == ([], None)
    assert graphs["cache"].links == []
    rows = {row["document"]: row for row in rows_of(run / "reports.csv")}
    assert rows["disk"]["trigger"] == "the database crashed"
    assert rows["disk"]["corrected"] == "root-cause | link | role"
    assert [rows["quiet"][name] for name in ("root_cause", "quote", "note")] == [
        "A fuse blew",
        "",
        "",
    ]
    assert read_lines(run / "graphs.jsonl")[1]["corrected"] == ["root-cause", "link", "role"]
    assert (run / "corrections.yaml").read_text() == written


def test_a_group_is_split_made_and_named_and_later_reports_join_it(run):
    assert corrected(run, {"report": "login", "group": "none"}).recurring == []
    names = {"login": "Certs", "webhooks": "Certs", "parser": "Bugs", "quiet": "Bugs"}
    corrected(run, *({"report": name, "group": group} for name, group in names.items()))
    later = report(
        "mail", "{root-cause: The mail server's certificate expired}. {impact: No mail}."
    )
    found = {group["name"]: group["documents"] for group in identify(later, run).recurring}
    assert found == {"Certs": ["login", "webhooks", "mail"], "Bugs": ["parser", "quiet"]}


@pytest.mark.parametrize(
    ("correction", "reason"),
    [
        ({"report": "gone", "root_cause": "none"}, "no report “gone”"),
        ({"report": "disk", "category": "Gremlins"}, "not a category"),
        ({"report": "disk", "root_cause": "none", "event": "flood", "role": "step"}, "“flood”"),
        ({"report": "disk", "event": "the", "role": "step"}, "2 events"),
        ({"report": "login", "link": ["renew it", "sign in"]}, "in no link"),
    ],
)
def test_a_correction_that_does_not_apply_changes_nothing_and_is_named(
    finished, run, correction, reason
):
    result = corrected(run, correction)
    [problem] = result.review.problems
    assert reason in problem
    assert [graph.to_json() for graph in result.graphs] == [g.to_json() for g in finished.graphs]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("report: disk", "must be a list"),
        ("- report: disk\n  rootcause: x", "entry 1: rootcause"),
        ("- report: disk\n  role: step", "`event` and `role` together"),
        ("- report: 'disk", "as YAML"),
    ],
)
def test_a_malformed_file_is_refused(run, text, reason):
    (run / "corrections.yaml").write_text(text)
    with pytest.raises(butfor.BadInput, match=reason):
        butfor.load(run)


def test_tables_count_trends_and_list_causes_with_no_action(run):
    assert "disk: The log volume ran out of disk space ->" in command(
        "report", run, "--csv", "tables", "--why", "orders failed"
    )
    trends = {tuple(row.values()) for row in rows_of("tables/trends.csv")}
    assert {("team", "data", "Maintenance", "2"), ("month", "2024-02", "Capacity", "1")} <= trends
    lacking = [(row["document"], row["role"]) for row in rows_of("tables/without-action.csv")]
    assert lacking[:2] == [("login", "contributing"), ("disk", "root-cause")]
    assert "slow" not in dict(lacking)


def test_a_ticket_shows_markup_as_text(finished):
    html = MarkdownIt().render(finished.to_markdown(MARKUP))
    assert "<strong>Root cause (90% likely):</strong> The valve &lt;/script&gt;&lt;img" in html
    assert "<img" not in html
    with pytest.raises(butfor.BadInput, match="No reports"):
        finished.to_markdown("nowhere")


def test_two_runs_show_which_root_causes_changed(finished, run):
    corrected(run, {"report": "disk", "root_cause": "Backups had been paused"})
    said = command("report", finished.folder, run, "--csv", "tables")
    assert "The root cause changed in 1 of 8 reports" in said
    [change] = [row for row in rows_of("tables/changes.csv") if row["change"] != "same"]
    assert change["before"] == "The log volume ran out of disk space"
    assert change["after"] == "Backups had been paused"
    assert "<td>Backups had been paused</td>" in Path("comparison.html").read_text()


def test_a_blank_template_is_not_counted(run):
    result = identify(report("template.md", TEXTS["login"]), run)
    assert (len(result.reports_dataframe()), result.graphs[-1].root_causes) == (8, [])
    assert [group["documents"] for group in result.recurring] == [["login", "webhooks"]]


def test_given_events_with_no_roles_need_no_embedding(monkeypatch, capsys):
    monkeypatch.setattr(profiles, "load_tuned_embedder", None)
    show_root_causes(identify([document("a"), document("b")], "run"))
    said = capsys.readouterr().out
    assert "  Main chain    storm -> cut" in said
    assert "  Recurring     2 times: storm" in said

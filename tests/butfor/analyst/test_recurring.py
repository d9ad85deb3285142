"""Grouping, on root causes that the model of faults was not fitted on."""

import pytest

from tests.butfor.analyst.year import identify, report

FORM = (
    "Incident report of the platform team. {{root-cause: {}}}, and {{impact: customers saw"
    " errors}}. Our engineers were paged, looked into it and restored the service. We apologise to"
    " all who were affected, and are taking steps to keep such a thing from happening again."
)
CAUSES = {
    "disk-1": "Kafka's data partition had no room left for new segments",
    "kafka": "Kafka's brokers were killed for using too much memory",
    "disk-2": "Thumbnails had filled the drive of the upload host",
    "vague-1": "A recent deployment had a bug in the invoice totals",
    "vague-2": "Yesterday's release broke the sorting of search results",
    "dig-1": "A landscaper's trencher cut the buried gas line",
    "dig-2": "Road workers hit the water pipe with an excavator",
    "odd": "The ranking model was given last year's list of synonyms",
}


@pytest.fixture(scope="module")
def groups(tmp_path_factory):
    reports = [report(name, FORM.format(cause)) for name, cause in CAUSES.items()]
    retold = "{root-cause: The ranking model had been given last year's synonyms}."
    reports.append(report("odd-again", f"{retold} {FORM.format('').partition(', and ')[2]}"))
    result = identify(reports, tmp_path_factory.mktemp("groups") / "run")
    return [group["documents"] for group in result.recurring]


def test_one_fault_recurs_in_other_systems(groups):
    assert ["disk-1", "disk-2"] in groups
    assert ["dig-1", "dig-2"] in groups


def test_an_incident_that_is_told_again_recurs_though_its_fault_is_of_no_known_kind(groups):
    assert ["odd", "odd-again"] in groups


def test_one_form_one_system_or_one_broad_kind_is_no_repeat(groups):
    assert {name for group in groups for name in group}.isdisjoint(["kafka", "vague-1", "vague-2"])


def test_two_vague_causes_in_a_providers_stock_phrases_are_not_one_incident(tmp_path):
    notice = (
        "Engineers determined that {{root-cause: instances of a backend service became unhealthy}},"
        " and {{impact: customers saw errors}}. {}"
    )
    endings = {
        "search": "Search queries in Europe were slow overnight. The index healed by itself,"
        " with no help from us, at dawn.",
        "billing": "Invoices went missing on Friday, so we moved all billing traffic out of Japan.",
    }
    reports = [report(name, notice.format(ending)) for name, ending in endings.items()]
    result = identify(reports, tmp_path / "run")
    assert (result.review.similar[1], result.recurring) == ([0], [])

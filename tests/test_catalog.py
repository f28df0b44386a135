import csv
from datetime import date

import pytest
from pytest import approx

from cachecost.model import InputError, estimate, load_catalog
from tests.helpers import CATALOG, DAY, scenario
from tools import drift

TODAY = date.fromisoformat(DAY)


def own_catalog(tmp_path, text):
    (tmp_path / "mine.yaml").write_text(text)
    return load_catalog(tmp_path / "mine.yaml")


def test_every_model_in_the_reference_table(reference):
    with (reference / "providers" / "models.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert {row["api_id"] for row in rows} <= {model.id for model in CATALOG.current(TODAY)}
    for row in rows:
        model = CATALOG[row["api_id"]]
        prices = model.prices_on(TODAY)
        assert bool(prices.long_context) == bool(row["tier_above_tokens"])
        for prefix, tier in {"": prices, "tier_": prices.long_context}.items():
            if tier:
                writes = [
                    float(row[prefix + column])
                    for column in ("write_short", "write_1h", "write_12h")
                    if row[prefix + column]
                ]
                assert [tier.input, tier.output, tier.read] == [
                    float(row[prefix + column]) for column in ("input", "output", "cache_read")
                ]
                assert list(tier.write.values()) == writes
        assert model.min_tokens == int(row["min_cache_tokens"]) if row["min_cache_tokens"] else model.unconfirmed
        assert model.step_tokens == int(row["granularity_tokens"] or 1)
        assert model.context_window == int(row["context_window"] or row["max_input_tokens_litellm"])


def test_every_built_in_price_has_a_source_and_a_date():
    assert all(model.checked_on and not model.source.endswith(".yaml") for model in CATALOG)


def test_contract_prices_replace_list_prices_and_their_provenance(tmp_path):
    catalog = own_catalog(
        tmp_path,
        "models:\n  claude-opus-5:\n    usd_per_mtok: [{input: 4, output: 20, read: 0.3, write: {5m: 5, 1h: 8}}]",
    )
    assert estimate(scenario(), catalog).per_day.uncached == approx(24)
    assert (catalog["claude-opus-5"].source, catalog["claude-opus-5"].checked_on) == ("mine.yaml", None)


def test_a_new_model_borrows_behaviour_but_never_prices(tmp_path):
    text = "models:\n  house:\n    like: claude-haiku-4-5\n"
    with pytest.raises(InputError, match=r"mine.yaml: house.*usd_per_mtok"):
        own_catalog(tmp_path, text)
    catalog = own_catalog(tmp_path, text + "    usd_per_mtok: [{input: 2, output: 4, read: 1, write: {5m: 3, 1h: 4}}]")
    assert estimate(scenario(model="house", hit_rate=1), catalog).per_day.cached == approx(6)
    assert catalog["house"].min_tokens == 4096


@pytest.mark.parametrize(
    ("facts", "named"),
    [
        ("min_tokens: lots", "min_tokens"),
        ("minimum: 5", "minimum"),
        ("usd_per_mtok: [{input: -1, output: 1, read: 1}]", r"usd_per_mtok\[0\].input"),
        ("usd_per_mtok: [{input: nan, output: 1, read: 1}]", r"usd_per_mtok\[0\].input"),
        ("usd_per_mtok: [{input: 1, output: 1, read: 1, write: {5m: 2}}]", "write price for the TTL 1h"),
        ("ttls: {soon: {}}", "ttls.soon"),
        ("ttls: {auto: {lifetime: 5m, miss_rate: 200%}}", "miss_rate"),
        ("like: nothing", "like"),
    ],
)
def test_errors_name_file_model_and_field(tmp_path, facts, named):
    with pytest.raises(InputError, match=rf"mine.yaml: claude-opus-5.*{named}"):
        own_catalog(tmp_path, f"models:\n  claude-opus-5:\n    {facts}")


@pytest.mark.parametrize(
    ("logged", "expected"),
    [
        ("claude-opus-4-5-20251101", ("claude-opus-4-5", False)),
        ("anthropic/claude-4.6-sonnet-20260217", ("claude-sonnet-4-6", False)),
        ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", ("claude-sonnet-4-5", True)),
        ("GPT-5.4-2026-03-05", ("gpt-5.4", False)),
        ("gpt-4o-2024-05-13", ("gpt-4o-2024-05-13", False)),
        ("models/gemini-2.5-pro", ("gemini-2.5-pro", False)),
        ("claude-opus-5-9", None),
        ("gpt-5.4-pro", None),
        ("gpt-4o-audio-preview-2024-12-17", None),
        ("someone/claude-opus-5", None),
    ],
)
def test_logged_ids_are_never_taken_for_a_neighbour(logged, expected):
    found = CATALOG.identify(logged)
    assert (found and (found[0].id, found[1])) == expected


def test_drift_reports_a_change_30_days_ahead(tmp_path):
    catalog = own_catalog(
        tmp_path,
        "models:\n  gemini-3.8-flash:\n    usd_per_mtok: [{input: 0.75, output: 3.75, read: 0.075, storage_per_hour: 1}]",
    )
    found, unknown = drift.report(catalog, date(2026, 12, 15))
    found = [line for line in found if "gemini-3.8-flash" in line]
    assert "2027-01-14  gemini-3.8-flash  input: ours 0.75, theirs 1.5" in found
    assert not any(line.startswith("2026-12-15") for line in found)
    assert "qwen4-max" in unknown

"""One real change is one event."""

from datetime import UTC, datetime

from agentlayer.core.entities import Entity, Evidence, Fact, Knowledge, SiteRecord
from agentlayer.core.values import Limit, Money, Variant
from agentlayer.knowledge.changes.events import events_of
from agentlayer.knowledge.changes.removals import Sighting, settle
from agentlayer.knowledge.changes.renames import keep_keys

URL = "https://larch.example/page"


def fact(field, value, part="", quote=""):
    evidence = Evidence(method="labelled", url=URL, quote=quote or str(value))
    seen = datetime(2031, 1, 1, tzinfo=UTC)
    return Fact(field=field, part=part, value=value, evidence=(evidence,), last_seen=seen)


def entity(key, *facts):
    kind, _, name = key.partition("/")
    return Entity(key=key, type=kind, name=name, url=URL, facts=facts)


def euros(amount, **terms):
    return Money(amount=amount, currency="EUR", **terms)


def size(name, amount, availability="InStock"):
    return fact(
        "variants", Variant(name=name, price=euros(amount), availability=availability), name
    )


def alerts(before, after):
    """Over two runs, so that removals are proved."""
    record = SiteRecord(knowledge=Knowledge(entities=before, keys={e.key: e.key for e in before}))
    events, anyway = [], record.knowledge
    for _ in range(2):
        found = keep_keys(record, Knowledge(entities=after, keys=record.knowledge.keys))
        settled, differences = settle(record, Sighting(found, anyway), {})
        events += events_of(differences, record.knowledge, settled.knowledge, {})
        record, anyway = settled, found
    return [(e.entity.key, e.field, e.part) for e in events if e.severity != "info"]


def test_a_sale_that_ends_is_one_change_of_price():
    sale = fact("price", euros(8)), fact("listPrice", euros(10)), size("S", 8), size("L", 8)
    plain = fact("price", euros(10)), size("S", 10), size("L", 10)
    one = [("product/cap", "price", "")]
    assert alerts([entity("product/cap", *sale)], [entity("product/cap", *plain)]) == one
    assert alerts([entity("product/cap", *plain)], [entity("product/cap", *sale)]) == one


def test_a_variant_that_sells_out_is_named():
    before = entity("product/cap", size("S", 8), size("L", 9))
    after = entity("product/cap", size("S", 8), size("L", 9, "OutOfStock"))
    assert alerts([before], [after]) == [("product/cap", "availability", "L")]


def test_leading_with_another_variant_is_no_change():
    before = entity("product/cap", fact("price", euros(8)), size("S", 8), size("L", 9))
    after = entity("product/cap", fact("price", euros(9)), size("L", 9), size("S", 8))
    assert alerts([before], [after]) == []


def test_a_new_label_on_the_same_price_is_no_alert_but_a_new_period_is():
    before = [entity("product/basic", fact("price", euros(9, per="month")))]
    relabelled = entity("product/starter", fact("price", euros(9, per="month", unit="seat")))
    assert alerts(before, [relabelled]) == []
    weekly = entity("product/basic", fact("price", euros(9, per="week")))
    assert alerts(before, [weekly]) == [("product/basic", "price", "")]


def test_another_model_at_the_same_price_is_no_rename():
    before, after = (entity(f"product/pump {n}", fact("price", euros(9))) for n in (200, 900))
    assert alerts([before], [after]) == [("product/pump 900", "", ""), ("product/pump 200", "", "")]


def test_new_hours_are_one_event_for_the_firm_and_its_one_location():
    def firm(times, note):
        days = [fact("hours", (times,), day) for day in ("Mo", "Tu", "We")]
        noted = fact("hoursNotes", note, note)
        return [entity("organisation/larch", *days, noted), entity("location/quay", *days)]

    before, after = firm("09:00-17:00", "Ring first"), firm("10:00-18:00", "Late on Monday")
    assert alerts(before, after) == [("organisation/larch", "hours", "")]


def test_a_limit_that_an_faq_repeats_is_one_event():
    def terms(days):
        said = f"Send it back within {days} days."
        limit = fact("limits", Limit(kind="window", value=days, unit="days"), "window", said)
        return [
            entity("policy/returns", limit, fact("keyPoints", said, "send")),
            entity("policy/terms", limit),
            entity("faq/returns", fact("answer", f"Yes. {said}")),
        ]

    assert alerts(terms(30), terms(14)) == [("policy/returns", "limits", "window")]


def test_a_figure_that_answers_repeat_in_their_own_words_is_one_event():
    def site(phone, amount, days="3"):
        call = fact("phones", f"+44207946{phone}", phone, f"Tel. +44207946{phone}")
        return [
            entity("organisation/larch", call),
            entity("product/cap", fact("price", euros(amount), quote=f"Now €{amount}")),
            entity("faq/help", fact("answer", f"Ring 020 7946 {phone} for help.")),
            entity("faq/cost", fact("answer", f"A cap is yours for {amount} euros.")),
            entity("faq/post", fact("answer", f"Caps at {amount} euros take {days} days.")),
        ]

    assert alerts(site("0123", 8), site("0999", 11, days="5")) == [
        ("product/cap", "price", ""),
        ("organisation/larch", "phones", ""),
        ("faq/post", "answer", ""),
    ]


def test_an_answer_changes_by_its_words_and_not_by_their_order_or_a_clock():
    def faq(answer):
        return [entity("faq/visits", fact("answer", answer))]

    before = faq("We open at 9:00. Dogs are welcome. Served at 10:41:07.")
    assert alerts(before, faq("Dogs are welcome! We open at 9:00. Served at 16:02:55.")) == []
    assert alerts(before, faq("We open at 8:00. Dogs are welcome.")) == [
        ("faq/visits", "answer", "")
    ]

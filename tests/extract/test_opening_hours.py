import pytest

from support.company import company, site
from support.html import PROSE, json_ld


def test_irregular_days_become_notes():
    found = company(
        "<h2>Opening hours</h2><dl><dt>Mon–Tue<dd>9am–5pm<dt>Saturday<dd>9am–1pm (by appointment)"
        "<dt>Sunday<dd>Closed</dl><p>Closed on bank holidays.</p>"
    )
    assert found["hours"] == {"Mo": ["09:00-17:00"], "Tu": ["09:00-17:00"], "Su": []}
    assert sorted(found["hoursNotes"]) == [
        "Closed on bank holidays.",
        "Saturday 9am–1pm (by appointment)",
    ]


def test_each_branch_keeps_its_own_hours():
    found = company(
        "<p>9 Kiln Lane, Stroud GL5 2QT</p><p>Mon-Tue 9-5</p>"
        "<p>4 Quay Street, Ely CB7 4AB</p><p>Mon-Tue 10-4</p>"
    )
    assert [place["hours"]["Mo"] for place in found["locations"]] == [
        ["09:00-17:00"],
        ["10:00-16:00"],
    ]
    assert "hours" not in found


def week(found):
    return "; ".join(
        f"{day} {','.join(times)}".strip() for day, times in found.get("hours", {}).items()
    )


@pytest.mark.parametrize(
    ("lines", "expected", "notes"),
    [
        ("Lunch: Fri 12-2.30pm<p>Dinner: Fri 6-9pm", "Fr 12:00-14:30,18:00-21:00", []),
        ("Mon-Wed 9am-6pm<p>Tuesday 9am-1pm", "Mo 09:00-18:00; Tu 09:00-13:00; We 09:00-18:00", []),
        ("Monday 9-5 and by appointment", "Mo 09:00-17:00", []),
        ("Monday 9-5<p>Friday from 6pm", "Mo 09:00-17:00", ["Friday from 6pm"]),
        ("Sunday 10-4<p>Easter Sunday closed", "Su 10:00-16:00", ["Easter Sunday closed"]),
        (
            "Mon-Tue 9-5<p>Closed Tuesday afternoons",
            "Mo 09:00-17:00",
            ["Closed Tuesday afternoons"],
        ),
        ("<h3>Winter hours</h3><p>Mon-Tue 10-4", "", ["Winter hours Mon-Tue 10-4"]),
    ],
)
def test_a_day_has_hours_only_where_they_hold_every_week(lines, expected, notes):
    found = company(f"<h2>Opening hours</h2><p>{lines}</p>")
    assert (week(found), found.get("hoursNotes", [])) == (expected, notes)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"opens": "09:00:00+01:00", "closes": "17:30:00+01:00"}, "Su 09:00-17:30"),
        ({"opens": "9:00 AM", "closes": "5:00 PM"}, "Su 09:00-17:00"),
        ({"opens": "18:00", "closes": "02:00"}, "Su 18:00-02:00"),
        ({"opens": "00:00", "closes": "23:59"}, "Su 00:00-24:00"),
        ({"opens": "00:00", "closes": "00:00"}, "Su"),
        ({}, "Su"),
        ({"opens": "", "closes": "17:00"}, ""),
        ({"opens": "09:00", "closes": "99:00"}, ""),
        ({"opens": "09:00", "closes": "12:00", "validThrough": "2030-12-24"}, ""),
    ],
)
def test_hours_come_from_markup_too(rule, expected):
    shop = {
        "@type": "BikeStore",
        "openingHours": "Mo 09:00-17:00",
        "openingHoursSpecification": {"dayOfWeek": "https://schema.org/Sunday", **rule},
    }
    assert week(company(PROSE, head=json_ld(shop))) == f"Mo 09:00-17:00; {expected}".strip("; ")


@pytest.mark.parametrize(
    ("written", "expected", "notes"),
    [
        ("Mo 07:30-11:45,12:45-16:15", "Mo 07:30-11:45,12:45-16:15", []),
        ("Mo-We 09:00-18:00; Tu off", "Mo 09:00-18:00; Tu; We 09:00-18:00", []),
        (["Mo,Tu 09:00-18:00", "Tu 09:00-13:00"], "Mo 09:00-18:00; Tu 09:00-13:00", []),
        (["Fr 12:00-14:00", "Fr 18:00-22:00"], "Fr 12:00-14:00,18:00-22:00", []),
        ("Mo 09:00:00-17:00:00, Tu 10:00-16:00", "Mo 09:00-17:00; Tu 10:00-16:00", []),
        ("Sa 10:00-14:00; PH off", "Sa 10:00-14:00", ["Holidays off"]),
        ("Apr-Sep Mo 08:00-19:00", "", ["Apr-Sep Mo 08:00-19:00"]),
        ("Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday 09:00-17:00", "", []),
    ],
)
def test_every_form_of_opening_hours_is_read(written, expected, notes):
    found = company(PROSE, head=json_ld({"@type": "BikeStore", "openingHours": written}))
    assert (week(found), found.get("hoursNotes", [])) == (expected, notes)


def test_marked_hours_with_dates_are_a_note():
    rule = {"dayOfWeek": "Monday", "opens": "09:00", "closes": "13:00"}
    dates = {"validFrom": "2030-06-01", "validThrough": "2030-08-31"}
    shop = {"@type": "BikeStore", "openingHoursSpecification": rule | dates}
    found = company(PROSE, head=json_ld(shop))
    assert found["hoursNotes"] == ["2030-06-01/2030-08-31 Monday 09:00-13:00"]


def test_hours_below_the_last_branch_are_those_of_all():
    found = company(
        "<h3>Stroud</h3><p>9 Kiln Lane, Stroud GL5 2QT</p><h3>Ely</h3><p>4 Quay Street, Ely CB7 4AB"
        "<p>Opening hours</p><p>Mon-Tue 10-4</p>"
    )
    assert week(found) == "Mo 10:00-16:00; Tu 10:00-16:00"


def test_each_branch_s_page_gives_that_branch_s_hours():
    branch = "<p>9 Kiln Lane, {}</p><h2>Opening hours</h2><p>Mon-Tue {}</p>"
    stroud, ely = branch.format("Stroud GL5 2QT", "9-5"), branch.format("Ely CB7 4AB", "10-4")
    known = site({"locations/stroud": stroud, "locations/ely": ely})
    opens = {p.text("city"): p.fact("hours").value for p in known.of_type("location")}
    assert opens == {"Stroud": ("09:00-17:00",), "Ely": ("10:00-16:00",)}
    assert not known.organisation.fact("hours")


@pytest.mark.parametrize(
    ("title", "is_sure"), [("Our opening hours", True), ("The coffee bar is open:", False)]
)
def test_an_inner_page_gives_hours_only_under_a_plain_title(title, is_sure):
    known = site({"coffee": f"<h2>{title}</h2><p>Sat-Sun 10-4</p>"})
    assert bool(known.organisation.fact("hours")) == is_sure
    assert len(known.suggestions) == (not is_sure)


def test_markup_gives_no_hours_for_a_day_by_appointment():
    shown = "<h2>Hours</h2><p>Friday 8am-8pm</p><p>Saturday by appointment 9am-12pm</p>"
    marked = json_ld({"@type": "Store", "openingHours": "Fr-Sa 08:00-20:00"})
    assert week(company(shown, head=marked)) == "Fr 08:00-20:00"


def test_closed_on_the_next_line_closes_its_own_days():
    found = company("<h2>Hours</h2><p>Open late on Friday<br>Closed Sunday</p>")
    assert week(found) == "Su"


def test_markup_without_the_lunch_break_is_no_conflict():
    marked = json_ld({"@type": "Store", "openingHours": "Fr 08:00-17:00"})
    found = company("<h2>Hours</h2><p>Friday 8-12, 1-5</p><p>5-10 minutes away</p>", head=marked)
    assert (week(found), found.get("disputed")) == ("Fr 08:00-12:00,13:00-17:00", None)


def test_a_page_that_repeats_one_branch_s_hours_does_not_speak_for_all():
    branch = "<p>9 Kiln Lane, {}</p><p>Mon-Tue {}</p>"
    both = branch.format("Stroud GL5 2QT", "9-5") + branch.format("Ely CB7 4AB", "10-4")
    known = site({"contact": both, "about": "<h2>Opening hours</h2><p>Monday, Tuesday 10-4</p>"})
    assert not known.organisation.fact("hours")


def test_inner_pages_that_differ_give_no_hours_and_no_conflict():
    hours = "<h2>Opening hours</h2><p>{}</p>"
    known = site({"hire": hours.format("Mon-Fri 9-5"), "fitting": hours.format("Friday 1-4")})
    assert not known.organisation.fact("hours")


def test_the_times_at_which_messages_are_answered_are_no_opening_hours():
    assert "hours" not in company("<p>We reply to messages Mon-Fri 1pm-11pm.</p>")
    assert "hours" in company("<p>Mon-Fri 1pm-11pm.</p>")


@pytest.mark.parametrize(
    ("lang", "lines", "expected"),
    [
        ("en", "April to October<p>Mon-Tue 10-5<p>November to March<p>Mon-Tue 10-4", ""),
        ("de", "Sommer<p>Mo-Di 9-18 Uhr<p>Winter<p>Mo-Di 10-16 Uhr", ""),
        ("en", "<table><tr><th><th>Summer<th>Winter<tr><td>Mon-Tue<td>9-6<td>10-4</table>", ""),
        ("en", "Mon-Tue 9am-5pm (7pm on Tuesdays)", "Mo 09:00-17:00"),
        ("en", "Mon-Wed 9-5 (half day Tuesday)", "Mo 09:00-17:00; We 09:00-17:00"),
        ("de", "Mo-Di 9-18 Uhr<p>Dienstagnachmittag geschlossen", "Mo 09:00-18:00"),
        ("de", "Mo-Mi 9-18 Uhr (außer Dienstagnachmittag)", "Mo 09:00-18:00; We 09:00-18:00"),
        ("nl", "Ma t/m di 9.00-18.00<p>Maandagochtend gesloten", "Tu 09:00-18:00"),
        ("en", "Monday 9am-5pm. Saturdays by appointment.", "Mo 09:00-17:00"),
        ("en", "Monday 9am-5pm<p>Farmers' market: Saturday 9am-2pm", "Mo 09:00-17:00"),
        ("de", "Mo 17-23 Uhr<p>Küche: Mo 17-21 Uhr, So 12-14 Uhr", "Mo 17:00-23:00"),
    ],
)
def test_times_that_hold_only_in_part_are_not_the_week_s(lang, lines, expected):
    found = company(f"<h2>Opening hours</h2><p>{lines}", lang)
    assert week(found) == expected
    assert expected or found["hoursNotes"]


@pytest.mark.parametrize(
    ("lang", "lines", "expected"),
    [
        ("en", "Sun 12-4pm (last orders 3pm)", "Su 12:00-16:00"),
        ("de", "Sonntag 10-18 Uhr (letzter Einlass 17 Uhr)", "Su 10:00-18:00"),
        ("en", "Matinee: Friday 12-2pm<p>Supper: Friday 6-9pm", "Fr 12:00-14:00,18:00-21:00"),
    ],
)
def test_a_last_call_or_a_sitting_s_name_takes_nothing_from_the_hours(lang, lines, expected):
    assert week(company(f"<h2>Opening hours</h2><p>{lines}", lang)) == expected


def test_hours_under_a_town_s_name_are_that_branch_s():
    found = company(
        "<p>9 Kiln Lane, Stroud GL5 2QT<p>4 Quay Street, Ely CB7 4AB<h2>Opening hours</h2>"
        "<h3>Ely</h3><p>Mon-Tue 10-4<h3>Stroud</h3><p>Mon-Tue 9-5"
    )
    hours = {place["city"]: place["hours"]["Mo"] for place in found["locations"]}
    assert hours == {"Stroud": ["09:00-17:00"], "Ely": ["10:00-16:00"]}
    assert "hours" not in found


def test_the_times_of_several_markets_are_no_opening_hours():
    found = company(
        "<p>Call 01453 764321.<ul><li>Ely on Saturday 8am-1pm<li>Soham on Wednesday 4pm-7pm"
        "<li>Newmarket on Friday 3pm-7pm</ul>"
    )
    assert "hours" not in found


def test_a_time_of_day_is_no_house_number():
    found = company("<p>Place Saint Roch le samedi matin de 8h à 13h, 38000 Grenoble", "fr")
    assert not any("8h" in place.get("street", "") for place in found.get("locations", []))

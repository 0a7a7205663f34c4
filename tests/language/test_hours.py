import random

import pytest

from agentlayer.language.hours import find_openings
from agentlayer.language.lexicon import lexicon_for
from agentlayer.language.locale_names import WEEK


def week(text, language="en"):
    openings = find_openings(text, lexicon_for(language), language)
    return "; ".join(f"{''.join(o.days)} {','.join(o.times) or 'closed'}" for o in openings)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Mon–Wed 9–5, Thu 9–4", "MoTuWe 09:00-17:00; Th 09:00-16:00"),
        ("en", "M-F 8:30am - 5pm", "MoTuWeThFr 08:30-17:00"),
        ("en", "9 a.m. to 5:30 p.m., Monday through Wednesday", "MoTuWe 09:00-17:30"),
        ("en", "Sat & Sun: Closed", "SaSu closed"),
        ("en", "Closed on Mondays", "Mo closed"),
        ("en", "Friday\n5pm – 1am\nSaturday\nnoon – midnight", "Fr 17:00-01:00; Sa 12:00-24:00"),
        ("en", "Tues. 1-5pm, Weds. 6-10pm", "Tu 13:00-17:00; We 18:00-22:00"),
        ("de", "Freitag 11 - 1 Uhr", "Fr 11:00-01:00"),
        ("en", "Thursday 7-6pm", "Th 07:00-18:00"),
        ("en", "Monday 9-12 and 1-5", "Mo 09:00-12:00,13:00-17:00"),
        ("en", "Monday 11:30am-2pm, 5-9pm", "Mo 11:30-14:00,17:00-21:00"),
        ("en", "Weekends 10.00 - 16.00", "SaSu 10:00-16:00"),
        ("en", "Sat-Mon 09:00-17:00", "SaSuMo 09:00-17:00"),
        ("en", "Mo,We 09:00-17:00", "MoWe 09:00-17:00"),
        ("de", "Mo. - Mi.: 8.00 – 12.00 Uhr und 14 bis 18 Uhr", "MoTuWe 08:00-12:00,14:00-18:00"),
        ("de", "Mo, Di, Do 8-12 Uhr\nSo Ruhetag", "MoTuTh 08:00-12:00; Su closed"),
        ("de", "Mo + Fr: 18:00 - 02:00", "MoFr 18:00-02:00"),
        ("de", "Montag\n08:00 - 12:00\n14:00 - 18:00", "Mo 08:00-12:00,14:00-18:00"),
        ("fr", "Du mardi au jeudi de 9h à 12h30 et de 14h à 19h", "TuWeTh 09:00-12:30,14:00-19:00"),
        ("es", "L-V: 08:00 am a 05:00 pm.\nS: 9 a 13 h", "MoTuWeThFr 08:00-17:00; Sa 09:00-13:00"),
        ("it", "dal lunedì al martedì dalle 9:00 alle 18:00", "MoTu 09:00-18:00"),
        ("pt", "Segunda a quarta-feira, das 9h às 18h", "MoTuWe 09:00-18:00"),
        ("nl", "ma t/m wo 9.00 - 17.30 uur", "MoTuWe 09:00-17:30"),
        ("fi", "maanantai–tiistai 9–17", "MoTu 09:00-17:00"),
        ("ja", "月曜日～火曜日 9:00～18:00", "MoTu 09:00-18:00"),
        ("fa", "شنبه تا دوشنبه ۸ تا ۱۷", "SaSuMo 08:00-17:00"),
        ("en", "We have 3-4 vans on the road", ""),
        ("en", "Sun hats 10-20% off", ""),
        ("en", "Monday 2024-05-06", ""),
    ],
)
def test_days_go_with_their_times(language, text, expected):
    assert week(text, language) == expected


def test_any_week_written_out_is_read_back():
    lots = random.Random(4)
    for _ in range(50):
        times = [f"{lots.randint(6, 11):02}:30-{lots.randint(13, 23)}:15" for _ in WEEK]
        gap, stop = lots.choice([" ", ": ", " | "]), lots.choice(["\n", ", ", "; "])
        text = stop.join(day + gap + time for day, time in zip(WEEK, times, strict=True))
        assert week(text) == "; ".join(map(" ".join, zip(WEEK, times, strict=True)))

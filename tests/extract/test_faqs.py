import pytest

from support.html import extracted, json_ld, page

ASKED = {
    "Do you ship abroad?": "Yes, to all of Europe.",
    "Can I return a frame?": "Within thirty days.",
    "Which tyres fit?": "Any up to 47 mm.",
}


def faqs(body, title="Touring frames", **options):
    return extracted(page(title, body, **options)).get("faqs", [])


def answers(body, **options):
    return {faq["question"]: faq["answer"] for faq in faqs(body, **options)}


def each(pattern):
    return "".join(pattern.format(q=q, a=a, n=n) for n, (q, a) in enumerate(ASKED.items()))


@pytest.mark.parametrize(
    "pattern",
    [
        "<details><summary>{q}</summary>{a}</details>",
        "<div><button><span>{q}</span></button><div class='hidden'>{a}</div></div>",
        "<div><div class='faq-title'>{q}</div><p>+</p><div style='display:none'>{a}</div></div>",
        "<div><h3><a href='#p{n}'>{q}</a></h3><div id='p{n}' hidden><p>{a}</p></div></div>",
        "<div><button aria-controls='copied'>{q}</button><p id='copied'>{a}</p></div>",
        "<h3>{q}</h3><p>{a}</p>",
        "<p><b>{q}</b><br>{a}</p>",
        "<strong>{q}</strong> {a}<br><br>",
        "<p><span style='font-weight: 700'>{q}</span> {a}</p>",
        "<div><div><span>0{n}</span><h3>{q}</h3></div><p>{a}</p></div>",
        "<div><div>{q}</div><div><p>{a}</p></div></div>",
        "<dt>{q}</dt><dd>{a}</dd>",
    ],
)
def test_each_layout_gives_the_same_pairs(pattern):
    assert answers(f"<div>{each(pattern)}</div><p>We also sell saddles.</p>") == ASKED


def test_plain_questions_count_only_under_a_title():
    plain = each("<p>{q}</p><p>{a}</p>")
    assert answers(plain) == {}
    assert answers(f"<h2>Common questions</h2>{plain}<h2>Saddles</h2><p>Leather.</p>") == ASKED


@pytest.mark.parametrize(
    "pattern",
    [
        "<div><div class=w-dropdown-toggle>{q}</div><nav class=w-dropdown-list>{a}</nav></div>",
        "<div><header><h3>{q}</h3></header><p>{a}</p></div>",
        "<div><input type=checkbox><label>{q}</label><div>{a}</div></div>",
        "<p>Q: {q} {a}</p>",
        "<p>{q} {a}</p>",
        "<table><tr><td>{q}<td>{a}</table>",
    ],
)
def test_layouts_that_need_a_title(pattern):
    found = extracted(f"<h1>Frames</h1><h2>FAQs</h2>{each(pattern)}<footer>Legal")["faqs"]
    assert {faq["question"].removeprefix("Q: "): faq["answer"] for faq in found} == ASKED


def test_a_small_title_may_stand_over_a_large_one():
    assert answers("<p>FAQ</p><h2>All you need</h2>" + each("<p>{q}</p><p>{a}</p>")) == ASKED


def test_a_numbered_entry_need_not_ask():
    body = each("<p><b>({n}) {q}</b></p><p>{a}</p>") + "<p><b>(3) It squeaks!</b></p><p>Oil it.</p>"
    assert list(answers(body, title="FAQ").values()) == [*ASKED.values(), "Oil it."]


def test_a_table_of_contents_answers_nothing():
    contents = each("<li><a href='#p{n}'>{q}</a></li>")
    body = f"<ul>{contents}</ul><p>Read on.</p>" + each("<h2 id='p{n}'>{q}</h2><p>{a}</p>")
    assert answers(body, title="FAQ") == ASKED


def test_tabs_are_answered_by_the_panels_that_they_name():
    tabs = each("<button role='tab' aria-controls='p{n}'>{q}</button>")
    assert answers(tabs + each("<div id='p{n}' hidden>{a}</div>")) == ASKED


@pytest.mark.parametrize(
    "body",
    [
        "<h2>Why steel?</h2><p>It lasts.</p><h2>Our workshop</h2><p>Come and see it.</p>",
        "<h2>FAQ</h2><h3>Still have questions?</h3><p>Write to us.</p>",
        each("<h3><a href='/blog/{n}'>{q}</a></h3><p>{a}</p>"),
        "<dl><dt>string?<dd>An optional string.</dl>",
        "<details><summary>Description</summary>A steel frame.</details>",
        "<details><summary>Is it red?</summary>Lorem ipsum dolor sit amet.</details>",
        "<h2>FAQ</h2>" + each("<label>{q}</label><select><option>{a}</select>"),
    ],
)
def test_what_only_looks_like_an_faq(body):
    assert answers(body) == {}


def test_an_answer_may_ask_in_passing():
    body = "<details><summary>Is it light?</summary><p>Under two kilos?</p><p>Yes.</p></details>"
    assert answers(body * 2, title="FAQ") == {"Is it light?": "Under two kilos?\nYes."}


def test_topics_come_from_the_question_or_its_section():
    body = (
        "<h2>Bestellung</h2><h3>Was kostet der Versand?</h3><p>Fünf Euro.</p>"
        "<h2>Pflege</h2><h3>Rostet der Rahmen?</h3><p>Nein.</p>"
    )
    found = faqs(body, title="Häufige Fragen", lang="de")
    assert sorted(faq["topic"] for faq in found) == ["pflege", "shipping"]


def test_markup_and_a_numbered_panel_are_one_faq():
    answer = {"@type": "Answer", "text": "<p>Yes, to <b>Europe</b>.</p><p>Ask first.</p>"}
    question = {"@type": "Question", "name": "Do you ship abroad?", "acceptedAnswer": answer}
    head = json_ld({"@type": "WebPage", "hasPart": {"@type": "FAQPage", "mainEntity": [question]}})
    body = "<details><summary>1. Do you ship abroad?</summary>Yes, to Europe.</details>"
    assert answers(body, head=head) == {"Do you ship abroad?": "Yes, to Europe.\nAsk first."}


@pytest.mark.parametrize("mark", ["<b>Q</b> ", "<b>Q</b>", "▸", "3. "])
def test_a_mark_is_no_part_of_a_question(mark):
    body = f"<details><summary>{mark}Do you stock ash?</summary><p>Yes, all year.</p></details>"
    found = extracted(page("FAQ", body), "https://larch.example/faq")["faqs"]
    assert [faq["question"] for faq in found] == ["Do you stock ash?"]


def test_symptoms_put_to_the_visitor_are_no_faq():
    reply = "<p>This is one of the most common things that we see, and it is easy to treat.</p>"
    symptoms = ("Stabbing heel pain?", "Aching arches?", "Numb toes?")
    assert answers("".join(f"<h3>{symptom}</h3>{reply}" for symptom in symptoms)) == {}

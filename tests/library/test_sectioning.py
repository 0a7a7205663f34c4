from hypothesis import given, settings
from hypothesis import strategies as st

from agentlayer.library.formats import whole
from agentlayer.library.sectioning import MAX_LENGTH
from agentlayer.library.text_formats import html_document

SHAPES = {
    "p": lambda words: f"<p>{' '.join(words)}</p>",
    "h2": lambda words: f"<h2>{' '.join(words)}</h2>",
    "pre": lambda words: "<pre>{}</pre>".format("\n".join(words)),
    "table": lambda words: (
        f"<table><tr><td>*<td>*<tr><td>{'<tr><td><b>*</b><td>'.join(words)}</table>"
    ),
}


def parts(html):
    return whole(html_document("https://larch.example/", html)).parts


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from([*SHAPES]), st.integers(1, 900)), min_size=1, max_size=5))
def test_sections_fit_and_lose_no_word(blocks):
    words = [[f"w{b}x{n}" for n in range(count)] for b, (_, count) in enumerate(blocks)]
    cut = parts("".join(SHAPES[kind](own) for (kind, _), own in zip(blocks, words, strict=True)))
    assert max(len(part.markdown) for part in cut) <= MAX_LENGTH
    kept = [word for part in cut for word in part.markdown.split() if word.startswith("w")]
    assert kept == [word for own in words for word in own]


def test_a_code_block_that_fits_is_never_cut():
    code = "\n".join(f"    step({n})" for n in range(200))
    cut = parts(f"<h1>Guide</h1><h2>Run</h2><p>{'word ' * 500}</p><pre>{code}</pre>")
    assert [part.heading for part in cut] == ["Guide > Run"] * 2
    assert cut[1].markdown == f"```\n{code}\n```"

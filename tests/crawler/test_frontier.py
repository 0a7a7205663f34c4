from hypothesis import given
from hypothesis import strategies as st

from agentlayer.crawler.frontier import Candidate, Frontier


def drain(candidates):
    frontier = Frontier()
    for url, priority, bucket in candidates:
        frontier.add(Candidate(url, priority, bucket, depth=1))
    return [candidate.url for candidate in iter(frontier.pop, None)]


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.integers(0, 99), st.sampled_from("xy"))))
def test_every_url_comes_out_once(candidates):
    assert sorted(drain(candidates)) == sorted({url for url, _, _ in candidates})


def test_a_large_bucket_makes_way_for_a_lesser_one():
    order = drain([*((f"/p/{n}", 60, "p") for n in range(100)), ("/blog/a", 40, "blog")])
    assert 0 < order.index("/blog/a") < 10

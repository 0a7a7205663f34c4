from hypothesis import given
from hypothesis import strategies as st

from agentlayer.crawler.selection.frontier import Frontier


def drain(candidates):
    frontier, buckets, order = Frontier(), {}, []
    for url, priority, bucket in candidates:
        frontier.put(url, priority, bucket)
        buckets[url] = bucket
    for url in iter(frontier.pop, None):
        frontier.charge(buckets[url])
        order.append(url)
    return order


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.integers(0, 99), st.sampled_from("xy"))))
def test_every_url_comes_out_once(candidates):
    assert sorted(drain(candidates)) == sorted({url for url, _, _ in candidates})


def test_a_large_bucket_makes_way_for_a_lesser_one():
    order = drain([*((f"/p/{n}", 60, "p") for n in range(100)), ("/blog/a", 40, "blog")])
    assert 0 < order.index("/blog/a") < 10

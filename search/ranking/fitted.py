"""The fitted weights. benchmarks/train_answers.py writes them; never edit them by hand."""

from functools import cache
from importlib.resources import files

from ...core.shape import Shape

WEIGHTS_FILE = files("agentlayer.search.ranking") / "weights.json"
Weights = dict[str, float]


class Fitted(Shape):
    ranking: Weights
    """Of a softmax over the candidate sentences."""
    confidence: Weights
    """Of a logistic regression: whether the best passage is a right answer."""
    answerable: Weights
    """Of another, on the same features: whether the site gives an answer anywhere."""
    answer_above: dict[str, float]
    """This and the next are for each way of asking: see `way_of_asking`."""
    silent_below: dict[str, float]


@cache
def fitted() -> Fitted:
    return Fitted.model_validate_json(WEIGHTS_FILE.read_bytes())

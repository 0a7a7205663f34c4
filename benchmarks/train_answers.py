"""Fit the ranking of sentences, and the confidence in an answer.

    python benchmarks/train_answers.py FOLDER

FOLDER holds SLUG.json for sites that have been analysed into AGENTLAYER_HOME. Each is
{"questions": [{"question", "phrasings", "accept"}]}, where "accept" lists texts that a right answer
holds one of, and is empty if the site gives no answer. "phrasings" may be left out.

Every printed figure, and both thresholds, come from sites that the weights were not fitted on.
The weights replace search/ranking/weights.json.
"""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np
from networks import Table, fit, rounded
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from agentlayer.core.access import LOCAL
from agentlayer.core.settings import Settings
from agentlayer.core.shape import Json
from agentlayer.language.text import match_key
from agentlayer.search.answers.answering import Inquiry, Proposal
from agentlayer.search.answers.closest import closest_passages
from agentlayer.search.answers.draft import DraftAnswer
from agentlayer.search.ranking.corpus import Corpus
from agentlayer.search.ranking.fitted import WEIGHTS_FILE, Fitted, Network
from agentlayer.search.ranking.ranking import Ranking
from agentlayer.service.common.runtime import Runtime
from agentlayer.service.common.sites import open_site

FOLDS = 4
UNITS = 24
PENALTY = 0.005
EPOCHS = 8
ANSWERS_RIGHT = {"brief": 0.94, "long": 0.915, "phrased": 0.95}
"""The share of answers that must be right, with a margin for sites unlike those in FOLDER."""
FALSE_SILENCE = 0.015
"""Of the answerable questions that no fact answers, the share that may be told of silence."""
_PRICE = re.compile(r"\W*(\d[\d.,]*)\W*(?:[A-Z]{3})?")


@dataclass
class Example:
    site: str
    inquiry: Inquiry
    accept: list[str]
    is_scored: bool = True
    """Or else it is only learnt from."""
    confidence: float = 0
    """This and the next are by weights that were fitted without its site."""
    answerable: float | None = None

    def answer_at(self, threshold: float) -> DraftAnswer | None:
        proposal = self.inquiry.proposal if self.confidence >= threshold else None
        return self.inquiry.typed or (proposal.answer if proposal else None)

    def is_in(self, text: str) -> bool:
        """A price may be spelled in any way."""
        key, numbers = _keys(text)
        return any(
            _number(price[1]) in numbers
            if (price := _PRICE.fullmatch(accepted))
            else match_key(accepted) in key
            for accepted in self.accept
        )

    def is_right(self, answer: DraftAnswer | None) -> bool:
        texts = [answer.text, *(citation.quote for citation in answer.citations)] if answer else []
        return self.is_in(" ".join(texts))


@cache
def _keys(text: str) -> tuple[str, set[str]]:
    return match_key(text), set(map(_number, re.findall(r"\d(?:[\d.,]*\d)?", text)))


def _number(written: str) -> str:
    return re.sub(r"[.,]", "", re.sub(r"[.,]00?$", "", written.rstrip(".,")))


def examples_of(site: str, corpus: Corpus, labels: list[Json]) -> Iterator[Example]:
    """A question is asked alone and with its phrasings. One of those is also asked alone."""
    for number, label in enumerate(labels):
        question, accept, phrasings = label["question"], label["accept"], label.get("phrasings")
        yield Example(site, Inquiry(corpus, question), accept)
        if phrasings:
            yield Example(site, Inquiry(corpus, question, phrasings), accept)
            reworded = Inquiry(corpus, phrasings[number % len(phrasings)])
            yield Example(site, reworded, accept, is_scored=False)


def examples_in(folder: Path, runtime: Runtime) -> Iterator[Example]:
    for file in sorted(folder.glob("*.json")):
        site = open_site(runtime, LOCAL, file.stem)
        labels = json.loads(file.read_text("utf-8"))["questions"]
        yield from examples_of(file.stem, Corpus(site.index, site.knowledge), labels)


def right_sentences(example: Example, ranking: Ranking) -> np.ndarray:
    """Those that hold the answer, or complete one that the sentence before began."""
    found = ranking.candidates
    right = np.zeros(len(found), bool)
    for at in np.flatnonzero(found.by_sentence(example.is_in(c.text) for c in found.chunks)):
        before, text = found.sentences[at - 1].text, found.sentences[at].text
        right[at] = example.is_in(text) or (not right[at - 1] and example.is_in(f"{before} {text}"))
    return right


def sentence_table(example: Example, ranking: Ranking, random: np.random.Generator) -> Table:
    """Wrong sentences that are far from the question's words are only sampled, to save time."""
    features, right = ranking.features, right_sentences(example, ranking)
    behind = 3 * features["mean_grams_before_behind"] + 2 * features["kin_near_behind"]
    chances = np.exp(features["best_value"] + features["related"] - behind).clip(0.1, 1)
    chances[right] = chances[chances.argmax()] = 1
    kept = random.random(len(right)) < chances
    rows = np.array([values[kept] for values in features.values()]).T
    return Table(rows, right[kept], 1 / chances[kept])


def folds_of(examples: list[Example]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    return GroupKFold(FOLDS).split(examples, groups=[example.site for example in examples])


def train_ranking(examples: list[Example]) -> Network:
    """It also ranks each example anew, by weights that were fitted without its site."""
    ranked = [(e, e.inquiry.ranking) for e in examples if e.inquiry.ranking]
    names, random = list(ranked[0][1].features), np.random.default_rng(0)
    tables = [sentence_table(example, ranking, random) for example, ranking in ranked]
    for seen, unseen in folds_of([example for example, _ in ranked]):
        network = fit(names, [tables[n] for n in seen], UNITS, PENALTY, EPOCHS)
        for example, ranking in (ranked[n] for n in unseen):
            example.inquiry.ranking = replace(ranking, network=network)
    return fit(names, tables, UNITS, PENALTY, EPOCHS)


def train_logistic(
    cases: list[tuple[Example, Proposal]], labels: np.ndarray
) -> tuple[Network, np.ndarray]:
    """The weights, and each case's probability by weights that were fitted without its site."""
    features = np.array([list(proposal.features.values()) for _, proposal in cases])
    model, folds = LogisticRegression(max_iter=1000), folds_of([example for example, _ in cases])
    unseen = cross_val_predict(model, features, labels, cv=folds, method="predict_proba")
    model.fit(features, labels)
    weights = zip(cases[0][1].features, model.coef_[0], strict=True)
    inputs = {name: rounded([weight]) for name, weight in weights}
    return Network(inputs=inputs, biases=rounded(model.intercept_), outputs=()), unseen[:, 1]


def train(examples: list[Example]) -> Fitted:
    ranking = train_ranking(examples)
    # Typed answers come first, so only the other questions are left to these two models.
    rest = [(e, p) for e in examples if not e.inquiry.typed and (p := e.inquiry.proposal)]
    quotable = [(e, p) for e, p in rest if p.answer and not p.objection]
    is_right = np.array([e.is_right(p.answer) for e, p in quotable])
    confidence, sure = train_logistic(quotable, is_right)
    is_answerable = np.array([bool(e.accept) for e, _ in rest])
    answerable, likely = train_logistic(rest, is_answerable)
    for (example, _), chance in zip(quotable, sure, strict=True):
        example.confidence = float(chance)
    for (example, _), chance in zip(rest, likely, strict=True):
        example.answerable = float(chance)
    ways = {way: asked_in(way, examples) for way in ANSWERS_RIGHT}
    return Fitted(
        ranking=ranking,
        confidence=confidence,
        answerable=answerable,
        answer_above={way: answer_threshold(own, ANSWERS_RIGHT[way]) for way, own in ways.items()},
        silent_below={way: silence_threshold(own, FALSE_SILENCE) for way, own in ways.items()},
    )


def asked_in(way: str, examples: list[Example]) -> list[Example]:
    return [example for example in examples if example.is_scored and example.inquiry.way == way]


def answer_threshold(examples: list[Example], precision: float) -> float:
    for threshold in (percent / 100 for percent in range(50, 100)):
        right = [e.is_right(answer) for e in examples if (answer := e.answer_at(threshold))]
        if not right or mean(right) >= precision:
            return threshold
    return 1


def silence_threshold(examples: list[Example], share: float) -> float:
    chances = [e.answerable for e in examples if e.accept and e.answerable is not None]
    return round(float(np.quantile(chances, share)), 2) if chances else 0


def report(name: str, examples: list[Example], model: Fitted) -> None:
    given, right, in_reply, silenced = 0, 0, [], []
    for example in examples:
        inquiry = example.inquiry
        answer = example.answer_at(model.answer_above[inquiry.way])
        given, right = given + bool(answer), right + example.is_right(answer)
        if example.accept:
            passages = [f"{p.title} {p.text}" for p in closest_passages(inquiry.ranking, answer)]
            in_reply.append(example.is_in(" ".join([answer.text if answer else "", *passages])))
            is_unlikely = (example.answerable or 0) < model.silent_below[inquiry.way]
            silenced.append(is_unlikely and not answer)
    print(
        f"{name}: answers right {right / max(1, given):.2f}, answered {right / len(in_reply):.2f}, "
        f"in the reply {mean(in_reply):.2f}, false silence {mean(silenced):.2f}"
    )


def save(model: Fitted) -> None:
    """With each list of numbers on one line."""
    text = re.sub(r"\[[^]]*]", lambda m: "".join(m[0].split()), model.model_dump_json(indent=1))
    Path(str(WEIGHTS_FILE)).write_text(text + "\n")


def main(examples: list[Example]) -> None:
    if len({example.site for example in examples}) < FOLDS:
        sys.exit(f"Questions about at least {FOLDS} sites are needed.")
    save(model := train(examples))
    for way in ANSWERS_RIGHT:
        if own := asked_in(way, examples):
            report(way, own, model)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(list(examples_in(Path(sys.argv[1]), Runtime(Settings.load()))))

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
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from agentlayer.core.access import LOCAL
from agentlayer.core.settings import Settings
from agentlayer.language.text import match_key
from agentlayer.search.answers.answering import Inquiry, Proposal
from agentlayer.search.answers.closest import closest_passages
from agentlayer.search.answers.confidence import BIAS
from agentlayer.search.answers.draft import DraftAnswer
from agentlayer.search.ranking.corpus import Corpus
from agentlayer.search.ranking.fitted import WEIGHTS_FILE, Fitted, Weights
from agentlayer.search.ranking.ranking import Ranking
from agentlayer.service.common.runtime import Runtime
from agentlayer.service.common.sites import open_site

FOLDS = 4
PENALTY = 1.5
ANSWERS_RIGHT = {"brief": 0.95, "long": 0.93, "phrased": 0.915}
"""The share of answers that must be right, with a margin for sites unlike those in FOLDER."""
FALSE_SILENCE = {"brief": 0.01, "long": 0.01, "phrased": 0.03}
"""Of the answerable questions that no fact answers, the share that may be told of silence."""


@dataclass
class Example:
    site: str
    inquiry: Inquiry
    accept: list[str]
    confidence: float = 0
    """This and the next are by weights that were fitted without its site."""
    answerable: float | None = None

    def answer_at(self, threshold: float) -> DraftAnswer | None:
        proposal = self.inquiry.proposal if self.confidence >= threshold else None
        return self.inquiry.typed or (proposal.answer if proposal else None)

    def is_in(self, text: str) -> bool:
        """A price may be spelled in any way."""
        numbers = set(map(_number, re.findall(r"\d(?:[\d.,]*\d)?", text)))
        return any(
            _number(price[1]) in numbers
            if (price := re.fullmatch(r"\W*(\d[\d.,]*)\W*", accepted))
            else match_key(accepted) in match_key(text)
            for accepted in self.accept
        )

    def is_right(self, answer: DraftAnswer | None) -> bool:
        texts = [answer.text, *(citation.quote for citation in answer.citations)] if answer else []
        return self.is_in(" ".join(texts))


def _number(written: str) -> str:
    return re.sub(r"[.,]", "", re.sub(r"[.,]00?$", "", written.rstrip(".,")))


def examples_in(folder: Path, runtime: Runtime) -> Iterator[Example]:
    """A question with phrasings is asked both with them and alone."""
    for file in sorted(folder.glob("*.json")):
        site = open_site(runtime, LOCAL, file.stem)
        corpus = Corpus(site.index, site.knowledge)
        for label in json.loads(file.read_text("utf-8"))["questions"]:
            for phrasings in dict.fromkeys([(), tuple(label.get("phrasings", ()))]):
                yield Example(
                    file.stem, Inquiry(corpus, label["question"], phrasings), label["accept"]
                )


def right_sentences(example: Example, ranking: Ranking) -> np.ndarray:
    """Those that hold the answer, or complete one that the sentence before began."""
    found = ranking.candidates
    right = np.zeros(len(found), bool)
    for at in np.flatnonzero(found.by_sentence(example.is_in(c.text) for c in found.chunks)):
        before, text = found.sentences[at - 1].text, found.sentences[at].text
        right[at] = example.is_in(text) or (not right[at - 1] and example.is_in(f"{before} {text}"))
    return right


def fit_ranking(tables: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """A softmax that gives most to the right sentences together: any one of them will do."""
    features, right = map(np.concatenate, zip(*tables, strict=True))
    sizes = [len(own) for _, own in tables]
    starts = np.cumsum([0, *sizes[:-1]])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((features @ weights.astype(np.float32)).astype(float))
        total, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        errors = odds / np.repeat(total, sizes) - odds * right / np.repeat(good, sizes)
        value = np.log(total / good).sum() + PENALTY * weights @ weights / 2
        return value, errors.astype(np.float32) @ features + PENALTY * weights

    start = np.zeros(features.shape[1])
    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x


def train_ranking(examples: list[Example]) -> Weights:
    """It also ranks each example anew, by weights that were fitted without its site."""
    ranked = [(e, e.inquiry.ranking) for e in examples if e.inquiry.ranking]
    names = list(ranked[0][1].features)
    tables = {
        n: (np.array([ranking.features[name] for name in names], np.float32).T, right)
        for n, (example, ranking) in enumerate(ranked)
        if example.accept and (right := right_sentences(example, ranking)).any()
    }
    for seen, unseen in GroupKFold(FOLDS).split(ranked, groups=[e.site for e, _ in ranked]):
        weights = _named(names, fit_ranking([tables[n] for n in seen if n in tables]))
        for example, ranking in (ranked[n] for n in unseen):
            example.inquiry.ranking = replace(ranking, weights=weights)
    return _named(names, fit_ranking(list(tables.values())))


def train_logistic(
    cases: list[tuple[Example, Proposal]], labels: np.ndarray
) -> tuple[Weights, np.ndarray]:
    """The weights, and each case's probability by weights that were fitted without its site."""
    names, sites = list(cases[0][1].features), [example.site for example, _ in cases]
    features = np.array([list(proposal.features.values()) for _, proposal in cases])
    model = LogisticRegression(max_iter=1000)
    unseen = cross_val_predict(
        model, features, labels, groups=sites, cv=GroupKFold(2 * FOLDS), method="predict_proba"
    )
    model.fit(features, labels)
    return _named([BIAS, *names], [*model.intercept_, *model.coef_[0]]), unseen[:, 1]


def _named(names: Sequence[str], weights: Sequence[float] | np.ndarray) -> Weights:
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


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
    ways = {way: [e for e in examples if e.inquiry.way == way] for way in ANSWERS_RIGHT}
    return Fitted(
        ranking=ranking,
        confidence=confidence,
        answerable=answerable,
        answer_above={way: answer_threshold(own, ANSWERS_RIGHT[way]) for way, own in ways.items()},
        silent_below={way: silence_threshold(own, FALSE_SILENCE[way]) for way, own in ways.items()},
    )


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


if __name__ == "__main__":
    every = list(examples_in(Path(sys.argv[1]), Runtime(Settings.load())))
    fitted = train(every)
    Path(str(WEIGHTS_FILE)).write_text(fitted.model_dump_json(indent=1) + "\n")
    for way in ANSWERS_RIGHT:
        if own := [e for e in every if e.inquiry.way == way]:
            report(way, own, fitted)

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
QUOTES_RIGHT = 0.89
"""The share of quoted answers that must be right."""
FALSE_SILENCE = 0.025
"""The share of answerable questions that may be told that the site is silent."""


@dataclass
class Example:
    site: str
    inquiry: Inquiry
    accept: list[str]
    quote: DraftAnswer | None = None
    """This and the next are decided by weights that were fitted without its site."""
    is_silenced: bool = False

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
    model = Fitted(
        ranking=ranking,
        confidence=confidence,
        answerable=answerable,
        answer_above=min(
            t / 100 for t in range(99) if is_right[sure >= t / 100].mean() >= QUOTES_RIGHT
        ),
        silent_below=round(float(np.quantile(likely[is_answerable], FALSE_SILENCE)), 2),
    )
    for (example, proposal), chance in zip(quotable, sure, strict=True):
        example.quote = proposal.answer if chance >= model.answer_above else None
    for (example, _), chance in zip(rest, likely, strict=True):
        example.is_silenced = chance < model.silent_below
    return model


def report(name: str, examples: list[Example]) -> None:
    answers = [(e, e.inquiry.typed or e.quote) for e in examples]
    right = sum(e.is_right(answer) for e, answer in answers)
    answerable = [(e, answer.text if answer else "") for e, answer in answers if e.accept]
    in_reply = [
        e.is_in(
            " ".join(
                [text, *(f"{p.title} {p.text}" for p in closest_passages(e.inquiry.ranking, text))]
            )
        )
        for e, text in answerable
    ]
    silenced = [not text and (e.is_silenced or not e.inquiry.ranking) for e, text in answerable]
    print(
        f"{name}: answers right {right / sum(bool(answer) for _, answer in answers):.2f}, "
        f"answered {right / len(answerable):.2f}, in the reply {mean(in_reply):.2f}, "
        f"false silence {mean(silenced):.2f}"
    )


if __name__ == "__main__":
    every = list(examples_in(Path(sys.argv[1]), Runtime(Settings.load())))
    Path(str(WEIGHTS_FILE)).write_text(train(every).model_dump_json(indent=1) + "\n")
    for title, is_phrased in (("Alone", False), ("With phrasings", True)):
        if own := [e for e in every if bool(e.inquiry.phrasings) == is_phrased]:
            report(title, own)

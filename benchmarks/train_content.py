"""Train the trees that choose a lone page's main content.

    python benchmarks/train_content.py FOLDER

FOLDER holds ID.html for each page, and labels.json: a list of {"id", "url", "text"}, where
"text" is the page's main content. The trees replace extract/main_content/trees.json.
"""

import json
import sys
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from agentlayer.core.page import Page
from agentlayer.extract.main_content.choice import page_evidence
from agentlayer.extract.main_content.evidence import Numbers, found_in
from agentlayer.extract.main_content.trees import LEAF, Trees
from agentlayer.extract.reading.parse import parse

MIN_SHARE_FOUND = 0.5
"""A label that is mostly absent from the saved page would teach nothing true."""


class Example(NamedTuple):
    evidence: Numbers
    is_content: Numbers
    weights: Numbers


def example_of(folder: Path, label: dict[str, str]) -> Example | None:
    page = Page(label["url"], (folder / f"{label['id']}.html").read_bytes())
    document = parse(page)
    sizes = np.array([len(block.text) for block in document.blocks])
    is_content = found_in(label["text"], document.blocks) > 0.5
    if sizes[is_content].sum() <= MIN_SHARE_FOUND * len(label["text"]):
        return None
    # Each page counts alike, and within it each letter.
    weights = np.minimum((sizes + 5) / (len(label["text"]) + 1000), 0.1)
    return Example(page_evidence(document, page), is_content, weights)


def train(examples: list[Example]) -> dict:
    evidence, is_content, weights = map(np.concatenate, zip(*examples, strict=True))
    model = HistGradientBoostingClassifier(
        max_iter=200,
        learning_rate=0.06,
        max_leaf_nodes=24,
        min_samples_leaf=100,
        max_features=0.15,
        l2_regularization=5,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(evidence, is_content, sample_weight=weights / weights.mean())
    # Plain numbers, because a pickle would tie the package to one version of scikit-learn.
    trees = [[_node(node) for node in tree.nodes] for [tree] in model._predictors]
    base = round(model._baseline_prediction.item(), 4)
    error = Trees(base, trees).likelihoods(evidence) - model.predict_proba(evidence)[:, 1]
    assert np.abs(error).mean() < 0.002, "scikit-learn has changed how it stores its trees"
    return {"base": base, "trees": trees}


def _node(node: np.void) -> list[float]:
    if node["is_leaf"]:
        return [LEAF, round(float(node["value"]), 4), 0, 0]
    threshold = float(f"{node['num_threshold']:.6g}")
    return [int(node["feature_idx"]), threshold, int(node["left"]), int(node["right"])]


def save(model: dict) -> None:
    target = Path(str(files("agentlayer.extract.main_content") / "trees.json"))
    target.write_text(json.dumps(model, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    pages = Path(sys.argv[1])
    labels = json.loads((pages / "labels.json").read_text("utf-8"))
    save(train([example for label in labels if (example := example_of(pages, label))]))

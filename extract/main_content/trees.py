"""Boosted decision trees that weigh a block's evidence. benchmarks/train_content.py makes them."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from .evidence import Numbers

LEAF = -1


class Trees:
    """Each tree is a list of [column, threshold, left, right], or [LEAF, score, 0, 0]."""

    def __init__(self, base: float, trees: list[list[list[float]]]) -> None:
        self._base = base
        self._trees = [np.array(tree).T for tree in trees]

    def likelihoods(self, evidence: Numbers) -> Numbers:
        """For each row, how likely it is that the block is main content."""
        rows, score = np.arange(len(evidence)), np.full(len(evidence), self._base)
        for tree in self._trees:
            values, (columns, lefts, rights) = tree[1], tree[[0, 2, 3]].astype(int)
            at = np.zeros(len(evidence), dtype=int)
            while (is_fork := columns[at] != LEAF).any():
                goes_left = evidence[rows, columns[at]] <= values[at]
                at = np.where(is_fork, np.where(goes_left, lefts[at], rights[at]), at)
            score += values[at]
        return 1 / (1 + np.exp(-score))


@cache
def trained_trees() -> Trees:
    stored = json.loads((files("agentlayer.extract.main_content") / "trees.json").read_bytes())
    return Trees(stored["base"], stored["trees"])

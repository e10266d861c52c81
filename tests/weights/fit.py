"""Fit the tables of weights to labelled entries, and say how they do on owners they were not fitted to.

Usage: python -m weights.fit CLONES    (a folder with a clone named owner+name of each repository in labels.txt)
"""

import sys
import textwrap
import zlib
from collections import defaultdict
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from lastgood import vocabulary
from lastgood.vocabulary.terms import wording
from lastgood.vocabulary.weights import share
from weights.examples import made_up, real

FOLDS = 5
OWNERS = 3  # that must use a sign, so that no project's own words get a weight
KEPT = {"perishable": 9000, "bare": 5000}  # signs; more would slow every start, and gain nothing
QUESTIONS = {"perishable": "reports a state that can change", "bare": "is a claim with nothing to follow up"}


def row_of(signs):
    said = wording(signs.text)
    return dict.fromkeys(said, share(said)) | dict.fromkeys(chain(*signs.traits), 1)


def matrix(examples):
    rows = [row_of(one.signs) for one in examples]
    users = defaultdict(set)
    for number, (one, row) in enumerate(zip(examples, rows, strict=True)):
        for sign in row:
            users[sign].add(one.owner or number)
    columns = DictVectorizer()
    values = columns.fit_transform(
        [{sign: row[sign] for sign in row if len(users[sign]) >= OWNERS} for row in rows]
    )
    values.indices, values.indptr = values.indices.astype("int32"), values.indptr.astype("int32")
    return values, columns.feature_names_


def fitted(values, truth, kept):
    """Weights for the signs that matter most, and zero for the rest."""

    def fit(part):
        return LogisticRegression(C=0.25, solver="liblinear", fit_intercept=False).fit(part, truth).coef_[0]

    sway = np.abs(fit(values)) * np.asarray((values != 0).sum(0)).ravel() ** 0.25
    chosen = np.sort(np.argsort(-sway, kind="stable")[:kept])
    weights = np.zeros(values.shape[1])
    weights[chosen] = fit(values[:, chosen])
    return weights


def figures(truth, given):
    right = (truth & given).sum()
    return f"precision {right / given.sum():.1%}, recall {right / truth.sum():.1%}"


def write(name, weights):
    by_weight = defaultdict(list)
    for sign, weight in sorted(weights.items()):
        if whole := round(weight * 30):
            by_weight[whole].append(sign)
    head = (
        f"How far each sign suggests that an entry {QUESTIONS[name]}. It does where they pass a margin. "
        "terms.py and rules/standing.py say what the signs are. Written by tests/weights/fit.py; do not edit."
    )
    lines = textwrap.wrap(head, 110, initial_indent="# ", subsequent_indent="# ")
    for weight, signs in sorted(by_weight.items(), reverse=True):
        lines += [f"{weight:+} {', '.join(signs[at : at + 40])}" for at in range(0, len(signs), 40)]
    (Path(vocabulary.__file__).parent / f"{name}.txt").write_text("\n".join(lines) + "\n", "utf-8")


def fit_table(name, examples):
    examples = [one for one in examples if one.labels[name] is not None]
    values, signs = matrix(examples)
    truth, asked, by_cues, is_random = np.array(
        [(one.labels[name], one.asked[name], one.by_cues[name], one.is_random) for one in examples]
    ).T
    folds = np.array([zlib.crc32(one.owner.encode()) % FOLDS if one.owner else -1 for one in examples])
    sums = np.full(len(examples), -np.inf)
    for fold in range(FOLDS):
        taught, tried = asked & (folds != fold), asked & (folds == fold)
        sums[tried] = values[tried] @ fitted(values[taught], truth[taught], KEPT[name])
    bar = np.sort(sums[is_random])[-truth[is_random].sum()]  # as many are marked as deserve it
    print(f"{name}: {len(examples):,} entries; on the {is_random.sum():,} drawn at random")
    print(f"  cues alone:   {figures(truth[is_random], by_cues[is_random])}")
    print(f"  with weights: {figures(truth[is_random], sums[is_random] >= bar)}")
    weights = dict(zip(signs, fitted(values[asked], truth[asked], KEPT[name]), strict=True))
    weights["any="] -= bar
    write(name, weights)


if __name__ == "__main__":
    labelled = [*real(Path(sys.argv[1])), *made_up()]
    for table in KEPT:
        fit_table(table, labelled)

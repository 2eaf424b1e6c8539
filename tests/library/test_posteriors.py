from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import log_softmax, logsumexp, softmax

from imvlib.estimation import em
from imvlib.scales.population import distinct, posteriors


@pytest.mark.parametrize(("people", "items"), [(1, 1), (3, 7), (500, 5), (9000, 13), (40, 900)])
def test_posteriors_are_bayes_rule_however_the_items_are_bundled(people, items):
    rng = np.random.default_rng(people)
    log_curves = log_softmax(rng.normal(size=(3, items, 21)), axis=0)
    prior, codes = log_softmax(rng.normal(size=21)), rng.integers(-1, 3, (items, people))
    joint = prior + sum(log_curves[x, j] * (x >= 0)[:, None] for j, x in enumerate(codes))
    blocks = list(posteriors(log_curves, prior, codes.astype(np.int8)))
    assert_allclose(np.hstack([block.loglik for block in blocks]), logsumexp(joint, 1), atol=1e-9)
    found = np.vstack([block.joint / block.total[:, None] for block in blocks])
    assert_allclose(found, softmax(joint, axis=1), atol=1e-9)


def test_the_browsers_sum_of_chosen_rows_is_the_matrix_product(monkeypatch):
    rng = np.random.default_rng(0)
    chose, rows = rng.random((7, 20)) < 0.3, rng.normal(size=(20, 400))
    chose[3] = False  # a category that nobody in the block chose
    monkeypatch.setattr(em, "sys", SimpleNamespace(platform="emscripten"))
    assert_allclose(em.add_chosen(chose, rows), chose @ rows, atol=1e-12)


@pytest.mark.parametrize(("people", "items"), [(1, 1), (400, 3), (50, 70)])
def test_distinct_patterns_give_back_everyones_responses(people, items):
    codes = np.random.default_rng(0).integers(-1, 3, (items, people), dtype=np.int8)
    patterns, of_person = distinct(codes)
    assert (patterns[:, of_person] == codes).all()
    assert patterns.shape == np.unique(codes, axis=1).shape

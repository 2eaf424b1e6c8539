"""DIF: beside R, with anchors chosen from the data, and on awkward groups."""

import json
from dataclasses import replace

import numpy as np
import pytest

from imvlib import GRM, Model, Scale, compare, datasets, fit_scale
from imvlib.diagnostics import dif, eigenvalues, observed_expected, residual_correlations
from tests.library.test_against_mirt import FOLDER, responses

CASES = json.loads((FOLDER / "dif.json").read_text())


def two_groups(seed, shifts, sizes=(500, 500), mean=-0.5):
    """The second group has this mean, and finds each item harder by its shift."""
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(1, 2.4, len(shifts)), rng.normal(0, 0.5, (len(shifts), 1)) + np.r_[-1:2]
    first = Scale([*map(GRM, a, b)]).simulate(rng.normal(size=sizes[0]), rng)
    theta = rng.normal(mean, 1.2, sizes[1])
    second = Scale([*map(GRM, a, b + np.c_[shifts])]).simulate(theta, rng)
    labels = np.repeat(["a", "b"], sizes).tolist()
    return replace(first, codes=np.vstack([first.codes, second.codes]), group=labels)


@pytest.mark.parametrize("name", CASES)
def test_likelihood_ratios_and_effects_match_r(name):
    case = CASES[name]
    result = dif(responses(case["data"]), anchors=case["anchors"], folds=2)
    assert result.anchors == case["anchors"]
    for item, theirs in case["items"].items():
        assert result.statistic[item] == pytest.approx(theirs["statistic"], abs=0.05)
        assert result.df[item] == theirs["df"]
        assert result.effect[item] == pytest.approx(theirs["effect"], abs=0.001)


def test_dif_in_three_items_of_ten_does_not_leak_into_the_rest():
    samples = [two_groups(seed, [0.7] * 3 + [0] * 7) for seed in range(12)]
    results = [dif(data, folds=2) for data in samples]
    flags = np.array([[name in each.flagged for name in each.p] for each in results])
    assert flags[:, :3].mean() > 0.9 and flags[:, 3:].mean() <= 0.06
    assert np.mean([each.imv["Item 1"] for each in results]) > 0.005
    assert all(each.effect["Item 1"] < -0.1 for each in results)
    assert len(dif(samples[0], anchors=samples[0].items, folds=2).flagged) > 3


def test_the_imv_is_that_of_compare_for_an_anchor_and_a_free_item():
    data = two_groups(0, [1, 0, 0, 0])
    result = dif(data, anchors=data.items[1:])
    assert "Anchors: Item 2, Item 3, Item 4." in repr(result)
    assert [label.get_text() for label in result.plot().get_xticklabels()] == data.items
    for name, others in [("Item 1", []), ("Item 2", ["Item 1"])]:
        models = {"shared": Model(groups=True, free=others), "free": Model(free=[*others, name])}
        # The first model is the one with the anchors, since the other sets out from its fits.
        models = models if others else dict(reversed(models.items()))
        expected = compare(data, models).imv("shared", "free", items=[name]).value
        assert result.imv[name] == pytest.approx(expected, abs=1e-9)


def test_a_group_of_twenty_with_a_category_unused_and_an_item_unvaried():
    data = two_groups(0, [0] * 5, sizes=(500, 20), mean=0)
    codes = data.codes.copy()
    codes[500:, 0][codes[500:, 0] == 1], codes[500:, 1] = 2, -1
    result = dif(replace(data, codes=codes), folds=2)
    assert result.df["Item 1"] == 4 and np.isfinite(result.imv["Item 1"])
    assert np.isnan(result.p["Item 2"]) and "Not tested" in repr(result)


def test_five_groups_and_people_with_no_label():
    result = dif(datasets.load("bfi", items=["N3", "N4", "N5"], group="education"), folds=2)
    assert set(result.df.values()) == {24} and "group label: 223" in repr(result)


def test_a_lone_anchor_is_not_tested_and_failed_anchors_are_named():
    data = two_groups(0, [1, 0, 0, 0])
    assert np.isnan(dif(data, anchors="Item 2", folds=2).p["Item 2"])
    assert "Among the anchors, 'Item 1'" in repr(dif(data, anchors=data.items, folds=2))


def test_a_cluster_alone_cannot_anchor_the_general_trait():
    items = ["N1", "N2", "N3", "N4", "N5"]
    data = datasets.load("bfi", items=items, group="gender").select(people=slice(800))
    result = dif(data, Model(traits={"N": items, "anger": items[:2]}), folds=2)
    assert len({*result.anchors} & {*items[2:]}) >= 2
    assert max(map(abs, result.effect.values())) < 1


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"anchors": []}, "Every item .* is freed"),
        ({"anchors": ["Item 9"]}, "anchors .* 'Item 9'"),
        ({"model": Model(free=["Item 1"])}, "frees items itself"),
        ({"data": datasets.load("science")}, "group="),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        dif(**{"data": two_groups(0, [0] * 4)} | arguments)


def test_the_other_checks_give_each_group_its_own_items_and_abilities():
    data = two_groups(0, [1.5, 1.5, 0, 0, 0, 0], sizes=(8000, 4000), mean=-1)
    shared, freed = fit_scale(data), fit_scale(data, Model(free=data.items[:2]))
    right, wrong = (residual_correlations(fit).root_mean_square for fit in (freed, shared))
    assert right < 0.01 < wrong
    assert np.abs(observed_expected(freed, "Item 1").standardized).max() < 3.5
    result = eigenvalues(freed, samples=40)
    assert result.low[1] < result.observed[1] < result.high[1]

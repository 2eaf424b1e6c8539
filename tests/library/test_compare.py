import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from imvlib import GRM, PCM, Responses, Scale, _checks, compare, imv_binary, imv_pairwise
from imvlib.comparison import held_out

KINDS = ["thresholded", "pairwise"]
POLYTOMOUS = ["grm", "gpcm", "pcm", "rsm", "sequential", "nominal"]


def diagonal_folds(data):
    return np.indices(data.codes.shape).sum(axis=0) % 4


def shares(training):
    each = training.counts / training.counts.sum(axis=1, keepdims=True)
    return np.broadcast_to(each, (len(training.codes), *each.shape))


@pytest.fixture(scope="module")
def science(real):
    return compare(real["science"], POLYTOMOUS, folds=diagonal_folds(real["science"]))


def test_values_match_r_mirt(real, reference):
    data = real["bfi_neuroticism"]
    for case in reference["cross_validation"]["bfi_neuroticism"]:
        result = compare(
            data, folds=diagonal_folds(data), predict=case["predict"], weighting="shares"
        )
        for kind in KINDS:
            found = result.imv(case["baseline"], case["enhanced"], kind)
            assert found.value == pytest.approx(case[kind], abs=2e-4)
            assert found.by_item == pytest.approx(case[f"{kind}_by_item"], abs=2e-4)


@pytest.mark.parametrize("n_items", [5, 20])
@pytest.mark.parametrize(("kind", "true", "other"), [(GRM, "grm", "gpcm"), (PCM, "gpcm", "grm")])
def test_the_generating_model_is_preferred(kind, true, other, n_items):
    values = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        items = [
            kind(rng.uniform(1, 2.5), np.linspace(-1.2, 1.2, 4) + rng.normal(0, 0.4))
            for _ in range(n_items)
        ]
        result = compare(Scale(items).simulate(rng.normal(size=2500), rng))
        values.append([result.imv(other, true, each).value for each in KINDS])
    assert (np.mean(values, axis=0) > 0).all()


def test_the_single_precision_of_a_large_sample_changes_no_prediction(real, monkeypatch):
    def predictions():
        return compare(real["bfi_neuroticism"]).predictions("gpcm", "N1")

    double = predictions()
    monkeypatch.setattr(held_out, "MANY_RESPONSES", 0)
    assert_allclose(predictions(), double, atol=1e-5)


def test_a_fold_without_a_maximum_is_named(science):
    assert not science.converged
    assert [note[:37] for note in science.notes] == ["nominal had no maximum without fold 3"]
    assert science.notes[0] in repr(science)


@pytest.mark.parametrize("seed", range(6))
def test_any_folds_give_finite_answers(seed, real):
    data = real["science"]
    rows, columns = np.indices(data.codes.shape)
    folds = [2, 3, 10, columns, rows % 2, data.codes][seed]
    result = compare(data, POLYTOMOUS, folds=folds, rng=seed)
    assert np.isfinite(result.to_frame()[["IMV", "Low", "High"]].to_numpy()).all()


@pytest.mark.parametrize("model", ["prevalence", "grm", "rsm"])
def test_a_prediction_never_sees_its_own_fold(model, science):
    data, held = science.data, science.folds == 2
    scrambled = Responses(data.items, np.where(held, 3, data.codes), data.categories)
    again = compare(scrambled, ["grm", "rsm"], folds=science.folds)
    ours, theirs = (each.predictions(model, "Work")[held[:, 1]] for each in (science, again))
    assert_allclose(ours, theirs, atol=3e-4)


def test_every_observed_cell_is_scored_once(real):
    codes = real["science"].codes.copy()
    codes[:30, 1:], codes[30], codes[codes[:, 2] == 1, 2] = -1, -1, 2
    result = compare(Responses(list("abcd"), codes, list("1234")), ["grm", "rsm"])
    assert ((result.folds >= 0) == (codes >= 0)).all()
    assert np.ptp(np.bincount(result.folds[codes >= 0])) <= 1
    sizes = [item.parts[0].n for item in result.imv("grm", "rsm").items.values()]
    assert sizes == (codes >= 0).sum(axis=0).tolist()

    answered = codes[:, 2] >= 0
    models = [result.predictions(model, "c")[answered][:, [0, 2, 3]] for model in ("grm", "rsm")]
    by_hand = imv_pairwise(np.maximum(codes[answered, 2] - 1, 0), *models)
    assert result.imv("grm", "rsm", "pairwise").by_item["c"] == pytest.approx(by_hand.value)
    assert np.isnan(result.predictions("grm", "c")[~answered]).all()


def test_the_interval_resamples_people_across_items(science):
    x, rng = science.data.codes, np.random.default_rng(0)
    models = [
        [science.predictions(m, i) for m in ("prevalence", "grm")] for i in science.data.items
    ]
    values = [
        np.mean(
            [imv_pairwise(x[rows, j], a[rows], b[rows]).value for j, (a, b) in enumerate(models)]
        )
        for rows in rng.integers(len(x), size=(800, len(x)))
    ]
    expected = np.quantile(values, [0.05, 0.95])
    found = science.imv("prevalence", "grm", "pairwise").interval(0.9)
    assert_allclose(found, expected, atol=0.1 * np.ptp(expected))


def test_the_table_agrees_with_each_pair(science):
    for kind, baseline, enhanced, *numbers, _ in science.table().rows:
        pair = science.imv(baseline, enhanced, kind)
        assert numbers == pytest.approx([pair.value, *pair.interval()])
        assert pair.table().rows[-1][1:] == pytest.approx(numbers)
    assert len(science.table().rows) == 2 * (6 + 5)
    assert len(science.plot().axes) == 2
    assert [len(mark.x) for mark in science.charts()[1].marks if mark.label] == [5, 5]


def test_a_dichotomy_is_named_in_the_datas_own_labels(science):
    agree = science.imv_dichotomized("prevalence", "grm", high=[3, 4])
    cut = science.imv("prevalence", "grm").items["Work"].parts[1]
    assert (cut.label, cut.value) == ("X ≤ 2", pytest.approx(agree.by_item["Work"]))


def everything(result):
    pair = result.imv(*result.models[:2], "pairwise")
    return result.table().rows, pair.value, pair.interval(), pair.by_item


@pytest.mark.parametrize("seed", range(4))
def test_no_digit_depends_on_the_order_of_rows_or_columns(seed, real):
    rng, data = np.random.default_rng(seed), real["bfi_neuroticism"]
    data = replace(data, people=[str(i) for i in range(len(data.codes))])
    rows, columns = rng.permutation(len(data.codes)), rng.permutation(5)
    shuffled = data.select([data.items[j] for j in columns], rows)
    folds = diagonal_folds(data)
    ours, theirs = (folds, folds[rows][:, columns]) if seed % 2 else (5, 5)
    models = ["grm", "gpcm", shares]
    first, second = compare(data, models, ours), compare(shuffled, models, theirs)
    assert everything(first) == everything(second)
    assert_array_equal(first.folds[rows][:, columns], second.folds)
    assert_array_equal(first.predictions("grm", "N2")[rows], second.predictions("grm", "N2"))


def test_renaming_the_items_changes_no_digit(real):
    data = real["verbal_aggression"]
    assert compare(data).table().rows == compare(replace(data, items=data.items[::-1])).table().rows


def test_a_wide_table_and_its_long_form_agree(real):
    wide = pd.DataFrame(real["science"].to_array() + 1, columns=real["science"].items)
    wide.iloc[:3], wide.iloc[3:30, 1] = np.nan, np.nan
    long = wide.rename_axis("id").reset_index().melt("id", var_name="item", value_name="resp")
    long = long.dropna().sample(frac=1, random_state=0)
    assert everything(compare(wide)) == everything(compare(long))


def test_the_weights_are_chosen_once_and_always_named(science):
    published = compare(science.data, "grm", science.folds, weighting="shares")
    pair = published.imv("prevalence", "grm")
    assert pair.value == science.imv("prevalence", "grm", weighting="shares").value
    assert pair.value != science.imv("prevalence", "grm").value
    for result in (published, pair, pair.items["Work"]):
        assert "(share weights)" in repr(result)
    for result in (science, science.imv("grm", "pcm")):
        assert "(continuity weights)" in repr(result)
        assert "as fitted to this many people" in repr(result)


def test_one_item_can_be_scored_alone(science):
    alone = science.imv("grm", "pcm", items=["Work"])
    assert alone.by_item == {"Work": science.imv("grm", "pcm").by_item["Work"]}


def test_items_have_their_own_categories(real):
    codes = real["science"].codes.copy()
    codes[:, 1], codes[:, 2] = codes[:, 1] > 1, codes[:, 2] + (codes[:, 2] > 0)
    scales = [list("1234"), ["no", "yes"], list("12345"), list("1234")]
    data = Responses(list("dcba"), codes, [], item_categories=scales)
    result = compare(data, ["gpcm", shares])
    assert [result.predictions("gpcm", item).shape[1] for item in data.items] == [4, 2, 5, 4]
    assert not result.predictions("gpcm", "b")[:, 1].any()
    parts = {name: imv.parts for name, imv in result.imv("shares", "gpcm").items.items()}
    assert [part.label for part in parts["b"]] == ["X ≤ 1", "X ≤ 3", "X ≤ 4"]
    chance = [result.predictions(model, "c")[:, 1] for model in ("shares", "gpcm")]
    assert parts["c"][0].value == pytest.approx(imv_binary(codes[:, 1], *chance).value)
    assert list(result.imv_dichotomized("shares", "gpcm", high=["yes"]).items) == ["c"]


def test_a_function_meets_the_same_folds_under_its_own_name(real):
    result = compare(
        real["bfi_neuroticism"], {"graded": "grm", "mine": lambda x: shares(x).tolist()}
    )
    assert result.models == ["graded", "mine"]
    assert_allclose(*(result.predictions(m, "N4") for m in ("mine", "prevalence")), atol=1e-7)
    assert result.imv("mine", "graded").value > 0.1


def test_a_function_sees_nothing_of_the_fold_that_it_predicts(science):
    def seen_with(data):
        seen = []
        compare(data, [lambda each: seen.append(pickle.dumps(each)) or shares(each)], science.folds)
        return seen

    data, held = science.data, science.folds == 2
    changed = replace(data, codes=np.where(held, 3, data.codes), reading_notes=["Row 1 has a 4."])
    ours, theirs = seen_with(data), seen_with(changed)
    assert [a == b for a, b in zip(ours, theirs, strict=True)] == [False, False, True, False]
    assert_array_equal(pickle.loads(ours[2]).codes, np.where(held, -1, data.codes))


def test_progress_goes_to_a_function_or_after_a_wait_to_stderr(real, monkeypatch, capsys):
    fractions = []
    compare(real["science"], progress=lambda fraction, message: fractions.append(fraction))
    assert fractions == pytest.approx(np.linspace(0, 1, 11))
    monkeypatch.setattr(_checks, "QUIET_SECONDS", 0)
    compare(real["science"], progress=False)
    assert not capsys.readouterr().err
    compare(real["science"])
    assert "Fitting grm, fold 1 of 5" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"models": ["grm", "gcpm"]}, "'gcpm'"),
        ({"models": ["prevalence"]}, "at least one"),
        ({"folds": 1}, "folds must be a whole number from 2.*got 1"),
        ({"folds": np.zeros((392, 4))}, "1 distinct folds"),
        ({"folds": np.zeros((4, 392))}, r"shape \(4, 392\)"),
        ({"folds": np.full((392, 4), np.nan)}, r"folds\[0, 0\] is nan"),
        ({"predict": "map"}, "'map'"),
        ({"weighting": "equal"}, "'continuity', 'shares'; got 'equal'"),
        ({"models": {"prevalence": "grm"}}, "'prevalence' cannot name"),
        ({"models": {"mine": np.full((392, 4, 4), 0.25)}}, "models must be"),
        ({"models": [lambda x: [[1], [1, 2]]]}, r"shape \(2,\)"),
        ({"models": [lambda x: np.full((392, 4, 4), "a")]}, "numbers only"),
        ({"models": {1: "grm"}}, "1 cannot name"),
        ({"models": [lambda x: 1, lambda x: 2]}, "'<lambda>' cannot name.*as a dict"),
        ({"models": [lambda x: None]}, r"shape \(\).*\(392, 4, 4\)"),
        ({"models": [lambda x: shares(x)[0]]}, r"shape \(4, 4\).*\(392, 4, 4\)"),
        ({"models": [lambda x: shares(x) * 2]}, r"row \d+ of '\w+'.*sum to 1"),
        ({"models": [lambda x: shares(x) * np.nan]}, r"returned \[nan"),
        ({"models": [lambda x: shares(x) + np.array([1, -1, 0, 0])]}, r"returned \[1\..*, -0\."),
    ],
)
def test_bad_input_is_quoted(arguments, message, real):
    with pytest.raises(ValueError, match=message):
        compare(real["science"], **arguments)


def test_an_unknown_model_or_kind_lists_the_choices(science):
    with pytest.raises(ValueError, match=r"enhanced must be one of 'prevalence', 'grm'.*'2pl'"):
        science.imv("grm", "2pl")
    with pytest.raises(ValueError, match="'thresholded', 'pairwise'; got 'mean'"):
        science.imv("grm", "gpcm", "mean")

"""Groups, guessing, a second trait and adaptive tests, on simulated data with a known truth."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from imvlib import (
    GRM,
    PCM,
    ConvergenceWarning,
    Group,
    Loading,
    Model,
    Responses,
    Scale,
    ThreePL,
    TwoPL,
    compare,
    datasets,
    fit_item,
    fit_scale,
    load_scale,
)
from imvlib.estimation.layout import Sample

NAMES = [f"Item {j}" for j in range(1, 9)]
GRADED = [GRM(1.2 + j / 8, np.array([-1.2, 0, 1]) + (j % 3 - 1) / 3) for j in range(8)]
HALVES = {"A": NAMES[:4], "B": NAMES[4:]}


def two_traits(loadings, correlation=0.0, items=GRADED):
    items = [replace(item, loading=each) for item, each in zip(items, loadings, strict=True)]
    return Scale(items, groups={"all": Group(np.zeros(2), np.ones(2), correlation)})


def drawn(scale, n, seed=0):
    rng = np.random.default_rng(seed)
    sizes = np.broadcast_to(n, len(scale.groups))
    pairs = list(zip(scale.groups.values(), sizes, strict=True))
    theta = np.concatenate([group.draw(size, rng) for group, size in pairs])
    return scale.simulate(theta, rng, np.repeat(list(scale.groups), sizes))


GROUPED = Scale(
    GRADED, groups={"a": Group(), "b": Group(0.6, 1.3, items={"Item 1": GRM(1.2, [-0.5, 1, 2])})}
)
SHIFTED = Scale(GRADED, groups={"all": Group(0.7, 0.8)})
TRUTHS = {
    "groups": (GROUPED, Model("grm", free=["Item 1"]), Model("grm", groups=True)),
    "fixed": (SHIFTED, Model("grm", fixed=Scale(GRADED[:3])), "prevalence"),
    "guessing": (Scale([ThreePL(2.5, j / 6 - 1, 0.2) for j in range(16)]), "3pl", "2pl"),
    "correlated": (
        two_traits([Loading(0)] * 4 + [Loading(1)] * 4, 0.5),
        Model("grm", traits=HALVES),
        "grm",
    ),
    "specific": (
        two_traits([Loading(0, 1.5)] * 3 + [Loading(0)] * 5),
        Model("grm", traits={"all": NAMES, "cluster": NAMES[:3]}),
        "grm",
    ),
    "style": (
        two_traits([Loading(0, 1.2, (1, 0, 0, 1))] * 8, items=[PCM(1, i.b) for i in GRADED]),
        Model("gpcm", style="extreme"),
        "gpcm",
    ),
}
every_model = pytest.mark.parametrize("name", TRUTHS)


@every_model
def test_a_model_recovers_its_parameters_within_its_standard_errors(name):
    truth, model, _ = TRUTHS[name]
    fit = fit_scale(drawn(truth, 2500), model)
    errors = fit.standard_errors()
    misses = [fit.versions[n].parameters - item.parameters for n, item in truth.versions.items()]
    sizes = [errors[n] for n in truth.versions]
    for label, group in truth.groups.items():
        if f"Group {label}" in errors:
            found, true = (list(g.moments("AB").values()) for g in (fit.groups[label], group))
            misses.append(np.subtract(found, true))
            sizes.append(errors[f"Group {label}"])
    misses, sizes = np.concatenate(misses), np.concatenate(sizes)
    z = misses[sizes > 0] / sizes[sizes > 0]
    assert fit.converged
    assert len(z) >= fit.n_parameters
    assert not misses[sizes == 0].any()
    assert np.abs(z).max() < 3.5
    assert 0.5 < np.sqrt(np.mean(z**2)) < 1.5


@every_model
def test_a_model_wins_its_own_comparison(name):
    truth, model, rival = TRUTHS[name]
    models = {"true": model} | ({} if rival == "prevalence" else {"rival": rival})
    result = compare(drawn(truth, 2500), models)
    assert result.imv("rival" if "rival" in models else rival, "true").interval().low > 0


@every_model
def test_a_fit_prints_plots_simulates_and_is_saved(name):
    truth, model, _ = TRUTHS[name]
    fit = fit_scale(drawn(truth, 1500), model)
    assert "Converged" in repr(fit)
    for kind in ["categories", "information", "test_information", "standard_error", "test_score"]:
        assert fit.charts(kind)
    new, again = drawn(fit, 20, seed=1), load_scale(fit.save().encode())
    assert_allclose(again.abilities(new).mean, fit.abilities(new).mean, 0, 1e-12)
    assert_allclose(again.predict(new).sum(axis=2), 1)
    assert (np.diff(again.sum_scores().mean) > 0).all()
    assert 0.5 < again.reliability().value < 1


def test_plugged_in_predictions_use_each_groups_own_items():
    data = drawn(GROUPED, 1500)
    result = compare(data, {"same": "grm", "free": Model("grm", free=["Item 1"])}, predict="eap")
    gains = result.imv("same", "free").by_item
    assert max(gains, key=gains.get) == "Item 1"


def test_a_function_that_fits_and_predicts_equals_the_model_it_fits():
    def refit(training):
        return fit_scale(training, Model("grm", free=["Item 1"])).predict(training)

    result = compare(drawn(GROUPED, 400), {"model": Model("grm", free=["Item 1"]), "mine": refit})
    assert result.imv("model", "mine").value == pytest.approx(0, abs=1e-5)


def test_the_3pl_is_fitted_with_known_abilities_and_follows_its_prior():
    theta = np.random.default_rng(0).normal(size=20_000)
    x = ThreePL(2, 0.5, 0.3).simulate(theta, rng=1)
    fit = fit_item(x, theta, "3pl")
    assert (np.abs(fit.item.parameters - [2, 0.5, 0.3]) < 3 * fit.standard_errors()).all()
    held = fit_item(x, theta, Model("3pl", prior=(np.log(1 / 9), 0.001)))
    assert held.item.c == pytest.approx(0.1, abs=0.001)


def test_a_group_of_twenty_is_fitted_with_a_wide_standard_error():
    fit = fit_scale(drawn(GROUPED, [500, 20]), Model("grm", groups=True))
    assert fit.converged
    assert abs(fit.groups["b"].mean - 0.6) < 2.5 * fit.standard_errors()["Group b"][0] < 1.2


def test_a_category_unused_in_one_group_leaves_that_version_a_threshold_fewer():
    data = drawn(GROUPED, 300)
    codes = data.codes.copy()
    codes[300:, 0] = codes[300:, 0].clip(0, 2)
    data, model = replace(data, codes=codes), Model("grm", free=["Item 1"])
    fit = fit_scale(data, model)
    assert fit.converged
    assert [fit.groups[label].items["Item 1"].n_categories for label in "ab"] == [4, 3]
    assert np.isfinite(compare(data, [model]).imv("prevalence", model.name).value)


def test_traits_that_correlate_one_are_named():
    data = drawn(Scale(GRADED), 1000, seed=1)
    with pytest.warns(ConvergenceWarning, match="act as one trait"):
        fit = fit_scale(data, Model("grm", traits=HALVES))
    assert fit.correlation == pytest.approx(0.99)
    assert fit.loglik == pytest.approx(fit_scale(data).loglik, abs=1)


def test_opposed_traits_are_not_taken_for_reversed_items():
    data = drawn(two_traits([Loading(0)] * 4 + [Loading(1)] * 4, -0.6), 800)
    for family in ["grm", "pcm"]:
        fit = fit_scale(data, Model(family, traits=HALVES))
        assert fit.correlation == pytest.approx(-0.6, abs=0.1)
        assert "reverse=" not in repr(fit)


def test_fixed_items_keep_their_keying_and_a_common_slope():
    names = ["C1", "C2", "C3", "C4", "C5"]
    keyed = datasets.load("bfi", items=names).reverse(["C4", "C5"])
    whole = fit_scale(keyed, "rsm")
    again = fit_scale(keyed, Model("rsm", fixed=whole.select(["C1", "C4"])))
    assert again.loglik == pytest.approx(whole.loglik, abs=0.01)
    assert again.items["C5"].a == pytest.approx(whole.items["C1"].a)
    for family in ["gpcm", "rsm"]:
        answered = fit_scale(keyed.reverse(["C4", "C5"]), Model(family, fixed=whole))
        assert answered.loglik == pytest.approx(whole.loglik, abs=0.01)


DATA = drawn(GROUPED, 100)
APART = replace(
    DATA, codes=np.where((np.arange(200)[:, None] < 100) ^ (np.arange(8) < 4), DATA.codes, -1)
)


@pytest.mark.parametrize(
    ("data", "model", "message"),
    [
        (replace(DATA, group=None), {"groups": True}, "responses do not.*group="),
        (replace(DATA, group=["", *DATA.group[1:]]), {"groups": True}, "1 of 200 people have no"),
        (replace(DATA, group=["a"] * 200), {"groups": True}, "from 2 to 100 groups"),
        (APART, {"groups": True}, "'b' shares no anchor"),
        (DATA, {"free": NAMES}, "Every item.*is freed"),
        (DATA, {"free": ["Item 9"]}, "names 'Item 9'"),
        (DATA, {"traits": {"A": NAMES[:7], "B": NAMES[7:]}}, "'B' needs two items"),
        (DATA, {"traits": {"A": NAMES[:3], "B": NAMES[4:]}}, "No trait lists 'Item 4'"),
        (DATA, {"traits": {"A": NAMES, "B": NAMES}}, "Both traits list every item"),
        (DATA, {"traits": HALVES | {"C": NAMES}}, "More than two cannot be fitted"),
        (DATA, {"style": "extreme"}, "style needs gpcm"),
        (DATA, {"fixed": Scale({"Other": GRADED[0]})}, "None of the fixed items"),
        (DATA, {"fixed": Scale([PCM(1, [0, 1, 2])])}, "do not all follow grm"),
        (DATA, {"family": "3pl"}, "two categories.*key="),
    ],
)
def test_what_cannot_be_fitted_is_named(data, model, message):
    with pytest.raises(ValueError, match=message):
        fit_scale(data, Model(**model))


def adaptive_test(seed, n=1500, bank=40, length=10):
    """Each next item is one of the three whose difficulty is nearest the running estimate."""
    rng = np.random.default_rng(seed)
    a, b, theta = rng.uniform(1, 2.5, bank), np.linspace(-2, 2, bank), rng.normal(size=n)
    nodes, people = np.linspace(-4, 4, 41), np.arange(n)
    curves = np.array([TwoPL(*each).probabilities(nodes).T for each in zip(a, b, strict=True)])
    codes, posterior = np.full((n, bank), -1), np.tile(np.exp(-(nodes**2) / 2), (n, 1))
    for _ in range(length):
        distance = np.abs((posterior @ nodes / posterior.sum(axis=1))[:, None] - b)
        j = np.where(codes < 0, distance, np.inf).argsort()[people, rng.integers(3, size=n)]
        codes[people, j] = rng.random(n) < 1 / (1 + np.exp(-a[j] * (theta - b[j])))
        posterior *= curves[j, codes[people, j]]
    truth = Scale({f"Q{j}": TwoPL(a[j], b[j]) for j in range(bank)})
    return Responses(list(truth.items), codes, ["0", "1"]), theta, truth


# Only a handful of people meet the items at the ends of the bank.
@pytest.mark.filterwarnings("ignore:2pl.*ran away")
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("model", ["2pl", "1pl"])
def test_adaptive_tests_reach_the_right_maximum(seed, model):
    data, theta, truth = adaptive_test(seed)
    fit = fit_scale(data, model)
    assert fit.loglik > fit_scale(data, model, start=truth).loglik - 0.01
    assert np.corrcoef(fit.abilities().mean, theta)[0, 1] > 0.88
    assert "reverse=" not in repr(fit)


def test_a_reversed_item_in_an_adaptive_test_is_found_by_its_slope():
    data = adaptive_test(0)[0]
    turned = data.reverse(["Q20"])
    fit = fit_scale(turned, "2pl")
    assert fit.loglik == pytest.approx(fit_scale(data, "2pl").loglik, abs=0.01)
    assert "slope of 'Q20' is negative" in repr(fit)
    with pytest.raises(ValueError, match="answers to 'Q20' fall"):
        fit_scale(turned, "1pl")


def test_options_with_no_order_get_no_advice_on_keying():
    options = datasets.load("sat12", items=[f"Item.{j}" for j in (2, 3, 4, 5, 6, 8, 10)])
    assert "reverse=" in repr(options)
    assert "reverse=" not in repr(fit_scale(options, "nominal"))


def test_a_comparison_gives_keying_advice_only_where_a_fit_would():
    options = datasets.load("sat12", items=[f"Item.{j}" for j in (2, 3, 4, 5, 6, 8, 10)])
    assert "reverse=" not in repr(compare(options, ["nominal"], folds=2))
    assert "reverse=" in repr(compare(options, ["nominal", "gpcm"], folds=2))


def test_a_groups_own_item_is_keyed_like_the_scales_and_is_saved():
    turned = Scale(GROUPED.items, reversed=["Item 1"]).items
    own = Group(items={"Item 1": GRM(1.2, [-0.5, 1, 2])})
    scale = load_scale(Scale(turned, groups={"a": Group(), "b": own}).save().encode())
    low, high = scale.group("b").select(["Item 1"]).abilities([[3], [0]]).mean
    assert low < high


def test_probabilities_and_codes_count_every_category_on_offer():
    codes = DATA.codes.copy()
    codes[codes[:, 0] == 1, 0] = 2
    fit = fit_scale(replace(DATA, codes=codes))
    assert (fit.codes(fit.data) == codes).all()
    assert_allclose(
        fit.probabilities(0)[0, 0], np.insert(fit.items["Item 1"].probabilities(0), 1, 0)
    )


def test_a_style_model_gets_its_parameters_back_from_an_item_that_lacks_a_category():
    data = drawn(TRUTHS["style"][0], 900)
    codes = data.codes.copy()
    codes[codes[:, 1] == 1, 1] = 2
    fit = fit_scale(replace(data, codes=codes), Model("gpcm", style="extreme"))
    assert fit_scale(fit.data, fit.specification, start=fit).loglik == pytest.approx(fit.loglik)
    sample = Sample.of(fit.data, fit.specification)
    again = sample.item(sample.parameters_of(fit.groups), 1)
    assert_allclose(again.parameters, fit.items["Item 2"].parameters)


def test_a_group_that_is_all_in_one_fold_is_predicted_without_its_own_responses():
    is_b = np.arange(200)[:, None] >= 100
    folds = np.where(is_b, 3, np.indices(DATA.codes.shape).sum(axis=0) % 4)
    changed = replace(DATA, codes=np.where(is_b, 3 - DATA.codes, DATA.codes))
    models = {"groups": Model(groups=True)}
    each = [
        compare(data, models, folds).predictions("groups", "Item 1") for data in (DATA, changed)
    ]
    assert_allclose(each[0][100:], each[1][100:], atol=1e-3)


def test_a_category_new_to_a_fixed_item_is_noted_and_shares_its_neighbours_chance():
    codes = DATA.codes.copy()
    codes[:, 0] = codes[:, 0].clip(0, 2)
    model = Model(fixed=fit_scale(replace(DATA, codes=codes)))
    assert "'3' on 'Item 1' is new to the scale" in repr(fit_scale(DATA, model))
    chances = compare(DATA, {"fixed": model}).held_out["Item 1"].chances["fixed"]
    assert_allclose(chances.sum(axis=0), 1, atol=1e-6)


def test_equal_thresholds_can_be_fixed_or_started_from():
    merged = Scale([GRM(1.5, [-1, 0, 0]), *GRADED[1:]])
    fit = fit_scale(drawn(merged, 800), Model(fixed=merged.select(NAMES[:3])))
    assert fit.converged and abs(fit.groups["all"].mean) < 0.15
    assert fit_scale(DATA, start=merged).loglik == pytest.approx(fit_scale(DATA).loglik, abs=0.01)


def test_a_scale_with_a_field_replaced_scores_with_it():
    plain = Scale(GRADED[:2])
    turned, other = replace(plain, reversed=["Item 1"]), replace(plain, items=GRADED[2:4])
    assert turned.abilities([[0, 0]]).mean == plain.abilities([[3, 0]]).mean
    assert other.abilities([[0, 0]]).mean == Scale(GRADED[2:4]).abilities([[0, 0]]).mean

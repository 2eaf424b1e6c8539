"""S-X², infit and outfit, person fit and C2: beside R and their definitions, and on odd data."""

import json
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats

from imvlib import GRM, PCM, Model, Scale, datasets, fit_scale, normal_grid, read_responses
from imvlib.diagnostics import (
    eigenvalues,
    item_fit,
    observed_expected,
    overall_fit,
    person_fit,
    residual_correlations,
)
from imvlib.diagnostics.common import benjamini_hochberg, chi_square_tail
from imvlib.estimation.layout import Sample
from tests.library.test_against_mirt import FOLDER, fitted

CASES = json.loads((FOLDER / "fit_checks.json").read_text())
EXACT_C2 = json.loads((FOLDER / "c2.json").read_text())
N = ["N1", "N2", "N3", "N4", "N5"]


def fit_of(name):
    return fitted((CASES | EXACT_C2)[name] | ({"groups": True} if name.endswith("groups") else {}))


def simulated(n, seed, sizes=(4,) * 6, missing=0.0):
    rng = np.random.default_rng(seed)
    steps = [np.linspace(-1.5, 1.5, k + 1)[1:-1] + rng.normal(0, 0.5) for k in sizes]
    data = Scale([GRM(rng.uniform(1, 2.4), b) for b in steps]).simulate(rng.normal(size=n), rng)
    return replace(data, codes=np.where(rng.random(data.codes.shape) < missing, -1, data.codes))


@pytest.mark.parametrize("df", [1, 2, 3, 6, 7, 100, 431, 5000])
def test_chi_square_tail_matches_scipy(df):
    values = np.append(stats.chi2.isf([1e-200, 1e-9, 0.05, 0.5, 1 - 1e-9], df), [0, 1e9])
    assert_allclose([chi_square_tail(x, df) for x in values], stats.chi2.sf(values, df), 1e-9)


def test_adjusted_p_matches_scipy_and_skips_what_was_not_tested():
    p = np.random.default_rng(0).random(20) ** 4
    expected = [np.nan, *stats.false_discovery_control(p)]
    assert_allclose(benjamini_hochberg(np.append(np.nan, p)), expected)


# On these two, R's usual route has wrong derivatives: tests/reference/README.md says how.
@pytest.mark.parametrize("name", sorted({*CASES, *EXACT_C2} - {"spi_groups", "sat12"}))
def test_c2_matches_r(name):
    result, theirs = overall_fit(fit_of(name)), (CASES | EXACT_C2)[name]["overall"]
    assert result.statistic == pytest.approx(theirs["M2"], rel=0.001 if name in EXACT_C2 else 0.01)
    assert result.df == theirs["df"]
    for index in {"RMSEA", "CFI", "TLI", "SRMSR"} & set(theirs):
        assert getattr(result, index.lower()) == pytest.approx(theirs[index], abs=0.001)


@pytest.mark.parametrize("name", ["science_gpcm", "spi_groups"])
def test_c2_matches_a_sum_over_every_pattern(name):
    # On spi_groups, R's value is 1.6% above this one.
    fit = fit_of(name)
    sample, size = Sample.of(fit.data, fit.specification), len(fit.categories)
    patterns = np.array(list(product(range(size), repeat=len(fit.items))))

    def moments(codes):
        shares = [x == k for x in codes.T for k in range(1, size)]
        return np.array(shares + [x * y for x, y in combinations(codes.T, 2)], dtype=float)

    def chances(parameters, label):
        group = sample.groups(parameters)[label]
        theta, weights = normal_grid(61, group.mean, group.sd)
        each = zip(group.items.values(), patterns.T, strict=True)
        return weights @ np.prod([item.probabilities(theta)[:, x] for item, x in each], axis=0)

    gaps, changes, covariances, estimates = [], [], [], sample.parameters_of(fit.groups)
    for label in fit.groups:
        codes, p = fit.data.codes[sample.rows[label]], chances(estimates, label)
        nudged = estimates + 1e-6 * np.eye(len(estimates))[sample.layout.free]
        gaps.append(moments(codes).mean(axis=1) - moments(patterns) @ p)
        changes.append(moments(patterns) @ np.transpose([chances(x, label) - p for x in nudged]))
        covariances.append(np.cov(moments(patterns), aweights=p, ddof=0) / len(codes))
    beyond = linalg.null_space(np.vstack(changes).T)
    left = np.concatenate(gaps) @ beyond
    expected = left @ np.linalg.solve(beyond.T @ linalg.block_diag(*covariances) @ beyond, left)
    assert overall_fit(fit).statistic == pytest.approx(expected, rel=1e-4)
    assert overall_fit(fit).df == CASES[name]["overall"]["df"]


def test_c2_of_the_3pl_matches_its_formula():
    # R's value is 1.4% below this one.
    fit, (theta, weights) = fit_of("sat12"), normal_grid(101)
    x, estimates = fit.data.codes, np.array([item.parameters for item in fit.items.values()])
    sets = [[*each] for size in (1, 2) for each in combinations(range(len(estimates)), size)]

    def moments(parameters, sets):
        a, b, c = parameters.T[..., None]
        right = c + (1 - c) / (1 + np.exp(-a * (theta - b)))
        return np.array([right[each].prod(axis=0) @ weights for each in sets])

    expected = moments(estimates, sets)
    # For items scored 0 or 1, the product of two moments is the moment of all their items.
    products = [moments(estimates, [[*{*one, *other}] for other in sets]) for one in sets]
    nudges = 1e-20j * np.eye(estimates.size).reshape(-1, *estimates.shape)
    beyond = linalg.null_space([moments(estimates + each, sets).imag * 1e20 for each in nudges])
    left = ([x[:, each].prod(axis=1).mean() for each in sets] - expected) @ beyond
    covariance = beyond.T @ (products - np.outer(expected, expected)) @ beyond / len(x)
    result = overall_fit(fit)
    assert result.statistic == pytest.approx(left @ np.linalg.solve(covariance, left), rel=1e-5)
    assert result.df == CASES["sat12"]["overall"]["df"]


@pytest.mark.parametrize("name", [name for name in CASES if "s_x2" in CASES[name]])
def test_item_and_person_fit_match_r(name):
    fit, theirs = fit_of(name), CASES[name]
    items, people = item_fit(fit), person_fit(fit)
    for kind in ("infit", "outfit"):
        gaps = np.abs(np.subtract([*getattr(items, kind).values()], theirs["mean_squares"][kind]))
        # Nearly everyone gets these right, and R's values act as if no variance were under 0.003.
        easy = {"infit": ["Item.11", "Item.17"], "outfit": ["Item.17"]}
        differ = easy[kind] if name == "sat12" else []
        assert np.compress(gaps > 0.002, fit.data.items).tolist() == differ
        assert_allclose(getattr(people, kind)[:10], theirs["people"][kind], 0, 0.005)
    assert_allclose(people.lz[:10], theirs["people"]["Zh"], 0, 0.005)
    statistic, df = np.array([[*items.statistic.values()], [*items.df.values()]])
    their_statistic, their_df = theirs["s_x2"]["S_X2"], theirs["s_x2"]["df.S_X2"]
    if name in ("bfi", "bfi_pair", "spi_pair", "lsat7"):
        assert_allclose(statistic, their_statistic, 0.002)
    else:  # Small samples have sparse cells, which the two programs merge in different orders.
        assert np.median(np.abs(statistic / their_statistic - 1)) < 0.02
    # R counts a slope that two items share against each of them.
    assert np.median(np.abs(df - their_df)) == 0 and np.abs(df - their_df).max() <= 2


@pytest.mark.parametrize("sizes, missing", [((5,) * 5, 0), ((2, 2, 2, 5, 5, 5, 5), 0.08)])
def test_a_true_model_is_rejected_about_once_in_twenty(sizes, missing):
    fits = [fit_scale(simulated(600, seed, sizes, missing)) for seed in range(200)]
    assert 0.02 <= np.mean([overall_fit(fit).p < 0.05 for fit in fits]) <= 0.08
    assert 0.02 <= np.mean(np.array([[*item_fit(fit).p.values()] for fit in fits]) < 0.05) <= 0.08
    assert np.mean([person_fit(fit).lz < -2 for fit in fits[:20]]) < 0.025


def test_each_kind_of_misfit_is_seen():
    data = simulated(2000, 0, (4,) * 12)
    codes = data.codes.copy()
    codes[:, 0] = np.take([0, 3, 2, 1], codes[:, 0])
    is_easy = codes.mean(axis=0) > np.median(codes.mean(axis=0))
    codes[:20] = np.where(is_easy, 0, 3)
    fit = fit_scale(replace(data, codes=codes))
    result = item_fit(fit)
    assert min(result.p, key=result.p.get) == "Item 1" and result.p["Item 1"] < 1e-9
    assert person_fit(fit).lz[:20].max() < -2
    codes[:800, 1] = codes[:800, 2]
    assert overall_fit(fit_scale(replace(data, codes=codes))).p < 1e-9


def test_incomplete_rows_are_counted_and_an_empty_one_has_no_fit():
    data = datasets.load("bfi", items=N)
    fit = fit_scale(replace(data, codes=np.vstack([data.codes, [-1] * 5])))
    assert overall_fit(fit).n == 2694
    assert "leaves out 107" in repr(overall_fit(fit)) and "leaves out 107" in repr(item_fit(fit))
    assert np.isnan(person_fit(fit).lz).nonzero()[0].tolist() == [2800]


@pytest.mark.parametrize("design", ["adaptive", "skip"])
def test_no_test_is_given_where_answers_chose_the_items(design):
    if design == "adaptive":
        fit = fit_scale(read_responses(FOLDER / "adaptive.csv"), "2pl")
    else:
        data = simulated(1500, 0)
        skipped = (data.codes[:, :1] == 0) & (np.arange(6) > 1)
        fit = fit_scale(replace(data, codes=np.where(skipped, -1, data.codes)))
    with pytest.raises(ValueError, match="answers decided which items"):
        overall_fit(fit)
    result = item_fit(fit)
    assert np.isnan([*result.p.values()]).all() and "too few" in repr(result)
    assert np.isfinite([*result.infit.values()]).all()


def test_c2_names_a_test_too_short_or_too_long():
    with pytest.raises(ValueError, match="3 items are too few for C2"):
        overall_fit(fit_scale(datasets.load("bfi", items=N[:3])))
    with pytest.raises(ValueError, match="to 100 items, and this fit has 101"):
        overall_fit(fit_scale(simulated(300, 0, (2,) * 101), "1pl"))


@pytest.mark.parametrize(
    "model",
    [
        "rsm",
        "sequential",
        Model("grm", free=["Item 1"]),
        Model("gpcm", fixed=Scale([PCM(1, [-1, 0, 1])])),
        Model(
            "grm", traits={"A": ["Item 1", "Item 2", "Item 3"], "B": ["Item 4", "Item 5", "Item 6"]}
        ),
    ],
    ids=lambda model: Model.of(model).name,
)
@pytest.mark.filterwarnings("ignore::imvlib.ConvergenceWarning")
def test_every_check_on_a_group_of_twenty_that_skips_a_category(model):
    data = simulated(520, 1, missing=0.02)
    codes = data.codes.copy()
    codes[500:, 0][codes[500:, 0] == 1] = 2
    fit = fit_scale(replace(data, codes=codes, group=["a"] * 500 + ["b"] * 20), model)
    results = [check(fit) for check in (overall_fit, item_fit, person_fit, residual_correlations)]
    results.append(observed_expected(fit, "Item 1"))
    if len(fit.traits) == 1:
        results.append(eigenvalues(fit, samples=5))
    else:
        with pytest.raises(ValueError, match="does not apply"):
            eigenvalues(fit)
    for result in results:
        assert repr(result) and not result.to_frame().isna().any(axis=None)

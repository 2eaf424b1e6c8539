import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp
from scipy.stats import norm

from imvlib import (
    GRM,
    ConvergenceWarning,
    Responses,
    Scale,
    TwoPL,
    datasets,
    fit_scale,
    read_responses,
)

POLYTOMOUS = ["grm", "gpcm", "pcm", "rsm", "sequential", "nominal"]


def simulated(n, steps, seed=0, slopes=(0.8, 2.2)):
    rng = np.random.default_rng(seed)
    items = [GRM(rng.uniform(*slopes), np.linspace(-1, 1, m) + rng.normal(0, 0.4)) for m in steps]
    return Scale(items).simulate(rng.normal(size=n), rng)


def fine_loglik(fit):
    theta = np.linspace(-8, 8, 801)
    joint = np.tile(norm.logpdf(theta) + np.log(0.02), (len(fit.data.codes), 1))
    for item, x in zip(fit.items.values(), fit.data.codes.T, strict=True):
        joint[x >= 0] += np.log(item.probabilities(theta).T)[x[x >= 0]]
    return logsumexp(joint, axis=1).sum()


@pytest.mark.parametrize("name", ["science", "bfi_neuroticism", "verbal_aggression", "lsat7"])
def test_fits_match_r_mirt(name, real, reference):
    for model, theirs in reference["marginal_fits"][name].items():
        fit = fit_scale(real[name], model)
        assert (fit.converged, fit.n_parameters) == (True, theirs["n_parameters"])
        assert fit.loglik == pytest.approx(theirs["loglik"], abs=0.02)
        assert fit.loglik == pytest.approx(fine_loglik(fit), abs=0.02)
        for item, expected in theirs["probabilities"].items():
            assert_allclose(fit.items[item].probabilities(theirs["theta"]), expected, 0, 2e-3)
        assert_allclose(fit.abilities().mean[:10], theirs["eap_first_10"], 0, 5e-3)
        assert_allclose(fit.abilities().sd[:10], theirs["eap_sd_first_10"], 0, 5e-3)


@pytest.mark.parametrize("model", ["grm", "gpcm"])
def test_standard_errors_match_the_reference(model, real, reference):
    fit = fit_scale(real["science"], model)
    for name, theirs in reference["science_parameters"][model].items():
        assert_allclose(fit.items[name].parameters, theirs["estimate"], 0, 0.02)
        assert_allclose(fit.standard_errors()[name], theirs["se"], rtol=0.03)
    assert list(fit.table(standard_errors=True).to_frame()) == [
        "Item",
        "Parameter",
        "Estimate",
        "SE",
    ]


@pytest.mark.parametrize("model", ["pcm", "rsm", "sequential", "nominal"])
def test_standard_errors_match_the_spread_over_samples(model):
    truth = fit_scale(simulated(3000, [2, 2, 2, 2 if model == "rsm" else 1]), model)
    rng = np.random.default_rng(1)
    fits = [fit_scale(truth.simulate(rng.normal(size=3000), rng), model) for _ in range(120)]
    spread = np.std([np.hstack([i.parameters for i in f.items.values()]) for f in fits], axis=0)
    assert_allclose(np.hstack(list(truth.standard_errors().values())), spread, rtol=0.25)


def test_a_long_scale_gets_a_fine_enough_grid():
    fit = fit_scale(simulated(600, [4] * 100, slopes=(1.5, 3)))
    assert fit.converged
    assert abs(fit.loglik - fine_loglik(fit)) / 600 < 1e-5


@pytest.mark.parametrize("model", [m for m in POLYTOMOUS if m != "rsm"])
def test_unequal_category_counts_fit(model):
    fit = fit_scale(simulated(800, [1, 4, 2, 1, 3]).codes, model)
    assert fit.converged
    assert [item.n_categories for item in fit.items.values()] == [2, 5, 3, 2, 4]
    assert fit.n_parameters == {"pcm": 12, "nominal": 22}.get(model, 16)
    assert fit.loglik == pytest.approx(fine_loglik(fit), abs=0.02)


def test_an_unchosen_category_leaves_one_threshold_fewer(real):
    x = real["science"].to_array() + 1
    x[x[:, 1] == 3, 1] = 2
    fit = fit_scale(x)
    assert fit.converged
    assert fit.items["Item 2"].parameter_names == ["a", "b 1|2", "b 2|4"]
    assert "2|4" in repr(fit)
    assert fit_scale(x, "rsm").items["Item 2"].n_categories == 4
    scores = fit.abilities([[1, 3, 1, 1], [1, 2, 1, 1], [4, 4, 4, 4]])
    assert scores.mean[0] == scores.mean[1] < scores.mean[2]
    assert "'3' on 'Item 2' is new to the scale, and counts as '2'" in repr(scores)


def test_a_person_with_no_responses_changes_nothing(real):
    x = real["science"].to_array()
    plain, padded = fit_scale(x), fit_scale(np.vstack([np.full(4, np.nan), x]))
    assert (padded.loglik, padded.bic) == pytest.approx((plain.loglik, plain.bic))
    scores = padded.abilities()
    assert (scores.mean[0], scores.sd[0]) == pytest.approx((0, 1), abs=1e-6)
    assert_allclose(scores.mean[1:], plain.abilities().mean, atol=1e-3)


def test_new_people_are_scored_in_the_files_own_terms():
    names = ["E1", "E2", "E3", "E4", "E5"]
    answered = datasets.load("bfi", items=names)
    fit = fit_scale(answered.reverse(["E1", "E2"]))
    rows, expected = answered.to_array()[:3] + 1, fit.abilities().mean[:3]
    frame = pd.DataFrame(rows, columns=names)[names[::-1]].assign(age=[31, 45, 60])
    narrow = read_responses(frame, items=names)
    for new in (rows, rows.tolist(), frame, narrow, narrow.reverse(["E1", "E2"])):
        assert_allclose(fit.abilities(new).mean, expected, atol=1e-5)
    assert fit.abilities(rows[0]).mean == pytest.approx(expected[:1], abs=1e-5)
    with pytest.raises(ValueError, match="4 responses; give 5"):
        fit.abilities(rows[:, :4])


def test_one_person_can_answer_over_a_thousand_items():
    scale = Scale([GRM(1.5, [b - 0.5, b + 0.5]) for b in np.linspace(-2, 2, 1200)])
    scores = scale.abilities(scale.simulate([0.7, -1.9], rng=0))
    assert_allclose(scores.mean, [0.7, -1.9], atol=0.15)
    assert_allclose(scores.sd, (1 + scale.information(scores.mean)) ** -0.5, rtol=0.03)


def test_a_reverse_keyed_item_is_reported_and_never_flipped():
    data = datasets.load("bfi", items=["A1", "A2", "A3", "A4", "A5"])
    fit = fit_scale(data)
    assert [item.a > 0 for item in fit.items.values()] == [False, True, True, True, True]
    assert "reverse=" in repr(fit)
    assert fit.loglik == pytest.approx(fit_scale(data.reverse(["A1"])).loglik, abs=1e-3)
    for model in ("pcm", "rsm"):
        with pytest.raises(ValueError, match=r"'A1'.*reverse="):
            fit_scale(data, model)


@pytest.mark.parametrize("model", ["grm", "gpcm", "sequential", "nominal"])
def test_a_repeated_item_is_named_as_running_away(model, real):
    x = real["science"].codes
    with pytest.warns(ConvergenceWarning, match="ran away"):
        fit = fit_scale(np.column_stack([x, x[:, 1]]), model)
    assert not fit.converged
    assert "'Item 2', 'Item 5' ran away" in fit.notes[0]
    assert np.isfinite(fit.abilities().mean).all()
    assert np.isnan(fit.standard_errors()["Item 2"]).all()
    assert fit.loglik == pytest.approx(fine_loglik(fit), abs=0.02)


@pytest.mark.filterwarnings("ignore::imvlib.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(12))
def test_small_samples_give_finite_fits_in_nested_order(seed):
    data = simulated(40, [3] * 5, seed)
    fits = {model: fit_scale(data, model) for model in POLYTOMOUS}
    assert all(np.isfinite(fit.abilities().sd).all() for fit in fits.values())
    assert all(fit.converged or "No maximum" in repr(fit) for fit in fits.values())
    if (data.counts > 0).all():
        nested = [fits[model].loglik for model in ("rsm", "pcm", "gpcm", "nominal")]
        assert nested == sorted(nested)


@pytest.mark.parametrize("model", POLYTOMOUS)
def test_a_fit_survives_mirt_form_and_pickling(model, real):
    fit = fit_scale(real["science"], model)
    itemtype, table = fit.items["Work"].mirt_itemtype, fit.to_mirt()
    copies = [
        Scale.from_mirt(form, itemtype, categories=[1, 2, 3, 4])
        for form in (table, table.to_frame(), table.to_frame().set_index("Item"))
    ]
    for copy in [*copies, pickle.loads(pickle.dumps(fit))]:
        assert_allclose(copy.abilities(real["science"]).mean, fit.abilities().mean)


def test_mirts_rasch_form_needs_its_variance(real):
    # Item 2 of LSAT7, as R mirt 1.46.1 gives it for itemtype = "Rasch".
    row = {"Item.2": {"a1": 1, "d": 0.7909, "g": 0, "u": 1}}
    theirs = Scale.from_mirt(row, "Rasch", variance=1.0219).items["Item.2"]
    assert_allclose(
        theirs.parameters, fit_scale(real["lsat7"], "1pl").items["Item.2"].parameters, atol=3e-3
    )
    with pytest.raises(ValueError, match="variance="):
        Scale.from_mirt(row, "Rasch")


def test_items_with_different_categories_keep_their_columns_in_order():
    rows = {"gap": {"a1": 1, "d1": 1, "d2": -1}, "full": {"a1": 1, "d1": 1, "d2": 0, "d3": -1}}
    scale = Scale.from_mirt(rows, "graded", {"gap": [1, 3, 4], "full": [1, 2, 3, 4]})
    assert scale.table().columns == ["Item", "a", "b 1|2", "b 2|3", "b 1|3", "b 3|4"]
    with pytest.raises(ValueError, match="'gap' has 3 categories"):
        Scale.from_mirt(rows, "graded", [1, 2, 3, 4])
    with pytest.raises(ValueError, match=r"must name each of \['gap', 'full'\]"):
        Scale.from_mirt(rows, "graded", {"gap": [1, 3, 4]})


def test_the_summary_has_formula_criteria_and_convergence(real):
    fit = fit_scale(real["lsat7"], "2pl")
    assert (fit.aic, fit.bic) == pytest.approx((5337.61, 5386.69), abs=0.02)
    assert all(word in repr(fit) for word in [TwoPL.formula, "AIC", "BIC", "Converged"])
    assert len(fit.plot().axes) == 5


@pytest.mark.parametrize(
    ("data", "model", "message"),
    [
        ([[0, 1, 1], [1, 0, 1], [1, 1, 1]], "grm", "differ on 'Item 3'"),
        (simulated(50, [2, 2]), "grm", "at least 3 items.*'Item 1', 'Item 2'"),
        (simulated(50, [2]), "pcm", "at least 2 items"),
        (simulated(50, [1, 2, 1]), "2pl", "more on 'Item 2'"),
        (simulated(500, [1, 3, 3]), "rsm", "only two categories on 'Item 1'"),
        (
            Responses(
                ["a", "b", "c"], [[0, 0, -1], [1, 1, -1], [-1, -1, 0], [-1, -1, 1]], ["0", "1"]
            ),
            "grm",
            "Nobody answered 'c' along with",
        ),
        (simulated(50, [2] * 3), "rasch", "model must be one of.*'rasch'"),
    ],
)
def test_what_cannot_be_fitted_is_named(data, model, message):
    with pytest.raises(ValueError, match=message):
        fit_scale(data, model)

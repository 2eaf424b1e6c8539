"""Groups, guessing, two traits and scores, beside the values from R in tests/reference."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from imvlib import Model, Scale, datasets, fit_item, fit_scale, read_responses

FOLDER = Path(__file__).parents[1] / "reference"
CASES = {
    f"{file}-{name}": case
    for file in ["groups", "guessing", "two_traits", "scores", "adaptive"]
    for name, case in json.loads((FOLDER / f"{file}.json").read_text()).items()
}
KNOWN_ABILITIES = json.loads((FOLDER / "known_abilities.json").read_text())
# The 3PL has no maximum on sat12, in R or here: Item.12's slope runs away.
pytestmark = pytest.mark.filterwarnings("ignore:3pl.*'Item.12' ran away")


def responses(about):
    if "file" in about:
        return read_responses(FOLDER / about["file"])
    data = datasets.load(about["dataset"], items=about["items"], group=about["group"], reverse=[])
    data = data.reverse(about["reverse"] or None)
    keep = (data.codes >= 0).all(axis=1) | (not about["complete"])
    if about["group"]:
        codes = np.array([{"male": "1", "female": "2"}.get(label, "") for label in data.group])
        keep &= np.isin(codes, about.get("only_group", ["1", "2"]))
        for label in "12" if "per_group" in about else "":
            keep[np.flatnonzero(keep & (codes == label))[about["per_group"] :]] = False
        data = replace(data, group=codes.tolist())
    if "scramble" in about:
        options = np.take_along_axis(np.transpose(about["scramble"]) - 1, data.codes, axis=0)
        data = replace(data, codes=np.where(data.codes < 0, -1, options))
    return data.select(people=keep)


def right_or_wrong(about):
    if "highest" in about:
        return read_responses(responses(about).codes.clip(max=about["highest"]))
    if about["dataset"] != "sat12":
        return responses(about)
    data = datasets.load("sat12", key=datasets.SAT12_KEY).select(about["items"])
    return replace(data, codes=data.codes.clip(0)) if about["omitted"] == "wrong" else data


def fitted(case):
    data = (right_or_wrong if case["family"] == "3pl" else responses)(case["data"])
    fixed = {name: case["parameters"][name] for name in case.get("fixed", [])}
    traits = case.get("traits")
    model = Model(
        case["family"],
        groups="groups" in case,
        free=case.get("free", ()),
        fixed=Scale.from_mirt(fixed, "graded", data.categories) if fixed else None,
        traits=dict(zip("AB", traits, strict=True)) if isinstance(traits, list) else traits,
        style=case.get("style"),
    )
    return fit_scale(data, model)


@pytest.mark.parametrize("name", CASES)
def test_fits_and_scores_match_r(name):
    case = CASES[name]
    fit = fitted(case)
    assert fit.n_parameters == case["n_parameters"]
    assert fit.loglik == pytest.approx(case["loglik"], abs=0.05)
    scores = fit.abilities()
    assert_allclose(scores.mean[:10], case["scores"]["theta"], 0, 0.005)
    assert_allclose(scores.sd[:10], case["scores"]["se"], 0, 0.005)
    for label, theirs in case.get("groups", {"all": case}).items():
        group = fit.groups[label]
        assert_allclose([group.mean, group.sd], [theirs["mean"], theirs["sd"]], 0, 0.005)
        assert group.correlation == pytest.approx(theirs["correlation"] or 0, abs=0.005)
        for item, expected in theirs["probabilities"].items() if fit.converged else ():
            assert_allclose(group.items[item].probabilities(theirs["theta"]), expected, 0, 0.003)


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith("scores")])
def test_wle_sum_scores_and_reliability_match_r(name):
    case = CASES[name]
    fit = fitted(case)
    wle, table, reliability = fit.abilities(method="wle"), fit.sum_scores(), case["reliability"]
    assert_allclose(wle.mean[:10], case["wle"]["theta"], 0, 0.005)
    assert_allclose(wle.sd[:10], case["wle"]["from_information"], 0, 0.005)
    assert table.score.tolist() == case["sum_scores"]["score"]
    assert_allclose(table.mean, case["sum_scores"]["mean"], 0, 0.005)
    assert_allclose(table.sd, case["sum_scores"]["sd"], 0, 0.005)
    assert fit.reliability().value == pytest.approx(reliability["empirical"], abs=0.001)
    assert fit.reliability().alpha == pytest.approx(reliability["alpha"], abs=1e-6)
    if exact := reliability["all_patterns"]:
        assert Scale(fit.items).reliability().value == pytest.approx(exact, abs=0.005)


@pytest.mark.parametrize("name", KNOWN_ABILITIES)
def test_the_3pl_with_known_abilities_matches_r(name):
    case = KNOWN_ABILITIES[name]
    x, rest = np.hsplit(right_or_wrong(case["data"]).codes, [len(case["abc"])])
    theta = (rest.sum(axis=1) - case["centre"]) / case["spread"]
    fits = [fit_item(column, theta, "3pl") for column in x.T]
    assert sum(fit.loglik for fit in fits) == pytest.approx(case["loglik"], abs=0.005)
    assert_allclose([fit.item.parameters for fit in fits], case["abc"], 0, 0.002)


@pytest.mark.parametrize(
    "name",
    ["groups-bfi_fixed", "groups-spi_fixed", "guessing-lsat7", "guessing-sat12_omitted_wrong"],
)
def test_standard_errors_match_r(name):
    errors, theirs = fitted(CASES[name]).standard_errors(), CASES[name]["standard_errors"]
    for item in CASES[name]["data"]["items"]:
        assert errors[item][0] == pytest.approx(dict(theirs[item]).get("a1", 0), rel=0.03)
    if "fixed" in name:
        mean, variance = theirs["GroupPars"].values()
        assert_allclose(errors["Group all"], [mean, variance / 2 / CASES[name]["sd"]], 0.03)

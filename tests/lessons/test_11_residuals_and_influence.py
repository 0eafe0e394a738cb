import pytest
import statsmodels.api as sm


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("h", "hat_matrix_diag"),
        ("r", "resid_studentized_internal"),
        ("t", "resid_studentized_external"),
        ("shift", "dfbeta"),
        ("dfbetas", "dfbetas"),
    ],
)
def test_the_closed_forms_match_statsmodels(variables, ours, theirs):
    expected = sm.OLS(variables["y"], variables["X"]).fit().get_influence()
    assert variables[ours] == pytest.approx(getattr(expected, theirs))


def test_cooks_distance_and_the_outlier_test_match_statsmodels(variables):
    expected = sm.OLS(variables["y"], variables["X"]).fit()
    assert variables["cooks"] == pytest.approx(expected.get_influence().cooks_distance[0])
    assert variables["p_value"] == pytest.approx(expected.outlier_test()[:, 1].min())

import pandas as pd
import pytest

from fairfold.files import DATA
from fairfold_generator import boards


def test_the_two_feature_board_has_its_stated_ceiling_and_baseline():
    ads = boards.two_feature_board(size=400_000)
    rule = boards.fraud_rule(ads["discount"], ads["account_age_days"])
    assert (rule == ads["is_fraud"]).mean() == pytest.approx(0.948, abs=0.002)
    assert 1 - ads["is_fraud"].mean() == pytest.approx(0.7865, abs=0.003)


@pytest.mark.parametrize(("size", "share", "frauds"), [(1200, 1 / 6, 200), (120, 0.05, 6)])
def test_the_full_board_has_exactly_its_share_of_fraud(size, share, frauds):
    ads = boards.full_board(3, size, share)
    assert (len(ads), ads["is_fraud"].sum()) == (size, frauds)


def test_fraud_is_cheap_and_young():
    means = boards.full_board(size=100_000).groupby("is_fraud").mean(numeric_only=True)
    assert means.loc[1, "price"] / means.loc[0, "price"] == pytest.approx(0.45, abs=0.02)
    assert means["account_age_days"].tolist() == pytest.approx([400, 140], rel=0.03)


def test_the_shipped_board_is_the_default_one():
    pd.testing.assert_frame_equal(pd.read_csv(DATA / "phone_board.csv"), boards.full_board())


@pytest.mark.parametrize(("name", "shape"), [("grunfeld.csv", (220, 5)), ("co2.csv", (2225, 2))])
def test_the_real_tables_are_whole(name, shape):
    assert pd.read_csv(DATA / name).dropna().shape == shape

import json
import os
import subprocess
import sys

import pytest
from sklearn.linear_model import Ridge

import fairfold
from tests.compare.samples import plain_table, quick
from tests.runner.cluster import dask_cluster

MARKUP = "<img src=x onerror=alert(1)>[/red]:cat:$x^$"


def run(*arguments, **environment):
    command = [sys.executable, "-m", "fairfold_grader", "compare", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=600, env=os.environ | environment
    )


@pytest.fixture(scope="module")
def csv(tmp_path_factory):
    path = tmp_path_factory.mktemp("compare") / "table.csv"
    plain_table(60).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def expected(csv):
    return fairfold.compare(csv, "y", drop=["b", "c"]).to_dict()


def assert_same(printed, expected):
    record = json.loads(printed.stdout)
    for key in [
        "rows",
        "task",
        "metric",
        "verdict",
        "recommended",
        "holdout",
        "warnings",
        "features",
        "margins",
    ]:
        assert record[key] == expected[key]


def test_json_is_all_that_is_printed_and_jobs_change_nothing(csv, expected, tmp_path):
    report = tmp_path / "new" / "report.html"
    printed = run(
        csv, "--drop", "b", "c", "--target", "Y", "--json", "--jobs", 2, "--report", report
    )
    assert_same(printed, expected)
    assert expected["features"] == ["a"]
    assert set(expected["holdout"]) == {"model", "baseline", "low", "high"}
    assert "Predicting y" in report.read_text(encoding="utf-8")


def test_a_dask_scheduler_does_the_fits_and_changes_nothing(csv, expected, tmp_path):
    from distributed import Client

    with dask_cluster(tmp_path, workers=2) as cluster:
        options = ["--drop", "b", "--drop", "c", "--json", "--scheduler", cluster.address]
        printed = run(csv, "--target", "y", *options)
        with Client(cluster.address, set_as_default=False) as client:
            done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert_same(printed, expected)
    assert sum(done.values()) >= 20


def test_the_terminal_shows_the_users_text_as_text_in_any_encoding(tmp_path):
    table = plain_table(60).rename(columns={"y": MARKUP}).assign(**{"\x1b[2Jé": 1})
    table.to_parquet(tmp_path / "t.parquet")
    printed = run(tmp_path / "t.parquet", "--target", MARKUP, PYTHONIOENCODING="ascii")
    assert MARKUP in printed.stdout and "95% interval" in " ".join(printed.stdout.split())
    assert "\x1b[2J" not in printed.stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "yy"], "Did you mean 'y'"),
        (["--target", "y", "stray"], "Unexpected 'stray'"),
        (["--target", "y", "--report", "table.csv"], "ends in .html"),
    ],
)
def test_a_mistake_gets_one_line(csv, options, message):
    printed = run(csv, *options)
    assert (printed.returncode, printed.stdout) == (1, "")
    assert message in printed.stderr and printed.stderr.count("\n") == 1


def test_the_report_is_self_contained_and_keeps_text_as_text(chromium, tmp_path):
    table = plain_table().rename(columns={"y": MARKUP}).assign(**{MARKUP + "2": 1})
    result = quick(table, MARKUP, models={"$x^$<b>": Ridge()})
    result.save_report(tmp_path / "report.html")
    page, requested = chromium.new_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    assert page.inner_text("h2") == f"Predicting {MARKUP}"
    assert (page.locator("img").count(), page.locator("b").count()) == (1, 0)
    assert page.evaluate("document.images[0].naturalWidth") > 1000
    assert [url for url in requested if not url.startswith("data:")] == [page.url]
    assert "<html" not in result._repr_html_() and "ff-compare" in result._repr_html_()

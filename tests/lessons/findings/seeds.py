"""A finding must hold on at least 8 of 10 seeds other than the shipped one."""

OTHER_SEEDS = range(101, 111)


def assert_findings_hold(findings_of):
    """`findings_of(seed)` returns {sentence: whether it holds}."""
    runs = [findings_of(seed) for seed in OTHER_SEEDS]
    counts = {finding: sum(bool(run[finding]) for run in runs) for finding in runs[0]}
    assert counts
    rare = {finding: count for finding, count in counts.items() if count < 8}
    assert not rare, f"held on too few of 10 seeds: {rare}"

from tests.chaos.runner import run_chaos


def test_a_short_chaos_run_loses_nothing(tmp_path):
    result = run_chaos(tmp_path, table_count=10, fault_count=15, seed=358, blackouts=False)

    assert result.violations == []
    assert result.statistics["faults"] == 15 and result.statistics["  during faults"] > 0
    assert result.statistics["actions on sockets"] > 0


def test_the_checks_detect_a_commit_that_loses_moves(tmp_path):
    result = run_chaos(tmp_path, table_count=4, fault_count=0, break_commit=True)

    assert any("an acknowledged action is not in the record" in violation for violation in result.violations)

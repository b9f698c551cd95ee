from scenarios.analysis import measuring
from scenarios.evaluation.jobs import open_workers
from tests.tiny_runs import tiny_run


def test_a_report_has_the_very_score_that_was_printed(tmp_path):
    run = tiny_run(tmp_path)
    with open_workers(1) as pool:
        findings = measuring.measure_run(run, pool, measuring.Effort(1, 1, 1))
    assert findings.scores["ship"].summary() == run.result["scores"]["ship"]

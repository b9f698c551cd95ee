import scenarios
from scenarios.analysis import measuring
from scenarios.play.jobs import open_workers
from scenarios.play.lineups import lineup
from tests.tiny_runs import tiny_run
from viewer.reports.headlines import headlines


def test_a_report_has_the_very_score_that_was_printed(tmp_path):
    run = tiny_run(tmp_path)
    with open_workers(1) as pool:
        findings = measuring.measure_run(run, pool, measuring.EpisodeBudget(1, 1, 1))
    assert findings.scores["ship"].summary() == run.result["scores"]["ship"]


def test_teammates_are_also_scored_side_by_side(tmp_path, monkeypatch):
    monkeypatch.setattr(measuring, "ALONE", measuring.EpisodeBudget(1, 1, 1))
    squad = {"world.roles.guards.team": "animals", "roles.guards.controller": "action-rules", "world.ticks": 100}
    run = tiny_run(tmp_path, "arena-solo", squad, generations=0)
    findings = measuring.measure(run, workers=1)
    ((_, found),) = findings.runs()
    team = scenarios.evaluate(lineup(run), run.champion("guards").genes, found.scores["guards"].seeds, role="guards")
    assert found.together["guards"].fitnesses.tolist() == team[0].tolist() != found.scores["guards"].fitnesses.tolist()
    scores = [each.text for each in headlines(findings) if each.tag == "score"]
    assert len(scores) == 2 and all("against" not in text and "teammates" in text for text in scores)

"""`evolution.order`, with an evaluator that keeps one brood back for as long as the run can do without it."""

from concurrent.futures import Future

import pytest

import scenarios
from gridvision import GridvisionError

SMALL = {"world.ticks": 20, "evolution.population": 8, "evolution.brood": 2, "evolution.in_flight": 6}


class Dawdler:
    """Never finishes the sixth job."""

    def __init__(self, workers):
        self.workers, self.jobs = 2, 0

    def submit(self, job):
        self.jobs += 1
        future = Future()
        if self.jobs != 6:
            future.set_result(job.run())
        return future

    def close(self):
        pass


class Stuck(Exception):
    pass


@pytest.fixture(autouse=True)
def dawdling(monkeypatch):
    def give_up(*_):
        raise Stuck

    monkeypatch.setattr("scenarios.play.jobs.Threads", Dawdler)
    monkeypatch.setattr("scenarios.play.jobs.wait", give_up)


@pytest.mark.parametrize("algorithm", ["queue", "tournament"])
def test_order_of_arrival_never_waits_for_a_late_brood(algorithm, tmp_path):
    settings = SMALL | {"evolution.order": "arrival", "evolution.algorithm": algorithm}
    assert scenarios.evolve("xpilot", tmp_path, generations=5, settings=settings).result["generation"] == 5


def test_order_of_birth_waits_for_it(tmp_path):
    with pytest.raises(Stuck):
        scenarios.evolve("xpilot", tmp_path, generations=5, settings=SMALL)


@pytest.mark.parametrize(
    ("settings", "why"),
    [({"evolution.algorithm": "generational"}, "waits for every score"), ({"evolution.in_flight": 3}, "to 4 or more")],
)
def test_order_of_arrival_is_refused_where_it_cannot_help(settings, why):
    with pytest.raises(GridvisionError, match=f"evolution.order: .*{why}"):
        scenarios.load_scenario("xpilot", SMALL | {"evolution.order": "arrival"} | settings)

import pytest

from scenarios.analysis import measuring


@pytest.fixture(scope="module", autouse=True)
def few_games():
    with pytest.MonkeyPatch.context() as patch:
        for budget in ("ALONE", "TOGETHER"):
            patch.setattr(measuring, budget, measuring.EpisodeBudget(1, 2, 2, final=20, table=12))
        yield

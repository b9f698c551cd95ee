from types import SimpleNamespace

import pygame
import pytest

import scenarios
from tests.person import FRAME, Person


@pytest.fixture
def person(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(pygame, "Clock", lambda: SimpleNamespace(tick=lambda rate: 1000 * FRAME))
    monkeypatch.chdir(tmp_path)
    return Person(monkeypatch)


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    settings = {"evolution.population": 6, "world.ticks": 10}
    folder = tmp_path_factory.mktemp("runs") / "run"
    return scenarios.evolve("xpilot-generational", folder, seed=1, generations=3, settings=settings, workers=1)

"""An outside optimiser: DEAP's CMA-ES tunes reflex.py, with gridvision only playing the games."""

from pathlib import Path

import numpy as np
from deap import base, cma

import scenarios


class Fitness(base.Fitness):
    weights = (1.0,)


class Individual(list):
    def __init__(self, genes):
        super().__init__(genes)
        self.fitness = Fitness()


scenario = scenarios.load_scenario(Path(__file__).with_name("reflex.toml"))
size = scenario.controllers["shooter"].genome.size
np.random.seed(1)  # DEAP's CMA-ES draws from NumPy's global generator
strategy = cma.Strategy(centroid=np.zeros(size), sigma=0.5, lambda_=24)

for generation in range(15):
    population = strategy.generate(Individual)
    seeds = range(4 * generation, 4 * generation + 4)  # new games each generation, and the same for everybody
    scores = scenarios.evaluate(scenario, population, seeds).mean(axis=1)
    for individual, score in zip(population, scores, strict=True):
        individual.fitness.values = (score,)
    strategy.update(population)
    print(f"generation {generation}: mean fitness {scores.mean():.1f}")

agent = scenarios.Agent.of(scenario, "shooter", strategy.centroid)
agent.save("cma-es.json")
print(f"kills on fresh seeds: {scenarios.score(agent, episodes=50).summary()['kills']:.2f}")

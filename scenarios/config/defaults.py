"""How a world of one's own evolves when nothing else is said. The figures were measured on several unlike games."""

from gridvision import World
from scenarios.config.documents import Table

CONTROLLER = "network"
DECISIONS = 18_000_000  # that a run may take, so that it lasts about as long in any game
POPULATION, GENERATIONS = 96, 150
FEWEST, MOST_TRIALS = 40, 12  # of members and of generations; and of trials


def default_evolution(world: World) -> Table:
    """A small game gets more trials. A large one gets fewer members and generations. Rivals need several trials."""
    each_tick = sum(len(world.bodies_of(role)) / world.spec_of(role).interval for role in world.roles)
    episodes = DECISIONS / (each_tick * world.ticks * len(world.map_names) * len(world.roles))  # of a role on a map
    trials = min(max(round(episodes / (POPULATION * GENERATIONS)), 4 if len(world.roles) > 1 else 1), MOST_TRIALS)
    population = min(max(2 * round(episodes / (trials * GENERATIONS) / 2), FEWEST), POPULATION)
    generations = min(max(round(episodes / (trials * population)), FEWEST), GENERATIONS)
    return {
        "algorithm": "es",
        "population": population,
        "generations": generations,
        "trials": trials,
        "step": 0.2,
        "learning_rate": 2.0,
        "weight_decay": 0.02,
        "opponents": "hall-of-fame",
        "brood": 24,
    }

"""A game as the learner of time_to_skill.py meets it: with the programmed parts of the `network` controller."""

import numpy as np
from gymnasium import spaces

import gridvision as gv
from controllers.network import kernel as network
from controllers.network.design import Network
from gridvision.physics.state import MAX_ACTIONS
from scenarios.config.scenario import Scenario
from scenarios.envs.observations import Observer
from scenarios.envs.parallel import ParallelEnv
from scenarios.envs.vector import GymVectorEnv

# An observation begins with these: whether the body decides now, the share of the game's time that has passed, and the
# action of the untrained network. Then come the arrows, each forward and to the right; the numbers; and the rays.
DECIDES, ELAPSED, FORWARD, STRAFE, TURN, SHOOT, ARROWS = range(7)
MOTION, FOE = (ARROWS + 2 * network.ARROWS.index(name) for name in ("own_motion", "foe"))
STEADINESS = 0.1  # added to the forward motion, so that a slow body does not spin
GLANCE = 8.0  # degrees by which the learner can turn off the programmed aim
USUAL_TICKS = 300  # of a game in the dungeon


class NetworkSenses(Observer):
    """Runs an untrained network at each decision, and shows all that its layers are given, in the body's frame.

    The rays are shown in so many sectors, each with the nearness of a wall and of each of the world's own kinds.
    """

    def __init__(self, model: ParallelEnv, sectors: int) -> None:
        match, (role,) = model.scenario.match, model.roles
        spec = match.spec(role)
        super().__init__(match, spec, "retina")
        design = Network(hidden=0, places=match.seats[role].design.places)
        controller, wiring, action_layout = design.build(spec), design.wiring(spec), match.levels.schema.action
        params = controller.params(np.zeros(controller.genome.size))[0]
        n_arrows, n_numbers, n_kinds = len(wiring.arrows), len(wiring.numbers), len(gv.Kind)
        self.push = ARROWS + 2 * n_arrows  # the untrained network's, which is the last of the arrows
        first_number = self.push + 2
        first_ray, own_size = first_number + n_numbers, controller.memory
        max_ticks, turn_scale = match.world.max_ticks(), model.turn_scale
        self.size = first_ray + sectors * (1 + len(spec.kinds))
        self.memory = own_size + gv.floats_in(action_layout)

        @gv.kernel
        def sense(view, memory, seen):
            body = view.bodies[view.eye.body]
            if not body.thinks:
                return
            body.moved_x, body.moved_y = body.x - body.decided_x, body.y - body.decided_y  # as the engine is about to
            own = memory[MAX_ACTIONS : MAX_ACTIONS + own_size]
            action = gv.as_records(memory[MAX_ACTIONS + own_size :], action_layout)[0]
            network.act(params, own, view, action)
            seen[DECIDES], seen[ELAPSED] = 1.0, view.status.tick / max_ticks
            seen[FORWARD], seen[STRAFE] = action.forward, action.strafe
            seen[TURN], seen[SHOOT] = action.turn / turn_scale, action.shoot
            state = gv.as_records(own, network.STATE)[0]
            for index in range(n_arrows + 1):
                arrow = (state.arrows[index] if index < n_arrows else state.push) * state.percept.ahead.conjugate()
                seen[ARROWS + 2 * index], seen[ARROWS + 2 * index + 1] = arrow.real, arrow.imag
            for index in range(n_numbers):
                seen[first_number + index] = own[network.STATE_SIZE + index]
            kinds, distances = gv.retina(view)
            for ray in range(len(kinds) if sectors else 0):
                if kinds[ray] == gv.Kind.OBSTACLE.value or kinds[ray] >= n_kinds:
                    sector = int((gv.bearing(view, ray) / 360 + 1) * sectors + 0.5) % sectors
                    at = first_ray + max(kinds[ray] - n_kinds + 1, 0) * sectors + sector
                    seen[at] = max(seen[at], 2 / (1 + distances[ray]))

        self._sense = sense

    @property
    def kernel(self):
        return self._sense

    def space(self) -> spaces.Box:
        return spaces.Box(-np.inf, np.inf, (self.size,), np.float64)

    def blank(self, count: int) -> np.ndarray:
        return np.zeros((count, self.size))


class Task:
    """Makes vector environments of a scenario's evolving role, and turns a learner's choices into their actions."""

    def __init__(self, scenario: Scenario, sectors: int, residual: bool) -> None:
        """A `residual` choice is added to what the untrained network does, which is where evolution starts."""
        (self.role,), self.residual = scenario.evolving, residual
        self.world, self.spec = scenario.world, scenario.world.spec_of(self.role)
        self._model = ParallelEnv(scenario, (self.role,), "retina", None)
        self.senses = NetworkSenses(self._model, sectors)
        self.choices = spaces.Box(-1, 1, (4 if self.spec.armed else 2,), np.float32)

    def environment(self, games: int, episodes_per_level: int) -> GymVectorEnv:
        return GymVectorEnv(self._model, games, self.senses, workers=1, episodes_per_level=episodes_per_level)

    def actions(self, seen: np.ndarray, choices: np.ndarray) -> np.ndarray:
        """A choice is a push, forward and to the right. With a weapon, it is also a glance and whether to shoot.

        The body aims at the foe that it tracks as the untrained network does. Otherwise it faces the way that it moves,
        since to face its push would turn the noise of exploration into a cost.
        """
        motion, foe, innate = (seen[:, at] + 1j * seen[:, at + 1] for at in (MOTION, FOE, self.senses.push))
        push, actions = choices[:, 0] + 1j * choices[:, 1] + self.residual * innate, np.zeros((len(choices), 4))
        push /= np.maximum(np.abs(push), 1)
        turn = np.angle(motion + STEADINESS, deg=True)
        if self.spec.armed:
            turn = np.where(foe != 0, seen[:, TURN] * self._model.turn_scale + GLANCE * choices[:, 2], turn)
            actions[:, 3] = choices[:, 3] + self.residual * seen[:, SHOOT]
        turn = turn.clip(-self.spec.max_turn, self.spec.max_turn)
        push = push * np.exp(-1j * np.radians(turn))
        actions[:, 0], actions[:, 1], actions[:, 2] = push.real, push.imag, turn / self._model.turn_scale
        return actions

    def deferred(self, infos: dict, ended: np.ndarray) -> np.ndarray:
        """What is not yet charged of the cost of turning. It is nothing when a game begins, and when it ends.

        That cost is for a mean over the game, which swings widely at first. This spreads it evenly instead.
        """
        if not (cost := getattr(self.world, "turn_cost", 0)):
            return np.zeros(len(ended))
        return cost * infos[f"{self.role}_turning"] * np.maximum(1 - infos["ticks"] / USUAL_TICKS, 0) * ~ended

    def play(self, policy, envs: GymVectorEnv, seeds: np.ndarray) -> dict[str, np.ndarray]:
        """Return the fitness, and any `win_rate`, of a game for each seed. `policy(seen)` returns actions."""
        seen, _ = envs.reset(seed=seeds.tolist())
        playing, results = np.ones(envs.num_envs, bool), {}
        while playing.any():
            actions, deciding = np.zeros(envs.action_space.shape), playing & (seen[:, DECIDES] > 0)
            if deciding.any():
                actions[deciding] = policy(seen[deciding])
            seen, _, terminated, truncated, infos = envs.step(actions)
            ended = playing & (terminated | truncated)
            for name in {"fitness", "win_rate"} & infos.keys():
                results.setdefault(name, np.zeros(envs.num_envs))[ended] = infos[name][ended]
            playing &= ~ended
        return {name: values[:: envs.num_bodies] for name, values in results.items()}

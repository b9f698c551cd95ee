import math

import numpy as np
import pytest

from controllers.cyclic.design import Cyclic
from gridvision import Kind, bearing, grey, retina
from gridvision.worlds import Arena, Room, Xpilot
from tests.staging import action_of, arena, decisions, open_map, random_map, start
from tests.twins import turn_between


def share(gene, choices):
    """Which of some equal parts of -1 to 1 a gene lies in."""
    return int(np.clip((gene + 1) / 2 * choices, 0, choices - 1))


class SlowProgram:
    """Interprets the genes themselves, and reads from a fully drawn frame."""

    def __init__(self, genes, width):
        self.program = genes.reshape(-1, width).tolist()
        self.at, self.stored = 0, None

    def act(self, game, body):
        count, read = len(self.program), self.read_square if game.world.spec().picture else self.read_arc
        self.visited, self.gaze = [], 0
        self.frame = None
        while self.at not in self.visited:
            self.visited.append(self.at)
            first, *genes = self.program[self.at]
            if first > -0.8:
                value, threshold = read(game, body, *genes), genes[3]
                jumps = value >= threshold if threshold >= 0 else value <= abs(threshold)
                self.at = (self.at + (int((first + 0.8) / 1.8 * count) if jumps else 1)) % count
                continue
            self.stored = genes
            if first < -0.9:
                break
            self.at = (self.at + 1) % count
        self.at = (self.at + 1) % count
        if self.stored is None:
            return 0, 0, 0, 0
        forward, strafe, turn, shoot = map(math.tanh, self.stored[:4])
        return forward, strafe, turn_between(0, self.gaze + 10 * turn), float(shoot > 0)

    def read_square(self, game, body, a, b, c, threshold, channel=1):
        if self.frame is None:
            self.frame = [*np.moveaxis(game.picture(body), -1, 0), game.picture(body, colour=False)]
        size = int(2 + 20 * (1 + math.tanh(a)))
        x = math.floor(160 + 155 * math.tanh(b) ** 11 - size / 2)
        y = math.floor(120 + 120 * math.tanh(c) ** 11 - size / 2)
        return self.frame[share(channel, 4)][max(y, 0) : y + size, max(x, 0) : x + size].mean() / 255

    def read_arc(self, game, body, a, b, c, threshold):
        view, found = game.view(body), []
        width, centre = 360 * (1 + math.tanh(a)) / 2, 180 * math.tanh(b) ** 3
        for ray, (kind, distance) in enumerate(zip(*retina(view), strict=True)):
            if kind == 1 + share(c, 5) and (off := abs(turn_between(centre, bearing(view, ray)))) <= width / 2:
                found.append((distance, off, bearing(view, ray)))
        if not found:
            return 0
        distance, _, toward = min(found)
        self.gaze = toward if threshold > 0 else self.gaze
        return 1 - distance / (2 * game.world.sight)


@pytest.mark.parametrize(
    ("world", "design", "games"),
    [
        pytest.param(Room(), Cyclic(), 12, id="picture"),
        pytest.param(Room(), Cyclic(colour=True, instructions=20), 8, id="colour"),
        pytest.param(Arena(n_animals=2), Cyclic(), 6, id="octagon"),
        pytest.param(Arena(n_animals=1, sight=2), Cyclic(instructions=7), 3, id="short", marks=pytest.mark.kernels),
        pytest.param(Room(), Cyclic(instructions=1), 5, id="one instruction"),
        pytest.param(Xpilot(), Cyclic(instructions=20), 5, id="rays"),
    ],
)
def test_programs_run_as_an_obvious_interpreter_runs_them(world, design, games):
    rng, controller = np.random.default_rng(games), design.build(world.spec())
    for seed in range(games):
        genes = rng.uniform(-1, 1, controller.genome.size) * (1 + seed % 3)  # mutation takes genes beyond ±1
        game, twins = start(world, random_map(rng, 8, 7, 0.06), controller, genes, seed), {}
        for body in decisions(game, 16):
            if game.facts.get("lives"):
                break
            twin = twins.setdefault(body, SlowProgram(genes, design.width))
            assert action_of(game, body) == pytest.approx(twin.act(game, body), abs=1e-6)
            assert [number for number, _ in game.mind(body)[-1].steps] == twin.visited


def strong(forward):
    return [-0.95, math.atanh(forward), 0, 0, -1]


def weak(forward):
    return [-0.85, math.atanh(forward), 0, 0, -1]


def jump(ahead, of, taken=True):
    """No value is below 0, and none reaches 2."""
    return [(ahead + 0.5) / of * 1.8 - 0.8, 0, 0, 0, 0 if taken else 2]


@pytest.fixture(params=[Room(), Arena(n_animals=1, sight=2)], ids=["picture", "ring"])
def forwards(request):
    """Runs a program, and gives the forward speed that it chose in each of its first frames."""

    def play(program, frames):
        controller = Cyclic(instructions=len(program)).build(request.param.spec())
        game = start(request.param, open_map(5, 5), controller, np.ravel(program))
        return [round(action_of(game, 0)[0], 6) for body in decisions(game, 2 * frames) if body == 0][:frames]

    return play


@pytest.mark.kernels
class TestThePapersCases:
    def test_a_strong_action_ends_the_frame_and_the_next_resumes_after_it(self, forwards):
        assert forwards([strong(0.1), strong(0.2), strong(0.3)], 4) == [0.1, 0.2, 0.3, 0.1]

    def test_a_strong_action_overrules_a_weak_one_before_it(self, forwards):
        assert forwards([weak(0.1), strong(0.2)], 2) == [0.2, 0.2]

    def test_a_jump_is_taken_only_if_its_test_holds(self, forwards):
        assert forwards([jump(2, of=3), strong(0.1), strong(0.2)], 2) == [0.2, 0.2]
        assert forwards([jump(2, of=3, taken=False), strong(0.1), strong(0.2)], 2) == [0.1, 0.2]

    def test_a_revisited_jump_repeats_the_last_frames_action(self, forwards):
        assert forwards([strong(0.1), jump(0, of=3), strong(0.2)], 4) == [0.1, 0.1, 0.2, 0.1]

    def test_a_revisited_weak_action_is_carried_out(self, forwards):
        assert forwards([strong(0.1), weak(0.2), jump(3, of=4), strong(0.3)], 2) == [0.1, 0.2]

    def test_the_next_frame_resumes_after_the_revisited_instruction(self, forwards):
        assert forwards([jump(2, of=4), strong(0.1), jump(2, of=4), strong(0.2)], 2) == [0, 0.1]

    def test_a_program_of_jumps_alone_stands_still(self, forwards):
        assert forwards([jump(1, of=3), jump(2, of=3, taken=False), jump(2, of=3)], 3) == [0, 0, 0]

    @pytest.mark.parametrize(("gene", "forward"), [(-0.9001, 0.5), (-0.9, 0.1), (-0.8, 0.1)])
    def test_both_bounds_belong_to_the_weak_action(self, forwards, gene, forward):
        assert forwards([[gene, *strong(0.5)[1:]], jump(0, of=3, taken=False), strong(0.1)], 1) == [forward]
        assert forwards([[gene, *strong(0.5)[1:]]], 1) == [0.5]


@pytest.mark.parametrize(("threshold", "turn"), [(0.5, 90), (0.99, 90), (-0.5, 0)])
def test_a_test_for_presence_that_finds_something_turns_the_gaze_to_it(threshold, turn):
    anywhere_a_foe = [jump(1, of=2)[0], 20, 0, (Kind.FOE - 0.5) / 2.5 - 1, threshold]
    controller = Cyclic(instructions=2).build(Arena().spec())
    game = arena("a . . . . . . . . . . . V", controller, np.ravel([anywhere_a_foe, strong(0.5)]))
    game.step(advance=False)
    assert action_of(game, 0)[2] == turn
    assert game.mind(0)[0].arcs == [pytest.approx((0, 360, 1 - 12 / 24))]


def test_the_mind_shows_each_square_as_it_was_read():
    controller = Cyclic(instructions=2).build(Room().spec())
    game = start(Room(), open_map(5, 5), controller, np.ravel([jump(1, of=2), strong(0.5)]))
    game.step(advance=False)
    blocks, steps = game.mind(0)
    assert blocks.blocks == [(149, 109, 22, 22, grey(game.view(0), 149, 109, 22, 22))]
    assert "22×22 at (149, 109)" in steps.steps[0][1]


def test_the_papers_genome_is_455_reals():
    assert str(Cyclic().build(Room().spec()).genome) == "455 reals"


def test_a_section_is_a_run_of_jumps_and_the_action_that_ends_it():
    genes = np.ravel([jump(1, of=5), jump(1, of=5), weak(0), strong(0), jump(1, of=5)])
    assert Cyclic(instructions=5).build(Room().spec()).sections(genes).tolist() == [0] * 15 + [1] * 5 + [2] * 5

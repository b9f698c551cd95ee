"""What a decision costs in exported C and Python, over the recorded steps of real episodes.

Casting rays and drawing frames are the game's work, and are not counted. Summing a frame's pixels is counted.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from machine import describe

import scenarios

# A preset, a role and its settings. Where no champion is bundled, the genes are random.
CASES = {
    "action rules, arena": ("arena", "animals", {}),
    "cyclic, picture": ("room", "shooter", {}),
    "cyclic, colour": ("room", "shooter", {"roles.shooter.colour": True}),
    "cyclic, retina": ("arena-cyclic", "animals", {}),
    "Elman, picture": ("room-elman", "shooter", {}),
    "Elman, retina": ("arena", "animals", {"roles.animals.controller": "elman"}),
    "perceptron, Xpilot": ("xpilot", "ship", {}),
}

# Each timer borrows the self-test's reader, and prints the seconds for a decision in the best of its passes.
# An agent that reads a picture sums real pixels, and is then given the recorded mean, to keep to its real path.
C_TIMER = r"""
#include <time.h>
#define main selftest
#include "selftest.c"
#undef main

static volatile double sink;

#ifdef BLOCKS
unsigned char pixels[3 * AGENT_WIDTH * AGENT_HEIGHT];
static int reads;

static double summed(const void *frame, agent_block block) {
    sink = agent_frame_mean(pixels, block);
    return ((const Step *)frame)->means[reads++];
}
#endif

int main(void) {
    static Step steps[STEPS];
    double best = HUGE_VAL;
    agent_state state;
    openVectors("vectors.txt");
    for (long at = 0; at < STEPS; at++) readStep(&steps[at]);
    for (int pass = 0; pass < 20; pass++) {
        clock_t began = clock();
        for (Step *step = steps; step < steps + STEPS; step++) {
#ifdef BLOCKS
            step->senses.picture = summed;
            reads = 0;
#endif
            if (step->newborn) agent_reset(&state);
            require(same(agent_act(&state, &step->senses), step->wanted), "an action differs");
        }
        best = fmin(best, (double)(clock() - began) / CLOCKS_PER_SEC / STEPS);
    }
    printf("%g\n", best);
    return 0;
}
"""

PYTHON_TIMER = """
import time, agent, selftest

def summing(senses, pixels):
    mean = agent.frame(pixels)
    return agent.Senses(lambda block: (mean(block), senses.picture(block))[1])

steps, player, times = selftest.read_vectors(), agent.Agent(), []
pixels = hasattr(agent, "frame") and bytes(agent.WIDTH * agent.HEIGHT * agent.BYTES_PER_PIXEL)
for _ in range(2):
    began = time.process_time()
    for newborn, senses, wanted in steps:
        if newborn:
            player.reset()
        assert player.act(summing(senses, pixels) if pixels else senses) == wanted
    times.append((time.process_time() - began) / len(steps))
print(min(times))
"""


def agent_for(preset: str, role: str, settings: dict[str, object]) -> tuple[scenarios.Agent, str]:
    if not settings and f"{preset}/{role}" in scenarios.bundled_agents():
        return scenarios.load_agent(f"{preset}/{role}"), "champion"
    scenario = scenarios.load_scenario(preset, settings)
    genes = np.random.default_rng(0).uniform(-1, 1, scenario.controllers[role].genome.size)
    return scenarios.Agent.of(scenario, role, genes), "random"


def output_of(folder: Path, *command: str) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def seconds_in_c(folder: Path, compiler: str) -> float:
    (folder / "timer.c").write_text(C_TIMER, encoding="utf-8")
    output_of(folder, compiler, "-std=c99", "-O2", "timer.c", "-o", "timer", "-lm")
    return float(output_of(folder, str(folder / "timer")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000, help="recorded steps for each agent")
    steps = parser.parse_args().steps
    compiler = shutil.which(os.environ.get("CC", "cc"))
    if compiler is None:
        sys.exit("No C compiler was found. Name one in the environment variable CC.")
    print(f"{describe()}, {output_of(Path(), compiler, '--version').splitlines()[0]} at -O2")
    print(f"{'microseconds a decision':24}{'genes':>10}{'C':>10}{'Python':>10}{'Python / C':>12}")
    for label, case in CASES.items():
        agent, genes = agent_for(*case)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for language in ("c", "python"):
                scenarios.export(agent, language, folder, steps=steps)
            c = seconds_in_c(folder, compiler)
            python = float(output_of(folder, sys.executable, "-S", "-c", PYTHON_TIMER))
        print(f"{label:24}{genes:>10}{1e6 * c:10.2f}{1e6 * python:10.1f}{python / c:12.0f}", flush=True)


if __name__ == "__main__":
    main()

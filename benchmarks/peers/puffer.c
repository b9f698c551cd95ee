/* A timing loop round one of PufferLib's C environments. puffer.py builds it, with SNAKE or TARGET defined. */
#include <stdlib.h>
#include <string.h>

#ifdef SNAKE /* its default size: 256 snakes that each see 11 x 11 cells */
#include "ocean/snake/snake.h"
enum { COPIES = 1, AGENTS = 256, INPUTS = 121, HEADS = 1, OUTPUTS = 4 };
static int choices[] = {4};
static CSnake games[COPIES];

static void open_game(CSnake *game) {
    *game = (CSnake){.num_snakes = AGENTS, .width = 640, .height = 360, .max_snake_length = 1024, .food = 4096,
                     .vision = 5, .window = 11, .obs_size = INPUTS, .leave_corpse_on_death = 1};
    init_csnake(game);
}
#else
#include "ocean/target/target.h"
enum { COPIES = 32, AGENTS = 8, GOALS = 4, INPUTS = 2 * (AGENTS + GOALS) + 4, HEADS = 2, OUTPUTS = 9 + 5 };
static int choices[] = {9, 5};
static Target games[COPIES];

static void open_game(Target *game) {
    *game = (Target){.width = 1080, .height = 720, .num_agents = AGENTS, .num_goals = GOALS};
    init(game);
}
#endif
#include "extensions/puffernet.h"

#define PUBLIC __attribute__((visibility("default")))
enum { ALL = COPIES * AGENTS, HIDDEN = 10, STEPS = 200 };

static __typeof__(*games->observations) observations[ALL * INPUTS];
static int actions[ALL * HEADS], drawn[STEPS][ALL * HEADS];
static float rewards[ALL], first[HIDDEN * INPUTS], second[OUTPUTS * HIDDEN], biases[HIDDEN + OUTPUTS];
static unsigned char terminals[ALL];

PUBLIC void prepare(void) {
    for (int copy = 0; copy < COPIES; copy++) {
        open_game(&games[copy]);
        games[copy].observations = observations + copy * AGENTS * INPUTS;
        games[copy].actions = actions + copy * AGENTS * HEADS;
        games[copy].rewards = rewards + copy * AGENTS;
        games[copy].terminals = terminals + copy * AGENTS;
        c_reset(&games[copy]);
    }
    for (int step = 0; step < STEPS; step++)
        for (int at = 0; at < ALL * HEADS; at++) drawn[step][at] = rand() % choices[at % HEADS];
    for (int at = 0; at < HIDDEN * INPUTS; at++) first[at] = 2.0f * rand() / RAND_MAX - 1;
    for (int at = 0; at < OUTPUTS * HIDDEN; at++) second[at] = 2.0f * rand() / RAND_MAX - 1;
}

static void think(void) {
    static float inputs[ALL * INPUTS], hidden[ALL * HIDDEN], outputs[ALL * OUTPUTS];
    for (int at = 0; at < ALL * INPUTS; at++) inputs[at] = observations[at];
    _linear(inputs, first, biases, hidden, ALL, INPUTS, HIDDEN);
    _relu(hidden, hidden, ALL * HIDDEN);
    _linear(hidden, second, biases + HIDDEN, outputs, ALL, HIDDEN, OUTPUTS);
    _argmax_multidiscrete(outputs, actions, ALL, choices, HEADS);
}

/* Return the agent-steps that were played, by the network or at random. */
PUBLIC int burst(int network) {
    for (int step = 0; step < STEPS; step++) {
        if (network) think();
        else memcpy(actions, drawn[step], sizeof actions);
        for (int copy = 0; copy < COPIES; copy++) c_step(&games[copy]);
    }
    return STEPS * ALL;
}

/* Replay scenes.txt through the exported C. benchmarks/exported.py describes the file and the result. */
#include <stdio.h>
#include <time.h>

#include "agent.h"

typedef struct {
    bool newborn;
    agent_level level;
    agent_thing *body;
    double decided_x, decided_y;
    double *wanted; /* the action, the kinds and the distances */
} Scene;

static FILE *file;

static double number(void) {
    double value;
    if (fscanf(file, "%lf", &value) != 1) exit(EXIT_FAILURE);
    return value;
}

static double seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void read_thing(agent_thing *thing) {
    thing->x = number(), thing->y = number(), thing->vx = number(), thing->vy = number();
    thing->heading = number(), thing->radius = number(), thing->kind = (int)number(), thing->team = (int)number();
    thing->energy = 100 * number();
#ifdef GOAL
    thing->is_goal =
#endif
    number();
}

static void read_scene(Scene *scene, int rays) {
    scene->newborn = number();
    int body = (int)number();
    scene->level.n_things = (int)number();
    scene->decided_x = number(), scene->decided_y = number();
    scene->level.things = calloc(scene->level.n_things, sizeof(agent_thing));
    for (int at = 0; at < scene->level.n_things; at++) read_thing(&scene->level.things[at]);
    scene->body = &scene->level.things[body];
    scene->wanted = calloc(4 + 2 * rays, sizeof(double));
    for (int at = 0; at < 4 + 2 * rays; at++) scene->wanted[at] = number();
}

static int count_wrong_actions(Scene *scenes, int count) {
    static agent_state state;
    int wrong = 0;
    for (Scene *scene = scenes; scene < scenes + count; scene++) {
        if (scene->newborn) agent_reset(&state);
#ifdef MOVED
        scene->body->decided_x = scene->decided_x, scene->body->decided_y = scene->decided_y;
#endif
#ifdef REACTS
        scene->body->in_sight = 1000000;
#endif
        agent_action action = agent_think(&state, &scene->level, scene->body);
        const double *wanted = scene->wanted;
        wrong += action.forward != wanted[0] || action.strafe != wanted[1] || action.turn != wanted[2] || action.shoot != wanted[3];
    }
    return wrong;
}

int main(int argc, char **argv) {
    if (argc < 2 || !(file = fopen("scenes.txt", "r"))) return EXIT_FAILURE;
    int width = (int)number(), height = (int)number(), rays = (int)number(), count = (int)number(), wrong_rays = 0;
    bool *walls = calloc(width * height, sizeof *walls);
    for (int at = 0; at < width * height; at++) walls[at] = number();
    Scene *scenes = calloc(count, sizeof *scenes);
    for (Scene *scene = scenes; scene < scenes + count; scene++) {
        scene->level = (agent_level){.width = width, .height = height, .walls = walls};
        read_scene(scene, rays);
#ifdef RAYS
        agent_senses senses;
        agent_sense(&scene->level, scene->body, &senses);
        for (int ray = 0; ray < rays; ray++) {
            wrong_rays += senses.kinds[ray] != scene->wanted[4 + ray] || senses.distances[ray] != scene->wanted[4 + rays + ray];
        }
#endif
    }
    int wrong_actions = count_wrong_actions(scenes, count);
    double began = seconds(), decisions = 0;
    do {
        if (count_wrong_actions(scenes, count) != wrong_actions) return EXIT_FAILURE;
        decisions += count;
    } while (seconds() - began < atof(argv[1]));
    printf("%d %d %g\n", wrong_rays, wrong_actions, (seconds() - began) / decisions);
    return EXIT_SUCCESS;
}

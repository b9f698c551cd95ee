/* The room's rules as a Quake II game library, in the engine's units: y is north, and yaw is anticlockwise.
 *
 * The engine moves both bodies and traces the bolts. The library is also preloaded, so that it stands in for the call
 * that shows a frame. There it sends the frame to yamagi.py, and waits for the next orders. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "interface.h"

enum { WIDTH = 320, HEIGHT = 240, FRAMES_A_SECOND = 40, TOP_SPEED = 300 };
enum { FULL_ENERGY = 25, SHOT_ENERGY = 5, BOLT_STEP = 1000 / FRAMES_A_SECOND, MAX_BOLTS = 64 };
enum { WORLD, SHOOTER, ENEMY, N_ENTITIES };
enum { WARM_UP = 5 }; /* server frames in which the client settles, before the first frame is sent */

/* The messages, which yamagi.py packs and unpacks. All their numbers are doubles. */
typedef struct { double x, y, yaw; } Pose;
typedef struct { double forward, right, turn; } Steps;
typedef struct { double recharge, shot_gap, respawn_delay; Pose shooter, enemy; } Setup;
typedef struct { Steps shooter; double shoot; Steps enemy; Pose respawn; } Orders;
typedef struct { double kills, ready, vx, vy; Pose shooter, enemy; } Report;

typedef struct { Vector place, step; int flying; } Bolt;

static Engine engine;
static Entity entities[N_ENTITIES], *mover;
static Client client;
static Motion enemy_motion;
static Bolt bolts[MAX_BOLTS];

static Setup setup;
static Orders sent, arrived; /* the server gets the player's command a frame after it is sent */
static double energy = FULL_ENERGY;
static int kills, cooldown, frames_dead, server_frames, entered;

/* The pipes are the standard input and output. When their other end has gone, so does the engine. */

static FILE *orders_pipe, *frames_pipe;

/* Before the engine starts, take them from it. What it prints goes with its errors. */
__attribute__((constructor)) static void take_pipes(void) {
    orders_pipe = fdopen(dup(STDIN_FILENO), "r");
    frames_pipe = fdopen(dup(STDOUT_FILENO), "w");
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IOLBF, 0);
}

static void send_bytes(const void *bytes, size_t size) {
    if (fwrite(bytes, size, 1, frames_pipe) != 1 || fflush(frames_pipe)) _exit(0);
}

static void receive_bytes(void *bytes, size_t size) {
    if (fread(bytes, size, 1, orders_pipe) != 1) _exit(0);
}

/* A single player needs no socket, so nothing in this process gets one. */
int socket(int domain, int type, int protocol) {
    (void)domain, (void)type, (void)protocol;
    errno = EACCES;
    return -1;
}

/* Bodies. */

static short packed_angle(double degrees) { return (short)lround(remainder(degrees, 360) * 65536 / 360); }

static void follow(Entity *body, const Motion *motion) {
    for (int axis = 0; axis < 3; axis++) body->place[axis] = motion->place[axis] / 8.0f;
    engine.link(body);
}

static void spawn(Entity *body, Motion *motion, Pose pose) {
    *motion = (Motion){.place = {8 * pose.x, 8 * pose.y, 8 * 24 + 1}, .gravity = 800};
    memcpy(body->low, (Vector){-16, -16, -24}, sizeof(Vector));
    memcpy(body->high, (Vector){16, 16, 32}, sizeof(Vector));
    body->angles[YAW] = pose.yaw;
    body->in_use = 1, body->solidity = SOLID_BOX, body->flags = 0, body->event = TELEPORTED;
    follow(body, motion);
    memcpy(body->last_place, body->place, sizeof(Vector));
}

static Trace trace_mover(float *start, float *low, float *high, float *end) {
    return engine.trace(start, low, high, end, mover, BLOCKS_BODIES);
}

static void walk(Entity *body, Motion *motion, Command command) {
    Move move = {.motion = *motion, .command = command, .trace = trace_mover, .contents_at = engine.contents_at};
    mover = body;
    engine.move(&move);
    *motion = move.motion;
    body->angles[YAW] = move.angles[YAW];
    follow(body, motion);
}

static void move_enemy(void) {
    Entity *enemy = &entities[ENEMY];
    Steps steps = arrived.enemy;
    Pose at = arrived.respawn;
    float *shooter = entities[SHOOTER].place;
    if (enemy->solidity) {
        Command command = {.milliseconds = 1000 / FRAMES_A_SECOND};
        command.angles[YAW] = packed_angle(enemy->angles[YAW] + steps.turn);
        command.forward = lround(TOP_SPEED * steps.forward), command.right = lround(TOP_SPEED * steps.right);
        walk(enemy, &enemy_motion, command);
    } else if (++frames_dead >= setup.respawn_delay && fmax(fabs(at.x - shooter[0]), fabs(at.y - shooter[1])) > 33) {
        spawn(enemy, &enemy_motion, at);
    }
}

/* The weapon. */

static int is_ready(void) { return cooldown == 0 && energy >= SHOT_ENERGY; }

static Trace trace_bolt(float *start, float *end) {
    Vector point = {0};
    return engine.trace(start, point, point, end, &entities[SHOOTER], BLOCKS_BODIES);
}

static void launch(void) {
    static int next;
    float *from = entities[SHOOTER].place, yaw = entities[SHOOTER].angles[YAW] * M_PI / 180, x = cosf(yaw), y = sinf(yaw);
    Vector muzzle = {from[0] + 24 * x + 8 * y, from[1] + 24 * y - 8 * x, from[2] + client.eye[2] - 8};
    Bolt *bolt = &bolts[next++ % MAX_BOLTS];
    *bolt = (Bolt){.step = {BOLT_STEP * x, BOLT_STEP * y, 0}, .flying = 1};
    memcpy(bolt->place, trace_bolt(from, muzzle).end, sizeof(Vector)); /* short of a wall or a body in the way */
}

static void use_weapon(int trigger) {
    if (trigger && is_ready()) {
        energy -= SHOT_ENERGY, cooldown = setup.shot_gap;
        launch();
    } else {
        energy = fmin(energy + setup.recharge, FULL_ENERGY);
    }
    if (cooldown) cooldown--;
}

static void fly(Bolt *bolt) {
    Entity *enemy = &entities[ENEMY];
    Vector end = {bolt->place[0] + bolt->step[0], bolt->place[1] + bolt->step[1], bolt->place[2]};
    Trace trace = trace_bolt(bolt->place, end);
    memcpy(bolt->place, end, sizeof(Vector));
    bolt->flying = trace.fraction == 1 && !trace.starts_solid;
    if (trace.met == enemy) {
        kills++, frames_dead = 0;
        enemy->solidity = NOT_SOLID, enemy->flags = HIDDEN;
        engine.link(enemy);
    }
}

/* What the server calls. */

static void load_map(void) {
    receive_bytes(&setup, sizeof setup);
    engine.configure(MAX_CLIENTS_SLOT, "1");
    engine.configure(LIGHT_STYLE_SLOT, "m");
    entities[WORLD] = (Entity){.model = {1}, .in_use = 1, .solidity = SOLID_WORLD};
    entities[SHOOTER] = (Entity){.number = SHOOTER, .client = &client};
    entities[ENEMY] = (Entity){.number = ENEMY, .model = {engine.model_number("models/enemy.md2")}, .look = FULL_BRIGHT};
    spawn(&entities[ENEMY], &enemy_motion, setup.enemy);
}

static void enter(void) {
    client = (Client){.eye = {0, 0, 22}, .field_of_view = 90};
    spawn(&entities[SHOOTER], &client.motion, setup.shooter);
    client.motion.added_angles[YAW] = packed_angle(setup.shooter.yaw);
    engine.console("+forward; +moveright; +right\n"); /* held for good: each frame sets their speeds */
    entered = 1;
}

/* Forty times a second, with the player's command. */
static void think(Entity *shooter, Command *command) {
    walk(shooter, &client.motion, *command);
    use_weapon(command->buttons & FIRE);
    move_enemy();
    for (Bolt *bolt = bolts; bolt < bolts + MAX_BOLTS; bolt++)
        if (bolt->flying) fly(bolt);
}

/* Ten times a second, before the server tells the client where everything is. */
static void run_frame(void) {
    for (Entity *body = entities; body < entities + N_ENTITIES; body++)
        memcpy(body->last_place, body->place, sizeof(Vector));
    server_frames += entered;
}

static void stop(void) { exit(1); } /* the server has given up, and the client would wait in its menu */
static void ignore(void) {}
static int admit(void) { return 1; }

Game *GetGameAPI(Engine *given) {
    static Game game = {
        .version = 3, .start = ignore, .stop = stop, .load_map = load_map, .saving = {ignore, ignore, ignore, ignore},
        .connect = admit, .enter = enter, .chatter = {ignore, ignore, ignore}, .think = think, .run_frame = run_frame,
        .server_command = ignore,
        .entities = entities, .entity_size = sizeof(Entity), .n_entities = N_ENTITIES, .max_entities = N_ENTITIES,
    };
    engine = *given;
    return &game;
}

/* Lockstep. */

static Pose pose_of(Entity *body) { return (Pose){body->place[0], body->place[1], body->angles[YAW]}; }

static void send_frame(void) {
    enum { GL_BGRA = 0x80E1, GL_UNSIGNED_BYTE = 0x1401 };
    static uint8_t pixels[HEIGHT][WIDTH][4];
    void *(*find)(const char *) = dlsym(RTLD_DEFAULT, "SDL_GL_GetProcAddress");
    void (*read_pixels)(int, int, int, int, int, int, void *) = find("glReadPixels");
    short *velocity = client.motion.velocity;
    Report report = {
        kills, is_ready(), velocity[0] / 8.0, velocity[1] / 8.0, pose_of(&entities[SHOOTER]), pose_of(&entities[ENEMY]),
    };
    read_pixels(0, 0, WIDTH, HEIGHT, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    send_bytes(&report, sizeof report);
    send_bytes(pixels, sizeof pixels);
}

static void press_keys(Steps steps, int shoot) {
    char text[200];
    snprintf(text, sizeof text, "cl_forwardspeed %ld; cl_sidespeed %ld; cl_yawspeed %f; %cattack\n",
             lround(TOP_SPEED * steps.forward), lround(TOP_SPEED * steps.right), -FRAMES_A_SECOND * steps.turn,
             shoot ? '+' : '-');
    engine.console(text);
}

void SDL_GL_SwapWindow(void *window) {
    (void)window;
    if (server_frames >= WARM_UP) {
        send_frame();
        arrived = sent;
        receive_bytes(&sent, sizeof sent);
        press_keys(sent.shooter, sent.shoot > 0);
    }
    usleep(1000); /* the client reads no keys unless a millisecond of real time has passed */
}

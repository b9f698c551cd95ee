/* What the engine and a game library hand each other. Only the fields that we use have names of their own. */

#include <stdint.h>

typedef float Vector[3];
typedef struct Entity Entity;

typedef struct {
    int kind;
    short place[3], velocity[3]; /* in eighths of a unit */
    uint8_t flags, timer;
    short gravity, added_angles[3];
} Motion;

typedef struct {
    uint8_t milliseconds, buttons;
    short angles[3], forward, right, up; /* a whole turn is 65536 */
    uint8_t unused[2];
} Command;

typedef struct {
    int all_solid, starts_solid;
    float fraction;
    Vector end;
    char plane[20];
    void *surface;
    int contents;
    Entity *met;
} Trace;

typedef struct {
    Motion motion;
    Command command;
    int snap, n_touched;
    Entity *touched[32];
    Vector angles;
    float eye_height;
    Vector low, high;
    Entity *ground;
    int water[2];
    Trace (*trace)(float *start, float *low, float *high, float *end);
    int (*contents_at)(float *place);
} Move;

typedef struct {
    Motion motion;
    Vector angles, eye, unused_vectors[3];
    int gun[2];
    float tint[4], field_of_view;
    int flags;
    short statistics[32];
    int ping;
} Client;

struct Entity {
    int number;
    Vector place, angles, last_place;
    int model[4], frame, skin, effects, look, packed_box, sound, event;
    Client *client;
    int in_use, n_links;
    void *links[2];
    int visibility[20], flags;
    Vector low, high, bounds[3];
    int solidity, mask;
    Entity *owner;
};

typedef struct {
    void *unused_0[6];
    void (*configure)(int slot, const char *text);
    void *unused_7;
    int (*model_number)(const char *name);
    void *unused_9[3];
    Trace (*trace)(float *start, float *low, float *high, float *end, Entity *ignored, int mask);
    int (*contents_at)(float *place);
    void *unused_14[4];
    void (*link)(Entity *entity);
    void *unused_19[2];
    void (*move)(Move *move);
    void *unused_22[20];
    void (*console)(const char *text);
    void *unused_43;
} Engine;

typedef struct {
    int version;
    void (*start)(void), (*stop)(void), (*load_map)(void), (*saving[4])(void);
    int (*connect)(void);
    void (*enter)(void), (*chatter[3])(void);
    void (*think)(Entity *player, Command *command);
    void (*run_frame)(void), (*server_command)(void);
    Entity *entities;
    int entity_size, n_entities, max_entities;
} Game;

enum { YAW = 1, FIRE = 1, HIDDEN = 1, FULL_BRIGHT = 8, TELEPORTED = 7, BLOCKS_BODIES = 0x2010003 };
enum { NOT_SOLID = 0, SOLID_BOX = 2, SOLID_WORLD = 3 };
enum { MAX_CLIENTS_SLOT = 30, LIGHT_STYLE_SLOT = 800 };

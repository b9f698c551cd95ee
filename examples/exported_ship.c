/* The game of exported_ship.py, in C: a ship crosses a round pond to a buoy.
 *
 *     gridvision export xpilot/ship --to c --out ship --name ship
 *     cc -std=c99 -O2 -I ship exported_ship.c -o pond -lm && ./pond
 */
#include <stdio.h>

#include "ship.h"

static const double POND = 25, THRUST = 0.05, BUOY_X = 9, BUOY_Y = -12; /* in cells and ticks; y grows southward */
static const double DEGREE = 3.141592653589793 / 180;

static double to_shore(double x, double y, double angle) {
    double along = x * cos(angle * DEGREE) + y * sin(angle * DEGREE);
    return sqrt(along * along + POND * POND - x * x - y * y) - along;
}

int main(void) {
    double x = 0, y = 0, vx = 0, vy = 0, heading = 0;
    ship_state pilot;
    ship_reset(&pilot);
    for (int tick = 0; tick < 400; tick++) {
        double dx = BUOY_X - x, dy = BUOY_Y - y;
        if (hypot(dx, dy) < 2 || hypot(x, y) >= POND) {
            printf("%s after %d ticks\n", hypot(dx, dy) < 2 ? "reached the buoy" : "ran aground", tick);
            return 0;
        }
        ship_senses senses = {
            .heading = heading,
            .speed_ahead = vx * cos(heading * DEGREE) + vy * sin(heading * DEGREE),
            .speed_right = vy * cos(heading * DEGREE) - vx * sin(heading * DEGREE),
            .has_goal = true,
            .goal_bearing = atan2(dy, dx) / DEGREE - heading,
            .goal_distance = hypot(dx, dy),
        };
        for (int ray = 0; ray < SHIP_RAYS; ray++) {
            double distance = to_shore(x, y, ship_angles[ray]);
            senses.kinds[ray] = distance <= SHIP_SIGHT ? SHIP_OBSTACLE : SHIP_EMPTY;
            senses.distances[ray] = distance <= SHIP_SIGHT ? distance : SHIP_FAR;
        }
        ship_action action = ship_act(&pilot, &senses);
        heading += action.turn;
        vx += THRUST * action.forward * cos(heading * DEGREE);
        vy += THRUST * action.forward * sin(heading * DEGREE);
        x += vx;
        y += vy;
    }
    puts("ran out of time");
    return 0;
}

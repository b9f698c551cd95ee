// Programmed players, which measure the difficulties and play behind the title. Each acts on what it saw 0.2 s ago.

const DELAY = Math.round(0.2 * TICKS_PER_SECOND);
const LEAD = 0.25;  // the share of a guard's motion that it allows for
const TREMBLE = 4;  // degrees by which its aim may be off
const REVERSING = 0.02;  // the chance on each tick that it starts to circle the other way

// Where a style goes next.
const anywhere = (floor, random) => pick(floor.open, random);
const nearest = (floor, point) => least(floor.open, (cell) => gap(cell, point));
const corner = (floor, random) => nearest(floor, { x: pick([0, floor.width], random), y: pick([0, floor.height], random) });
const leftWall = (floor) => nearest(floor, { x: 0, y: floor.height / 2 });

// One with a `range` circles a guard at that distance. One that `stays` keeps to its first goal.
const STYLES = {
    // These follow gridvision's stand-ins, and see as far as a guard does.
    "explorer": { goal: anywhere, sight: kit.SIGHT, range: 0.75 * kit.SIGHT },
    "camper": { goal: corner, sight: kit.SIGHT, stays: true },
    "kiter": { goal: anywhere, sight: kit.SIGHT, range: 0.95 * kit.SIGHT },
    "rusher": { goal: anywhere, sight: kit.SIGHT, range: 0.15 * kit.SIGHT },
    "hider": { goal: corner, sight: kit.SIGHT, stays: true, flees: true, unarmed: true },
    // These see across the whole screen, as a person does.
    "wanderer": { goal: anywhere, sight: Infinity },
    "wall camper": { goal: leftWall, sight: Infinity, stays: true },
    "corner hider": { goal: corner, sight: Infinity, stays: true, unarmed: true },
};

function toward(from, to) {
    const length = Math.max(gap(from, to), 1);
    return { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
}

class StandIn {
    glimpses = Array(DELAY).fill(null);
    circling = 1;
    goal = null;
    steps = null;  // from each cell to the goal

    constructor(style, random = Math.random) {
        Object.assign(this, { style: STYLES[style], random });
    }

    orders(game) {
        const { style, random } = this, { floor, player } = game, foe = this.glimpse(game);
        if (!this.goal || (!style.stays && gap(player, this.goal) < 1)) this.headFor(floor, style.goal(floor, random));
        if (foe && style.flees && floor.isClear(foe, this.goal)) this.headFor(floor, this.refuge(floor, player, foe));
        const push = foe && style.range ? this.circle(floor, player, foe) : this.travel(floor, player);
        if (!foe || style.unarmed) return { push, heading: headingOf({ x: player.vx, y: player.vy }), shoot: false };
        const ticks = LEAD * (DELAY + gap(player, foe));
        const heading = headingTo(player, { x: foe.x + ticks * foe.vx, y: foe.y + ticks * foe.vy });
        return { push, heading: heading + TREMBLE * (2 * random() - 1), shoot: true };
    }

    /** Look for the nearest guard, and return the one that was seen a while ago, or null. */
    glimpse({ floor, player, guards }) {
        const inSight = guards.filter(({ body }) => gap(player, body) <= this.style.sight && floor.isClear(player, body));
        const foe = least(inSight, ({ body }) => gap(player, body))?.body;
        this.glimpses.push(foe ? { x: foe.x, y: foe.y, vx: foe.vx, vy: foe.vy } : null);
        return this.glimpses.shift();
    }

    headFor(floor, goal) {
        Object.assign(this, { goal, steps: floor.stepsFrom(goal) });
    }

    /** Of a few cells that the foe cannot see, one that is near, and on the side away from it. */
    refuge(floor, player, foe) {
        const hidden = Array.from({ length: 30 }, () => anywhere(floor, this.random)).filter((cell) => !floor.isClear(foe, cell));
        return least(hidden, (cell) => 1.5 * gap(player, cell) - gap(foe, cell)) ?? this.goal;
    }

    /** Make for the furthest of the route's next cells that is in a straight line. */
    travel(floor, player) {
        let next = floor.openAt(player.x, player.y);
        for (let ahead = 0; ahead < 4 && next !== this.goal; ahead++) {
            const onward = least(next.neighbours, (cell) => this.steps.get(cell));
            if (ahead > 0 && !floor.isClear(player, onward)) break;
            next = onward;
        }
        return toward(player, next);
    }

    circle(floor, player, foe) {
        const way = toward(player, foe), closing = Math.max(-1.5, Math.min(0.3 * (gap(player, foe) - this.style.range), 1.5));
        const isBlocked = !floor.openAt(player.x - 1.5 * this.circling * way.y, player.y + 1.5 * this.circling * way.x);
        if (isBlocked || this.random() < REVERSING) this.circling = -this.circling;
        return toward({ x: 0, y: 0 }, { x: closing * way.x - this.circling * way.y, y: closing * way.y + this.circling * way.x });
    }
}

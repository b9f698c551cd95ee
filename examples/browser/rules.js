// The game itself, which knows nothing of a page. All sight and motion come from the kit in guards.js.

const kit = gridvision.guards;

const TICKS_PER_SECOND = 0.75 * kit.TICKS_PER_SECOND;  // slower than the dungeon, so that a person has time to dodge
const TIME_LIMIT = 120 * TICKS_PER_SECOND;
const HEAD_START = 1.5 * TICKS_PER_SECOND;  // for which the guards wait, while a person finds their ship
const WEAPON = { reload: 6, spread: 3 };  // the player's, in ticks and degrees
const RANGE = kit.SIGHT;  // ticks for which a shot flies, at a cell a tick. So nobody can shoot a guard from beyond its sight
const GUARDS = 0, PLAYER = 1;  // teams
const DEGREES = 180 / Math.PI;

// Easy, Normal and Hard differ only in the guards' handicap.
const SQUAD = { count: 4, guardHealth: kit.HEALTH, playerHealth: 4 };
const DIFFICULTIES = {
    easy: { ...SQUAD, tier: kit.TIER_1 },
    normal: { ...SQUAD, tier: kit.TIER_2 },
    hard: { ...SQUAD, tier: kit.TIER_3 },
    swarm: { count: 50, guardHealth: 1, playerHealth: 12, tier: kit.TIER_1 },
};

const headingOf = ({ x, y }) => DEGREES * Math.atan2(y, x);

/** The heading at which a body's shot passes through a point. A missile leaves from the middle of the body's cell. */
function headingTo(body, { x, y }) {
    return headingOf({ x: x - Math.floor(body.x) - 0.5, y: y - Math.floor(body.y) - 0.5 });
}

/** Where guards start: on the Es in a random order, and then on the cells that are the most steps from the player. */
function posts(floor, player, random) {
    const marked = floor.marked("E").map((cell) => ({ ...cell, rank: random() })).sort((a, b) => a.rank - b.rank);
    return [...marked, ...[...floor.stepsFrom(player).keys()].reverse().filter(({ tile }) => tile === ".")];
}

class Game {
    ticks = 0;
    outcome = null;  // "won", "killed" or "late"

    /**
     * The `pilot` plays the player. On each tick its `orders(game)` returns a `push` with an x and a y, of length 1
     * at most, a `heading` in degrees, and whether to `shoot`.
     */
    constructor({ level, difficulty }, pilot, random = Math.random) {
        const { tier, count, guardHealth, playerHealth } = (this.difficulty = DIFFICULTIES[difficulty]);
        const { width, height, cells } = (this.floor = new Floor(LEVELS[level](random)));
        const walls = cells.map(({ tile }) => tile === "#");
        this.level = new kit.Level({ width, height, walls, seed: Math.floor(random() * 2 ** 32) });
        const enter = ({ x, y }, team, fields) => {
            const body = Object.assign(kit.spawn(x, y, team), { heading: 360 * random() - 180 }, fields);
            this.level.things.push(body);
            return body;
        };
        this.pilot = pilot;
        this.player = enter(pick(this.floor.marked("S"), random), PLAYER, { health: playerHealth, ...WEAPON });
        this.guards = posts(this.floor, this.player, random).slice(0, count).map((post, index) => {
            return { body: enter(post, GUARDS, { health: guardHealth }), mind: new kit.Agent(tier), phase: index % kit.INTERVAL };
        });
    }

    /** The guards that decide on the coming tick. */
    deciding() {
        return this.ticks < HEAD_START ? [] : this.guards.filter(({ phase }) => this.ticks % kit.INTERVAL === phase);
    }

    /** Play one tick. Return the missiles that were fired, as { missile, body }, and that ended, as { missile, victim }. */
    tick() {
        const { level } = this, shots = [], impacts = [];
        const act = (body, action) => {
            if (kit.steer(body, action)) shots.push({ missile: Object.assign(kit.launch(level, body), { ticksLeft: RANGE }), body });
        };
        for (const { body, mind } of this.deciding()) act(body, mind.think(level, body));
        act(this.player, this.obey(this.pilot.orders(this)));
        level.things.push(...shots.map(({ missile }) => missile));
        for (const thing of level.things) {
            if (thing.kind === kit.BODY) {
                kit.move(level, thing);
            } else {
                const victim = level.things[kit.fly(level, thing)];
                if (thing.gone) impacts.push({ missile: thing, victim });
            }
        }
        level.things = level.things.filter((thing) => !thing.gone);
        this.guards = this.guards.filter(({ body }) => !body.gone);
        this.ticks++;
        this.outcome = this.judge();
        return { shots, impacts };
    }

    /** Turn the player at once, as a mouse does, and return the rest of the orders as an action of the kit. */
    obey({ push, heading, shoot }) {
        const x = Math.cos(heading / DEGREES), y = Math.sin(heading / DEGREES);
        this.player.heading = heading;
        return { forward: push.x * x + push.y * y, strafe: push.y * x - push.x * y, turn: 0, shoot: Number(shoot) };
    }

    /** The only way to win is to take down every guard and live, so nothing is gained by waiting for the clock. */
    judge() {
        if (this.player.gone) return "killed";
        if (this.guards.length === 0) return "won";
        return this.ticks >= TIME_LIMIT ? "late" : null;
    }
}

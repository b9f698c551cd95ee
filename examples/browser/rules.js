// The game itself, which knows nothing of a page. All sight and motion come from the kit in sentries.js.

const kit = gridvision.sentries;

// As in enemies/sentries.toml, so that the sentries meet the game in which they evolved.
const TIME_LIMIT = 900, PLAYER_RELOAD = 6;  // ticks
const SENTRIES = 0, PLAYER = 1;  // teams

const DIFFICULTIES = {
    easy: { tier: kit.TIER_1, count: 6, health: 12 },
    normal: { tier: kit.TIER_2, count: 6, health: 12 },
    hard: { tier: kit.TIER_3, count: 6, health: 12 },
    swarm: { tier: kit.TIER_2, count: 50, health: 300 },
};

const CELLS = ROWS.flatMap((row, y) => [...row].map((tile, x) => ({ tile, x: x + 0.5, y: y + 0.5 })));

/** Where bodies may start, in a random order: on a letter, and after those at the two ends of the vault. */
function posts(letter, random) {
    const isAtAnEnd = ({ tile, x }) => tile === "." && Math.min(x, ROWS[0].length - x) < 6;
    const places = CELLS.map((cell) => ({ ...cell, rank: (cell.tile !== letter) + random() }));
    return places.filter((cell) => cell.tile === letter || isAtAnEnd(cell)).sort((a, b) => a.rank - b.rank);
}

class Game {
    ticks = 0;
    outcome = null;  // for the player: "won", "lost" or "drawn"

    /** The `pilot` plays the player. Like a sentry's mind, it has a `think`, and it may have an `interval` of its own. */
    constructor(difficulty, pilot, random = Math.random) {
        const { tier, count, health } = DIFFICULTIES[difficulty];
        const walls = CELLS.map(({ tile }) => tile === "#");
        this.level = new kit.Level({ width: ROWS[0].length, height: ROWS.length, walls });
        const enter = ({ x, y }, team, mind, fullHealth) => {
            const body = Object.assign(kit.spawn(x, y, team), { heading: 360 * random(), health: fullHealth });
            this.level.things.push(body);
            return { body, mind, fullHealth, phase: Math.floor(random() * kit.INTERVAL) };
        };
        this.sentries = posts("E", random).slice(0, count).map((post) => enter(post, SENTRIES, new kit.Agent(tier), kit.HEALTH));
        this.player = enter(posts("S", random)[0], PLAYER, pilot, health);
        this.fighters = [...this.sentries, this.player];
    }

    /** Play one tick. Return the missiles that were fired, as { missile, body }, and that ended, as { missile, victim }. */
    tick() {
        const { level } = this, shots = [], impacts = [];
        const thinking = this.fighters.filter(({ body, mind, phase }) => {
            return !body.gone && (this.ticks + phase) % (mind.interval ?? kit.INTERVAL) === 0;
        });
        for (const { body, mind } of thinking) {
            if (kit.steer(body, mind.think(level, body))) shots.push({ missile: kit.launch(level, body), body });
            if (body.team === PLAYER) body.cooldown = Math.min(body.cooldown, PLAYER_RELOAD);
        }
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
        this.ticks++;
        this.outcome ??= this.judge();
        return { shots, impacts };
    }

    /** When one side is gone or time is up, the side that has kept more of its health wins. */
    judge() {
        const ours = healthShare([this.player]), theirs = healthShare(this.sentries);
        if (ours > 0 && theirs > 0 && this.ticks < TIME_LIMIT) return null;
        return ours > theirs ? "won" : ours < theirs ? "lost" : "drawn";
    }
}

function healthShare(fighters) {
    return fighters.reduce((total, { body }) => total + body.health, 0) / (fighters.length * fighters[0].fullHealth);
}

// Play the game without a window. For each level, style and difficulty, print a line of JSON.
//
//     node headless.mjs --games 20 --seed 1 [--level keep] [--style camper] [--difficulty hard] [--blind]

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { runInThisContext } from "node:vm";

for (const name of ["guards", "floor", "caves", "levels", "rules", "stand-ins"]) {
    runInThisContext(readFileSync(new URL(`${name}.js`, import.meta.url), "utf8"));
}

const someOf = (all) => ({ type: "string", multiple: true, default: all });
const { values: options } = parseArgs({
    options: {
        games: { type: "string", default: "20" },
        seed: { type: "string", default: "1" },
        level: someOf(Object.keys(LEVELS)),
        style: someOf(Object.keys(STYLES)),
        difficulty: someOf(["easy", "normal", "hard"]),
        blind: { type: "boolean", default: false },
    },
});

let state = Number(options.seed) >>> 0;

/** A counter, mixed by the last step of MurmurHash3. */
function random() {
    let bits = (state = (state + 0x9e3779b9) >>> 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** The share of the games that ended in each way, and their mean length. */
function outcomes(choice, style) {
    const games = Number(options.games), totals = { won: 0, killed: 0, late: 0, seconds: 0 };
    for (let played = 0; played < games; played++) {
        const game = new Game(choice, new StandIn(style, random), random);
        for (const { body } of game.guards) body.blind = options.blind;
        while (!game.outcome) game.tick();
        totals[game.outcome]++;
        totals.seconds += game.ticks / TICKS_PER_SECOND;
    }
    return Object.fromEntries(Object.entries(totals).map(([name, total]) => [name, total / games]));
}

for (const level of options.level) {
    for (const style of options.style) {
        for (const difficulty of options.difficulty) {
            console.log(JSON.stringify({ level, style, difficulty, fires: !STYLES[style].unarmed, ...outcomes({ level, difficulty }, style) }));
        }
    }
}

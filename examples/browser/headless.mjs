// Play the game without a window, with an exported agent as the player. Print how often each tier wins, sighted and blind.
//
//     node headless.mjs PATH/agent.mjs GAMES

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";

for (const file of ["sentries.js", "level.js", "rules.js"]) runInThisContext(readFileSync(new URL(file, import.meta.url), "utf8"));
const { Agent } = await import(pathToFileURL(process.argv[2])), games = Number(process.argv[3]);

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

function winRate(difficulty, blind) {
    let wins = 0;
    for (let played = 0; played < games; played++) {
        const game = new Game(difficulty, new Agent(), random);
        for (const { body } of game.sentries) body.blind = blind;
        while (!game.outcome) game.tick();
        wins += { lost: 1, drawn: 0.5, won: 0 }[game.outcome];
    }
    return wins / games;
}

for (const difficulty of ["easy", "normal", "hard"]) console.log(difficulty, String(winRate(difficulty, false)), String(winRate(difficulty, true)));

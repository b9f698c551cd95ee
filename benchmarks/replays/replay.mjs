// Replay scenes.txt through the exported JavaScript. benchmarks/exported.py describes the file and the result.

import { readFileSync } from "node:fs";

import { Agent, Level, Thing } from "./agent.mjs";

const numbers = readFileSync("scenes.txt", "utf8").trim().split(/\s+/).map(Number);
let taken = 0;
const take = (count) => numbers.slice(taken, (taken += count));

function readThing() {
    const [x, y, vx, vy, heading, radius, kind, team, ready, isGoal] = take(10);
    return new Thing({ x, y, vx, vy, heading, radius, kind, team, energy: 100 * ready, isGoal: isGoal === 1 });
}

function readScene() {
    const [newborn, body, count, ...decided] = take(5), things = Array.from({ length: count }, readThing);
    const level = new Level({ width, height, walls, things });
    return { newborn, body: things[body], decided, level, wanted: take(4), kinds: take(rays), distances: take(rays) };
}

function play(isChecked) {
    let wrongRays = 0, wrongActions = 0;
    for (const { newborn, body, decided, level, wanted, kinds, distances } of scenes) {
        if (newborn) player.reset();
        if (body.decidedX !== undefined) [body.decidedX, body.decidedY] = decided;
        if (body.inSight !== undefined) body.inSight = 1000000;
        const { forward, strafe, turn, shoot } = player.think(level, body);
        wrongActions += forward !== wanted[0] || strafe !== wanted[1] || turn !== wanted[2] || shoot !== wanted[3];
        for (let ray = 0; isChecked && ray < rays; ray++) {
            wrongRays += player.senses.kinds[ray] !== kinds[ray] || player.senses.distances[ray] !== distances[ray];
        }
    }
    return [wrongRays, wrongActions];
}

const [width, height, rays, count] = take(4), walls = take(width * height).map(Boolean);
const scenes = Array.from({ length: count }, readScene), player = new Agent();
const clock = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
const wrong = play(true), began = clock();
let decisions = 0;
do {
    play(false);
    decisions += count;
} while (clock() - began < Number(process.argv[2]));
console.log(wrong.join(" "), String((clock() - began) / decisions));

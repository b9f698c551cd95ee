// Generates caves in the manner of gridvision's generated:caves, which the guards met as they evolved.

const ROCK = 0.45, SMOOTHINGS = 4;  // the share of cells that begin as wall; the rounds of a majority vote
const LEAST_FLOOR = 0.5, FEWEST_POSTS = 12;  // a share of all cells; the number of Es
const APART = 14;  // cells in a straight line from S to any E, which is further than a guard can see

/** Return rows of text, in which every open cell can be reached from S. */
function generateCaves(width, height, random) {
    const grid = (valueAt) => Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => valueAt(x, y)));
    const isEdge = (x, y) => x === 0 || y === 0 || x === width - 1 || y === height - 1;
    for (;;) {
        let walls = grid(() => random() < ROCK);
        for (let round = 0; round < SMOOTHINGS; round++) {
            walls = grid((x, y) => isEdge(x, y) || [[0, 0], ...SIDES, ...CORNERS].filter(([dx, dy]) => walls[y + dy][x + dx]).length >= 5);
        }
        const tiles = markStarts(new Floor(grid((x, y) => (walls[y][x] ? "#" : "."))), random);
        if (tiles) return grid((x, y) => tiles[y * width + x]).map((row) => row.join(""));
    }
}

/** Return each cell's tile, with what is cut off from the player walled up; or null if too little is left. */
function markStarts(floor, random) {
    if (floor.open.length === 0) return null;
    const start = pick(floor.open, random), steps = floor.stepsFrom(start), longest = Math.max(...steps.values());
    const tiles = floor.cells.map((cell) => {
        if (!steps.has(cell)) return "#";
        if (cell === start) return "S";
        return steps.get(cell) >= 0.6 * longest && gap(cell, start) > APART ? "E" : ".";
    });
    const hasRoom = steps.size >= LEAST_FLOOR * tiles.length && tiles.filter((tile) => tile === "E").length >= FEWEST_POSTS;
    return hasRoom ? tiles : null;
}

// A level's cells, and the ways between them.

const SIDES = [[1, 0], [0, 1], [-1, 0], [0, -1]], CORNERS = [[1, 1], [-1, 1], [-1, -1], [1, -1]];

const gap = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
const pick = (items, random) => items[Math.floor(random() * items.length)];
const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);

class Floor {
    /** A cell is its `tile`, and the `x` and `y` of its middle. */
    constructor(rows) {
        this.width = rows[0].length;
        this.height = rows.length;
        this.cells = rows.flatMap((row, y) => [...row].map((tile, x) => ({ tile, x: x + 0.5, y: y + 0.5 })));
        this.open = this.cells.filter(({ tile }) => tile !== "#");
        for (const cell of this.open) {
            cell.neighbours = SIDES.map(([dx, dy]) => this.openAt(cell.x + dx, cell.y + dy)).filter(Boolean);
        }
    }

    /** The cell that holds a point, unless that is in a wall or outside. */
    openAt(x, y) {
        const cell = x >= 0 && x < this.width ? this.cells[Math.floor(y) * this.width + Math.floor(x)] : undefined;
        return cell?.tile === "#" ? undefined : cell;
    }

    marked(letter) {
        return this.open.filter(({ tile }) => tile === letter);
    }

    /** Map each cell that can be reached from a point to the length of the way, nearest first. */
    stepsFrom({ x, y }) {
        const steps = new Map([[this.openAt(x, y), 0]]);
        for (const [cell, count] of steps) {
            for (const next of cell.neighbours) if (!steps.has(next)) steps.set(next, count + 1);
        }
        return steps;
    }

    /** Whether no wall lies between two points. */
    isClear(from, to) {
        const strides = Math.ceil(2 * gap(from, to));
        for (let stride = 1; stride < strides; stride++) {
            const share = stride / strides;
            if (!this.openAt(from.x + share * (to.x - from.x), from.y + share * (to.y - from.y))) return false;
        }
        return true;
    }
}

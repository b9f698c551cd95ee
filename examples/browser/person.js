// The keyboard and the mouse, as a mind like any other.

const WAYS = {
    KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0],
    ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0],
};

class Person {
    interval = 1;
    held = new Set();  // the codes of keys, and "Mouse"
    hasClicked = false;  // since the last tick, so that a quick click is not missed
    aim = { x: ROWS[0].length / 2, y: 0 };  // in cells

    constructor(canvas) {
        const point = (event) => {
            const box = canvas.getBoundingClientRect(), cell = box.width / ROWS[0].length;
            this.aim = { x: (event.clientX - box.left) / cell, y: (event.clientY - box.top) / cell };
        };
        addEventListener("pointermove", point);
        canvas.addEventListener("pointerdown", (event) => {
            point(event);
            this.held.add("Mouse");
            this.hasClicked = true;
        });
        addEventListener("pointerup", () => this.held.delete("Mouse"));
        addEventListener("keydown", (event) => this.held.add(event.code));
        addEventListener("keyup", (event) => this.held.delete(event.code));
        addEventListener("blur", () => this.held.clear());
    }

    think(level, body) {
        // A missile leaves from the middle of the body's cell.
        const angle = Math.atan2(this.aim.y - Math.floor(body.y) - 0.5, this.aim.x - Math.floor(body.x) - 0.5);
        const ways = [...this.held].map((code) => WAYS[code] ?? [0, 0]);
        const [x, y] = [0, 1].map((axis) => Math.sign(ways.reduce((total, way) => total + way[axis], 0)));
        const effort = 1 / (Math.hypot(x, y) || 1), shoot = this.hasClicked || this.held.has("Mouse") || this.held.has("Space");
        this.hasClicked = false;
        return {
            forward: effort * (x * Math.cos(angle) + y * Math.sin(angle)),
            strafe: effort * (y * Math.cos(angle) - x * Math.sin(angle)),
            turn: ((angle * 180 / Math.PI - body.heading + 540) % 360) - 180,
            shoot: Number(shoot),
        };
    }
}

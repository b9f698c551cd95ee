// Draws a game between its ticks, with sparks and the guards' rays. Nothing here changes the game.

const CLEARANCE = 0.36;  // cells between a body's picture and a wall
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

class Scene {
    before = new WeakMap();  // where each thing was a tick ago
    looks = new WeakMap();  // the cell from which each body last looked
    alert = new Set();  // the guards' bodies that have the player in sight
    sparks = [];
    rings = [];
    shake = 0;
    showsRays = false;

    /** The `stage` is the room that there is. It holds a board, which holds a canvas for the level and one for the action. */
    constructor(stage) {
        const [backdrop, canvas] = stage.querySelectorAll("canvas");
        Object.assign(this, { stage, board: canvas.parentElement, backdrop, canvas, pen: canvas.getContext("2d") });
    }

    begin(game) {
        Object.assign(this, { game, alert: new Set(), sparks: [], rings: [] });
        for (const life of [0.6, 1, 1.4]) this.ring(game.player, COLOURS[PLAYER], 3 * life, life);
        this.fit();
    }

    /** Fill the stage. Where the level is larger with its x and y exchanged, as on an upright phone, it is shown so. */
    fit() {
        const { width, height } = this.game.floor, { clientWidth, clientHeight } = this.stage;
        const asItIs = Math.min(clientWidth / width, clientHeight / height);
        this.cell = Math.max(asItIs, Math.min(clientWidth / height, clientHeight / width), 1);  // in the page's pixels
        this.isTransposed = this.board.classList.toggle("transposed", this.cell > asItIs);
        Object.assign(this.board.style, { width: `${width * this.cell}px`, height: `${height * this.cell}px` });
        const scale = (this.scale = this.cell * Math.min(devicePixelRatio, 2));
        for (const each of [this.backdrop, this.canvas]) Object.assign(each, { width: width * scale, height: height * scale });
        const pen = this.backdrop.getContext("2d");
        pen.scale(scale, scale);
        paintLevel(pen, this.game.floor, scale);
        this.sprites = makeSprites(scale);
    }

    /** A direction on the screen, as one in the level. */
    wayOf({ x, y }) {
        return this.isTransposed ? { x: y, y: x } : { x, y };
    }

    /** A point of the window, as one of the level. */
    pointAt({ x, y }) {
        const { left, top } = this.board.getBoundingClientRect();
        return this.wayOf({ x: (x - left) / this.cell, y: (y - top) / this.cell });
    }

    /** Play a tick of the game, and keep what is needed to show it. */
    tick() {
        const { game } = this;
        for (const thing of game.level.things) this.before.set(thing, { x: thing.x, y: thing.y, heading: thing.heading });
        for (const { body } of game.deciding()) this.looks.set(body, game.floor.openAt(body.x, body.y));
        const { shots, impacts } = game.tick();
        this.alert = new Set(game.guards.filter(({ mind }) => mind.senses.kinds.includes(kit.FOE)).map(({ body }) => body));
        for (const { missile, body } of shots) this.before.set(missile, { ...this.before.get(body), heading: missile.heading });
        for (const { missile, victim } of impacts) {
            const colour = COLOURS[(victim ?? missile).team];
            this.burst(victim ?? this.placeOf(missile, 0.7), colour, victim?.gone ? 40 : victim ? 12 : 4);
            if (victim) this.ring(victim, colour, victim.gone ? 3 : 1.1, victim.gone ? 0.6 : 0.25);
            if (victim?.team === PLAYER && !STILL.matches) this.shake = 1;
        }
    }

    burst({ x, y }, colour, count) {
        for (let made = 0; made < count; made++) {
            const angle = TURN * Math.random(), speed = (0.3 + Math.random()) * 2 * Math.sqrt(count);
            this.sparks.push({ x, y, vx: speed * Math.cos(angle), vy: speed * Math.sin(angle), colour, life: 0.2 + 0.5 * Math.random() });
        }
    }

    ring({ x, y }, colour, radius, life) {
        this.rings.push({ x, y, colour, radius, life, span: life });
    }

    placeOf(thing, share) {
        const from = this.before.get(thing) ?? thing, turn = ((thing.heading - from.heading + 540) % 360) - 180;
        const place = { x: from.x + share * (thing.x - from.x), y: from.y + share * (thing.y - from.y), heading: from.heading + share * turn };
        if (thing.kind === kit.BODY) this.keepOffWalls(place);
        return place;
    }

    /** The middle of a body can go right up to a wall, so its picture is held back a little. */
    keepOffWalls(place) {
        const column = Math.floor(place.x), row = Math.floor(place.y);
        for (const [dx, dy] of [...SIDES, ...CORNERS]) {
            if (!kit.isWall(this.game.level, column + dx, row + dy)) continue;
            const x = dx && place.x - column - (dx > 0), y = dy && place.y - row - (dy > 0), room = Math.hypot(x, y);
            if (room === 0 || room >= CLEARANCE) continue;
            place.x += x * (CLEARANCE / room - 1);
            place.y += y * (CLEARANCE / room - 1);
        }
    }

    /** `share` is how much of the present tick has passed, and `seconds` the time since the last frame. */
    draw(share, seconds) {
        const { pen, scale } = this;
        pen.resetTransform();
        pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
        pen.scale(scale, scale);
        if (this.showsRays) this.drawRays(share);
        if (!this.game.outcome) this.drawAim(share);
        this.drawEffects(seconds);
        pen.resetTransform();
        for (const thing of this.game.level.things) {
            const { x, y, heading } = this.placeOf(thing, share), image = this.spriteOf(thing)(heading);
            pen.drawImage(image, Math.round(x * scale - image.width / 2), Math.round(y * scale - image.height / 2));
        }
    }

    spriteOf(thing) {
        const { missiles, player, guards } = this.sprites;
        if (thing.kind === kit.MISSILE) return missiles[thing.team];
        if (thing.team === PLAYER) return player;
        const hits = Math.min(this.game.difficulty.guardHealth - thing.health, guards.length - 1);
        return guards[hits][Number(this.alert.has(thing))];
    }

    /** Dots along the way that a shot would go, as far as it would. */
    drawAim(share) {
        const { pen, game } = this, from = this.placeOf(game.player, share);
        const x = Math.cos(from.heading / DEGREES), y = Math.sin(from.heading / DEGREES);
        const reach = RANGE / Math.max(Math.abs(x), Math.abs(y));
        for (let along = 1.2; along < reach && game.floor.openAt(from.x + along * x, from.y + along * y); along += 0.7) {
            disc(pen, from.x + along * x, from.y + along * y, 0.06, `${COLOURS[PLAYER]}70`);
        }
    }

    /** Every ray of every guard. In a crowd, those that show neither the player nor a shot are fainter, or they would hide the rest. */
    drawRays(share) {
        const { pen, game } = this, strength = Math.min(2 / Math.sqrt(game.guards.length), 1);
        const colours = { [kit.FOE]: ALERT, [kit.FOE_MISSILE]: COLOURS[PLAYER], [kit.FRIEND]: `rgb(255 143 125 / ${0.6 * strength})` };
        const faint = `rgb(170 180 255 / ${0.18 * strength})`;
        pen.lineWidth = 0.99 / this.scale;  // a line of under a pixel is far quicker to paint
        for (const { body, mind } of game.guards.filter((guard) => this.looks.has(guard.body))) {
            const eye = this.placeOf(body, share), from = this.looks.get(body);
            mind.senses.kinds.forEach((kind, ray) => {
                const angle = kit.ANGLES[ray] / DEGREES;
                const reach = Math.min(mind.senses.distances[ray], kit.SIGHT) - (kind === kit.OBSTACLE ? 0.4 : 0);
                const x = from.x + reach * Math.cos(angle), y = from.y + reach * Math.sin(angle), colour = colours[kind];
                pen.strokeStyle = pen.fillStyle = colour ?? faint;
                pen.beginPath();
                pen.moveTo(eye.x, eye.y);
                pen.lineTo(x, y);
                pen.stroke();
                if (colour) pen.fillRect(x - 0.1, y - 0.1, 0.2, 0.2);
            });
        }
    }

    drawEffects(seconds) {
        const { pen } = this, drag = Math.exp(-5 * seconds);
        for (const each of [...this.sparks, ...this.rings]) each.life -= seconds;
        this.sparks = this.sparks.filter(({ life }) => life > 0);
        this.rings = this.rings.filter(({ life }) => life > 0);
        for (const spark of this.sparks) {
            spark.x += seconds * (spark.vx *= drag);
            spark.y += seconds * (spark.vy *= drag);
            const size = Math.min(0.5 * spark.life, 0.16);
            pen.fillStyle = spark.colour;
            pen.fillRect(spark.x - size / 2, spark.y - size / 2, size, size);
        }
        for (const { x, y, colour, radius, life, span } of this.rings) {
            Object.assign(pen, { strokeStyle: colour, lineWidth: 0.16 * life / span, globalAlpha: life / span });
            pen.beginPath();
            pen.arc(x, y, radius * (1 - (life / span) ** 3), 0, TURN);
            pen.stroke();
        }
        pen.globalAlpha = 1;
        this.shake = Math.max(this.shake - 5 * seconds, 0);
        this.stage.style.translate = `${4 * this.shake * Math.sin(40 * this.shake)}px ${3 * this.shake * Math.cos(31 * this.shake)}px`;
    }
}

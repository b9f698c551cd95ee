// Draws a game between its ticks, with sparks and the sentries' rays. Nothing here changes the game.

const MOST_EYES = 6;  // only the nearest sentries show their rays, or a swarm's would hide everything
const RAY_COLOURS = { [kit.FOE]: "#ffe45c", [kit.FOE_MISSILE]: "#5cf2ff", [kit.FRIEND]: "#ff8f7d" };
const NEIGHBOURS = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]], CLEARANCE = 0.36;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

class Scene {
    before = new WeakMap();  // where each thing was a tick ago
    looks = new WeakMap();  // the middle of the cell from which each body last looked
    sparks = [];
    rings = [];
    shake = 0;

    constructor(backdrop, canvas) {
        Object.assign(this, { backdrop, canvas, pen: canvas.getContext("2d") });
    }

    resize(level) {
        const scale = (this.scale = this.canvas.clientWidth * Math.min(devicePixelRatio, 2) / level.width);
        for (const each of [this.backdrop, this.canvas]) Object.assign(each, { width: level.width * scale, height: level.height * scale });
        const pen = this.backdrop.getContext("2d");
        pen.scale(scale, scale);
        paintVault(pen, level, scale);
        this.sprites = makeSprites(scale);
    }

    begin(game) {
        Object.assign(this, { game, sparks: [], rings: [] });
        for (const life of [0.6, 1, 1.4]) this.ring(game.player.body, COLOURS[PLAYER], 3 * life, life);
    }

    /** Play a tick of the game, and keep what is needed to show it. */
    tick() {
        const { game } = this;
        for (const thing of game.level.things) this.before.set(thing, { x: thing.x, y: thing.y, heading: thing.heading });
        for (const { body, phase } of game.sentries) {
            if ((game.ticks + phase) % kit.INTERVAL === 0) this.looks.set(body, { x: Math.floor(body.x) + 0.5, y: Math.floor(body.y) + 0.5 });
        }
        const { shots, impacts } = game.tick();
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
        for (const [dx, dy] of NEIGHBOURS) {
            if (!kit.isWall(this.game.level, column + dx, row + dy)) continue;
            const x = dx && place.x - column - (dx > 0), y = dy && place.y - row - (dy > 0), gap = Math.hypot(x, y);
            if (gap === 0 || gap >= CLEARANCE) continue;
            place.x += x * (CLEARANCE / gap - 1);
            place.y += y * (CLEARANCE / gap - 1);
        }
    }

    /** `share` is how much of the present tick has passed, and `seconds` the time since the last frame. */
    draw(share, seconds, showsRays) {
        const { pen, scale } = this;
        pen.resetTransform();
        pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
        pen.scale(scale, scale);
        if (showsRays) this.drawRays(share);
        this.drawEffects(seconds);
        pen.resetTransform();
        for (const thing of this.game.level.things) {
            const { x, y, heading } = this.placeOf(thing, share), image = this.spriteOf(thing)(heading);
            pen.drawImage(image, Math.round(x * scale - image.width / 2), Math.round(y * scale - image.height / 2));
        }
    }

    spriteOf({ kind, team, health }) {
        const { missiles, player, sentry, hurtSentry } = this.sprites;
        if (kind === kit.MISSILE) return missiles[team];
        return team === PLAYER ? player : health < kit.HEALTH ? hurtSentry : sentry;
    }

    drawRays(share) {
        const { pen, game } = this, range = ({ body }) => Math.hypot(body.x - game.player.body.x, body.y - game.player.body.y);
        const seeing = game.sentries.filter(({ body }) => !body.gone && this.looks.has(body));
        pen.lineWidth = 0.99 / this.scale;  // a line of under a pixel is far quicker to paint
        for (const { body, mind } of seeing.sort((a, b) => range(a) - range(b)).slice(0, MOST_EYES)) {
            const eye = this.placeOf(body, share), from = this.looks.get(body);
            mind.senses.kinds.forEach((kind, ray) => {
                const angle = kit.ANGLES[ray] * TURN / 360;
                const reach = Math.min(mind.senses.distances[ray], kit.SIGHT) - (kind === kit.OBSTACLE ? 0.4 : 0);
                const x = from.x + reach * Math.cos(angle), y = from.y + reach * Math.sin(angle), colour = RAY_COLOURS[kind];
                pen.strokeStyle = pen.fillStyle = colour ?? (kind === kit.EMPTY ? "#aab4ff1c" : "#aab4ff38");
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
        this.canvas.parentElement.style.translate = `${4 * this.shake * Math.sin(40 * this.shake)}px ${3 * this.shake * Math.cos(31 * this.shake)}px`;
    }
}

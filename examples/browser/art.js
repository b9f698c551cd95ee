// All that is drawn once and then kept: the level, and the sprites. Lengths are in cells.

const TURN = 2 * Math.PI;
const HEADINGS = 72;  // at which a sprite is painted
const MOST_LAMPS = 12;  // red glows, where the guards start
const COLOURS = { [PLAYER]: "#5cf2ff", [GUARDS]: "#ff6b57" }, ALERT = "#ffe45c";
const PLATES = ["M.2 .5H-.22L-.38 .3H.34Z", "M.2 -.5H-.22L-.38 -.3H.34Z"];

function disc(pen, x, y, radius, fill) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, TURN);
    pen.fillStyle = fill;
    pen.fill();
}

function glow(pen, x, y, radius, colour, alpha) {
    const fade = pen.createRadialGradient(x, y, 0, x, y, radius);
    for (const at of [0, 0.15, 0.3, 0.5, 0.75, 1]) {
        fade.addColorStop(at, colour + Math.round(255 * alpha * (1 - at) ** 2).toString(16).padStart(2, "0"));
    }
    disc(pen, x, y, radius, fade);
}

function outlined(pen, path, fill, stroke, width) {
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, lineJoin: "round", lineCap: "round" });
    pen.fill(path);
    pen.stroke(path);
}

/** Join the middles of neighbouring walls. Drawn with a broad pen, they are slimmer than their cells, so bodies seem to touch them. */
function wallPath(floor) {
    const path = new Path2D(), isWall = (x, y) => !floor.openAt(x, y);
    for (let y = -1; y <= floor.height; y++) {
        for (let x = -1; x <= floor.width; x++) {
            if (!isWall(x, y)) continue;
            if (isWall(x + 1, y) && isWall(x, y + 1) && isWall(x + 1, y + 1)) path.rect(x + 0.5, y + 0.5, 1, 1);
            // Nothing can pass between two walls that touch only at a corner.
            const corners = [[1, 1], [-1, 1]].filter(([dx, dy]) => !isWall(x + dx, y) && !isWall(x, y + dy));
            for (const [dx, dy] of [[0, 0], [1, 0], [0, 1], ...corners]) {
                path.moveTo(x + 0.5, y + 0.5);
                if (isWall(x + dx, y + dy)) path.lineTo(x + 0.501 + dx, y + 0.5 + dy);
            }
        }
    }
    return path;
}

function paintLevel(pen, floor, scale) {
    pen.fillStyle = "#0b1128";
    pen.fillRect(0, 0, floor.width, floor.height);
    floor.cells.forEach(({ x, y }, at) => {
        pen.fillStyle = `hsl(226 46% ${14 + 2 * Math.sin(at * at) ** 4}%)`;
        pen.fillRect(x - 0.47, y - 0.47, 0.94, 0.94);
    });
    const starts = floor.marked("S"), posts = floor.marked("E");
    for (const { x, y } of starts) glow(pen, x, y, 17, "#2a6cff", 0.32 / starts.length);
    const lamps = posts.filter((_, index) => index % Math.ceil(posts.length / MOST_LAMPS) === 0);
    for (const { x, y } of lamps) glow(pen, x, y, 9, "#ff3d6e", 0.08);
    const walls = wallPath(floor);
    Object.assign(pen, { shadowColor: "#5d6bffd0", shadowBlur: 0.9 * scale });
    outlined(pen, walls, "#8f9dff", "#8f9dff", 0.62);
    pen.shadowColor = "transparent";
    outlined(pen, walls, "#2b3080", "#2b3080", 0.5);
    outlined(pen, walls, "#0b0e24", "#0b0e24", 0.3);
}

/** A level's plan, for the menu. */
function paintThumbnail(canvas, floor) {
    const scale = 6, pen = Object.assign(canvas, { width: scale * floor.width, height: scale * floor.height }).getContext("2d");
    pen.scale(scale, scale);
    outlined(pen, wallPath(floor), "#6572d6", "#6572d6", 0.8);
}

/** Return a function from a heading to a picture of all within `reach`. Turning a picture is slow, so each is kept. */
function sprite(scale, reach, paint) {
    const half = Math.ceil(reach * scale) + 1, turned = [];
    function paintTurned(step) {
        const image = new OffscreenCanvas(2 * half, 2 * half), pen = image.getContext("2d");
        pen.setTransform(scale, 0, 0, scale, half, half);
        pen.rotate(TURN * step / HEADINGS);
        paint(pen);
        return image.transferToImageBitmap();
    }
    return (heading) => {
        const step = (Math.round(heading / 360 * HEADINGS) + 2 * HEADINGS) % HEADINGS;
        return (turned[step] ??= paintTurned(step));
    };
}

/** Each hit takes a plate off its armour, and its eye is yellow while it sees the player. */
function paintGuard(pen, hits, isAlert) {
    const shell = ["#ff6b57", "#d5574b", "#a8443f"][hits];
    glow(pen, 0, 0, 1.2, isAlert ? ALERT : shell, 0.9);
    outlined(pen, new Path2D("M.1 -.07H.66V.07H.1Z"), "#ffd9c9", "#ffd9c9", 0.03);
    outlined(pen, new Path2D("M.42 -.2L.2 -.5H-.22L-.5 -.2V.2L-.22 .5H.2L.42 .2Z"), "#35111d", shell, 0.08);
    outlined(pen, new Path2D(PLATES.slice(hits).join("")), shell, shell, 0.04);
    disc(pen, 0.02, 0, isAlert ? 0.27 : 0.2, isAlert ? ALERT : "#f0c3ad");
    disc(pen, 0.1, 0, 0.11, "#35111d");
}

function paintPlayer(pen) {
    glow(pen, 0, 0, 1.8, COLOURS[PLAYER], 0.6);
    outlined(pen, new Path2D("M.72 0L-.42 -.52L-.2 0L-.42 .52Z"), "#0d4763", COLOURS[PLAYER], 0.09);
    outlined(pen, new Path2D("M.4 0L0 -.14L.06 0L0 .14Z"), "#ffffff", "#ffffff", 0.05);
}

function paintMissile(pen, colour) {
    pen.translate(0.35, 0);
    glow(pen, 0, 0, 0.5, colour, 1);
    const tail = pen.createLinearGradient(-1.2, 0, 0, 0);
    tail.addColorStop(0, colour + "00");
    tail.addColorStop(1, colour);
    outlined(pen, new Path2D("M-1.2 0L0 -.11V.11Z"), tail, tail, 0.04);
    disc(pen, 0, 0, 0.13, "#ffffff");
}

function makeSprites(scale) {
    return {
        player: sprite(scale, 1.8, paintPlayer),
        guards: [0, 1, 2].map((hits) => [false, true].map((isAlert) => sprite(scale, 1.2, (pen) => paintGuard(pen, hits, isAlert)))),
        missiles: [GUARDS, PLAYER].map((team) => sprite(scale, 0.85, (pen) => paintMissile(pen, COLOURS[team]))),
    };
}

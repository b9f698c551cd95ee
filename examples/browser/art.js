// All that is drawn once and then kept: the vault, and the sprites. Lengths are in cells.

const TURN = 2 * Math.PI;
const HEADINGS = 72;  // at which a sprite is painted
const COLOURS = { [PLAYER]: "#5cf2ff", [SENTRIES]: "#ff6b57" };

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
function wallPath(level) {
    const path = new Path2D(), isWall = (x, y) => kit.isWall(level, x, y);
    for (let y = -1; y <= level.height; y++) {
        for (let x = -1; x <= level.width; x++) {
            if (!isWall(x, y)) continue;
            if (isWall(x + 1, y) && isWall(x, y + 1) && isWall(x + 1, y + 1)) path.rect(x + 0.5, y + 0.5, 1, 1);
            for (const [dx, dy] of [[0, 0], [1, 0], [0, 1]]) {
                path.moveTo(x + 0.5, y + 0.5);
                if (isWall(x + dx, y + dy)) path.lineTo(x + 0.501 + dx, y + 0.5 + dy);
            }
        }
    }
    return path;
}

function paintVault(pen, level, scale) {
    const { width, height } = level, middle = [width / 2, height / 2];
    pen.fillStyle = "#080c1c";
    pen.fillRect(0, 0, width, height);
    CELLS.forEach(({ x, y }, at) => {
        pen.fillStyle = `hsl(226 46% ${9.5 + 1.6 * Math.sin(at * at) ** 4}%)`;
        pen.fillRect(x - 0.47, y - 0.47, 0.94, 0.94);
    });
    glow(pen, ...middle, 19, "#2a6cff", 0.3);
    for (const x of [2.5, width - 2.5]) for (const y of [2.5, height - 2.5]) glow(pen, x, y, 10, "#ff3d6e", 0.24);
    for (const [radius, line, dashes] of [[1.5, 0.05, []], [2.6, 0.22, [0.06, 0.28]], [3.1, 0.04, []]]) {
        Object.assign(pen, { strokeStyle: "#5cf2ff2c", lineWidth: line });
        pen.setLineDash(dashes);
        pen.beginPath();
        pen.arc(...middle, radius, 0, TURN);
        pen.stroke();
    }
    for (const { x, y } of CELLS.filter(({ tile }) => tile === "E")) {
        Object.assign(pen, { strokeStyle: "#ff6b5730", lineWidth: 0.05 });
        pen.strokeRect(x - 0.3, y - 0.3, 0.6, 0.6);
    }
    const walls = wallPath(level);
    Object.assign(pen, { shadowColor: "#5d6bffd0", shadowBlur: 0.9 * scale });
    outlined(pen, walls, "#8f9dff", "#8f9dff", 0.62);
    pen.shadowColor = "transparent";
    outlined(pen, walls, "#2b3080", "#2b3080", 0.5);
    outlined(pen, walls, "#0b0e24", "#0b0e24", 0.3);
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

function paintSentry(pen, isWhole) {
    const shell = isWhole ? "#ff6b57" : "#a8443f";
    glow(pen, 0, 0, 1.1, shell, 0.9);
    outlined(pen, new Path2D("M.1 -.07H.66V.07H.1Z"), "#ffd9c9", "#ffd9c9", 0.03);
    outlined(pen, new Path2D("M.42 -.2L.2 -.5H-.22L-.5 -.2V.2L-.22 .5H.2L.42 .2Z"), "#35111d", shell, 0.08);
    outlined(pen, new Path2D(`M.2 -.5H-.22L-.34 -.36H.3Z${isWhole ? "M.2 .5H-.22L-.34 .36H.3Z" : ""}`), shell, shell, 0.04);
    disc(pen, 0.02, 0, 0.22, isWhole ? "#ffe9c7" : "#d99a7c");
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
        sentry: sprite(scale, 1.1, (pen) => paintSentry(pen, true)),
        hurtSentry: sprite(scale, 1.1, (pen) => paintSentry(pen, false)),
        missiles: [SENTRIES, PLAYER].map((team) => sprite(scale, 0.85, (pen) => paintMissile(pen, COLOURS[team]))),
    };
}

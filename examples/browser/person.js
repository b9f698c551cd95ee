// The keyboard, the mouse and two thumbs, as the game's pilot.

const WAYS = {
    KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0],
    ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0],
};

const isShortcut = ({ ctrlKey, metaKey, altKey }) => ctrlKey || metaKey || altKey;

class Person {
    held = new Set();  // the codes of keys, and "Mouse"
    wantsShot = false;  // kept until the weapon is ready, so that a quick click is not missed
    mouse = null;  // where it is in the window, unless a finger was used since

    /** The `controls` cover the level, and hold a zone for each stick. */
    constructor(controls, scene) {
        this.scene = scene;
        [this.moveStick, this.aimStick] = [...controls.children].map((zone) => new Stick(zone));
        addEventListener("keydown", (event) => (isShortcut(event) ? this.release() : this.press(event.code)));
        addEventListener("keyup", ({ code }) => this.held.delete(code));
        controls.addEventListener("pointerdown", ({ pointerType, button }) => {
            if (pointerType === "mouse" && button === 0) this.press("Mouse");
        });
        for (const type of ["pointerdown", "pointermove", "pointerup"]) addEventListener(type, (event) => this.point(event));

        // After any of these, the page may never hear that a key or a button was let go.
        for (const type of ["blur", "pointercancel", "visibilitychange"]) addEventListener(type, () => this.release());
        addEventListener("contextmenu", ({ pointerType }) => pointerType === "touch" || this.release());
        controls.addEventListener("contextmenu", (event) => event.preventDefault());
    }

    press(code) {
        if (!this.held.has(code) && (code === "Mouse" || code === "Space")) this.wantsShot = true;
        this.held.add(code);
    }

    /** With two buttons down, letting go of one is only a `pointermove`. */
    point({ pointerType, clientX, clientY, buttons }) {
        this.mouse = pointerType === "mouse" ? { x: clientX, y: clientY } : null;
        if (!(buttons & 1)) this.held.delete("Mouse");
    }

    /** Let go of everything. */
    release() {
        this.held.clear();
        this.wantsShot = false;
        this.moveStick.release();
        this.aimStick.release();
    }

    orders({ player }) {
        const shoot = this.wantsShot || this.held.has("Mouse") || this.held.has("Space") || this.aimStick.tilt !== null;
        if (kit.canShoot(player)) this.wantsShot = false;
        const push = this.scene.wayOf(this.moveStick.tilt ?? this.keyedWay());
        return { push, heading: this.heading(player, push), shoot };
    }

    keyedWay() {
        const ways = [...this.held].map((code) => WAYS[code] ?? [0, 0]);
        const [x, y] = [0, 1].map((axis) => Math.sign(ways.reduce((total, way) => total + way[axis], 0)));
        const length = Math.hypot(x, y) || 1;
        return { x: x / length, y: y / length };
    }

    /** With nothing to aim by, the player faces the way that it goes. */
    heading(player, push) {
        if (this.aimStick.tilt) return headingOf(this.scene.wayOf(this.aimStick.tilt));
        if (this.mouse) return headingTo(player, this.scene.pointAt(this.mouse));
        return push.x || push.y ? headingOf(push) : player.heading;
    }
}

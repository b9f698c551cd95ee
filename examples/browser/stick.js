// A stick for a thumb. It appears wherever the thumb lands in its half of the screen.

const THROW = 44;  // pixels from its middle to its rim
const DEAD_ZONE = 0.2;  // the share of that within which it does nothing

class Stick {
    finger = null;  // the pointer that holds it, and where that landed
    tilt = null;  // an x and a y on the screen, of length 1 at most

    constructor(zone) {
        this.style = zone.style;
        zone.addEventListener("pointerdown", ({ pointerType, pointerId, clientX, clientY }) => {
            if (pointerType === "mouse" || this.finger) return;
            const { left, top } = zone.getBoundingClientRect();
            this.finger = { pointerId, x: clientX, y: clientY };
            this.style.cssText = `--x: ${clientX - left}px; --y: ${clientY - top}px`;
        });
        addEventListener("pointermove", (event) => this.isHeldBy(event) && this.drag(event));
        addEventListener("pointerup", (event) => this.isHeldBy(event) && this.release());
    }

    isHeldBy({ pointerId }) {
        return pointerId === this.finger?.pointerId;
    }

    drag({ clientX, clientY }) {
        const dx = clientX - this.finger.x, dy = clientY - this.finger.y, length = Math.hypot(dx, dy);
        const x = dx / Math.max(length, THROW), y = dy / Math.max(length, THROW);
        this.tilt = length > DEAD_ZONE * THROW ? { x, y } : null;
        this.style.setProperty("--tilt", `${THROW * x}px ${THROW * y}px`);
    }

    release() {
        this.finger = this.tilt = null;
        this.style.cssText = "";
    }
}

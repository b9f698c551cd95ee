// Shows one screen at a time, and keeps what was meant as a shot from pressing its buttons.

const QUIET = 0.8;  // seconds without a click, after which the next is taken to be meant for the screen

class Screens {
    name = null;  // "playing", or the id of a section
    sinceShot = Infinity;  // seconds

    /** Each screen is a section of the `overlay`. A click on the `controls` is a shot. */
    constructor(overlay, controls) {
        this.overlay = overlay;
        controls.addEventListener("pointerdown", () => this.holdOff());
        overlay.addEventListener("pointerdown", () => this.sinceShot < QUIET && this.holdOff());
        // The space bar is the trigger, so it presses no button. Enter does, unless it has been held since another screen.
        for (const type of ["keydown", "keyup"]) {
            addEventListener(type, (event) => {
                if (event.code === "Space" || (event.key === "Enter" && event.repeat)) event.preventDefault();
            });
        }
    }

    show(name) {
        this.name = document.body.dataset.screen = name;
        for (const section of this.overlay.children) section.hidden = section.id !== name;
        this.overlay.hidden = name === "playing";
        if (this.overlay.hidden) document.activeElement.blur();
        else document.querySelector(`#${name} .primary`).focus({ preventScroll: true });
    }

    /** Take no click until the clicking has stopped for a while. */
    holdOff() {
        this.sinceShot = 0;
        this.pass(0);
    }

    pass(seconds) {
        this.sinceShot += seconds;
        this.overlay.classList.toggle("waiting", this.sinceShot < QUIET);
    }
}

// Play examples/phaser without drawing it, with the exported explorer as the player. engines.py copies this beside it.

import { Dungeon } from "./dungeon.js";
import { Squad as Explorers } from "./explorers.js";

class Measured extends Dungeon {
    init(setup) {
        this.setup = setup;
    }

    starts(map) {
        return this.setup.bodies.map(({ type, x, y }) => ({ type, x: x * map.tileWidth, y: y * map.tileWidth }));
    }

    create() {
        super.create();
        this.explorer = new Explorers(this.walls, [this.player]);
        [this.squad.level.seed, this.explorer.level.seed] = this.setup.seeds;
        [...this.squad.members, ...this.explorer.members].forEach(({ thing }, index) => {
            Object.assign(thing, { heading: this.setup.bodies[index].heading, blind: this.setup.bodies[index].blind });
        });
    }

    movePlayer(seconds) {
        this.explorer.drive(this.guards.getChildren(), this.bullets.getChildren(), seconds);
    }

    showStatus() {}
}

/** Return the outcome of each game. Phaser's own loop is stopped, and is stepped here as fast as it will go. */
export function play(game, setups, fps) {
    game.loop.stop();
    game.scene.stop("dungeon");
    const scene = game.scene.getScene("measured") ?? game.scene.add("measured", new Measured("measured"));
    let time = 0;
    return setups.map((setup) => {
        game.scene.start("measured", setup);
        while (!scene.outcome) game.headlessStep((time += 1000 / fps), 1000 / fps);
        return scene.outcome;
    });
}

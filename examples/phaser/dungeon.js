// A small game, in which Arcade physics moves every body and bullet. squad.js is all that it needs to have guards.

import { Squad } from "./squad.js";

// The numbers of gridvision's dungeon, in which the guards evolved. Lengths are in tiles, and times in seconds.
const GUARDS = { team: 0, health: 3, colour: 0xff7043 }, PLAYER = { team: 1, health: 7, colour: 0x4fc3f7 };
const SPEED = 10, BULLET_SPEED = 20, RELOAD = 0.3, TIME_LIMIT = 40;
const BODY_RADIUS = 0.375, BULLET_RADIUS = 0.25;

export class Dungeon extends Phaser.Scene {
    preload() {
        this.load.tilemapTiledJSON("keep", "keep.json");
        this.load.image("stone", "stone.png");
    }

    create() {
        const map = this.make.tilemap({ key: "keep" }), tiles = map.addTilesetImage("stone");
        map.createLayer("Floor", tiles);
        this.walls = map.createLayer("Walls", tiles).setCollisionByExclusion([-1]);
        this.tile = map.tileWidth;
        this.seconds = this.reloadedAt = 0;
        this.outcome = null;
        [this.guards, this.players, this.bullets] = [1, 2, 3].map(() => this.physics.add.group());
        for (const { type, x, y } of this.starts(map)) {
            if (type === "player") this.player = this.addFighter(this.players, x, y, PLAYER);
            if (type === "enemy") this.addFighter(this.guards, x, y, GUARDS);
        }

        this.squad = new Squad(this.walls, this.guards.getChildren());

        for (const group of [this.guards, this.players]) {
            this.physics.add.collider(group, this.walls);
            this.physics.add.collider(group, this.guards);
            this.physics.add.overlap(group, this.bullets, (fighter, bullet) => this.strike(fighter, bullet));
        }
        this.physics.add.collider(this.bullets, this.walls, (bullet) => bullet.destroy());
        this.keys = this.input.keyboard.addKeys("W,A,S,D,R");
        this.status = this.add.text(4, 1, "", { fontSize: "13px" });
    }

    /** The middle of each object of the level. */
    starts(map) {
        return map.getObjectLayer("Markers").objects.map(({ type, x, y, width, height }) => {
            return { type, x: x + width / 2, y: y + height / 2 };
        });
    }

    addDisc(group, x, y, radius, colour) {
        const disc = this.add.circle(x, y, radius * this.tile, colour);
        group.add(disc);
        disc.body.setCircle(radius * this.tile).updateFromGameObject();
        return disc;
    }

    addFighter(group, x, y, { team, health, colour }) {
        const fighter = Object.assign(this.addDisc(group, x, y, BODY_RADIUS, colour), { team, health });
        fighter.setStartAngle(60).setEndAngle(300);  // the flat side is its front
        return fighter.on("fire", (fromX, fromY, vx, vy) => {
            const bullet = this.addDisc(this.bullets, fromX, fromY, BULLET_RADIUS, colour);
            Object.assign(bullet, { team }).body.setVelocity(vx, vy);
        });
    }

    strike(fighter, bullet) {
        if (fighter.team === bullet.team) return;
        bullet.destroy();
        if (--fighter.health === 0) fighter.destroy();
    }

    update(time, milliseconds) {
        if (this.keys.R.isDown) this.scene.restart();
        this.outcome ??= this.judge();
        this.showStatus();
        if (this.outcome) {
            this.physics.pause();
            return;
        }
        this.seconds += milliseconds / 1000;
        this.squad.drive([this.player], this.bullets.getChildren(), milliseconds / 1000);
        this.movePlayer(milliseconds / 1000);
    }

    judge() {
        const hasGuards = this.guards.getLength() > 0;
        if (hasGuards !== this.player.active) return hasGuards ? "The guards win" : "You win";
        return hasGuards && this.seconds < TIME_LIMIT ? null : "A draw";
    }

    showStatus() {
        const playing = `Health ${this.player.health}. W, A, S and D move, and the mouse aims and fires.`;
        this.status.setText(this.outcome ? `${this.outcome}. Press R to play again.` : playing);
    }

    movePlayer() {
        const { W, A, S, D } = this.keys, { player } = this, pointer = this.input.activePointer;
        player.body.velocity.set(D.isDown - A.isDown, S.isDown - W.isDown).setLength(SPEED * this.tile);
        player.rotation = Phaser.Math.Angle.BetweenPoints(player, pointer);
        if (pointer.isDown && this.seconds >= this.reloadedAt) {
            const shot = this.physics.velocityFromRotation(player.rotation, BULLET_SPEED * this.tile);
            player.emit("fire", player.x, player.y, shot.x, shot.y);
            this.reloadedAt = this.seconds + RELOAD;
        }
    }
}

export function startGame() {
    const scale = { mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH, width: 576, height: 448 };
    return new Phaser.Game({ scale, pixelArt: true, physics: { default: "arcade" }, scene: new Dungeon("dungeon") });
}

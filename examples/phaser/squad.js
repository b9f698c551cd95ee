import { Agent, BODY, Level, MISSILE, makeThing } from "./guards/guards.mjs";

export class Squad {
    constructor(walls, sprites) {
        const { width, height, tileWidth } = walls.tilemap, tiles = walls.layer.data.flat();
        this.level = new Level({ width, height, tileSize: tileWidth, walls: tiles.map((tile) => tile.collides) });
        this.members = sprites.map((sprite) => ({ sprite, mind: new Agent(), thing: this.thingOf(BODY, sprite) }));
    }

    thingOf(kind, { body, team }) {
        return makeThing(this.level, kind, body.center.x, body.center.y, team);
    }

    drive(foes, bullets, seconds) {
        const living = this.members.filter(({ sprite }) => sprite.active);
        this.level.things = living.map(({ thing }) => thing);
        for (const foe of foes) this.level.things.push(this.thingOf(BODY, foe));
        for (const bullet of bullets) this.level.things.push(this.thingOf(MISSILE, bullet));
        for (const { sprite, mind, thing } of living) {
            const intent = mind.drive(this.level, thing, sprite.body.center.x, sprite.body.center.y, seconds);
            sprite.setAngle(intent.heading).body.setVelocity(intent.vx, intent.vy);
            if (intent.fire) sprite.emit("fire", intent.shotX, intent.shotY, intent.shotVx, intent.shotVy);
        }
    }
}

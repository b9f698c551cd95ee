// Written by gridvision export. Checksum e3bab61709539980
// A roster of 3 agents, evolved with gridvision 0.1.0. This is sentries.mjs as a plain script, for a page that
// is opened from a file, where browsers load no modules.
//
//     const { Agent, TIER_1 } = gridvision.sentries;
//
//     const player = new Agent(TIER_1);  // one for each body
//     let action = player.think(level, body);  // with the kit, which works out its senses
//     action = player.act(senses);  // or with senses of your own
//     player.reset();  // at the start of each new life
//
// SENSES.md says what the senses must hold, and what to do with an action.

"use strict";
{

const ORIGIN = "the animals of sentries";

// What a ray hits.
const EMPTY = 0, OBSTACLE = 1, FOE = 2, FOE_MISSILE = 3, FRIEND = 4, FRIEND_MISSILE = 5;

// The members of the roster.
const TIER_1 = 0, TIER_2 = 1, TIER_3 = 2;

const RAYS = 68;
const SIGHT = 12;  // how far the rays reach, in cells
const FAR = 2 * SIGHT;  // the distance of a ray that hits nothing
const INPUT_COUNT = 11;
const ARROW_COUNT = INPUT_COUNT;
const SCALAR_COUNT = 5;
const RADIANS = Math.PI / 180;
const INTERVAL = 2;  // ticks from one decision to the next
const LOYALTY = 2;  // cells by which another thing must be nearer, to be followed in its place
const GATE = 2.5;  // cells from where a thing was expected, within which it is taken for the same thing
const BRISK = 0.5;  // a brisk speed, in cells a tick
// Times a brisk speed: what a missile is assumed to fly at, toward the body, when first seen.
const SHOT_SPEED = 2;
const FOE_MEMORY = 5;  // decisions for which a foe that is out of sight is still followed
const CLUMP = 0.9;  // cells within which the ends of rays are taken for one thing
const NEAR_MISS = 2.5;  // cells within which a passing missile is worth swerving from
const WALL_REACH = 4;  // cells within which a wall pushes
const MAX_TURN = 180;  // degrees a decision

/**
 * @typedef {object} Action
 * @property {number} forward effort ahead, from -1 to 1
 * @property {number} strafe effort to the right, from -1 to 1
 * @property {number} turn degrees to the right
 * @property {number} shoot fire if this is above 0 and the weapon is ready
 */

/** All that the agent knows. */
class Senses {
    kinds = new Int32Array(RAYS);  // what each ray hits first
    distances = new Float64Array(RAYS);  // how far each ray goes, in cells
    heading = 0;  // where it faces, in degrees clockwise from east
    speedAhead = 0;  // its own speed forward, in cells a tick
    speedRight = 0;  // its own speed to its right, in cells a tick
    weaponReady = false;  // whether a shot would leave now

    constructor(fields) {
        Object.assign(this, fields);
    }
}

/**
 * A complex number, in a frame that does not turn with the body. As a weight, it scales another and turns it.
 * @typedef {object} Arrow
 * @property {number} x
 * @property {number} y
 */

/**
 * @typedef {object} Brain
 * @property {Arrow[]} push
 * @property {Arrow[]} aim
 * @property {number[] | Float64Array} trigger
 * @property {number} trust the share of a surprise that goes into a foe's place
 * @property {number} agility and into its velocity
 */

/** A thing that is followed: where it is from the body, and for how many decisions it was seen and then lost. */
class Track {
    place = { x: 0, y: 0 };
    velocity = { x: 0, y: 0 };
    seen = 0;
    lost = 0;
}

class Percept {
    heading = 0;
    ahead = { x: 0, y: 0 };
    velocity = { x: 0, y: 0 };
    foe = new Track();
    missile = new Track();
}

class Memory {
    percept = new Percept();
    // The network's inputs, its hidden units, and last its push.
    arrows = new Array(ARROW_COUNT + 1).fill({ x: 0, y: 0 });
    scalars = new Float64Array(SCALAR_COUNT);
}

// Of the rays, in degrees clockwise: from east on the map for a ring of rays, and from straight ahead for a fan.
const ANGLES = [
    90, 94.76364169072617, 99.46232220802561, 104.03624346792589, 108.43494882268519, 112.61986496714275,
    118.61045966598266, 124.99202019855866, 131.6335393365702, 138.3664606634298, 145.00797980144134,
    151.38954033401734, 157.38013503285725, 161.5650511773148, 165.96375653207411, 170.53767779197437,
    175.2363583092738, 180, -175.2363583092738, -170.53767779197437, -165.96375653207411, -161.5650511773148,
    -157.38013503285725, -151.38954033401734, -145.00797980144134, -138.3664606634298, -131.6335393365702,
    -124.99202019855866, -118.61045966598266, -112.61986496714275, -108.43494882268519, -104.03624346792589,
    -99.46232220802561, -94.76364169072617, -90, -85.23635830927383, -80.53767779197439, -75.96375653207411,
    -71.56505117731481, -67.38013503285725, -61.38954033401733, -55.00797980144134, -48.3664606634298,
    -41.6335393365702, -34.99202019855866, -28.610459665982667, -22.61986496714275, -18.43494882268519,
    -14.036243467925893, -9.462322208025617, -4.763641690726177, 0, 4.763641690726177, 9.462322208025617,
    14.036243467925893, 18.43494882268519, 22.61986496714275, 28.610459665982667, 34.99202019855866,
    41.6335393365702, 48.3664606634298, 55.00797980144134, 61.38954033401733, 67.38013503285725, 71.56505117731481,
    75.96375653207411, 80.53767779197439, 85.23635830927383,
];

// The cosine of each angle.
const RAY_X = [
    -0, -0.08304547985373992, -0.16439898730535718, -0.24253562503632292, -0.3162277660129167, -0.38461538492313696,
    -0.4788521306808406, -0.5734623443633289, -0.6643638388299262, -0.7474093186836593, -0.8192319205190404,
    -0.8778955729142386, -0.9230769229486929, -0.9486832980518208, -0.9701425001453344, -0.9863939238321437,
    -0.9965457582448796, -1, -0.9965457582448796, -0.9863939238321437, -0.9701425001453344, -0.9486832980518208,
    -0.9230769229486929, -0.8778955729142386, -0.8192319205190404, -0.7474093186836593, -0.6643638388299262,
    -0.5734623443633289, -0.4788521306808406, -0.38461538492313696, -0.3162277660129167, -0.24253562503632292,
    -0.16439898730535718, -0.08304547985373992, 0, 0.08304547985373992, 0.16439898730535718, 0.24253562503632292,
    0.3162277660129167, 0.38461538492313696, 0.4788521306808407, 0.5734623443633289, 0.6643638388299261,
    0.7474093186836595, 0.8192319205190404, 0.8778955729142385, 0.9230769229486929, 0.9486832980518208,
    0.9701425001453343, 0.9863939238321437, 0.9965457582448797, 1, 0.9965457582448797, 0.9863939238321437,
    0.9701425001453343, 0.9486832980518208, 0.9230769229486929, 0.8778955729142385, 0.8192319205190404,
    0.7474093186836595, 0.6643638388299261, 0.5734623443633289, 0.4788521306808407, 0.38461538492313696,
    0.3162277660129167, 0.24253562503632292, 0.16439898730535718, 0.08304547985373992,
];

// The sine of each angle.
const RAY_Y = [
    1, 0.9965457582448797, 0.9863939238321437, 0.9701425001453344, 0.9486832980518208, 0.9230769229486929,
    0.8778955729142386, 0.8192319205190404, 0.7474093186836593, 0.6643638388299262, 0.5734623443633289,
    0.4788521306808406, 0.38461538492313696, 0.3162277660129167, 0.24253562503632292, 0.1643989873053574,
    0.08304547985374017, -0, -0.08304547985374017, -0.1643989873053574, -0.24253562503632292, -0.3162277660129167,
    -0.38461538492313696, -0.4788521306808406, -0.5734623443633289, -0.6643638388299262, -0.7474093186836593,
    -0.8192319205190404, -0.8778955729142386, -0.9230769229486929, -0.9486832980518208, -0.9701425001453344,
    -0.9863939238321437, -0.9965457582448797, -1, -0.9965457582448797, -0.9863939238321437, -0.9701425001453344,
    -0.9486832980518208, -0.9230769229486929, -0.8778955729142385, -0.8192319205190404, -0.7474093186836595,
    -0.6643638388299261, -0.5734623443633289, -0.4788521306808407, -0.384615384923137, -0.31622776601291674,
    -0.24253562503632306, -0.16439898730535726, -0.08304547985373996, 0, 0.08304547985373996, 0.16439898730535726,
    0.24253562503632306, 0.31622776601291674, 0.384615384923137, 0.4788521306808407, 0.5734623443633289,
    0.6643638388299261, 0.7474093186836595, 0.8192319205190404, 0.8778955729142385, 0.9230769229486929,
    0.9486832980518208, 0.9701425001453344, 0.9863939238321437, 0.9965457582448797,
];

// What evolved. Members may share a brain.
const BRAINS = [
    {  // TIER_1
        push: [
            { x: -0.02983186387587547, y: 1.4051814125703463 },  // toward foe
            { x: -0.06614054832113418, y: -0.07593864562945979 },  // foe place
            { x: 0.16905779108252067, y: -0.10838743562372403 },  // foe motion
            { x: -0.04625038993102419, y: 1.0010115819378393 },  // toward missile
            { x: 0.2880378818076411, y: -0.2706083131454654 },  // missile motion
            { x: -0.14418063390202945, y: -0.384442033485519 },  // swerve
            { x: 0.27204794063317345, y: 0.47024476571807144 },  // from walls
            { x: -0.6939447764658007, y: -0.6231839157605115 },  // from foes
            { x: 0.3431813089039681, y: -0.17554795208791266 },  // from friends
            { x: 0.7571599693864886, y: 0.008869769014229197 },  // own motion
            { x: 0.08157095084808053, y: -0.03404789145304694 },  // onward
        ],
        aim: [
            { x: 0.6023212442977322, y: 0 },  // toward foe
            { x: 0, y: 0 },  // foe place
            { x: -0.03483145483924021, y: 0 },  // foe motion
            { x: 0, y: 0 },  // toward missile
            { x: 0, y: 0 },  // missile motion
            { x: 0, y: 0 },  // swerve
            { x: 0, y: 0 },  // from walls
            { x: 0, y: 0 },  // from foes
            { x: 0, y: 0 },  // from friends
            { x: -0.004593968461300498, y: 0 },  // own motion
            { x: 0.007241014806256033, y: -0.07702843602898059 },  // onward
            { x: -0.001908170534509543, y: 0 },  // push
        ],
        trigger: [
            0.15675533417264448,  // bias
            0.24081505095007316,  // weapon ready
            0.2582703544117142,  // foe in sight
            0.3795823295264342,  // foe distance
            0.04911588683342864,  // missile in sight
        ],
        trust: 0.6693538120951766,
        agility: 0.2061982196910415,
    },
    {  // TIER_2
        push: [
            { x: -1.136757850415672, y: 4.4629554371986915 },  // toward foe
            { x: 2.511900743916705, y: -0.5650858128882251 },  // foe place
            { x: 0.4152833904331345, y: -0.27412197998119026 },  // foe motion
            { x: 0.0323498660898648, y: 2.233998139376185 },  // toward missile
            { x: 0.2009449236086012, y: -1.9425601913857968 },  // missile motion
            { x: 2.1754032274425326, y: -0.6972244164844299 },  // swerve
            { x: 1.0148466173015618, y: 4.300399792930894 },  // from walls
            { x: -2.1665051338362336, y: -1.1314746086706968 },  // from foes
            { x: 2.0002678173545374, y: -0.008119836476294807 },  // from friends
            { x: 1.4764171042623078, y: 0.1628440494402236 },  // own motion
            { x: 0.6778743847835602, y: 0.06752245905157225 },  // onward
        ],
        aim: [
            { x: 1.4264001096490593, y: 0 },  // toward foe
            { x: 0, y: 0 },  // foe place
            { x: -0.11124410661775874, y: 0 },  // foe motion
            { x: 0, y: 0 },  // toward missile
            { x: 0, y: 0 },  // missile motion
            { x: 0, y: 0 },  // swerve
            { x: 0, y: 0 },  // from walls
            { x: 0, y: 0 },  // from foes
            { x: 0, y: 0 },  // from friends
            { x: 0.01021432957298945, y: 0 },  // own motion
            { x: 0.5165513799644392, y: -0.403465370670206 },  // onward
            { x: -0.0031030882762088314, y: 0 },  // push
        ],
        trigger: [
            0.7287432945824315,  // bias
            0.9093049656592069,  // weapon ready
            -0.12918411692807172,  // foe in sight
            0.624428108895713,  // foe distance
            0.43976530233656297,  // missile in sight
        ],
        trust: 0.7269756346372114,
        agility: 0.17653166390575464,
    },
    {  // TIER_3
        push: [
            { x: -1.956995974734125, y: 7.433320229462772 },  // toward foe
            { x: 5.961680735339163, y: -2.5480218098042906 },  // foe place
            { x: 1.9819877077976922, y: -1.1943183980448502 },  // foe motion
            { x: 1.7140814881573903, y: 0.49297140279910234 },  // toward missile
            { x: 3.1921839509174594, y: -3.0624395346365683 },  // missile motion
            { x: 7.100426553562619, y: -1.5236416123014207 },  // swerve
            { x: 1.3602981637821467, y: -1.476059163802306 },  // from walls
            { x: 5.427585807014338, y: -0.5200288645297015 },  // from foes
            { x: 4.410412547674742, y: -1.4116143108988521 },  // from friends
            { x: 4.7306406398330125, y: -2.2537819286469523 },  // own motion
            { x: 0.6116868444405804, y: 0.05575910519473379 },  // onward
        ],
        aim: [
            { x: 1.9667925929259942, y: 0 },  // toward foe
            { x: 0, y: 0 },  // foe place
            { x: -0.6176337023786925, y: 0 },  // foe motion
            { x: 0, y: 0 },  // toward missile
            { x: 0, y: 0 },  // missile motion
            { x: 0, y: 0 },  // swerve
            { x: 0, y: 0 },  // from walls
            { x: 0, y: 0 },  // from foes
            { x: 0, y: 0 },  // from friends
            { x: -0.047503838801233225, y: 0 },  // own motion
            { x: -1.3326263747410254, y: -0.29131112501074685 },  // onward
            { x: 0.06291029273388724, y: 0 },  // push
        ],
        trigger: [
            1.5115984022344107,  // bias
            1.1171826982088973,  // weapon ready
            0.8241429093440974,  // foe in sight
            -0.25820058199376894,  // foe distance
            -1.166371211222307,  // missile in sight
        ],
        trust: 0.9148089244830947,
        agility: 0.07095833047342537,
    },
];

// For each member.
const BRAIN_OF = [0, 1, 2];

/** Return the same direction as an angle from -180 up to 180. */
function wrap(angle) {
    return angle - 360 * Math.floor(angle * (1 / 360) + 0.5);
}

/** Return the turn that would face the body along a ray. */
function bearing(senses, ray) {
    return wrap(ANGLES[ray] - senses.heading);
}

/** Return (cosine, sine), good to 1e-13. */
function direction(angle) {
    const quarter = Math.floor(angle * (1 / 90) + 0.5);
    const x = (angle - 90 * quarter) * RADIANS;
    const s = x * x;
    let sine = -1 / 5040 + s * (1 / 362880 + s * (-1 / 39916800 + s * (1 / 6227020800)));
    sine = x + x * s * (-1 / 6 + s * (1 / 120 + s * sine));
    let cosine = 1 / 40320 + s * (-1 / 3628800 + s * (1 / 479001600 + s * (-1 / 87178291200)));
    cosine = 1 + s * (-1 / 2 + s * (1 / 24 + s * (-1 / 720 + s * cosine)));
    const across = (Math.trunc(quarter) & 1) !== 0 ? -sine : cosine;
    const down = (Math.trunc(quarter) & 1) !== 0 ? cosine : sine;
    const sign = (Math.trunc(quarter) & 2) !== 0 ? -1 : 1;
    return [sign * across, sign * down];
}

function toward(angle) {
    const [x, y] = direction(angle);
    return { x, y };
}

function times(a, b) {
    return { x: a.x * b.x - a.y * b.y, y: a.x * b.y + a.y * b.x };
}

function scaled(a, factor) {
    return { x: a.x * factor, y: a.y * factor };
}

function plus(a, b) {
    return { x: a.x + b.x, y: a.y + b.y };
}

function minus(a, b) {
    return { x: a.x - b.x, y: a.y - b.y };
}

function expect(track, shift) {
    track.place = plus(track.place, minus(scaled(track.velocity, INTERVAL), shift));
}

/** Return the length of a vector. */
function length(x, y) {
    return Math.sqrt(x * x + y * y);
}

function size(a) {
    return length(a.x, a.y);
}

function endOf(senses, ray, ahead) {
    const distance = senses.distances[ray];
    return { x: RAY_X[ray] * distance, y: RAY_Y[ray] * distance };
}

/** Return the shortest ray that shows a kind, with a preference for the thing that is followed; or -1. */
function nearestRay(senses, kind, isFollowing, followed, ahead) {
    let best = -1, least = 0;
    for (let ray = 0; ray < RAYS; ray++) {
        if (senses.kinds[ray] === kind) {
            let cost = senses.distances[ray];
            if (isFollowing) cost += Math.min(size(minus(endOf(senses, ray, ahead), followed)), LOYALTY);
            if (best < 0 || cost < least) {
                best = ray;
                least = cost;
            }
        }
    }
    return best;
}

function unit(a) {
    return scaled(a, 1 / Math.max(size(a), 1e-09));
}

/**
 * An alpha-beta filter: `trust` and `agility` are the shares of a surprise that go into the place and the velocity.
 *
 * A new missile is taken to be coming this way.
 */
function follow(track, place, trust, agility, isMissile) {
    const surprise = minus(place, track.place);
    if (track.seen > 0 && size(surprise) < (isMissile ? GATE + 1 : GATE)) {
        const gain = isMissile ? agility : Math.max(agility, 0.8 / (track.seen + 1));
        track.place = plus(track.place, scaled(surprise, trust));
        track.velocity = plus(track.velocity, scaled(surprise, gain / INTERVAL));
        track.seen++;
    } else {
        track.place = place;
        track.velocity = scaled(unit(place), isMissile ? -SHOT_SPEED * BRISK : 0);
        track.seen = 1;
    }
    track.lost = 0;
}

function lose(track, patience) {
    track.lost++;
    if (track.seen === 0 || track.lost > patience) {
        track.place = { x: 0, y: 0 };
        track.velocity = { x: 0, y: 0 };
        track.seen = 0;
    }
}

/** Return the middle of the thing that a ray hits. */
function middleOf(senses, nearest, ahead) {
    const hit = endOf(senses, nearest, ahead);
    let total = { x: 0, y: 0 };
    let count = 0;
    for (let ray = 0; ray < RAYS; ray++) {
        if (senses.kinds[ray] === senses.kinds[nearest]) {
            const end = endOf(senses, ray, ahead);
            if (size(minus(end, hit)) < CLUMP) {
                total = plus(total, end);
                count++;
            }
        }
    }
    return scaled(total, 1 / count);
}

function perceive(percept, senses, trust, agility) {
    // A ring of rays is its own compass.
    percept.heading = wrap(ANGLES[0] - bearing(senses, 0));
    const ahead = toward(percept.heading), foe = percept.foe, missile = percept.missile;
    const moving = times({ x: senses.speedAhead, y: senses.speedRight }, ahead);
    const shift = scaled(plus(moving, percept.velocity), INTERVAL / 2);
    percept.ahead = ahead;
    percept.velocity = moving;
    expect(foe, shift);
    expect(missile, shift);
    const toFoe = nearestRay(senses, FOE, foe.seen > 0, foe.place, ahead);
    if (toFoe >= 0) {
        follow(foe, middleOf(senses, toFoe, ahead), trust, agility, false);
    } else {
        lose(foe, FOE_MEMORY);
    }
    const toMissile = nearestRay(senses, FOE_MISSILE, missile.seen > 0, missile.place, ahead);
    if (toMissile >= 0) {
        follow(missile, middleOf(senses, toMissile, ahead), 1, 0.7, true);
    } else {
        lose(missile, 0);
    }
}

function limited(a, most) {
    return scaled(a, most / Math.max(size(a), most));
}

/** Return an arrow as it looks from a body that faces along `ahead`. */
function seenFrom(a, ahead) {
    return times(a, { x: ahead.x, y: -ahead.y });
}

/** Return the way out of a missile's path: longer the closer it will pass, and 0 if it is going away. */
function swerve(missile, moving) {
    const course = unit(minus(missile.velocity, moving));
    const relative = seenFrom(missile.place, course);
    if (missile.seen === 0 || relative.x >= 0) return { x: 0, y: 0 };
    const urgency = Math.max(1 - Math.abs(relative.y) / NEAR_MISS, 0);
    return times(course, { x: 0, y: relative.y < 0 ? urgency : -urgency });
}

/** Return the sum of pushes away from all of a kind within reach, each stronger the nearer it is. */
function pushFrom(senses, kind, reach, ahead) {
    let x = 0, y = 0;
    for (let ray = 0; ray < RAYS; ray++) {
        if (senses.kinds[ray] === kind && senses.distances[ray] < reach) {
            const nearness = 1 - senses.distances[ray] / reach;
            x -= RAY_X[ray] * nearness;
            y -= RAY_Y[ray] * nearness;
        }
    }
    return limited(scaled({ x, y }, 16 / RAYS), 1);
}

function encodeInputs(memory, senses) {
    const percept = memory.percept;
    const foe = percept.foe, missile = percept.missile, ahead = percept.ahead;
    const arrows = memory.arrows, scalars = memory.scalars;
    arrows[0] = unit(foe.place);
    arrows[1] = limited(scaled(foe.place, 1 / SIGHT), 2);
    arrows[2] = limited(scaled(foe.velocity, 1 / BRISK), 1);
    arrows[3] = unit(missile.place);
    arrows[4] = unit(missile.velocity);
    arrows[5] = swerve(missile, percept.velocity);
    arrows[6] = pushFrom(senses, OBSTACLE, WALL_REACH, ahead);
    arrows[7] = pushFrom(senses, FOE, SIGHT, ahead);
    arrows[8] = pushFrom(senses, FRIEND, SIGHT, ahead);
    arrows[9] = scaled(percept.velocity, 1 / BRISK);
    arrows[10] = foe.seen === 0 ? ahead : { x: 0, y: 0 };
    scalars[0] = 1;
    scalars[1] = senses.weaponReady ? 1 : 0;
    scalars[2] = foe.seen > 0 && foe.lost === 0 ? 1 : 0;
    scalars[3] = size(arrows[1]);
    scalars[4] = missile.seen > 0 ? 1 : 0;
}

function weigh(weights, arrows, count) {
    let total = { x: 0, y: 0 };
    for (let source = 0; source < count; source++) total = plus(total, times(weights[source], arrows[source]));
    return total;
}

/** Return the nearest number from `low` to `high`. */
function clamp(value, low, high) {
    return Math.min(Math.max(value, low), high);
}

/** Return the direction of a vector, good to 1e-7 degrees; 0 for the zero vector. */
function angleOf(x, y) {
    const small = Math.min(Math.abs(x), Math.abs(y)), large = Math.max(Math.abs(x), Math.abs(y));
    if (large === 0) return 0;
    const pastMiddle = small > 0.4142 * large;  // beyond 22.5 degrees, measure from the diagonal
    const t = pastMiddle ? (small - large) / (small + large) : small / large;
    const s = t * t;
    let series = 1 / 11 - s * (1 / 13 - s * (1 / 15 - s * (1 / 17 - s * (1 / 19))));
    series = 1 - s * (1 / 3 - s * (1 / 5 - s * (1 / 7 - s * (1 / 9 - s * series))));
    let angle = t * series * (1 / RADIANS) + (pastMiddle ? 45 : 0);
    angle = Math.abs(y) > Math.abs(x) ? 90 - angle : angle;
    angle = x < 0 ? 180 - angle : angle;
    return y < 0 ? -angle : angle;
}

/** Turn toward an arrow, as far as the body can. Return that turn. */
function turnTo(percept, aim) {
    const way = seenFrom(aim, percept.ahead);
    const turn = clamp(angleOf(way.x, way.y), -MAX_TURN, MAX_TURN);
    percept.heading = wrap(percept.heading + turn);
    return turn;
}

/** Return a push as efforts forward and to the right, once the body has turned. */
function effortFor(percept, push) {
    return seenFrom(push, toward(percept.heading));
}

function weighScalars(weights, scalars) {
    let total = 0;
    for (let source = 0; source < SCALAR_COUNT; source++) total += weights[source] * scalars[source];
    return total;
}

function decide(brain, memory, senses) {
    perceive(memory.percept, senses, brain.trust, brain.agility);
    encodeInputs(memory, senses);
    const push = limited(weigh(brain.push, memory.arrows, ARROW_COUNT), 1);
    memory.arrows[ARROW_COUNT] = push;
    const turn = turnTo(memory.percept, weigh(brain.aim, memory.arrows, ARROW_COUNT + 1));
    const effort = effortFor(memory.percept, push);
    return { forward: effort.x, strafe: effort.y, turn, shoot: weighScalars(brain.trigger, memory.scalars) };
}

// The kit: from a level to the agent's senses, and from its action to its motion.

const BODY = 0;  // the kind of a thing that is seen as a friend or a foe
const MISSILE = FOE_MISSILE;  // and of one that is seen as a friend's or a foe's missile
const NOBODY = -1;  // in place of a thing's index
const SHOT_ENERGY = 1;  // the energy that a shot takes
const HEALTH = 2;
const TICKS_PER_SECOND = 20;  // at which its world is watched
const RADIUS = 0.5;  // of a body
const FULL_ENERGY = 1000000000;  // the energy with which a body starts
const NUDGE = 1e-09;  // off the very middle of a cell, so that a missile's steps round as a ray's do
const FORCE = 0.07;  // the speed that a body gains in a tick
const TOP_SPEED = 0.99;  // cells a tick along an axis, to which `push` can bring a body
const VISCOSITY = 0.2;  // the share of its speed that it loses in a tick
const RELOAD = 16;  // ticks between shots
const DAMAGE = 1;  // the health that a missile takes
const MISSILE_SPEED = 0.75;  // cells a tick
const MISSILE_RANGE = 60;  // cells

/** A body, a missile, or anything else that is seen. Lengths are in cells, and y grows southward. */
class Thing {
    x = 0;
    y = 0;
    vx = 0;  // cells a tick
    vy = 0;
    heading = 0;  // degrees clockwise from east
    radius = 0;
    kind = 0;  // a body's, a missile's, or that which a ray is to show
    team = 0;
    health = 0;  // for a missile, how much it takes
    gone = false;  // dead or spent. The kit passes over it, and the game may drop it
    blind = false;
    // The kit keeps the rest.
    forward = 0;  // the effort of its last action
    strafe = 0;
    energy = 0;  // what it has left to shoot with
    cooldown = 0;  // ticks until it can shoot again
    ticksLeft = 0;  // of a missile's flight

    constructor(fields) {
        Object.assign(this, fields);
    }
}

/** Whatever lies outside it is wall. */
class Level {
    width = 0;
    height = 0;
    walls = [];  // for each cell, row by row from the top
    things = [];
    seed = 0;  // of the kit's random numbers: any whole number from 0 to 2^32

    constructor(fields) {
        Object.assign(this, fields);
    }
}

// Each ray ends in a cell on the rim of an octagon: so many columns from the body's cell,
const RIM_X = [
    0, -1, -2, -3, -4, -5, -6, -7, -8, -9, -10, -11, -12, -12, -12, -12, -12, -12, -12, -12, -12, -12, -12, -11,
    -10, -9, -8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 12, 12, 12, 12, 12, 12, 12,
    12, 12, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1,
];

// and so many rows.
const RIM_Y = [
    12, 12, 12, 12, 12, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, -1, -2, -3, -4, -5, -6, -7, -8, -9, -10, -11, -12,
    -12, -12, -12, -12, -12, -12, -12, -12, -12, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4,
    5, 6, 7, 8, 9, 10, 11, 12, 12, 12, 12, 12,
];

function isWall(level, column, row) {
    if (column < 0 || column >= level.width || row < 0 || row >= level.height) return true;
    return Boolean(level.walls[row * level.width + column]);
}

/** Whether a step to a neighbouring cell ends in a wall, or squeezes between two that touch at a corner. */
function isBarred(level, column, row, toColumn, toRow) {
    return isWall(level, toColumn, toRow) || (isWall(level, toColumn, row) && isWall(level, column, toRow));
}

/** Return step / steps of `end`, with halves rounded away from zero. */
function partOf(end, step, steps) {
    const cells = Math.floor((2 * Math.abs(end) * step + steps) / (2 * steps));
    return end >= 0 ? cells : -cells;
}

/** The nearest thing on a ray wins, and of two in one cell the lower kind. */
function showCell(senses, ray, kind, columns, rows) {
    const exact = length(columns, rows);
    const spread = exact * 536870913;
    const distance = spread - (spread - exact);  // rounded to 24 bits, as gridvision keeps it
    if (distance < senses.distances[ray] || (distance === senses.distances[ray] && kind < senses.kinds[ray])) {
        senses.kinds[ray] = kind;
        senses.distances[ray] = distance;
    }
}

function seenAs(thing, viewer) {
    if (thing.kind === BODY) return thing.team === viewer.team ? FRIEND : FOE;
    return thing.kind === MISSILE && thing.team === viewer.team ? FRIEND_MISSILE : thing.kind;
}

/** Each ray steps from cell to cell. A thing fills the cell that it is in, and the body's own cell is not seen. */
function seeCells(level, body, senses) {
    const column = Math.floor(body.x), row = Math.floor(body.y);
    for (let ray = 0; ray < RAYS; ray++) {
        const steps = Math.max(Math.abs(RIM_X[ray]), Math.abs(RIM_Y[ray]));
        let x = 0, y = 0;
        for (let step = 1; step <= steps; step++) {
            const toX = partOf(RIM_X[ray], step, steps), toY = partOf(RIM_Y[ray], step, steps);
            if (isBarred(level, column + x, row + y, column + toX, row + toY)) {
                showCell(senses, ray, OBSTACLE, toX, toY);
                break;
            }
            x = toX;
            y = toY;
        }
    }
    for (const thing of level.things) {
        const x = Math.floor(thing.x) - column, y = Math.floor(thing.y) - row;
        const step = Math.max(Math.abs(x), Math.abs(y));
        if (thing.gone || step === 0 || step > SIGHT) continue;
        for (let ray = 0; ray < RAYS; ray++) {
            if (2 * Math.abs(x * RIM_Y[ray] - y * RIM_X[ray]) > SIGHT) continue;  // the ray passes wide
            const steps = Math.max(Math.abs(RIM_X[ray]), Math.abs(RIM_Y[ray]));
            if (step <= steps && partOf(RIM_X[ray], step, steps) === x && partOf(RIM_Y[ray], step, steps) === y) {
                showCell(senses, ray, seenAs(thing, body), x, y);
            }
        }
    }
}

function canShoot(body) {
    return body.cooldown === 0 && body.energy >= SHOT_ENERGY;
}

/** Fill in what a body senses. A blind one still feels its own speed and weapon. */
function sense(level, body, senses) {
    senses.heading = body.heading;
    for (let ray = 0; ray < RAYS; ray++) {
        senses.kinds[ray] = EMPTY;
        senses.distances[ray] = FAR;
    }
    if (!body.blind) seeCells(level, body, senses);
    senses.weaponReady = canShoot(body);
    const [aheadX, aheadY] = direction(body.heading);
    senses.speedAhead = body.vx * aheadX + body.vy * aheadY;
    senses.speedRight = body.vy * aheadX - body.vx * aheadY;
}

/** Return a body at rest, facing east, for the game to add to its things. */
function spawn(x, y, team) {
    const body = new Thing();
    body.x = x;
    body.y = y;
    body.team = team;
    body.radius = RADIUS;
    body.health = HEALTH;
    body.energy = FULL_ENERGY;
    return body;
}

/** Carry out a decision: turn now, and keep up its effort until the next. Return whether to launch a missile. */
function steer(body, action) {
    body.heading = wrap(body.heading + clamp(action.turn, -MAX_TURN, MAX_TURN));
    body.forward = clamp(action.forward, -1, 1);
    body.strafe = clamp(action.strafe, -1, 1);
    return action.shoot > 0 && canShoot(body);
}

/** Return the index of the body that fills a cell, or NOBODY. */
function occupant(level, column, row) {
    for (let index = 0; index < level.things.length; index++) {
        const thing = level.things[index];
        if ((column <= thing.x && thing.x < column + 1) && (row <= thing.y && thing.y < row + 1)
            && thing.kind === BODY && !thing.gone) {
            return index;
        }
    }
    return NOBODY;
}

function foeIn(level, column, row, team) {
    const index = occupant(level, column, row);
    return index !== NOBODY && level.things[index].team !== team ? index : NOBODY;
}

function wound(victim, damage) {
    victim.health = Math.max(victim.health - damage, 0);
    victim.gone = victim.health === 0;
}

/** Play a tick of a missile. Return the index of the foe that it has wounded, or NOBODY. */
function fly(level, missile) {
    // A fast one takes several strides, none of more than a cell.
    const strides = 1 + Math.trunc(Math.max(Math.abs(missile.vx), Math.abs(missile.vy)) - NUDGE);
    let victim = missile.gone ? NOBODY : foeIn(level, Math.floor(missile.x), Math.floor(missile.y), missile.team);
    for (let n = 0; n < strides; n++) {
        if (missile.gone || victim !== NOBODY) break;
        const column = Math.floor(missile.x), row = Math.floor(missile.y);
        missile.x += 1 / strides * missile.vx;
        missile.y += 1 / strides * missile.vy;
        missile.ticksLeft -= 1 / strides;
        const isStopped = isBarred(level, column, row, Math.floor(missile.x), Math.floor(missile.y));
        if (!isStopped) victim = foeIn(level, Math.floor(missile.x), Math.floor(missile.y), missile.team);
        missile.gone = isStopped || missile.ticksLeft <= 0;
    }
    if (victim !== NOBODY) {
        wound(level.things[victim], missile.health);
        missile.gone = true;
    }
    return victim;
}

function coolDown(body) {
    if (body.cooldown > 0) body.cooldown--;
}

function push(body) {
    const [aheadX, aheadY] = direction(body.heading);
    const x = body.forward * aheadX - body.strafe * aheadY, y = body.forward * aheadY + body.strafe * aheadX;
    const gain = body.strafe === 0 ? FORCE : FORCE / Math.max(length(x, y), 1);
    body.vx = clamp((1 - VISCOSITY) * body.vx + gain * x, -TOP_SPEED, TOP_SPEED);
    body.vy = clamp((1 - VISCOSITY) * body.vy + gain * y, -TOP_SPEED, TOP_SPEED);
}

/** Move a body by its velocity, and return true; unless a wall or another body fills the cell ahead. */
function advance(level, body) {
    const column = Math.floor(body.x), row = Math.floor(body.y);
    const toColumn = Math.floor(body.x + body.vx), toRow = Math.floor(body.y + body.vy);
    const isLeaving = toColumn !== column || toRow !== row;
    if (isLeaving && (isBarred(level, column, row, toColumn, toRow)
        || occupant(level, toColumn, toRow) !== NOBODY)) {
        return false;
    }
    body.x += body.vx;
    body.y += body.vy;
    return true;
}

/** Play a tick of a body. Return whether it bumped into something. */
function move(level, body) {
    coolDown(body);
    push(body);
    if (advance(level, body)) return false;
    // It slides: it keeps the larger part of its velocity if that way is open, or else the smaller, or else none.
    const vx = body.vx, vy = body.vy;
    for (let attempt = 0; attempt < 2; attempt++) {
        const isSideways = (Math.abs(vx) >= Math.abs(vy)) === (attempt === 0);
        body.vx = isSideways ? vx : 0;
        body.vy = isSideways ? 0 : vy;
        if (advance(level, body)) return true;
    }
    body.vx = 0;
    body.vy = 0;
    return true;
}

/** Pay for a shot, and return its missile, which has yet to be placed. */
function discharge(body, heading) {
    body.cooldown = RELOAD;
    body.energy -= SHOT_ENERGY;
    const missile = new Thing();
    missile.kind = MISSILE;
    missile.team = body.team;
    missile.health = DAMAGE;
    missile.heading = heading;
    return missile;
}

/** Return a missile for the game to add to its things. It steps from cell to cell just as a ray does. */
function launch(level, body) {
    const missile = discharge(body, body.heading);
    const [x, y] = direction(missile.heading);
    const speed = MISSILE_SPEED / Math.max(Math.abs(x), Math.abs(y));
    missile.x = Math.floor(body.x) + 0.5 + NUDGE * x;
    missile.y = Math.floor(body.y) + 0.5 + NUDGE * y;
    missile.vx = speed * x;
    missile.vy = speed * y;
    missile.ticksLeft = MISSILE_RANGE / speed;
    return missile;
}

/** One body's mind. */
class Agent {
    senses = new Senses();  // as `think` last found them

    constructor(member) {
        this.brain = BRAINS[BRAIN_OF[member]];
        if (!this.brain) throw new RangeError("name a member of the roster, such as TIER_1");
        this.reset();
    }

    /** Forget everything, as at the start of a life. */
    reset() {
        this.memory = new Memory();
    }

    act(senses) {
        if (senses.kinds.length !== RAYS || senses.distances.length !== RAYS) {
            throw new RangeError(`kinds and distances must each have ${RAYS} values, one for each ray`);
        }
        return decide(this.brain, this.memory, senses);
    }

    /** Act on what a body senses in a level. */
    think(level, body) {
        sense(level, body, this.senses);
        return this.act(this.senses);
    }
}

(globalThis.gridvision ??= {}).sentries = {
    Agent, ORIGIN, RAYS, Senses, ANGLES, EMPTY, OBSTACLE, FOE, FOE_MISSILE, FRIEND, FRIEND_MISSILE, SIGHT, FAR,
    bearing, INTERVAL, TIER_1, TIER_2, TIER_3, BODY, MISSILE, NOBODY, Thing, Level, isWall, canShoot, sense, HEALTH,
    TICKS_PER_SECOND, spawn, steer, fly, move, launch,
};
}

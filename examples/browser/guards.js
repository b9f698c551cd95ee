// Written by gridvision export. Checksum 964248718a80cc56
// A roster of 3 agents, evolved with gridvision 0.1.0. This is guards.mjs as a plain script, for a page that
// is opened from a file, where browsers load no modules.
//
//     const { Agent, TIER_1 } = gridvision.guards;
//
//     const player = new Agent(TIER_1);  // one for each body
//     let action = player.think(level, body);  // with the kit, which works out its senses
//     action = player.act(senses);  // or with senses of your own
//     player.reset();  // at the start of each new life
//
// SENSES.md says what the senses must hold, and what to do with an action.

"use strict";
{

const ORIGIN = "the guards of dungeon";

// What a ray hits.
const EMPTY = 0, OBSTACLE = 1, FOE = 2, FOE_MISSILE = 3, FRIEND = 4, FRIEND_MISSILE = 5;

// The second layer has these units, one for the rays that show each kind, and three for each arrow.
const BY_RAYS = 0, BY_FAR = 1, BY_CLOSE = 2, BY_CLEAR = 3, BY_OPENING = 4, BY_VEER = 5, BY_CIRCLE = 6,
    BY_SKIRT = 7, BY_GLANCE = 8, BY_KIND = 9;

// An OPEN cell is known, but a foe may have gone there since.
const UNSEEN = 0, OPEN = 1, WALL = 2, SEARCHED = 3;

// The members of the roster.
const TIER_1 = 0, TIER_2 = 1, TIER_3 = 2;

const RAYS = 68;
const SIGHT = 12;  // how far the rays reach, in cells
const FAR = 2 * SIGHT;  // the distance of a ray that hits nothing
const FIRST_LAYER_SIZE = 1;  // the recurrent units, any trigger, and the world's own actions
const FIRST_RECENCY = 6;
const OWN_KINDS = 0;  // how many kinds the world adds
const FOLLOWED = 2 + OWN_KINDS;  // the kinds that it follows: foes, friends and the world's own
const FIRST_MEMORY = FIRST_RECENCY + FOLLOWED;
const HIDDEN_COUNT = 0;
const CONTEXT_COUNT = FIRST_MEMORY + HIDDEN_COUNT;
const NUMBER_COUNT = CONTEXT_COUNT + 2 + 3 * FOLLOWED;
const KIND_COUNT = 6;
const BY_ARROW = BY_KIND + KIND_COUNT;
const ARROW_COUNT = 13;
const SECOND_LAYER_SIZE = BY_ARROW + 3 * ARROW_COUNT;
const MAP_SIDE = 64;  // of a memory of places
const MAP_CELLS = MAP_SIDE * MAP_SIDE;
const KEPT_CELLS = 16;  // of the route
const MAX_FRIENDS = 4;  // in sight, to whom ground is left
const MARGIN = 2;  // rays on each side that a ray's score takes in
const RADIANS = Math.PI / 180;
const INTERVAL = 2;  // ticks from one decision to the next
const LOYALTY = 2;  // cells by which another thing must be nearer, to be followed in its place
const GATE = 2.5;  // cells from where a thing was expected, within which it is taken for the same thing
const BRISK = 0.5;  // a brisk speed, in cells a tick
// Times a brisk speed: what a missile is assumed to fly at, toward the body, when first seen.
const SHOT_SPEED = 2;
const FOE_MEMORY = 5;  // decisions for which a foe that is out of sight is still followed
const CLUMP = 0.9;  // cells within which the ends of rays are taken for one thing
const TRUST = 0.75;  // with which it tracks a foe
const AGILITY = 0.25;  // with which it tracks a foe
const WALL_REACH = 4;  // cells within which a wall pushes
const NEAR_MISS = 2.5;  // cells within which a passing missile is worth swerving from

// The arrows are seven that every body has, three for each kind that it follows, and the pairs.
const FIRST_KIND_ARROW = 7;
const CLOSE_BY = 3.5;  // cells within which things of a kind add to its `close` arrow
const FADING = 0.99;  // the share of a kind's recency that is left after a decision without it
const FIRST_OWN_KIND = FRIEND_MISSILE + 1;
const CHASE = 40;  // decisions for which it heads for a place
const LAST_COLUMN = MAP_SIDE - 1;
const SURVEY_EVERY = 3;  // decisions
const MAX_REACH = 24;  // cells of a ray that are noted
const NOWHERE = -1;
const DETOUR = 24;  // steps that it will go out of its way to leave some ground to a friend
const LOOK_AHEAD = 2;  // cells along the route, at which it points
const TANH_LIMIT = 12;  // beyond which it is taken to be level
const MAX_TURN = 30;  // degrees a decision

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
    bodyX = 0;  // cells from the level's left edge, which only its memory of places reads
    bodyY = 0;  // cells from the level's top edge
    movedAhead = 0;  // cells that it has gone forward since its last decision, as it faces now
    movedRight = 0;  // cells that it has gone to its right since then

    constructor(fields) {
        Object.assign(this, fields);
    }
}

/**
 * @typedef {object} FirstUnit
 * @property {number[] | Float64Array} weights
 */

/**
 * @typedef {object} SecondUnit
 * @property {number[] | Float64Array} weights
 */

/**
 * @typedef {object} Brain
 * @property {number} lead the shares of a foe's motion, of its own and of its push that it adds to its aim at that foe
 * @property {number} drift
 * @property {number} sway
 * @property {FirstUnit[]} firstLayer
 * @property {SecondUnit[]} secondLayer
 */

/**
 * A complex number, in a frame that does not turn with the body. As a weight, it scales another and turns it.
 * @typedef {object} Arrow
 * @property {number} x
 * @property {number} y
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

/** A map that a body builds from what its rays have shown, and a route over it. The map wraps round. */
class Places {
    cells = new Int32Array(MAP_CELLS);
    // The x that each column stands for now, plus MAP_SIDE so that 0 is none.
    columns = new Int32Array(MAP_SIDE);
    rows = new Int32Array(MAP_SIDE);
    path = new Int32Array(KEPT_CELLS);
    steps = 0;  // the length of the whole route
    goal = 0;  // the cell at which it ends, plus 1; or 0
    chasing = 0;  // decisions that are left, if the goal is where a foe was seen
    waiting = 0;  // decisions until the next survey
    // Room in which it finds the route. A depth counts from 1, and all are 0 between searches.
    queue = new Int32Array(MAP_CELLS);
    depths = new Int32Array(MAP_CELLS);
    friends = new Int32Array(MAX_FRIENDS);
    friendCount = 0;
}

class Memory {
    percept = new Percept();
    places = new Places();
    wasSeen = new Array(FOLLOWED).fill(false);  // whether it has ever seen each kind
    lastSeen = new Array(FOLLOWED).fill({ x: 0, y: 0 });  // and where that one is from the body
    arrows = new Array(ARROW_COUNT).fill({ x: 0, y: 0 });
    numbers = new Float64Array(NUMBER_COUNT);
    outputs = new Float64Array(FIRST_LAYER_SIZE);
    weights = new Float64Array(SECOND_LAYER_SIZE);  // the second layer's outputs
    ranges = new Float64Array(RAYS + 2 * MARGIN);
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
        lead: 0.2526208134711107,
        drift: -0.01619984442988087,
        sway: -0.01870961681965058,
        firstLayer: [
            {  // shoot
                weights: [
                    -0.32126325235761843, 1.6464921788947, 0.3628744588366014, -0.2811608522639144,
                    0.7340438619911163, 0.23241596616954535, -0.07301631012756069, -0.10967624740534795,
                    -0.08182574827138062, 0.28204043108767896, 0.6776026497380929, 6.12900540183397,
                    0.2405269108162128, -0.13162749704310633, 1.7205767430020773, -0.29624985400569726,
                ],
            },
        ],
        secondLayer: [
            {  // rays
                weights: [
                    1.1101957606280675, 0.003991119918291466, 0.027124826625332752, 0.06875742081779682,
                    0.039602756051433805, -0.09599764389371335, 0.007113411294628993, 0.022660671624355304,
                ],
            },
            {  // far
                weights: [
                    -0.17819558156499699, -0.19648225906362446, -0.15515269868209328, -0.05409282275328435,
                    0.41394110199469625, -0.16400248209656587, 0.00552740759408516, 0.018347162751496792,
                ],
            },
            {  // close
                weights: [
                    -0.13055778078561203, -0.43874580631560817, 0.39324559119638014, -0.3518220625735524,
                    -0.2905419699826623, -0.10197496236527757, -0.04788451416612126, -0.055094733825874244,
                ],
            },
            {  // clear
                weights: [
                    0.058826003652859254, 0.4783129119801787, -0.45969114641990627, -0.03544958447366318,
                    -0.2592155518451268, 0.16565946077052363, -0.028417155546138925, -0.021204146594223382,
                ],
            },
            {  // opening
                weights: [
                    -0.13816979740495644, 0.8362047283065972, -0.8129220870265381, -0.15022318561583625,
                    0.11799093396372423, -0.10641043030114379, 0.0016817322658289444, 0.09874991330014767,
                ],
            },
            {  // veer
                weights: [
                    0.013833178350276466, 0.021528242851598146, -0.056637043309180325, -0.0164498587446034,
                    -0.003664778557386872, -0.038808191451238094, -0.0016627080697578396, -0.0009002261703870418,
                ],
            },
            {  // circle
                weights: [
                    0.023786625341955712, -0.009224460507912906, -0.2745594615552794, -0.06481774529188866,
                    -0.1492432711263644, 0.02915309155366439, 0.009821258457711682, -0.0746129943116212,
                ],
            },
            {  // skirt
                weights: [
                    -0.007430458719155345, 0.19106868592201207, -0.15438216106568559, -0.042963797147010624,
                    -0.18368702336843062, -0.0619157474635186, 0.06965028681474607, 0.036684765916601005,
                ],
            },
            {  // glance
                weights: [
                    0.0018215903732959546, 0.003726238428048992, -0.03963684227539896, 0.01744677622350735,
                    0.05472203746746365, 0.027874689307993097, 0.007325775678173139, 0.0007216953273624542,
                ],
            },
            {  // ray empty
                weights: [
                    0.5160841107033348, -0.10347090882472211, 0.20675092962489006, -0.4135480213884362,
                    -0.3851836143556638, 0.17294302359286878, -0.07785415678985523, 0.045920460776450935,
                ],
            },
            {  // ray obstacle
                weights: [
                    0.4306095070052804, 0.02945576507205515, -0.1923139334330904, 0.43126875032319434,
                    -0.14094722636436202, 0.2083895450668098, 0.003978156991899555, 0.0439210278590799,
                ],
            },
            {  // ray foe
                weights: [
                    0.22676292592270175, -0.07749583057538552, -0.4773645959865568, 0.09568469038145758,
                    -0.17003789241028097, 0.19938427266911227, 0.03025440357298735, 0.03948703214948789,
                ],
            },
            {  // ray foe missile
                weights: [
                    0.3470649684998628, -0.19643870825805207, -0.42781230724563074, -0.23355098575886513,
                    0.7050058262149889, 0.37525797410152, 0.008338654815474413, -0.0021165483402549043,
                ],
            },
            {  // ray friend
                weights: [
                    -0.3533188159337429, -0.17812593032545862, -0.41236546497851034, 0.021907720927522856,
                    -0.3103719067791791, -0.07202863521119904, 0.03778102124111572, -0.01905747076716642,
                ],
            },
            {  // ray friend missile
                weights: [
                    0.06866237583995134, 0.45302153147605184, -0.37378067427898, -0.14194310740510968,
                    -0.12304630385829385, 0.4524479142391846, -0.008955085240619184, 0.024191683678976304,
                ],
            },
            {  // push heading
                weights: [
                    0.5755567460254929, 0.3109534479675656, -0.7874156794730964, -0.32213584206579254,
                    -0.007950903225377334, -0.22304450643630871, 0.1214101947623014, 0.05021981620484891,
                ],
            },
            {  // lure heading
                weights: [
                    0.060851234013171746, -0.457053476590475, -0.3455209873288491, -0.05509152215230231,
                    -0.0008111090713424605, -0.0034998527303152505, 0.07467528484570739, 0.0001563548149105553,
                ],
            },
            {  // aim heading
                weights: [
                    0.03436839861752884, -0.0022473743208606405, -0.03323500245930718, -0.0048319756378086215,
                    -0.01327040419460867, -0.002262108822381035, -0.0031297639979855955, 0.0033198603837424202,
                ],
            },
            {  // push own motion
                weights: [
                    0.692653848970244, 0.7118710819218305, 0.3225098750634831, 0.17482469655595384,
                    0.40268511292618286, 0.3811134266634852, 0.011446589015356463, -0.024848167550331732,
                ],
            },
            {  // lure own motion
                weights: [
                    0.5088244108831932, 0.3285198710834955, -0.06454796500637847, -0.2572274859625977,
                    -0.2257654235399191, -0.052290436618895285, 0.06961982363846687, 0.020750925276274965,
                ],
            },
            {  // aim own motion
                weights: [
                    0.03766350059475815, -0.043973422970342485, 0.022935587443017852, -0.06812444420169396,
                    -0.04051275406506352, -0.02087117384440731, -0.0020441856616613394, -0.008126935211628845,
                ],
            },
            {  // push from walls
                weights: [
                    0.15003702869979751, 0.6400344981833693, 0.6641557409708436, 0.2523480970806737,
                    0.030838490982682928, -0.5168826733616141, 0.06323314409011836, 0.023893639007018495,
                ],
            },
            {  // lure from walls
                weights: [
                    -0.08175693574213642, 0.5311636881041444, 0.047735091774809515, 0.043268294730529545,
                    -0.13834356777606388, 0.2275063984502842, 0.06455148528445402, -0.07713764132886639,
                ],
            },
            {  // aim from walls
                weights: [
                    -0.0365917412372563, -0.023743618483385916, 0.01728975095862564, 0.026887020930215434,
                    0.05549253857771444, 0.04620940971478085, 0.00459378333107056, 0.0058037534924937064,
                ],
            },
            {  // push foe
                weights: [
                    -0.26567298073563334, 0.40356192777143574, -0.015030090050314183, -0.48913631270176294,
                    -0.3204401672915777, -0.004855697738168038, 0.009899659121632735, -0.12074738859065334,
                ],
            },
            {  // lure foe
                weights: [
                    -0.4825281788278567, -0.2141708874931052, -0.15529219441775302, 0.41404382373169735,
                    0.359724769329408, 0.38046916748383314, 0.009696201322867404, 0.05651154602437196,
                ],
            },
            {  // aim foe
                weights: [
                    -0.03349619393338049, 0.013543179474939548, 0.005991713087833343, 0.04699336136211401,
                    0.024449177778505995, -0.019138951560637767, -0.001854234521400628, 0.00648769863712887,
                ],
            },
            {  // push foe motion
                weights: [
                    -0.3107112095821681, -0.14000644203726118, 0.02706444398064653, -0.24752176311503934,
                    -0.4568592310688557, 0.16824253105677517, -0.0028243347357168468, -0.024890220820434152,
                ],
            },
            {  // lure foe motion
                weights: [
                    0.28566829416825223, -0.4431761958806505, 0.3357746378936753, 0.07054228575600432,
                    0.22897902104551435, 0.02806159794262994, 0.010682733101626677, -0.0068607245055414285,
                ],
            },
            {  // aim foe motion
                weights: [
                    0.08207691313404514, 0.019472961799771364, -0.06932736526173913, 0.03126543736549949,
                    -0.022326548926213302, 0.023207033012724417, -0.012248246932823646, -0.004264097133301491,
                ],
            },
            {  // push swerve
                weights: [
                    0.2270341371626005, 0.4498907691927151, 0.07775283029182062, 0.4858863336075568,
                    0.32487407749755903, 0.04565682430534698, 0.04681325056528842, 0.03682173858123933,
                ],
            },
            {  // lure swerve
                weights: [
                    0.500111173102902, 0.3304239405691947, -0.052324842704503695, 0.14634550193414386,
                    -0.5615780511408711, 0.11198755844504282, 0.036206245567887284, 0.0631246627087254,
                ],
            },
            {  // aim swerve
                weights: [
                    -0.015745919797466996, 0.01080104198676084, 0.05997531363583152, 0.019353292265664797,
                    0.06203544830374272, -0.01377341545893531, -0.00324734329126593, 0.004785008319897948,
                ],
            },
            {  // push route
                weights: [
                    2.363432623401413, -1.7408794092978819, -0.4012723887114596, 0.07275472591761431,
                    -0.29706476854951636, 0.3576815506977463, -0.06743400667948722, -0.02672345846658398,
                ],
            },
            {  // lure route
                weights: [
                    -0.05448413936541724, -0.12176100358901953, 0.4841288442938159, -0.32038683739197316,
                    0.38448359107458807, -0.18474054373787988, 0.04167726561368893, 0.03742298212384422,
                ],
            },
            {  // aim route
                weights: [
                    0.016127297324535002, 0.008880400791656782, 0.015457298634705678, 0.0001756972097150398,
                    0.001927191839801292, 0.03174824795975602, 0.002838858962791345, -0.011197896328051512,
                ],
            },
            {  // push nearest foe
                weights: [
                    -0.37794420695704256, -0.3423040481886286, 0.1902674534686199, 0.010098525313370606,
                    -0.10384774190630827, -0.14705105333396917, -0.024310024061063955, 0.005955391003881286,
                ],
            },
            {  // lure nearest foe
                weights: [
                    -0.15890956578677506, -0.23391568998901197, -0.027484595947554067, -0.3771177584755178,
                    -0.2771225682218183, 0.35667167007859496, 0.020310963261618735, 0.023587136120891083,
                ],
            },
            {  // aim nearest foe
                weights: [
                    0.04825729711503184, 0.07044756419395952, 0.015466962727688821, 0.026814806869880987,
                    0.035430607057396944, 0.0018551272989998154, 0.008602272547630858, 0.00021539940825475283,
                ],
            },
            {  // push close foe
                weights: [
                    -0.5072830823403602, 0.12896964806250402, 0.04039569931091519, 0.19369817319094926,
                    0.4137494281829513, 0.16911408212301707, 0.1305575389471346, 0.04719631954872805,
                ],
            },
            {  // lure close foe
                weights: [
                    -0.1871825081786996, -0.346649273763877, -0.875724177600228, -0.23686969686624443,
                    -0.2606380253875781, -0.8395853828319393, 0.043036382367480384, -0.036885255764808125,
                ],
            },
            {  // aim close foe
                weights: [
                    0.005220400985893395, 0.013791066715063922, -0.0114770950876574, -0.009095504035532852,
                    0.018098684314979387, -0.004033721871090891, -0.002182264431059779, -0.0058364130907566595,
                ],
            },
            {  // push recalled foe
                weights: [
                    -0.06374240451074807, -0.43210530803824465, -0.11745292558309928, -0.3648413943520199,
                    0.27446791497299644, 0.007793688639499006, 0.01460040994029351, -0.023819037521907074,
                ],
            },
            {  // lure recalled foe
                weights: [
                    -0.08766654840389783, 0.025887058663557262, 0.03787387470961141, 0.3570946012064557,
                    0.3986177571456691, 0.3442968645380639, 0.04286843494738916, -0.08822639881443242,
                ],
            },
            {  // aim recalled foe
                weights: [
                    -0.007661883875204186, -0.00819616258961707, -0.0031428224441097255, 0.021665235355308395,
                    -0.0003296256864145717, -0.01994174110100863, -0.004859998137956334, 0.0018230769496138484,
                ],
            },
            {  // push nearest friend
                weights: [
                    -0.6426081729735924, -0.7814168887218126, -0.16334809369438844, 0.006772663802975084,
                    -0.19341540218878203, 0.1969292498718489, -0.034816101691426626, 0.022005668193266367,
                ],
            },
            {  // lure nearest friend
                weights: [
                    -0.3899124248272764, -0.24456121173136167, -0.17390809563846943, 0.03619512467221068,
                    -0.4083924172608863, 0.14283614029700079, 0.028040282451590726, 0.010086038615452297,
                ],
            },
            {  // aim nearest friend
                weights: [
                    -0.011912359911001098, -0.028562346726760085, -0.012588705698270447, 0.018966579198171622,
                    0.04141953353511902, 0.004360201104174405, -0.0014816866666378526, -0.0036542761425907766,
                ],
            },
            {  // push close friend
                weights: [
                    -0.014216569078375964, 0.39130486410072957, -0.1848750592597525, 0.4518887258808796,
                    0.41466614738992397, 0.01405614325433645, 0.03549677578510122, -0.0616210632537824,
                ],
            },
            {  // lure close friend
                weights: [
                    -0.2705243776755301, -0.21078940524352688, 0.3497630679831617, 0.3016341801743395,
                    -0.18879167841055794, -0.19753563238668403, -0.0320007807105261, -0.012510381799327487,
                ],
            },
            {  // aim close friend
                weights: [
                    -0.005458878051177712, -0.0771062924543417, 0.04881487912475424, -0.012303475918440335,
                    -0.027707666977950875, -0.012315896738783298, 0.0022838636367832183, 0.0017675557296877886,
                ],
            },
            {  // push recalled friend
                weights: [
                    -0.07101657874896702, -0.16529125496146385, 0.13300745086260457, -0.34175532486373905,
                    -0.20512266600338483, -0.2962392971462762, -0.013857745181111348, -0.029638075315014382,
                ],
            },
            {  // lure recalled friend
                weights: [
                    0.11998565137326385, -0.01096423252247375, 0.3261488744317765, 0.03101131390795197,
                    0.06112125207343162, 0.12770568154389275, -0.037153235968970307, 0.039253730324535205,
                ],
            },
            {  // aim recalled friend
                weights: [
                    -0.029426696011623524, -0.007340263417669014, -0.015724901898560906, -0.04438084395953537,
                    0.037512402308623946, 0.048141376274633364, -0.0027846964182630823, -0.0035329541356749227,
                ],
            },
        ],
    },
];

// For each member.
const BRAIN_OF = [0, 0, 0];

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

function encodeBody(memory, senses) {
    const percept = memory.percept, arrows = memory.arrows, numbers = memory.numbers;
    const foe = percept.foe, ahead = percept.ahead;
    arrows[0] = ahead;
    arrows[1] = limited(scaled(percept.velocity, 1 / BRISK), 2);
    arrows[2] = pushFrom(senses, OBSTACLE, WALL_REACH, ahead);
    arrows[3] = unit(foe.place);
    arrows[4] = limited(scaled(foe.velocity, 1 / BRISK), 1);
    arrows[5] = swerve(percept.missile, percept.velocity);
    numbers[0] = 1;
    numbers[1] = foe.seen > 0 && foe.lost === 0 ? 1 : 0;
    numbers[2] = foe.seen > 0 ? SIGHT / (SIGHT + 2 * size(foe.place)) * 2 - 1 : 0;
    numbers[3] = size(arrows[5]);
    numbers[4] = senses.weaponReady ? 1 : 0;
    numbers[CONTEXT_COUNT] = size(arrows[1]);
    numbers[CONTEXT_COUNT + 1] = -seenFrom(arrows[2], ahead).x;
}

/** Follow the nearest thing of each kind, and keep its place when it goes out of sight. */
function encodeKinds(memory, senses) {
    const arrows = memory.arrows, numbers = memory.numbers, ahead = memory.percept.ahead, nothing = { x: 0, y: 0 };
    const shift = times({ x: senses.movedAhead, y: senses.movedRight }, ahead);
    for (let index = 0; index < FOLLOWED; index++) {
        const kind = index === 0 ? FOE : index === 1 ? FRIEND : FIRST_OWN_KIND + index - 2;
        const ray = nearestRay(senses, kind, memory.wasSeen[index], memory.lastSeen[index], ahead);
        const found = ray >= 0;
        if (found) {
            memory.wasSeen[index] = true;
            memory.lastSeen[index] = middleOf(senses, ray, ahead);
        } else if (memory.wasSeen[index]) memory.lastSeen[index] = minus(memory.lastSeen[index], shift);
        const way = unit(memory.lastSeen[index]), distance = size(memory.lastSeen[index]);
        const at = FIRST_KIND_ARROW + 3 * index, recency = FIRST_RECENCY + index;
        const details = CONTEXT_COUNT + 2 + 3 * index;
        arrows[at] = found ? way : nothing;
        arrows[at + 1] = found ? scaled(pushFrom(senses, kind, CLOSE_BY, ahead), -1) : nothing;
        arrows[at + 2] = found ? nothing : way;
        numbers[recency] = found ? 1 : numbers[recency] > 0.01 ? FADING * numbers[recency] : 0;
        numbers[details] = found ? 1 : 0;
        numbers[details + 1] = memory.wasSeen[index] ? 4 / (2 + distance * distance) : 0;
        numbers[details + 2] = found ? seenFrom(way, ahead).x : 0;
    }
}

/** Return the column or the row of the map that stands for one of the level's. */
function onMap(number) {
    return number & LAST_COLUMN;
}

function cellAt(x, y) {
    return onMap(y) * MAP_SIDE + onMap(x);
}

/** Make the route lead to a place so far ahead and to the right. */
function headFor(places, senses, place) {
    const way = times(place, toward(senses.heading));
    if (Math.abs(way.x) + Math.abs(way.y) < MAP_SIDE) {
        if (places.chasing === 0) places.waiting = 0;
        places.goal = cellAt(Math.floor(senses.bodyX + way.x), Math.floor(senses.bodyY + way.y)) + 1;
        places.chasing = CHASE;
    }
}

/** Return how far east one cell is of another, taking the nearer way round. */
function columnsTo(cell, origin) {
    return onMap(cell - origin + Math.floor(MAP_SIDE / 2)) - Math.floor(MAP_SIDE / 2);
}

function rowsTo(cell, origin) {
    return columnsTo(Math.floor(cell / MAP_SIDE), Math.floor(origin / MAP_SIDE));
}

function isBeside(cell, other) {
    return Math.abs(columnsTo(cell, other)) <= 1 && Math.abs(rowsTo(cell, other)) <= 1;
}

function startAfresh(places) {
    places.goal = 0;
    places.waiting = 0;
    for (let cell = 0; cell < MAP_CELLS; cell++) {
        if (places.cells[cell] === SEARCHED) places.cells[cell] = OPEN;
    }
}

/** Wipe each column and row that is coming into reach, if it still stands for one far behind. */
function scroll(places, x, y, reach) {
    for (let step = -reach; step <= reach; step++) {
        const column = onMap(x + step), row = onMap(y + step);
        if (places.columns[column] !== x + step + MAP_SIDE) {
            places.columns[column] = x + step + MAP_SIDE;
            for (let other = 0; other < MAP_SIDE; other++) places.cells[other * MAP_SIDE + column] = UNSEEN;
        }
        if (places.rows[row] !== y + step + MAP_SIDE) {
            places.rows[row] = y + step + MAP_SIDE;
            for (let other = 0; other < MAP_SIDE; other++) places.cells[row * MAP_SIDE + other] = UNSEEN;
        }
    }
}

function noteFriend(places, cell) {
    const count = places.friendCount;
    if (count < MAX_FRIENDS && (count === 0 || places.friends[count - 1] !== cell)) {
        places.friends[count] = cell;
        places.friendCount++;
    }
}

/** Follow each ray a cell at a time. What is seen to be open is so, but a wall may be only a gap between two. */
function survey(places, senses, x, y) {
    const cells = places.cells, reach = Math.min(Math.trunc(SIGHT), MAX_REACH);
    const farthest = reach + 0.25;
    scroll(places, x, y, reach + 1);
    cells[cellAt(x, y)] = SEARCHED;
    places.friendCount = 0;
    const fromX = x + 0.5 + MAP_SIDE;
    const fromY = y + 0.5 + MAP_SIDE;
    for (let ray = 0; ray < RAYS; ray++) {
        const kind = senses.kinds[ray], distance = Math.min(senses.distances[ray], farthest);
        const way = { x: RAY_X[ray], y: RAY_Y[ray] };
        const longer = Math.max(Math.abs(way.x), Math.abs(way.y));
        const stepX = way.x / longer * 1.00001, stepY = way.y / longer * 1.00001;  // so that halves round outward
        const end = Math.floor(distance * longer + 0.5);
        const steps = -Math.floor(0.001 - end);
        for (let step = 1; step < steps; step++) {
            cells[cellAt(Math.trunc(fromX + step * stepX), Math.trunc(fromY + step * stepY))] = SEARCHED;
        }
        const last = cellAt(Math.trunc(fromX + end * stepX), Math.trunc(fromY + end * stepY));
        if (kind === EMPTY || senses.distances[ray] !== distance) continue;
        if (kind !== OBSTACLE) {
            cells[last] = SEARCHED;
        } else if (cells[last] === UNSEEN) cells[last] = WALL;
        if (kind === FRIEND) noteFriend(places, last);
    }
}

/** The ways are east, south, west and north, and then round again. */
function nextCell(cell, way) {
    if (way % 2 === 1) return (cell + MAP_CELLS + (2 - way % 4) * MAP_SIDE) % MAP_CELLS;
    return cell - onMap(cell) + onMap(cell + 1 - way % 4);
}

/** Whether a cell that was reached by some way begins a block of 2 x 2 that has not been searched. */
function isWide(cells, cell, way) {
    const beyond = nextCell(cell, way);
    const onLeft = cells[nextCell(cell, way + 3)] <= OPEN && cells[nextCell(beyond, way + 3)] <= OPEN;
    const onRight = cells[nextCell(cell, way + 1)] <= OPEN && cells[nextCell(beyond, way + 1)] <= OPEN;
    return cells[beyond] <= OPEN && (onLeft || onRight);
}

function squaredGap(cell, origin) {
    const dx = columnsTo(cell, origin), dy = rowsTo(cell, origin);
    return dx * dx + dy * dy;
}

/** Ground is left to a friend in sight who is nearer to it. */
function isMine(places, cell, start) {
    let nearer = 0;
    for (let index = 0; index < places.friendCount; index++) {
        if (squaredGap(places.friends[index], cell) < squaredGap(start, cell)) nearer++;
    }
    return nearer === 0;
}

/** Keep the route's first cells. Where there is a choice it takes the longer side, which makes a staircase. */
function traceBack(places, start, cell) {
    places.steps = cell === NOWHERE ? 0 : places.depths[cell] - 1;
    for (let taken = 0; taken < places.steps; taken++) {
        const step = places.steps - taken;
        if (step <= KEPT_CELLS) places.path[step - 1] = cell;
        const dx = columnsTo(start, cell), dy = rowsTo(start, cell);
        const across = dx > 0 ? 0 : 2, down = dy > 0 ? 1 : 3;
        const longer = Math.abs(dx) > Math.abs(dy) ? across : down;
        const shorter = Math.abs(dx) > Math.abs(dy) ? down : across;
        for (let choice = 0; choice < 4; choice++) {
            const back = nextCell(cell, (choice % 3 === 0 ? longer : shorter) + Math.floor(choice / 2) * 2);
            if (places.depths[back] === step && places.cells[back] !== UNSEEN) {
                cell = back;
                break;
            }
        }
    }
}

/** A breadth-first search over known ground, to the goal if that still holds, or else to a new one. */
function plan(places, start) {
    const cells = places.cells, queue = places.queue, depths = places.depths;
    let goal = places.goal - 1;
    if (goal !== NOWHERE && places.chasing === 0 && cells[goal] > OPEN) goal = NOWHERE;
    let found = NOWHERE, firstWide = NOWHERE, firstOfAny = NOWHERE, head = 0, tail = 1;
    queue[0] = start;
    depths[start] = 1;
    while (head < tail && found === NOWHERE) {
        const cell = queue[head];
        const depth = depths[cell] + 1;
        head++;
        if (goal === NOWHERE && firstWide !== NOWHERE && depth > depths[firstWide] + DETOUR) break;
        if (cells[cell] === UNSEEN) continue;  // it may end a route, but leads nowhere
        for (let way = 0; way < 4; way++) {
            const onward = nextCell(cell, way);
            if (depths[onward] > 0 || cells[onward] === WALL) continue;
            depths[onward] = depth;
            queue[tail] = onward;
            tail++;
            if (onward === goal || (places.chasing > 0 && cells[onward] !== UNSEEN && isBeside(onward, goal))) {
                found = onward;
            } else if (cells[onward] <= OPEN && found === NOWHERE) {
                firstOfAny = firstOfAny === NOWHERE ? onward : firstOfAny;
                if ((goal === NOWHERE || firstWide === NOWHERE) && isWide(cells, onward, way)) {
                    firstWide = firstWide === NOWHERE ? onward : firstWide;
                    found = goal === NOWHERE && isMine(places, onward, start) ? onward : NOWHERE;
                }
            }
        }
    }
    if (found === NOWHERE) {
        places.chasing = 0;
        found = firstWide === NOWHERE ? firstOfAny : firstWide;
    }
    if (found === NOWHERE) {
        startAfresh(places);
    } else if (places.chasing === 0) places.goal = found + 1;
    traceBack(places, start, found);
    for (let index = 0; index < tail; index++) depths[queue[index]] = 0;
}

/** Add what is in sight to the map. Return the way to go, forward and to the right, at length 1; or two zeros. */
function findRoute(places, senses) {
    const x = Math.trunc(senses.bodyX), y = Math.trunc(senses.bodyY);
    const here = cellAt(x, y);
    if (places.chasing > 0) {
        places.chasing = isBeside(here, places.goal - 1) ? 0 : places.chasing - 1;
        if (places.chasing === 0) startAfresh(places);
    }
    if (places.waiting <= 0 || places.steps <= SURVEY_EVERY) {
        places.waiting = SURVEY_EVERY;
        survey(places, senses, x, y);
        plan(places, here);
    }
    places.waiting--;
    const count = Math.min(places.steps, KEPT_CELLS);
    let nearest = 0, least = 2 * MAP_SIDE;
    if (count === 0) return { x: 0, y: 0 };
    for (let index = 0; index < count; index++) {
        const gap = Math.abs(columnsTo(places.path[index], here)) + Math.abs(rowsTo(places.path[index], here));
        if (gap <= least) {
            nearest = index;
            least = gap;
        }
    }
    const further = nearest + Math.max(LOOK_AHEAD - least, 0);
    const cell = places.path[Math.min(further, count - 1)];
    const way = { x: x + columnsTo(cell, here) + 0.5 - senses.bodyX,
        y: y + rowsTo(cell, here) + 0.5 - senses.bodyY };
    const distance = Math.max(size(way), 1e-09);
    return seenFrom({ x: way.x / distance, y: way.y / distance }, toward(senses.heading));
}

function encodeRoute(memory, senses) {
    const foe = memory.percept.foe, ahead = memory.percept.ahead;
    if (memory.numbers[1] > 0) headFor(memory.places, senses, seenFrom(foe.place, ahead));
    memory.arrows[6] = times(findRoute(memory.places, senses), ahead);
    memory.numbers[5] = memory.places.chasing > 0 && foe.seen === 0 ? 1 : 0;
}

/** The same for a value within TANH_LIMIT: a continued fraction for a quarter of it, doubled twice. */
function tanhWithin(value) {
    const x = value * 0.25;
    const s = x * x;
    let above = x * (135135 + s * (17325 + s * (378 + s)));
    let below = 135135 + s * (62370 + s * (3150 + s * 28));
    const nextAbove = 2 * above * below;
    below = above * above + below * below;
    above = nextAbove;
    return 2 * above * below / (above * above + below * below);
}

/** Return the nearest number from `low` to `high`. */
function clamp(value, low, high) {
    return Math.min(Math.max(value, low), high);
}

/** Return the hyperbolic tangent, good to 1e-9. */
function tanh(value) {
    return tanhWithin(clamp(value, -TANH_LIMIT, TANH_LIMIT));
}

function weigh(weights, numbers, count) {
    let total = 0;
    for (let source = 0; source < count; source++) total += numbers[source] * weights[source];
    return total;
}

function toTheRight(a) {
    return { x: -a.y, y: a.x };
}

/** Score every ray by one rule, and return the mean of their directions, in which the best count for the most. */
function bestWay(memory, senses, lure) {
    const ranges = memory.ranges, weights = memory.weights;
    for (let ray = 0; ray < RAYS; ray++) ranges[MARGIN + ray] = Math.min(senses.distances[ray] / SIGHT, 1);
    for (let ray = 0; ray < MARGIN; ray++) {
        ranges[ray] = ranges[RAYS + ray];
        ranges[MARGIN + RAYS + ray] = ranges[MARGIN + ray];
    }
    let x = 0, y = 0, total = 0;
    for (let ray = 0; ray < RAYS; ray++) {
        const reach = ranges[MARGIN + ray], beside = Math.min(ranges[MARGIN + ray - 1], ranges[MARGIN + ray + 1]);
        const clear = Math.min(Math.min(beside, reach), Math.min(ranges[ray], ranges[2 * MARGIN + ray]));
        const close = 1 / (1 + SIGHT * reach);
        let score = lure.x * RAY_X[ray] + lure.y * RAY_Y[ray] + weights[BY_FAR] * reach + weights[BY_CLOSE] * close;
        score = score + weights[BY_CLEAR] * clear + weights[BY_OPENING] * Math.max(reach - beside, 0);
        if (0 <= senses.kinds[ray] && senses.kinds[ray] < KIND_COUNT) {
            score += weights[BY_KIND + senses.kinds[ray]] * (0.25 + 2 * close);
        }
        score = clamp(score, -1000, 1000);
        const root = score + Math.sqrt(score * score + 1);
        const weight = root * root * (root * root);
        x += weight * RAY_X[ray];
        y += weight * RAY_Y[ray];
        total += weight;
    }
    return scaled({ x, y }, 1 / total);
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

function decide(brain, memory, senses) {
    const percept = memory.percept, arrows = memory.arrows, weights = memory.weights;
    perceive(percept, senses, TRUST, AGILITY);
    encodeBody(memory, senses);
    encodeKinds(memory, senses);
    encodeRoute(memory, senses);
    for (let index = 0; index < FIRST_LAYER_SIZE; index++) {
        memory.outputs[index] = tanh(weigh(brain.firstLayer[index].weights, memory.numbers, NUMBER_COUNT));
    }
    for (let index = 0; index < SECOND_LAYER_SIZE; index++) {
        weights[index] = weigh(brain.secondLayer[index].weights, memory.numbers, CONTEXT_COUNT);
    }
    let push = toTheRight(plus(scaled(arrows[0], weights[BY_VEER]), scaled(arrows[3], weights[BY_CIRCLE])));
    push = plus(push, toTheRight(scaled(arrows[2], weights[BY_SKIRT])));
    let lure = { x: 0, y: 0 }, aim = toTheRight(scaled(arrows[0], weights[BY_GLANCE]));
    for (let index = 0; index < ARROW_COUNT; index++) {
        push = plus(push, scaled(arrows[index], weights[BY_ARROW + 3 * index]));
        lure = plus(lure, scaled(arrows[index], weights[BY_ARROW + 3 * index + 1]));
        aim = plus(aim, scaled(arrows[index], weights[BY_ARROW + 3 * index + 2]));
    }
    push = limited(plus(push, scaled(bestWay(memory, senses, lure), weights[BY_RAYS])), 1);
    aim = plus(aim, push);
    if (percept.foe.seen > 0) {
        aim = plus(plus(arrows[3], scaled(arrows[4], brain.lead)), scaled(arrows[1], brain.drift));
        aim = plus(aim, scaled(push, brain.sway));
    }
    const turn = turnTo(percept, aim);
    const effort = effortFor(percept, push), shoot = memory.outputs[HIDDEN_COUNT];
    return { forward: effort.x, strafe: effort.y, turn, shoot };
}

// The kit: from a level to the agent's senses, and from its action to its motion.

const BODY = 0;  // the kind of a thing that is seen as a friend or a foe
const MISSILE = FOE_MISSILE;  // and of one that is seen as a friend's or a foe's missile
const NOBODY = -1;  // in place of a thing's index
const SHOT_ENERGY = 1;  // the energy that a shot takes
const HEALTH = 3;
const TICKS_PER_SECOND = 20;  // at which its world is watched
const RADIUS = 0.5;  // of a body
const FULL_ENERGY = 1000000000;  // the energy with which a body starts
const SPREAD = 4.615;  // degrees by which a shot may stray to either side
const RELOAD = 14;  // ticks between shots
const MEMBER_COUNT = 3;
const NUDGE = 1e-09;  // off the very middle of a cell, so that a missile's steps round as a ray's do
const LONG_AGO = 2000000;  // ticks, at which a count stops
const FORCE = 0.1;  // the speed that a body gains in a tick
const TOP_SPEED = 0.99;  // cells a tick along an axis, to which `push` can bring a body
const VISCOSITY = 0.2;  // the share of its speed that it loses in a tick
const DAMAGE = 1;  // the health that a missile takes
const MISSILE_SPEED = 1;  // cells a tick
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
    decidedX = 0;  // where it was at its last decision
    decidedY = 0;
    restrained = false;  // whether the limits of fair play bind it
    holdsFire = false;
    inSight = 0;  // ticks for which it has had a foe in sight, counted from 1; or 0
    reaction = 0;
    spread = 0;
    reload = 0;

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

/**
 * @typedef {object} Handicap
 * @property {number} reaction
 * @property {number} spread
 * @property {number} reload
 */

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

// For each member of the roster.
const HANDICAPS = [
    { reaction: 16, spread: 15.835, reload: 30 },
    { reaction: 11, spread: 9.29, reload: 21 },
    { reaction: 6, spread: 4.615, reload: 14 },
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

/** Whether a body could use its weapons, so long ago. */
function hasReacted(body, ticksAgo) {
    const reaction = body.reaction;
    return reaction === 0 || body.inSight > reaction + ticksAgo;
}

function canShoot(body) {
    if (body.holdsFire) return false;
    return body.cooldown === 0 && body.energy >= SHOT_ENERGY;
}

/** Note whether a body sees a foe as it decides, and hold its fire unless it has had time to react. */
function watch(body, senses) {
    const wasReady = hasReacted(body, 0);
    let seesFoe = false;
    for (let ray = 0; ray < RAYS; ray++) seesFoe = seesFoe || senses.kinds[ray] === FOE;
    body.inSight = seesFoe ? Math.max(body.inSight, 1) : 0;
    body.restrained = true;
    body.holdsFire = !(wasReady && hasReacted(body, 0));
}

/** Fill in what a body senses. A blind one still feels its own speed and weapon. */
function sense(level, body, senses) {
    senses.heading = body.heading;
    senses.bodyX = body.x;
    senses.bodyY = body.y;
    for (let ray = 0; ray < RAYS; ray++) {
        senses.kinds[ray] = EMPTY;
        senses.distances[ray] = FAR;
    }
    if (!body.blind) seeCells(level, body, senses);
    body.holdsFire = !hasReacted(body, 0);
    senses.weaponReady = canShoot(body);
    watch(body, senses);
    const [aheadX, aheadY] = direction(body.heading);
    senses.speedAhead = body.vx * aheadX + body.vy * aheadY;
    senses.speedRight = body.vy * aheadX - body.vx * aheadY;
    const movedX = body.x - body.decidedX, movedY = body.y - body.decidedY;
    senses.movedAhead = movedX * aheadX + movedY * aheadY;
    senses.movedRight = movedY * aheadX - movedX * aheadY;
    body.decidedX = body.x;
    body.decidedY = body.y;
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
    body.decidedX = x;
    body.decidedY = y;
    body.spread = SPREAD;
    body.reload = RELOAD;
    return body;
}

/** Carry out a decision: turn now, and keep up its effort until the next. Return whether to launch a missile. */
function steer(body, action) {
    body.heading = wrap(body.heading + clamp(action.turn, -MAX_TURN, MAX_TURN));
    body.forward = clamp(action.forward, -1, 1);
    body.strafe = clamp(action.strafe, -1, 1);
    return action.shoot > 0 && canShoot(body);
}

/** Give a body the reaction, the spread and the reload of a member. Its mind does so whenever it thinks. */
function equip(body, member) {
    const handicap = HANDICAPS[member];
    body.reaction = handicap.reaction;
    body.spread = handicap.spread;
    body.reload = handicap.reload;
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

function countTick(body) {
    if (0 < body.inSight && body.inSight < LONG_AGO) body.inSight++;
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
    countTick(body);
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
    body.cooldown = body.reload;
    body.energy -= SHOT_ENERGY;
    const missile = new Thing();
    missile.kind = MISSILE;
    missile.team = body.team;
    missile.health = DAMAGE;
    missile.heading = heading;
    return missile;
}

/** Return a random number. The same seed gives the same numbers in every language. */
function uniform(level, low, high) {
    level.seed = level.seed * 1664525 + 1013904223;
    level.seed -= 4294967296 * Math.floor(level.seed / 4294967296);
    return low + (high - low) * (level.seed / 4294967296);
}

/** Return a missile for the game to add to its things. It steps from cell to cell just as a ray does. */
function launch(level, body) {
    const missile = discharge(body, wrap(body.heading + uniform(level, -body.spread, body.spread)));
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
        this.member = member;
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
        equip(body, this.member);
        sense(level, body, this.senses);
        return this.act(this.senses);
    }
}

(globalThis.gridvision ??= {}).guards = {
    Agent, ORIGIN, RAYS, Senses, ANGLES, EMPTY, OBSTACLE, FOE, FOE_MISSILE, FRIEND, FRIEND_MISSILE, SIGHT, FAR,
    bearing, INTERVAL, TIER_1, TIER_2, TIER_3, BODY, MISSILE, NOBODY, Thing, Level, isWall, canShoot, sense, HEALTH,
    TICKS_PER_SECOND, spawn, steer, equip, fly, move, launch,
};
}

// Written by gridvision export. Checksum f1c60ddb671075da
// A roster of 3 agents, evolved with gridvision 0.1.0. This is guards.mjs as a plain script, for a page that
// is opened from a file, where browsers load no modules.
//
//     const { Agent, TIER_1 } = gridvision.guards;
//
//     const player = new Agent(TIER_1);  // one for each body. With no member named, it is TIER_2
//     const intent = player.drive(level, body, x, y, seconds);  // on each frame, if your game moves the body
//     let action = player.think(level, body);  // or once in INTERVAL ticks, if the kit moves it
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
const MAP_SIDE = 64;  // of a memory of places: its side, and the cells of a ray that it notes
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
const MAX_REACH = 24;  // of a memory of places: its side, and the cells of a ray that it notes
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
        lead: 0.09957281968715398,
        drift: -0.006187441993976687,
        sway: 0.013808124759172489,
        firstLayer: [
            {  // shoot
                weights: [
                    0.12624704485362795, 1.86546100605957, 0.018898729780213286, 0.5295528575343471,
                    0.11064495420407634, -0.24305713466033396, 0.22978493175320594, 0.12017241280843112,
                    0.26791394889924025, 0.3239834858490447, -0.5665582624333639, 7.34605535240504,
                    0.04108365079070257, -0.044074949281161235, 5.815339476128531, -0.0656963427867566,
                ],
            },
        ],
        secondLayer: [
            {  // rays
                weights: [
                    1.0220092414886621, 0.13235351005567123, -0.021331955394449386, -0.14008336362353072,
                    -0.03817693282298017, 0.32693349426336016, 0.041739785688024215, 0.004578282747878115,
                ],
            },
            {  // far
                weights: [
                    -0.062115397377193154, 0.4486985350905419, 0.28440083326067306, 0.3657537804611359,
                    -0.15740217860933356, -0.6311119460114712, -0.006717381256119367, 0.027771144974447375,
                ],
            },
            {  // close
                weights: [
                    -0.20429744542242714, 0.7591745714139253, 0.322754869678859, -0.37859493906778663,
                    0.8197486585252878, 0.19623972601132572, -0.031315311392522034, -0.046463054765081765,
                ],
            },
            {  // clear
                weights: [
                    -0.04144551975056206, -0.14954367520725934, 0.8974663742209688, 0.39780960736739035,
                    0.2684067637880692, 0.2987469764926052, 0.04453746514611636, -0.02489735664887985,
                ],
            },
            {  // opening
                weights: [
                    -0.01908769786110071, -0.5628384584811509, 0.1382956237627906, -0.08479752176508068,
                    0.24520320172521107, 0.6473760227751282, -0.03048406896326196, -0.041662238565302885,
                ],
            },
            {  // veer
                weights: [
                    -0.0327993487766784, 0.08296461257931104, 0.03586733342430847, 0.05029210925757303,
                    -0.055870717358370105, 0.06956864264821831, 0.010071089143927164, -0.01942985435303631,
                ],
            },
            {  // circle
                weights: [
                    -0.07678168072910084, 0.2440584665559122, 0.5487494629545687, -0.25860873268478235,
                    -0.6088928938719703, -0.2039714236642297, 0.003827807644823717, 0.015562687624940764,
                ],
            },
            {  // skirt
                weights: [
                    0.000367279908472142, -0.36907048947933757, 0.14422357127745639, 0.07794895219113186,
                    0.11157149753064602, 0.10366025178566787, -0.07894096981029322, -0.011916126093825505,
                ],
            },
            {  // glance
                weights: [
                    0.01808618470815083, -0.011830586472719973, -0.02127154607176263, -0.07292226895675308,
                    0.06636633032902949, -0.06145802496920749, 0.00021687392599837024, -0.0031011576104803436,
                ],
            },
            {  // ray empty
                weights: [
                    1.0489539624545021, 0.5535693996615908, -0.06342050250679146, 0.04349824890548847,
                    -0.6200844655928157, -0.05373091645130674, -0.06608523085143854, 0.02038569022497865,
                ],
            },
            {  // ray obstacle
                weights: [
                    0.23968334577651879, -0.9195449884862931, -0.3457851723637095, 0.2375047481960494,
                    0.4010744992678977, -0.35898551450834615, 0.060980170376385194, 0.044517161590611004,
                ],
            },
            {  // ray foe
                weights: [
                    0.03675444628152889, -0.5530541223402127, -0.7184504045085578, -0.03697549370387527,
                    0.2907073117486131, 0.5829556500020205, 0.02075936690319018, 0.007447081103551136,
                ],
            },
            {  // ray foe missile
                weights: [
                    0.13319419685095976, 0.20943916287988812, -0.04555721418809026, -0.26554366352550274,
                    -0.6835670494035874, 0.5250618479192874, 0.003795176392777667, 0.015126636554680512,
                ],
            },
            {  // ray friend
                weights: [
                    -0.02291347866911411, -0.23234451614552024, 0.542057355688328, 0.006409370118196648,
                    -0.29938751287196735, -0.5150266706583813, 0.0011232489215133366, 0.0001413436734558752,
                ],
            },
            {  // ray friend missile
                weights: [
                    -0.6972021373066464, 0.1777867164898533, 0.021647520894232428, -0.15574315235887343,
                    0.24214342881665443, 0.25336559087211646, 0.08471352298139605, -0.05425888509734742,
                ],
            },
            {  // push heading
                weights: [
                    0.4582159108569079, -0.06997596769963552, -0.4876987098933463, -0.43662398915208556,
                    0.2856948131339726, -0.20249269405953593, 0.01088923318622069, -0.014514910981297138,
                ],
            },
            {  // lure heading
                weights: [
                    0.3808503237060173, -0.1422294022993616, 0.26809185968336985, -0.14942864481411766,
                    0.5840774139666292, -0.1905026667816978, 0.14673635358790357, -0.010408250963089283,
                ],
            },
            {  // aim heading
                weights: [
                    2.076499307685951, 0.00403853650644939, -0.05065486214720009, -0.0010304004544411376,
                    -0.0584170168646356, -0.04074016787841451, -0.011272925301405818, -0.0053874459356000725,
                ],
            },
            {  // push own motion
                weights: [
                    0.9375688107842465, 1.2405115998738285, -0.026894829117089777, -0.2848147653566721,
                    0.622271176479232, -0.04593769324265726, 0.10388090493801684, -0.003030245692738695,
                ],
            },
            {  // lure own motion
                weights: [
                    0.07324321580292767, 0.7404838316050001, 0.2761856077804562, 0.17704909946181258,
                    -0.20609647288754546, -0.25935255188117873, -0.10430946341693596, 0.06443935058122281,
                ],
            },
            {  // aim own motion
                weights: [
                    -0.047001409167540996, 0.05735466934940819, 0.002150765230027144, -0.0022533769696744927,
                    -0.009532558918974407, 0.00013643291530736278, -0.006597644540451723, -0.0012574187187847038,
                ],
            },
            {  // push from walls
                weights: [
                    1.0924907621393793, 0.39493884845550575, 0.1366268595069482, -0.14006146779325387,
                    -0.24244523186958278, -0.46213562825889054, -0.0444025654251811, 0.004681044534811498,
                ],
            },
            {  // lure from walls
                weights: [
                    -0.1836583508650176, 0.14064056260322394, 0.1796709325150374, 0.23080361986001902,
                    0.046193476697089814, -0.6440849684726254, 0.03833036637116979, -0.1090500342903417,
                ],
            },
            {  // aim from walls
                weights: [
                    -0.007539666043820982, -0.05279928893599402, 0.01979374968117142, 0.09711843366293321,
                    0.008345809835578883, -0.007753863426954503, -0.0025700335186329094, -0.005727700008572044,
                ],
            },
            {  // push foe
                weights: [
                    -0.011256457719867207, -0.6152908213922468, 0.3494276234357159, -0.02684738365234037,
                    -0.03583521076919995, 0.13503836074907818, -0.02913278328727311, -0.1807224957220621,
                ],
            },
            {  // lure foe
                weights: [
                    0.3391383580836012, 0.5337867032965571, 0.2359121846864458, -0.0053333656440536295,
                    -0.10185131903046954, -0.28666917856002044, -0.10500300010512202, 0.10444173522998339,
                ],
            },
            {  // aim foe
                weights: [
                    0.05239056222775162, 0.011816139159889157, -0.012608161522891929, -0.013386258718856693,
                    0.0960633467431366, -0.02294712858095189, -0.009629546156152288, -0.012911660742963335,
                ],
            },
            {  // push foe motion
                weights: [
                    -0.331815531929103, -0.5520579339030487, 0.06898171883135713, -0.0729798973675965,
                    -0.023173379280584758, 0.09881580402494719, -0.03979755713601763, -0.04274662548299741,
                ],
            },
            {  // lure foe motion
                weights: [
                    -0.11596945748315028, 0.5648477869732923, -0.37409964905429904, 0.2687695904857231,
                    0.16959149967193768, 0.19826978655332636, -0.010104779520836174, 0.03903876326817424,
                ],
            },
            {  // aim foe motion
                weights: [
                    -0.014040157992082941, -0.021628175568181886, -0.07168329945257244, -0.021777753328280556,
                    0.025189648620046242, -0.010386886812459467, 8.371245560139968e-06, 0.00396575458727275,
                ],
            },
            {  // push swerve
                weights: [
                    0.30150845668672727, 0.29250719354089444, 0.5834132848053104, 1.0099085481466825,
                    0.16540222338966915, -0.12172097358957619, -0.009500284958310193, 0.048211211174884194,
                ],
            },
            {  // lure swerve
                weights: [
                    0.1446651563957068, 0.3473496092604108, -0.38605746931264534, 1.1653039912380996,
                    0.09637495426313528, -0.35093917309474126, 0.0013214995060004577, -0.020432334802867932,
                ],
            },
            {  // aim swerve
                weights: [
                    0.004333483306914319, -0.042735632852088506, 0.08870002003374944, -0.03279288614536407,
                    -0.05701430542389874, 0.031573606218808135, 0.008011151997088045, -0.005595975194146528,
                ],
            },
            {  // push route
                weights: [
                    2.53337784967015, -2.6181929872299508, -0.2801857745362892, -0.1442596394589864,
                    0.2713436874029449, 0.3276378521938025, 0.06762035204860936, -0.017214190277255317,
                ],
            },
            {  // lure route
                weights: [
                    0.7790858942446003, -0.6511903849832025, 0.8248587771742452, -0.2603333179603472,
                    -0.0021218602833498225, -0.04253978203582391, -0.031004413566864595, 0.10017528463457175,
                ],
            },
            {  // aim route
                weights: [
                    -0.008842477288483632, -0.024843712297239702, -0.09207428329261952, -0.05338661943788308,
                    -0.05809190347944007, -0.09608891453905258, -0.0023166948697314334, -0.0003772291367914823,
                ],
            },
            {  // push nearest foe
                weights: [
                    -0.6049951624558458, -0.035983631724084544, -0.5022237110205434, -0.07164573639050974,
                    -0.3079983114689745, -0.5950181755477759, 0.014976634139731718, -0.006594392488419344,
                ],
            },
            {  // lure nearest foe
                weights: [
                    0.4494794491071292, -0.8238009063500146, -0.4824955785278469, 0.285436469856396,
                    -0.015859074503966647, 0.5506374878190836, -0.05580323086370854, 0.012975921670249706,
                ],
            },
            {  // aim nearest foe
                weights: [
                    0.09600267621734919, -0.07231084510591745, 0.04116346127998238, -0.010380985366481302,
                    -0.0048118452147670005, -0.008813687041238855, 0.0015719640620874757, -0.0035121101587597707,
                ],
            },
            {  // push close foe
                weights: [
                    -0.5112658302049182, -0.14595894608769866, 0.08257879713138028, -0.20792586954214043,
                    -0.3241800186956501, 0.1196456684957036, 0.1168764224457093, 0.09581099968793357,
                ],
            },
            {  // lure close foe
                weights: [
                    -0.1264241027540426, -0.317420185102542, 0.11925188933287383, 0.1693134491887096,
                    -0.6612753259116474, 0.20659492038601618, -0.024550399263151428, 0.0703969813902034,
                ],
            },
            {  // aim close foe
                weights: [
                    -0.03755720034655169, 0.035139139622701446, 0.020002945643076822, -0.0511154124055538,
                    -0.02392354252271057, 0.08796192848315072, 0.005841186525430123, 0.004014350763111688,
                ],
            },
            {  // push recalled foe
                weights: [
                    -0.0755114785436942, -0.6026792444800854, -0.5809728071357518, -0.06354015301965475,
                    -0.4199816101798322, 0.7757563972028272, 0.05395005553323123, -0.010707141037301547,
                ],
            },
            {  // lure recalled foe
                weights: [
                    0.2644523430644057, 1.1854284381047924, -0.7234158322828768, -1.1700209427535162,
                    -0.28594163824008206, 0.07805073903897441, 0.0850864229547744, -0.03925521175643418,
                ],
            },
            {  // aim recalled foe
                weights: [
                    -0.027123881169812278, -0.06228212228332977, 0.007248946708062598, 0.017436655800905754,
                    0.021528107044714383, -0.08606547407388554, -0.00297443276146707, -0.003646321386900721,
                ],
            },
            {  // push nearest friend
                weights: [
                    -0.5923821109184322, -0.42423861303394156, -0.13219493188882744, -0.405691796436345,
                    -0.3085372065403521, -0.5782705560489688, -0.13676992030398258, -0.1701512573688527,
                ],
            },
            {  // lure nearest friend
                weights: [
                    -0.6331092660332117, -0.1499778430462942, 0.1967217160481499, 0.11919181728284624,
                    0.07007469203019331, -0.9638628157996244, 0.042561054916401435, -0.015182763458570493,
                ],
            },
            {  // aim nearest friend
                weights: [
                    0.053079611964374586, -0.06630843787201178, -0.01566609923315072, 0.03763489224812434,
                    0.03402782479818317, 0.01954443432033372, -0.0030467524086445286, -0.00180223253777761,
                ],
            },
            {  // push close friend
                weights: [
                    0.35909956843122004, -0.15148584430281117, 0.25787660753955716, -0.1409652292981961,
                    -0.02011633091139349, -0.6699015284228627, 0.02132335203041977, -0.021186025151296157,
                ],
            },
            {  // lure close friend
                weights: [
                    -0.22830907370429526, 0.48251389763809027, -0.20848525348055966, -0.6108203856004873,
                    -0.027998256033061598, 0.2938610986190535, 0.01574603031533449, -0.014027572683279296,
                ],
            },
            {  // aim close friend
                weights: [
                    0.08536597235184624, -0.03972589555814175, -0.032465793339738994, 0.05148899347322993,
                    -0.03526218316023935, 0.056144516997687036, -0.01188578575030438, 0.01025998799911265,
                ],
            },
            {  // push recalled friend
                weights: [
                    -0.08250328994711606, -0.006314658985990221, 0.00018363713760234136, -0.045633817465229064,
                    0.04363605689887938, -0.46941884873811307, -0.022728751496572084, 0.03577448934948069,
                ],
            },
            {  // lure recalled friend
                weights: [
                    -0.5656745094685902, 0.05186651067409667, -0.10680624652487555, 0.7322300141157452,
                    0.39840220726735476, -0.4914220244418595, 0.0936724755913319, 0.11626147841065021,
                ],
            },
            {  // aim recalled friend
                weights: [
                    -0.012359824009590062, 0.015262489124807958, 0.008816408809153775, -0.02203602483972175,
                    0.03451035963879989, -0.07002792352166506, 0.00415698990359639, 0.005393731552924672,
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

/** Return the (cosine, sine) of an angle in degrees, accurate to 1e-13. */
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

/** Return the hyperbolic tangent, accurate to 1e-9. */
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

/** Return the direction of a vector in degrees, accurate to 1e-7, or 0 for the zero vector. */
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
const SPREAD = 4.87;  // degrees by which a shot may stray to either side
const RELOAD = 15;  // ticks between shots
const MEMBER_COUNT = 3;
const NUDGE = 1e-09;  // off the very middle of a cell, so that a missile's steps round as a ray's do
const LONG_AGO = 2000000;  // ticks, at which a count stops
const FORCE = 0.1;  // the speed that a body gains in a tick
const TOP_SPEED = 0.99;  // cells a tick along an axis, to which `push` can bring a body
const VISCOSITY = 0.2;  // the share of its speed that it loses in a tick
const DAMAGE = 1;  // the health that a missile takes
const MISSILE_SPEED = 1;  // cells a tick
const MISSILE_RANGE = 60;  // cells
const BAD_TILE_SIZE = "Set the level's tile size to the width of a tile in your game's units, such as 16 for 16 pixels.";
const BAD_FRAME_TIME = "A frame's time must be in seconds, such as 0.016. Divide milliseconds by 1000.";
const BAD_START = "A body starts in a wall or outside the level. Give the position of its middle from the level's top left corner, with y growing downward, in the same units as the level's tile size.";
const LONGEST_FRAME = 0.25;  // seconds. A longer one counts as this
const BLOCKED = 0.25;  // a body that goes less than this share of its way along an axis has met something
const BAD_SPEED = "A body moves far faster or slower than it wants to. Its velocity is in your game's units a second, so each frame must move it by that velocity times the frame's seconds.";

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
    tileSize = 0;  // the width of a cell in the game's own units, for a game that moves its own bodies
    // Whether the kit has found that those units are wrong, and stopped every body that it drives.
    halted = false;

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

/** What a body wants to do on this frame, in the game's own units. */
class Intent {
    vx = 0;  // its velocity, in units a second
    vy = 0;
    heading = 0;  // degrees clockwise from east
    fire = false;  // whether a shot leaves now
    shotX = 0;  // where that shot starts. It is aimed from there, and not from the body's middle
    shotY = 0;
    shotVx = 0;  // the shot's velocity, in units a second
    shotVy = 0;

    constructor(fields) {
        Object.assign(this, fields);
    }
}

/** A mind's clock, which turns frames into ticks, and what it has noticed of the game's units. */
class DriveState {
    intent = new Intent();
    hasStarted = false;
    ticksDue = 0;
    wait = 0;  // ticks until the next decision
    fromX = 0;  // where the body was at its last tick
    fromY = 0;
    elapsed = 0;  // ticks of the game's time since then
    hasShortFrames = false;
    longFrames = 0;
    doubts = 0;  // ticks on which the body's speed was far out, less those on which it was right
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

// For each member of the roster.
const HANDICAPS = [
    { reaction: 18, spread: 17.705, reload: 33 },
    { reaction: 10, spread: 9.120000000000001, reload: 21 },
    { reaction: 7, spread: 4.87, reload: 15 },
];

function isWall(level, column, row) {
    if (column < 0 || column >= level.width || row < 0 || row >= level.height) return true;
    return Boolean(level.walls[row * level.width + column]);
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

/**
 * Follow a ray to the first wall, or to two that touch at a corner.
 *
 * Its cells are those of `part_of`, found as Bresenham does, because a call is slow in an interpreted language.
 */
function seeWall(level, column, row, senses, ray) {
    const across = 2 * Math.abs(RIM_X[ray]), down = 2 * Math.abs(RIM_Y[ray]);
    const wayX = RIM_X[ray] >= 0 ? 1 : -1, wayY = RIM_Y[ray] >= 0 ? 1 : -1;
    const whole = Math.max(across, down);
    let x = column, y = row, owedX = Math.floor(whole / 2), owedY = Math.floor(whole / 2);
    for (let n = 0; n < Math.floor(whole / 2); n++) {
        const fromX = x, fromY = y;
        owedX += across;
        owedY += down;
        if (owedX >= whole) {
            owedX -= whole;
            x += wayX;
        }
        if (owedY >= whole) {
            owedY -= whole;
            y += wayY;
        }
        const isDiagonal = x !== fromX && y !== fromY;
        if (isWall(level, x, y) || (isDiagonal && isWall(level, x, fromY) && isWall(level, fromX, y))) {
            showCell(senses, ray, OBSTACLE, x - column, y - row);
            break;
        }
    }
}

/** Return step / steps of `end`, with halves rounded away from zero. */
function partOf(end, step, steps) {
    const cells = Math.floor((2 * Math.abs(end) * step + steps) / (2 * steps));
    return end >= 0 ? cells : -cells;
}

function seenAs(thing, viewer) {
    if (thing.kind === BODY) return thing.team === viewer.team ? FRIEND : FOE;
    return thing.kind === MISSILE && thing.team === viewer.team ? FRIEND_MISSILE : thing.kind;
}

/** Each ray steps from cell to cell. A thing fills the cell that it is in, and the body's own cell is not seen. */
function seeCells(level, body, senses) {
    const column = Math.floor(body.x), row = Math.floor(body.y);
    for (let ray = 0; ray < RAYS; ray++) seeWall(level, column, row, senses, ray);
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

/** Whether a step to a neighbouring cell ends in a wall, or squeezes between two that touch at a corner. */
function isBarred(level, column, row, toColumn, toRow) {
    return isWall(level, toColumn, toRow) || (isWall(level, toColumn, row) && isWall(level, column, toRow));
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

/** Report a mistake once. Every body that is driven in the level then stands still. */
function halt(level, message) {
    if (!level.halted) {
        level.halted = true;
        throw new RangeError(message);
    }
}

/** Say where the middle of a thing is, in the game's units. */
function setPosition(level, thing, x, y) {
    if (level.tileSize > 0) {
        thing.x = x / level.tileSize;
        thing.y = y / level.tileSize;
    } else {
        halt(level, BAD_TILE_SIZE);
    }
}

/** Return a body, a missile or another thing at a position in the game's units. Add it to the level's things. */
function makeThing(level, kind, x, y, team) {
    const thing = spawn(0, 0, team);
    thing.kind = kind;
    setPosition(level, thing, x, y);
    return thing;
}

/** Any frame may be long, but if all of the first few last a second, they are milliseconds. */
function checkFrameTime(level, state, seconds) {
    state.hasShortFrames = state.hasShortFrames || (0 < seconds && seconds < 1);
    if (seconds >= 1 && !state.hasShortFrames) state.longFrames++;
    if (state.longFrames >= 3 || !(seconds >= 0)) halt(level, BAD_FRAME_TIME);
}

function startDriving(level, state, body) {
    state.hasStarted = true;
    state.ticksDue = -uniform(level, 0, INTERVAL);  // so that bodies decide on different frames
    body.decidedX = body.x;
    body.decidedY = body.y;
    const isInside = (0 <= body.x && body.x < level.width) && (0 <= body.y && body.y < level.height);
    if (!isInside || isWall(level, Math.floor(body.x), Math.floor(body.y))) halt(level, BAD_START);
}

/**
 * The body went these shares of the way that it wanted: along that way, and to one side of it.
 *
 * A wall stops a body or turns it aside. Wrong units keep its direction, and scale its speed.
 */
function checkSpeed(level, state, along, aside) {
    if (along > 4 || ((0.001 < along && along < 0.1) && Math.abs(aside) < 0.2 * along)) {
        state.doubts++;
    } else if (BLOCKED < along && along < 2) state.doubts = Math.max(state.doubts - 1, -1000);
    if (state.doubts >= 20) halt(level, BAD_SPEED);
}

/** Compare how a body has moved since its last tick with how it wanted to. It loses its speed into what it met. */
function feelMotion(level, state, body) {
    const wentX = body.x - state.fromX, wentY = body.y - state.fromY;
    const meantX = body.vx * state.elapsed, meantY = body.vy * state.elapsed;
    const square = meantX * meantX + meantY * meantY;
    if (square > 0.0001) {
        const along = wentX * meantX + wentY * meantY, aside = wentY * meantX - wentX * meantY;
        checkSpeed(level, state, along / square, aside / square);
    }
    if (wentX * meantX < BLOCKED * meantX * meantX) body.vx = 0;
    if (wentY * meantY < BLOCKED * meantY * meantY) body.vy = 0;
    state.fromX = body.x;
    state.fromY = body.y;
    state.elapsed = 0;
}

/** Take in a body's position and the frame's time. Return whether a decision is due. */
function beginFrame(level, state, body, x, y, seconds) {
    state.intent.fire = false;
    setPosition(level, body, x, y);
    checkFrameTime(level, state, seconds);
    if (!state.hasStarted) startDriving(level, state, body);
    if (level.halted || body.gone) return false;
    state.ticksDue += Math.min(seconds, LONGEST_FRAME) * TICKS_PER_SECOND;
    if (state.ticksDue > 0) feelMotion(level, state, body);
    state.elapsed += seconds * TICKS_PER_SECOND;
    return state.ticksDue > 0 && state.wait <= 0;
}

/** Carry out a decision, within the limits of the body's role. */
function obey(level, state, body, action) {
    state.wait = Math.max(state.wait + INTERVAL, 1);
    if (steer(body, action)) {
        const missile = launch(level, body);
        const scale = level.tileSize * TICKS_PER_SECOND;
        state.intent.fire = true;
        state.intent.shotX = level.tileSize * missile.x;
        state.intent.shotY = level.tileSize * missile.y;
        state.intent.shotVx = scale * missile.vx;
        state.intent.shotVy = scale * missile.vy;
    }
}

/** Play the ticks that begin in this frame, all but their motion, and fill in the intent. */
function endFrame(level, state, body) {
    const intent = state.intent;
    while (state.ticksDue > 0) {
        state.ticksDue -= 1;
        state.wait--;
        coolDown(body);
        countTick(body);
        push(body);
    }
    const scale = level.halted || body.gone ? 0 : level.tileSize * TICKS_PER_SECOND;
    intent.vx = scale * body.vx;
    intent.vy = scale * body.vy;
    intent.heading = body.heading;
}

/** One body's mind. */
class Agent {
    senses = new Senses();  // as `think` last found them

    constructor(member = TIER_2) {
        this.brain = BRAINS[BRAIN_OF[member]];
        this.member = member;
        if (!this.brain) throw new RangeError("name a member of the roster, such as TIER_1");
        this.reset();
    }

    /** Forget everything, as at the start of a life. */
    reset() {
        this.memory = new Memory();
        this.driving = new DriveState();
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

    /** Play a frame of a body that the game moves, and has at (x, y). The result lasts until the next call. */
    drive(level, body, x, y, seconds) {
        if (beginFrame(level, this.driving, body, x, y, seconds)) obey(level, this.driving, body, this.think(level, body));
        endFrame(level, this.driving, body);
        return this.driving.intent;
    }
}

(globalThis.gridvision ??= {}).guards = {
    Agent, ORIGIN, RAYS, Senses, ANGLES, EMPTY, OBSTACLE, FOE, FOE_MISSILE, FRIEND, FRIEND_MISSILE, SIGHT, FAR,
    bearing, INTERVAL, TIER_1, TIER_2, TIER_3, BODY, MISSILE, NOBODY, Thing, Level, isWall, canShoot, sense, HEALTH,
    TICKS_PER_SECOND, spawn, steer, equip, fly, move, launch, Intent, setPosition, makeThing,
};
}

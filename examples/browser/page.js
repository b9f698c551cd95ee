// Puts the game, the person and the screens together, and runs the clock.

const byId = (id) => document.getElementById(id);
const choices = byId("choices"), scene = new Scene(byId("stage"));
const person = new Person(byId("controls"), scene), screens = new Screens(byId("overlay"), byId("controls"));

const LAST_LOOK = 0.9;  // seconds for which a finished game stays in plain view
const MOST_PARTS = 12;  // of a bar of health

let game, pending;  // the second is what will be done if the person agrees to end the game
let owed = 0, sinceEnd = 0;  // ticks that are due; seconds since the game ended

/** Nothing that was pressed on one screen counts on the next. */
function show(name) {
    person.release();
    screens.show(name);
}

function begin(pilot) {
    game = new Game(Object.fromEntries(new FormData(choices)), pilot);
    owed = sinceEnd = 0;
    const [level, difficulty] = [...choices.querySelectorAll(":checked ~ b")].map((label) => label.textContent);
    for (const label of document.querySelectorAll(".chosen")) label.textContent = `${level} · ${difficulty}`;
    showScore();
    scene.begin(game);
}

function play() {
    show("playing");
    begin(person);
}

/** Behind the title, a programmed player shows the level and the difficulty that are chosen. */
function demonstrate() {
    begin(new StandIn("explorer"));
}

function quit() {
    show("title");
    demonstrate();
}

function pause() {
    if (screens.name === "playing" && !game.outcome) show("paused");
}

function resume() {
    show("playing");
}

/** A game in progress is never ended without a question. */
function ask(verb, action) {
    if (game.outcome) return;
    pending = action;
    byId("question").textContent = `${verb}?`;
    byId("agree").textContent = verb;
    show("asking");
}

function toggleRays() {
    scene.showsRays = !scene.showsRays;
    byId("rays").setAttribute("aria-pressed", scene.showsRays);
}

const ACTIONS = {
    play, quit, pause, resume, toggleRays,
    askToRestart: () => ask("Restart", play),
    askToQuit: () => ask("Quit", quit),
    agree: ({ detail }) => detail > 1 || pending(),  // the second half of a double click is no answer
};

// The keys of each screen. Enter presses the button that has the focus.
const KEYS = {
    title: {},
    playing: { Escape: pause, KeyP: pause, KeyR: ACTIONS.askToRestart, KeyV: toggleRays },
    paused: { Escape: resume, KeyP: resume, KeyR: ACTIONS.askToRestart, KeyV: toggleRays },
    asking: { Escape: resume },
    result: { Escape: quit },
};

const asClock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function showScore() {
    const { count, guardHealth, playerHealth } = game.difficulty;
    const showSide = (side, number, health, fullHealth) => {
        side.querySelector("b").textContent = number;
        side.style.cssText = `--share: ${health / fullHealth}; --parts: ${Math.min(fullHealth, MOST_PARTS)}`;
    };
    showSide(byId("you"), game.player.health, game.player.health, playerHealth);
    showSide(byId("them"), game.guards.length, game.guards.reduce((total, { body }) => total + body.health, 0), count * guardHealth);
    byId("clock").textContent = asClock(Math.ceil((TIME_LIMIT - game.ticks) / TICKS_PER_SECOND));
}

function showResult() {
    const { count, playerHealth } = game.difficulty, time = asClock(Math.floor(game.ticks / TICKS_PER_SECOND));
    const tally = `You took down ${count - game.guards.length} of the ${count} guards`;
    [byId("verdict").textContent, byId("story").textContent] = {
        won: ["You win", `You took down all ${count} guards in ${time}, with ${game.player.health} of your ${playerHealth} health left.`],
        killed: ["You lose", `${tally} before you were shot down.`],
        late: ["Time is up", `${tally}. To win, you must take them all down.`],
    }[game.outcome];
    byId("result").dataset.outcome = game.outcome;
    screens.holdOff();
    show("result");
}

function playFrame(seconds) {
    screens.pass(seconds);
    if (screens.name === "paused" || screens.name === "asking") seconds = 0;
    for (owed += seconds * TICKS_PER_SECOND; owed >= 1 && !game.outcome; owed--) {
        scene.tick();
        showScore();
    }
    scene.draw(Math.min(owed, 1), seconds);
    if (game.outcome) sinceEnd += seconds;
    if (sinceEnd > LAST_LOOK && screens.name === "playing") showResult();
    if (sinceEnd > LAST_LOOK && screens.name === "title") demonstrate();
}

function animate(then) {
    requestAnimationFrame((now) => {
        playFrame(Math.min((now - (then ?? now)) / 1000, 0.25));
        animate(now);
    });
}

addEventListener("keydown", (event) => event.repeat || isShortcut(event) || KEYS[screens.name][event.code]?.());
addEventListener("click", (event) => ACTIONS[event.target.closest("[data-action]")?.dataset.action]?.(event));
for (const type of ["blur", "visibilitychange"]) addEventListener(type, pause);
choices.addEventListener("change", demonstrate);
choices.addEventListener("submit", (event) => {
    event.preventDefault();
    play();
});

// The page explains the controls that were last used, and at first those that the device most likely has.
const useTouch = (isTouch) => document.body.classList.toggle("touch", isTouch);
useTouch(matchMedia("(pointer: coarse)").matches);
addEventListener("pointerup", ({ pointerType }) => useTouch(pointerType !== "mouse"));

for (const input of choices.elements.level) {
    paintThumbnail(input.parentElement.querySelector("canvas"), new Floor(LEVELS[input.value](Math.random)));
}
quit();
new ResizeObserver(() => scene.fit()).observe(byId("stage"));
animate();

// The screens, the keys that lead between them, and the clock.

const byId = (id) => document.getElementById(id);
const menu = byId("menu"), scene = new Scene(byId("backdrop"), byId("action")), person = new Person(byId("action"));

// Each screen's heading, and the label of its button.
const SCREENS = {
    title: ["Vault", "Play"],
    paused: ["Paused", "Resume"],
    won: ["You win", "Play again"],
    lost: ["You lose", "Try again"],
    drawn: ["A draw", "Play again"],
};
const LAST_LOOK = 0.9;  // seconds for which a finished game stays in plain view

let state, game, chosen;  // the state is "playing", or one of the screens
let owed = 0, sinceEnd = 0;  // ticks that are due; seconds since the game ended

function show(next, story = "") {
    state = document.body.dataset.state = next;
    menu.hidden = next === "playing";
    if (menu.hidden) return document.activeElement.blur();
    [byId("heading").textContent, byId("go").textContent] = SCREENS[next];
    byId("story").textContent = story;
    byId("go").focus();
}

function begin(pilot) {
    chosen = menu.elements.difficulty.value;
    scene.begin((game = new Game(chosen, pilot)));
    owed = sinceEnd = 0;
    byId("health").style.setProperty("--parts", Math.min(game.player.fullHealth, 12));
    byId("sentries").style.setProperty("--parts", Math.min(game.sentries.length * kit.HEALTH, 12));
    showScore();
}

function start() {
    begin(person);
    show("playing");
}

/** Behind the title, a sentry's own mind flies the player's ship. */
function demonstrate() {
    begin(new kit.Agent(kit.TIER_3));
}

function togglePause() {
    if (state === "paused") show("playing");
    else if (state === "playing" && !game.outcome) show("paused");
}

function ending() {
    const ours = healthShare([game.player]), theirs = healthShare(game.sentries), percent = (share) => `${Math.round(100 * share)}%`;
    if (ours && theirs) return `Time is up. You kept ${percent(ours)} of your health, and the sentries ${percent(theirs)} of theirs.`;
    if (ours) return `You cleared the vault with ${percent(ours)} of your health left.`;
    const fallen = game.sentries.filter(({ body }) => body.gone).length;
    return `You took down ${fallen} of the ${game.sentries.length} sentries.`;
}

function showScore() {
    const left = Math.ceil(Math.max(TIME_LIMIT - game.ticks, 0) / kit.TICKS_PER_SECOND);
    byId("clock").textContent = `0:${String(left).padStart(2, "0")}`;
    byId("health").style.setProperty("--share", healthShare([game.player]));
    byId("sentries").style.setProperty("--share", healthShare(game.sentries));
    byId("health-left").textContent = game.player.body.health;
    byId("sentries-left").textContent = game.sentries.filter(({ body }) => !body.gone).length;
}

function playFrame(seconds) {
    if (state === "paused") seconds = 0;
    if (game.outcome) {
        sinceEnd += seconds;
        owed = Math.min(owed + seconds * kit.TICKS_PER_SECOND, 1);
    } else {
        for (owed += seconds * kit.TICKS_PER_SECOND; owed >= 1 && !game.outcome; owed--) {
            scene.tick();
            showScore();
        }
    }
    scene.draw(Math.min(owed, 1), seconds, byId("rays").checked);
    if (sinceEnd > LAST_LOOK && state === "playing") show(game.outcome, ending());
    if (sinceEnd > LAST_LOOK && state === "title") demonstrate();
}

function animate(then) {
    requestAnimationFrame((now) => {
        playFrame(Math.min((now - (then ?? now)) / 1000, 0.25));
        animate(now);
    });
}

const KEYS = { Escape: togglePause, KeyP: togglePause, KeyR: start, KeyV: () => byId("rays").click() };

addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!event.repeat) KEYS[event.code]?.();
    // The space bar may still be firing as a screen appears.
    if (event.code === "Space" && (state === "playing" || event.repeat)) event.preventDefault();
});
addEventListener("blur", () => state === "playing" && togglePause());
addEventListener("resize", () => scene.resize(game.level));
byId("pause").addEventListener("click", togglePause);
byId("restart").addEventListener("click", start);
byId("rays").addEventListener("change", (event) => state === "playing" && event.target.blur());
menu.addEventListener("change", () => {
    if (state === "title") demonstrate();
    if (state === "paused") byId("go").textContent = menu.elements.difficulty.value === chosen ? "Resume" : "New game";
});
menu.addEventListener("submit", (event) => {
    event.preventDefault();
    if (state === "paused" && menu.elements.difficulty.value === chosen) togglePause();
    else start();
});

demonstrate();
scene.resize(game.level);
show("title", "Nobody programmed these sentries. They evolved, and know only what they see. Clear the vault, or be the healthier side when time is up.");
animate();

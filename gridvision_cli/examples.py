"""The examples that end each command's `--help`. The tests run them from top to bottom, in one folder."""

EXAMPLES = {
    "list": ["list"],
    "evolve": ["evolve room --generations 10 --out my-run", "evolve xpilot --set world.map=pillars --generations 10"],
    "resume": ["resume my-run --generations 20"],
    "score": ["score my-run", "score arena/avatar --against hunter --episodes 50"],
    "rate": ["rate arena arena-steering --episodes 20"],
    "watch": ["watch my-run", "watch arena --out arena.mp4 --until 60"],
    "play": ["play dungeon"],
    "trail": ["trail my-run --out paths.png"],
    "course": ["course arena/avatar --out course.png"],
    "explain": ["explain my-run", "explain arena/avatar --no-trials --out avatar.toml"],
    "study": ["study queue-vs-generational --replicates 2 --out my-study"],
    "report": ["report my-run"],
    "roster": ["roster dungeon/guards --win-rates 0.25,0.5,0.7 --out tiers"],
    "check": ["check my-run/scenario.toml", "check generated:caves"],
    "export": ["export arena/avatar --to js --out avatar-js"],
}


def examples_of(command: str) -> str:
    """The first character tells the formatter of help to keep the lines as they are."""
    lines = [f"  gridvision {example}" for example in EXAMPLES[command]]
    return "\n".join(["\b", "Examples:" if len(lines) > 1 else "Example:", *lines])

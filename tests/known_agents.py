"""Programmed agents whose behaviour is known, each with the words that must, and must not, describe it."""

PEAK = [1, 2, 3, 2, 1]
SHOOT = {"action": "shoot", "importance": 6, "colours": {"foe": 3}, "mask": PEAK}
CHASE = {"action": "accelerate", "importance": 5, "colours": {"foe": 3}, "mask": PEAK}
BACK_OFF = {"action": "decelerate", "importance": 5, "ranges": {"foe": 5}, "colours": {"foe": 3}, "mask": PEAK}
WANDER = {"action": "accelerate", "ranges": {"obstacle": 5, "foe": 0, "foe_missile": 0}, "colours": {"empty": 3}}
WANDER |= {"mask": [1] * 24}
NEVER = {"action": "shoot", "importance": 6, "colours": {"friend": 3}}  # the avatar has no friends


def rules(*parts):
    return {"controller": "action-rules", "rule": list(parts)}


def program(*parts):
    return {"controller": "cyclic", "instruction": list(parts)}


def act(**fields):
    return {"op": "strong", **fields}


def on_sight(**fields):
    """A program that takes an action while it sees a foe, with its gaze on it, and otherwise rests."""
    look = {"op": "jump", "kind": "foe"}
    return program(look | {"at_least": 0.01, "target": 3}, act(), look | {"at_least": 0, "target": 0}, act(**fields))


def steering(push, aim=(), shoot=()):
    units = {"push": push, "aim": aim, "shoot": shoot}
    return {"controller": "steering", "unit": [{"output": name, "weights": dict(each)} for name, each in units.items()]}


HUNT, FLEE, CIRCLE, ROAM, IDLE = "hunts", "flees", "circles", "wanders", "idle"

# Each is the arena's avatar: its table, the words of its summary, and the start of one of its sentences.
KNOWN = {
    "rules that hunt": (rules(SHOOT, WANDER), {HUNT, ROAM}, "Shoots at a foe"),
    "rules that chase": (rules(NEVER, CHASE), {HUNT}, "Chases a foe"),
    "rules that back off": (rules(BACK_OFF), {FLEE}, "Backs away from a foe within 5 cells"),
    "rules that wander": (rules(NEVER, WANDER), {ROAM}, "Wanders"),
    "rules that never act": (rules(NEVER, {**CHASE, "enabled": False}), {IDLE}, "Stands still"),
    "a turret": (rules(SHOOT), set(), "Shoots at a foe"),
    "a program that hunts": (on_sight(forward=1, shoot=True), {HUNT}, "Chases a foe, shoot"),
    "a program that flees": (on_sight(forward=-1), {FLEE}, "Backs away from a foe"),
    "a program that orbits": (on_sight(strafe=1), {CIRCLE}, "Circles a foe"),
    "a program that loops": (program(act(forward=1, turn=10)), {CIRCLE}, "Goes round in circles"),
    "an idle program": (program(act()), {IDLE}, "Stands still"),
    "steering that hunts": (
        steering({"toward_foe": 1}, {"toward_foe": 1}, {"bias": -0.5, "foe_in_sight": 1}),
        {HUNT},
        "Chases a foe, shooting at it",
    ),
    "steering that flees": (steering({"toward_foe": -1}), {FLEE}, "Flees from a foe"),
    "steering that orbits": (steering({"toward_foe": [0, 1]}, {"toward_foe": 1}), {CIRCLE}, "Circles a foe"),
    "steering that wanders": (steering({"own_motion": 2, "onward": 0.3, "from_walls": 2}, {"push": 1}), {ROAM}, "Wand"),
    "steering that freezes": (steering({"onward": 1}), set(), "Stands still with a foe in sight"),
    "idle steering": (steering({}), {IDLE}, "Stands still"),
}

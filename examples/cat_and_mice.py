"""A game with two evolving roles: mice gather cheese, and a faster but clumsier cat hunts them."""

import gridvision as gv

CAT, CHEESE = 1, len(gv.Kind)  # as in `roles`, and in `kinds`


@gv.compiled
def reset(world):
    for body in world.bodies:
        gv.spawn_in(world, body, gv.Zone.ANYWHERE, 1)
    for cheese in world.things:
        gv.place_in(world, cheese, gv.Zone.ANYWHERE)


@gv.compiled
def advance(world):
    cat = world.bodies[-1]
    for body in world.bodies:
        force, viscosity = (0.05, 0.1) if body.role == CAT else (0.14, 0.4)
        gv.turn(world, body, 90.0)
        gv.push(world, body, force, viscosity)
        gv.slide(world, body, body.vx, body.vy)
        body.thinks = not body.thinks  # on every second tick
    for mouse in world.bodies[:-1]:
        cheese = gv.thing_at(world, mouse.x, mouse.y)
        if cheese != gv.NOBODY:
            world.facts.cheese += 1
            gv.place_in(world, world.things[cheese], gv.Zone.ANYWHERE)
        if gv.touching(mouse, cat):
            world.facts.catches += 1
            gv.spawn_in(world, mouse, gv.Zone.ANYWHERE, 1)


class CatAndMice(gv.World):
    """A mouse that is caught starts afresh somewhere else, and costs the mice two pieces of cheese."""

    roles = ("mice", "cat")
    kinds = ("cheese",)
    facts = ("cheese", "catches")
    reset, advance = reset, advance

    map: gv.MapNames = gv.map_setting("league")
    ticks: int = 300

    def counts(self):
        return {"mice": 3, "cheese": 8}

    def spec(self, role):
        return gv.Spec.of_octagon(10, max_turn=90, interval=2, speed=0.5 if role == "cat" else 0.35)

    def fitness(self, facts, role):
        return facts["catches"] if role == "cat" else facts["cheese"] - 2 * facts["catches"]


@gv.compiled
def scurry(params, memory, view, action):
    """Make for cheese. If the cat is near, run away from it and aside."""
    hunted, threat, gap = gv.nearest(view, gv.Kind.FOE.value)
    found, angle, _ = gv.nearest(view, CHEESE)
    if hunted and gap < 4:
        angle = threat + (120 if gv.look(view, threat + 120)[1] > gv.look(view, threat - 120)[1] else -120)
    elif not found:
        angle = 70.0 if gv.look(view, 0.0)[1] < 3 else 0.0
    action.turn = gv.clamp(gv.wrap(angle), -90.0, 90.0)
    action.forward, action.strafe = gv.direction(angle - action.turn)


@gv.compiled
def prowl(params, memory, view, action):
    """Chase the nearest mouse, and push against any drift to the side."""
    found, angle, _ = gv.nearest(view, gv.Kind.FOE.value)
    ahead, right = gv.direction(angle if found else 70.0 if gv.look(view, 0.0)[1] < 4 else 0.0)
    speed_ahead, speed_right = gv.velocity(view)
    angle = gv.angle_of(ahead - 1.5 * speed_ahead, right - 1.5 * speed_right)
    action.turn = gv.clamp(angle, -90.0, 90.0)
    action.forward, action.strafe = gv.direction(angle - action.turn)


programmed_mice, programmed_cat = gv.Controller(scurry), gv.Controller(prowl)

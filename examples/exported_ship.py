"""An exported ship flies in a game that knows nothing of gridvision: a round pond, with a buoy to reach."""

import math
import sys
import tempfile

POND, THRUST, BUOY = 25.0, 0.05, (9.0, -12.0)  # in cells and ticks; y grows southward


def to_shore(x, y, angle):
    along = x * math.cos(math.radians(angle)) + y * math.sin(math.radians(angle))
    return math.sqrt(along**2 + POND**2 - x**2 - y**2) - along


def fly(ship):
    controls = ship.Agent()
    x = y = vx = vy = heading = 0.0
    for tick in range(400):
        dx, dy = BUOY[0] - x, BUOY[1] - y
        if math.hypot(dx, dy) < 2:
            return f"reached the buoy after {tick} ticks"
        if math.hypot(x, y) >= POND:
            return f"ran aground after {tick} ticks"
        shore = [to_shore(x, y, angle) for angle in ship.ANGLES]
        cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
        senses = ship.Senses(
            kinds=[ship.OBSTACLE if distance <= ship.SIGHT else ship.EMPTY for distance in shore],
            distances=[distance if distance <= ship.SIGHT else ship.FAR for distance in shore],
            heading=heading,
            speed_ahead=vx * cos + vy * sin,
            speed_right=vy * cos - vx * sin,
            has_goal=True,
            goal_bearing=math.degrees(math.atan2(dy, dx)) - heading,
            goal_distance=math.hypot(dx, dy),
        )
        action = controls.act(senses)
        heading += action.turn
        vx += THRUST * action.forward * math.cos(math.radians(heading))
        vy += THRUST * action.forward * math.sin(math.radians(heading))
        x, y = x + vx, y + vy
    return "ran out of time"


if __name__ == "__main__":
    import scenarios  # only to export: a real game would ship the file, and import it at the top

    with tempfile.TemporaryDirectory() as folder:
        scenarios.export("xpilot/ship", "python", folder, name="ship", steps=100)
        sys.path.insert(0, folder)
        import ship

    print(fly(ship))

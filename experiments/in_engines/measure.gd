# Play examples/godot with the exported explorer as the player. engines.py copies this into the project.
extends "res://dungeon.gd"

var setups = parse_json(read_file("res://setups.json"))
var setup
var explorer


func _init():
	Engine.iterations_per_second = int(OS.get_environment("FRAMES_A_SECOND"))


func starts():
	var found = []
	for body in setup.bodies:
		found.append({"type": body.type, "position": Vector2(body.x, body.y) * TILE})
	return found


func start():
	setup = setups.pop_front()
	.start()
	explorer = preload("res://explorers.gd").new($Walls)
	explorer.add(player)
	squad.level.seed_ = setup.seeds[0]
	explorer.level.seed_ = setup.seeds[1]
	var fighters = $Guards.get_children() + [player]
	for index in len(fighters):
		fighters[index].agent.thing.heading = setup.bodies[index].heading
		fighters[index].agent.thing.blind = setup.bodies[index].blind


# The guards have already moved in this frame. The explorer must see what they saw, and not a frame into the future.
func move_player(seconds):
	var guards = $Guards.get_children()
	var moved_to = []
	for guard in guards:
		moved_to.append(guard.position)
		guard.position = Vector2(guard.agent.thing.x, guard.agent.thing.y) * TILE
	explorer.drive([player], guards + $Bullets.get_children(), seconds)
	for index in len(guards):
		guards[index].position = moved_to[index]


func finish(outcome):
	print("outcome: ", outcome)
	if setups.empty():
		set_physics_process(false)
		get_tree().quit()
	else:
		start()

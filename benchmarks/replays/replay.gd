# Replay scenes.txt through the exported GDScript. benchmarks/exported.py describes the file and the result.
# It reads numbers as the self-test does, and its clock is the wall's.
extends "res://selftest.gd"

const Agent = preload("res://agent.gd")


func take(count):
	var numbers = []
	for _index in count:
		numbers.append(read_number())
	return numbers


func read_thing():
	var thing = Agent.KitThing.new()
	for field in ["x", "y", "vx", "vy", "heading", "radius", "kind", "team"]:
		thing[field] = read_number()
	thing.kind = int(thing.kind)
	thing.energy = 100 * read_number()
	thing.set("is_goal", read_number() == 1)
	return thing


func read_scene(width, height, walls, rays):
	var head = take(5)
	var level = Agent.KitLevel.new({"width": int(width), "height": int(height), "walls": walls})
	for _index in int(head[2]):
		level.things.append(read_thing())
	return {"head": head, "level": level, "wanted": take(4), "kinds": take(rays), "distances": take(rays)}


func play(player, scenes, checked_rays):
	var wrong_rays = 0
	var wrong_actions = 0
	for scene in scenes:
		var body = scene.level.things[scene.head[1]]
		if scene.head[0]:
			player.reset()
		body.set("decided_x", scene.head[3])
		body.set("decided_y", scene.head[4])
		body.set("in_sight", 1000000)
		var action = player.think(scene.level, body)
		wrong_actions += int([action.forward, action.strafe, action.turn, action.shoot] != scene.wanted)
		for ray in checked_rays:
			wrong_rays += int(player.sensed.kinds[ray] != scene.kinds[ray] or player.sensed.distances[ray] != scene.distances[ray])
	return [wrong_rays, wrong_actions]


func _init():
	words = read_text("res://scenes.txt").replace("\n", " ").split(" ", false)
	words_read = 0
	var head = take(4)
	var walls = take(int(head[0] * head[1]))
	var scenes = []
	for _index in int(head[3]):
		scenes.append(read_scene(head[0], head[1], walls, int(head[2])))
	var player = Agent.new()
	var wrong = play(player, scenes, int(head[2]))
	var began = OS.get_ticks_usec()
	play(player, scenes, 0)
	print("%d %d %.9f" % [wrong[0], wrong[1], (OS.get_ticks_usec() - began) / 1e6 / len(scenes)])

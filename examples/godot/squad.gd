const Kit = preload("res://guards/guards.gd")
var level

func _init(walls):
	var size = walls.get_used_rect().end
	level = Kit.KitLevel.new({"width": int(size.x), "height": int(size.y), "tile_size": walls.cell_size.x})
	for cell in level.width * level.height:
		level.walls.append(walls.get_cell(cell % level.width, cell / level.width) != TileMap.INVALID_CELL)

func thing_of(node):
	var kind = Kit.BODY if node is KinematicBody2D else Kit.MISSILE
	return Kit.make_thing(level, kind, node.position.x, node.position.y, node.team)

func add(guard):
	guard.agent = {"mind": Kit.new(), "thing": thing_of(guard)}

func drive(guards, others, seconds):
	level.things = []
	for node in guards + others:
		level.things.append(node.agent.thing if node in guards else thing_of(node))
	for guard in guards:
		var intent = guard.agent.mind.drive(level, guard.agent.thing, guard.position.x, guard.position.y, seconds)
		guard.move_and_slide(Vector2(intent.vx, intent.vy))
		guard.rotation_degrees = intent.heading
		if intent.fire:
			guard.fire(Vector2(intent.shot_x, intent.shot_y), Vector2(intent.shot_vx, intent.shot_vy))

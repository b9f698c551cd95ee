# A small game, in which Godot moves every body and bullet. squad.gd is all that it needs to have guards.
extends Node2D

const Fighter = preload("res://fighter.gd")
const Bullet = preload("res://bullet.gd")

const TILE = 32
# The numbers of gridvision's dungeon, in which the guards evolved. Times are in seconds.
const GUARD = {"team": 0, "health": 3, "colour": Color(1.0, 0.44, 0.26)}
const PLAYER = {"team": 1, "health": 7, "colour": Color(0.31, 0.76, 0.97)}
const GUARD_COUNT = 3
const SPEED = 10 * TILE
const BULLET_SPEED = 20 * TILE
const RELOAD = 0.3
const TIME_LIMIT = 40

var rows = read_file("res://level.txt").replace("\r", "").split("\n", false)
var squad
var player
var clock
var reloaded_at


static func read_file(path):
	var file = File.new()
	file.open(path, File.READ)
	return file.get_as_text()


func _ready():
	randomize()
	build_walls()
	var size = Vector2(len(rows[0]), len(rows)) * TILE
	get_tree().set_screen_stretch(SceneTree.STRETCH_MODE_2D, SceneTree.STRETCH_ASPECT_KEEP, size)
	start()


# Fill the tile map from the level's text, and close it all round.
func build_walls():
	var image = Image.new()
	image.create(TILE, TILE, false, Image.FORMAT_RGB8)
	image.fill(Color(0.4, 0.42, 0.48))
	var texture = ImageTexture.new()
	texture.create_from_image(image)
	var square = RectangleShape2D.new()
	square.extents = Vector2(TILE, TILE) / 2
	var tiles = TileSet.new()
	tiles.create_tile(0)
	tiles.tile_set_texture(0, texture)
	tiles.tile_add_shape(0, square, Transform2D(0, square.extents))
	$Walls.tile_set = tiles
	$Walls.cell_size = Vector2(TILE, TILE)
	for y in range(-1, len(rows) + 1):
		for x in range(-1, len(rows[0]) + 1):
			if x in [-1, len(rows[0])] or y in [-1, len(rows)] or rows[y][x] == "#":
				$Walls.set_cell(x, y, 0)


# The middles of the cells that have a letter, in a random order.
func cells_marked(letter):
	var found = []
	for y in len(rows):
		for x in len(rows[y]):
			if rows[y][x] == letter:
				found.append(Vector2(x + 0.5, y + 0.5) * TILE)
	found.shuffle()
	return found


# Bodies start on S and E, and on any open cells if the level has too few of those.
func starts():
	var open = cells_marked(".")
	var posts = cells_marked("E") + open
	var found = [{"type": "player", "position": (cells_marked("S") + [open.back()])[0]}]
	for index in GUARD_COUNT:
		found.append({"type": "enemy", "position": posts[index]})
	return found


func start():
	for node in $Guards.get_children() + $Players.get_children() + $Bullets.get_children():
		node.free()
	squad = preload("res://squad.gd").new($Walls)
	for each in starts():
		if each.type == "player":
			player = add_fighter($Players, each.position, PLAYER)
		else:
			var guard = add_fighter($Guards, each.position, GUARD)
			squad.add(guard)
	clock = 0.0
	reloaded_at = 0.0
	set_physics_process(true)


func add_fighter(parent, place, traits):
	var fighter = Fighter.new()
	fighter.position = place
	for key in traits:
		fighter.set(key, traits[key])
	fighter.connect("fired", self, "add_bullet")
	parent.add_child(fighter)
	return fighter


func add_bullet(fighter, from, velocity):
	var bullet = Bullet.new()
	bullet.position = from
	bullet.team = fighter.team
	bullet.colour = fighter.colour
	bullet.velocity = velocity
	$Bullets.add_child(bullet)


func _physics_process(seconds):
	var has_guards = $Guards.get_child_count() > 0
	if has_guards != ($Players.get_child_count() > 0):
		finish("The guards win" if has_guards else "You win")
	elif not has_guards or clock >= TIME_LIMIT:
		finish("A draw")
	else:
		clock += seconds
		squad.drive($Guards.get_children(), [player] + $Bullets.get_children(), seconds)
		move_player(seconds)
		for bullet in $Bullets.get_children():  # Godot would not process a new one until the next frame
			bullet.fly(seconds)


func move_player(_seconds):
	var across = Input.get_action_strength("ui_right") - Input.get_action_strength("ui_left")
	var down = Input.get_action_strength("ui_down") - Input.get_action_strength("ui_up")
	player.move_and_slide(Vector2(across, down).normalized() * SPEED)
	player.look_at(get_global_mouse_position())
	if Input.is_mouse_button_pressed(BUTTON_LEFT) and clock >= reloaded_at:
		player.fire(player.position, player.transform.x * BULLET_SPEED)
		reloaded_at = clock + RELOAD
	$Status.text = "Health %d. The arrow keys move, and the mouse aims and fires." % player.health


func finish(outcome):
	print("%s after %.1f seconds." % [outcome, clock])
	$Status.text = outcome + ". Press R to play again."
	set_physics_process(false)
	if not OS.can_draw():
		get_tree().quit()


func _unhandled_key_input(event):
	if event.pressed and event.scancode == KEY_R:
		start()

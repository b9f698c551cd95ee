# It flies through friends, and ends at a wall or a foe.
extends Node2D

const RADIUS = 8.0  # as it is drawn
const REACH = 12.0  # within which it hits a body. With the body's own radius, that is about 0.63 tiles
const STRIDE = 6.0  # the furthest that it goes between two checks, so that it misses nothing at a low frame rate

var team
var colour
var velocity
var query = Physics2DShapeQueryParameters.new()
var shape = CircleShape2D.new()


func _ready():
	shape.radius = REACH
	query.set_shape(shape)


func _draw():
	draw_circle(Vector2.ZERO, RADIUS, colour)


func fly(seconds):
	var strides = ceil(velocity.length() * seconds / STRIDE)
	for _stride in int(strides):
		position += velocity * seconds / strides
		if strike(get_world_2d().direct_space_state):
			queue_free()
			return


# Return whether it has hit something.
func strike(space):
	query.transform = global_transform
	for hit in space.intersect_shape(query):
		if hit.collider.has_method("hurt") and hit.collider.team != team:
			hit.collider.hurt()
			return true
	for hit in space.intersect_point(global_position):
		if hit.collider is TileMap:
			return true
	return false

# A guard or the player.
extends KinematicBody2D

signal fired(fighter, from, velocity)

const RADIUS = 12.0  # as it is drawn
const FOOTPRINT = 8.0  # the radius with which it collides, which slips easily through a door of one tile

var team
var health
var colour
var agent  # which squad.gd gives to a guard


func _ready():
	var collider = CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	collider.shape.radius = FOOTPRINT
	add_child(collider)


func _draw():
	draw_circle(Vector2.ZERO, RADIUS, colour)
	draw_line(Vector2.ZERO, Vector2(1.5 * RADIUS, 0), Color.white, 3)


func fire(from, velocity):
	emit_signal("fired", self, from, velocity)


func hurt():
	health -= 1
	if health == 0:
		queue_free()

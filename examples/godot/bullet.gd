# It flies through friends, and ends at a wall or a foe.
extends Area2D

const RADIUS = 8.0

var team
var colour
var velocity


func _ready():
	var collider = CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	collider.shape.radius = RADIUS
	add_child(collider)
	connect("body_entered", self, "strike")


func _draw():
	draw_circle(Vector2.ZERO, RADIUS, colour)


func _physics_process(seconds):
	position += velocity * seconds


func strike(body):
	if is_queued_for_deletion() or body.get("team") == team:
		return
	if body.has_method("hurt"):
		body.hurt()
	queue_free()

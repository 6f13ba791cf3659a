## A plain box, on a body of any kind.
extends PhysicsBody3D

const Parts := preload("res://parts.gd")

@export var size := Vector3.ONE
@export var color := Color.BURLYWOOD


func _ready() -> void:
	Parts.box(self, size, color)

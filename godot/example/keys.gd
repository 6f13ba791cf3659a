## Shows the keys. A Godot without a window may have no fonts.
extends CanvasLayer

const KEYS := """W A S D, Space: walk and jump
R, F: raise and lower the hand; hold E: grip
M: tense the ragdoll
Arrows: drive the car"""


func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		return
	var label := Label.new()
	label.text = KEYS
	label.position = Vector2(12, 8)
	add_child(label)

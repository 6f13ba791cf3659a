## Reads the keys, and shows them. A Godot without a window may have no fonts.
extends CanvasLayer

const KEYS := """W A S D, Space: walk and jump
R, F: raise and lower the hand; hold E: grip
M: tense the ragdoll
Arrows: drive the car"""


static func axis(negative: Key, positive: Key) -> float:
	var up := Input.is_physical_key_pressed(positive)
	return float(up) - float(Input.is_physical_key_pressed(negative))


func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		return
	var label := Label.new()
	label.text = KEYS
	label.position = Vector2(12, 8)
	add_child(label)

## An ordinary CharacterBody3D. W and S walk, A and D turn, and Space jumps.
extends CharacterBody3D

const Keys := preload("res://keys.gd")
const Parts := preload("res://parts.gd")

const SPEED := 3.0
const TURN_RATE := 2.0
const JUMP_SPEED := 4.0


func _ready() -> void:
	Parts.capsule(self, 0.3, 1.8, Color.STEEL_BLUE)


func _physics_process(delta: float) -> void:
	rotate_y(Keys.axis(KEY_D, KEY_A) * TURN_RATE * delta)
	var forward := -basis.z * Keys.axis(KEY_S, KEY_W) * SPEED
	velocity = forward + Vector3.UP * velocity.y + get_gravity() * delta
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = JUMP_SPEED
	move_and_slide()

## A physical hand on a drive from the player. R and F raise and lower it, and it grips while E is
## held. It is only so strong, so a wall stops it and a heavy thing drags it down.
extends RigidBody3D

const Keys := preload("res://keys.gd")
const Parts := preload("res://parts.gd")

const FORCE := 600.0
const TORQUE := 60.0

@export var player_path: NodePath

var grip: Joint3D
var _drive := Generic6DOFJoint3D.new()
var _reach := Area3D.new()
var _height := 0.0


func _ready() -> void:
	mass = 1.5
	Parts.box(self, Vector3(0.12, 0.06, 0.2), Color.BISQUE)
	var ball := SphereShape3D.new()
	ball.radius = 0.25
	var region := CollisionShape3D.new()
	region.shape = ball
	_reach.add_child(region)
	add_child(_reach)
	_attach_to(get_node(player_path))


## With every axis free, the joint is only its two servos.
func _attach_to(player: PhysicsBody3D) -> void:
	for axis: String in ["x", "y", "z"]:
		_drive.set("linear_limit_%s/enabled" % axis, false)
		_drive.set("angular_limit_%s/enabled" % axis, false)
	Parts.join(self, _drive, player, self, Transform3D.IDENTITY)
	var rid := _drive.get_rid()
	SinewServer.joint_set(rid, "linear_servo_gain", 20)
	SinewServer.joint_set(rid, "linear_motor_cap", FORCE)
	SinewServer.joint_set(rid, "angular_servo_gain", 20)
	SinewServer.joint_set(rid, "angular_motor_cap", TORQUE)


func _physics_process(delta: float) -> void:
	var lift := Keys.axis(KEY_F, KEY_R)
	_height = clampf(_height + lift * delta, -1.0, 1.0)
	SinewServer.joint_set(_drive.get_rid(), "linear_target", Vector3.UP * _height)
	var gripping := Input.is_physical_key_pressed(KEY_E)
	if gripping and grip == null:
		_grab()
	elif not gripping and grip != null:
		grip.free()


func _grab() -> void:
	for body: Node3D in _reach.get_overlapping_bodies():
		if body is RigidBody3D and body != self:
			grip = Parts.weld()
			Parts.join(self, grip, self, body, Transform3D.IDENTITY)
			return

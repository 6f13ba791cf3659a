## A ragdoll of capsules on cone joints and hinges. M tenses and relaxes its muscles.
extends Node3D

const Parts := preload("res://parts.gd")

## The torque of a muscle for each kilogram of its limb, tense and relaxed.
const TENSE := 40.0
const RELAXED := 0.1

var torso: RigidBody3D
var _muscles: Dictionary[Joint3D, float] = {}
var _tense := false


func _ready() -> void:
	torso = _limb(Vector3(0, 1.55, 0), 0.62, 0.15, 32)
	_socket(torso, _limb(Vector3(0, 1.82, 0), 0.26, 0.11, 5), 1.56, 0, 0.6)
	for side: float in [-1.0, 1.0]:
		var arm := _limb(Vector3(0.22 * side, 1.5, 0), 0.3, 0.05, 2)
		_socket(torso, arm, 1.48, 0.22 * side, 1.5)
		_hinge(arm, _limb(Vector3(0.22 * side, 1.2, 0), 0.34, 0.04, 1.5), 1.2, 0.22 * side, 0, 2.4)
		var thigh := _limb(Vector3(0.1 * side, 0.93, 0), 0.45, 0.075, 8)
		_socket(torso, thigh, 0.93, 0.1 * side, 1.1)
		var shin := _limb(Vector3(0.1 * side, 0.48, 0), 0.46, 0.055, 4)
		_hinge(thigh, shin, 0.48, 0.1 * side, -2.4, 0)
	set_tense(false)


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key.pressed and not key.echo and key.physical_keycode == KEY_M:
		set_tense(not _tense)


## Each servo pulls towards the pose that the ragdoll was built in.
func set_tense(tense: bool) -> void:
	_tense = tense
	for joint: Joint3D in _muscles:
		var cap := _muscles[joint] * (TENSE if tense else RELAXED)
		SinewServer.joint_set(joint.get_rid(), "angular_servo_gain", 10 if tense else 0)
		SinewServer.joint_set(joint.get_rid(), "angular_motor_cap", cap)


## It hangs from `top`.
func _limb(top: Vector3, length: float, radius: float, kilograms: float) -> RigidBody3D:
	var limb := RigidBody3D.new()
	limb.mass = kilograms
	limb.position = top + Vector3.DOWN * length / 2
	Parts.capsule(limb, radius, length, Color.DARK_ORANGE)
	add_child(limb)
	return limb


## A cone lies along its joint's X, which is turned to run down the limb.
func _socket(parent: RigidBody3D, limb: RigidBody3D, y: float, x: float, swing: float) -> void:
	var joint := ConeTwistJoint3D.new()
	joint.swing_span = swing
	joint.twist_span = 0.6
	var at := Transform3D(Basis(Vector3.BACK, -PI / 2), Vector3(x, y, 0))
	Parts.join(self, joint, parent, limb, at)
	_muscles[joint] = limb.mass


## A hinge turns about its joint's Z, which is turned to run across the body.
func _hinge(
	parent: RigidBody3D, limb: RigidBody3D, y: float, x: float, lower: float, upper: float
) -> void:
	var joint := HingeJoint3D.new()
	joint.set_flag(HingeJoint3D.FLAG_USE_LIMIT, true)
	joint.set_param(HingeJoint3D.PARAM_LIMIT_LOWER, lower)
	joint.set_param(HingeJoint3D.PARAM_LIMIT_UPPER, upper)
	Parts.join(self, joint, parent, limb, Transform3D(Basis(Vector3.UP, PI / 2), Vector3(x, y, 0)))
	_muscles[joint] = limb.mass

## A car of five bodies. Each wheel has one Generic6DOFJoint3D for its spring, its steering and its
## motor. The arrow keys drive it.
extends Node3D

const Parts := preload("res://parts.gd")

const WHEEL_RADIUS := 0.35
const TOP_SPEED := 10.0
const STEERING_LOCK := 0.5

var chassis := RigidBody3D.new()
var _front: Array[Generic6DOFJoint3D] = []
var _rear: Array[Generic6DOFJoint3D] = []


func _ready() -> void:
	chassis.mass = 600
	chassis.position.y = 0.6
	Parts.box(chassis, Vector3(3, 0.4, 1.3), Color.FIREBRICK)
	add_child(chassis)
	for side: float in [-0.85, 0.85]:
		_front.append(_add_wheel(Vector3(1.1, WHEEL_RADIUS, side)))
		_rear.append(_add_wheel(Vector3(-1.1, WHEEL_RADIUS, side)))
	for joint: Generic6DOFJoint3D in _front:
		joint.set("angular_limit_y/lower_angle", -STEERING_LOCK)
		joint.set("angular_limit_y/upper_angle", STEERING_LOCK)
		joint.set("angular_spring_y/enabled", true)
		joint.set("angular_spring_y/stiffness", 20000)
		joint.set("angular_spring_y/damping", 1500)
	for joint: Generic6DOFJoint3D in _rear:
		joint.set("angular_motor_z/enabled", true)
		joint.set("angular_motor_z/force_limit", 400)


## The car faces +X, so a wheel spins about Z, steers about Y and rides along Y.
func _add_wheel(at: Vector3) -> Generic6DOFJoint3D:
	var wheel := RigidBody3D.new()
	wheel.mass = 20
	wheel.transform = Transform3D(Basis(Vector3.RIGHT, PI / 2), at)
	Parts.cylinder(wheel, WHEEL_RADIUS, 0.25, Color.DIM_GRAY)
	add_child(wheel)
	var joint := Generic6DOFJoint3D.new()
	joint.set("angular_limit_z/enabled", false)
	joint.set("linear_limit_y/lower_distance", -0.1)
	joint.set("linear_limit_y/upper_distance", 0.15)
	joint.set("linear_spring_y/enabled", true)
	joint.set("linear_spring_y/stiffness", 30000)
	joint.set("linear_spring_y/damping", 2500)
	Parts.join(self, joint, chassis, wheel, Transform3D(Basis.IDENTITY, at))
	return joint


## Godot's joint angles run clockwise.
func _physics_process(_delta: float) -> void:
	var spin := Input.get_axis("ui_down", "ui_up") * TOP_SPEED / WHEEL_RADIUS
	var steering := Input.get_axis("ui_left", "ui_right") * STEERING_LOCK
	for joint: Generic6DOFJoint3D in _rear:
		joint.set("angular_motor_z/target_velocity", spin)
	for joint: Generic6DOFJoint3D in _front:
		joint.set("angular_spring_y/equilibrium_point", steering)

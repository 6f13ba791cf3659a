## Free drives: a hand that follows a target within a force and a torque.
extends "res://spike.gd"

const FORCE_CAP := 40.0
const TORQUE_CAP := 0.5


func choices() -> Dictionary:
	return {kilograms = [1, 2], torso_kilograms = [10, 70]}


## The target starts away from the cube, so that both caps are reached, and stops after 2.2 s.
func test_drive(kilograms: int) -> void:
	var body := cube(ZERO, 0.2, kilograms)
	body.gravity_scale = 1
	var joint := six(null, body, ZERO, ["linear", "angular"])
	make_servo(joint, "linear", FORCE_CAP)
	make_servo(joint, "angular", TORQUE_CAP)
	var inertia := kilograms * 0.2 * 0.2 / 6
	var target: Vector3
	var angles: Vector3
	for i: int in 240:
		var around := circle(TAU * minf(i * DT, 2.2))
		target = Vector3(0.3 * around.x, 0.2 * around.y, 0.1 * (around.x + around.y))
		angles = Vector3(0.8 * around.x, 0.6 * around.y, -0.5 * around.x)
		tune(joint, {linear_target = target, angular_target = angles})
		var unaided := body.linear_velocity - G * DT * Y
		var spin := body.angular_velocity
		await ticks(1)
		peak("force / cap", kilograms * body.linear_velocity.distance_to(unaided) / DT / FORCE_CAP)
		peak("torque / cap", inertia * body.angular_velocity.distance_to(spin) / DT / TORQUE_CAP)
	near("position", body.position, target, 0.5 * MM)
	near("angles", angles_of(body.basis), angles, 0.1 * DEGREE)
	bound("force / cap", 0.99, 1.001)
	bound("torque / cap", 0.99, 1.001)


## The torso floats until the hand is pinned; then it has its weight to lift.
func test_wall(torso_kilograms: int) -> void:
	var torso := floating(Shapes.sphere(0.25), ZERO, torso_kilograms)
	var hand := cube(0.4 * X, 0.1, 0.5)
	fixed(Shapes.box(0.2, 3, 3), 0.7 * X)
	var joint := six(torso, hand, 0.4 * X, ["linear", "angular"])
	make_servo(joint, "linear", 40 * torso_kilograms)
	make_servo(joint, "angular", 20 * torso_kilograms)
	tune(joint, {linear_servo_speed = 1.5, linear_target = 0.5 * X})
	for i: int in 210:
		if i == 60:
			between("body pushed away", -torso.position.x, 0.35, INF)
			weld(null, hand, hand.transform)
			tune(joint, {linear_target = -0.4 * Y})
			torso.gravity_scale = 1
		await ticks(1)
		var furthest := hand.position.x + 0.05 * (X * hand.basis).abs().dot(Vector3.ONE)
		peak("depth in the wall, mm", maxf(furthest - 0.6, 0) / MM)
	bound("depth in the wall, mm", 0, 1)
	between("body climbs", torso.position.y, 0.37, 0.43)


## The anchor goes round a circle at 1.3 m/s, and what hangs from it keeps up to within two ticks.
func test_a_pin_anchor_moved_each_tick() -> void:
	var body := cube(ZERO, 0.2, 5)
	body.gravity_scale = 1
	var rid := join(PinJoint3D.new(), fixed(null), body).get_rid()
	var anchor := ZERO
	for i: int in 120:
		var around := circle(TAU * i * DT)
		anchor = 0.2 * Vector3(around.x - 1, around.y, 0)
		PhysicsServer3D.pin_joint_set_local_a(rid, anchor)
		await ticks(1)
		peak("lag", body.position.distance_to(anchor))
	await ticks(30)
	bound("lag", 0, 0.2 * TAU * 2 * DT)
	near("position once it stops", body.position, anchor, 0.5 * MM)
	near("velocity once it stops", body.linear_velocity, ZERO, 5 * MM)

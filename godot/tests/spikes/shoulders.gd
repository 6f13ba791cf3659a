## Swing and twist limits on an arm of 2 kg and 0.3 m, without gravity.
extends "res://spike.gd"

## Lower and upper swing about Y, then about Z.
const ELLIPSE := Vector4(-20, 60, -40, 100) * DEGREE
const TWIST := 45 * DEGREE


func choices() -> Dictionary:
	return {kilograms = [2, 4]}


func add_arm(kilograms: int) -> RigidBody3D:
	var arm := floating(null, 0.15 * X, kilograms)
	add_shape(arm, Shapes.capsule(0.05, 0.3), turned(Z, PI / 2))
	return arm


func add_cone(arm: RigidBody3D, swing: float, twist: float) -> Joint3D:
	var joint := ConeTwistJoint3D.new()
	joint.swing_span = swing
	joint.twist_span = twist
	return join(joint, null, arm)


func add_driven_shoulder(arm: RigidBody3D) -> Joint3D:
	var joint := six(null, arm, ZERO, ["linear", "angular"])
	limit_angle(joint, 0, -TWIST, TWIST)
	tune(joint, {swing_ellipse = ELLIPSE})
	return joint


## Along the ray from zero swing.
func outside(angles: Vector3, ellipse: Vector4) -> float:
	var swing := Vector2(angles.y, angles.z)
	var radii := Vector2(ellipse[int(swing.x >= 0)], ellipse[2 + int(swing.y >= 0)])
	var reach := (swing / radii).length()
	return 0.0 if reach <= 1 else swing.length() * (1 - 1 / reach)


## 25 N m that goes round in 6 s, and 6 N m about the arm that flips each half second. A socket
## with a capped force really gives when the arm first meets its stop. Whether that is seen depends
## on where in its tick the blow falls, so one tick may have a gap of up to `give` mm.
func wrench(arm: RigidBody3D, ellipse: Vector4, twist: float, give := 0.5) -> void:
	var gaps: Array[float] = []
	for i: int in 720:
		var around := 25 * circle(TAU * i / 360)
		arm.apply_torque(Vector3(0, around.x, around.y) + arm.basis.x * (6 if i % 60 < 30 else -6))
		await ticks(1)
		var angles := angles_of(arm.basis)
		peak("past the swing limit, deg", outside(angles, ellipse) / DEGREE)
		peak("past the twist limit, deg", maxf(absf(angles.x) - twist, 0) / DEGREE)
		gaps.append(arm.to_global(-0.15 * X).length() / MM)
		for side: int in 4:
			peak("reach %d" % side, [-angles.y, angles.y, -angles.z, angles.z][side])
	bound("past the swing limit, deg", 0, 1)
	bound("past the twist limit, deg", 0, 0.5)
	gaps.sort()
	between("the widest gap, mm", gaps[-1], 0, give)
	between("the gap in all other ticks, mm", gaps[-2], 0, 0.5)
	for side: int in 4:
		bound("reach %d" % side, absf(ellipse[side]) - DEGREE, INF)


func test_cone(kilograms: int) -> void:
	var arm := add_arm(kilograms)
	add_cone(arm, 30 * DEGREE, 10 * DEGREE)
	await wrench(arm, Vector4(-30, 30, -30, 30) * DEGREE, 10 * DEGREE)


func test_shoulder(kilograms: int) -> void:
	var arm := add_arm(kilograms)
	tune(add_cone(arm, PI / 2, TWIST), {swing_ellipse = ELLIPSE})
	await wrench(arm, ELLIPSE, TWIST)


## The arm's momentum at its stops, which the socket must take, grows as the root of its mass.
func test_shoulder_drive(kilograms: int) -> void:
	var arm := add_arm(kilograms)
	make_servo(add_driven_shoulder(arm), "linear", 2000 * sqrt(kilograms / 2.0), 240)
	await wrench(arm, ELLIPSE, TWIST, 8)


func test_reach(kilograms: int) -> void:
	var arm := add_arm(kilograms)
	var joint := add_driven_shoulder(arm)
	make_servo(joint, "linear", 2000)
	make_servo(joint, "angular", 15 * kilograms)
	for degrees: Vector3 in [
		Vector3(20, 30, 50), Vector3(-30, -10, -25), Vector3(0, -8, 80), Vector3(40, 45, -15)
	]:
		var target := degrees * DEGREE
		var swing := target * (Y + Z)
		tune(joint, {angular_target = target})
		await ticks(60)
		var want := turned(swing, swing.length()).basis * Basis(X, target.x)
		near("error at %s, deg" % degrees, angle_between(want, arm.basis) / DEGREE, 0, 0.1)
	tune(joint, {angular_target = 85 * DEGREE * Y})
	for i: int in 120:
		await ticks(1)
		peak("stop at a bound of 60, deg", angles_of(arm.basis).y / DEGREE)
	bound("stop at a bound of 60, deg", 59.9, 60.1)
	var before := arm.basis
	var socket := Vector3(0.03, 0.04, -0.03)
	tune(joint, {linear_target = socket})
	await ticks(60)
	near("socket", arm.to_global(-0.15 * X), socket, 0.1 * MM)
	near("arm turned by the move, deg", angle_between(before, arm.basis) / DEGREE, 0, 0.1)

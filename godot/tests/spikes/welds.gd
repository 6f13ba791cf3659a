## Welds between a 1 kg cube and a small one, without gravity.
extends "res://spike.gd"

const HERTZ := 15.0

var large: RigidBody3D
var small: RigidBody3D


func choices() -> Dictionary:
	return {grams = [10, 50, 500], node = ["cone", "six"]}


func add_pair(grams: int, node := "cone") -> Joint3D:
	large = cube(ZERO, 0.3, 1)
	small = cube(0.25 * X, 0.1, grams / 1000.0)
	return weld(large, small, 0.2 * X) if node == "cone" else six(large, small, 0.2 * X, [])


## Frame B in frame A.
func strain() -> Transform3D:
	var frame_a := large.transform.translated_local(0.2 * X)
	return frame_a.inverse() * small.transform.translated_local(-0.05 * X)


## Pushes the small cube in the large one's axes, and the large one back along the same line.
func pull(force: Vector3) -> void:
	small.apply_central_force(large.basis * force)
	large.apply_force(large.basis * -force, small.position - large.position)


func test_weld(node: String, grams: int) -> void:
	add_pair(grams, node)
	for i: int in 90:
		large.apply_torque(0.5 * Y)
		small.apply_central_force(0.5 * Z)
		await ticks(1)
		peak("angle, deg", turn_of(strain().basis).length() / DEGREE)
		peak("gap, mm", strain().origin.length() / MM)
	bound("angle, deg", 0, 0.08)
	bound("gap, mm", 0, 0.4)
	between("spin", large.angular_velocity.length(), 10, 60)


func arbitrary_pose(k: int) -> Transform3D:
	var a := circle(1.7 * k + 0.3)
	var b := circle(2.9 * k + 1.1)
	var turn := Vector3(2 * b.x, 1.5 * a.y, b.y)
	return turned(turn, turn.length(), Vector3(0.3 * a.x, 0.3 * b.y, 0.2 * a.y))


func test_capture(grams: int) -> void:
	var bodies: Array[RigidBody3D] = [
		floating(Shapes.box(0.3, 0.2, 0.1)),
		floating(Shapes.box(0.1, 0.15, 0.05), ZERO, grams / 1000.0),
	]
	for lap: int in 2:
		for i: int in 2:
			bodies[i].transform = arbitrary_pose(2 * lap + i)
		var joint := weld(bodies[0], bodies[1], arbitrary_pose(4 + lap))
		for step: int in 30:
			await ticks(1)
			for i: int in 2:
				var put := arbitrary_pose(2 * lap + i)
				peak("turn, deg", angle_between(put.basis, bodies[i].basis) / DEGREE)
				peak("jump, mm", put.origin.distance_to(bodies[i].position) / MM)
		joint.free()
	bound("turn, deg", 0, 0.001)
	bound("jump, mm", 0, 0.01)


## The static deflection is the load times the inverse mass that the weld sees, over omega squared.
func test_soft_weld(grams: int) -> void:
	var joint := add_pair(grams)
	for drive: String in ["linear", "angular"]:
		tune(joint, {drive + "_hertz": HERTZ, drive + "_damping_ratio": 1.0})
	var force := 80 * small.mass
	var give := force / pow(TAU * HERTZ, 2)
	var inertia_a := 0.3 * 0.3 / 6
	var inertia_b := small.mass * 0.1 * 0.1 / 6
	var along := give * (1 + 1 / small.mass)
	var bend := give * 0.05 * (1 / inertia_a + 1 / inertia_b)
	var shear := along + give * (0.2 * 0.2 / inertia_a + 0.05 * 0.05 / inertia_b)
	for i: int in 240:
		var direction := 1 if i % 60 < 30 else -1
		if i < 180:
			pull(direction * force * (X if i < 60 else Z))
		await ticks(1)
		var angle := turn_of(strain().basis).length()
		if i == 29 or i == 59:
			near("deflection / static", strain().origin.x / along, direction, 0.05)
		peak("peak / static angle", angle / bend)
		peak("peak / static gap", strain().origin.length() / shear)
		peak("first peak" if i < 120 else "later peak", angle)
	bound("peak / static angle", 0, 1.5)
	bound("peak / static gap", 0, 1.5)
	bound("later peak", 0, 1.01 * peak_of("first peak"))
	between("angle 1 s after, deg", turn_of(strain().basis).length() / DEGREE, 0, 0.1)
	between("gap 1 s after, mm", strain().origin.length() / MM, 0, 0.5)


func test_force_and_torque() -> void:
	var joint := weld(null, rod(), ZERO)
	await ticks(30)
	near("force", sinew("joint_get_force", joint), G * Y, 0.01)
	near("torque", sinew("joint_get_torque", joint), ROD_TORQUE * Z, 0.01)


func test_breaks_and_mends() -> void:
	var body := rod()
	var joint := weld(null, body, ZERO)
	tune(joint, {break_force = 1.2 * G, break_torque = 1.2 * ROD_TORQUE})
	near("break_force", sinew("joint_get", joint, "break_force"), 1.2 * G)
	await ticks(30)
	near("position under a load that it bears", body.position, 0.3 * X, MM)
	body.gravity_scale = 1.5
	await ticks(30)
	same("enabled", sinew("joint_get", joint, "enabled"), false)
	between("height once broken", body.position.y, -2, -1.5)
	body.transform = pose(0.3 * X)
	body.linear_velocity = ZERO
	body.angular_velocity = ZERO
	tune(joint, {break_force = null, break_torque = null, enabled = true})
	await ticks(30)
	near("position once mended", body.position, 0.3 * X, MM)

## Capped springs and motors that hold a level rod, which needs 2.94 N m. A cap of 1.5 N m lets it
## fall until the cap's work equals gravity's: 2.94 sin a = 1.5 a, so a = 107.2 degrees.
extends "res://spike.gd"

const STRONG := 10.0
const WEAK := 1.5
const CAPS: Array[float] = [1, 10, 0, INF, 0]


func test_muscle() -> void:
	var strong := rod()
	var weak := rod(0.3 * Z)
	var joint := six(null, strong, ZERO, ["angular"])
	make_servo(joint, "angular", STRONG)
	make_servo(six(null, weak, 0.3 * Z, ["angular"]), "angular", WEAK)
	for i: int in 180:
		if i == 60:
			tune(joint, {angular_target = 60 * DEGREE * Z})
		await ticks(1)
		if i < 60:
			peak("sag, deg", turn_of(strong.basis).length() / DEGREE)
		peak("weak drop, deg", droop(weak) / DEGREE)
	bound("sag, deg", 0, 0.05)
	var error := angle_between(strong.basis, Basis(Z, 60 * DEGREE))
	near("error after raising, deg", error / DEGREE, 0, 0.05)
	bound("weak drop, deg", 105, 109)


func test_a_stock_motor_has_a_true_cap() -> void:
	var rods: Array[RigidBody3D] = [rod(), rod(0.3 * Z)]
	for i: int in 2:
		var joint := six(null, rods[i], 0.3 * i * Z, ["angular"])
		set_axes(joint, "angular_motor", {enabled = true, force_limit = WEAK if i else STRONG})
	for i: int in 120:
		await ticks(1)
		peak("sag, deg", absf(droop(rods[0])) / DEGREE)
		peak("weak drop, deg", droop(rods[1]) / DEGREE)
	bound("sag, deg", 0, 0.05)
	bound("weak drop, deg", 105, 109)


func test_a_stock_spring_is_not_capped_by_the_motor() -> void:
	var body := rod()
	var joint := six(null, body, ZERO, ["angular"])
	set_axes(joint, "angular_spring", {enabled = true, stiffness = 300.0, damping = 12.0})
	set_axes(joint, "angular_motor", {force_limit = WEAK})
	await ticks(60)
	near("sag / static", droop(body) / (ROD_TORQUE / 300), 1, 0.05)


## The cap drops after 1 s, and the weight is taken off after 2 s, near the bottom of the swing.
func test_hold() -> void:
	var body := rod()
	var joint := six(null, body, ZERO, ["angular"])
	set_axes(joint, "angular_spring", {enabled = true})
	tune(joint, {angular_spring_hertz = 8.0, angular_spring_damping_ratio = 1.0})
	tune(joint, {angular_spring_cap = STRONG})
	await ticks(60)
	near("sag / static", droop(body) * ROD_INERTIA * pow(TAU * 8, 2) / ROD_TORQUE, 1, 0.05)
	tune(joint, {angular_spring_cap = WEAK})
	for i: int in 60:
		await ticks(1)
		peak("drop, deg", droop(body) / DEGREE)
	body.gravity_scale = 0
	for i: int in 420:
		var before := body.angular_velocity.z
		await ticks(1)
		peak("torque", ROD_INERTIA * absf(body.angular_velocity.z - before) / DT)
	bound("drop, deg", 105, 109)
	bound("torque", 1.48, 1.51)
	near("angle once unloaded, deg", droop(body) / DEGREE, 0, 0.5)


func test_limits_stay_while_the_equilibrium_moves() -> void:
	var body := rod()
	body.gravity_scale = 0
	var joint := six(null, body, ZERO, [])
	limit_angle(joint, 2, -20 * DEGREE, 40 * DEGREE)
	set_axis(joint, "angular_spring", 2, {enabled = true, stiffness = 100.0, damping = 7.0})
	for i: int in 240:
		set_axis(joint, "angular_spring", 2, {equilibrium_point = -1.2 * sin(TAU * i / 240)})
		await ticks(1)
		peak("highest, deg", -droop(body) / DEGREE)
		peak("lowest, deg", droop(body) / DEGREE)
	bound("highest, deg", 39.9, 40.1)
	bound("lowest, deg", 19.9, 20.1)


## The joint is made with the rod raised, so that level is the lower end of its swing.
func on_its_stop(body: RigidBody3D) -> Joint3D:
	var level := body.transform
	var frame := turned(Z, 20 * DEGREE, level * (-0.3 * X))
	body.transform = frame.translated_local(0.3 * X)
	var joint := six(null, body, frame, ["angular"])
	body.transform = level
	limit_angle(joint, 1, -10 * DEGREE, 10 * DEGREE)
	limit_angle(joint, 2, -20 * DEGREE, 40 * DEGREE)
	set_axes(joint, "angular_spring", {enabled = true})
	set_axis(joint, "angular_spring", 2, {equilibrium_point = 20 * DEGREE})
	tune(joint, {angular_spring_hertz = 8.0, angular_spring_damping_ratio = 1.0})
	tune(joint, {angular_spring_cap = 0.0})
	return joint


## Nothing here moves the stop that the rod lies on, or asks it to be anywhere else.
func change_gently(joint: Joint3D, change: int) -> void:
	var lap := floori(change / 5.0)
	match change % 5:
		0:
			limit_angle(joint, 0, 0, 30 * (lap % 3) * DEGREE)
			set_axis(joint, "angular_limit", 0, {enabled = lap % 3 != 2})
		1:
			limit_angle(joint, 1, (lap % 4 - 10) * DEGREE, (10 - lap % 3) * DEGREE)
		2:
			var cap := CAPS[lap % 5]
			set_axes(joint, "angular_motor", {enabled = cap > 0, force_limit = cap})
		3:
			tune(joint, {angular_spring_cap = CAPS[(lap + 2) % 5]})
		4:
			set_axis(joint, "angular_limit", 2, {lower_angle = -10 * (lap % 7) * DEGREE})
			tune(joint, {angular_spring_hertz = 2.0 + 5 * (lap % 4)})


func change_wildly(joint: Joint3D, change: int) -> void:
	var a := circle(2.4 * change)
	var b := circle(5.3 * change)
	change_gently(joint, change)
	set_axis(joint, "angular_limit", 2, {upper_angle = 0.7 * (1.01 - a.x)})
	for axis: int in 3:
		set_axis(joint, "angular_spring", axis, {equilibrium_point = -[a.y, b.x, b.y][axis]})
		set_axis(joint, "angular_motor", axis, {target_velocity = -3 * [b.y, a.x, a.y][axis]})


func test_toggles() -> void:
	var calm := rod()
	var wild := rod(1.5 * Z)
	var joints: Array[Joint3D] = [on_its_stop(calm), on_its_stop(wild)]
	for i: int in 420:
		var change := (i >> 2) - 8
		if i % 4 == 0 and change >= 0 and change < 90:
			change_gently(joints[0], change)
			change_wildly(joints[1], change)
		await ticks(1)
		if i >= 29:
			peak("kick from gentle changes, mm/s", calm.linear_velocity.length() / MM)
		peak("speed under wild ones", wild.linear_velocity.length())
	bound("kick from gentle changes, mm/s", 0, 5)
	bound("speed under wild ones", 0, 50)
	near("gap after them, mm", wild.to_global(-0.3 * X).distance_to(1.5 * Z) / MM, 0, 0.5)

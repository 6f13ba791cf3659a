## What SinewServer adds to joints: read-outs, breaking and gears.
extends "res://spike.gd"


func wheel(at: Vector3) -> RigidBody3D:
	return floating(Shapes.sphere(0.2), at)


func axle(body: RigidBody3D, speed := 0.0) -> Joint3D:
	var hinge := HingeJoint3D.new()
	hinge.set_flag(HingeJoint3D.FLAG_ENABLE_MOTOR, speed != 0)
	hinge.set_param(HingeJoint3D.PARAM_MOTOR_TARGET_VELOCITY, -speed)
	return join(hinge, null, body, body.position)


func test_a_weld_reports_its_load() -> void:
	var joint := weld(null, rod(), ZERO)
	await ticks(10)
	near("force", SinewServer.joint_get_force(joint.get_rid()), G * Y, 0.01)
	near("torque", SinewServer.joint_get_torque(joint.get_rid()), ROD_TORQUE * Z, 0.01)


func test_coordinates_are_read() -> void:
	var body := cube(ZERO, 0.2, 1)
	var joint := six(null, body, ZERO, ["linear", "angular"])
	body.transform = turned(Vector3(1, 2, 3), 1.1, Vector3(0.1, 0.2, 0.3))
	await ticks(2)
	near("position", SinewServer.joint_get_position(joint.get_rid()), body.position)
	near("angles", SinewServer.joint_get_angles(joint.get_rid()), angles_of(body.basis), 1e-3)
	same("the body's joints", SinewServer.body_get_joints(body.get_rid()), [joint.get_rid()])


func test_a_joint_breaks_once_over_its_threshold(on: bool) -> void:
	var body := rigid(Shapes.sphere(), -Y, 10)
	var joint := join(PinJoint3D.new(), null, body)
	var events := record(SinewServer, ["joint_broken"])
	tune(joint, {break_force = 10 * G * (0.9 if on else 1.1)})
	await ticks(30)
	same("signals", events, [["joint_broken", joint.get_rid()]] if on else [])
	same("enabled", SinewServer.joint_get(joint.get_rid(), "enabled"), not on)
	near("speed", -body.linear_velocity.y, 30 * G * DT if on else 0.0, 0.2)
	tune(joint, {break_force = null, enabled = true})
	await ticks(90)
	near("distance once mended", body.position.length(), 1.0, MM)


func test_settings_outlast_a_remade_joint() -> void:
	var body := rigid(Shapes.sphere(0.1))
	var joint := PinJoint3D.new()
	tune(joint, {linear_hertz = 2.0})
	join(joint, null, body)
	joint.exclude_nodes_from_collision = false
	await ticks(90)
	near("sag", -body.position.y, G / (2 * TAU) ** 2, MM)
	near("hertz", SinewServer.joint_get(joint.get_rid(), "linear_hertz"), 2.0)


func test_a_gear_holds_its_ratio(on: bool) -> void:
	var driver := wheel(ZERO)
	var driven := wheel(X)
	var joints: Array[Joint3D] = [axle(driver, 6), axle(driven)]
	own(SinewServer.gear_create(joints[0].get_rid(), joints[1].get_rid(), 3))
	await ticks(5)
	if on:
		joints[1].exclude_nodes_from_collision = false
	await ticks(30)
	near("the driver", driver.angular_velocity, 6 * Z, 0.01)
	near("the driven", driven.angular_velocity, -2 * Z, 0.01)


func test_a_differential_shares_the_turn() -> void:
	var wheels: Array[RigidBody3D] = [wheel(ZERO), wheel(X), wheel(2 * X)]
	var shaft := axle(wheels[0], 4).get_rid()
	var left := axle(wheels[1], 1).get_rid()
	own(SinewServer.differential_create(shaft, left, axle(wheels[2]).get_rid(), Vector3(2, -1, -1)))
	await ticks(30)
	near("the free side", wheels[2].angular_velocity, 7 * Z, 0.01)


func test_a_gear_slips_and_breaks() -> void:
	var driven := wheel(X)
	var driving := axle(wheel(ZERO), 50).get_rid()
	var gear := own(SinewServer.gear_create(driving, axle(driven).get_rid(), 1))
	var events := record(SinewServer, ["gear_broken"])
	SinewServer.gear_set(gear, "slip_torque", 0.1)
	await ticks(30)
	near("torque", absf(SinewServer.gear_get_torque(gear)), 0.1, 1e-3)
	near("spin", driven.angular_velocity.z, -0.1 * 0.5 / (0.4 * 0.2 * 0.2), 0.02)
	SinewServer.gear_set(gear, "break_torque", 0.05)
	await ticks(3)
	same("signals", events, [["gear_broken", gear]])
	same("enabled", SinewServer.gear_get(gear, "enabled"), false)


func test_a_bad_setting_changes_nothing() -> void:
	var joint := weld(null, rod(), ZERO)
	expect_error("joint_set")
	tune(joint, {no_such_thing = 1, break_force = -1, linear_hertz = NAN, linear_target = "up"})
	for setting: String in ["break_force", "linear_hertz", "linear_target"]:
		same(setting, SinewServer.joint_get(joint.get_rid(), setting), null)


func test_a_joint_can_start_switched_off() -> void:
	var body := rigid(Shapes.sphere())
	var joint := PinJoint3D.new()
	tune(joint, {enabled = false})
	join(joint, null, body)
	await ticks(30)
	near("it falls", body.linear_velocity.y, -0.5 * G, 0.01)

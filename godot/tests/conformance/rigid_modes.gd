## RigidBody3D's states: frozen, asleep, disabled, and out of the tree.
extends "res://case.gd"


func choices() -> Dictionary:
	var more := {
		freeze_mode = ["static", "kinematic"],
		nudge = ["impulse", "force", "torque", "velocity", "constant", "flag", "can_sleep", "move"],
		loss = ["freed", "disabled", "layer", "moved", "exception"],
	}
	return super().merged(more)


func sleeper() -> RigidBody3D:
	var body := rigid(Shapes.box(), 0.5 * Y)
	await ticks(70)
	check("it fell asleep", body.sleeping)
	return body


func test_freeze(freeze_mode: String) -> void:
	var body := rigid(Shapes.box())
	if freeze_mode == "kinematic":
		body.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
	body.freeze = true
	var load_on_top := rigid(Shapes.box(), 1.2 * Y, 50)
	body.apply_central_impulse(X)
	await ticks(40)
	near("frozen pose", body.transform, Transform3D.IDENTITY)
	near("height of its load", load_on_top.position.y, 1, SLOP)
	load_on_top.free()
	body.freeze = false
	await ticks(30)
	near("velocity once thawed", body.linear_velocity, -G / 2 * Y, G * DT + 1e-3)


func test_freezing_stops_a_moving_body(freeze_mode: String) -> void:
	var body := rigid(Shapes.box())
	if freeze_mode == "kinematic":
		body.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
	body.angular_velocity = Y
	await ticks(20)
	body.freeze = true
	var at := body.transform
	await ticks(20)
	near("pose", state_of(body).transform, at)
	near("velocity", state_of(body).linear_velocity, ZERO)


func test_a_kinematic_freeze_pushes() -> void:
	var pusher := floating(Shapes.box())
	pusher.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
	pusher.freeze = true
	var ball := floating(Shapes.sphere(), 1.2 * X)
	for i: int in 30:
		pusher.position = 2 * DT * i * X
		await ticks(1)
	near("the pusher's velocity", state_of(pusher).linear_velocity, 2 * X, 0.01)
	near("the ball's velocity", ball.linear_velocity, 2 * X, 0.3)


func test_picked_up_and_thrown() -> void:
	ground()
	var body := await sleeper()
	body.freeze = true
	body.position = 5 * Y
	await ticks(3)
	body.freeze = false
	body.linear_velocity = 4 * X
	await ticks(30)
	near("velocity", body.linear_velocity, 4 * X - G / 2 * Y, 1e-3)
	near("position", body.position, Vector3(2, 5 - G / 8, 0), 0.05)


func test_sleep_and_its_signal() -> void:
	ground()
	var body := rigid(Shapes.box(), 0.5 * Y)
	var events := record(body, ["sleeping_state_changed"])
	await ticks(20)
	check("awake before half a second", not body.sleeping)
	await ticks(50)
	check("asleep", body.sleeping and state_of(body).sleeping)
	same("signals", events.size(), 1)
	body.apply_central_impulse(3 * Y)
	await ticks(2)
	check("awake", not body.sleeping)
	same("signals", events.size(), 2)


func test_cannot_sleep() -> void:
	ground()
	var below := rigid(Shapes.box(), 0.5 * Y)
	var body := rigid(Shapes.box(), 1.5 * Y)
	body.can_sleep = false
	await ticks(90)
	check("awake", not body.sleeping)
	check("what it rests on is awake", not below.sleeping)


func test_wakes(nudge: String) -> void:
	ground()
	var body := await sleeper()
	match nudge:
		"impulse":
			body.apply_central_impulse(Y)
		"force":
			body.apply_central_force(100 * Y)
		"torque":
			body.apply_torque(100 * Y)
		"velocity":
			body.linear_velocity = Y
		"constant":
			body.constant_force = 20 * Y
		"flag":
			body.sleeping = false
		"move":
			body.position = 3 * Y
		"can_sleep":
			body.can_sleep = false
	await ticks(2)
	check("awake", not state_of(body).sleeping)


func test_falls_when_its_support_goes(loss: String) -> void:
	var support := ground()
	var body := await sleeper()
	match loss:
		"freed":
			support.free()
		"disabled":
			shape_of(support).disabled = true
		"layer":
			support.collision_layer = 0
		"moved":
			support.position = 50 * X
		"exception":
			body.add_collision_exception_with(support)
	await ticks(30)
	between("height", body.position.y, -1, -0.5)


func test_a_blow_wakes() -> void:
	ground()
	var body := await sleeper()
	floating(Shapes.sphere(0.3), Vector3(-1.5, 0.5, 0), 5).linear_velocity = 5 * X
	await ticks(20)
	check("awake", not body.sleeping)
	between("x", body.position.x, 0.2, 1)


func test_put_to_sleep_while_falling() -> void:
	var body := rigid(Shapes.box())
	await ticks(20)
	body.sleeping = true
	var at := body.position
	await ticks(20)
	near("position", state_of(body).transform.origin, at)


func test_leaves_and_enters_the_tree() -> void:
	var body := floating(Shapes.box(), ZERO, 2)
	body.linear_velocity = X
	body.angular_velocity = Y
	await ticks(30)
	remove_child(body)
	await ticks(10)
	same("height of what a ray hits", height_at(0.5, 0), -INF)
	add_child(body)
	await ticks(30)
	near("pose", body.transform, turned(Y, 1, X), 2e-3)
	near("height of what a ray hits", height_at(1, 0), 0.5, 1e-3)
	near("inverse mass", state_of(body).inverse_mass, 0.5)


func test_reparented() -> void:
	ground()
	var body := await sleeper()
	var parent := Node3D.new()
	parent.transform = turned(Y, 1, 3 * X)
	add_child(parent)
	body.reparent(parent)
	await ticks(20)
	near("position", body.global_position, 0.5 * Y, SLOP)


func test_disable_mode_remove() -> void:
	var body := rigid(Shapes.box())
	body.process_mode = PROCESS_MODE_DISABLED
	await ticks(10)
	near("position", body.position, ZERO)
	same("height of what a ray hits", height_at(0, 0), -INF)
	body.process_mode = PROCESS_MODE_INHERIT
	await ticks(30)
	near("velocity", body.linear_velocity, -G / 2 * Y, 1e-3)


func test_disable_mode_make_static() -> void:
	var body := rigid(Shapes.box())
	body.disable_mode = CollisionObject3D.DISABLE_MODE_MAKE_STATIC
	body.process_mode = PROCESS_MODE_DISABLED
	await ticks(10)
	near("height of what a ray hits", height_at(0, 0), 0.5, 1e-3)
	body.process_mode = PROCESS_MODE_INHERIT
	await ticks(30)
	near("velocity", body.linear_velocity, -G / 2 * Y, 1e-3)


func test_disable_mode_keep_active() -> void:
	var body := rigid(Shapes.box())
	body.disable_mode = CollisionObject3D.DISABLE_MODE_KEEP_ACTIVE
	body.process_mode = PROCESS_MODE_DISABLED
	await ticks(30)
	near("velocity", body.linear_velocity, -G / 2 * Y, 1e-3)

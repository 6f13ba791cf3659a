## RigidBody3D on its own: mass, gravity, damping, forces and locks.
extends "res://case.gd"


func test_falls() -> void:
	var body := rigid(Shapes.sphere(), ZERO, 7)
	await ticks(60)
	near("velocity", body.linear_velocity, -G * Y, 1e-3)
	between("drop", -body.position.y, G / 2 - 1e-3, G / 2 * (1 + DT) + 1e-3)


func test_falls_without_a_shape() -> void:
	var body := rigid(null)
	await ticks(30)
	near("velocity", body.linear_velocity, -G / 2 * Y, 1e-3)


func test_gravity_scale() -> void:
	var body := rigid(Shapes.sphere())
	body.gravity_scale = -0.5
	await ticks(30)
	near("velocity", body.linear_velocity, G / 4 * Y, 1e-3)
	near("get_gravity", body.get_gravity(), G / 2 * Y)
	body.gravity_scale = 2
	await ticks(30)
	near("velocity after a change", body.linear_velocity, -0.75 * G * Y, 1e-3)


func test_gravity_of_the_space() -> void:
	var rid := get_world_3d().space
	var body := rigid(Shapes.sphere())
	PhysicsServer3D.area_set_param(rid, PhysicsServer3D.AREA_PARAM_GRAVITY, 4.0)
	PhysicsServer3D.area_set_param(rid, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR, X)
	await ticks(30)
	near("velocity", body.linear_velocity, 2 * X, 1e-3)
	near("getter", PhysicsServer3D.area_get_param(rid, PhysicsServer3D.AREA_PARAM_GRAVITY), 4)


func test_velocities_set_before_entering_the_tree() -> void:
	var body := undamped(RigidBody3D.new())
	body.gravity_scale = 0
	body.linear_velocity = Vector3(1, 2, 3)
	body.angular_velocity = Y
	place(body, Shapes.box(), ZERO)
	await ticks(60)
	near("position", body.position, Vector3(1, 2, 3), 1e-3)
	near("turn", turn_of(body.basis), Y, 1e-3)


func test_damping(on: bool) -> void:
	var body := floating(Shapes.sphere())
	body.linear_damp = 2
	body.angular_damp = 3
	if on:
		body.linear_damp_mode = RigidBody3D.DAMP_MODE_COMBINE
		body.angular_damp_mode = RigidBody3D.DAMP_MODE_COMBINE
	var default := 0.1 if on else 0.0
	body.linear_velocity = 10 * X
	body.angular_velocity = 10 * Y
	await ticks(30)
	near("speed", body.linear_velocity.x, 10 * pow(1 - (2 + default) * DT, 30), 5e-3)
	near("spin", body.angular_velocity.y, 10 * pow(1 - (3 + default) * DT, 30), 5e-3)


func test_damping_past_the_tick_rate_stops_the_body() -> void:
	var body := floating(Shapes.sphere())
	body.linear_damp = 100
	body.angular_damp = 100
	body.linear_velocity = X
	body.angular_velocity = X
	await ticks(1)
	near("velocity", body.linear_velocity, ZERO)
	near("spin", body.angular_velocity, ZERO)


## Damping comes before gravity in a step, so the terminal speed is g / d.
func test_terminal_speed() -> void:
	var body := rigid(Shapes.sphere())
	body.linear_damp = 10
	await ticks(90)
	near("speed", -body.linear_velocity.y, G / 10, 5e-3)


func test_impulse_straight_after_creation() -> void:
	var body := floating(Shapes.box(), 5 * X, 2)
	body.apply_central_impulse(4 * X)
	await ticks(1)
	near("velocity", body.linear_velocity, 2 * X)


func test_torque_impulse_straight_after_creation() -> void:
	var body := floating(Shapes.box(), 5 * X, 3)
	body.apply_torque_impulse(Y)
	await ticks(1)
	near("spin", body.angular_velocity, 2 * Y, 1e-3)


func test_impulse_before_entering_the_tree() -> void:
	var body := undamped(RigidBody3D.new())
	body.gravity_scale = 0
	body.apply_central_impulse(3 * X)
	place(body, Shapes.sphere(), ZERO)
	await ticks(1)
	near("velocity", body.linear_velocity, 3 * X)


## The position is an offset from the body's origin, in world axes.
func test_impulse_at_an_offset() -> void:
	var body := floating(Shapes.box(), turned(Y, 1, 5 * X), 6)
	await ticks(1)
	body.apply_impulse(6 * Y, 0.5 * X)
	await ticks(1)
	near("velocity", body.linear_velocity, Y)
	near("spin", body.angular_velocity, 3 * Z, 1e-3)


func test_forces_last_one_tick() -> void:
	var body := floating(Shapes.box(), 5 * X, 6)
	await ticks(1)
	body.apply_central_force(360 * X)
	body.apply_force(360 * Y, 0.5 * X)
	body.apply_torque(60 * Y)
	await ticks(5)
	near("velocity", body.linear_velocity, X + Y, 1e-3)
	near("spin", body.angular_velocity, Y + 3 * Z, 1e-3)


func test_constant_forces() -> void:
	var body := floating(Shapes.box(), 5 * X, 6)
	await ticks(1)
	body.add_constant_central_force(6 * X)
	body.add_constant_force(12 * Y, 0.5 * X)
	body.add_constant_torque(2 * Y)
	near("force", body.constant_force, Vector3(6, 12, 0))
	near("torque", body.constant_torque, Vector3(0, 2, 6))
	await ticks(30)
	body.constant_force = ZERO
	body.constant_torque = ZERO
	await ticks(10)
	near("velocity", body.linear_velocity, Vector3(0.5, 1, 0), 1e-3)
	near("spin", body.angular_velocity, Vector3(0, 1, 3), 5e-3)


func test_a_force_equal_to_the_weight_hovers() -> void:
	var body := rigid(Shapes.box(), ZERO, 3)
	for i: int in 25:
		body.apply_central_force(3 * G * Y)
		await ticks(1)
	near("position", body.position, ZERO, 1e-3)


func test_set_axis_velocity() -> void:
	var body := floating(Shapes.sphere())
	body.linear_velocity = Vector3(1, 2, 3)
	body.set_axis_velocity(-5 * Y)
	await ticks(1)
	near("velocity", body.linear_velocity, Vector3(1, -5, 3))


func test_inertia(solid: String) -> void:
	# The capsule is a cylinder 0.4 m long and a sphere, which have equal volumes.
	var across := (3 * 0.09 + 0.16) / 24 + (0.4 * 0.09 + 0.04 + 3 * 0.4 * 0.3 / 8) / 2
	var per_kilogram: Vector3 = {
		sphere = Vector3.ONE * 0.1,
		box = Vector3.ONE / 6,
		hull = Vector3.ONE / 6,
		cylinder = Vector3(1.75 / 12, 0.125, 1.75 / 12),
		capsule = Vector3(across, 0.09 * (0.5 + 0.4) / 2, across),
	}[solid]
	var body := floating(Shapes.solid(solid), ZERO, 4)
	await ticks(1)
	var want := Basis.from_scale((4 * per_kilogram).inverse())
	near("inverse inertia", body.get_inverse_inertia_tensor(), want, 0.01)


func test_inertia_turns_with_the_body() -> void:
	var body := floating(Shapes.box(1, 2, 3), turned(Vector3(1, 2, 3), 1), 12)
	await ticks(1)
	var want := body.basis * Basis.from_scale(Vector3(13, 10, 5).inverse()) * body.basis.inverse()
	near("inverse inertia", body.get_inverse_inertia_tensor(), want)


func test_custom_inertia() -> void:
	var body := floating(Shapes.box(), ZERO, 6)
	body.inertia = Vector3(2, 4, 8)
	await ticks(1)
	near("custom", body.get_inverse_inertia_tensor(), Basis.from_scale(Vector3(0.5, 0.25, 0.125)))
	body.inertia = Vector3(2, 0, 0)
	await ticks(1)
	near("one axis custom", body.get_inverse_inertia_tensor(), Basis.from_scale(Vector3(0.5, 1, 1)))
	body.inertia = ZERO
	await ticks(1)
	near("automatic again", body.get_inverse_inertia_tensor(), Basis.IDENTITY)


func test_mass_changed_live() -> void:
	var body := floating(Shapes.box())
	body.linear_velocity = X
	await ticks(2)
	body.mass = 6
	await ticks(1)
	body.apply_impulse(6 * Y, X)
	await ticks(1)
	near("velocity", body.linear_velocity, X + Y)
	near("spin", body.angular_velocity, 6 * Z, 5e-3)


func test_centre_of_mass_of_two_shapes() -> void:
	var body := floating(Shapes.box(), ZERO, 4)
	add_shape(body, Shapes.box(1, 3, 1), 4 * X)
	await ticks(1)
	near("centre", state_of(body).center_of_mass_local, 3 * X)
	near("inertia", 1 / body.get_inverse_inertia_tensor().y.y, 4.0 / 6 + 9 + 3, 0.01)


func test_centre_of_mass_of_a_hull() -> void:
	var body := floating(Shapes.hull([ZERO, X, Y, Z]))
	await ticks(1)
	near("centre", state_of(body).center_of_mass_local, Vector3.ONE / 4, 1e-3)


func test_custom_centre_of_mass() -> void:
	var body := floating(Shapes.box())
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	body.center_of_mass = X
	await ticks(1)
	near("the origin stays", body.position, ZERO)
	body.apply_impulse(Y, X)
	await ticks(1)
	near("spin from an impulse at the centre", body.angular_velocity, ZERO)
	var centre := body.transform * X
	body.linear_velocity = ZERO
	body.angular_velocity = PI * Y
	await ticks(60)
	near("origin after half a turn", body.position, centre + X, 5e-3)
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_AUTO
	await ticks(1)
	near("automatic again", state_of(body).center_of_mass_local, ZERO)


func test_a_low_centre_of_mass_rights_a_ball() -> void:
	ground()
	var body := rigid(Shapes.sphere(), turned(Z, 1.2, 0.5 * Y))
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	body.center_of_mass = -0.3 * Y
	body.angular_damp = 4
	await ticks(240)
	near("up", body.basis.y, Y, 0.1)


func test_linear_lock(axis: int) -> void:
	var body := rigid(Shapes.box(), turned(Vector3.ONE, 1))
	body.set_axis_lock(1 << axis, true)
	await ticks(1)
	body.apply_central_impulse(Vector3.ONE)
	await ticks(29)
	var free := Vector3.ONE - unit(axis)
	near("velocity", body.linear_velocity, (Vector3.ONE - G / 2 * Y) * free, 1e-3)
	near("position", body.position[axis], 0)


func test_angular_lock(axis: int) -> void:
	var body := floating(Shapes.box(), turned(Vector3(1, 2, 3), 1), 6)
	body.set_axis_lock(8 << axis, true)
	await ticks(1)
	body.apply_torque_impulse(Vector3.ONE)
	await ticks(10)
	near("spin", body.angular_velocity, Vector3.ONE - unit(axis), 1e-3)
	body.set_axis_lock(8 << axis, false)
	body.apply_torque_impulse(unit(axis))
	await ticks(1)
	near("spin once unlocked", body.angular_velocity, Vector3.ONE, 1e-3)


func test_a_lock_holds_against_contact() -> void:
	fixed(Shapes.box(20, 1, 20), turned(X, 0.5, -Y))
	var body := rigid(Shapes.sphere(), Y)
	body.axis_lock_linear_z = true
	await ticks(90)
	near("z", body.position.z, 0)
	near("height", body.position.y, 1 / cos(0.5) - 1, 0.04)


func test_lock_rotation() -> void:
	ground()
	var start := turned(Z, 0.5, 1.5 * Y)
	var body := rigid(Shapes.box(), start)
	body.lock_rotation = true
	body.apply_torque_impulse(Y)
	await ticks(90)
	near("basis", body.basis, start.basis, 1e-3)
	near("height", body.position.y, (cos(0.5) + sin(0.5)) / 2, 0.04)
	body.lock_rotation = false
	body.sleeping = false
	await ticks(120)
	near("height once free", body.position.y, 0.5, SLOP)


func test_teleport_keeps_velocity() -> void:
	var body := floating(Shapes.box())
	body.linear_velocity = X
	await ticks(5)
	body.global_transform = turned(Y, 1, 100 * Z)
	await ticks(6)
	near("pose", body.transform, turned(Y, 1, 100 * Z + 0.1 * X), 1e-3)


func test_fast_bodies_keep_their_speed() -> void:
	var body := floating(Shapes.sphere())
	body.linear_velocity = 400 * X
	body.angular_velocity = 45 * Y
	await ticks(10)
	near("velocity", body.linear_velocity, 400 * X, 0.01)
	near("spin", body.angular_velocity, 45 * Y, 0.01)


func test_time_scale() -> void:
	var body := rigid(Shapes.sphere())
	Engine.time_scale = 0.25
	await ticks(1)
	var before := body.linear_velocity
	await ticks(20)
	Engine.time_scale = 1
	near("gain in velocity", body.linear_velocity - before, -G * 5 * DT * Y, 1e-3)


func test_pause() -> void:
	var body := rigid(Shapes.sphere())
	await ticks(10)
	get_tree().paused = true
	await ticks(20)
	get_tree().paused = false
	await ticks(20)
	near("velocity", body.linear_velocity, -G / 2 * Y, 1e-3)

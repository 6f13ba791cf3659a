## PhysicsDirectBodyState3D, _integrate_forces and contact monitoring.
extends "res://case.gd"

const SIGNALS: Array[String] = [
	"body_entered", "body_exited", "body_shape_entered", "body_shape_exited"
]


class Scripted:
	extends RigidBody3D
	var calls := 0
	var action := func(_state: PhysicsDirectBodyState3D) -> void: pass

	func _integrate_forces(state: PhysicsDirectBodyState3D) -> void:
		calls += 1
		action.call(state)


func scripted(at: Variant = ZERO, mass := 1.0) -> Scripted:
	return place(undamped(Scripted.new(), mass), Shapes.box(), at)


func monitor(body: RigidBody3D, most := 8) -> Array[Array]:
	body.contact_monitor = true
	body.max_contacts_reported = most
	return record(body, SIGNALS)


func total_impulse(body: RigidBody3D) -> Vector3:
	var state := state_of(body)
	var sum := ZERO
	for i: int in state.get_contact_count():
		sum += state.get_contact_impulse(i)
	return sum


func test_getters() -> void:
	var at := turned(Z, PI / 2, Vector3(1, 2, 3))
	var body := rigid(null, at, 12)
	add_shape(body, Shapes.box(1, 2, 3), X)
	body.linear_damp = 0.5
	body.angular_damp = 0.25
	body.gravity_scale = 2
	await ticks(1)
	var state := state_of(body)
	near("step", state.step, DT)
	near("gravity", state.total_gravity, -2 * G * Y)
	near("linear damp", state.total_linear_damp, 0.5)
	near("angular damp", state.total_angular_damp, 0.25)
	near("inverse mass", state.inverse_mass, 1.0 / 12)
	near("local centre", state.center_of_mass_local, X)
	near("centre, from the origin in world axes", state.center_of_mass, Y)
	near("transform", state.transform, body.transform)
	var tensor := Basis.from_scale(Vector3(10, 13, 5).inverse())
	near("tensor", state.inverse_inertia_tensor, tensor)
	var axes := state.principal_inertia_axes
	near("principal axes", axes * Basis.from_scale(state.inverse_inertia) * axes.inverse(), tensor)
	same("space state", state.get_space_state(), space())


func test_inverse_inertia_is_in_the_axes_of_a_box(axis: int) -> void:
	var size := Vector3.ONE + 2 * unit(axis)
	var body := floating(Shapes.box(size.x, size.y, size.z), ZERO, 12)
	await ticks(1)
	near("inverse inertia", state_of(body).inverse_inertia, Vector3.ONE * 0.1 + 0.4 * unit(axis))


func test_setters() -> void:
	var body := floating(Shapes.box())
	await ticks(1)
	var state := state_of(body)
	state.transform = turned(Y, 1, 5 * X)
	state.linear_velocity = X
	state.angular_velocity = 2 * Y
	state.collision_layer = 6
	state.collision_mask = 9
	near("transform", state.transform, turned(Y, 1, 5 * X))
	near("velocity at a point", state.get_velocity_at_local_position(X), X - 2 * Z)
	same("layer", PhysicsServer3D.body_get_collision_layer(body.get_rid()), 6)
	same("layer and mask", [state.collision_layer, state.collision_mask], [6, 9])
	await ticks(30)
	near("pose", body.transform, turned(Y, 2, 5.5 * X), 2e-3)
	state_of(body).sleeping = true
	check("asleep", state_of(body).sleeping)


func test_velocity_at_a_point_counts_from_the_origin() -> void:
	var body := floating(null)
	add_shape(body, Shapes.box(), X)
	await ticks(1)
	body.angular_velocity = Y
	near("at the origin", state_of(body).get_velocity_at_local_position(ZERO), Z)


func test_impulses_show_at_once() -> void:
	var body := floating(Shapes.box(), 3 * Z, 6)
	await ticks(1)
	var state := state_of(body)
	state.apply_central_impulse(6 * X)
	state.apply_impulse(6 * Y, X)
	state.apply_torque_impulse(Y)
	near("velocity", state.linear_velocity, X + Y)
	near("spin", state.angular_velocity, Y + 6 * Z, 1e-3)


func test_forces_in_the_callback() -> void:
	var body := scripted(3 * Z, 6)
	body.gravity_scale = 0
	body.action = func(state: PhysicsDirectBodyState3D) -> void:
		if body.calls <= 10:
			state.apply_central_force(36 * X)
			state.apply_force(36 * Y, 0.5 * X)
			state.apply_torque(6 * Y)
	await ticks(15)
	near("velocity", body.linear_velocity, X + Y, 1e-3)
	near("spin", body.angular_velocity, Y + 3 * Z, 5e-3)


func test_constant_forces() -> void:
	var body := floating(Shapes.box(), ZERO, 6)
	await ticks(1)
	var state := state_of(body)
	state.set_constant_force(6 * X)
	state.set_constant_torque(X)
	state.add_constant_central_force(6 * Z)
	state.add_constant_force(6 * Y, X)
	state.add_constant_torque(Y)
	near("force", state.get_constant_force(), 6 * Vector3.ONE)
	near("torque", state.get_constant_torque(), Vector3(1, 1, 6))
	await ticks(30)
	near("velocity", body.linear_velocity, Vector3.ONE / 2, 1e-3)


func test_called_each_tick_while_awake() -> void:
	ground()
	var body := scripted(0.5 * Y)
	await ticks(20)
	same("calls", body.calls, 20)
	await ticks(50)
	body.calls = 0
	await ticks(10)
	same("calls while asleep", body.calls, 0)


func test_teleport_in_the_callback() -> void:
	var body := scripted()
	body.action = func(state: PhysicsDirectBodyState3D) -> void:
		if body.calls == 5:
			state.transform = pose(10 * X)
			state.linear_velocity = ZERO
	await ticks(5)
	near("position", body.position, 10 * X)
	await ticks(1)
	near("velocity", body.linear_velocity, -G * DT * Y)


func test_queries_in_the_callback() -> void:
	var support := ground()
	var body := scripted(3 * Y)
	var hits: Array[Object] = []
	body.action = func(state: PhysicsDirectBodyState3D) -> void:
		var query := PhysicsRayQueryParameters3D.create(state.transform.origin, -Y)
		hits.append(state.get_space_state().intersect_ray(query).get("collider"))
	await ticks(2)
	same("hits", hits, [support, support])


func test_custom_integrator_omits_forces() -> void:
	var body := scripted()
	body.custom_integrator = true
	body.linear_damp = 5
	body.constant_force = 10 * Z
	body.linear_velocity = X
	await ticks(1)
	body.apply_central_force(10 * Z)
	body.apply_central_impulse(Y)
	await ticks(30)
	near("velocity", body.linear_velocity, X + Y)
	near("the gravity that it is told", state_of(body).total_gravity, -G * Y)


func test_custom_integrator_collides() -> void:
	ground()
	var body := scripted(Y)
	body.custom_integrator = true
	body.action = func(state: PhysicsDirectBodyState3D) -> void:
		state.linear_velocity += state.total_gravity * state.step
	await ticks(60)
	near("height", body.position.y, 0.5, SLOP)


func test_integrate_forces() -> void:
	var body := scripted()
	body.custom_integrator = true
	body.angular_damp = 2
	body.angular_velocity = Y
	body.action = func(state: PhysicsDirectBodyState3D) -> void: state.integrate_forces()
	await ticks(30)
	near("velocity", body.linear_velocity, -G / 2 * Y, 1e-3)
	near("spin", body.angular_velocity.y, pow(1 - 2 * DT, 30), 1e-3)


func test_contact_details(on: bool) -> void:
	# Either body may be the first of the pair.
	var body := rigid(null, Vector3(3, 0.5, 2), 2) if on else null
	var support := fixed(Shapes.box(), 30 * X)
	add_shape(support, Shapes.box(), 5 * Y)
	add_shape(support, Shapes.box(20, 1, 20), Vector3(-30, -0.5, 0))
	if not on:
		body = rigid(null, Vector3(3, 0.5, 2), 2)
	add_shape(body, Shapes.sphere(0.1), 0.2 * Y)
	add_shape(body, Shapes.sphere())
	monitor(body)
	await ticks(20)
	var state := state_of(body)
	if not same("contacts", state.get_contact_count(), 1):
		return
	near("position, in the world", state.get_contact_local_position(0), Vector3(3, 0, 2), SLOP)
	near("collider position", state.get_contact_collider_position(0), Vector3(3, 0, 2), SLOP)
	near("normal", state.get_contact_local_normal(0), Y, 1e-3)
	near("impulse", state.get_contact_impulse(0), 2 * G * DT * Y, 0.02)
	same("own shape", state.get_contact_local_shape(0), 1)
	same("collider shape", state.get_contact_collider_shape(0), 2)
	same("collider", state.get_contact_collider(0), support.get_rid())
	same("collider id", state.get_contact_collider_id(0), support.get_instance_id())
	same("collider object", state.get_contact_collider_object(0), support)


func test_contact_velocities() -> void:
	floating(Shapes.box(20, 1, 20), -0.5 * Y, 1e6).linear_velocity = 2 * Z
	var body := rigid(Shapes.sphere(), 0.5 * Y)
	body.physics_material_override = material(0)
	body.linear_velocity = X
	body.angular_velocity = 4 * Z
	monitor(body)
	await ticks(20)
	var state := state_of(body)
	if check("they touch", state.get_contact_count() > 0):
		near("own", state.get_contact_local_velocity_at_position(0), 3 * X, 0.2)
		near("collider's", state.get_contact_collider_velocity_at_position(0), 2 * Z, 1e-3)


func test_contact_impulses_carry_the_weight() -> void:
	ground()
	var body := rigid(Shapes.box(), 0.5 * Y, 10)
	monitor(body)
	await ticks(20)
	same("contacts", body.get_contact_count(), 4)
	near("impulse", total_impulse(body), 10 * G * DT * Y, 0.1)


func test_contact_impulses_hold_friction() -> void:
	ground()
	var body := rigid(Shapes.box(1, 0.2, 1), 0.1 * Y, 10)
	body.physics_material_override = material(0.3)
	body.linear_velocity = 5 * X
	monitor(body)
	await ticks(20)
	near("impulse", total_impulse(body), 10 * G * DT * (Y - 0.3 * X), 0.1)


## Games play a sound by the impulse that they see when body_entered is emitted.
func test_the_first_report_holds_the_blow() -> void:
	ground()
	var body := floating(Shapes.sphere(), 1.03 * Y, 2)
	body.linear_velocity = -5 * Y
	monitor(body)
	var blows: Array[Vector3] = []
	body.body_entered.connect(func(_other: Node) -> void: blows.append(total_impulse(body)))
	await ticks(20)
	if same("entries", blows.size(), 1):
		between("impulse", blows[0].y, 2, 11)


func test_max_contacts_reported() -> void:
	ground()
	var body := rigid(Shapes.box(), 0.5 * Y)
	await ticks(5)
	same("contacts by default", body.get_contact_count(), 0)
	body.max_contacts_reported = 2
	await ticks(5)
	same("contacts", body.get_contact_count(), 2)


func test_contact_signals() -> void:
	var support := ground()
	var body := rigid(Shapes.sphere(), 0.7 * Y)
	var events := monitor(body)
	await ticks(5)
	same("signals in the air", events, [])
	await ticks(25)
	var shapes := [support.get_rid(), support, 0, 0]
	same("on landing", events, [["body_entered", support], ["body_shape_entered"] + shapes])
	same("colliding", body.get_colliding_bodies(), [support])
	events.clear()
	body.linear_velocity = 5 * Y
	await ticks(5)
	same("on leaving", events, [["body_exited", support], ["body_shape_exited"] + shapes])
	same("colliding", body.get_colliding_bodies(), [])


func test_contacts_outlast_sleep() -> void:
	var support := ground()
	var body := rigid(Shapes.sphere(), 0.5 * Y)
	var events := monitor(body)
	await ticks(90)
	check("asleep", body.sleeping)
	same("colliding", body.get_colliding_bodies(), [support])
	body.sleeping = false
	await ticks(5)
	same("signals", events.size(), 2)


func test_shape_signals_while_rolling_over_tiles() -> void:
	var tiles := fixed(null)
	for i: int in 3:
		add_shape(tiles, Shapes.box(2, 1, 2), Vector3(2 * i, -0.5, 0))
	var body := rigid(Shapes.sphere(), 0.5 * Y)
	body.linear_velocity = 4 * X
	body.angular_velocity = -8 * Z
	var events := monitor(body)
	await ticks(60)
	var entered := {}
	for event: Array in events:
		if event[0] == "body_shape_entered":
			entered[event[3]] = true
	same("shapes entered", entered.keys(), [0, 1, 2])


func test_both_bodies_are_told() -> void:
	var a := floating(Shapes.sphere(), -X)
	var b := floating(Shapes.sphere(), X)
	a.physics_material_override = material(1, 1)
	var of_a := monitor(a)
	var of_b := monitor(b)
	a.linear_velocity = 4 * X
	await ticks(40)
	same("signals", [of_a.size(), of_b.size()], [4, 4])
	same("first signals", [of_a.front(), of_b.front()], [["body_entered", b], ["body_entered", a]])


func test_a_collider_freed_during_a_contact() -> void:
	var support := ground()
	var body := rigid(Shapes.sphere(), 0.5 * Y)
	var events := monitor(body)
	await ticks(10)
	support.free()
	await ticks(3)
	same("signals", events.size(), 4)
	same("contacts", body.get_contact_count(), 0)


func test_a_bullet_frees_itself_and_its_target() -> void:
	var target := floating(Shapes.box())
	var bullet := floating(Shapes.sphere(0.1), -3 * X)
	bullet.continuous_cd = true
	bullet.linear_velocity = 100 * X
	monitor(bullet, 1)
	bullet.body_entered.connect(
		func(other: Node) -> void:
			other.queue_free()
			bullet.queue_free()
	)
	await ticks(10)
	check("both are gone", not is_instance_valid(target) and not is_instance_valid(bullet))


func test_a_kinematic_body_reports_a_static_one() -> void:
	var support := ground()
	var body := rigid(Shapes.box(), Y)
	body.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
	body.freeze = true
	monitor(body)
	for i: int in 12:
		body.position = (1 - 0.05 * i) * Y
		await ticks(1)
	await ticks(1)
	same("colliding", body.get_colliding_bodies(), [support])


func test_a_contact_index_out_of_range() -> void:
	var body := floating(Shapes.box())
	await ticks(1)
	expect_error()
	same("normal", state_of(body).get_contact_local_normal(3), ZERO)

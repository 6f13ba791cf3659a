## PhysicsServer3D without nodes, and several spaces.
extends "res://case.gd"

var server := PhysicsServer3D


func choices() -> Dictionary:
	var more := {
		inside = ["outside_a_space", "in_a_space"],
		object = ["body", "area"],
		call = ["rid", "shape_index", "shape_data", "mass", "joint_type", "same_body", "freed"],
	}
	return super().merged(more)


func new_box(half := 0.5) -> RID:
	var shape := own(server.box_shape_create())
	server.shape_set_data(shape, Vector3.ONE * half)
	return shape


func new_space() -> RID:
	var made := own(server.space_create())
	server.space_set_active(made, true)
	server.area_set_param(made, server.AREA_PARAM_GRAVITY, G)
	server.area_set_param(made, server.AREA_PARAM_GRAVITY_VECTOR, -Y)
	server.area_set_param(made, server.AREA_PARAM_LINEAR_DAMP, 0.0)
	return made


func fill(body: RID, at: Vector3, into: RID, shape: RID) -> RID:
	server.body_add_shape(body, shape)
	server.body_set_param(body, server.BODY_PARAM_LINEAR_DAMP_MODE, server.BODY_DAMP_MODE_REPLACE)
	server.body_set_state(body, server.BODY_STATE_TRANSFORM, pose(at))
	server.body_set_space(body, into)
	return body


func new_body(at := ZERO, into := get_world_3d().space) -> RID:
	var shape := new_box()
	return fill(own(server.body_create()), at, into, shape)


func space_for(inside: String) -> RID:
	return get_world_3d().space if inside == "in_a_space" else RID()


func velocity_of(body: RID) -> Vector3:
	return server.body_get_state(body, server.BODY_STATE_LINEAR_VELOCITY)


func position_of(body: RID) -> Vector3:
	return server.body_get_state(body, server.BODY_STATE_TRANSFORM).origin


func test_shape_data() -> void:
	var triangle := PackedVector3Array([ZERO, X, Z])
	var mesh := {"faces": triangle, "backface_collision": true}
	var heights := PackedFloat32Array([0, 1, 2, 3, 4, 5])
	var rows: Array[Array] = [
		["world_boundary", server.SHAPE_WORLD_BOUNDARY, Plane(X, 2)],
		["separation_ray", server.SHAPE_SEPARATION_RAY, {"length": 2.0, "slide_on_slope": true}],
		["sphere", server.SHAPE_SPHERE, 0.25],
		["box", server.SHAPE_BOX, Vector3(1, 2, 3)],
		["capsule", server.SHAPE_CAPSULE, {"radius": 0.5, "height": 3.0}],
		["cylinder", server.SHAPE_CYLINDER, {"radius": 0.5, "height": 3.0}],
		["convex_polygon", server.SHAPE_CONVEX_POLYGON, PackedVector3Array([ZERO, X, Y, Z])],
		["concave_polygon", server.SHAPE_CONCAVE_POLYGON, mesh],
		["heightmap", server.SHAPE_HEIGHTMAP, {"width": 3, "depth": 2, "heights": heights}],
	]
	for row: Array in rows:
		var shape := own(server.call(row[0] + "_shape_create"))
		server.shape_set_data(shape, row[2])
		same("type of " + row[0], server.shape_get_type(shape), row[1])
		var data: Variant = server.shape_get_data(shape)
		if row[2] is Dictionary:
			for key: String in row[2]:
				same("%s of %s" % [key, row[0]], data.get(key), row[2][key])
		else:
			same("data of " + row[0], data, row[2])


func test_shape_margin() -> void:
	var shape := new_box()
	server.shape_set_margin(shape, 0.125)
	near("margin", server.shape_get_margin(shape), 0.125)


func test_shape_lists(object: String, inside: String) -> void:
	var shapes: Array[RID] = [new_box(1), new_box(2), new_box(3)]
	var rid := own(server.call(object + "_create"))
	var ask := func(method: String, ...values: Array) -> Variant:
		return server.callv(object + "_" + method, [rid] + values)
	ask.call("set_space", space_for(inside))
	for i: int in 3:
		ask.call("add_shape", shapes[i], pose(i * X), i == 1)
	same("count", ask.call("get_shape_count"), 3)
	var scaled := turned(Y, 1, Z).scaled_local(2 * Vector3.ONE)
	ask.call("set_shape_transform", 2, scaled)
	ask.call("remove_shape", 0)
	same("first", ask.call("get_shape", 0), shapes[1])
	near("transform", ask.call("get_shape_transform", 1), scaled)
	ask.call("set_shape", 0, shapes[0])
	same("replaced", ask.call("get_shape", 0), shapes[0])
	await ticks(1)
	ask.call("clear_shapes")
	same("count once cleared", ask.call("get_shape_count"), 0)
	same("space", ask.call("get_space"), space_for(inside))
	same("layer by default", ask.call("get_collision_layer"), 1)
	ask.call("set_collision_layer", 0x80000001)
	ask.call("set_collision_mask", 0xFFFFFFFF)
	ask.call("attach_object_instance_id", get_instance_id())
	same("layer", ask.call("get_collision_layer"), 0x80000001)
	same("mask", ask.call("get_collision_mask"), 0xFFFFFFFF)
	same("instance", ask.call("get_object_instance_id"), get_instance_id())


func test_a_replaced_shape_keeps_its_transform() -> void:
	var shape := new_box()
	var body := new_body()
	server.body_set_shape_transform(body, 0, pose(X))
	server.body_set_shape(body, 0, shape)
	near("transform", server.body_get_shape_transform(body, 0), pose(X))


func test_body_defaults() -> void:
	var body := own(server.body_create())
	same("mode", server.body_get_mode(body), server.BODY_MODE_RIGID)
	same("space", server.body_get_space(body), RID())
	near("mass", server.body_get_param(body, server.BODY_PARAM_MASS), 1)
	near("friction", server.body_get_param(body, server.BODY_PARAM_FRICTION), 1)
	near("bounce", server.body_get_param(body, server.BODY_PARAM_BOUNCE), 0)
	near("gravity scale", server.body_get_param(body, server.BODY_PARAM_GRAVITY_SCALE), 1)
	same("can sleep", server.body_get_state(body, server.BODY_STATE_CAN_SLEEP), true)
	check("no direct state", server.body_get_direct_state(body) == null)


func test_body_parameters(inside: String) -> void:
	var body := new_body(ZERO, space_for(inside))
	var values := {
		server.BODY_PARAM_BOUNCE: -0.25,
		server.BODY_PARAM_FRICTION: -0.75,
		server.BODY_PARAM_MASS: 3.0,
		server.BODY_PARAM_INERTIA: Vector3(1, 2, 4),
		server.BODY_PARAM_CENTER_OF_MASS: Vector3(0.5, 0, 0.25),
		server.BODY_PARAM_GRAVITY_SCALE: 1.5,
		server.BODY_PARAM_LINEAR_DAMP_MODE: server.BODY_DAMP_MODE_REPLACE,
		server.BODY_PARAM_ANGULAR_DAMP_MODE: server.BODY_DAMP_MODE_REPLACE,
		server.BODY_PARAM_LINEAR_DAMP: 2.5,
		server.BODY_PARAM_ANGULAR_DAMP: 3.5,
	}
	for parameter: int in values:
		server.body_set_param(body, parameter, values[parameter])
	for parameter: int in values:
		near("parameter %d" % parameter, server.body_get_param(body, parameter), values[parameter])


func test_body_states(inside: String) -> void:
	var body := new_body(ZERO, space_for(inside))
	var values := {
		server.BODY_STATE_TRANSFORM: turned(Vector3.ONE, 1, X),
		server.BODY_STATE_LINEAR_VELOCITY: Vector3(1, 2, 3),
		server.BODY_STATE_ANGULAR_VELOCITY: Vector3(4, 5, 6),
	}
	for state: int in values:
		server.body_set_state(body, state, values[state])
	for state: int in values:
		near("state %d" % state, server.body_get_state(body, state), values[state])
	server.body_set_axis_velocity(body, 7 * Y)
	near("axis velocity", velocity_of(body), Vector3(1, 7, 3))
	server.body_set_state(body, server.BODY_STATE_SLEEPING, true)
	same("sleeping", server.body_get_state(body, server.BODY_STATE_SLEEPING), true)
	server.body_set_state(body, server.BODY_STATE_CAN_SLEEP, false)
	same("can sleep", server.body_get_state(body, server.BODY_STATE_CAN_SLEEP), false)


func test_body_options(inside: String) -> void:
	var body := new_body(ZERO, space_for(inside))
	for mode: int in [0, 3, 1, 2]:
		server.body_set_mode(body, mode)
		same("mode", server.body_get_mode(body), mode)
	server.body_set_collision_priority(body, 2.5)
	server.body_set_enable_continuous_collision_detection(body, true)
	server.body_set_max_contacts_reported(body, 7)
	server.body_set_omit_force_integration(body, true)
	server.body_set_axis_lock(body, server.BODY_AXIS_ANGULAR_Y, true)
	server.body_set_constant_force(body, X)
	server.body_add_constant_central_force(body, Y)
	server.body_set_constant_torque(body, Z)
	server.body_add_constant_torque(body, Y)
	near("priority", server.body_get_collision_priority(body), 2.5)
	check("continuous", server.body_is_continuous_collision_detection_enabled(body))
	same("contacts", server.body_get_max_contacts_reported(body), 7)
	check("omitting", server.body_is_omitting_force_integration(body))
	check("locked", server.body_is_axis_locked(body, server.BODY_AXIS_ANGULAR_Y))
	check("another axis is free", not server.body_is_axis_locked(body, server.BODY_AXIS_LINEAR_Y))
	near("force", server.body_get_constant_force(body), X + Y)
	near("torque", server.body_get_constant_torque(body), Y + Z)


func test_a_static_transform_keeps_its_scale() -> void:
	var body := new_body()
	server.body_set_mode(body, server.BODY_MODE_STATIC)
	var at := turned(Y, 1, X).scaled_local(Vector3(1, 2, 3))
	server.body_set_state(body, server.BODY_STATE_TRANSFORM, at)
	near("transform", server.body_get_state(body, server.BODY_STATE_TRANSFORM), at)


func test_reset_mass_properties() -> void:
	var body := new_body()
	server.body_set_param(body, server.BODY_PARAM_INERTIA, Vector3(1, 2, 4))
	server.body_set_param(body, server.BODY_PARAM_CENTER_OF_MASS, X)
	server.body_reset_mass_properties(body)
	await ticks(1)
	var state := server.body_get_direct_state(body)
	near("centre", state.center_of_mass_local, ZERO)
	near("inverse inertia", state.inverse_inertia, 6 * Vector3.ONE, 1e-3)


func test_area_parameters(inside: String) -> void:
	var rid := own(server.area_create())
	server.area_set_space(rid, space_for(inside))
	var values := {
		server.AREA_PARAM_GRAVITY_OVERRIDE_MODE: server.AREA_SPACE_OVERRIDE_REPLACE,
		server.AREA_PARAM_GRAVITY: 3.5,
		server.AREA_PARAM_GRAVITY_VECTOR: Vector3(1, 2, 3),
		server.AREA_PARAM_GRAVITY_IS_POINT: true,
		server.AREA_PARAM_GRAVITY_POINT_UNIT_DISTANCE: 2.0,
		server.AREA_PARAM_LINEAR_DAMP_OVERRIDE_MODE: server.AREA_SPACE_OVERRIDE_COMBINE,
		server.AREA_PARAM_LINEAR_DAMP: 0.5,
		server.AREA_PARAM_ANGULAR_DAMP_OVERRIDE_MODE: server.AREA_SPACE_OVERRIDE_REPLACE_COMBINE,
		server.AREA_PARAM_ANGULAR_DAMP: 0.25,
	}
	for parameter: int in values:
		server.area_set_param(rid, parameter, values[parameter])
	for parameter: int in values:
		same("parameter %d" % parameter, server.area_get_param(rid, parameter), values[parameter])
	server.area_set_param(rid, server.AREA_PARAM_PRIORITY, 4)
	near("priority", server.area_get_param(rid, server.AREA_PARAM_PRIORITY), 4)
	server.area_set_transform(rid, turned(Y, 1, X))
	near("transform", server.area_get_transform(rid), turned(Y, 1, X))


func test_space_parameters() -> void:
	tolerate_complaints()
	var rid := new_space()
	check("active", server.space_is_active(rid))
	for parameter: int in server.SPACE_PARAM_SOLVER_ITERATIONS + 1:
		var value := 8.0 if parameter == server.SPACE_PARAM_SOLVER_ITERATIONS else 0.0625
		server.space_set_param(rid, parameter, value)
		near("parameter %d" % parameter, server.space_get_param(rid, parameter), value)


func test_joint_types_and_parameters() -> void:
	var a := new_body()
	var b := new_body(2 * X)
	var joint := own(server.joint_create())
	same("empty", server.joint_get_type(joint), server.JOINT_TYPE_MAX)
	server.joint_make_pin(joint, a, X, b, -X)
	same("pin", server.joint_get_type(joint), server.JOINT_TYPE_PIN)
	near("anchor A", server.pin_joint_get_local_a(joint), X)
	server.pin_joint_set_local_b(joint, Y)
	near("anchor B", server.pin_joint_get_local_b(joint), Y)
	server.joint_make_hinge(joint, a, pose(X), b, pose(-X))
	same("hinge", server.joint_get_type(joint), server.JOINT_TYPE_HINGE)
	for parameter: int in [1, 2, 6, 7]:
		server.hinge_joint_set_param(joint, parameter, 0.125 * parameter)
		near("hinge parameter", server.hinge_joint_get_param(joint, parameter), 0.125 * parameter)
	server.hinge_joint_set_flag(joint, server.HINGE_JOINT_FLAG_ENABLE_MOTOR, true)
	check("motor", server.hinge_joint_get_flag(joint, server.HINGE_JOINT_FLAG_ENABLE_MOTOR))
	check("no limit", not server.hinge_joint_get_flag(joint, server.HINGE_JOINT_FLAG_USE_LIMIT))
	server.joint_make_slider(joint, a, pose(X), b, pose(-X))
	same("slider", server.joint_get_type(joint), server.JOINT_TYPE_SLIDER)
	server.slider_joint_set_param(joint, server.SLIDER_JOINT_LINEAR_LIMIT_UPPER, 3)
	near("limit", server.slider_joint_get_param(joint, server.SLIDER_JOINT_LINEAR_LIMIT_UPPER), 3)
	server.joint_make_cone_twist(joint, a, pose(X), b, pose(-X))
	same("cone", server.joint_get_type(joint), server.JOINT_TYPE_CONE_TWIST)
	server.cone_twist_joint_set_param(joint, server.CONE_TWIST_JOINT_TWIST_SPAN, 0.5)
	near("span", server.cone_twist_joint_get_param(joint, server.CONE_TWIST_JOINT_TWIST_SPAN), 0.5)
	server.joint_disable_collisions_between_bodies(joint, true)
	check("collisions are off", server.joint_is_disabled_collisions_between_bodies(joint))
	server.joint_clear(joint)
	same("cleared", server.joint_get_type(joint), server.JOINT_TYPE_MAX)


func test_six_parameters(axis: int) -> void:
	var a := new_body()
	var joint := own(server.joint_create())
	server.joint_make_generic_6dof(joint, a, pose(X), RID(), pose(X))
	same("type", server.joint_get_type(joint), server.JOINT_TYPE_6DOF)
	# The limits, motors and springs, without what only tunes Godot Physics.
	for parameter: int in [0, 1, 5, 6, 7, 8, 9, 10, 11, 17, 18, 19, 20, 21]:
		var value := (parameter + 1) / 32.0
		server.generic_6dof_joint_set_param(joint, axis, parameter, value)
		var got := server.generic_6dof_joint_get_param(joint, axis, parameter)
		near("parameter %d" % parameter, got, value)
	for flag: int in server.G6DOF_JOINT_FLAG_MAX:
		for value: bool in [true, false]:
			server.generic_6dof_joint_set_flag(joint, axis, flag, value)
			same("flag %d" % flag, server.generic_6dof_joint_get_flag(joint, axis, flag), value)


func test_a_body_without_a_node() -> void:
	ground()
	var body := new_body(Y)
	await ticks(60)
	near("position", position_of(body), 0.5 * Y, SLOP)
	var hit := ray(5 * Y, ZERO)
	same("hit", [hit.get("rid"), hit.get("collider_id")], [body, 0])


func test_callbacks() -> void:
	var body := new_body()
	var calls: Array[String] = []
	var integrate := func(state: PhysicsDirectBodyState3D, word: String) -> void:
		calls.append(word)
		state.linear_velocity = X
	var sync := func(_state: PhysicsDirectBodyState3D) -> void: calls.append("sync")
	server.body_set_force_integration_callback(body, integrate, "integrate")
	server.body_set_state_sync_callback(body, sync)
	await ticks(2)
	same("calls", calls, ["integrate", "sync", "integrate", "sync"])
	near("velocity", velocity_of(body), X)
	var plain := func(_state: PhysicsDirectBodyState3D) -> void: calls.append("plain")
	server.body_set_force_integration_callback(body, plain)
	server.body_set_state_sync_callback(body, Callable())
	calls.clear()
	await ticks(1)
	same("calls without user data", calls, ["plain"])


func test_area_callback() -> void:
	var shape := new_box()
	var rid := own(server.area_create())
	var calls: Array[Array] = []
	server.area_add_shape(rid, shape)
	server.area_set_monitor_callback(rid, func(...values: Array) -> void: calls.append(values))
	server.area_set_space(rid, get_world_3d().space)
	var body := fill(server.body_create(), ZERO, get_world_3d().space, shape)
	server.body_attach_object_instance_id(body, get_instance_id())
	await ticks(2)
	server.free_rid(body)
	await ticks(2)
	var which := [body, get_instance_id(), 0, 0]
	same("calls", calls, [[server.AREA_BODY_ADDED] + which, [server.AREA_BODY_REMOVED] + which])


func test_a_kinematic_body_moves_at_the_next_step() -> void:
	var body := new_body()
	server.body_set_mode(body, server.BODY_MODE_KINEMATIC)
	server.body_set_state(body, server.BODY_STATE_TRANSFORM, pose(ZERO))
	await ticks(2)
	server.body_set_state(body, server.BODY_STATE_TRANSFORM, pose(X))
	near("position before it", position_of(body), ZERO)
	await ticks(1)
	near("position", position_of(body), X)
	near("velocity", velocity_of(body), X / DT, 0.01)


func test_a_shape_freed_while_in_use() -> void:
	var shape := server.sphere_shape_create()
	server.shape_set_data(shape, 2.0)
	var body := new_body()
	server.body_set_mode(body, server.BODY_MODE_STATIC)
	server.body_add_shape(body, shape)
	await ticks(1)
	server.free_rid(shape)
	await ticks(1)
	same("shapes", server.body_get_shape_count(body), 1)
	near("top", height_at(0, 0), 0.5, 1e-3)


func test_a_body_freed_before_its_joint() -> void:
	var shape := new_box()
	var a := fill(server.body_create(), ZERO, get_world_3d().space, shape)
	var b := new_body(-2 * Y)
	server.body_set_mode(a, server.BODY_MODE_STATIC)
	server.joint_make_pin(own(server.joint_create()), a, -Y, b, Y)
	await ticks(5)
	server.free_rid(a)
	await ticks(30)
	near("velocity", velocity_of(b), -G / 2 * Y, 0.01)


func test_a_joint_made_before_its_bodies_have_a_space() -> void:
	tolerate_complaints()
	var a := new_body(ZERO, RID())
	var b := new_body(-2 * Y, RID())
	server.body_set_mode(a, server.BODY_MODE_STATIC)
	server.joint_make_pin(own(server.joint_create()), a, -Y, b, Y)
	for body: RID in [a, b]:
		server.body_set_space(body, get_world_3d().space)
	await ticks(30)
	near("position", position_of(b), -2 * Y, 0.01)


func test_spaces_are_apart() -> void:
	ground()
	var other := new_space()
	var body := new_body(Y, other)
	await ticks(30)
	near("velocity", velocity_of(body), -G / 2 * Y, 1e-3)
	var query := PhysicsRayQueryParameters3D.create(9 * Y, -9 * Y)
	same("hit", server.space_get_direct_state(other).intersect_ray(query).get("rid"), body)
	near("height here", height_at(0, 0), 0, 1e-3)


func test_an_inactive_space_stands_still() -> void:
	var other := new_space()
	var body := new_body(ZERO, other)
	server.space_set_active(other, false)
	await ticks(10)
	check("inactive", not server.space_is_active(other))
	near("position", position_of(body), ZERO)
	server.space_set_active(other, true)
	await ticks(30)
	near("velocity", velocity_of(body), -G / 2 * Y, 1e-3)


func test_a_body_changes_space() -> void:
	var other := new_space()
	server.area_set_param(other, server.AREA_PARAM_GRAVITY_VECTOR, X)
	var body := new_body()
	await ticks(30)
	server.body_set_space(body, other)
	await ticks(30)
	near("velocity", velocity_of(body), G / 2 * (X - Y), 1e-3)
	same("height here", height_at(0, 0), -INF)


func test_a_shape_serves_two_spaces() -> void:
	var shape := Shapes.grid()
	var viewport := SubViewport.new()
	viewport.world_3d = World3D.new()
	add_child(viewport)
	fixed(shape, -Y).reparent(viewport)
	fixed(shape)
	var there := rigid(Shapes.sphere(), Y)
	there.reparent(viewport)
	var here := rigid(Shapes.sphere(), Y)
	await ticks(60)
	near("height there", there.position.y, -0.5, SLOP)
	viewport.free()
	here.sleeping = false
	await ticks(10)
	near("height here", here.position.y, 0.5, SLOP)


func test_process_info() -> void:
	ground()
	for i: int in 3:
		rigid(Shapes.sphere(), Vector3(2 * i, 0.49, 0))
	await ticks(5)
	same("active objects", server.get_process_info(server.INFO_ACTIVE_OBJECTS), 3)
	same("pairs", server.get_process_info(server.INFO_COLLISION_PAIRS), 3)


func test_a_bad_call_is_an_error_and_does_no_harm(call: String) -> void:
	var body := new_body()
	var joint := own(server.joint_create())
	expect_error()
	match call:
		"rid":
			server.body_set_mode(joint, server.BODY_MODE_STATIC)
		"shape_index":
			server.body_remove_shape(body, 1)
		"shape_data":
			server.shape_set_data(own(server.capsule_shape_create()), {"radius": 1.0})
		"mass":
			server.body_set_param(body, server.BODY_PARAM_MASS, -1.0)
		"joint_type":
			server.hinge_joint_set_param(joint, server.HINGE_JOINT_LIMIT_UPPER, 1)
		"same_body":
			server.joint_make_hinge(joint, body, pose(X), body, pose(Y))
		"freed":
			var gone := server.body_create()
			server.free_rid(gone)
			server.body_apply_central_impulse(gone, X)
	await ticks(30)
	near("velocity", velocity_of(body), -G / 2 * Y, 1e-3)

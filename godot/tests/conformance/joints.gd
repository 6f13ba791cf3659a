## The five joints. Hinge and 6DOF angles run clockwise: B turning by +a about the axis is at -a.
extends "res://case.gd"

const KINDS := {
	pin = "PinJoint3D",
	hinge = "HingeJoint3D",
	slider = "SliderJoint3D",
	cone = "ConeTwistJoint3D",
	six = "Generic6DOFJoint3D",
}


## `holder` is what body B is joined to: a static body, or the world with B as node A or node B.
func choices() -> Dictionary:
	return super().merged({kind = KINDS.keys(), holder = ["static", "only_a", "only_b"]})


func make(kind: String) -> Joint3D:
	return ClassDB.instantiate(KINDS[kind])


## Its mass is 6 kg and its inertia 1 kg m^2.
func cube(at: Variant = ZERO) -> RigidBody3D:
	return floating(Shapes.box(), at, 6)


func hold(kind: String, body: RigidBody3D, holder := "static", at: Variant = ZERO) -> Joint3D:
	if holder == "only_a":
		return join(make(kind), body, null, at)
	return join(make(kind), fixed(null) if holder == "static" else null, body, at)


## Where a steady torque leaves the body.
func turn_under(body: RigidBody3D, torque: Vector3) -> Vector3:
	body.angular_damp = 3
	body.constant_torque = torque
	await ticks(90)
	return turn_of(body.basis)


func shift_under(body: RigidBody3D, force: Vector3) -> Vector3:
	body.linear_damp = 3
	body.constant_force = force
	await ticks(90)
	return body.position


func test_holds_a_weight(kind: String, holder: String) -> void:
	var at := Vector3(3, 4, 5)
	var body := rigid(Shapes.box(), turned(Vector3.ONE, 1, at - Y), 5)
	hold(kind, body, holder, at)
	await ticks(60)
	near("pose", body.transform, turned(Vector3.ONE, 1, at - Y), 0.02)


func test_keeps_momentum(kind: String) -> void:
	var a := cube(-Y)
	var b := cube(Y)
	join(make(kind), a, b)
	a.linear_velocity = -2 * Y
	await ticks(30)
	near("A", a.linear_velocity, -Y, 0.02)
	near("B", b.linear_velocity, -Y, 0.02)


func test_excludes_collision(kind: String, on: bool) -> void:
	var a := cube()
	var b := cube(0.9 * Y)
	a.max_contacts_reported = 4
	var joint := make(kind)
	joint.exclude_nodes_from_collision = on
	join(joint, a, b)
	await ticks(2)
	same("they touch", a.get_contact_count() > 0, not on)


func test_collision_returns_when_the_joint_goes() -> void:
	var support := ground()
	var body := rigid(Shapes.box(), 0.4 * Y)
	var joint := join(make("six"), support, body)
	await ticks(10)
	near("height while joined", body.position.y, 0.4, 0.005)
	joint.free()
	await ticks(60)
	near("height", body.position.y, 0.5, SLOP)


func test_freeing_the_joint_wakes_and_drops(kind: String) -> void:
	var body := rigid(Shapes.box(), -Y)
	var joint := hold(kind, body)
	await ticks(70)
	check("asleep", body.sleeping)
	joint.free()
	await ticks(30)
	near("velocity", body.linear_velocity, -G / 2 * Y, 0.2)


func test_a_body_freed_under_it(kind: String, on: bool) -> void:
	var a := rigid(Shapes.box())
	var b := rigid(Shapes.box(), -2 * Y)
	join(make(kind), a, b, -Y)
	await ticks(10)
	(a if on else b).free()
	await ticks(20)
	near("the other's velocity", (b if on else a).linear_velocity, -G / 2 * Y, 0.01)


func test_a_whole_scene_leaves_and_enters_the_tree() -> void:
	var body := rigid(Shapes.box(), -Y)
	var joint := hold("hinge", body, "only_b")
	await ticks(5)
	remove_child(joint)
	remove_child(body)
	await ticks(2)
	add_child(body)
	add_child(joint)
	await ticks(30)
	near("position", body.position, -Y, 0.01)


func test_outlasts_a_freeze() -> void:
	var a := cube()
	var b := rigid(Shapes.box(), -2 * Y)
	join(make("pin"), a, b, -Y)
	a.freeze = true
	b.freeze = true
	await ticks(5)
	b.freeze = false
	await ticks(30)
	near("position", b.position, -2 * Y, 0.01)


func test_outlasts_a_change_of_shape_and_centre() -> void:
	var body := rigid(Shapes.box(), -Y)
	hold("six", body)
	await ticks(5)
	add_shape(body, Shapes.box(), -Y)
	body.mass = 3
	await ticks(30)
	near("position", body.position, -Y, 0.01)


func test_follows_an_animatable_body() -> void:
	var hand := animatable(Shapes.sphere(0.1))
	var body := cube(X)
	join(make("six"), hand, body, X)
	for i: int in 60:
		hand.transform = turned(Y, DT * (i + 1), DT * (i + 1) * Y)
		await ticks(1)
	near("pose in the hand", hand.transform.inverse() * body.transform, pose(X), 0.06)


func test_pendulum_period() -> void:
	var body := rigid(Shapes.sphere(0.05), (-Y).rotated(Z, 0.2))
	body.can_sleep = false
	hold("pin", body)
	await ticks(30)
	near("x after a quarter period", body.position.x, 0, 0.01)
	await ticks(90)
	near("x after a period of 2.01 s", body.position.x, sin(0.2), 0.01)
	near("length", body.position.length(), 1, 0.005)


func test_a_pin_turns_freely() -> void:
	var body := cube()
	hold("pin", body)
	body.angular_velocity = Vector3(1, 2, 3)
	await ticks(60)
	near("spin", body.angular_velocity, Vector3(1, 2, 3), 0.01)


func test_a_pin_anchor_moves() -> void:
	var body := cube()
	body.linear_damp = 5
	var rid := hold("pin", body).get_rid()
	await ticks(2)
	PhysicsServer3D.pin_joint_set_local_a(rid, 0.5 * X)
	await ticks(60)
	near("position", body.position, 0.5 * X, 0.01)


func test_a_chain_hangs() -> void:
	var last: PhysicsBody3D = fixed(null)
	for i: int in 10:
		var link := rigid(Shapes.capsule(0.05, 0.5), (-0.25 - 0.5 * i) * Y)
		join(make("pin"), last, link, -0.5 * i * Y)
		last = link
	await ticks(90)
	near("the last link", last.position, -4.75 * Y, 0.05)


func test_a_hinge_turns_about_its_z() -> void:
	var body := cube()
	hold("hinge", body, "static", turned(Y, PI / 2))
	body.angular_velocity = Vector3(8, 1, 1)
	await ticks(90)
	near("spin", body.angular_velocity, 8 * X, 0.05)


func test_hinge_limits(holder: String) -> void:
	var body := cube()
	var joint := hold("hinge", body, holder)
	joint.set("angular_limit/enable", true)
	joint.set("angular_limit/lower", -0.3)
	joint.set("angular_limit/upper", 0.9)
	near("anticlockwise", await turn_under(body, 5 * Z), 0.3 * Z, 0.03)
	near("clockwise", await turn_under(body, -5 * Z), -0.9 * Z, 0.03)
	joint.set("angular_limit/upper", 1.4)
	near("with a wider limit", await turn_under(body, -5 * Z), -1.4 * Z, 0.03)
	joint.set("angular_limit/enable", false)
	await turn_under(body, -5 * Z)
	between("spin with none", body.angular_velocity.z, -1.8, -1.5)


func test_hinge_limits_that_exclude_zero() -> void:
	var body := cube()
	var joint := hold("hinge", body)
	joint.set("angular_limit/enable", true)
	joint.set("angular_limit/lower", 0.5)
	joint.set("angular_limit/upper", 1.0)
	near("turn", await turn_under(body, 5 * Z), -0.5 * Z, 0.03)


func test_hinge_motor(holder: String) -> void:
	var body := cube()
	var joint := hold("hinge", body, holder)
	joint.set("motor/enable", true)
	joint.set("motor/target_velocity", 2.0)
	await ticks(20)
	near("spin", body.angular_velocity, -2 * Z, 0.01)
	joint.set("motor/target_velocity", -1.0)
	await ticks(20)
	near("spin in reverse", body.angular_velocity, Z, 0.01)


func test_hinge_max_impulse_is_for_a_tick() -> void:
	var body := cube()
	var joint := hold("hinge", body)
	joint.set("motor/enable", true)
	joint.set("motor/target_velocity", 20.0)
	joint.set("motor/max_impulse", 0.05)
	await ticks(30)
	near("spin", body.angular_velocity, -1.5 * Z, 0.03)


func test_a_motor_wakes_and_turns_both_bodies() -> void:
	var a := cube()
	var b := cube()
	var joint := join(make("hinge"), a, b)
	a.can_sleep = true
	b.can_sleep = true
	await ticks(60)
	joint.set("motor/enable", true)
	joint.set("motor/target_velocity", 2.0)
	await ticks(20)
	near("A", a.angular_velocity, Z, 0.01)
	near("B", b.angular_velocity, -Z, 0.01)


func test_slider_limits(holder: String) -> void:
	var body := cube()
	var joint := hold("slider", body, holder)
	joint.set("linear_limit/lower_distance", -0.3)
	joint.set("linear_limit/upper_distance", 0.9)
	near("forwards", await shift_under(body, Vector3(30, 10, 10)), 0.9 * X, 0.03)
	near("backwards", await shift_under(body, -30 * X), -0.3 * X, 0.03)
	near("turn", await turn_under(body, Vector3.ONE), ZERO, 0.03)


func test_a_slider_with_crossed_limits_is_free() -> void:
	var body := cube()
	var joint := hold("slider", body, "static", turned(Z, PI / 2))
	joint.set("linear_limit/lower_distance", 1.0)
	joint.set("linear_limit/upper_distance", -1.0)
	body.linear_velocity = 3 * Y
	await ticks(60)
	near("position", body.position, 3 * Y, 0.03)


func test_slider_twist_limits() -> void:
	var body := cube()
	var joint := hold("slider", body)
	# By default Godot Physics damps the twist to a standstill, and its limits not at all.
	tolerate_complaints()
	joint.set("angular_motion/damping", 0.0)
	joint.set("angular_limit/damping", 1.0)
	joint.set("angular_limit/lower_angle", -0.3)
	joint.set("angular_limit/upper_angle", 0.9)
	near("anticlockwise", await turn_under(body, 5 * X), 0.9 * X, 0.05)
	near("clockwise", await turn_under(body, -5 * X), -0.3 * X, 0.05)


func test_cone_spans(axis: int) -> void:
	var body := cube()
	var joint := hold("cone", body)
	joint.set("swing_span", 0.6)
	joint.set("twist_span", 0.3)
	var span := unit(axis) * (0.3 if axis == 0 else 0.6)
	near("one way", await turn_under(body, 5 * unit(axis)), span, 0.04)
	near("the other", await turn_under(body, -5 * unit(axis)), -span, 0.04)


func test_a_cone_is_round() -> void:
	var body := cube()
	hold("cone", body).set("swing_span", 0.6)
	between("swing", (await turn_under(body, Vector3(0, 3, 4))).length(), 0.48, 0.63)


func test_a_cone_with_no_spans_is_a_weld() -> void:
	var body := cube()
	var joint := hold("cone", body)
	joint.set("swing_span", 0.0)
	joint.set("twist_span", 0.0)
	near("turn", await turn_under(body, Vector3(3, 4, 5)), ZERO, 0.01)


func test_six_is_locked_by_default() -> void:
	var body := cube()
	hold("six", body, "static", turned(Vector3.ONE, 1, X))
	body.constant_force = Vector3(5, 6, 7)
	near("turn", await turn_under(body, Vector3(3, 4, 5)), ZERO, 0.02)
	near("position", body.position, ZERO, 0.02)


func test_six_linear_limits(axis: int, holder: String) -> void:
	var body := cube()
	var joint := hold("six", body, holder)
	set_axis(joint, "linear_limit", axis, {lower_distance = -0.3, upper_distance = 0.9})
	near("forwards", await shift_under(body, 30 * Vector3.ONE), 0.9 * unit(axis), 0.03)
	near("backwards", await shift_under(body, -30 * Vector3.ONE), -0.3 * unit(axis), 0.03)


func test_six_angular_limits(axis: int, holder: String) -> void:
	var body := cube()
	var joint := hold("six", body, holder)
	set_axis(joint, "angular_limit", axis, {lower_angle = -0.3, upper_angle = 0.9})
	near("anticlockwise", await turn_under(body, 5 * unit(axis)), 0.3 * unit(axis), 0.03)
	near("clockwise", await turn_under(body, -5 * unit(axis)), -0.9 * unit(axis), 0.03)


func test_six_free_axes(axis: int, on: bool) -> void:
	var body := cube()
	var joint := hold("six", body)
	if on:
		set_axis(joint, "linear_limit", axis, {lower_distance = 1.0, upper_distance = -1.0})
		set_axis(joint, "angular_limit", axis, {lower_angle = 1.0, upper_angle = -1.0})
	else:
		set_axis(joint, "linear_limit", axis, {enabled = false})
		set_axis(joint, "angular_limit", axis, {enabled = false})
	body.linear_velocity = unit(axis)
	body.angular_velocity = 8 * unit(axis)
	await ticks(60)
	near("position", body.position, unit(axis), 0.02)
	near("turn after more than a revolution", turn_of(body.basis), (8 - TAU) * unit(axis), 0.05)


func test_six_linear_motor(axis: int) -> void:
	var body := cube()
	var joint := hold("six", body)
	set_axis(joint, "linear_limit", axis, {enabled = false})
	var motor := {enabled = true, target_velocity = 2.0, force_limit = 12.0}
	set_axis(joint, "linear_motor", axis, motor)
	await ticks(30)
	near("velocity under the cap", body.linear_velocity, unit(axis), 0.02)
	await ticks(45)
	near("velocity", body.linear_velocity, 2 * unit(axis), 0.01)


func test_six_angular_motor(axis: int) -> void:
	var body := cube()
	var joint := hold("six", body)
	set_axis(joint, "angular_limit", axis, {enabled = false})
	var motor := {enabled = true, target_velocity = 2.0, force_limit = 2.0}
	set_axis(joint, "angular_motor", axis, motor)
	await ticks(30)
	near("spin under the cap", body.angular_velocity, -unit(axis), 0.02)
	await ticks(45)
	near("spin", body.angular_velocity, -2 * unit(axis), 0.01)


func test_six_linear_spring(axis: int) -> void:
	var body := cube()
	var joint := hold("six", body)
	set_axis(joint, "linear_limit", axis, {enabled = false})
	var spring := {enabled = true, stiffness = 600.0, damping = 100.0, equilibrium_point = 0.3}
	set_axis(joint, "linear_spring", axis, spring)
	near("at rest", await shift_under(body, ZERO), 0.3 * unit(axis), 0.005)
	near("under 60 N", await shift_under(body, 60 * unit(axis)), 0.4 * unit(axis), 0.005)


func test_six_angular_spring(axis: int) -> void:
	var body := cube()
	var joint := hold("six", body)
	set_axis(joint, "angular_limit", axis, {enabled = false})
	var spring := {enabled = true, stiffness = 100.0, damping = 15.0, equilibrium_point = 0.3}
	set_axis(joint, "angular_spring", axis, spring)
	near("at rest", await turn_under(body, ZERO), -0.3 * unit(axis), 0.005)
	near("under 10 N m", await turn_under(body, 10 * unit(axis)), -0.2 * unit(axis), 0.005)


func test_six_angular_equilibrium_is_euler_angles() -> void:
	var body := cube()
	var joint := hold("six", body)
	var angles := Vector3(0.4, -0.6, 0.8)
	for axis: int in 3:
		set_axis(joint, "angular_limit", axis, {enabled = false})
		var spring := {enabled = true, stiffness = 100.0, damping = 15.0}
		set_axis(joint, "angular_spring", axis, spring.merged({equilibrium_point = angles[axis]}))
	var want := turn_of(Basis.from_euler(-angles, EULER_ORDER_ZYX))
	near("turn", await turn_under(body, ZERO), want, 0.01)


func test_six_motor_overrides_the_spring() -> void:
	var body := cube()
	var joint := hold("six", body)
	set_axis(joint, "linear_limit", 0, {enabled = false})
	set_axis(joint, "linear_spring", 0, {enabled = true, stiffness = 600.0})
	set_axis(joint, "linear_motor", 0, {enabled = true, target_velocity = 1.0, force_limit = 60.0})
	await ticks(60)
	near("velocity", body.linear_velocity, X, 0.01)


func test_six_axes_are_those_of_body_a() -> void:
	var base := animatable(Shapes.sphere(0.1))
	var body := cube()
	var joint := join(make("six"), base, body)
	set_axis(joint, "linear_limit", 0, {lower_distance = 0.0, upper_distance = 1.0})
	for i: int in 30:
		base.transform = turned(Z, PI / 60 * (i + 1))
		await ticks(1)
	near("position", await shift_under(body, 30 * Y), Y, 0.03)


func test_a_joint_is_given_another_body(kind: String) -> void:
	var first := rigid(Shapes.sphere(0.1), -Y)
	var second := rigid(Shapes.sphere(0.1), -2 * Y)
	second.freeze = true
	first.collision_mask = 0
	first.collision_layer = 0
	var joint := hold(kind, first)
	await ticks(5)
	second.freeze = false
	joint.node_b = second.get_path()
	await ticks(30)
	near("the first body's velocity", first.linear_velocity, -G / 2 * Y, 0.01)
	near("the second body", second.position, -2 * Y, 0.01)


func test_a_static_holder_is_moved() -> void:
	var holder := fixed(null)
	var body := cube(-Y)
	body.linear_damp = 5
	join(make("six"), holder, body, -Y)
	await ticks(5)
	holder.position = X
	await ticks(90)
	near("position", body.position, X - Y, 0.01)


func test_the_static_body_may_be_node_b() -> void:
	var body := cube()
	var joint := join(make("hinge"), body, fixed(null))
	joint.set("motor/enable", true)
	joint.set("motor/target_velocity", 2.0)
	await ticks(20)
	near("spin", body.angular_velocity, 2 * Z, 0.01)


func test_two_hinges_on_one_door() -> void:
	var door := rigid(Shapes.box(1, 2, 0.05), 0.5 * X, 20)
	var frame := fixed(null)
	for y: float in [-0.8, 0.8]:
		join(make("hinge"), frame, door, turned(X, PI / 2, y * Y))
	door.angular_velocity = Y
	door.linear_velocity = -0.5 * Z
	await ticks(60)
	near("pose", door.transform, turned(Y, 1).translated_local(0.5 * X), 0.04)


func test_a_bridge_between_two_posts() -> void:
	var last: PhysicsBody3D = fixed(null)
	var corners: Array[Vector3] = []
	for i: int in 7:
		corners.append(Vector3(i - 3, 0.1 * (i - 3) * (i - 3), 0))
	var planks: Array[RigidBody3D] = []
	for i: int in 6:
		planks.append(rigid(Shapes.box(0.9, 0.1, 1), (corners[i] + corners[i + 1]) / 2, 5))
		join(make("hinge"), last, planks[i], corners[i])
		last = planks[i]
	join(make("hinge"), last, fixed(null), corners[6])
	await ticks(120)
	for i: int in 6:
		near("a plank", planks[i].position, (corners[i] + corners[i + 1]) / 2, 0.06)


func test_a_cart_on_motor_hinges() -> void:
	ground()
	var cart := rigid(Shapes.box(2, 0.2, 1), 0.4 * Y, 20)
	for i: int in 4:
		var at := Vector3(0.8 if i % 2 else -0.8, 0.4, 0.8 if i < 2 else -0.8)
		var wheel := rigid(null, at, 4)
		add_shape(wheel, Shapes.cylinder(0.4, 0.2), turned(X, PI / 2))
		var joint := join(make("hinge"), cart, wheel, at)
		joint.set("motor/enable", true)
		joint.set("motor/target_velocity", 5.0)
	await ticks(120)
	near("velocity", cart.linear_velocity, 2 * X, 0.1)

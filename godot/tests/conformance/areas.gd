## Area3D: what it sees, what it signals, and how it overrides gravity and damping.
extends "res://case.gd"

const BODY_SIGNALS: Array[String] = [
	"body_entered", "body_exited", "body_shape_entered", "body_shape_exited"
]
const AREA_SIGNALS: Array[String] = [
	"area_entered", "area_exited", "area_shape_entered", "area_shape_exited"
]
const MODES := {
	disabled = Area3D.SPACE_OVERRIDE_DISABLED,
	combine = Area3D.SPACE_OVERRIDE_COMBINE,
	combine_replace = Area3D.SPACE_OVERRIDE_COMBINE_REPLACE,
	replace = Area3D.SPACE_OVERRIDE_REPLACE,
	replace_combine = Area3D.SPACE_OVERRIDE_REPLACE_COMBINE,
}


func choices() -> Dictionary:
	var more := {
		mode = MODES.keys(),
		visitor = ["static", "animatable", "character", "rigid", "frozen", "asleep"],
		exit = ["freed", "removed", "disabled", "layer", "mask", "monitoring", "area_moved"],
	}
	return super().merged(more)


func names(events: Array[Array]) -> Array:
	return events.map(func(event: Array) -> String: return event[0])


func field(gravity: Vector3, mode := Area3D.SPACE_OVERRIDE_REPLACE, priority := 0) -> Area3D:
	var made := area(Shapes.box(40, 40, 40))
	made.priority = priority
	made.gravity_space_override = mode
	made.gravity = gravity.length()
	made.gravity_direction = gravity.normalized()
	return made


func acceleration(body: RigidBody3D) -> Vector3:
	await ticks(3)
	var before := body.linear_velocity
	await ticks(1)
	return (body.linear_velocity - before) / DT


func test_a_body_passes_through() -> void:
	var sensor := area(Shapes.box())
	var events := record(sensor, BODY_SIGNALS)
	var body := floating(Shapes.sphere(), -2.05 * X)
	body.linear_velocity = 6 * X
	await ticks(10)
	same("signals before it touches", events, [])
	await ticks(2)
	var shapes := [body.get_rid(), body, 0, 0]
	same("on entering", events, [["body_entered", body], ["body_shape_entered"] + shapes])
	same("overlapping", sensor.get_overlapping_bodies(), [body])
	check("overlaps_body", sensor.overlaps_body(body))
	events.clear()
	await ticks(18)
	same("signals while it is inside", events, [])
	await ticks(3)
	same("on leaving", events, [["body_exited", body], ["body_shape_exited"] + shapes])
	check("empty", not sensor.has_overlapping_bodies())
	near("velocity", body.linear_velocity, 6 * X)


func test_sees(visitor: String) -> void:
	var sensor := area(Shapes.box(4, 4, 4))
	var body: PhysicsBody3D
	match visitor:
		"static":
			body = fixed(Shapes.box())
		"animatable":
			body = animatable(Shapes.box())
		"character":
			body = character(Shapes.box())
		_:
			body = floating(Shapes.box())
			body.set("freeze", visitor == "frozen")
			body.set("can_sleep", true)
			body.set("sleeping", visitor == "asleep")
	var events := record(sensor, ["body_entered", "body_exited"])
	await ticks(1)
	same("overlapping after one step", sensor.get_overlapping_bodies(), [body])
	await ticks(60)
	same("signals", events, [["body_entered", body]])
	body.position = 10 * X
	await ticks(3)
	same("signals once it is moved", names(events), ["body_entered", "body_exited"])


func test_sees_ground(surface: String) -> void:
	var support := ground(surface)
	var sensor := area(Shapes.sphere(), 0.6 * Y)
	var events := record(sensor, BODY_SIGNALS)
	await ticks(2)
	same("signals above it", events, [])
	for i: int in 20:
		sensor.position = Vector3(0.2 * i, 0.4, 0)
		await ticks(1)
	same("overlapping", sensor.get_overlapping_bodies(), [support])
	same("signals", names(events), ["body_entered", "body_shape_entered"])


func test_is_exact(solid: String) -> void:
	var sensor := area(Shapes.solid(solid))
	var reach := Shapes.solid_radius(solid) + 0.1
	var inside := floating(Shapes.sphere(0.1), (reach - 0.03) * X)
	floating(Shapes.sphere(0.1), (reach + 0.03) * Z)
	floating(Shapes.sphere(0.1), -0.59 * Vector3.ONE)
	await ticks(2)
	same("overlapping", sensor.get_overlapping_bodies(), [inside])


func test_a_concave_area_is_hollow() -> void:
	var sensor := area(Shapes.concave_cube())
	floating(Shapes.sphere(0.1))
	var crossing := floating(Shapes.sphere(0.1), 0.55 * X)
	await ticks(2)
	same("overlapping", sensor.get_overlapping_bodies(), [crossing])


func test_a_world_boundary_as_a_kill_plane() -> void:
	var sensor := area(WorldBoundaryShape3D.new(), -2 * Y)
	var body := rigid(Shapes.sphere(), 50 * X)
	var events := record(sensor, ["body_entered", "body_exited"])
	await ticks(90)
	same("signals", events, [["body_entered", body]])


func test_scale() -> void:
	var sensor := area(Shapes.box())
	var body := floating(Shapes.sphere(0.1), 1.5 * X)
	await ticks(2)
	sensor.scale = Vector3(4, 1, 1)
	await ticks(2)
	same("overlapping", sensor.get_overlapping_bodies(), [body])


func test_exits(exit: String) -> void:
	var sensor := area(Shapes.box())
	var body := floating(Shapes.sphere())
	await ticks(2)
	var events := record(sensor, BODY_SIGNALS)
	match exit:
		"freed":
			body.free()
		"removed":
			remove_child(body)
		"disabled":
			shape_of(body).disabled = true
		"layer":
			body.collision_layer = 2
		"mask":
			sensor.collision_mask = 2
		"monitoring":
			sensor.monitoring = false
		"area_moved":
			sensor.position = 5 * X
	await ticks(3)
	same("exits", names(events).count("body_exited"), 1)
	if exit == "freed":
		return
	same("shape exits", names(events).count("body_shape_exited"), 1)
	events.clear()
	if exit == "removed":
		add_child(body)
	shape_of(body).disabled = false
	body.collision_layer = 1
	sensor.collision_mask = 1
	sensor.monitoring = true
	sensor.position = ZERO
	await ticks(3)
	same("signals when that is undone", names(events), ["body_entered", "body_shape_entered"])


func test_leaves_and_enters_the_tree() -> void:
	var sensor := area(Shapes.box())
	var body := floating(Shapes.sphere())
	await ticks(2)
	var events := record(sensor, ["body_entered", "body_exited"])
	remove_child(sensor)
	add_child(sensor)
	await ticks(3)
	same("signals", events, [["body_exited", body], ["body_entered", body]])


func test_a_pickup_frees_itself() -> void:
	var pickup := area(Shapes.box())
	var watcher := area(Shapes.box())
	pickup.body_entered.connect(func(_body: Node3D) -> void: pickup.queue_free())
	var body := floating(Shapes.sphere())
	await ticks(4)
	check("it is gone", not is_instance_valid(pickup))
	same("areas", watcher.get_overlapping_areas(), [])
	same("bodies", watcher.get_overlapping_bodies(), [body])


func test_a_handler_moves_the_body() -> void:
	var portal := area(Shapes.box())
	portal.body_entered.connect(func(other: Node3D) -> void: other.position = 10 * X)
	var events := record(portal, ["body_entered", "body_exited"])
	var body := character(Shapes.sphere())
	await ticks(5)
	same("signals", events, [["body_entered", body], ["body_exited", body]])


func test_shape_indices() -> void:
	var sensor := area(Shapes.box(), ZERO)
	add_shape(sensor, Shapes.box(), 3 * X)
	var body := floating(Shapes.sphere(0.2), 3 * X + 5 * Y)
	add_shape(body, Shapes.sphere(0.2), 5 * Y)
	add_shape(body, Shapes.sphere(0.2), -5 * Y)
	var events := record(sensor, BODY_SIGNALS)
	await ticks(2)
	same("entry", events.back(), ["body_shape_entered", body.get_rid(), body, 2, 1])


func test_two_shapes_make_one_entry() -> void:
	var sensor := area(Shapes.box())
	add_shape(sensor, Shapes.box(), X)
	var events := record(sensor, BODY_SIGNALS)
	floating(Shapes.sphere(0.3), -X).linear_velocity = 3 * X
	await ticks(70)
	var entries := ["body_entered", "body_shape_entered", "body_shape_entered"]
	var exits := ["body_shape_exited", "body_exited", "body_shape_exited"]
	same("signals", names(events), entries + exits)


func test_a_shape_removed_while_inside() -> void:
	var sensor := area(Shapes.box(4, 4, 4))
	var body := floating(Shapes.sphere(0.2))
	add_shape(body, Shapes.sphere(0.2), X)
	await ticks(2)
	shape_of(body, 0).free()
	await ticks(3)
	same("overlapping", sensor.get_overlapping_bodies(), [body])
	body.position = 10 * X
	await ticks(3)
	same("overlapping once it is moved", sensor.get_overlapping_bodies(), [])


func test_resizing_a_shape_inside_is_no_exit() -> void:
	var sensor := area(Shapes.box(4, 4, 4))
	var shape := Shapes.capsule(0.3, 2)
	character(shape)
	await ticks(2)
	var events := record(sensor, ["body_entered", "body_exited"])
	shape.height = 1
	await ticks(3)
	same("signals", events, [])


func test_freezing_inside_is_no_exit() -> void:
	var sensor := area(Shapes.box(4, 4, 4))
	var body := floating(Shapes.box())
	await ticks(2)
	var events := record(sensor, ["body_entered", "body_exited"])
	for frozen: bool in [true, false]:
		body.freeze = frozen
		await ticks(3)
	same("signals", events, [])


func test_only_the_mask_of_the_area_counts() -> void:
	var sensor := area(Shapes.box(9, 9, 9))
	sensor.collision_mask = 2
	var seen := floating(Shapes.sphere(), X)
	seen.collision_layer = 2
	seen.collision_mask = 0
	floating(Shapes.sphere(), -X)
	await ticks(2)
	same("overlapping", sensor.get_overlapping_bodies(), [seen])


func test_areas_see_each_other() -> void:
	var a := area(Shapes.box())
	var b := area(Shapes.sphere(), 5 * X)
	add_shape(b, Shapes.sphere(), -2 * X)
	var events := record(a, AREA_SIGNALS)
	await ticks(2)
	b.position = 2.5 * X
	await ticks(2)
	var shapes := [b.get_rid(), b, 1, 0]
	same("on entering", events, [["area_entered", b], ["area_shape_entered"] + shapes])
	same("the other's list", b.get_overlapping_areas(), [a])
	check("overlaps_area", a.overlaps_area(b) and a.has_overlapping_areas())
	events.clear()
	b.position = 5 * X
	await ticks(2)
	same("on leaving", events, [["area_exited", b], ["area_shape_exited"] + shapes])


func test_monitorable() -> void:
	var a := area(Shapes.box())
	var b := area(Shapes.box())
	b.monitorable = false
	await ticks(2)
	same("seen", a.get_overlapping_areas(), [])
	same("seen by the hidden one", b.get_overlapping_areas(), [a])
	b.monitorable = true
	b.monitoring = false
	await ticks(2)
	same("seen once monitorable", a.get_overlapping_areas(), [b])
	b.monitorable = false
	await ticks(2)
	same("seen once hidden again", a.get_overlapping_areas(), [])


func test_a_hidden_area_sees_static_bodies() -> void:
	var sensor := area(Shapes.box())
	sensor.monitorable = false
	var body := fixed(Shapes.box())
	await ticks(2)
	same("overlapping", sensor.get_overlapping_bodies(), [body])


func test_a_hitbox_on_a_moving_body() -> void:
	var target := area(Shapes.box())
	var body := floating(Shapes.sphere(0.1), -3 * X)
	var hitbox := area(Shapes.sphere(), -3 * X)
	hitbox.reparent(body)
	var events := record(target, ["area_entered", "area_exited"])
	body.linear_velocity = 10 * X
	await ticks(40)
	same("signals", events, [["area_entered", hitbox], ["area_exited", hitbox]])


func test_many_bodies() -> void:
	var sensor := area(Shapes.box(400, 4, 4))
	var shape := Shapes.sphere(0.2)
	for i: int in 300:
		floating(shape, (i - 150) * X)
	await ticks(2)
	same("overlapping", sensor.get_overlapping_bodies().size(), 300)


## The area under test lies between a higher one that combines and a lower one that combines.
func test_gravity(mode: String) -> void:
	field(Z, Area3D.SPACE_OVERRIDE_COMBINE, 1)
	field(2 * X, MODES[mode], 2)
	field(3 * Y, Area3D.SPACE_OVERRIDE_COMBINE, 3)
	var below := Z - G * Y
	var want: Vector3 = {
		disabled = 3 * Y + below,
		combine = 3 * Y + 2 * X + below,
		combine_replace = 3 * Y + 2 * X,
		replace = 2 * X,
		replace_combine = 2 * X + below,
	}[mode]
	var body := rigid(Shapes.sphere())
	near("acceleration", await acceleration(body), want, 1e-3)
	near("get_gravity", body.get_gravity(), want)


func test_damping(mode: String) -> void:
	for i: int in 3:
		var made := area(Shapes.box(40, 40, 40))
		made.priority = i
		made.linear_damp_space_override = MODES[mode] if i == 1 else Area3D.SPACE_OVERRIDE_COMBINE
		made.angular_damp_space_override = made.linear_damp_space_override
		made.linear_damp = 1 << i
		made.angular_damp = 1 << i
	var want: float = {
		disabled = 5.1, combine = 7.1, combine_replace = 6.0, replace = 2.0, replace_combine = 3.1
	}[mode]
	var body := floating(Shapes.sphere())
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_COMBINE
	body.linear_damp = 0.5
	body.angular_damp_mode = RigidBody3D.DAMP_MODE_COMBINE
	var exempt := floating(Shapes.sphere(), 5 * Z)
	await ticks(3)
	body.linear_velocity = X
	body.angular_velocity = X
	await ticks(1)
	near("speed", body.linear_velocity.x, 1 - (want + 0.5) * DT)
	near("spin", body.angular_velocity.x, 1 - want * DT)
	near("total", state_of(body).total_linear_damp, want + 0.5)
	near("total of a body that replaces it", state_of(exempt).total_linear_damp, 0)


func test_point_gravity(on: bool) -> void:
	var well := field(8 * X)
	well.transform = turned(Y, PI / 2, Y)
	well.gravity_point = true
	well.gravity_point_center = Z
	well.gravity_point_unit_distance = 2 if on else 0
	var body := rigid(Shapes.sphere(), Y + 5 * X)
	near("acceleration", await acceleration(body), (-2 if on else -8) * X, 0.02)


func test_gravity_is_scaled_and_does_not_turn_with_the_area() -> void:
	field(2 * X).rotation.y = 1
	var body := rigid(Shapes.sphere())
	body.gravity_scale = 3
	near("acceleration", await acceleration(body), 6 * X, 1e-3)


func test_gravity_follows_changes() -> void:
	var low := field(X, Area3D.SPACE_OVERRIDE_REPLACE, 1)
	var high := field(Z, Area3D.SPACE_OVERRIDE_REPLACE, 2)
	var body := rigid(Shapes.sphere())
	body.can_sleep = false
	near("at first", await acceleration(body), Z, 1e-3)
	high.gravity = 4
	near("with more gravity", await acceleration(body), 4 * Z, 1e-3)
	high.free()
	near("with that area freed", await acceleration(body), X, 1e-3)
	low.position = 100 * X
	near("with the other moved away", await acceleration(body), -G * Y, 1e-3)


func test_priority_changed_live() -> void:
	var low := field(X, Area3D.SPACE_OVERRIDE_REPLACE, 1)
	field(Z, Area3D.SPACE_OVERRIDE_REPLACE, 2)
	var body := rigid(Shapes.sphere())
	await ticks(3)
	low.priority = 3
	near("acceleration", await acceleration(body), X, 1e-3)


func test_gravity_needs_the_mask() -> void:
	field(X)
	var body := rigid(Shapes.sphere())
	body.collision_layer = 2
	near("acceleration", await acceleration(body), -G * Y, 1e-3)


func test_gravity_needs_no_monitoring() -> void:
	field(X).monitoring = false
	near("acceleration", await acceleration(rigid(Shapes.sphere())), X, 1e-3)


func test_two_shapes_give_gravity_once() -> void:
	add_shape(field(X, Area3D.SPACE_OVERRIDE_COMBINE), Shapes.box(9, 9, 9))
	near("acceleration", await acceleration(rigid(Shapes.sphere())), X - G * Y, 1e-3)


func test_a_character_is_told_the_gravity() -> void:
	var body := character(Shapes.capsule())
	await ticks(2)
	near("by default", body.get_gravity(), -G * Y)
	field(3 * X)
	await walk(body, X, 3)
	near("in an area", body.get_gravity(), 3 * X)

## The base of every test script: checks, time, and the bodies that most tests need.
## A test starts and resumes inside a physics frame, where every query is allowed.
extends Node3D

const Shapes := preload("res://shapes.gd")
const Verdict := preload("res://verdict.gd")

const DT := 1.0 / 60
const G := 9.8
const ZERO := Vector3.ZERO
const X := Vector3.RIGHT
const Y := Vector3.UP
const Z := Vector3.BACK
## How far a body at rest may sink: Jolt Physics allows 2 cm.
const SLOP := 0.025

var verdict := Verdict.new()
var finished := false
var _rids: Array[RID] = []


## The values that a test's parameter takes, by the parameter's name.
func choices() -> Dictionary:
	return {solid = Shapes.SOLIDS, surface = Shapes.SURFACES, axis = [0, 1, 2], on = [false, true]}


func run(method: String, arguments: Array) -> void:
	await callv(method, arguments)
	finished = true


## Lets the engine take that many steps, and report them to the nodes.
func ticks(count: int) -> void:
	for i: int in count:
		await get_tree().physics_frame


func check(what: String, holds: bool) -> bool:
	return _judge(holds, "not so: " + what)


func same(what: String, got: Variant, want: Variant) -> bool:
	var equal: bool = typeof(got) == typeof(want) and got == want
	return _judge(equal, "%s %s against %s" % [what, got, want])


## For numbers, vectors, bases and transforms. A NaN is near nothing.
func near(what: String, got: Variant, want: Variant, tolerance := 1e-4) -> bool:
	var close := _distance(got, want) <= tolerance
	return _judge(close, "%s %s against %s within %s" % [what, got, want, tolerance])


func between(what: String, got: float, lower: float, upper: float) -> bool:
	var inside := got >= lower and got <= upper
	return _judge(inside, "%s %s against %s to %s" % [what, got, lower, upper])


func expect_error(containing := "") -> void:
	verdict.expected[Logger.ERROR_TYPE_ERROR] = containing


func expect_warning(containing := "") -> void:
	verdict.expected[Logger.ERROR_TYPE_WARNING] = containing


## For input that an engine may take in silence or complain of.
func tolerate_complaints() -> void:
	verdict.tolerant = true


## Frees a server object when the test ends, the newest first.
func own(rid: RID) -> RID:
	_rids.push_front(rid)
	return rid


func free_rids() -> void:
	for rid: RID in _rids:
		PhysicsServer3D.free_rid(rid)


## With physics on a separate thread, setters are queued and queries overtake them. Any getter
## empties the queue.
func flush() -> void:
	PhysicsServer3D.space_is_active(get_world_3d().space)


func space() -> PhysicsDirectSpaceState3D:
	flush()
	return get_world_3d().direct_space_state


func state_of(body: PhysicsBody3D) -> PhysicsDirectBodyState3D:
	flush()
	return PhysicsServer3D.body_get_direct_state(body.get_rid())


## `at` is a Vector3 or a Transform3D, here and below.
func pose(at: Variant) -> Transform3D:
	return at if at is Transform3D else Transform3D(Basis.IDENTITY, at)


func turned(about: Vector3, angle: float, at := ZERO) -> Transform3D:
	return Transform3D(Basis(about.normalized(), angle), at)


func add_shape(object: CollisionObject3D, shape: Shape3D, at: Variant = ZERO) -> CollisionShape3D:
	var node := CollisionShape3D.new()
	node.shape = shape
	node.transform = pose(at)
	object.add_child(node)
	return node


func shape_of(object: CollisionObject3D, index := 0) -> CollisionShape3D:
	return object.get_child(index)


func place(object: CollisionObject3D, shape: Shape3D, at: Variant) -> CollisionObject3D:
	if shape != null:
		add_shape(object, shape)
	object.transform = pose(at)
	add_child(object)
	return object


func fixed(shape: Shape3D, at: Variant = ZERO) -> StaticBody3D:
	return place(StaticBody3D.new(), shape, at)


## Level ground, 20 m square, whose top is at y = 0.
func ground(surface := "box") -> StaticBody3D:
	var body := fixed(null)
	add_shape(body, Shapes.surface(surface), Y * -Shapes.surface_top(surface))
	return body


## A body with no damping, so that mechanics gives its motion.
func rigid(shape: Shape3D, at: Variant = ZERO, mass := 1.0) -> RigidBody3D:
	return place(undamped(RigidBody3D.new(), mass), shape, at)


func undamped(body: RigidBody3D, mass := 1.0) -> RigidBody3D:
	body.mass = mass
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	body.angular_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	return body


## The same without weight or sleep.
func floating(shape: Shape3D, at: Variant = ZERO, mass := 1.0) -> RigidBody3D:
	var body := rigid(shape, at, mass)
	body.gravity_scale = 0
	body.can_sleep = false
	return body


func animatable(shape: Shape3D, at: Variant = ZERO) -> AnimatableBody3D:
	return place(AnimatableBody3D.new(), shape, at)


func area(shape: Shape3D, at: Variant = ZERO) -> Area3D:
	return place(Area3D.new(), shape, at)


func character(shape: Shape3D, at: Variant = ZERO) -> CharacterBody3D:
	var body: CharacterBody3D = place(CharacterBody3D.new(), shape, at)
	flush()
	return body


## Walks as a game's script does: a level velocity, gravity when off the floor, move_and_slide.
## Returns the number of ticks that ended off the floor.
func walk(body: CharacterBody3D, level: Vector3, count: int) -> int:
	var airborne := 0
	flush()
	for i: int in count:
		body.velocity = level + Y * (body.velocity.y - (0.0 if body.is_on_floor() else G * DT))
		body.move_and_slide()
		airborne += int(not body.is_on_floor())
		await ticks(1)
	return airborne


## Either body may be null. Set the joint's properties before or after.
func join(joint: Joint3D, a: PhysicsBody3D, b: PhysicsBody3D, at: Variant = ZERO) -> Joint3D:
	joint.transform = pose(at)
	if a != null:
		joint.node_a = a.get_path()
	if b != null:
		joint.node_b = b.get_path()
	add_child(joint)
	return joint


## Sets a Generic6DOFJoint3D's properties for one axis, such as `linear_limit` and {enabled = true}.
func set_axis(joint: Joint3D, group: String, axis: int, values: Dictionary) -> void:
	for key: String in values:
		var property := "%s_%s/%s" % [group, "xyz"[axis], key]
		assert(property in joint, property)
		joint.set(property, values[key])


func unit(axis: int) -> Vector3:
	return Basis.IDENTITY[axis]


func material(friction: float, bounce := 0.0) -> PhysicsMaterial:
	var made := PhysicsMaterial.new()
	made.friction = friction
	made.bounce = bounce
	return made


func ray(from: Vector3, to: Vector3) -> Dictionary:
	return space().intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


## The height of the first thing below a point, or -INF.
func height_at(x: float, z: float) -> float:
	var hit := ray(Vector3(x, 20, z), Vector3(x, -20, z))
	return hit.position.y if hit else -INF


## The rotation vector of a basis. Unlike Quaternion.get_angle, it is precise for small angles.
func turn_of(rotated: Basis) -> Vector3:
	var q := rotated.get_rotation_quaternion()
	var sine := Vector3(q.x, q.y, q.z) * (-1.0 if q.w < 0 else 1.0)
	return sine.normalized() * 2 * atan2(sine.length(), absf(q.w))


## Returns a list that grows by [signal, arguments...] whenever one of the signals is emitted.
func record(object: Object, signals: Array[String]) -> Array[Array]:
	var events: Array[Array] = []
	for event: String in signals:
		object.connect(event, _append_event.bind(events, event))
	return events


## A method, not a lambda: Godot crashes at exit if a singleton still holds one of those.
func _append_event(...values: Array) -> void:
	var event: String = values.pop_back()
	var events: Array[Array] = values.pop_back()
	events.append([event] + values)


func _judge(holds: bool, fault: String) -> bool:
	verdict.checks += 1
	if not holds:
		verdict.faults.append(fault)
	return holds


func _distance(a: Variant, b: Variant) -> float:
	if a is Transform3D and b is Transform3D:
		return _distance(a.basis, b.basis) + _distance(a.origin, b.origin)
	if a is Basis and b is Basis:
		return _distance(a.x, b.x) + _distance(a.y, b.y) + _distance(a.z, b.z)
	if a is Vector3 and b is Vector3:
		return (a - b).length()
	if (a is float or a is int) and (b is float or b is int):
		return absf(a - b)
	return NAN

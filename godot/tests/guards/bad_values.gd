## Bad values from a script give an error and change nothing, and what is unsupported does no harm.
## The built-in engines promise neither, so these run on Sinew only.
extends "res://case.gd"


func choices() -> Dictionary:
	return {
		setter = ["velocity", "spin", "impulse", "force", "constant", "pose", "mass", "gravity"],
		value = ["nan", "inf"],
		data = ["sphere", "box", "capsule", "convex_polygon", "concave_polygon", "heightmap"],
	}


func number(value: String) -> float:
	return NAN if value == "nan" else INF


func test_on_a_body(setter: String, value: String) -> void:
	ground()
	var body := rigid(Shapes.box(), Y)
	var rid := body.get_rid()
	var bad := Vector3(number(value), 0, 0)
	await ticks(1)
	expect_error()
	match setter:
		"velocity":
			PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY, bad)
		"spin":
			state_of(body).angular_velocity = bad
		"impulse":
			body.apply_impulse(X, bad)
		"force":
			body.apply_central_force(bad)
		"constant":
			body.constant_torque = bad
		"pose":
			PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM, pose(bad))
		"mass":
			PhysicsServer3D.body_set_param(rid, PhysicsServer3D.BODY_PARAM_MASS, bad.x)
		"gravity":
			body.gravity_scale = bad.x
	await ticks(50)
	near("pose", body.transform, pose(0.5 * Y), SLOP)


func test_in_a_shape(data: String) -> void:
	var bad: Variant = {
		sphere = NAN,
		box = Vector3(1, INF, 1),
		capsule = {"radius": NAN, "height": 1.0},
		convex_polygon = PackedVector3Array([ZERO, X, Y, NAN * Z]),
		concave_polygon = {"faces": PackedVector3Array([ZERO, X]), "backface_collision": false},
		heightmap = {"width": 3, "depth": 3, "heights": PackedFloat32Array([0, 0])},
	}[data]
	var shape := own(PhysicsServer3D.call(data + "_shape_create"))
	expect_error()
	PhysicsServer3D.shape_set_data(shape, bad)
	PhysicsServer3D.body_add_shape(ground().get_rid(), shape, pose(Y))
	var body := rigid(Shapes.sphere(), 2 * Y)
	await ticks(70)
	near("position", body.position, 0.5 * Y, SLOP)


func test_in_a_query(value: String) -> void:
	ground()
	var body := character(Shapes.sphere(), Y)
	var bad := Vector3(0, -number(value), 0)
	await ticks(1)
	expect_error()
	same("ray", ray(5 * X + Y, bad), {})
	check("no collision", not body.test_move(body.transform, bad))
	near("height afterwards", height_at(5, 0), 0, 1e-3)


func test_in_a_joint() -> void:
	var body := rigid(Shapes.box(), X)
	var joint := join(Generic6DOFJoint3D.new(), null, body)
	await ticks(1)
	expect_error()
	set_axis(joint, "angular_limit", 2, {upper_angle = NAN})
	await ticks(30)
	near("position", body.position, X, 0.01)


func test_a_name_that_the_singleton_does_not_know() -> void:
	var body := rigid(Shapes.box(), -Y)
	var joint := join(PinJoint3D.new(), null, body)
	expect_error("no_such_name")
	Engine.get_singleton("SinewServer").call("joint_set", joint.get_rid(), "no_such_name", 1.0)
	await ticks(30)
	near("position", body.position, -Y, 0.01)


## Games hide things by scaling them to nothing.
func test_a_scale_of_zero() -> void:
	tolerate_complaints()
	ground()
	var obstacle := fixed(Shapes.box(), Vector3(0.7, 1, 0))
	var state := PhysicsServer3D.BODY_STATE_TRANSFORM
	var nothing := Transform3D(Basis.from_scale(ZERO), 5 * X)
	PhysicsServer3D.body_set_state(obstacle.get_rid(), state, nothing)
	var body := rigid(Shapes.sphere(), Y - X)
	await ticks(50)
	near("position", body.position, 0.5 * Y - X, SLOP)


func test_a_space_freed_under_its_bodies() -> void:
	var other := PhysicsServer3D.space_create()
	PhysicsServer3D.space_set_active(other, true)
	var body := rigid(Shapes.box())
	var sensor := area(Shapes.box())
	join(PinJoint3D.new(), null, body)
	PhysicsServer3D.body_set_space(body.get_rid(), other)
	PhysicsServer3D.area_set_space(sensor.get_rid(), other)
	await ticks(2)
	PhysicsServer3D.free_rid(other)
	await ticks(2)
	same("the body's space", PhysicsServer3D.body_get_space(body.get_rid()), RID())
	same("the area's space", PhysicsServer3D.area_get_space(sensor.get_rid()), RID())


func test_a_soft_body_warns() -> void:
	ground()
	expect_warning("SoftBody3D")
	var soft := SoftBody3D.new()
	soft.mesh = BoxMesh.new()
	add_child(soft)
	var body := rigid(Shapes.sphere(), Y + 3 * X)
	await ticks(50)
	near("position", body.position, 0.5 * Y + 3 * X, SLOP)

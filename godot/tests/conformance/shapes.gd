## Every shape against every other, with scale, and changed while it is in use.
extends "res://case.gd"


func choices() -> Dictionary:
	return super().merged({other = Shapes.SOLIDS})


func test_rests(solid: String, surface: String) -> void:
	ground(surface)
	var tilt := PI / 2 if solid == "capsule" else 0.0
	var body := rigid(Shapes.solid(solid), turned(Z, tilt, Vector3(0.3, 0.8, 0.4)))
	await ticks(90)
	near("position", body.position, Vector3(0.3, Shapes.solid_radius(solid), 0.4), 0.04)
	near("velocity", body.linear_velocity, ZERO, 0.03)


func test_stops(solid: String, other: String) -> void:
	fixed(Shapes.solid(other))
	var body := rigid(Shapes.solid(solid), 1.2 * Y)
	body.lock_rotation = true
	await ticks(30)
	near("position", body.position, Y, SLOP)


func test_slides_over_seams(surface: String) -> void:
	ground(surface)
	var body := rigid(Shapes.box(), Vector3(-5, 0.5, -2))
	body.physics_material_override = material(0)
	await ticks(10)
	body.linear_velocity = Vector3(8, 0, 3)
	await ticks(60)
	near("velocity", body.linear_velocity, Vector3(8, 0, 3), 0.1)


func test_uniform_scale(solid: String) -> void:
	ground()
	var body := rigid(null, 1.2 * Y)
	add_shape(body, Shapes.solid(solid)).scale = 2 * Vector3.ONE
	body.lock_rotation = true
	await ticks(40)
	near("height", body.position.y, 1, SLOP)
	near("top", height_at(0, 0) - body.position.y, 1, 2e-3)


func test_a_scaled_static_body(solid: String) -> void:
	fixed(Shapes.solid(solid), Transform3D(Basis.from_scale(3 * Vector3.ONE), ZERO))
	await ticks(1)
	near("top", height_at(0, 0), 1.5, 2e-3)
	near("side", ray(5 * X, ZERO).get("position"), 3 * Shapes.solid_radius(solid) * X, 2e-3)


func test_scale_for_each_axis() -> void:
	var stretch := Basis(Y, PI / 2) * Basis.from_scale(Vector3(2, 3, 4))
	var shapes: Array[Shape3D] = [Shapes.box(), Shapes.box_hull(), Shapes.concave_cube()]
	for shape: Shape3D in shapes:
		var body := fixed(shape, Transform3D(stretch, ZERO))
		await ticks(1)
		for axis: int in 3:
			var hit := ray(5 * unit(axis) + 0.01 * Vector3.ONE, 0.01 * Vector3.ONE)
			near("extent of %s" % shape, hit.get("position", ZERO)[axis], [2, 1.5, 1][axis], 2e-3)
		body.free()


func test_scale_moves_offset_shapes() -> void:
	var body := fixed(null)
	add_shape(body, Shapes.box(), Vector3(2, 1, 0))
	await ticks(1)
	body.scale = 2 * Vector3.ONE
	await ticks(1)
	near("top", height_at(4, 0), 3, 1e-3)
	same("top where it was", height_at(2, 0), -INF)


func test_a_mirrored_body() -> void:
	var mirror := Transform3D(Basis.from_scale(Vector3(-1, 1, 1)), ZERO)
	add_shape(fixed(null, mirror), Shapes.box(), 2 * X)
	add_shape(fixed(null, mirror), Shapes.concave_cube(), 5 * X)
	var body := rigid(Shapes.sphere(0.2), Vector3(-5, 1, 0))
	await ticks(40)
	near("top of the box", height_at(-2, 0), 0.5, 1e-3)
	near("a ball on the mesh", body.position.y, 0.7, SLOP)


func test_a_tilted_world_boundary(on: bool) -> void:
	var shape := WorldBoundaryShape3D.new()
	shape.plane = Plane(Vector3(0.6, 0.8, 0), 2 if on else 0)
	fixed(shape, Y)
	var body := rigid(Shapes.sphere(), 4.5 * Y)
	await ticks(70)
	near("distance", shape.plane.distance_to(body.position - Y), 0.5, SLOP)
	near("height", height_at(-4, 300), 4 + shape.plane.d / 0.8, 2e-3)


func test_a_world_boundary_is_solid_below() -> void:
	ground("boundary")
	var body := rigid(Shapes.sphere(), -2 * Y)
	body.linear_damp = 5
	await ticks(180)
	near("height", body.position.y, 0.5, SLOP)


func test_height_map_layout(on: bool) -> void:
	var height := func(x: float, z: float) -> float: return 0.25 * x - 0.5 * z + 1
	fixed(Shapes.height_map(8, 8 if on else 5, height))
	await ticks(1)
	for at: Vector2 in [Vector2(0.2, 0.1), Vector2(-3.3, 1.8), Vector2(3.4, -1.7)]:
		near("height", height_at(at.x, at.y), height.call(at.x, at.y), 0.01)
	var normal := Vector3(-0.25, 1, 0.5).normalized()
	near("normal", ray(9 * Y + 0.2 * X, -Y).get("normal"), normal, 0.02)
	same("height past the edge", height_at(3.6, 0), -INF)


## Each cell is cut from its corner of high x and low z to that of low x and high z.
func test_height_map_diagonal() -> void:
	var peak := func(x: float, z: float) -> float: return float(x == 0 and z == 0)
	fixed(Shapes.height_map(5, 5, peak))
	await ticks(1)
	near("across the cut", height_at(0.45, 0.45), 0.1, 0.01)
	near("along the cut", height_at(0.45, -0.45), 0.55, 0.01)


func test_a_scaled_height_map() -> void:
	var height := func(x: float, _z: float) -> float: return 0.1 * x
	fixed(Shapes.height_map(9, 9, height), Transform3D(Basis.from_scale(Vector3(4, 2, 3)), ZERO))
	await ticks(1)
	near("height", height_at(14.2, 11.1), 0.71, 0.01)


func test_height_map_holes() -> void:
	var holed := func(x: float, z: float) -> float: return NAN if x == 0 and z == 0 else 0.0
	fixed(Shapes.height_map(9, 9, holed))
	var over := rigid(Shapes.sphere(0.2), Vector3(0.1, 0.3, 0.1))
	var beside := rigid(Shapes.sphere(0.2), Vector3(2.3, 0.3, 0.1))
	await ticks(60)
	near("a ball over the hole", over.linear_velocity, -G * Y, 1e-3)
	near("a ball beside it", beside.position.y, 0.2, SLOP)
	same("height in the hole", height_at(-0.3, -0.3), -INF)


func test_height_map_changed_live() -> void:
	var support := ground("height_map")
	await ticks(1)
	var shape: HeightMapShape3D = shape_of(support).shape
	var heights := shape.map_data
	heights.fill(2)
	shape.map_data = heights
	await ticks(1)
	near("height", height_at(0.3, 0.2), 2, 0.01)


func test_back_faces(on: bool) -> void:
	fixed(Shapes.grid(20, 2, on))
	var body := floating(Shapes.sphere(), Vector3(3, -1, 2))
	body.linear_velocity = 3 * Y
	await ticks(60)
	if on:
		between("height", body.position.y, -1, -0.5 + SLOP)
	else:
		between("height", body.position.y, 1.9, 3)


func test_a_flat_hull() -> void:
	fixed(Shapes.hull([5 * X, 5 * Z, -5 * X, -5 * Z]))
	var body := rigid(Shapes.box(), Y)
	await ticks(60)
	near("height", body.position.y, 0.5, 0.05)
	near("height of the hull", height_at(2, 1), 0, 0.01)


func test_a_flat_hull_on_a_rigid_body() -> void:
	ground()
	var body := rigid(Shapes.hull([X, Z, -X, -Z]), 0.5 * Y)
	await ticks(60)
	near("height", body.position.y, 0, 0.05)


func test_a_hull_of_many_points() -> void:
	var points: PackedVector3Array = []
	for i: int in 600:
		var y := (i + 0.5) / 300 - 1
		var point := Vector3(sqrt(1 - y * y), y, 0).rotated(Y, 2.39996 * i)
		points.append_array([point, point / 2, point])
	fixed(Shapes.hull(points))
	await ticks(1)
	near("top", height_at(0, 0), 1, 0.04)


func test_concave_on_a_rigid_body() -> void:
	ground()
	var body := rigid(Shapes.concave_cube(), Y)
	await ticks(90)
	near("position", body.position, 0.5 * Y, 0.05)


func test_a_moving_concave_body_carries() -> void:
	var platform := animatable(Shapes.grid(8, 2))
	var body := rigid(Shapes.box(), 0.5 * Y)
	for i: int in 60:
		platform.position = i * DT * Y
		await ticks(1)
	near("height above it", body.position.y - platform.position.y, 0.5, SLOP)


func test_a_separation_ray_holds_a_rigid_body() -> void:
	ground()
	var body := rigid(null, 1.3 * Y)
	add_shape(body, Shapes.separation_ray(1), turned(X, PI / 2))
	body.lock_rotation = true
	await ticks(60)
	near("height", body.position.y, 1, 0.05)


func test_a_shape_added_and_removed() -> void:
	ground()
	var body := rigid(Shapes.box(), 0.5 * Y)
	body.linear_damp = 5
	body.can_sleep = false
	await ticks(5)
	var foot := add_shape(body, Shapes.box(), -0.3 * Y)
	await ticks(60)
	near("height with a foot", body.position.y, 0.8, SLOP)
	foot.free()
	await ticks(60)
	near("height without", body.position.y, 0.5, SLOP)


func test_a_shape_disabled_and_enabled() -> void:
	var body := fixed(Shapes.box(), ZERO)
	add_shape(body, Shapes.box(), 2 * Y)
	add_shape(body, Shapes.box(), 4 * Y)
	shape_of(body, 0).disabled = true
	shape_of(body, 2).disabled = true
	await ticks(1)
	same("index from above", ray(9 * Y, -9 * Y).get("shape"), 1)
	same("index from below", ray(-9 * Y, 9 * Y).get("shape"), 1)
	shape_of(body, 2).disabled = false
	await ticks(1)
	same("index once enabled", ray(9 * Y, -9 * Y).get("shape"), 2)


func test_a_disabled_shape_has_no_mass() -> void:
	var body := floating(Shapes.box())
	add_shape(body, Shapes.box(), 2 * X).disabled = true
	await ticks(1)
	near("centre", state_of(body).center_of_mass_local, ZERO)


func test_indices_close_up() -> void:
	var body := fixed(null)
	for i: int in 4:
		add_shape(body, Shapes.box(), 2 * i * X)
	await ticks(1)
	shape_of(body, 1).free()
	await ticks(1)
	var index: int = ray(6 * X + Y, 6 * X).get("shape", -1)
	same("index", index, 2)
	same("owner", body.shape_owner_get_owner(body.shape_find_owner(index)), shape_of(body, 2))


func test_a_shape_moved() -> void:
	var body := floating(Shapes.box())
	await ticks(1)
	shape_of(body).position = Vector3(3, 1, 0)
	await ticks(1)
	near("top", height_at(3, 0), 1.5, 1e-3)
	near("origin", body.position, ZERO)
	near("centre", state_of(body).center_of_mass_local, Vector3(3, 1, 0))


func test_a_shared_shape_resized() -> void:
	var shape := Shapes.sphere()
	fixed(shape)
	var body := floating(shape, 5 * X, 5)
	var sensor := area(shape, 1.7 * Z)
	await ticks(2)
	shape.radius = 1
	await ticks(3)
	near("static top", height_at(0, 0), 1, 1e-3)
	near("rigid top", height_at(5, 0), 1, 1e-3)
	near("inverse inertia", state_of(body).inverse_inertia, Vector3.ONE / 2, 1e-3)
	check("the area grew", sensor.has_overlapping_bodies())


func test_a_shape_shrunk_under_a_sleeper() -> void:
	ground()
	var shape := Shapes.box()
	var body := rigid(shape, 0.5 * Y)
	await ticks(70)
	shape.size = Vector3(1, 0.4, 1)
	await ticks(40)
	near("height", body.position.y, 0.2, SLOP)


func test_a_shape_replaced() -> void:
	var body := fixed(Shapes.box())
	await ticks(1)
	shape_of(body).shape = Shapes.capsule(1, 4)
	await ticks(1)
	near("top", height_at(0, 0), 2, 1e-3)


func test_a_capsule_as_short_as_a_sphere() -> void:
	ground()
	var body := rigid(Shapes.capsule(0.5, 1), Y)
	await ticks(50)
	near("height", body.position.y, 0.5, SLOP)


func test_empty_shapes_are_harmless() -> void:
	tolerate_complaints()
	ground()
	fixed(ConcavePolygonShape3D.new(), Y)
	fixed(ConvexPolygonShape3D.new(), Y)
	fixed(Shapes.concave([X, X, X, X, 2 * X, 3 * X]), Y)
	var body := rigid(Shapes.sphere(), 2 * Y)
	await ticks(70)
	near("height", body.position.y, 0.5, SLOP)


func test_a_body_of_many_shapes() -> void:
	var tiles := fixed(null)
	var shape := Shapes.box()
	for i: int in 400:
		add_shape(tiles, shape, Vector3(i % 20, -0.5, floorf(i / 20.0)))
	var body := rigid(Shapes.box(), Vector3(7.5, 0.7, 7.5))
	await ticks(40)
	near("height", body.position.y, 0.5, SLOP)
	same("index", ray(Vector3(13, 1, 17), Vector3(13, -1, 17)).get("shape"), 353)


func test_far_from_the_origin() -> void:
	var far := Vector3(4000, 0, -4000)
	fixed(Shapes.box(20, 1, 20), far - 0.5 * Y)
	var body := rigid(Shapes.box(), far + Y)
	await ticks(90)
	near("position", body.position - far, 0.5 * Y, 0.03)

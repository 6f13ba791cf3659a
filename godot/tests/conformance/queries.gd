## PhysicsDirectSpaceState3D, and the nodes that cast.
extends "res://case.gd"


func choices() -> Dictionary:
	return super().merged({query = ["ray", "point", "shape", "motion", "collide", "rest"]})


func probe(shape: Shape3D, at: Variant, by := ZERO) -> PhysicsShapeQueryParameters3D:
	var parameters := PhysicsShapeQueryParameters3D.new()
	parameters.shape = shape
	parameters.transform = pose(at)
	parameters.motion = by
	flush()
	return parameters


func point(at: Vector3) -> PhysicsPointQueryParameters3D:
	var parameters := PhysicsPointQueryParameters3D.new()
	parameters.position = at
	return parameters


## Whether a query with these options finds a unit box at the origin.
func finds(query: String, options: Dictionary) -> bool:
	var parameters: RefCounted = probe(Shapes.sphere(), 0.9 * Y)
	match query:
		"ray":
			parameters = PhysicsRayQueryParameters3D.create(2 * Y, ZERO)
		"point":
			parameters = point(ZERO)
		"motion":
			parameters = probe(Shapes.sphere(), 2 * Y, -2 * Y)
	for option: String in options:
		parameters.set(option, options[option])
	match query:
		"ray":
			return not space().intersect_ray(parameters).is_empty()
		"point":
			return not space().intersect_point(parameters).is_empty()
		"shape":
			return not space().intersect_shape(parameters).is_empty()
		"motion":
			return space().cast_motion(parameters)[0] < 1
		"collide":
			return not space().collide_shape(parameters).is_empty()
	return not space().get_rest_info(parameters).is_empty()


func names_the(hit: Dictionary, body: CollisionObject3D, shape: int) -> void:
	same("collider", hit.get("collider"), body)
	same("id", hit.get("collider_id"), body.get_instance_id())
	same("rid", hit.get("rid"), body.get_rid())
	same("shape", hit.get("shape"), shape)


func test_filters(query: String) -> void:
	check("nothing in an empty space", not finds(query, {}))
	var body := fixed(Shapes.box())
	body.collision_layer = 1 << 31
	body.collision_mask = 0
	await ticks(1)
	var excluded: Array[RID] = [body.get_rid()]
	check("a body", finds(query, {}))
	check("with its layer", finds(query, {collision_mask = 1 << 31}))
	check("not without", not finds(query, {collision_mask = (1 << 31) - 1}))
	check("not when excluded", not finds(query, {exclude = excluded}))
	check("not without bodies", not finds(query, {collide_with_bodies = false}))
	body.collision_layer = 0
	check("not on no layer", not finds(query, {}))
	body.free()
	var sensor := area(Shapes.box())
	sensor.monitorable = false
	await ticks(1)
	excluded = [sensor.get_rid()]
	check("no area by default", not finds(query, {}))
	check("an area", finds(query, {collide_with_areas = true, collide_with_bodies = false}))
	check("no excluded area", not finds(query, {collide_with_areas = true, exclude = excluded}))


func test_sees_changes_within_a_tick(query: String) -> void:
	var body := fixed(Shapes.box())
	check("a new body", finds(query, {}))
	body.position = 9 * X
	body.force_update_transform()
	check("not once it is moved", not finds(query, {}))
	body.position = ZERO
	body.force_update_transform()
	check("once it is back", finds(query, {}))
	shape_of(body).disabled = true
	check("not once it is disabled", not finds(query, {}))


func test_ray_hits(solid: String) -> void:
	var body := fixed(Shapes.box(), turned(Y, PI / 2, Vector3(1, 2, 3)))
	add_shape(body, Shapes.solid(solid), 5 * Y)
	await ticks(1)
	var centre := Vector3(1, 7, 3)
	var hit := ray(centre + 4 * X, centre - 4 * X)
	names_the(hit, body, 1)
	near("position", hit.get("position"), centre + Shapes.solid_radius(solid) * X, 1e-3)
	near("normal", hit.get("normal"), X, 1e-3)
	same("face", hit.get("face_index"), -1)
	same("a ray that falls short", ray(centre + 4 * X, centre + 0.51 * X), {})
	same("a ray that points away", ray(centre + X, centre + 4 * X), {})


func test_ray_hits_ground(surface: String) -> void:
	ground(surface)
	await ticks(1)
	var hit := ray(Vector3(-2.3, 3, 1.1), Vector3(3.7, -3, 1.1))
	near("position", hit.get("position"), Vector3(0.7, 0, 1.1), 2e-3)
	near("normal", hit.get("normal"), Y, 1e-3)
	near("height at a vertex", height_at(2, 2), 0, 2e-3)
	near("from afar", ray(5000 * Y + 0.3 * X, -5000 * Y + 0.3 * X).get("position"), 0.3 * X, 0.01)


func test_ray_finds_the_nearest() -> void:
	var bodies: Array[RigidBody3D] = []
	for x: int in [6, 2, 8, 4]:
		bodies.append(floating(Shapes.sphere(), x * X))
	await ticks(1)
	same("from the left", ray(ZERO, 10 * X).get("collider"), bodies[1])
	same("from the right", ray(10 * X, ZERO).get("collider"), bodies[2])


func test_ray_from_inside(solid: String) -> void:
	var body := fixed(Shapes.solid(solid))
	var beyond := fixed(Shapes.box(), 3 * X)
	await ticks(1)
	var parameters := PhysicsRayQueryParameters3D.create(0.1 * X, 5 * X)
	same("by default", space().intersect_ray(parameters).get("collider"), beyond)
	parameters.hit_from_inside = true
	var hit := space().intersect_ray(parameters)
	same("collider", hit.get("collider"), body)
	near("position", hit.get("position"), 0.1 * X)
	near("normal", hit.get("normal"), ZERO)


func test_ray_on_back_faces(on: bool) -> void:
	fixed(Shapes.grid(20, 2, on))
	await ticks(1)
	var parameters := PhysicsRayQueryParameters3D.create(Vector3(3, -1, 2), Vector3(3, 1, 2))
	var hit := space().intersect_ray(parameters)
	same("hits", not hit.is_empty(), on)
	if on:
		near("normal", hit.get("normal"), -Y)
	parameters.hit_back_faces = false
	same("without hit_back_faces", space().intersect_ray(parameters), {})


func test_face_index() -> void:
	var faces := Shapes.grid().get_faces()
	# A triangle without area is still counted.
	fixed(Shapes.concave(PackedVector3Array([Y, Y, Y]) + faces))
	await ticks(1)
	for face: int in [0, 1, 57, 122, 199]:
		var centre := (faces[3 * face] + faces[3 * face + 1] + faces[3 * face + 2]) / 3
		same("face", ray(centre + Y, centre - Y).get("face_index"), face + 1)


func test_ray_normal_on_a_stretched_hull() -> void:
	fixed(Shapes.hull([ZERO, X, Y, Z]), Transform3D(Basis.from_scale(Vector3(4, 1, 2)), ZERO))
	await ticks(1)
	var hit := ray(Vector3(1, 5, 0.5), Vector3(1, -5, 0.5))
	near("position", hit.get("position"), Vector3(1, 0.5, 0.5), 1e-3)
	near("normal", hit.get("normal"), Vector3(0.25, 1, 0.5).normalized(), 1e-3)


func test_a_ray_of_no_length() -> void:
	fixed(Shapes.box())
	await ticks(1)
	same("hit", ray(Y, Y), {})


func test_rays_miss_separation_rays() -> void:
	character(Shapes.separation_ray(1))
	await ticks(1)
	same("height", height_at(0, 0.5), -INF)


func test_point_in(solid: String) -> void:
	var body := fixed(Shapes.box(), -5 * Y)
	add_shape(body, Shapes.solid(solid), 5 * Y)
	await ticks(1)
	var hits := space().intersect_point(point(0.48 * Y))
	if same("hits", hits.size(), 1):
		names_the(hits[0], body, 1)
	same("hits outside", space().intersect_point(point(0.52 * Y)).size(), 0)


func test_point_under_a_world_boundary() -> void:
	ground("boundary")
	await ticks(1)
	same("hits below", space().intersect_point(point(-3 * Y)).size(), 1)
	same("hits above", space().intersect_point(point(Y)).size(), 0)


func test_max_results() -> void:
	var shape := Shapes.sphere()
	for i: int in 20:
		add_shape(fixed(shape, 0.01 * i * X), shape)
	await ticks(1)
	same("points", space().intersect_point(point(ZERO), 64).size(), 40)
	same("points by default", space().intersect_point(point(ZERO)).size(), 32)
	same("shapes", space().intersect_shape(probe(shape, 0.5 * Y), 64).size(), 40)
	same("three shapes", space().intersect_shape(probe(shape, 0.5 * Y), 3).size(), 3)
	same("three pairs", space().collide_shape(probe(shape, 0.5 * Y), 3).size(), 6)


func test_shape_against_ground(solid: String, surface: String) -> void:
	var support := ground(surface)
	await ticks(1)
	var shape := Shapes.solid(solid)
	var at := Vector3(0.6, 0, 0.3)
	same("hits above", space().intersect_shape(probe(shape, at + 0.53 * Y)).size(), 0)
	var sunk := probe(shape, at + 0.45 * Y)
	var hits := space().intersect_shape(sunk)
	if check("it intersects", not hits.is_empty()):
		names_the(hits[0], support, 0)
	var rest := space().get_rest_info(sunk)
	near("rest normal", rest.get("normal"), Y, 0.01)
	near("rest height", rest.get("point", Y).y, 0, 0.01)
	var fractions := space().cast_motion(probe(shape, at + 1.5 * Y, -4 * Y))
	between("safe", fractions[0], 0.24, 0.2505)
	between("unsafe", fractions[1], maxf(fractions[0], 0.2495), 0.26)


func test_a_mesh_is_one_result() -> void:
	ground("concave")
	await ticks(1)
	same("hits", space().intersect_shape(probe(Shapes.box(5, 1, 5), 0.4 * Y)).size(), 1)


func test_shape_margin() -> void:
	ground()
	await ticks(1)
	var parameters := probe(Shapes.sphere(), 0.6 * Y)
	for margin: float in [0.05, 0.15]:
		parameters.margin = margin
		same("intersects", not space().intersect_shape(parameters).is_empty(), margin > 0.1)
		same("collides", not space().collide_shape(parameters).is_empty(), margin > 0.1)
		same("rests", not space().get_rest_info(parameters).is_empty(), margin > 0.1)


func test_a_turned_and_scaled_query_shape() -> void:
	fixed(Shapes.sphere(0.1), 1.9 * X)
	await ticks(1)
	var at := turned(Z, PI / 2).scaled_local(Vector3(1, 4, 1))
	same("hits", space().intersect_shape(probe(Shapes.box(), at)).size(), 1)
	same("hits when upright", space().intersect_shape(probe(Shapes.box(1, 4, 1), ZERO)).size(), 0)


func test_cast_motion_that_misses() -> void:
	fixed(Shapes.box(), 3 * X + 1.1 * Y)
	await ticks(1)
	var free := PackedFloat32Array([1, 1])
	same("fractions", space().cast_motion(probe(Shapes.sphere(), ZERO, 6 * X)), free)
	same("without motion", space().cast_motion(probe(Shapes.sphere(), ZERO)), free)


func test_cast_motion_ignores_what_it_starts_in() -> void:
	fixed(Shapes.box(), 0.5 * X)
	fixed(Shapes.box(), 5 * X)
	await ticks(1)
	near("safe", space().cast_motion(probe(Shapes.sphere(), ZERO, 8 * X))[0], 0.5, 0.01)


## Each pair is the point on the query's shape, then the point on what it meets.
func test_collide_shape() -> void:
	ground()
	await ticks(1)
	var pairs := space().collide_shape(probe(Shapes.sphere(), Vector3(1, 0.4, 2)))
	if same("points", pairs.size(), 2):
		near("on the sphere", pairs[0], Vector3(1, -0.1, 2), 2e-3)
		near("on the ground", pairs[1], Vector3(1, 0, 2), 2e-3)
	pairs = space().collide_shape(probe(Shapes.box(), 0.4 * Y))
	same("points of a box", pairs.size(), 8)
	for i: int in pairs.size():
		near("corner", pairs[i].abs(), Vector3(0.5, 0.0 if i % 2 else 0.1, 0.5), 0.01)


func test_rest_info_gives_the_deepest() -> void:
	fixed(Shapes.box(), 0.95 * X)
	var body := floating(Shapes.sphere(0.1), -5 * Y)
	add_shape(body, Shapes.sphere(), 4.2 * Y)
	await ticks(1)
	body.linear_velocity = Z
	body.angular_velocity = X
	var rest := space().get_rest_info(probe(Shapes.sphere(), ZERO))
	same("rid", rest.get("rid"), body.get_rid())
	same("id", rest.get("collider_id"), body.get_instance_id())
	same("shape", rest.get("shape"), 1)
	near("point", rest.get("point"), -0.3 * Y, 2e-3)
	near("normal", rest.get("normal"), Y, 2e-3)
	var lever := -0.3 * Y - body.position - state_of(body).center_of_mass
	near("velocity", rest.get("linear_velocity"), Z + X.cross(lever), 5e-3)


func test_ray_cast_node() -> void:
	var support := ground("concave")
	var parent := fixed(Shapes.box(), Vector3(0.5, 2, 0.5))
	var cast := RayCast3D.new()
	cast.position = Y
	cast.target_position = -5 * Y
	parent.add_child(cast)
	await ticks(2)
	same("collider", cast.get_collider(), support)
	same("rid", cast.get_collider_rid(), support.get_rid())
	same("face", cast.get_collision_face_index(), 110)
	near("point", cast.get_collision_point(), Vector3(0.5, 0, 0.5), 1e-3)
	near("normal", cast.get_collision_normal(), Y, 1e-3)
	cast.add_exception(support)
	cast.force_raycast_update()
	check("no hit with an exception", not cast.is_colliding())
	cast.exclude_parent = false
	cast.force_raycast_update()
	same("collider with its parent", cast.get_collider(), parent)


func test_shape_cast_node(solid: String) -> void:
	var support := ground()
	var cast := ShapeCast3D.new()
	cast.shape = Shapes.solid(solid)
	cast.position = 1.5 * Y
	cast.target_position = -2 * Y
	add_child(cast)
	flush()
	await ticks(2)
	if same("collisions", cast.get_collision_count(), 1):
		same("collider", cast.get_collider(0), support)
		near("normal", cast.get_collision_normal(0), Y, 0.01)
		near("height", cast.get_collision_point(0).y, 0, 0.01)
	near("safe fraction", cast.get_closest_collision_safe_fraction(), 0.5, 0.01)
	cast.target_position = -0.9 * Y
	cast.force_shapecast_update()
	check("no hit when short", not cast.is_colliding())


## The node asks for rest info at the unsafe fraction, so the shapes must touch there.
func test_shape_cast_node_at_any_distance(surface: String) -> void:
	ground(surface)
	var cast := ShapeCast3D.new()
	cast.shape = Shapes.sphere(0.3)
	add_child(cast)
	flush()
	await ticks(1)
	var hits := 0
	for i: int in 40:
		cast.position = Vector3(0.1 * i, 0.31 + 0.173 * i, 0.3)
		cast.target_position = Vector3(-1, -0.2 - 0.25 * i, 0.5)
		cast.force_shapecast_update()
		hits += int(cast.is_colliding())
	same("hits", hits, 40)


func test_shape_cast_node_as_an_overlap_test() -> void:
	for axis: int in 3:
		fixed(Shapes.sphere(), 0.8 * unit(axis))
	var cast := ShapeCast3D.new()
	cast.shape = Shapes.sphere()
	cast.target_position = ZERO
	add_child(cast)
	flush()
	await ticks(2)
	same("collisions", cast.get_collision_count(), 3)


func test_spring_arm(on: bool) -> void:
	var wall := fixed(Shapes.box(9, 9, 1), 3.5 * Z)
	var arm := SpringArm3D.new()
	arm.spring_length = 5
	arm.margin = 0
	arm.shape = Shapes.sphere() if on else null
	var tip := Node3D.new()
	arm.add_child(tip)
	add_child(arm)
	flush()
	await ticks(2)
	near("tip", tip.position, (2.5 if on else 3.0) * Z, 0.03)
	arm.add_excluded_object(wall.get_rid())
	await ticks(2)
	near("length with the wall excluded", arm.get_hit_length(), 5)


## With no shape, the arm sweeps the flat-based pyramid of its camera's near plane.
func test_spring_arm_with_a_camera() -> void:
	fixed(Shapes.box(9, 9, 1), 3.5 * Z)
	var arm := SpringArm3D.new()
	arm.spring_length = 5
	var camera := Camera3D.new()
	arm.add_child(camera)
	add_child(arm)
	camera.get_pyramid_shape_rid()
	flush()
	await ticks(2)
	near("length", arm.get_hit_length(), 3, 0.06)


## A viewport picks with a ray that passes through whatever is not pickable.
func test_picking() -> void:
	var viewport: SubViewport = get_viewport()
	viewport.physics_object_picking = true
	viewport.notify_mouse_entered()
	add_child(Camera3D.new())
	var objects: Array[CollisionObject3D] = [
		fixed(Shapes.box(), -2 * Z), area(Shapes.box(), -4 * Z), floating(Shapes.box(), -6 * Z)
	]
	var picked: Array[CollisionObject3D] = []
	for object: CollisionObject3D in objects:
		object.input_event.connect(func(..._values: Array) -> void: picked.append(object))
	for object: CollisionObject3D in objects:
		await ticks(2)
		var click := InputEventMouseButton.new()
		click.position = viewport.size / 2.0
		click.button_index = MOUSE_BUTTON_LEFT
		click.pressed = true
		picked.clear()
		viewport.push_input(click)
		await ticks(2)
		same("picked", picked.slice(0, 1), [object])
		object.input_ray_pickable = false


func test_queries_follow_a_moving_body() -> void:
	var body := floating(Shapes.sphere(0.1))
	body.linear_velocity = 60 * X
	for i: int in 10:
		await ticks(1)
		near("top", height_at(body.position.x, 0), 0.1, 1e-3)


func test_a_concave_query_shape() -> void:
	var crossing := fixed(Shapes.sphere(0.2), 0.6 * X)
	fixed(Shapes.sphere(0.2), 2 * X)
	await ticks(1)
	var hits := space().intersect_shape(probe(Shapes.concave_cube(), ZERO))
	if check("it intersects", not hits.is_empty()):
		same("collider", hits.back().collider, crossing)


func test_a_shape_inside_another(solid: String) -> void:
	fixed(Shapes.box(9, 9, 9))
	await ticks(1)
	same("hits", space().intersect_shape(probe(Shapes.solid(solid), ZERO)).size(), 1)


func test_cast_motion_with_a_margin() -> void:
	ground()
	await ticks(1)
	var parameters := probe(Shapes.sphere(), 2.5 * Y, -4 * Y)
	parameters.margin = 0.4
	near("safe", space().cast_motion(parameters)[0], 0.4, 0.01)


func test_cast_motion_is_short_of_the_surface(solid: String) -> void:
	fixed(Shapes.solid(solid), turned(Vector3(1, 2, 3), 1))
	await ticks(1)
	var shape := Shapes.box(0.4, 0.5, 0.6)
	for i: int in 12:
		var from := turned(Z, i, 3 * X.rotated(Y, i).rotated(Z, 2 * i))
		var fractions := space().cast_motion(probe(shape, from, -from.origin))
		var safe := probe(shape, from.translated(-from.origin * (fractions[0] - 1e-3)))
		var unsafe := probe(shape, from.translated(-from.origin * (fractions[1] + 1e-3)))
		same("hits before the safe fraction", space().intersect_shape(safe).size(), 0)
		same("hits past the unsafe one", space().intersect_shape(unsafe).size(), 1)


func test_a_ray_that_starts_in_a_compound() -> void:
	var body := fixed(Shapes.box())
	add_shape(body, Shapes.box(), 2 * X)
	await ticks(1)
	names_the(ray(ZERO, 5 * X), body, 1)


func test_a_ray_through_a_closed_mesh() -> void:
	var shape := Shapes.concave_cube()
	shape.backface_collision = true
	fixed(shape)
	await ticks(1)
	var hit := ray(0.1 * Y, 0.1 * Y + 5 * X)
	near("position", hit.get("position"), Vector3(0.5, 0.1, 0), 1e-3)
	near("normal", hit.get("normal"), -X, 1e-3)

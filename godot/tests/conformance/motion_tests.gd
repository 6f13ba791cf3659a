## move_and_collide, test_move and PhysicsServer3D.body_test_motion.
extends "res://case.gd"

var result := PhysicsTestMotionResult3D.new()


func motion(from: Variant, by: Vector3) -> PhysicsTestMotionParameters3D:
	var parameters := PhysicsTestMotionParameters3D.new()
	parameters.from = pose(from)
	parameters.motion = by
	return parameters


func collides(body: PhysicsBody3D, parameters: PhysicsTestMotionParameters3D) -> bool:
	return PhysicsServer3D.body_test_motion(body.get_rid(), parameters, result)


func test_free_motion() -> void:
	var body := character(Shapes.box())
	await ticks(1)
	check("no collision", not collides(body, motion(ZERO, X)))
	near("travel", result.get_travel(), X)
	near("remainder", result.get_remainder(), ZERO)
	near("safe fraction", result.get_collision_safe_fraction(), 1)
	near("unsafe fraction", result.get_collision_unsafe_fraction(), 1)
	same("collisions", result.get_collision_count(), 0)


func test_collision_details(solid: String) -> void:
	var wall := fixed(Shapes.box(), 9 * Y)
	add_shape(wall, Shapes.box(), Y)
	add_shape(wall, Shapes.box(9, 1, 9), -9.5 * Y)
	wall.constant_linear_velocity = Z
	var body := character(null, 2 * Y)
	add_shape(body, Shapes.sphere(0.1), Y)
	add_shape(body, Shapes.solid(solid))
	await ticks(1)
	var collision := body.move_and_collide(-2 * Y)
	if not check("it collides", collision != null):
		return
	near("position", body.position, 0.5 * Y, 0.01)
	near("travel", collision.get_travel(), -1.5 * Y, 0.01)
	near("remainder", collision.get_remainder(), -0.5 * Y, 0.01)
	near("normal", collision.get_normal(), Y, 0.01)
	near("angle", collision.get_angle(), 0, 0.01)
	near("height of the point", collision.get_position().y, 0, 0.01)
	between("depth", collision.get_depth(), 0, 0.01)
	near("velocity", collision.get_collider_velocity(), Z)
	same("collider", collision.get_collider(), wall)
	same("id", collision.get_collider_id(), wall.get_instance_id())
	same("rid", collision.get_collider_rid(), wall.get_rid())
	same("collider shape index", collision.get_collider_shape_index(), 2)
	same("collider shape", collision.get_collider_shape(), shape_of(wall, 2))
	same("own shape", collision.get_local_shape(), shape_of(body, 1))


func test_in_the_tick_of_creation() -> void:
	ground()
	var body := character(Shapes.sphere(), Y)
	check("it collides", body.move_and_collide(-Y) != null)


func test_fractions() -> void:
	ground()
	var body := character(Shapes.sphere(), 50 * Y)
	await ticks(1)
	check("it collides", collides(body, motion(Y, -2 * Y)))
	var safe := result.get_collision_safe_fraction()
	between("safe", safe, 0.24, 0.2501)
	between("unsafe", result.get_collision_unsafe_fraction(), safe, 0.26)


func test_tests_move_nothing() -> void:
	ground()
	var body := character(Shapes.sphere(), Y)
	await ticks(1)
	check("test_only collides", body.move_and_collide(-Y, true) != null)
	check("a long way", body.test_move(body.transform, -Y))
	check("a short way is free", not body.test_move(body.transform, -0.4 * Y))
	check("from elsewhere it is free", not body.test_move(pose(5 * Y), -Y))
	near("position", body.position, Y)


func test_from_a_turned_pose() -> void:
	ground()
	var body := character(Shapes.capsule(0.25, 2), 50 * Y)
	await ticks(1)
	collides(body, motion(turned(Z, PI / 2, 2 * Y), -2 * Y))
	near("travel", result.get_travel(), -1.75 * Y, 0.01)


func test_a_scaled_body() -> void:
	ground()
	var body := character(Shapes.capsule(0.25, 2), pose(3 * Y).scaled_local(2 * Vector3.ONE))
	await ticks(1)
	collides(body, motion(body.transform, -2 * Y))
	near("travel", result.get_travel(), -Y, 0.01)


func test_leaving_and_grazing_a_surface_are_free(solid: String) -> void:
	ground()
	var body := character(Shapes.solid(solid), 0.503 * Y)
	await ticks(1)
	check("upwards", not body.test_move(body.transform, Y))
	check("along it", not body.test_move(body.transform, 3 * X))
	check("downwards is blocked", body.test_move(body.transform, -0.02 * Y))


func test_recovery() -> void:
	ground()
	var body := character(Shapes.sphere(), 0.4 * Y)
	await ticks(1)
	collides(body, motion(body.transform, ZERO))
	between("travel", result.get_travel().y, 0.08, 0.102)


func test_recovery_as_collision(on: bool) -> void:
	ground()
	var body := character(Shapes.sphere(), 0.49 * Y)
	await ticks(1)
	var parameters := motion(body.transform, ZERO)
	parameters.margin = 0.04
	parameters.recovery_as_collision = on
	same("collides", collides(body, parameters), on)
	between("travel", result.get_travel().y, 0.03, 0.051)
	if on:
		near("normal", result.get_collision_normal(), Y, 0.01)


func test_margin() -> void:
	ground()
	var body := character(Shapes.sphere(), 0.55 * Y)
	await ticks(1)
	var parameters := motion(body.transform, ZERO)
	parameters.recovery_as_collision = true
	check("free with a small margin", not collides(body, parameters))
	parameters.margin = 0.1
	check("collides with a large one", collides(body, parameters))
	between("travel", result.get_travel().y, 0.03, 0.051)


func test_several_collisions() -> void:
	ground()
	fixed(Shapes.box(1, 9, 9), X)
	var body := character(Shapes.sphere(), Vector3(0.02, 0.45, 0))
	await ticks(1)
	var parameters := motion(body.transform, ZERO)
	parameters.recovery_as_collision = true
	collides(body, parameters)
	same("collisions by default", result.get_collision_count(), 1)
	parameters.max_collisions = 4
	collides(body, parameters)
	if same("collisions", result.get_collision_count(), 2):
		near("the deeper normal", result.get_collision_normal(0), Y, 0.01)
		near("the other", result.get_collision_normal(1), -X, 0.01)
		check("the deeper is first", result.get_collision_depth(0) > result.get_collision_depth(1))


func test_filters() -> void:
	var walls: Array[StaticBody3D] = []
	for i: int in 6:
		walls.append(fixed(Shapes.box(), (2 + i) * X))
	area(Shapes.box(), 1.2 * X)
	var body := character(Shapes.sphere())
	walls[0].collision_layer = 2
	body.add_collision_exception_with(walls[1])
	walls[2].add_collision_exception_with(body)
	walls[5].collision_mask = 0
	await ticks(1)
	var parameters := motion(ZERO, 9 * X)
	parameters.exclude_bodies = [walls[3].get_rid()]
	parameters.exclude_objects = [walls[4].get_instance_id()]
	if check("it collides", collides(body, parameters)):
		same("collider", result.get_collider(), walls[5])
		same("rid", result.get_collider_rid(), walls[5].get_rid())


func test_disabled_shapes_do_not_collide() -> void:
	ground()
	var body := character(Shapes.sphere(), Y)
	shape_of(body).disabled = true
	await ticks(1)
	check("no collision", body.move_and_collide(-2 * Y) == null)
	near("position", body.position, -Y)


func test_back_faces(on: bool) -> void:
	fixed(Shapes.grid(20, 2, on))
	var body := character(Shapes.sphere(), Vector3(3, -1, 2))
	await ticks(1)
	same("collides from behind", body.test_move(body.transform, 2 * Y), on)


func test_separation_rays_stop_motion_only_if_asked(on: bool) -> void:
	ground()
	var body := character(null, 1.5 * Y)
	add_shape(body, Shapes.separation_ray(1), turned(X, PI / 2))
	await ticks(1)
	var parameters := motion(body.transform, -0.8 * Y)
	parameters.collide_separation_ray = on
	collides(body, parameters)
	near("travel", result.get_travel(), (-0.5 if on else -0.8) * Y, 0.01)


func test_the_velocity_of_a_spinning_collider() -> void:
	floating(Shapes.sphere(1)).angular_velocity = 2 * Y
	var body := character(Shapes.sphere(), 3 * X)
	await ticks(1)
	if check("it collides", collides(body, motion(3 * X, -2 * X))):
		near("point", result.get_collision_point(), X, 0.01)
		near("velocity", result.get_collider_velocity(), -2 * Z, 0.03)


func test_other_bodies_can_be_moved() -> void:
	ground()
	var bodies: Array[PhysicsBody3D] = [fixed(Shapes.box(), Y), floating(Shapes.box(), Y + 3 * X)]
	await ticks(1)
	for body: PhysicsBody3D in bodies:
		check("it collides", body.move_and_collide(-Y) != null)
		near("height", body.position.y, 0.5, 0.01)


func test_collision_priority() -> void:
	fixed(Shapes.box(1, 9, 9), -0.9 * X).collision_priority = 20
	fixed(Shapes.box(1, 9, 9), 0.9 * X)
	var body := character(Shapes.sphere())
	await ticks(1)
	collides(body, motion(ZERO, ZERO))
	between("travel away from the wall that matters more", result.get_travel().x, 0.03, 0.11)

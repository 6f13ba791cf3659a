## CharacterBody3D.move_and_slide.
extends "res://case.gd"

## A character stands a safe margin of 1 mm off the ground, give or take the sweep's precision.
const STANDING := 0.01


func standing(solid := "capsule", at := ZERO) -> CharacterBody3D:
	var body := character(Shapes.solid(solid), at + 0.55 * Y)
	await walk(body, ZERO, 15)
	check("it landed", body.is_on_floor())
	return body


## A slope through the origin that rises along X.
func slope(degrees: float) -> Vector3:
	var tilt := turned(Z, deg_to_rad(degrees))
	fixed(Shapes.box(30, 1, 30), tilt.translated_local(-0.5 * Y))
	return tilt.basis.y


func test_lands_and_walks(solid: String, surface: String) -> void:
	ground(surface)
	var body := await standing(solid, Vector3(-2.2, 0, -1.1))
	near("standing", body.position, Vector3(-2.2, 0.5, -1.1), STANDING)
	same("ticks off the floor", await walk(body, Vector3(8, 0, 4), 30), 0)
	near("position", body.position, Vector3(1.8, 0.5, 0.9), 0.03)
	near("floor normal", body.get_floor_normal(), Y, 0.01)
	check("on the floor only", body.is_on_floor_only())


func test_stands_on(solid: String) -> void:
	fixed(Shapes.solid(solid), -0.5 * Y)
	var body := await standing("box")
	await walk(body, ZERO, 20)
	near("position", body.position, 0.5 * Y, STANDING)


func test_stands_still_under_gravity(solid: String) -> void:
	ground()
	var body := await standing(solid)
	var at := body.position
	for i: int in 60:
		body.velocity.y -= G * DT
		body.move_and_slide()
		await ticks(1)
	near("position", body.position, at, 2e-3)
	near("velocity", body.velocity, ZERO)


func test_crosses_seams_between_bodies(solid: String) -> void:
	for i: int in 8:
		fixed(Shapes.box(1, 1, 4), Vector3(i, -0.5, 0))
	var body := await standing(solid)
	for i: int in 60:
		body.velocity = Vector3(5, -1, 0)
		body.move_and_slide()
		check("on the floor only", body.is_on_floor_only())
		await ticks(1)
	near("position", body.position, Vector3(5, 0.5, 0), 0.03)


func test_slides_along_a_wall(solid: String) -> void:
	ground()
	for i: int in 6:
		fixed(Shapes.box(1, 4, 1), Vector3(1.5, 2, i))
	var body := await standing(solid)
	await walk(body, Vector3(3, 0, 3), 60)
	near("position", body.position, Vector3(1 - Shapes.solid_radius(solid), 0.5, 3), 0.06)
	check("on the wall and the floor", body.is_on_wall() and body.is_on_floor())
	near("wall normal", body.get_wall_normal(), -X, 0.01)
	near("velocity", body.velocity, 3 * Z, 0.03)


func test_stops_in_a_corner_and_leaves_it(solid: String) -> void:
	ground()
	fixed(Shapes.box(1, 4, 9), Vector3(1.5, 2, 0))
	fixed(Shapes.box(9, 4, 1), Vector3(0, 2, 1.5))
	var body := await standing(solid)
	await walk(body, Vector3(3, 0, 2), 50)
	var reach := 1 - Shapes.solid_radius(solid)
	near("position", body.position, Vector3(reach, 0.5, reach), 0.015)
	await walk(body, -3 * X, 20)
	near("position on leaving", body.position, Vector3(reach - 1, 0.5, reach), 0.02)


func test_rests_in_a_sharp_corner() -> void:
	ground()
	for side: int in [-1, 1]:
		var wall := turned(Y, 0.3 * side, 3 * X).translated_local(Vector3(-2, 2, 0.5 * side))
		fixed(Shapes.box(8, 4, 1), wall)
	var body := await standing()
	await walk(body, 4 * X, 50)
	var at := body.position
	await walk(body, 4 * X, 20)
	near("position", at, Vector3(3 - 0.3 / sin(0.3), 0.5, 0), 0.03)
	near("creep", body.position, at, 5e-3)


func test_jumps_into_a_ceiling() -> void:
	ground()
	fixed(Shapes.box(9, 1, 9), 2 * Y)
	var body := await standing()
	body.velocity.y = 6
	for i: int in 10:
		if not body.is_on_ceiling():
			await walk(body, ZERO, 1)
	check("on the ceiling only", body.is_on_ceiling_only())
	near("height", body.position.y, 1, STANDING)
	near("velocity", body.velocity, ZERO, 0.01)
	await walk(body, ZERO, 30)
	check("back on the floor", body.is_on_floor())


func test_falls_along_a_wall() -> void:
	fixed(Shapes.box(1, 40, 9), 0.81 * X)
	var body := character(Shapes.capsule())
	await walk(body, 2 * X, 30)
	check("on the wall only", body.is_on_wall_only())
	near("velocity", body.velocity, -G / 2 * Y, 0.02)


func test_stands_on_a_slope(solid: String) -> void:
	var normal := slope(30)
	var body := character(Shapes.solid(solid), Y)
	await walk(body, ZERO, 30)
	var at := body.position
	for i: int in 60:
		body.velocity.y -= G * DT
		body.move_and_slide()
		await ticks(1)
	near("creep", body.position, at, 5e-3)
	near("floor normal", body.get_floor_normal(), normal, 0.01)
	near("floor angle", body.get_floor_angle(), PI / 6, 0.01)


func test_slides_down_if_told_not_to_stop() -> void:
	slope(30)
	var body := character(Shapes.capsule(), 0.6 * Y)
	body.floor_stop_on_slope = false
	for i: int in 60:
		body.velocity.y -= G * DT
		body.move_and_slide()
		await ticks(1)
	between("x", body.position.x, -3, -0.03)


func test_climbs(on: bool) -> void:
	slope(30)
	var body := character(Shapes.capsule(), 0.6 * Y)
	body.floor_constant_speed = on
	await walk(body, ZERO, 15)
	var from := body.position
	same("ticks off the floor", await walk(body, 3 * X, 60), 0)
	near("distance", body.position.distance_to(from), 3.0 if on else 3 * cos(PI / 6), 0.06)


func test_a_steep_slope_is_a_wall() -> void:
	ground()
	slope(60)
	var body := await standing("capsule", -2 * X)
	await walk(body, 3 * X, 60)
	check("on a wall", body.is_on_wall())
	near("height", body.position.y, 0.5, 0.03)


func test_snaps_downhill(on: bool) -> void:
	slope(25)
	var body := character(Shapes.capsule(), 0.6 * Y)
	await walk(body, ZERO, 15)
	body.floor_snap_length = 0.2 if on else 0.0
	var airborne := await walk(body, -5 * X, 40)
	between("ticks off the floor", airborne, 0 if on else 20, 0 if on else 40)


func test_apply_floor_snap() -> void:
	ground()
	var body := character(Shapes.capsule(), 0.8 * Y)
	await ticks(1)
	body.apply_floor_snap()
	near("height when out of reach", body.position.y, 0.8)
	body.floor_snap_length = 0.5
	body.apply_floor_snap()
	check("on the floor", body.is_on_floor())
	near("height", body.position.y, 0.5, STANDING)


func test_walks_off_a_ledge() -> void:
	fixed(Shapes.box(2, 1, 2), -0.5 * Y)
	var body := await standing()
	await walk(body, 3 * X, 60)
	check("in the air", not body.is_on_floor())
	between("height", body.position.y, -2.5, -0.5)


func test_a_kerb(on: bool) -> void:
	var height := 0.05 if on else 0.4
	ground()
	fixed(Shapes.box(6, 2 * height, 6), 4 * X)
	var body := await standing()
	await walk(body, 3 * X, 60)
	near("position", body.position, Vector3(3, 0.55, 0) if on else Vector3(0.7, 0.5, 0), 0.1)


func test_walks_over_hills() -> void:
	var hills := func(x: float, z: float) -> float: return 0.4 * sin(x) * cos(0.7 * z)
	fixed(Shapes.height_map(21, 21, hills))
	var body := character(Shapes.capsule(), Vector3(-6, 1.2, -2.3))
	body.floor_snap_length = 0.3
	await walk(body, ZERO, 30)
	same("ticks off the floor", await walk(body, Vector3(5, 0, 2), 120), 0)
	between("x", body.position.x, 3, 4.1)


func test_fits_a_tight_corridor() -> void:
	ground()
	for side: int in [-1, 1]:
		fixed(Shapes.box(9, 4, 1), Vector3(0, 2, 0.81 * side))
	fixed(Shapes.box(9, 1, 9), 1.57 * Y)
	var body := await standing()
	await walk(body, 3 * X, 40)
	near("position", body.position, Vector3(2, 0.5, 0), 0.02)


func test_does_not_tunnel(surface: String) -> void:
	ground(surface)
	var body := character(Shapes.capsule(), Vector3(0.3, 5, 0.2))
	await ticks(1)
	body.velocity = -900 * Y
	body.move_and_slide()
	near("height", body.position.y, 0.5, 0.07)
	check("on the floor", body.is_on_floor())


func test_recovers(solid: String) -> void:
	ground()
	var body := character(Shapes.solid(solid), 0.25 * Y)
	await walk(body, ZERO, 10)
	near("position", body.position, 0.5 * Y, STANDING)


func test_floating_mode() -> void:
	ground()
	var body := character(Shapes.sphere(), Y)
	body.motion_mode = CharacterBody3D.MOTION_MODE_FLOATING
	for i: int in 30:
		body.velocity = Vector3(3, -3, 0)
		body.move_and_slide()
		await ticks(1)
	check("the ground is a wall", body.is_on_wall_only())
	near("height", body.position.y, 0.5, STANDING)
	between("x", body.position.x, 1.45, 2)


func test_up_direction() -> void:
	fixed(Shapes.box(1, 9, 9), 1.5 * X)
	var body := character(Shapes.sphere())
	body.up_direction = -X
	for i: int in 20:
		body.velocity = 3 * X
		body.move_and_slide()
		await ticks(1)
	check("on the floor only", body.is_on_floor_only())


func test_rides_a_platform(axis: int, on: bool) -> void:
	var velocity := unit(axis) * (2 if on else -2)
	var platform := animatable(Shapes.box(4, 1, 4), -0.5 * Y)
	var body := await standing()
	var airborne := 0
	for i: int in 45:
		platform.position = -0.5 * Y + velocity * DT * (i + 1)
		airborne += await walk(body, ZERO, 1)
	same("ticks off the floor", airborne, 0)
	near("place on it", body.position - platform.position, Y, 0.11)
	near("platform velocity", body.get_platform_velocity(), velocity, 0.01)


func test_rides_a_turning_platform() -> void:
	var platform := animatable(Shapes.cylinder(4, 1), -0.5 * Y)
	var body := await standing("capsule", 2 * X)
	for i: int in 90:
		platform.transform = turned(Y, DT * (i + 1), -0.5 * Y)
		await walk(body, ZERO, 1)
	near("place on it", platform.to_local(body.position), 2 * X + Y, 0.12)
	near("platform spin", body.get_platform_angular_velocity(), Y, 0.02)


func test_rides_a_conveyor_and_keeps_its_speed() -> void:
	ground().constant_linear_velocity = 2 * X
	var body := await standing()
	var from := body.position
	await walk(body, ZERO, 30)
	near("travel", body.position - from, X, 0.02)
	body.velocity = 5 * Y
	body.move_and_slide()
	near("velocity after a jump", body.velocity, 5 * Y + 2 * X, 0.01)


func test_its_platform_is_freed() -> void:
	tolerate_complaints()
	var platform := animatable(Shapes.box(4, 1, 4), -0.5 * Y)
	var body := await standing()
	platform.free()
	await walk(body, ZERO, 30)
	between("height", body.position.y, -0.9, -0.5)


func test_is_pushed_by_a_moving_wall() -> void:
	ground()
	var wall := animatable(Shapes.box(1, 2, 4), Vector3(-1, 1, 0))
	var body := await standing()
	for i: int in 60:
		wall.position = Vector3(-1 + 2 * DT * (i + 1), 1, 0)
		await walk(body, ZERO, 1)
	near("position", body.position, Vector3(1.8, 0.5, 0), 0.08)


func test_is_blocked_by_a_rigid_body_and_by_a_character() -> void:
	ground()
	var crate := rigid(Shapes.box(), Vector3(2, 0.5, 0), 50)
	character(Shapes.box(), Vector3(-2, 0.5, 0))
	var body := await standing()
	await walk(body, 2 * X, 60)
	near("distance from the crate", crate.position.x - body.position.x, 0.8, 0.03)
	between("the crate", crate.position.x, 1.99, 2.3)
	await walk(body, -4 * X, 60)
	near("x at the other character", body.position.x, -1.2, STANDING)


func test_pushes_a_body_that_it_does_not_see() -> void:
	ground()
	var ball := rigid(Shapes.sphere(), Vector3(1.5, 0.5, 0))
	ball.collision_layer = 2
	var body := await standing("box")
	await walk(body, 2 * X, 60)
	near("x", body.position.x, 2, 0.01)
	between("the ball", ball.position.x, 2.9, 4)


func test_slide_collisions() -> void:
	var support := ground()
	var wall := fixed(Shapes.box(1, 4, 9), Vector3(1, 2, 0))
	var body := await standing()
	await walk(body, 3 * X, 10)
	body.velocity = Vector3(3, -1, 1)
	body.move_and_slide()
	var met := {}
	for i: int in body.get_slide_collision_count():
		var collision := body.get_slide_collision(i)
		for j: int in collision.get_collision_count():
			met[collision.get_collider(j)] = collision.get_normal(j)
	near("the wall's normal", met.get(wall), -X, 0.01)
	near("the floor's normal", met.get(support), Y, 0.01)
	near("real velocity", body.get_real_velocity(), Z, 0.1)


func test_crouches() -> void:
	ground()
	fixed(Shapes.box(2, 1, 4), Vector3(2, 1.3, 0))
	var body := await standing()
	await walk(body, 3 * X, 30)
	between("x when standing", body.position.x, 0.68, 0.75)
	shape_of(body).shape.set("height", 0.7)
	await walk(body, ZERO, 20)
	await walk(body, 3 * X, 30)
	near("position when crouching", body.position, Vector3(2.2, 0.35, 0), 0.05)


func test_axis_lock() -> void:
	var body := character(Shapes.sphere())
	body.axis_lock_linear_z = true
	await walk(body, X + Z, 6)
	near("level position", body.position * (X + Z), 0.1 * X)


func on_a_ray(at: Vector3, slide_on_slope := false) -> CharacterBody3D:
	var body := character(Shapes.sphere(0.3), at)
	add_shape(body, Shapes.separation_ray(1, slide_on_slope), turned(X, PI / 2))
	return body


func test_stands_on_a_separation_ray(surface: String) -> void:
	ground(surface)
	var body := on_a_ray(Vector3(0.3, 1.1, 0.2))
	await walk(body, ZERO, 20)
	await walk(body, 3 * X, 20)
	check("on the floor", body.is_on_floor())
	near("position", body.position, Vector3(1.3, 1, 0.2), 0.03)


func test_a_separation_ray_climbs_stairs() -> void:
	ground()
	for i: int in 3:
		fixed(Shapes.box(6, 0.5 * (i + 1), 4), (4 + 0.5 * i) * X)
	var body := on_a_ray(1.05 * Y)
	await walk(body, ZERO, 15)
	await walk(body, 3 * X, 60)
	near("position", body.position, Vector3(3, 1.75, 0), 0.06)


func test_a_separation_ray_on_a_slope(on: bool) -> void:
	var normal := slope(30)
	var body := on_a_ray(0.9 * Y, on)
	await ticks(1)
	var collision := body.move_and_collide(ZERO, true, 0.001, true)
	if check("it collides", collision != null):
		near("recovery", collision.get_travel().normalized(), normal if on else Y, 0.02)


func test_walks_from_a_ramp_onto_a_landing(solid: String) -> void:
	ground()
	var side := PackedVector3Array([X, 3 * X + Y, 9 * X + Y, 9 * X])
	var points: PackedVector3Array = []
	for corner: Vector3 in side:
		points.append_array([corner - 3 * Z, corner + 3 * Z])
	fixed(Shapes.hull(points))
	var body := await standing(solid)
	body.floor_snap_length = 0.2
	same("ticks off the floor going up", await walk(body, 4 * X, 75), 0)
	near("height", body.position.y, 1.5, STANDING)
	between("x", body.position.x, 4.3, 5.01)
	same("ticks off the floor coming down", await walk(body, -4 * X, 85), 0)
	near("height at the bottom", body.position.y, 0.5, STANDING)


func test_slides_along_a_mesh_wall(solid: String) -> void:
	ground("concave")
	fixed(Shapes.grid(20, 20), turned(Z, PI / 2, X))
	var body := await standing(solid)
	await walk(body, Vector3(3, 0, 4), 60)
	near("position", body.position, Vector3(1 - Shapes.solid_radius(solid), 0.5, 4), 0.08)


func test_slides_round_a_pillar() -> void:
	ground()
	fixed(Shapes.cylinder(0.5, 4), Vector3(2, 2, 0.3))
	var body := await standing()
	await walk(body, 3 * X, 90)
	near("z", body.position.z, -0.5, 0.05)
	between("x", body.position.x, 3.5, 4.5)


func test_stands_on_a_rigid_body() -> void:
	ground()
	var crate := rigid(Shapes.box(), 0.5 * Y, 20)
	var body := await standing("capsule", Y)
	same("ticks off the floor", await walk(body, ZERO, 60), 0)
	near("position", body.position, 1.5 * Y, 0.04)
	near("the crate", crate.position, 0.5 * Y, SLOP)


func test_carries_a_rigid_body() -> void:
	ground()
	var body := await standing("box")
	var hat := rigid(Shapes.box(0.5, 0.2, 0.5), 1.11 * Y)
	hat.collision_layer = 2
	await walk(body, X, 60)
	near("place on it", hat.position - body.position, 0.6 * Y, 0.1)


func test_a_teleport_is_seen_by_others() -> void:
	var body := character(Shapes.sphere())
	await ticks(2)
	body.position = 50 * X
	await ticks(1)
	near("top", height_at(50, 0), 0.5, 1e-3)
	same("top where it was", height_at(0, 0), -INF)


func test_walks_far_from_the_origin() -> void:
	var far := Vector3(1000, 0, -1000)
	fixed(Shapes.grid(), far)
	var body := await standing("capsule", far)
	same("ticks off the floor", await walk(body, Vector3(4, 0, 2), 60), 0)
	near("position", body.position - far, Vector3(4, 0.5, 2), 0.03)


func test_walks_on_a_huge_box() -> void:
	fixed(Shapes.box(2000, 1, 2000), -0.5 * Y)
	var body := await standing()
	same("ticks off the floor", await walk(body, Vector3(4, 0, 2), 60), 0)
	near("position", body.position, Vector3(4, 0.5, 2), 0.03)

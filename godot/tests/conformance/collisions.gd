## How bodies answer each other: materials, layers, exceptions and continuous collision.
extends "res://case.gd"


## The friction that a box feels as it slides.
func friction_between(of_box: PhysicsMaterial, of_ground: PhysicsMaterial) -> float:
	ground().physics_material_override = of_ground
	var body := rigid(Shapes.box(1, 0.2, 1), Vector3(-5, 0.1, 0))
	body.physics_material_override = of_box
	await ticks(10)
	body.linear_velocity = 8 * X
	await ticks(30)
	return (8 - body.linear_velocity.x) / (G / 2)


## The share of its speed with which a ball comes back.
func bounce_between(of_ball: PhysicsMaterial, of_ground: PhysicsMaterial) -> float:
	ground().physics_material_override = of_ground
	var body := floating(Shapes.sphere(), Y)
	body.physics_material_override = of_ball
	body.linear_velocity = -4 * Y
	await ticks(20)
	return body.linear_velocity.y / 4


func rough(friction: float) -> PhysicsMaterial:
	var made := material(friction)
	made.rough = true
	return made


func test_friction_defaults_to_one() -> void:
	near("friction", await friction_between(null, null), 1, 0.03)


func test_friction_is_the_lesser() -> void:
	near("friction", await friction_between(material(0.8), material(0.2)), 0.2, 0.01)


func test_no_friction() -> void:
	near("friction", await friction_between(material(0), null), 0, 0.002)


func test_rough_friction_wins() -> void:
	near("friction", await friction_between(rough(0.7), material(0.1)), 0.7, 0.02)


func test_two_rough_frictions_give_the_greater() -> void:
	near("friction", await friction_between(rough(0.3), rough(0.6)), 0.6, 0.02)


func test_no_bounce_by_default() -> void:
	near("bounce", await bounce_between(null, null), 0, 0.1)


func test_bounces_add() -> void:
	near("bounce", await bounce_between(material(1, 0.3), material(1, 0.4)), 0.7, 0.02)


func test_bounce_is_at_most_one() -> void:
	near("bounce", await bounce_between(material(1, 0.8), material(1, 0.8)), 1, 0.02)


func test_absorbent_subtracts() -> void:
	var mat := material(1, 0.3)
	mat.absorbent = true
	near("bounce", await bounce_between(material(1, 0.8), mat), 0.5, 0.02)


func test_material_changed_during_a_contact() -> void:
	ground()
	var body := rigid(Shapes.box(1, 0.2, 1), Vector3(-5, 0.1, 0))
	body.physics_material_override = material(0)
	body.linear_velocity = 3 * X
	await ticks(20)
	body.physics_material_override.friction = 0.3
	await ticks(30)
	near("speed", body.linear_velocity.x, 3 - 0.3 * G / 2, 0.06)


func test_slope(on: bool) -> void:
	var friction := 0.5 if on else 0.2
	var slope := turned(Z, 0.35)
	fixed(Shapes.box(20, 1, 20), slope)
	var body := rigid(Shapes.box(1, 0.2, 1), slope.translated_local(0.6 * Y))
	body.physics_material_override = material(friction)
	await ticks(60)
	var acceleration := G * maxf(sin(0.35) - friction * cos(0.35), 0)
	near("speed after a second", body.linear_velocity.length(), acceleration, 0.05)


func test_a_sliding_ball_ends_rolling() -> void:
	ground()
	var body := rigid(Shapes.sphere(), Vector3(-5, 0.5, 0))
	body.linear_velocity = 7 * X
	await ticks(60)
	near("velocity", body.linear_velocity, 5 * X, 0.1)
	near("spin", body.angular_velocity, -10 * Z, 0.2)


func test_head_on(on: bool) -> void:
	var light := floating(Shapes.sphere(), -X, 1)
	var heavy := floating(Shapes.sphere(), X, 3)
	light.physics_material_override = material(1, float(on))
	light.linear_velocity = 4 * X
	await ticks(30)
	near("momentum", light.linear_velocity + 3 * heavy.linear_velocity, 4 * X, 1e-3)
	near("the heavy ball", heavy.linear_velocity, (2 if on else 1) * X, 0.1)


func test_a_stack_stands() -> void:
	ground()
	var top: RigidBody3D
	for i: int in 6:
		top = rigid(Shapes.box(), (0.5 + i) * Y)
	await ticks(180)
	near("top", top.position, 5.5 * Y, 0.1)
	check("asleep", top.sleeping)


func test_overlapping_bodies_part_gently() -> void:
	ground()
	var body := rigid(Shapes.box(), 0.1 * Y)
	var highest := 0.0
	for i: int in 90:
		await ticks(1)
		highest = maxf(highest, body.position.y)
	near("height", body.position.y, 0.5, SLOP)
	between("highest", highest, 0, 0.6)


func test_the_mask_decides(on: bool) -> void:
	var support := ground()
	support.collision_layer = 1 << 31
	support.collision_mask = 0 if on else 1
	var body := rigid(Shapes.box(), 0.6 * Y)
	body.collision_mask = 1 << 31 if on else 1
	await ticks(60)
	if on:
		near("height", body.position.y, 0.5, SLOP)
	else:
		near("velocity", body.linear_velocity, -G * Y, 1e-3)


func test_a_body_that_does_not_look_is_immovable() -> void:
	var blind := floating(Shapes.sphere(), -X)
	blind.collision_mask = 0
	blind.linear_velocity = 3 * X
	var seeing := floating(Shapes.sphere(), X, 100)
	await ticks(40)
	near("the blind body", blind.linear_velocity, 3 * X, 1e-3)
	near("the other", seeing.linear_velocity, 3 * X, 0.3)


func test_mask_changed_during_a_contact() -> void:
	ground()
	var body := rigid(Shapes.box(), 0.5 * Y)
	await ticks(10)
	body.collision_mask = 2
	await ticks(30)
	near("velocity", body.linear_velocity, -G / 2 * Y, 0.2)


func test_mask_restored_during_an_overlap() -> void:
	ground()
	var body := floating(Shapes.box(), 0.3 * Y)
	body.collision_mask = 0
	body.linear_damp = 10
	await ticks(5)
	near("height", body.position.y, 0.3)
	body.collision_mask = 1
	await ticks(60)
	between("height once it collides", body.position.y, 0.5 - SLOP, 1)


func test_either_exception_suffices(on: bool) -> void:
	var a := floating(Shapes.sphere(), -X)
	var b := floating(Shapes.sphere(), X)
	var holder := a if on else b
	var other := b if on else a
	holder.add_collision_exception_with(other)
	same("exceptions", holder.get_collision_exceptions(), [other])
	same("the other's exceptions", other.get_collision_exceptions(), [])
	a.linear_velocity = 4 * X
	await ticks(60)
	near("it passed through", a.position, 3 * X, 1e-3)
	holder.remove_collision_exception_with(other)
	a.linear_velocity = -4 * X
	await ticks(30)
	near("the ball that it then hits", b.linear_velocity, -2 * X, 0.2)


func test_an_exception_outlives_leaving_the_tree() -> void:
	var support := ground()
	var body := rigid(Shapes.box(), 0.6 * Y)
	body.add_collision_exception_with(support)
	await ticks(1)
	for node: Node in [support, body]:
		remove_child(node)
		add_child(node)
	await ticks(29)
	near("velocity", body.linear_velocity, -G / 2 * Y, 1e-3)


func test_an_exception_ends_with_its_body() -> void:
	var first := ground()
	var body := rigid(Shapes.box(), 0.6 * Y)
	body.add_collision_exception_with(first)
	await ticks(1)
	first.free()
	ground()
	await ticks(40)
	near("height", body.position.y, 0.5, SLOP)


func test_continuous_collision(surface: String) -> void:
	ground(surface)
	var bullet := floating(Shapes.sphere(0.05), Vector3(0.3, 7, 0.2))
	bullet.continuous_cd = true
	bullet.linear_velocity = -300 * Y
	await ticks(10)
	between("height", bullet.position.y, 0, 7)


func test_continuous_collision_with_a_moving_body() -> void:
	var plate := floating(Shapes.box(0.05, 2, 2), ZERO, 9)
	var bullet := floating(Shapes.sphere(0.05), -7 * X)
	bullet.continuous_cd = true
	bullet.linear_velocity = 200 * X
	await ticks(10)
	check("the bullet is behind the plate", bullet.position.x < plate.position.x)
	near("the plate's velocity", plate.linear_velocity, 20 * X, 1)


func test_conveyor() -> void:
	var belt := ground()
	belt.constant_linear_velocity = 2 * X
	var body := rigid(Shapes.box(1, 0.2, 1), 0.1 * Y)
	await ticks(60)
	near("velocity", body.linear_velocity, 2 * X, 0.02)
	near("the belt", state_of(belt).transform, Transform3D.IDENTITY)


func test_turntable() -> void:
	ground().constant_angular_velocity = Y
	var body := rigid(Shapes.box(1, 0.2, 1), Vector3(2, 0.1, 0))
	await ticks(60)
	near("velocity", body.linear_velocity, Y.cross(body.position), 0.05)
	near("spin", body.angular_velocity, Y, 0.05)


func test_an_animatable_body_carries(on: bool) -> void:
	var platform := animatable(Shapes.box(8, 1, 8), -0.5 * Y)
	platform.sync_to_physics = on
	var body := rigid(Shapes.box(1, 0.2, 1), 0.1 * Y)
	await ticks(70)
	var velocity := Vector3(1, 0.5, 0)
	for i: int in 60:
		platform.position = -0.5 * Y + velocity * DT * (i + 1)
		await ticks(1)
	near("the platform", platform.position, velocity - 0.5 * Y)
	near("its velocity", state_of(platform).linear_velocity, velocity, 1e-3)
	near("its load's velocity", body.linear_velocity, velocity, 0.03)
	near("its load's height", body.position.y, 0.6, SLOP)
	await ticks(3)
	near("its velocity once left alone", state_of(platform).linear_velocity, ZERO)
	near("its place once left alone", state_of(platform).transform.origin, velocity - 0.5 * Y)


func test_an_animatable_body_turns_its_load() -> void:
	var platform := animatable(Shapes.box(8, 1, 8), -0.5 * Y)
	var body := rigid(Shapes.box(1, 0.2, 1), Vector3(2, 0.1, 0))
	for i: int in 60:
		platform.transform = turned(Y, i * DT, -0.5 * Y)
		await ticks(1)
	near("its spin", state_of(platform).angular_velocity, Y, 0.02)
	near("its load's velocity", body.linear_velocity, Y.cross(body.position), 0.06)


func test_an_animatable_body_is_made_at_rest() -> void:
	var platform := animatable(Shapes.box(), 50 * X)
	var ball := floating(Shapes.sphere(), 51 * X)
	await ticks(1)
	near("velocity", state_of(platform).linear_velocity, ZERO)
	await ticks(3)
	near("its neighbour's velocity", ball.linear_velocity, ZERO, 0.01)


func test_a_moved_static_body_has_no_velocity() -> void:
	var platform := ground()
	var body := rigid(Shapes.box(1, 0.2, 1), 0.1 * Y)
	for i: int in 30:
		platform.position = i * DT * X
		await ticks(1)
	near("its load", body.position, 0.1 * Y, SLOP)


func test_a_heavy_body_on_a_light_one() -> void:
	ground()
	var light := rigid(Shapes.box(), 0.5 * Y, 1)
	var heavy := rigid(Shapes.box(), 1.5 * Y, 20)
	await ticks(120)
	near("the light one", light.position, 0.5 * Y, 0.04)
	near("the heavy one", heavy.position, 1.5 * Y, 0.06)


func test_a_pyramid_stands() -> void:
	ground()
	var top: RigidBody3D
	for row: int in 8:
		for i: int in 8 - row:
			top = rigid(Shapes.box(), Vector3(1.05 * (i + row / 2.0), 0.5 + row, 0))
	var start := top.position
	await ticks(120)
	near("top", top.position, start, 0.1)


func test_a_bouncing_ball_comes_to_rest() -> void:
	ground()
	var body := rigid(Shapes.sphere(), 1.5 * Y)
	body.physics_material_override = material(1, 0.5)
	await ticks(180)
	near("height", body.position.y, 0.5, SLOP)
	check("asleep", body.sleeping)


func test_an_animatable_body_sweeps_a_sleeper_away() -> void:
	ground()
	var wall := animatable(Shapes.box(1, 2, 4), Vector3(-1.5, 1, 0))
	var body := rigid(Shapes.box(), 0.5 * Y)
	await ticks(70)
	for i: int in 60:
		wall.position = Vector3(-1.5 + 2 * DT * (i + 1), 1, 0)
		await ticks(1)
	near("position", body.position, Vector3(1.5, 0.5, 0), 0.06)


func test_an_animatable_body_follows_a_tween() -> void:
	var platform := animatable(Shapes.box(4, 1, 4), -0.5 * Y)
	var body := rigid(Shapes.box(1, 0.2, 1), 0.1 * Y)
	create_tween().tween_property(platform, "position", 0.5 * Y, 1)
	await ticks(100)
	near("the platform", platform.position, 0.5 * Y)
	near("its load", body.position, 1.1 * Y, SLOP)

## Bodies that scripts push in every tick. Godot's steps keep such springs and orbits steady.
extends "res://case.gd"

const WAYS: Array[String] = ["force", "constant force", "impulse", "velocity"]


func choices() -> Dictionary:
	return {way = WAYS, on = [false, true]}


## For a body of 1 kg.
func push(body: RigidBody3D, way: String, force: Vector3) -> void:
	match way:
		"force":
			body.apply_central_force(force)
		"constant force":
			body.constant_force = force
		"impulse":
			body.apply_central_impulse(force * DT)
		"velocity":
			body.linear_velocity += force * DT


## With `on` it hangs under gravity.
func test_a_spring_keeps_its_amplitude(way: String, on: bool) -> void:
	var body := floating(Shapes.sphere(), 0.5 * Y)
	body.gravity_scale = int(on)
	var rest := -int(on) * G / 100
	var widest := 0.0
	for i: int in 300:
		push(body, way, -100 * body.position)
		await ticks(1)
		if i >= 240:
			widest = maxf(widest, absf(body.position.y - rest))
	near("amplitude", widest, 0.5 - rest, 0.01)


func test_a_torsion_spring_keeps_its_amplitude() -> void:
	var body := floating(Shapes.sphere(), turned(Z, 0.5))
	var widest := 0.0
	for i: int in 300:
		body.apply_torque(-10 * turn_of(body.basis))
		await ticks(1)
		if i >= 240:
			widest = maxf(widest, turn_of(body.basis).length())
	near("amplitude", widest, 0.5, 0.02)


func test_an_orbit_stays_round() -> void:
	var planet := area(Shapes.sphere(20))
	planet.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	planet.gravity_point = true
	planet.gravity_point_center = ZERO
	planet.gravity_point_unit_distance = 5
	planet.gravity = 20
	var moon := rigid(Shapes.sphere(), 5 * X)
	moon.linear_velocity = 10 * Z
	await ticks(600)
	near("radius", moon.position.length(), 5.0, 0.2)


func test_friction_holds_against_scripted_gravity(way: String) -> void:
	var slope := turned(Z, 0.1)
	fixed(Shapes.box(9, 1, 9), slope.translated_local(-0.5 * Y))
	var body := floating(Shapes.box(), slope.translated_local(0.5 * Y))
	for i: int in 120:
		push(body, way, -G * Y)
		await ticks(1)
	near("position", body.position, slope * (0.5 * Y), 0.005)
	near("velocity", body.linear_velocity, ZERO, 0.005)


func test_a_contact_has_the_speed_of_the_impact() -> void:
	ground()
	var body := floating(Shapes.sphere(), 1.04 * Y)
	body.contact_monitor = true
	body.max_contacts_reported = 1
	body.linear_velocity = -6 * Y
	await body.body_entered
	near("velocity", state_of(body).get_contact_local_velocity_at_position(0), -6 * Y, 0.01)


func test_a_character_that_is_snapped_throws_nothing() -> void:
	ground()
	var crate := rigid(Shapes.box(), Vector3(1.25, 0.5, 0))
	var body := character(Shapes.capsule(), 0.5 * Y)
	await ticks(5)
	body.position.x = 0.5
	await ticks(30)
	between("the crate's place", crate.position.x, 1.25, 1.4)


func test_a_concave_character_lands() -> void:
	ground()
	var body := character(Shapes.concave_cube(), 0.7 * Y)
	await walk(body, ZERO, 40)
	near("height", body.position.y, 0.5, SLOP)

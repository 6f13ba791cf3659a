## SinewRope3D.
extends "res://spike.gd"

const LENGTH := 2.0
const ROPE_WEIGHT := 0.2 * LENGTH * G

var weight: RigidBody3D


## 100 kg hangs from the origin.
func loaded_rope() -> SinewRope3D:
	weight = rigid(Shapes.sphere(0.2), -(LENGTH + 0.2) * Y, 100)
	var rope := SinewRope3D.new()
	rope.node_a = get_path()
	rope.node_b = weight.get_path()
	rope.anchor_b = 0.2 * Y
	rope.position = X
	add_child(rope)
	await ticks(20)
	return rope


func test_it_carries_a_load() -> void:
	var rope := await loaded_rope()
	near("height", weight.position.y, -LENGTH - 0.2, MM)
	near("tension at the top", rope.get_tension(0), 100 * G + ROPE_WEIGHT, 1.0)
	near("the peak", rope.get_peak_tension(), rope.get_tension(0))
	near("the last point", rope.get_points()[-1], -LENGTH * Y, MM)
	same("a ray finds it", ray(Vector3(1, -1.05, 0), Vector3(-1, -1.05, 0)).get("collider"), rope)


func test_its_mesh_is_a_tube_that_faces_outwards() -> void:
	var rope := await loaded_rope()
	var arrays := rope.mesh.surface_get_arrays(0)
	var vertices: PackedVector3Array = rope.transform * arrays[Mesh.ARRAY_VERTEX]
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	var volume := 0.0
	for i: int in range(0, indices.size(), 3):
		var corner := vertices[indices[i]]
		volume += corner.dot(vertices[indices[i + 2]].cross(vertices[indices[i + 1]])) / 6
	var octagon := 2 * sqrt(2) * rope.radius ** 2
	near("volume over that of the tube", volume / (octagon * LENGTH), 1.0, 0.02)


func test_it_reels() -> void:
	var rope := await loaded_rope()
	rope.reel_speed = -0.5
	await ticks(60)
	rope.reel_speed = 0
	await ticks(30)
	near("length", rope.get_present_length(), LENGTH - 0.5, 0.02)
	near("height", weight.position.y, -rope.get_present_length() - 0.2, 2 * MM)


func test_it_is_cut_in_two() -> void:
	var rope := await loaded_rope()
	var lower := rope.cut(0.5) as SinewRope3D
	await ticks(30)
	near("the near length", rope.get_present_length(), 0.5)
	near("the far length", lower.get_present_length(), 1.5)
	near("the load falls", weight.linear_velocity.y, -0.5 * G, 0.1)
	near("with its part", lower.get_points()[-1], weight.position + 0.2 * Y, 0.01)
	check("which is drawn", lower.mesh.get_surface_count() == 1)


func test_it_lets_go(on: bool) -> void:
	var rope := await loaded_rope()
	if on:
		rope.free()
	else:
		rope.tie(1, ^"")
	await ticks(30)
	near("the load falls", weight.linear_velocity.y, -0.5 * G, 0.1)


func test_it_outlives_its_load() -> void:
	var rope := await loaded_rope()
	weight.free()
	await ticks(20)
	near("tension", rope.get_tension(0), ROPE_WEIGHT, 0.1)


func test_too_short_a_rope_is_an_error() -> void:
	expect_error("length")
	var rope := SinewRope3D.new()
	rope.anchor_b = 2 * X
	rope.length = 1
	add_child(rope)
	await ticks(3)
	same("points", rope.get_points().size(), 0)
	rope.length = 3
	near("length once mended", rope.get_present_length(), 3.0)


func test_it_can_be_tied_to_a_centre() -> void:
	weight = rigid(Shapes.sphere(), -LENGTH * Y)
	var rope := SinewRope3D.new()
	rope.node_a = get_path()
	rope.node_b = weight.get_path()
	add_child(rope)
	await ticks(30)
	near("position", weight.position, -LENGTH * Y, MM)


func test_a_cut_rope_stays_cut_when_it_is_edited() -> void:
	var rope := await loaded_rope()
	var lower := rope.cut(0.5) as SinewRope3D
	await ticks(10)
	rope.friction = 0.1
	lower.friction = 0.1
	await ticks(20)
	near("the near part", rope.get_present_length(), 0.5, MM)
	near("the load falls", weight.linear_velocity.y, -0.5 * G, 0.1)


func test_the_winch_and_a_cut_are_rolled_back() -> void:
	var rope := await loaded_rope()
	var world := get_world_3d().space
	var snapshot := SinewServer.space_snapshot(world)
	var lower := rope.cut(0.5)
	await ticks(10)
	SinewServer.space_restore(world, snapshot)
	rope.reel_speed = -0.5
	for i: int in 60:
		SinewServer.space_step(world, DT)
	near("height", weight.position.y, -LENGTH - 0.2 + 0.5, 0.02)
	await ticks(2)
	check("the far part is gone", not is_instance_valid(lower))

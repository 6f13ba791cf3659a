## Snapshots, and stepping a space from a script.
extends "res://spike.gd"

var bodies: Array[RigidBody3D] = []


func space_rid() -> RID:
	return get_world_3d().space


## A pile, a hinged bar and a rope, which only the test steps.
func build() -> void:
	PhysicsServer3D.space_set_active(space_rid(), false)
	ground("concave")
	for i: int in 9:
		var solid: String = Shapes.SOLIDS[i % Shapes.SOLIDS.size()]
		bodies.append(rigid(Shapes.solid(solid), Vector3(0.1 * i, 1 + 1.5 * i, 0.05 * i)))
	bodies.append(rod(Vector3(4, 2, 0)))
	join(HingeJoint3D.new(), null, bodies[-1], Vector3(4, 2, 0))
	var rope := SinewRope3D.new()
	rope.node_a = ^".."
	rope.anchor_a = Vector3(-3, 3, 0)
	rope.anchor_b = Vector3(-1, 3, 0)
	add_child(rope)
	await ticks(2)


## With a push in each step, as a player's input gives.
func advance(steps: int) -> Array[Transform3D]:
	for i: int in steps:
		SinewServer.space_step(space_rid(), DT)
		bodies[0].apply_central_impulse(Vector3(0.02, 0.1, 0))
	var poses: Array[Transform3D] = []
	for body: RigidBody3D in bodies:
		poses.append(body.transform)
	return poses


func test_a_replay_has_the_same_bits() -> void:
	await build()
	var before := advance(40)
	var snapshot := SinewServer.space_snapshot(space_rid())
	var after := advance(80)
	var hash_after := SinewServer.space_get_hash(space_rid())
	check("it has moved", after != before)
	check("it is restored", SinewServer.space_restore(space_rid(), snapshot))
	same("the nodes go back", advance(0), before)
	same("the replay", advance(80), after)
	same("the hash", SinewServer.space_get_hash(space_rid()), hash_after)


func test_what_exists_is_not_rolled_back() -> void:
	await build()
	var before := advance(10)
	var snapshot := SinewServer.space_snapshot(space_rid())
	advance(20)
	var gone := bodies[4].get_rid()
	var was_at := before[4].origin
	bodies[4].free()
	bodies.remove_at(4)
	before.remove_at(4)
	var newcomer := rigid(Shapes.sphere(), Vector3(-6, 2, 5))
	advance(5)
	var new_at := newcomer.position
	check("it is restored", SinewServer.space_restore(space_rid(), snapshot))
	same("the others go back", advance(0), before)
	same("the new one stays", newcomer.position, new_at)
	var point := PhysicsPointQueryParameters3D.new()
	point.position = was_at
	same("where %s was" % gone, space().intersect_point(point), [] as Array[Dictionary])
	advance(120)
	near("the new one lands", newcomer.position.y, 0.5, SLOP)


func test_a_break_and_an_overlap_are_rolled_back() -> void:
	PhysicsServer3D.space_set_active(space_rid(), false)
	bodies.append(rigid(Shapes.sphere(0.1)))
	var joint := weld(null, bodies[0], ZERO)
	var region := area(Shapes.sphere())
	var events := record(region, ["body_entered", "body_exited"])
	advance(2)
	var snapshot := SinewServer.space_snapshot(space_rid())
	tune(joint, {break_force = 0.1})
	advance(60)
	same("overlaps after the fall", region.get_overlapping_bodies().size(), 0)
	tune(joint, {break_force = null})
	SinewServer.space_restore(space_rid(), snapshot)
	same("overlaps after the restore", region.get_overlapping_bodies().size(), 1)
	advance(30)
	near("it is held again", bodies[0].position, ZERO, MM)
	same("signals", events.size(), 3)


func test_bad_bytes_change_nothing() -> void:
	await build()
	var snapshot := SinewServer.space_snapshot(space_rid())
	var poses := advance(10)
	expect_error()
	var damaged := snapshot.duplicate()
	damaged[damaged.size() - 9] ^= 1
	for bytes: PackedByteArray in [PackedByteArray(), snapshot.slice(0, 99), damaged]:
		check("it is refused", not SinewServer.space_restore(space_rid(), bytes))
	same("the poses", advance(0), poses)


func test_a_character_is_replayed() -> void:
	await build()
	var walker := character(Shapes.capsule(), Vector3(-2, 0.501, 5))
	bodies.append(rigid(Shapes.box(), Vector3(-1, 0.5, 5.1)))
	bodies[-1].collision_layer = 2
	var start := advance(5)[-1]
	var snapshot := SinewServer.space_snapshot(space_rid())
	var ends: Array[Transform3D] = []
	for attempt: int in 2:
		for i: int in 30:
			walker.move_and_collide(0.03 * X)
			advance(1)
		ends.append(bodies[-1].transform)
		SinewServer.space_restore(space_rid(), snapshot)
		near("the character goes back", walker.position.x, -2.0)
	between("the crate is pushed", ends[0].origin.x - start.origin.x, 0.5, 1)
	same("the replay", ends[1], ends[0])

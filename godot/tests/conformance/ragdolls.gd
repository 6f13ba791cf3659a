## PhysicalBone3D: an arm of three bones, 0.5 m each, along X from 2 m up.
extends "res://case.gd"

const JOINTS := {
	pin = PhysicalBone3D.JOINT_TYPE_PIN,
	cone = PhysicalBone3D.JOINT_TYPE_CONE,
	hinge = PhysicalBone3D.JOINT_TYPE_HINGE,
	six = PhysicalBone3D.JOINT_TYPE_6DOF,
}

var skeleton: Skeleton3D
var simulator: PhysicalBoneSimulator3D
var bones: Array[PhysicalBone3D] = []


func choices() -> Dictionary:
	return {joint = JOINTS.keys()}


func build(joint: String) -> void:
	skeleton = Skeleton3D.new()
	simulator = PhysicalBoneSimulator3D.new()
	skeleton.position = 2 * Y
	for i: int in 3:
		skeleton.add_bone("bone%d" % i)
		skeleton.set_bone_parent(i, i - 1)
		skeleton.set_bone_rest(i, pose(0.5 * X if i > 0 else ZERO))
	skeleton.reset_bone_poses()
	skeleton.add_child(simulator)
	add_child(skeleton)
	for i: int in 3:
		var bone := PhysicalBone3D.new()
		bone.set("bone_name", "bone%d" % i)
		bone.body_offset = pose(0.25 * X)
		bone.joint_type = JOINTS[joint]
		add_shape(bone, Shapes.capsule(0.08, 0.4), turned(Z, PI / 2))
		simulator.add_child(bone)
		bones.append(bone)
	await ticks(2)


func gap(i: int) -> float:
	return bones[i].to_global(-0.25 * X).distance_to(bones[i - 1].to_global(0.25 * X))


func test_follows_the_skeleton_until_started() -> void:
	await build("pin")
	skeleton.set_bone_pose_rotation(0, Quaternion(Z, PI / 2))
	await ticks(10)
	near("the last bone", state_of(bones[2]).transform.origin, 3.25 * Y, 1e-3)
	same("what a ray hits", ray(9 * Y, ZERO).get("collider"), bones[2])


func test_falls_in_one_piece(joint: String) -> void:
	ground()
	await build(joint)
	simulator.physical_bones_start_simulation()
	bones[2].apply_central_impulse(Y + Z)
	await ticks(150)
	for i: int in 3:
		between("height", bones[i].global_position.y, 0.08 - SLOP, 0.3)
	near("gaps", gap(1) + gap(2), 0, 0.02)


func test_hangs_from_a_bone_that_is_not_simulated() -> void:
	await build("pin")
	for bone: PhysicalBone3D in bones:
		bone.linear_damp = 4
	simulator.physical_bones_start_simulation([&"bone1"])
	await ticks(180)
	near("the first bone", bones[0].global_position, Vector3(0.25, 2, 0), 1e-3)
	near("the last bone", bones[2].global_position, Vector3(0.5, 1.25, 0), 0.03)


func test_hinge_limits() -> void:
	await build("hinge")
	for bone: PhysicalBone3D in bones:
		bone.linear_damp = 4
		bone.set("joint_constraints/angular_limit_enabled", true)
		bone.set("joint_constraints/angular_limit_lower", -10)
		bone.set("joint_constraints/angular_limit_upper", 30)
	simulator.physical_bones_start_simulation([&"bone1"])
	await ticks(120)
	near("the last bone's turn", turn_of(bones[2].global_basis), -PI / 3 * Z, 0.06)


func test_stops_and_starts_again() -> void:
	await build("cone")
	simulator.physical_bones_start_simulation()
	await ticks(20)
	simulator.physical_bones_stop_simulation()
	await ticks(5)
	near("back on the skeleton", state_of(bones[2]).transform.origin, Vector3(1.25, 2, 0), 1e-3)
	simulator.physical_bones_start_simulation()
	await ticks(30)
	near("height", bones[2].global_position.y, 2 - G / 8, 0.06)

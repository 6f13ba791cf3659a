## Gives bodies a shape and a mesh to match.
extends RefCounted


static func box(body: PhysicsBody3D, size: Vector3, color: Color) -> void:
	var shape := BoxShape3D.new()
	var mesh := BoxMesh.new()
	shape.size = size
	mesh.size = size
	_add(body, shape, mesh, color)


## It lies along Y, and `height` includes its ends.
static func capsule(body: PhysicsBody3D, radius: float, height: float, color: Color) -> void:
	var shape := CapsuleShape3D.new()
	var mesh := CapsuleMesh.new()
	shape.radius = radius
	shape.height = height
	mesh.radius = radius
	mesh.height = height
	_add(body, shape, mesh, color)


static func cylinder(body: PhysicsBody3D, radius: float, height: float, color: Color) -> void:
	var shape := CylinderShape3D.new()
	var mesh := CylinderMesh.new()
	shape.radius = radius
	shape.height = height
	mesh.top_radius = radius
	mesh.bottom_radius = radius
	mesh.height = height
	_add(body, shape, mesh, color)


## Adds a joint to `parent`, at a pose in the parent's axes.
static func join(
	parent: Node3D, joint: Joint3D, a: PhysicsBody3D, b: PhysicsBody3D, at: Transform3D
) -> void:
	joint.transform = at
	joint.node_a = a.get_path()
	joint.node_b = b.get_path()
	parent.add_child(joint)


## A cone joint with no spans is a rigid weld.
static func weld() -> ConeTwistJoint3D:
	var joint := ConeTwistJoint3D.new()
	joint.swing_span = 0
	joint.twist_span = 0
	return joint


static func _add(body: PhysicsBody3D, shape: Shape3D, mesh: PrimitiveMesh, color: Color) -> void:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	body.add_child(collision)
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	var look := MeshInstance3D.new()
	look.mesh = mesh
	look.material_override = material
	body.add_child(look)

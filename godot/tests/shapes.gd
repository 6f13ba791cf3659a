## Shape resources for the tests.
extends RefCounted

const SOLIDS: Array[String] = ["sphere", "box", "capsule", "cylinder", "hull"]
const SURFACES: Array[String] = ["box", "cylinder", "hull", "boundary", "concave", "height_map"]


static func sphere(radius := 0.5) -> SphereShape3D:
	var shape := SphereShape3D.new()
	shape.radius = radius
	return shape


static func box(x := 1.0, y := 1.0, z := 1.0) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = Vector3(x, y, z)
	return shape


static func capsule(radius := 0.3, height := 1.0) -> CapsuleShape3D:
	var shape := CapsuleShape3D.new()
	shape.radius = radius
	shape.height = height
	return shape


static func cylinder(radius := 0.5, height := 1.0) -> CylinderShape3D:
	var shape := CylinderShape3D.new()
	shape.radius = radius
	shape.height = height
	return shape


static func hull(points: PackedVector3Array) -> ConvexPolygonShape3D:
	var shape := ConvexPolygonShape3D.new()
	shape.points = points
	return shape


static func box_hull(size := Vector3.ONE) -> ConvexPolygonShape3D:
	var points: PackedVector3Array = []
	for i: int in 8:
		points.append(AABB(-size / 2, size).get_endpoint(i))
	return hull(points)


static func separation_ray(length: float, slide_on_slope := false) -> SeparationRayShape3D:
	var shape := SeparationRayShape3D.new()
	shape.length = length
	shape.slide_on_slope = slide_on_slope
	return shape


static func concave(faces: PackedVector3Array, backface := false) -> ConcavePolygonShape3D:
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	shape.backface_collision = backface
	return shape


## A level square of cells, facing up. Faces 2 (i + cells j) and the next are those of cell i along
## X and j along Z; the first has the cell's lowest corner.
static func grid(side := 20.0, cells := 10, backface := false) -> ConcavePolygonShape3D:
	var faces: PackedVector3Array = []
	var x := Vector3(side / cells, 0, 0)
	var z := Vector3(0, 0, side / cells)
	for j: int in cells:
		for i: int in cells:
			var corner := x * (i - cells / 2.0) + z * (j - cells / 2.0)
			faces.append_array([corner, corner + x, corner + z])
			faces.append_array([corner + x, corner + x + z, corner + z])
	return concave(faces, backface)


## A unit cube of triangles that face outwards.
static func concave_cube() -> ConcavePolygonShape3D:
	var faces: PackedVector3Array = []
	for side: int in 6:
		var out := Basis.IDENTITY[side % 3] * (0.5 if side < 3 else -0.5)
		var u := Basis.IDENTITY[(side + 1) % 3] / 2
		var v := u.cross(out) * 2
		faces.append_array([out - u - v, out + u - v, out - u + v])
		faces.append_array([out + u - v, out + u + v, out - u + v])
	return concave(faces)


## `height` takes x and z in the shape's own frame.
static func height_map(width: int, depth: int, height: Callable) -> HeightMapShape3D:
	var heights: PackedFloat32Array = []
	for j: int in depth:
		for i: int in width:
			heights.append(height.call(i - (width - 1) / 2.0, j - (depth - 1) / 2.0))
	var shape := HeightMapShape3D.new()
	shape.map_width = width
	shape.map_depth = depth
	shape.map_data = heights
	return shape


## One of SOLIDS, 1 m high.
static func solid(kind: String) -> Shape3D:
	match kind:
		"sphere":
			return sphere()
		"capsule":
			return capsule()
		"cylinder":
			return cylinder()
		"hull":
			return box_hull()
	return box()


static func solid_radius(kind: String) -> float:
	return 0.3 if kind == "capsule" else 0.5


## One of SURFACES, level and at least 20 m across.
static func surface(kind: String) -> Shape3D:
	match kind:
		"cylinder":
			return cylinder(10, 1)
		"hull":
			return box_hull(Vector3(20, 1, 20))
		"boundary":
			return WorldBoundaryShape3D.new()
		"concave":
			return grid()
		"height_map":
			return height_map(21, 21, func(_x: float, _z: float) -> float: return 0)
	return box(20, 1, 20)


static func surface_top(kind: String) -> float:
	return 0.5 if kind in SOLIDS else 0.0

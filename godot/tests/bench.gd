## Times a tick with 4000 moving boxes, in a stirred bin and adrift without gravity. Each is run as
## nodes, and as bare bodies of the server. On Sinew it also gives the library's own share.
extends SceneTree

const BOXES := 4000
const WARM_TICKS := 90
const TIMED_TICKS := 120

var bin: Node3D
var paddle: AnimatableBody3D
var bare: Array[RID] = []


func _initialize() -> void:
	var wanted := "".join(OS.get_cmdline_user_args())
	for scene: String in ["bin, nodes", "bin, bare", "adrift, nodes", "adrift, bare"]:
		if wanted and wanted not in scene:
			continue
		build(scene.ends_with("nodes"), scene.begins_with("adrift"))
		await measure(scene)
		while bare:
			PhysicsServer3D.free_rid(bare.pop_back())
		bin.free()
	quit()


func add_box(body: PhysicsBody3D, shape: BoxShape3D, at: Vector3) -> void:
	var node := CollisionShape3D.new()
	node.shape = shape
	body.add_child(node)
	body.position = at
	bin.add_child(body)


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func build(as_nodes: bool, adrift: bool) -> void:
	bin = Node3D.new()
	root.add_child(bin)
	add_box(StaticBody3D.new(), box(Vector3(60, 1, 60)), Vector3(0, -0.5, 0))
	for side: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		add_box(StaticBody3D.new(), box(Vector3.ONE * 22), side * 22 + Vector3.UP * 11)
	paddle = AnimatableBody3D.new()
	add_box(paddle, box(Vector3(19, 0.6, 0.5)), Vector3(0, 0.3, 0))
	var cube := box(Vector3.ONE * 0.5)
	bin.set_meta("cube", cube)
	for i: int in BOXES:
		var at := Vector3(i % 25 - 12, 2 + floori(i / 625.0), floori(i / 25.0) % 25 - 12) * 0.7
		at.x += 0.1 * sin(i)
		if adrift:
			at *= 2
			at.y += 25
		var rid: RID
		if as_nodes:
			var body := RigidBody3D.new()
			add_box(body, cube, at)
			rid = body.get_rid()
		else:
			rid = PhysicsServer3D.body_create()
			PhysicsServer3D.body_add_shape(rid, cube.get_rid())
			set_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM, Transform3D(Basis.IDENTITY, at))
			PhysicsServer3D.body_set_space(rid, root.world_3d.space)
			bare.append(rid)
		set_state(rid, PhysicsServer3D.BODY_STATE_CAN_SLEEP, false)
		if adrift:
			PhysicsServer3D.body_set_param(rid, PhysicsServer3D.BODY_PARAM_GRAVITY_SCALE, 0)
			set_state(rid, PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY, Vector3.UP)
			set_state(rid, PhysicsServer3D.BODY_STATE_ANGULAR_VELOCITY, Vector3(sin(i), 1, cos(i)))


func set_state(body: RID, state: PhysicsServer3D.BodyState, value: Variant) -> void:
	PhysicsServer3D.body_set_state(body, state, value)


func median(values: Array[float]) -> float:
	values.sort()
	return values[floori(values.size() / 2.0)]


func measure(label: String) -> void:
	var ticks: Array[float] = []
	var steps: Array[float] = []
	var rest: Array[float] = []
	for i: int in WARM_TICKS + TIMED_TICKS:
		paddle.rotation.y = 0.003 * i
		var start := Time.get_ticks_usec()
		await physics_frame
		if i < WARM_TICKS:
			continue
		ticks.append((Time.get_ticks_usec() - start) / 1000.0)
		if SinewServer.is_active():
			steps.append(1000 * SinewServer.space_get_stats(root.world_3d.space).time)
			rest.append(ticks[-1] / steps[-1] - 1)
	var line := "%s: a tick takes %.2f ms" % [label, median(ticks)]
	if not steps.is_empty():
		line += "; the library's step %.2f ms" % median(steps)
		line += ", and all else %.0f%% more" % (100 * median(rest))
	print(line)

## Plays the example without a window, by pressing its keys, and checks what each part does.
extends SceneTree

var yard: Node3D
var failures := 0


func _initialize() -> void:
	yard = (load("res://yard.tscn") as PackedScene).instantiate()
	root.add_child(yard)
	await hold([], 120)
	await check_hand_and_player()
	await check_ragdoll_and_rope()
	await check_car()
	quit(1 if failures > 0 else 0)


func set_keys(keys: Array[Key], pressed: bool) -> void:
	for key: Key in keys:
		var event := InputEventKey.new()
		event.keycode = key
		event.physical_keycode = key
		event.pressed = pressed
		Input.parse_input_event(event)
	Input.flush_buffered_events()


func hold(keys: Array[Key], ticks: int) -> void:
	set_keys(keys, true)
	for i: int in ticks:
		await physics_frame
	set_keys(keys, false)


func expect(what: String, value: float, lower: float, upper: float) -> void:
	var holds := value >= lower and value <= upper
	failures += int(not holds)
	print("%s %s: %.4f, from %s to %s" % ["pass" if holds else "FAIL", what, value, lower, upper])


func check_hand_and_player() -> void:
	var crate: Node3D = yard.get_node("Crate")
	var start := crate.position
	set_keys([KEY_E], true)
	await hold([KEY_R], 30)
	await hold([KEY_S], 60)
	await hold([], 60)
	expect("the player walks back, m", (yard.get_node("Player") as Node3D).position.z, 2.95, 3.05)
	expect("the crate's error, m", crate.position.distance_to(start + Vector3(0, 0.5, 3)), 0, 0.06)
	set_keys([KEY_E], false)
	await hold([], 90)
	expect("the crate is dropped, m", crate.position.y, 0.14, 0.16)


func check_ragdoll_and_rope() -> void:
	var ragdoll := yard.get_node("Ragdoll")
	expect("the ragdoll lies down, m", (ragdoll.get("torso") as Node3D).global_position.y, 0.1, 0.45)
	await hold([KEY_M], 120)
	var worst := 0.0
	for joint: Node in ragdoll.find_children("*", "Joint3D", false, false):
		worst = maxf(worst, SinewServer.joint_get_angles((joint as Joint3D).get_rid()).length())
	expect("tense, its joints are straight, rad", worst, 0, 0.05)
	var points := (yard.get_node("Rope") as SinewRope3D).get_points()
	expect("the rope's span, m", points[0].distance_to(points[-1]), 2.99, 3.002)


func check_car() -> void:
	var chassis: RigidBody3D = yard.get_node("Car").get("chassis")
	await hold([KEY_UP], 90)
	expect("the car goes forward, m/s", chassis.linear_velocity.x, 3.5, 5.1)
	await hold([KEY_UP, KEY_LEFT], 30)
	expect("and turns left, rad/s", chassis.angular_velocity.y, 0.5, 1.6)

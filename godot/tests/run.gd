## Runs the tests on the physics engine that the project settings name:
##
##     godot --headless --fixed-fps 60 --path . --script res://run.gd -- [PATTERN...]
##
## A test is a `test_` method of a script in conformance/, spikes/, extras/ or guards/, and is named
## FOLDER/FILE/METHOD. One with parameters runs for every combination that its script's `choices`
## gives. A pattern is part of a name, and may hold `*`. The last three folders run on an engine
## other than Sinew only if a pattern starts with their name.
extends SceneTree

const Case := preload("res://case.gd")
const Complaints := preload("res://complaints.gd")
const KnownFailures := preload("res://known_failures.gd")

## A test that has not ended by then is waiting for something that will never come.
const MOST_TICKS := 3000

var engine: String = ProjectSettings.get_setting("physics/3d/physics_engine")
var patterns := OS.get_cmdline_user_args()
var complaints := Complaints.new()
var passed := 0
var failed := 0
var known := 0


func _initialize() -> void:
	OS.add_logger(complaints)
	await physics_frame
	if running_engine() != engine:
		report("engine", "%s is running against %s asked for" % [running_engine(), engine])
	else:
		await run_folder("conformance")
		for folder: String in ["spikes", "extras", "guards"]:
			if engine == "Sinew" or is_asked_for(folder):
				await run_folder(folder)
	if passed + failed + known == 0:
		report("patterns", "no test matches %s" % patterns)
	if known > 0:
		print("%d known failures of %s" % [known, engine])
	print("%d passed, %d failed" % [passed, failed])
	OS.remove_logger(complaints)
	quit(1 if failed > 0 else 0)


## Godot falls back to its default engine in silence, but each has its own class of space state.
func running_engine() -> String:
	var state := root.world_3d.direct_space_state
	if state == null:
		return "no engine"
	if state is PhysicsDirectSpaceState3DExtension:
		return "Sinew"
	return "Jolt Physics" if state.get_class().begins_with("Jolt") else "GodotPhysics3D"


func is_asked_for(folder: String) -> bool:
	return Array(patterns).any(func(pattern: String) -> bool: return pattern.begins_with(folder))


func is_chosen(test: String) -> bool:
	for pattern: String in patterns:
		if test.match("*%s*" % pattern):
			return true
	return patterns.is_empty()


func run_folder(folder: String) -> void:
	for file: String in DirAccess.get_files_at("res://" + folder):
		if file.get_extension() == "gd":
			await run_file(folder.path_join(file))


func run_file(path: String) -> void:
	var script: GDScript = load("res://" + path)
	if script == null or not script.can_instantiate():
		report(path, "the script does not compile")
		return
	for method: Dictionary in script.get_script_method_list():
		var method_name: String = method.name
		if not method_name.begins_with("test_"):
			continue
		for arguments: Array in combinations(script, method.args):
			var test := path.get_basename().path_join(method_name.trim_prefix("test_"))
			if not arguments.is_empty():
				test += "(%s)" % ",".join(arguments)
			if not is_chosen(test):
				continue
			if KnownFailures.reason(engine, test).begins_with("not run"):
				report(test, "not run")
			else:
				report(test, await run_test(script, method_name, arguments))


func combinations(script: GDScript, parameters: Array) -> Array[Array]:
	var sample: Case = script.new()
	var choices := sample.choices()
	sample.free()
	var rows: Array[Array] = [[]]
	for parameter: Dictionary in parameters:
		var longer: Array[Array] = []
		for row: Array in rows:
			for value: Variant in choices[parameter.name]:
				longer.append(row + [value])
		rows = longer
	return rows


## Returns what went wrong, or nothing. Each test has a world, and so a space, of its own.
func run_test(script: GDScript, method: String, arguments: Array) -> String:
	complaints.take()
	var viewport := SubViewport.new()
	viewport.world_3d = World3D.new()
	var test: Case = script.new()
	viewport.add_child(test)
	root.add_child(viewport)
	test.run(method, arguments)
	var deadline := Engine.get_physics_frames() + MOST_TICKS
	while not test.finished and Engine.get_physics_frames() < deadline:
		await physics_frame
	var verdict := test.verdict
	if not test.finished:
		verdict.faults.append("still running after %d ticks" % MOST_TICKS)
	# The test's last coroutine may still be on the stack, so it is freed a tick later.
	await physics_frame
	test.free_rids()
	viewport.free()
	await physics_frame
	return verdict.conclude(complaints.take())


func report(test: String, fault: String) -> void:
	var reason := KnownFailures.reason(engine, test)
	if fault.is_empty():
		passed += 1
		print("pass ", test)
	elif reason.is_empty():
		failed += 1
		print("FAIL %s: %s" % [test, fault])
	else:
		known += 1
		print("known %s: %s" % [test, reason])

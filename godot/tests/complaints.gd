## Collects the engine's errors and warnings, which may come from any thread.
extends Logger

var _mutex := Mutex.new()
var _heard: Array[Dictionary] = []


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	# Jolt Physics says this when the machine is busy, whatever the test.
	if "exceeded the maximum number of jobs" in code:
		return
	var text := "%s (%s:%d)" % [rationale if rationale else code, file.get_file(), line]
	_mutex.lock()
	_heard.append({type = error_type, text = text})
	_mutex.unlock()


## Returns the `type` and `text` of each one since the last call.
func take() -> Array[Dictionary]:
	_mutex.lock()
	var heard := _heard
	_heard = []
	_mutex.unlock()
	return heard

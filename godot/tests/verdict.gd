## What one test found, and what it expected the engine to complain of.
extends RefCounted

const MOST_SHOWN := 4

var checks := 0
var faults: PackedStringArray = []
## For a Logger.ErrorType, part of the text that must be heard.
var expected: Dictionary[int, String] = {}
var tolerant := false


func conclude(complaints: Array[Dictionary]) -> String:
	var missing := expected.duplicate()
	for complaint: Dictionary in complaints:
		var type: int = complaint.type
		var text: String = complaint.text
		if expected.has(type) and (expected[type].is_empty() or expected[type] in text):
			missing.erase(type)
		elif type == Logger.ERROR_TYPE_SCRIPT or not tolerant:
			faults.append("unexpected %s: %s" % [_kind(type), text])
	for type: int in missing:
		faults.append('no %s against one expected with "%s"' % [_kind(type), missing[type]])
	if checks == 0 and faults.is_empty():
		faults.append("nothing was checked")
	var more := "; and %d more" % (faults.size() - MOST_SHOWN) if faults.size() > MOST_SHOWN else ""
	return "; ".join(faults.slice(0, MOST_SHOWN)) + more


func _kind(type: int) -> String:
	return "warning" if type == Logger.ERROR_TYPE_WARNING else "error"

## The base of the spikes: the scenes of scenes/joints in stock nodes, with the same bounds.
## Angles here are the library's, right-handed; a Generic6DOFJoint3D's are their negatives.
extends "res://case.gd"

const MM := 0.001
const DEGREE := PI / 180
## A 1 kg bar, 0.6 m long and 2 cm square, about its end.
const ROD_TORQUE := G * 0.3
const ROD_INERTIA := 0.6 * 0.6 / 3 + 0.02 * 0.02 / 12

var _peaks: Dictionary[String, float] = {}


## Calls the singleton with a joint's RID. Without one, the test fails but still runs.
func sinew(method: String, joint: Joint3D, ...values: Array) -> Variant:
	if Engine.has_singleton("SinewServer"):
		return Engine.get_singleton("SinewServer").callv(method, [joint.get_rid()] + values)
	if "no SinewServer" not in verdict.faults:
		verdict.faults.append("no SinewServer")
	return null


func tune(joint: Joint3D, values: Dictionary) -> void:
	for key: String in values:
		sinew("joint_set", joint, key, values[key])


## Keeps the greatest value of a figure. A NaN stays.
func peak(figure: String, value: float) -> void:
	if is_nan(value) or value > _peaks.get(figure, -INF):
		_peaks[figure] = value


func peak_of(figure: String) -> float:
	return _peaks.get(figure, NAN)


func bound(figure: String, lower: float, upper: float) -> void:
	between(figure, peak_of(figure), lower, upper)


func cube(at: Variant, side: float, mass: float) -> RigidBody3D:
	return floating(Shapes.box(side, side, side), at, mass)


## The bar lies along the pose's X from its origin, and has its weight.
func rod(end: Variant = ZERO) -> RigidBody3D:
	var body := rigid(Shapes.box(0.6, 0.02, 0.02), pose(end).translated_local(0.3 * X))
	body.can_sleep = false
	return body


## How far below level a bar points.
func droop(body: Node3D) -> float:
	return atan2(-body.basis.x.y, body.basis.x.x)


func weld(a: PhysicsBody3D, b: PhysicsBody3D, at: Variant) -> Joint3D:
	var joint := ConeTwistJoint3D.new()
	joint.swing_span = 0
	joint.twist_span = 0
	return join(joint, a, b, at)


## A Generic6DOFJoint3D with the `linear` or `angular` axes, or both, set free.
func six(a: PhysicsBody3D, b: PhysicsBody3D, at: Variant, free: Array[String]) -> Joint3D:
	var joint := Generic6DOFJoint3D.new()
	for drive: String in free:
		set_axes(joint, drive + "_limit", {enabled = false})
	return join(joint, a, b, at)


func set_axes(joint: Joint3D, group: String, values: Dictionary) -> void:
	for axis: int in 3:
		set_axis(joint, group, axis, values)


func limit_angle(joint: Joint3D, axis: int, lower: float, upper: float) -> void:
	var limit := {enabled = true, lower_angle = -upper, upper_angle = -lower}
	set_axis(joint, "angular_limit", axis, limit)


## Turns the `linear` or `angular` motors into a servo, with one cap on the whole vector.
func make_servo(joint: Joint3D, drive: String, cap: float, gain := 15.0) -> void:
	set_axes(joint, drive + "_motor", {enabled = true, force_limit = cap})
	tune(joint, {drive + "_servo_gain": gain, drive + "_motor_cap": cap})


## Twist about X, and the swing's rotation vector along Y and Z.
func angles_of(rotated: Basis) -> Vector3:
	var q := rotated.get_rotation_quaternion()
	var along := rotated.x
	var sine := Vector2(along.y, along.z).length()
	var stretch := atan2(sine, along.x) / sine if sine > 0 else 0.0
	return Vector3(wrapf(2 * atan2(q.x, q.w), -PI, PI), -along.z * stretch, along.y * stretch)


func angle_between(a: Basis, b: Basis) -> float:
	return turn_of(a.transposed() * b).length()


func circle(angle: float) -> Vector2:
	return Vector2.from_angle(angle)

## The tests that each built-in engine fails, and why. Sinew has no such list.
extends RefCounted

## A reason, and the names under conformance/ that it covers. A test is skipped if its reason starts
## with "not run".
const JOLT_PHYSICS := {
	"not run: it uses the freed body": ["server/a_body_freed_before_its_joint"],
	"areas are sorted only as a body enters them": ["areas/priority_changed_live"],
	"an area that does not monitor overrides nothing": ["areas/gravity_needs_no_monitoring"],
	"off by default": ["direct_state/a_kinematic_body_reports_a_static_one"],
	"a flat base catches on the ramp's thin edge": [
		"characters/walks_from_a_ramp_*(box)",
		"characters/walks_from_a_ramp_*(cylinder)",
		"characters/walks_from_a_ramp_*(hull)",
	],
	"the cone is a pyramid": ["joints/a_cone_is_round"],
	"each triangle is a result": ["queries/a_mesh_is_one_result"],
	"a sleeping body is not woken": ["rigid_modes/falls_when_its_support_goes(*)"],
	"the shape's transform is reset": ["server/a_replaced_shape_keeps_its_transform"],
	"a negative mass is taken in silence": ["server/a_bad_call_*(mass)"],
	"the plane's distance has the wrong sign": ["shapes/a_tilted_world_boundary(true)"],
	"not supported": [
		"joints/slider_twist_limits",
		"rigid_motion/impulse_before_entering_the_tree",
		"server/process_info",
		"server/space_parameters",
	],
}

const GODOT_PHYSICS := {
	"not run: it uses the freed body": ["server/a_body_freed_before_its_joint"],
	"the world is body B, which reverses every sign": [
		"joints/*_limits(*only_?)", "joints/hinge_motor(only_?)"
	],
	"angular limits are soft, and start early": [
		"joints/hinge_limits*", "joints/cone_spans(0)", "ragdolls/hinge_limits"
	],
	"a span under 0.05 leaves the swing free": ["joints/a_cone_with_no_spans_is_a_weld"],
	"the margin is ignored": ["queries/cast_motion_with_a_margin"],
	"the limit sticks": ["joints/slider_twist_limits"],
	"the impulse is clamped in each iteration": ["joints/hinge_max_impulse_is_for_a_tick"],
	"an angular motor needs its limit enabled": ["joints/six_angular_motor(?)"],
	"a pin drains a small bob's swing": ["joints/pendulum_period"],
	"the joint is lost": ["server/a_joint_made_before_its_bodies_have_a_space"],
	"a sleeping body is not woken": [
		"joints/a_motor_wakes_*",
		"rigid_modes/wakes(flag)",
		"rigid_modes/falls_when_its_support_goes(freed)",
		"rigid_modes/falls_when_its_support_goes(disabled)",
		"rigid_motion/lock_rotation",
	],
	"mass properties wait for the next step": ["rigid_motion/*impulse_straight_after_creation"],
	"mass properties are those of a box at the shape's origin": [
		"rigid_motion/inertia(c*)", "rigid_motion/centre_of_mass_of_a_hull"
	],
	"contacts report the impulse of the step before, or none": [
		"direct_state/contact_impulses_hold_friction",
		"direct_state/the_first_report_holds_the_blow",
	],
	"continuous collision slows the bullet first": ["collisions/continuous_collision_with_a_*"],
	"bodies jitter on triangles and cylinders": [
		"shapes/rests(*,concave)",
		"shapes/rests(*,height_map)",
		"shapes/rests(capsule,cylinder)",
		"shapes/slides_over_seams(height_map)",
	],
	"a mirrored mesh faces inwards": ["shapes/a_mirrored_body"],
	"monitorable is mishandled": ["areas/monitorable", "areas/a_hidden_area_sees_static_bodies"],
	"it does not return what was set": [
		"server/shape_data",
		"server/shape_margin",
		"server/reset_mass_properties",
		"server/joint_types_and_parameters",
	],
	"not supported": [
		"characters/stands_on_a_separation_ray(boundary)",
		"joints/six_linear_motor(?)",
		"joints/six_*_spring*",
		"joints/six_angular_equilibrium_*",
		"server/six_parameters(?)",
	],
}

const TABLES := {"Jolt Physics": JOLT_PHYSICS, "GodotPhysics3D": GODOT_PHYSICS}


static func reason(engine: String, test: String) -> String:
	var reasons: Dictionary = TABLES.get(engine, {})
	for why: String in reasons:
		for pattern: String in reasons[why]:
			if test.match("conformance/" + pattern):
				return why
	return ""

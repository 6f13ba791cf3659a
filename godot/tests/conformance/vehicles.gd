## VehicleBody3D, whose wheels are rays and impulses in the body's state callback.
extends "res://case.gd"

const MASS := 800.0
const STIFFNESS := 40.0
const WHEELBASE := 2.4

var wheels: Array[VehicleWheel3D] = []


## It faces +Z, steers at the front and drives at the back.
func parked_car() -> VehicleBody3D:
	var car: VehicleBody3D = undamped(VehicleBody3D.new(), MASS)
	for i: int in 4:
		var wheel := VehicleWheel3D.new()
		wheel.position = Vector3(0.8 if i % 2 else -0.8, 0, WHEELBASE * (0.5 if i < 2 else -0.5))
		wheel.use_as_steering = i < 2
		wheel.use_as_traction = i >= 2
		wheel.wheel_radius = 0.4
		wheel.wheel_rest_length = 0.2
		wheel.suspension_stiffness = STIFFNESS
		wheel.damping_compression = 4
		wheel.damping_relaxation = 4
		car.add_child(wheel)
		wheels.append(wheel)
	car.can_sleep = false
	place(car, Shapes.box(1.6, 0.4, 3), Vector3(0.1, 0.6, -7))
	await ticks(60)
	return car


func test_stands_on_its_springs(surface: String) -> void:
	var support := ground(surface)
	var car := await parked_car()
	# The node takes a ray of 1 m for one of 0.6 m, which softens its springs by as much.
	near("height", car.position.y, 0.6 - G / (4 * 0.6 * STIFFNESS), 0.005)
	for wheel: VehicleWheel3D in wheels:
		same("what a wheel is on", wheel.get_contact_body(), support)


func test_drives_and_brakes() -> void:
	ground()
	var car := await parked_car()
	car.engine_force = MASS
	await ticks(90)
	near("velocity", car.linear_velocity, 3 * Z, 0.1)
	near("revolutions a minute", wheels[0].get_rpm(), 3 / 0.4 * 60 / TAU, 3)
	car.engine_force = 0
	car.brake = 30
	await ticks(60)
	near("velocity after braking", car.linear_velocity, ZERO, 0.1)


func test_steers() -> void:
	ground("boundary")
	var car := await parked_car()
	car.steering = 0.3
	car.linear_velocity = 4 * Z
	await ticks(60)
	var speed := car.linear_velocity.dot(car.basis.z)
	near("yaw rate", car.angular_velocity.y, speed * tan(0.3) / WHEELBASE, 0.06)
	between("speed", speed, 3, 4)

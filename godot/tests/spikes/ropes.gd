## 100 kg on a rope of 100 PinJoint3Ds, with links of 0.1 m and 50 g. Stretch is the sum of the
## joints' gaps over the length.
extends "res://spike.gd"

const LINKS := 99
const LINK := 0.1
const WEIGHT := 100.0

## The links, and then the weight. Each one's Y points back along the rope.
var bodies: Array[RigidBody3D] = []


func build(angle: float) -> void:
	var along := turned(Z, angle)
	var shape := Shapes.capsule(0.02, LINK)
	for i: int in LINKS + 1:
		var at := along.translated_local(-(i + 0.5) * LINK * Y)
		var body := rigid(shape, at, 0.05) if i < LINKS else rigid(Shapes.sphere(0.15), at, WEIGHT)
		body.can_sleep = false
		body.collision_mask = 0
		join(PinJoint3D.new(), bodies[-1] if i > 0 else null, body, along * (-i * LINK * Y))
		bodies.append(body)


func stretch() -> float:
	var sum := 0.0
	var end := ZERO
	for body: RigidBody3D in bodies:
		sum += end.distance_to(body.transform * (LINK / 2 * Y))
		end = body.transform * (-LINK / 2 * Y)
	return sum / (LINKS * LINK)


func test_hangs() -> void:
	build(0)
	for i: int in 180:
		await ticks(1)
		peak("stretch, %", 100 * stretch())
	bound("stretch, %", 0, 0.01)


## Half a period from 60 degrees is 3.4 s.
func test_swings() -> void:
	build(PI / 3)
	var start := bodies[-1].position
	for i: int in 240:
		await ticks(1)
		peak("stretch, %", 100 * stretch())
		peak("far side / start", -bodies[-1].position.x / start.x)
	bound("stretch, %", 0, 0.1)
	bound("far side / start", 0.9, 1.01)

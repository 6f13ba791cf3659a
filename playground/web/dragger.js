// Dragging bodies with the pointer.
import * as THREE from 'three';

/** @typedef {import('./simulation.js').Simulation} Simulation */

const RAY_LENGTH = 1000;

export class Dragger {
  /** The most that it pulls with, in newtons. */
  strength = 1000;

  #simulation;
  #stage;
  #pointer = new THREE.Vector2();
  #picker = new THREE.Raycaster();
  /** The plane, facing the camera, in which the held point moves. @type {THREE.Plane | null} */
  #plane = null;

  /** @param {Simulation} simulation @param {import('./stage.js').Stage} stage */
  constructor(simulation, stage) {
    this.#simulation = simulation;
    this.#stage = stage;
    // In the capture phase, so that the camera's controls never hear of a press on a body.
    stage.canvas.addEventListener('pointerdown', (event) => this.#press(event), { capture: true });
    stage.canvas.addEventListener('pointermove', (event) => this.#track(event));
    stage.canvas.addEventListener('lostpointercapture', () => this.#letGo());
  }

  /** @param {PointerEvent} event */
  #track(event) {
    const { clientWidth, clientHeight } = this.#stage.canvas;
    this.#pointer.set(
      (2 * event.offsetX) / clientWidth - 1,
      1 - (2 * event.offsetY) / clientHeight,
    );
  }

  #ray() {
    this.#stage.camera.updateMatrixWorld();
    this.#picker.setFromCamera(this.#pointer, this.#stage.camera);
    return this.#picker.ray;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    this.#track(event);
    const ray = this.#ray();
    const fraction = this.#simulation.grab(ray.origin, ray.direction.clone().setLength(RAY_LENGTH));
    if (fraction < 0) return;
    const facing = this.#stage.camera.getWorldDirection(new THREE.Vector3());
    const point = ray.at(fraction * RAY_LENGTH, new THREE.Vector3());
    this.#plane = new THREE.Plane().setFromNormalAndCoplanarPoint(facing, point);
    this.#stage.canvas.setPointerCapture(event.pointerId);
    this.#stage.canvas.style.cursor = 'grabbing';
    event.stopImmediatePropagation();
  }

  #letGo() {
    this.#plane = null;
    this.#simulation.release();
    this.#stage.canvas.style.cursor = '';
    this.#stage.stale = true;
  }

  get holding() {
    return this.#plane !== null;
  }

  /** Comes before each frame's steps. */
  pull() {
    const to = this.#plane && this.#ray().intersectPlane(this.#plane, new THREE.Vector3());
    if (to) this.#simulation.pull(to, this.strength);
  }
}

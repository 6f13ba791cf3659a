// The renderer, the light and the camera.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { Cast } from './cast.js';
import { Overlay } from './overlay.js';
import { SKY } from './paints.js';

/** For a camera that looks along -Z. */
const TO_SUN = new THREE.Vector3(-0.3, 1, 0.6).normalize();
const UP = new THREE.Vector3(0, 1, 0);

/** A narrower view than this is zoomed out, so that it shows as much from side to side. */
const LEAST_ASPECT = 1.1;

/** Fails with a message for the user. @param {HTMLCanvasElement} canvas */
function makeRenderer(canvas) {
  try {
    return new THREE.WebGLRenderer({ canvas, antialias: true });
  } catch (cause) {
    throw new Error('It needs WebGL 2, which this browser lacks or has turned off.', { cause });
  }
}

export class Stage {
  camera = new THREE.PerspectiveCamera(38);
  cast = new Cast();
  overlay = new Overlay();
  /** Whether the picture is out of date. */
  stale = true;

  #scene = new THREE.Scene();
  #fog = new THREE.Fog(SKY);
  #sun = new THREE.DirectionalLight(0xfff4e5, 2.3);
  #toSun = TO_SUN.clone();
  /** The largest radius that the cast has had. */
  #framed = 0;
  #renderer;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.#renderer = makeRenderer(canvas);
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.toneMapping = THREE.NeutralToneMapping;
    this.#light();
    this.#scene.add(this.cast, this.overlay);
    this.orbit = new OrbitControls(this.camera, canvas);
    this.orbit.addEventListener('change', () => (this.stale = true));
    new ResizeObserver(() => this.#fit()).observe(canvas);
    this.#fit();
  }

  #light() {
    const room = new THREE.PMREMGenerator(this.#renderer).fromScene(
      new RoomEnvironment(),
      0.04,
      0.1,
      100,
      { size: 64 },
    );
    this.#scene.environment = room.texture;
    this.#scene.environmentIntensity = 0.45;
    this.#scene.background = new THREE.Color(SKY);
    this.#scene.fog = this.#fog;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(2048, 2048);
    this.#sun.shadow.radius = 2.5;
    this.#scene.add(this.#sun, this.#sun.target);
  }

  #fit() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.#renderer.setSize(width, height, false);
    this.camera.zoom = Math.min(width / height / LEAST_ASPECT, 1);
    // Looks a little aside in a large view, so that the read-out does not hide the scene.
    this.camera.setViewOffset(
      width,
      height,
      width > 580 && height > 520 ? 70 : 0,
      10,
      width,
      height,
    );
    this.stale = true;
  }

  /** From the camera to what it looks at. */
  get distance() {
    return this.camera.position.distanceTo(this.orbit.target);
  }

  /** The level direction in which the camera looks. */
  get ahead() {
    return new THREE.Vector3(0, 0, -1).applyAxisAngle(UP, this.orbit.getAzimuthalAngle());
  }

  /** The sun goes over the viewer's shoulder. @param {number[]} eye @param {number[]} target */
  lookFrom(eye, target) {
    this.camera.position.fromArray(eye);
    this.orbit.target.fromArray(target);
    this.orbit.minDistance = this.distance / 8;
    this.orbit.maxDistance = this.distance * 5;
    this.orbit.update();
    this.#toSun.copy(TO_SUN).applyAxisAngle(UP, this.orbit.getAzimuthalAngle());
  }

  /** For a scene that names no viewpoint: takes in the cast, with room to swing about the origin. */
  lookAtCast() {
    const ball = this.cast
      .bounds()
      .expandByPoint(new THREE.Vector3())
      .getBoundingSphere(new THREE.Sphere());
    this.#framed = Math.max(ball.radius, 0.3);
    const eye = new THREE.Vector3(0.6, 1.2, 5.1).multiplyScalar(this.#framed);
    this.lookFrom(eye.add(ball.center).toArray(), ball.center.toArray());
  }

  /** Moves only as far as it must if the cast travels, and backs away if it spreads. */
  keepCastInView() {
    const { center, radius } = this.cast.bounds().getBoundingSphere(new THREE.Sphere());
    const arm = this.camera.position.clone().sub(this.orbit.target);
    const away = center.sub(this.orbit.target);
    this.orbit.target.add(away.setLength(Math.max(away.length() - arm.length() / 8, 0)));
    if (radius > this.#framed) {
      arm.multiplyScalar(radius / this.#framed).clampLength(0, this.orbit.maxDistance);
      this.#framed = radius;
    }
    this.camera.position.copy(this.orbit.target).add(arm);
  }

  /**
   * Keeps up with a moving point, and swings in behind its heading, if any, as it travels.
   * @param {number[]} point @param {number[]} [heading]
   */
  chase(point, heading) {
    const travel = new THREE.Vector3().fromArray(point).sub(this.orbit.target);
    const arm = this.camera.position.clone().sub(this.orbit.target);
    if (heading) {
      const turn = Math.atan2(-heading[0], -heading[2]) - Math.atan2(arm.x, arm.z);
      const share = 1 - Math.exp(-0.12 * Math.hypot(travel.x, travel.z));
      arm.applyAxisAngle(UP, share * Math.atan2(Math.sin(turn), Math.cos(turn)));
    }
    this.camera.position.copy(this.orbit.target.add(travel)).add(arm);
    this.orbit.update();
  }

  /** The fog, the shadows and the depth range all follow the size of what is in view. */
  render() {
    const size = this.distance;
    Object.assign(this.#fog, { near: 1.5 * size, far: 9 * size });
    Object.assign(this.camera, { near: size / 50, far: 20 * size }).updateProjectionMatrix();
    const reach = 1.2 * size;
    const frustum = {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      far: 5 * size,
      near: 0,
    };
    Object.assign(this.#sun.shadow.camera, frustum).updateProjectionMatrix();
    this.#sun.shadow.normalBias = size / 400;
    this.#sun.target.position.copy(this.orbit.target);
    this.#sun.position.copy(this.orbit.target).addScaledVector(this.#toSun, 2 * size);
    this.#renderer.render(this.#scene, this.camera);
    this.stale = false;
  }
}

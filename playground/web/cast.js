// Keeps a mesh on the stage for every shape and rope in the world.
import * as THREE from 'three';
import { PAINT, glass, ground, isPinion, materialFor, paints, rope } from './paints.js';
import { TYPE, makeSolid } from './solids.js';

const SHAPE_FLOATS = 13;
const INK = { fixed: 2, sensor: 3 };

/** @param {Float32Array} shape @param {number} index */
function chooseMaterial([type, paint, ink, radius], index) {
  if (ink === INK.sensor) return glass;
  if (type === TYPE.plane || type === TYPE.field) return ground;
  if (paint === PAINT.tyre) {
    return type === TYPE.cylinder ? [paints[paint], paints[PAINT.steel]] : paints[PAINT.steel];
  }
  if (paint === PAINT.gear && isPinion(radius)) return paints[PAINT.steel];
  if (paint !== PAINT.plain) return materialFor(paint, index);
  return paints[ink === INK.fixed ? PAINT.stone : index % 2 ? PAINT.orange : PAINT.plain];
}

/** A fixed box over 40 m wide each way. @param {Float32Array} shape */
const isFloor = ([type, , ink, x, , z]) =>
  type === TYPE.box && ink === INK.fixed && Math.min(x, z) > 20;

/** Adds or removes meshes until there are `count`. @param {THREE.Group} group @param {number} count */
function meshesOf(group, count) {
  while (group.children.length < count) {
    group.add(Object.assign(new THREE.Mesh(), { receiveShadow: true, castShadow: true }));
  }
  const meshes = /** @type {THREE.Mesh[]} */ (group.children);
  for (const spare of meshes.slice(count)) spare.removeFromParent().geometry.dispose();
  return meshes;
}

/** @param {THREE.Mesh} mesh @param {{vertices: Float32Array, indices: Uint32Array}} tube */
function shapeTube(mesh, { vertices, indices }) {
  const old = mesh.geometry.getAttribute('position');
  if (old instanceof THREE.InterleavedBufferAttribute && old.array.length === vertices.length) {
    old.data.set(vertices, 0).needsUpdate = true;
    return;
  }
  const buffer = new THREE.InterleavedBuffer(vertices, 8).setUsage(THREE.DynamicDrawUsage);
  mesh.geometry.dispose();
  mesh.geometry = new THREE.BufferGeometry()
    .setIndex(new THREE.BufferAttribute(indices, 1))
    .setAttribute('position', new THREE.InterleavedBufferAttribute(buffer, 3, 0))
    .setAttribute('normal', new THREE.InterleavedBufferAttribute(buffer, 3, 3))
    .setAttribute('uv', new THREE.InterleavedBufferAttribute(buffer, 2, 6));
  mesh.material = rope;
  mesh.frustumCulled = false;
}

export class Cast extends THREE.Group {
  #shapes = new THREE.Group();
  #ropes = new THREE.Group();
  /** Shapes of one kind and size share a geometry. @type {Map<string, THREE.BufferGeometry>} */
  #solids = new Map();

  constructor() {
    super();
    this.add(this.#shapes, this.#ropes);
  }

  /** Comes before another world is shown. */
  forget() {
    for (const solid of this.#solids.values()) solid.dispose();
    this.#solids.clear();
  }

  /**
   * @param {import('./simulation.js').Simulation} simulation
   * @param {number} distance of the camera. A rope too thin to see from there is drawn thicker.
   */
  follow(simulation, distance) {
    const shapes = simulation.shapes();
    meshesOf(this.#shapes, shapes.length / SHAPE_FLOATS).forEach((mesh, i) => {
      const shape = shapes.subarray(i * SHAPE_FLOATS, (i + 1) * SHAPE_FLOATS);
      const [type, paint, , ...size] = shape.subarray(0, 6);
      const key = [type, paint, size].join();
      const solid =
        this.#solids.get(key) ?? makeSolid(type, paint, size, () => simulation.triangles(i));
      this.#solids.set(key, solid);
      mesh.geometry = solid;
      mesh.material = chooseMaterial(shape, i);
      mesh.castShadow = mesh.material !== ground && mesh.material !== glass && !isFloor(shape);
      mesh.position.fromArray(shape, 6);
      mesh.quaternion.fromArray(shape, 9);
      if (paint === PAINT.link && i % 2) mesh.rotateY(Math.PI / 2);
    });
    const tubes = simulation.ropes(distance / 900);
    meshesOf(this.#ropes, tubes.length).forEach((mesh, i) => shapeTube(mesh, tubes[i]));
  }

  /** Round all but the ground. */
  bounds() {
    const box = new THREE.Box3();
    for (const mesh of this.#shapes.children) if (mesh.castShadow) box.expandByObject(mesh);
    return box.expandByObject(this.#ropes, true);
  }
}

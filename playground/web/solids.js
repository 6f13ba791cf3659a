// A three.js geometry for each kind of shape.
import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { mergeGeometries, toCreasedNormals } from 'three/addons/utils/BufferGeometryUtils.js';
import { PAINT, isPinion } from './paints.js';

export const TYPE = { sphere: 0, box: 1, capsule: 2, cylinder: 3, field: 6, plane: 7 };

/** As in scenes/show/exhibit.h. */
const GEAR_MODULE = 0.025;

/** One tooth: the way along the pitch line in teeth, and the height over it in modules. */
const TOOTH = [
  [-0.33, -1.15],
  [-0.23, 0],
  [-0.11, 0.95],
  [0.11, 0.95],
  [0.23, 0],
  [0.33, -1.15],
];

/** @param {THREE.Shape} outline @param {number} half of the thickness */
function extruded(outline, half) {
  const options = { depth: 2 * half, bevelEnabled: false, curveSegments: 16 };
  return toCreasedNormals(new THREE.ExtrudeGeometry(outline, options).translate(0, 0, -half), 0.4);
}

/** @param {number} radius @param {number} angle */
const polar = (radius, angle) =>
  new THREE.Vector2(radius * Math.cos(angle), radius * Math.sin(angle));

/** Five round holes, which show a wheel turning. @param {THREE.Shape} outline @param {number} radius */
function pierce(outline, radius) {
  for (let i = 0; i < 5; i++) {
    const { x, y } = polar(0.56 * radius, (i * 2 * Math.PI) / 5);
    outline.holes.push(new THREE.Path().absarc(x, y, 0.23 * radius, 0, 2 * Math.PI, true));
  }
  return outline;
}

/** @param {number} radius @param {number} half */
function gear(radius, half) {
  const teeth = Math.round((2 * radius) / GEAR_MODULE);
  const points = Array.from({ length: teeth }, (_, i) =>
    TOOTH.map(([along, up]) =>
      polar(radius + up * GEAR_MODULE, ((i + along) * 2 * Math.PI) / teeth),
    ),
  );
  const outline = new THREE.Shape(points.flat());
  return extruded(isPinion(radius) ? outline : pierce(outline, radius), half).rotateX(Math.PI / 2);
}

/** @param {number} x @param {number} y @param {number} z half extents */
function rack(x, y, z) {
  const pitch = Math.PI * GEAR_MODULE;
  const each = Math.floor(y / pitch);
  const points = [new THREE.Vector2(x, each * pitch), new THREE.Vector2(x, -each * pitch)];
  for (let i = -each; i < each; i++) {
    for (const [along, up] of TOOTH) {
      points.push(new THREE.Vector2(-x - up * GEAR_MODULE, (i + 0.5 + along) * pitch));
    }
  }
  return extruded(new THREE.Shape(points), z);
}

/** A tyre and a hub, as two groups. @param {number} radius @param {number} half */
function wheel(radius, half) {
  const rim = 0.62 * radius;
  const round = 0.3 * half;
  const section = new THREE.Path()
    .moveTo(rim, -half)
    .lineTo(radius - round, -half)
    .absarc(radius - round, round - half, round, -Math.PI / 2, 0)
    .absarc(radius - round, half - round, round, 0, Math.PI / 2)
    .lineTo(rim, half);
  const tyre = toCreasedNormals(new THREE.LatheGeometry(section.getPoints(3), 40), 0.5);
  const disc = pierce(new THREE.Shape().absarc(0, 0, 1.02 * rim, 0, 2 * Math.PI), rim);
  return mergeGeometries([tyre, extruded(disc, 0.85 * half).rotateX(Math.PI / 2)], true);
}

/** An oval of wire that hooks round both ends of a capsule.
 * @param {number} radius @param {number} reach from its middle to an end */
function chainLink(radius, reach) {
  const [wire, bend] = [0.5 * radius, 1.15 * radius];
  const ring = new THREE.TorusGeometry(bend, wire, 8, 18);
  const places = ring.getAttribute('position');
  const straight = reach + wire - bend;
  // Pulls the ring's two halves apart.
  for (let i = 0; i < places.count; i++) {
    const y = places.getY(i);
    if (Math.abs(y) > 1e-6) places.setY(i, y + Math.sign(y) * straight);
  }
  return ring;
}

/** Takes texture coordinates in metres, as seen from above. @param {THREE.BufferGeometry} geometry */
function mappedFromAbove(geometry) {
  const places = geometry.getAttribute('position');
  const uv = new THREE.Float32BufferAttribute(2 * places.count, 2);
  for (let i = 0; i < places.count; i++) uv.setXY(i, places.getX(i), places.getZ(i));
  return geometry.setAttribute('uv', uv);
}

/** @param {Float32Array} corners */
function fromTriangles(corners) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute('position', new THREE.BufferAttribute(corners, 3));
  return mappedFromAbove(toCreasedNormals(geometry, 0.2));
}

/**
 * @param {number} type @param {number} paint @param {number[]} size
 * @param {() => Float32Array} triangles of a hull, mesh or height field
 * @returns {THREE.BufferGeometry}
 */
export function makeSolid(type, paint, [a, b, c], triangles) {
  switch (type) {
    case TYPE.sphere:
      return new THREE.SphereGeometry(a, 40, 24);
    case TYPE.box:
      if (paint === PAINT.rack) return rack(a, b, c);
      return new RoundedBoxGeometry(
        2 * a,
        2 * b,
        2 * c,
        1,
        Math.min(0.03, 0.16 * Math.min(a, b, c)),
      );
    case TYPE.capsule:
      if (paint === PAINT.link) return chainLink(a, a + b);
      return new THREE.CapsuleGeometry(a, 2 * b, 5, 16);
    case TYPE.cylinder:
      if (paint === PAINT.gear) return gear(a, b);
      return paint === PAINT.tyre ? wheel(a, b) : new THREE.CylinderGeometry(a, a, 2 * b, 40);
    case TYPE.plane:
      return mappedFromAbove(new THREE.PlaneGeometry(1000, 1000, 40, 40).rotateX(-Math.PI / 2));
    default:
      return fromTriangles(triangles());
  }
}

// What a browser spends on one frame of the sphere: noise, radii, positions and normals, with the
// simplex-noise and three packages. Prints median milliseconds as one line of JSON.
// Usage: node baseline.js SEGMENTS SPIKES
import { createNoise3D } from "simplex-noise";
import { SphereGeometry } from "three";

const [segments = 180, spikes = 1.5] = process.argv.slice(2).map(Number);
const frames = segments > 256 ? 30 : 120;
const AMPLITUDE = 0.8;

const simplex = createNoise3D();
const geometry = new SphereGeometry(1, segments, segments);
const unit = new Float32Array(geometry.getAttribute("position").array);
const corners = geometry.getIndex()?.array ?? new Uint32Array();
const radius = new Float32Array(unit.length / 3).fill(1);
const position = new Float32Array(unit.length);
const normal = new Float32Array(unit.length);

/**
 * @param {number} at The vertex's first component
 * @param {number} frequency
 * @param {number} shift
 */
function layer(at, frequency, shift) {
  return simplex(unit[at] * frequency + shift, unit[at + 1] * frequency + shift, unit[at + 2] * frequency + shift);
}

/**
 * @param {number} time
 * @param {number} push
 * @param {number} thinking
 */
function moveVertices(time, push, thinking) {
  const boosted = spikes * (1 + 1.5 * push);
  const detail = 0.08 * push * Math.max(0, Math.min(1.5 * (push - 0.2), 1));
  const follow = push === 0 ? 0.25 : 0.56;
  for (let vertex = 0; vertex < radius.length; vertex++) {
    const at = 3 * vertex;
    let height = 0.14 * (0.6 * layer(at, 0.5 * spikes, time) + 0.4 * layer(at, 0.3 * spikes, 0.7 * time));
    height += 0.25 * push * layer(at, boosted, 1.3 * time);
    if (detail !== 0) height += detail * layer(at, 2 * boosted, 1.8 * time);
    if (thinking !== 0) {
      const stir = 0.4 * layer(at, 2, 3.5 * time) + 0.35 * layer(at, 1, 2.5 * time) + 0.25 * layer(at, 0.5, 1.5 * time);
      height = (1 - thinking) * height + thinking * 0.35 * stir;
    }
    const reach = AMPLITUDE * (Math.abs(unit[at]) + Math.abs(unit[at + 1]) + Math.abs(unit[at + 2]));
    radius[vertex] += follow * (Math.max(0.55, Math.min(1 + reach * height, 1.45)) - radius[vertex]);
    for (let part = at; part < at + 3; part++) position[part] = unit[part] * radius[vertex];
  }
}

// On bare arrays, which is faster than three's own computeVertexNormals.
function sumNormals() {
  normal.fill(0);
  for (let first = 0; first < corners.length; first += 3) {
    const origin = 3 * corners[first];
    const left = 3 * corners[first + 1];
    const right = 3 * corners[first + 2];
    const leftX = position[left] - position[origin];
    const leftY = position[left + 1] - position[origin + 1];
    const leftZ = position[left + 2] - position[origin + 2];
    const rightX = position[right] - position[origin];
    const rightY = position[right + 1] - position[origin + 1];
    const rightZ = position[right + 2] - position[origin + 2];
    for (let corner = first; corner < first + 3; corner++) {
      const at = 3 * corners[corner];
      normal[at] += leftY * rightZ - leftZ * rightY;
      normal[at + 1] += leftZ * rightX - leftX * rightZ;
      normal[at + 2] += leftX * rightY - leftY * rightX;
    }
  }
  for (let at = 0; at < normal.length; at += 3) {
    const length = Math.sqrt(normal[at] * normal[at] + normal[at + 1] * normal[at + 1] + normal[at + 2] * normal[at + 2]);
    const factor = length > 0 ? 1 / length : 0;
    for (let part = at; part < at + 3; part++) normal[part] *= factor;
  }
}

/**
 * @param {number} push
 * @param {number} thinking
 */
function median(push, thinking) {
  const durations = Array.from({ length: frames + frames / 3 }, (_, frame) => {
    const began = performance.now();
    moveVertices(3 + 0.0005 * frame, push + 0.5 * push * Math.sin(0.4 * frame), thinking);
    sumNormals();
    return performance.now() - began;
  });
  return durations.slice(-frames).sort((shorter, longer) => shorter - longer)[frames / 2];
}

console.log(JSON.stringify({ idle: median(0, 0), speaking: median(0.8, 0), thinking: median(0.8, 0.5) }));

// Shows Orbvox's frames. It asks for one at a time, so a slow page skips frames and queues none.
"use strict";

const LONGEST_SIDE = 1920;
const RETRY_MS = 500;
const PATIENCE_MS = 5000;

/** @returns {number[]} The frame's width and height, in the page's shape. */
function wantedSize() {
  const scale = Math.min(devicePixelRatio, LONGEST_SIDE / Math.max(innerWidth, innerHeight, 1));
  return [innerWidth, innerHeight].map((side) => Math.max(16, Math.floor(side * scale)));
}

/** @returns {Promise<ImageData>} */
async function nextFrame() {
  const [width, height] = wantedSize();
  const response = await fetch(`frame/${width}x${height}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
  return new ImageData(new Uint8ClampedArray(await response.arrayBuffer()), width, height);
}

/** @param {CanvasRenderingContext2D} context */
async function show(context) {
  const { canvas } = context;
  for (;;) {
    try {
      const frame = await nextFrame();
      if (canvas.width !== frame.width || canvas.height !== frame.height) {
        [canvas.width, canvas.height] = [frame.width, frame.height];
      }
      context.putImageData(frame, 0, 0);
    } catch {
      // A frozen body on stream would pass for a live one.
      context.clearRect(0, 0, canvas.width, canvas.height);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

const context = document.querySelector("canvas")?.getContext("2d");
if (context) show(context);

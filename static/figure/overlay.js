// Marks on an SVG layer of their own, so that a frame or a slider redraws only them.

import { atFrame } from "./scene.js";
import { arrowhead, bars, line, polygon, symbols } from "./shapes.js";
import { textAt } from "./text.js";

/**
 * @import {Mark} from "./scene.js"
 * @typedef {{pixels(x: number, y: number, z: number): number[]}} Projection
 * @typedef {(xs: number[], ys: number[], frame: number, projection: Projection) => void} Painter
 */

/** @type {Record<string, string>} */
const DASHES = { solid: "none", dash: "7 5", dot: "2 4", dashdot: "8 4 2 4" };
const LABEL_GAP = 7;

/** @type {(parent: Element, tag: string, style: Record<string, string | number>) => SVGElement} */
function add(parent, tag, style) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.assign(element.style, style);
  return parent.appendChild(element);
}

/** @type {Record<Mark["kind"], (group: Element, mark: Mark, colour: string) => Painter>} */
const PAINTERS = {
  curve(group, mark, stroke) {
    // Round joins are slow to rasterise, and among hundreds of corners nobody sees them.
    const strokeLinejoin = mark.x.length > 200 && !mark.x.columns ? "bevel" : "round";
    const pen = { stroke, strokeWidth: mark.width, strokeLinejoin };
    const path = add(group, "path", { ...pen, fill: "none", strokeDasharray: DASHES[mark.dash] });
    const head = mark.arrow ? add(group, "path", { ...pen, fill: stroke }) : null;
    return (xs, ys) => {
      path.setAttribute("d", line(xs, ys));
      head?.setAttribute("d", arrowhead(xs, ys));
    };
  },
  points(group, mark, colour) {
    const style = mark.hollow
      ? { fill: "none", stroke: colour }
      : { fill: colour, stroke: "var(--paper)" };
    // Outlines go under the fills, or in a crowd they would hide them.
    const path = add(group, "path", { ...style, strokeWidth: 1.5, paintOrder: "stroke" });
    return (xs, ys) => path.setAttribute("d", symbols(xs, ys, mark.symbol, mark.size));
  },
  region(group, mark, fill) {
    const strokeWidth = mark.role.startsWith("field-") ? 0.5 : 0;
    const path = add(group, "path", { fill, stroke: "var(--paper)", strokeWidth });
    return (xs, ys) => path.setAttribute("d", polygon(xs, ys));
  },
  bars(group, mark, fill) {
    const path = add(group, "path", { fill });
    return (xs, ys, _frame, { pixels }) => {
      const [left, floor] = pixels(0, 0, 0);
      path.setAttribute("d", bars(xs, ys, floor, pixels(mark.width, 0, 0)[0] - left));
    };
  },
  label(group, mark, fill) {
    const [vertical, horizontal] = mark.side.split(" ");
    const across = ["left", "center", "right"].indexOf(horizontal);
    const down = ["top", "middle", "bottom"].indexOf(vertical);
    const text = add(group, "text", {
      fill,
      textAnchor: ["end", "middle", "start"][across],
      dominantBaseline: ["text-after-edge", "central", "text-before-edge"][down],
    });
    return ([x], [y], frame) => {
      const shown = Number.isFinite(x + y);
      text.textContent = shown ? textAt(mark.text, frame) : "";
      if (!shown) return;
      text.setAttribute("x", String(x + (across - 1) * LABEL_GAP));
      text.setAttribute("y", String(y + (down - 1) * (LABEL_GAP - 2)));
    };
  },
};

/**
 * Fills `svg` with the marks, and returns the function that moves them to a frame.
 * @param {SVGElement} svg
 * @param {Mark[]} marks
 */
export function overlay(svg, marks) {
  svg.replaceChildren();
  const painters = marks.map((mark) => {
    const group = add(svg, "g", { fillOpacity: mark.opacity, strokeOpacity: mark.opacity });
    Object.assign(group.dataset, { kind: mark.kind, role: mark.role, name: mark.name });
    return PAINTERS[mark.kind](group, mark, `var(--${mark.role})`);
  });
  /** @type {(frame: number, projection: Projection) => void} */
  return (frame, projection) => {
    marks.forEach((mark, index) => {
      const [x, y, z] = [mark.x, mark.y, mark.z ?? mark.y].map((series) =>
        atFrame(series, frame, mark.trail),
      );
      const [xs, ys] = [0, 1].map(() => new Array(Math.max(x.length, y.length)));
      for (let i = 0; i < xs.length; i++) {
        // A single number stands for every point, as in NumPy.
        [xs[i], ys[i]] = projection.pixels(x[i % x.length], y[i % y.length], z[i % z.length]);
      }
      painters[index](xs, ys, frame, projection);
    });
  };
}

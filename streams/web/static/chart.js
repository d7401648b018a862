// Net sentiment as a line for each entity, above bars for the first one's counts.

import { h, svg } from "./dom.js";
import { clock, day, nameOf, number, points, total } from "./format.js";

const MAX_POINTS = 60;
const [LEFT, TOP, LINES, GAP, BARS, LABELS] = [36, 8, 120, 10, 34, 22];
const HEIGHT = TOP + LINES + GAP + BARS + LABELS;
const DAY_SECONDS = 86400;

// All timelines end now, but may start on different days. Long ones are summed into wider steps.
function aligned(timelines) {
  const longest = timelines.reduce((a, b) => (b.points.length > a.points.length ? b : a)).points;
  const width = Math.ceil(longest.length / MAX_POINTS);
  const lines = timelines.map(({ points: own }) => {
    const steps = [];
    longest.forEach(({ from }, index) => {
      const step = (steps[Math.floor(index / width)] ??= {
        from,
        negative: 0,
        neutral: 0,
        positive: 0,
      });
      const point = own[index - longest.length + own.length];
      for (const key of point ? ["negative", "neutral", "positive"] : []) step[key] += point[key];
    });
    return steps;
  });
  return { lines, days: (width * timelines[0].step_seconds) / DAY_SECONDS };
}

const net = (step) => (total(step) ? (step.positive - step.negative) / total(step) : null);

export function chart({ timelines, width }) {
  const { lines, days } = aligned(timelines);
  const steps = lines[0];
  const band = (width - LEFT) / steps.length;
  const x = (index) => LEFT + band * (index + 0.5);
  const nets = lines.flat().map(net);
  const high = Math.max(0.5, Math.ceil(Math.max(...nets) * 2) / 2);
  const low = Math.min(0, Math.floor(Math.min(...nets) * 2) / 2);
  const y = (value) => TOP + (LINES * (high - value)) / (high - low);
  const year = days * steps.length > 300 ? "numeric" : undefined;
  const when = ({ from }) => (days < 1 ? clock(from) : day(from, year));

  const grid = [1, 0.5, 0, -0.5, -1]
    .filter((value) => value >= low && value <= high)
    .map((value) => [
      svg("line", {
        class: value ? "grid" : "grid zero",
        x1: LEFT,
        x2: width,
        y1: y(value),
        y2: y(value),
      }),
      svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" }, points(value)),
    ]);

  const every = Math.ceil((year ? 100 : 72) / band);
  const labels = steps.map(
    (step, index) =>
      index % every === 0 &&
      x(index) < width - 24 &&
      svg("text", { x: x(index), y: HEIGHT - 4, "text-anchor": "middle" }, when(step)),
  );

  const tallest = Math.max(1, ...steps.map(total));
  const barWidth = Math.min(band * 0.7, 44);
  const bars = steps.map((step, index) => {
    let top = HEIGHT - LABELS;
    return ["negative", "neutral", "positive"].map((polarity) => {
      const height = (BARS * step[polarity]) / tallest;
      top -= height;
      return svg("rect", {
        class: polarity,
        x: x(index) - barWidth / 2,
        y: top,
        width: barWidth,
        height,
      });
    });
  });

  const curves = lines.map((line, series) => {
    const spots = line.flatMap((step, index) => (total(step) ? [[x(index), y(net(step))]] : []));
    return svg(
      "g",
      { class: `series-${series}` },
      svg("polyline", { points: spots.join(" ") }),
      spots.map(([cx, cy]) => svg("circle", { cx, cy, r: steps.length > 31 ? 1.5 : 3 })),
    );
  });

  const tip = h("div", { class: "tip", hidden: "" });
  function point(event) {
    const offset = event.clientX - event.currentTarget.getBoundingClientRect().left;
    const index = Math.max(0, Math.min(steps.length - 1, Math.floor((offset - LEFT) / band)));
    tip.replaceChildren(
      h("b", {}, days > 1 ? `${days} days from ${when(steps[index])}` : when(steps[index])),
      ...lines.map(({ [index]: step }, series) =>
        h(
          "div",
          {},
          lines.length > 1 && `${nameOf(timelines[series].entity)}: `,
          `${points(net(step))} (${number(step.positive)} positive, ${number(step.negative)} negative)`,
        ),
      ),
    );
    tip.hidden = false;
    tip.style.left = `${Math.max(0, Math.min(x(index) - tip.offsetWidth / 2, width - tip.offsetWidth))}px`;
  }

  const attributes = {
    viewBox: `0 0 ${width} ${HEIGHT}`,
    role: "img",
    "aria-label": "Net sentiment over time",
  };
  const pointer = {
    pointermove: point,
    pointerdown: point,
    pointerleave: () => (tip.hidden = true),
  };
  return [svg("svg", { ...attributes, ...pointer }, grid, labels, bars, curves), tip];
}

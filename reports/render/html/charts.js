// Axes and marks, in SVG.

const CHART = { width: 560, height: 270, left: 66, right: 548, top: 18, bottom: 240 };

function scale(from, to, start, end) {
  return (value) => start + ((value - from) / (to - from || 1)) * (end - start);
}

// About four round values between the two.
function roundTicks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (factor * power) <= 5.5);
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step) - first + 1;
  return Array.from({ length: count > 0 ? count : 0 }, (_, i) => (first + i) * step);
}

function label(x, y, anchor, words, kind = "tick") {
  return shape("text", { x, y, "text-anchor": anchor, class: kind }, words);
}

function horizontal(y, kind) {
  return shape("path", { class: kind, d: `M${CHART.left} ${y}H${CHART.right}` });
}

function vertical(x, kind) {
  return shape("path", { class: kind, d: `M${x} ${CHART.top}V${CHART.bottom}` });
}

function polyline(points, kind) {
  return shape("polyline", { class: kind, points: points.join(" ") });
}

function dot(x, y, kind, words, radius = 4) {
  return shape("circle", { cx: x, cy: y, r: radius, class: kind }, shape("title", {}, words));
}

// A tick is [position, words].
function chart(caption, xTicks, yTicks, marks, footer) {
  return element("figure", { class: "card chart" },
    element("figcaption", {}, caption),
    shape("svg", { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img" },
      yTicks.map(([y, words]) => [horizontal(y, "rule"), label(CHART.left - 8, y + 4, "end", words)]),
      xTicks.map(([x, words]) =>
        label(x, CHART.bottom + 20, x > CHART.right - 30 ? "end" : "middle", words)),
      marks),
    footer);
}

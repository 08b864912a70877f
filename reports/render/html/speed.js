// Bandwidth against size, the table of timings, and history plots.

const TARGET_COLOURS = 6;
const MOST_DOTS = 1500;

const speedOf = (entry) => entry.details.speed;
const colourOf = (targets, target) => `series${targets.indexOf(target) % TARGET_COLOURS}`;

function sizeTicks(low, high, x) {
  const step = Math.ceil((high - low + 1) / 6);
  const ticks = [];
  for (let power = Math.ceil(low); power <= high; power += step) {
    ticks.push([x(power), asSize(2 ** power)]);
  }
  return ticks;
}

// Cases that differ only in size are joined by a line.
function bandwidthMarks(entries, targets, place) {
  const stride = Math.ceil(entries.length / MOST_DOTS);
  const shown = entries.filter((_, i) => i % stride === 0);
  shown.sort((a, b) => speedOf(a).bytes - speedOf(b).bytes);
  const sweeps = groupBy(shown, (entry) => entry.name.replace(/\/(size|count|samples)=[^/]*/, ""));
  const lines = [...sweeps.values()].filter((sweep) => sweep.length > 1).map((sweep) =>
    polyline(sweep.map(place), `line ${colourOf(targets, sweep[0].target)}`));
  const dots = shown.map((entry) => dot(...place(entry), `dot ${colourOf(targets, entry.target)}`,
    `${entry.name}\n${plain(speedOf(entry).rate / 1e9)} GB/s\n${speedOf(entry).warnings}`));
  return [lines, dots,
    stride > 1 && label(CHART.right, CHART.bottom - 8, "end", `one case in ${stride}`)];
}

function bandwidthChart(title, entries, targets) {
  const powers = entries.map((entry) => Math.log2(speedOf(entry).bytes));
  const [low, high] = [least(powers) - 1, most(powers) + 1];
  const ceiling = most(entries.map((entry) => speedOf(entry).ceiling ?? 0)) / 1e9;
  const top = 1.06 * Math.max(ceiling, most(entries.map((entry) => speedOf(entry).rate)) / 1e9);
  const x = scale(low, high, CHART.left, CHART.right);
  const y = scale(0, top, CHART.bottom, CHART.top);
  const place = (entry) => [x(Math.log2(speedOf(entry).bytes)), y(speedOf(entry).rate / 1e9)];
  const roof = ceiling > 0 && [horizontal(y(ceiling), "ceiling"),
    label(CHART.left + 4, y(ceiling) - 6, "start", `ceiling ${plain(ceiling)} GB/s`)];
  const legend = distinct(entries, (entry) => entry.target).map((target) =>
    element("span", { class: `key ${colourOf(targets, target)}` }, target));
  return chart(element("b", {}, title), sizeTicks(low, high, x),
    roundTicks(0, top).map((value) => [y(value), Number(value.toPrecision(3))]),
    [roof, bandwidthMarks(entries, targets, place)], element("p", { class: "legend" }, legend));
}

function bandwidthSection({ cases, targets }) {
  const moving = cases.filter((entry) => speedOf(entry)?.rate > 0);
  const groups = [...groupBy(moving, (entry) =>
    `${entry.name.split("/", 2)[1]} on ${speedOf(entry).device}`)];
  return groups.length > 0 && [
    explanation("GB/s against the bytes read and written in one call. The ceiling is the best " +
      "rate at which the device was measured to copy, read or write."),
    paged(groups, 6, element("div", { class: "charts" }), (pair) => bandwidthChart(...pair, targets)),
  ];
}

function shareCell({ rate, ceiling }) {
  if (!(rate > 0 && ceiling > 0)) return cell("");
  const percent = (100 * rate) / ceiling;
  return element("td", { class: "figure share", style: `--share: ${Math.min(percent, 100)}%` },
    `${percent.toFixed(0)}%`);
}

function timingsSection({ cases }) {
  const timed = groupBy(cases.filter(speedOf), (entry) => entry.name.slice(entry.target.length));
  const headings = ["case", ">time", ">spread", ">GB/s", ">rate", ">of ceiling", "cache", "notes"];
  return timed.size > 0 && pagedTable(headings, [...timed.values()].flat(), 30, (entry) => {
    const speed = speedOf(entry);
    return [
      cell(entry.name, "name"),
      cell(asTime(speed.seconds), "figure"),
      cell(speed.spread === null ? "" : `${(100 * speed.spread).toFixed(1)}%`, "figure"),
      cell(plain(toNumber(speed.rate) / 1e9), "figure"),
      cell(speed.items, "figure"),
      shareCell(speed),
      cell(speed.cache),
      cell(speed.warnings, "warning"),
    ];
  });
}

function readPoint([run, started, seconds, level, step, driver, metrics], index) {
  return { run, started, seconds, level, step, driver, metrics, index };
}

function historyEvents(series, points, x) {
  const flag = (point, kind, words, line) => {
    const at = x(point.index - 0.5);
    const left = at > CHART.width / 2;
    return [vertical(at, kind), label(at + (left ? -5 : 5), CHART.top + 14 * line - 4,
      left ? "end" : "start", words, `tick ${kind}`)];
  };
  return points.map((point) => [
    point.step && vertical(x(point.index - 0.5), "level-change"),
    point.driver && flag(point, "driver", `driver ${point.driver}`, 1),
    point.index > 0 && point.index === series.baseline && flag(point, "accepted", "accepted", 2),
    point.index === series.firstBad && flag(point, "first-bad", `first bad: ${point.run}`, 0),
  ]);
}

function historyCaption(series) {
  const moved = ["step", "drift", "faster"].includes(series.trend);
  const remarks = [series.model, series.warm && "warm cache", series.remark,
    series.note && `accepted: ${series.note}`];
  return [badge(moved ? `${series.trend} ${asChange(series.change)}` : series.trend, series.trend),
    " ", element("code", {}, series.name),
    element("div", { class: "aside" }, remarks.filter(Boolean).join(" · "))];
}

function historyChart(series) {
  const points = series.points.map(readPoint);
  const times = points.map((point) => point.seconds);
  const room = Math.max(0.25 * (most(times) - least(times)), 0.02 * most(times));
  const [low, high] = [Math.max(least(times) - room, 0), most(times) + room];
  const x = scale(-0.5, points.length - 0.5, CHART.left, CHART.right);
  const y = scale(low, high, CHART.bottom, CHART.top);
  const quiet = points.filter((point) => point.level !== null);
  const level = quiet.flatMap((point) =>
    [-0.5, 0.5].map((side) => [x(point.index + side), y(point.level)]));
  const dots = points.map((point) => dot(x(point.index), y(point.seconds),
    point.level === null ? "set-aside" : "dot series0",
    `${point.run}, ${point.started}\n${asTime(point.seconds)}\n${point.metrics ?? ""}` +
      (point.level === null ? "\nthe control moved" : ""), points.length > 60 ? 2 : 3.5));
  const named = points.filter((point) => point.index % Math.ceil(points.length / 6) === 0);
  return chart(historyCaption(series), named.map((point) => [x(point.index), point.run.slice(0, 10)]),
    roundTicks(low, high).map((value) => [y(value), asTime(value)]),
    [historyEvents(series, points, x), polyline(level, "level"), dots]);
}

function historySection({ history }) {
  return history.length > 0 && [
    explanation("Each dot is a run, and the line is the level fitted to them. Hollow runs were " +
      "set aside because their control moved."),
    paged(history, 8, element("div", { class: "charts" }), historyChart),
  ];
}

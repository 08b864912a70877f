// The function-by-target ULP table, and error maps over the complex plane.

// The upper edges of the error classes, each with a colour in the style sheet.
const ULP_EDGES = [0.5, 1, 2, 4, 10, 100, 1e4, Infinity];
const BAND_EDGES = ["0", "2^-60", "2^-12", "1/2", "1", "2", "2^6", "2^60", "∞"];
const MAP_SIDE = 16;
const MAP_CAP = 1e9;

const ulpClass = (ulp) => `ulp${ULP_EDGES.findIndex((edge) => ulp <= edge)}`;
const functionOf = (name) => name.split("/", 4).join("/");

function ulpLegend() {
  return element("p", { class: "legend" }, ULP_EDGES.map((edge) =>
    element("span", { class: `swatch ${ulpClass(edge)}` }, edge < Infinity ? `≤ ${edge}` : "more")));
}

function ulpCell(entries) {
  if (!entries) return cell("");
  const worst = entries.reduce((a, b) => (b.ulp > a.ulp ? b : a));
  const failing = entries.filter((entry) => entry.standing !== "passed").length;
  const title = [worst.name, worst.details.worst && `at ${worst.details.worst}`,
    failing > 0 && `${failing} of ${entries.length} cases did not pass`];
  return element("td", {
    class: `figure ${ulpClass(worst.ulp)}`,
    title: title.filter(Boolean).join("\n"),
  }, failing > 0 && "✗ ", plain(worst.ulp));
}

function ulpTable(family, entries) {
  const columnOf = (entry) => `${entry.target} ${entry.name.split("/", 4)[3] ?? ""}`;
  const byTarget = groupBy(entries, (entry) => entry.target);
  const columns = [...byTarget.values()].flatMap((own) => distinct(own, columnOf));
  const rows = [...groupBy(entries, (entry) => entry.name.split("/", 3)[2] ?? "")];
  return element("div", { class: "ulps" },
    pagedTable([family, ...columns.map((name) => `>${name}`)], rows, 40, ([name, own]) => {
      const cells = groupBy(own, columnOf);
      return [cell(name, "function"), columns.map((column) => ulpCell(cells.get(column)))];
    }));
}

function accuracySection({ cases }) {
  const measured = cases.filter((entry) => entry.ulp >= 0);
  const families = [...groupBy(measured, (entry) => entry.name.split("/", 2)[1] ?? "")];
  return measured.length > 0 && [
    explanation("The worst error of any component, in ULPs. ✗ marks a function with a case that " +
      "failed. Point at a figure for its case and input."),
    ulpLegend(),
    paged(families, 8, element("div", { class: "row" }), (pair) => ulpTable(...pair)),
  ];
}

function bandName(index) {
  const half = MAP_SIDE / 2;
  const band = index < half ? half - 1 - index : index - half;
  return `${index < half ? "−" : "+"}[${BAND_EDGES[band]}, ${BAND_EDGES[band + 1]})`;
}

function mapCell(tenths, index) {
  const row = Math.floor(index / MAP_SIDE);
  const column = index % MAP_SIDE;
  const place = { x: column, y: MAP_SIDE - 1 - row, width: 1, height: 1 };
  return tenths >= 0 && shape("rect", { ...place, class: ulpClass(tenths / 10) },
    shape("title", {}, `re ${bandName(column)}, im ${bandName(row)}: ${plain(tenths / 10)} ULP`));
}

function errorMap([name, cells]) {
  const [target, , op, dtype] = name.split("/");
  return element("figure", { class: "map" },
    shape("svg", { viewBox: "0 0 16 16", role: "img", "aria-label": `Errors of ${name}` },
      cells.map(mapCell),
      shape("path", { class: "axes", d: "M8 0V16M0 8H16" }),
      shape("path", { class: "unit", d: "M4 4H12V12H4Z" })),
    element("figcaption", {}, element("b", {}, `${op} ${dtype}`), ` ${target}`, element("br"),
      most(cells) < MAP_CAP ? `up to ${plain(most(cells) / 10)} ULP` : "10⁸ ULP or more"));
}

function mapsSection({ cases, maps }) {
  const measured = cases.filter((entry) => entry.ulp >= 0);
  const chosen = new Set(measured.map((entry) => functionOf(entry.name)));
  const shown = Object.entries(maps).filter(([name]) => chosen.has(name));
  shown.sort(([, a], [, b]) => most(b) - most(a));
  return shown.length > 0 && [
    explanation("The worst error of all of a function's cases, worst function first. The real part " +
      "runs across and the imaginary part up, in bands of magnitude from 0 at the centre to " +
      "infinity at the edge; the dashed square is at ±1."),
    ulpLegend(),
    paged(shown, 16, element("div", { class: "maps" }), errorMap),
  ];
}

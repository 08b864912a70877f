// Building the page. Data reaches it only as text nodes and attribute values, never as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Shows `size` items in `holder`, and more with each click: a page of 100,000 cases stays small.
function paged(items, size, holder, show, outer = holder) {
  let shown = 0;
  const more = element("button", { class: "more", click: showMore });
  function showMore() {
    const count = Math.max(size, Math.min(4 * shown, 500));
    holder.append(...items.slice(shown, shown + count).map(show));
    shown += count;
    more.textContent = `Show more (${whole(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
  }
  showMore();
  return [outer, more];
}

// A heading that starts with ">" stands over figures.
function pagedTable(headings, items, size, cellsOf) {
  const heads = headings.map((name) =>
    element("th", { class: name[0] === ">" ? "figure" : undefined }, name.replace(/^>/, "")));
  const body = element("tbody");
  const table = element("table", {}, element("thead", {}, element("tr", {}, heads)), body);
  const frame = element("div", { class: "frame" }, table);
  return paged(items, size, body, (item) => element("tr", {}, cellsOf(item)), frame);
}

const cell = (content, kind) => element("td", { class: kind }, content);
const badge = (word, kind = word) => element("span", { class: `badge ${kind}` }, word);
const explanation = (words) => element("p", { class: "explanation" }, words);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const distinct = (items, keyOf) => [...new Set(items.map(keyOf))];
const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const most = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);

// A record spells the numbers that JSON lacks.
function toNumber(value) {
  return value === "inf" ? Infinity : typeof value === "number" ? value : NaN;
}

const whole = (count) => count.toLocaleString("en-US");

function plain(value) {
  if (Number.isNaN(value)) return "";
  if (value === Infinity) return "∞";
  if (value >= 1e6) return value.toExponential(1).replace("+", "");
  return value >= 100 ? value.toFixed(0) : value === 0 ? "0" : value.toPrecision(3);
}

function inUnits(value, units, step = 1000) {
  let unit = 0;
  for (; unit + 1 < units.length && value >= step; unit++) value /= step;
  return Number.isNaN(value) ? "" : `${Number(value.toPrecision(4))} ${units[unit]}`;
}

const asTime = (seconds) => inUnits(seconds * 1e9, ["ns", "µs", "ms", "s"]);
const asSize = (bytes) => inUnits(bytes, ["B", "KiB", "MiB", "GiB", "TiB"], 1024);
const asChange = (fraction) => `${fraction < 0 ? "" : "+"}${(100 * fraction).toFixed(1)}%`;

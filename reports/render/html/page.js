// The filter, and the order of the sections. A section with nothing to show returns false.

const SECTIONS = [
  ["failures", "Failures", failuresSection],
  ["fixed", "Fixed", fixedSection],
  ["history", "History", historySection],
  ["bandwidth", "Bandwidth", bandwidthSection],
  ["accuracy", "Accuracy", accuracySection],
  ["maps", "Error maps", mapsSection],
  ["known", "Known findings", knownSection],
  ["timings", "Timings", timingsSection],
  ["cases", "All cases", casesSection],
  ["environment", "Environment", environmentSection],
];

// Every word must occur, and a "*" in it stands for anything.
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean).map((word) => word.split("*"));
  const holds = (subject, pieces) => {
    let from = 0;
    return pieces.every((piece) => {
      const at = subject.indexOf(piece, from);
      from = at + piece.length;
      return at >= 0;
    });
  };
  return (subject) => words.every((pieces) => holds(subject.toLowerCase(), pieces));
}

function standingButtons(cases, filter, refresh) {
  const groups = groupBy(cases, (entry) => entry.standing);
  const present = STANDINGS.filter((name) => groups.has(name) || name === filter.standing);
  return present.map((name) => element("button", {
    class: `badge ${name}`,
    "aria-pressed": filter.standing === name,
    click: () => refresh({ standing: filter.standing === name ? "" : name }),
  }, `${whole(groups.get(name)?.length ?? 0)} ${name}`));
}

function draw(data, filter, parts, refresh) {
  const matches = matcher(filter.query);
  const named = data.cases.filter((entry) => matches(`${entry.name} ${kindsOf(entry)}`));
  const view = {
    ...data,
    cases: named.filter((entry) => !filter.standing || entry.standing === filter.standing),
    history: data.history.filter((series) => matches(`${series.name} ${series.trend}`)),
  };
  const sections = SECTIONS.map(([id, title, make]) => ({ id, title, content: make(view) }))
    .filter(({ content }) => content);
  const empty = view.cases.length + view.history.length === 0;
  parts.main.replaceChildren(empty ? explanation("No case matches.") : "",
    ...sections.map(({ id, title, content }) =>
      element("section", { id }, element("h2", {}, title), content)));
  parts.links.replaceChildren(...sections.map(({ id, title }) =>
    element("button", { click: () => document.getElementById(id).scrollIntoView() }, title)));
  parts.standings.replaceChildren(...standingButtons(named, filter, refresh));
}

function readData() {
  const given = JSON.parse(document.getElementById("data").textContent);
  const cases = (given.cases ?? []).map(readCase);
  const targets = distinct(cases, (entry) => entry.target);
  return { maps: {}, facts: {}, history: [], ...given, cases, targets };
}

// The filter is kept in the address, so that a link can point at some cases.
function start() {
  const data = readData();
  const filter = { query: "", standing: "" };
  Object.assign(filter, Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  const parts = {
    main: element("main", { class: "column" }),
    links: element("div", { class: "links" }),
    standings: element("div", { class: "standings" }),
  };
  function refresh(changes) {
    Object.assign(filter, changes);
    draw(data, filter, parts, refresh);
    location.replace(`#${new URLSearchParams(filter)}`);
  }
  let typing;
  const search = element("input", {
    type: "search",
    value: filter.query,
    placeholder: "Filter: sum f32, cub/*/max, a kind of failure…",
    "aria-label": "Filter",
    input: () => {
      clearTimeout(typing);
      typing = setTimeout(() => refresh({ query: search.value }), 120);
    },
  });
  document.body.append(
    element("nav", {}, element("div", { class: "column" }, search, parts.standings, parts.links)),
    parts.main);
  draw(data, filter, parts, refresh);
}

start();

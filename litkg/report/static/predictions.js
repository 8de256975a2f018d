// The table of predictions: search and sort. Users' text goes in through textContent only.
(() => {
  const data = JSON.parse(document.getElementById("predictions-data").textContent);
  const byId = (id) => document.getElementById(id);
  const PAGE_ROWS = 15;
  const fold = (text) => text.normalize("NFKC").toLowerCase();
  const say = (pattern, values) => pattern.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));

  const rows = data.rows.map(([paper, keyword, probability, why, isNew]) => {
    const [title, own] = data.papers[paper];
    return { title, own, keyword: data.keywords[keyword], probability, why: data.reasons[why], isNew };
  });
  let shown = rows;
  let page = 0;

  const FILTERS = {
    all: () => true,
    new: (row) => row.isNew,
    bare: (row) => !row.own,
    complete: (row) => row.own,
  };

  function select() {
    const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
    const passes = FILTERS[byId("filter").value];
    const textOf = (row) => (row.text ??= fold(`${row.title}\n${row.keyword}\n${row.why}`));
    const quoted = byId("search").value.match(/^"(.+)"$/s)?.[1]; // a keyword in quotes means that keyword alone
    const fits = (row) => (quoted ? fold(row.keyword) === fold(quoted) : words.every((word) => textOf(row).includes(word)));
    shown = rows.filter((row) => passes(row) && fits(row));
    page = 0;
    draw();
  }

  function sortBy(header) {
    const field = header.dataset.sort;
    const numeric = field === "probability";
    const before = header.getAttribute("aria-sort");
    const sign = (before ? before === "ascending" : numeric) ? -1 : 1;
    for (const other of document.querySelectorAll("[aria-sort]")) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare = numeric ? (a, b) => a - b : new Intl.Collator(document.documentElement.lang).compare;
    rows.sort((a, b) => sign * compare(a[field], b[field]) || b.probability - a.probability);
    select();
  }

  function drawRow(row) {
    const line = byId("row-template").content.firstElementChild.cloneNode(true);
    const part = (name) => line.querySelector(`.${name}`);
    part("title").textContent = row.title;
    part("own").textContent = row.own || data.words.no_keywords;
    part("keyword").textContent = row.keyword;
    part("tag").hidden = !row.isNew;
    part("probability").textContent = row.probability.toFixed(2);
    part("why").textContent = row.why;
    return line;
  }

  function draw() {
    const first = page * PAGE_ROWS;
    const visible = shown.slice(first, first + PAGE_ROWS);
    byId("rows").tBodies[0].replaceChildren(...visible.map(drawRow));
    const range = { first: first + 1, last: first + visible.length, total: shown.length };
    byId("range").textContent = say(shown.length ? data.words.range : data.words.no_match, range);
    byId("previous").disabled = page === 0;
    byId("next").disabled = range.last >= shown.length;
  }

  function turn(step) {
    page += step;
    draw();
    byId("rows").scrollIntoView();
  }

  byId("search").oninput = select;
  byId("filter").onchange = select;
  byId("previous").onclick = () => turn(-1);
  byId("next").onclick = () => turn(1);
  for (const header of document.querySelectorAll("[data-sort]")) header.onclick = () => sortBy(header);
  select();
})();

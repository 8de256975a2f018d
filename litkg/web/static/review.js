// The review queue. A card shows a decision only once the server has answered that it is in the database.
const list = document.getElementById("cards");
const cards = [...list.querySelectorAll(".card")];
const words = JSON.parse(list.dataset.words);
const [reviewer, notice] = ["reviewer", "notice"].map((id) => document.getElementById(id));
const next = document.querySelector("[rel=next]");
const UNDO_STEPS = 200;

let current = null;
let saving = Promise.resolve(); // requests go one after another, so that an undo cannot overtake its decision
let trouble = false;

const filled = (text, values) => text.replace(/{(\w+)}/g, (_, name) => values[name]);
const linkOf = (card) => ({ kind: list.dataset.kind, start: card.dataset.start, end: card.dataset.end });
const cardOf = (link) => cards.find((card) => card.dataset.start === link.start && card.dataset.end === link.end);
const isOpen = (card) => !card.dataset.decision && !card.ariaBusy;

// For each of this tab's steps, the decisions that would take it back.
const steps = JSON.parse(sessionStorage.getItem("litkg-undo") ?? "[]");
const keepSteps = () => sessionStorage.setItem("litkg-undo", JSON.stringify(steps.slice(-UNDO_STEPS)));

function say(text, isTrouble = true) {
  notice.hidden = !text;
  notice.textContent = text;
  notice.className = isTrouble ? "problem" : "";
  trouble ||= Boolean(text) && isTrouble;
}

function choose(card, scroll = true) {
  if (!card) return;
  current?.classList.remove("current");
  (current = card).classList.add("current");
  card.focus({ preventScroll: true });
  if (scroll) card.scrollIntoView({ block: "nearest" });
}

function show(card, entry) {
  const decision = entry.problem ? "" : (entry.decision ?? "");
  const values = { who: entry.reviewer, when: new Date(entry.at).toLocaleString(document.documentElement.lang) };
  card.dataset.decision = decision;
  card.querySelector(".state").textContent = decision ? filled(words[decision], values) : "";
}

// Gives the decisions that were stored.
async function save(decisions) {
  try {
    const answer = await fetch("/api/decisions", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ reviewer: reviewer.value, decisions }),
      keepalive: true,
    });
    const outcomes = await answer.json();
    if (!Array.isArray(outcomes)) throw new Error(outcomes.detail);
    return decisions.filter((decision, at) => {
      const { stored, entry } = outcomes[at];
      if (cardOf(decision)) show(cardOf(decision), entry);
      if (!stored) say(filled(words.conflict, { link: `${entry.start_name} → ${entry.end_name}`, who: entry.reviewer }));
      return stored && entry.reviewer === reviewer.value.trim();
    });
  } catch (error) {
    say(`${words.failed} ${error.message}`);
    return [];
  }
}

function hasName() {
  if (reviewer.value.trim()) return true;
  say(words.name);
  reviewer.focus();
  return false;
}

function decide(chosen, decision) {
  if (!chosen.length || !hasName()) return false;
  if (!cards.some((card) => card.ariaBusy)) {
    say("");
    trouble = false;
  }
  for (const card of chosen) card.ariaBusy = "true";
  saving = saving.then(async () => {
    const stored = await save(chosen.map((card) => ({ ...linkOf(card), decision, was: card.dataset.decision || null })));
    const changed = stored.filter((each) => (each.was ?? "undo") !== decision);
    if (changed.length) {
      steps.push(changed.map((each) => ({ ...each, decision: each.was ?? "undo", was: decision === "undo" ? null : decision })));
      keepSteps();
    }
    for (const card of chosen) card.ariaBusy = null;
  });
  return true;
}

function advance() {
  const later = cards.slice(cards.indexOf(current) + 1).find(isOpen);
  if (later) return choose(later);
  saving.then(() => {
    if (next && !trouble && cards.every((card) => card.dataset.decision)) location.assign(`${next.href}#cards`);
  });
}

function undoLast() {
  if (!hasName()) return;
  saving = saving.then(async () => {
    const step = steps.pop();
    if (!step) return;
    keepSteps();
    const stored = await save(step);
    if (stored.length === step.length) say(filled(words.undone, { count: stored.length }), false);
    choose(cardOf(step[0]));
  });
}

const keys = {
  a: () => decide([current], "accept") && advance(),
  r: () => decide([current], "reject") && advance(),
  u: undoLast,
  j: () => choose(cards[cards.indexOf(current) + 1]),
  k: () => choose(cards[cards.indexOf(current) - 1]),
  n: () => saving.then(() => next?.click()),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const key = event.key.toLowerCase();
  if (!Object.hasOwn(keys, key) || (event.repeat && !"jk".includes(key)) || (!current && key !== "u")) return;
  event.preventDefault();
  keys[key]();
});

// The second click of a double click must not decide whatever has come under the pointer.
const isSingle = (event) => event.detail < 2;
for (const card of cards) {
  card.addEventListener("click", (event) => {
    choose(card, false);
    if (event.target.matches("button") && isSingle(event)) decide([card], event.target.value);
  });
}
for (const button of document.querySelectorAll(".many")) {
  button.addEventListener("click", () => {
    const open = cards.filter(isOpen);
    if (open.length && confirm(filled(words.sure, { count: open.length }))) decide(open, button.value);
  });
}
document.getElementById("undo-last").addEventListener("click", (event) => isSingle(event) && undoLast());
addEventListener("beforeunload", (event) => cards.some((card) => card.ariaBusy) && event.preventDefault());

reviewer.value = localStorage.getItem("litkg-reviewer") ?? "";
reviewer.addEventListener("input", () => localStorage.setItem("litkg-reviewer", reviewer.value));
reviewer.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  say("");
  choose(current);
});
choose(cards[0], false);

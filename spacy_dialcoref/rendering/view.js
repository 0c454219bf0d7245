// One conversation's section, read once into what the other scripts look things up in.

const NUMBERS = new Intl.NumberFormat("en");

function make(name, className, ...children) {
  const element = document.createElement(name);
  element.className = className;
  element.append(...children);
  return element;
}

function makeButton(className, onClick, ...children) {
  const button = make("button", className, ...children);
  button.addEventListener("click", onClick);
  return button;
}

function counted(number, noun) {
  return `${NUMBERS.format(number)} ${noun}${number === 1 ? "" : "s"}`;
}

function groupBy(elements, field) {
  const groups = new Map();
  for (const element of elements) {
    const key = element.dataset[field];
    if (key === undefined) continue;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(element);
  }
  return groups;
}

function readView(section) {
  const all = (selector) => [...section.querySelectorAll(selector)];
  const one = (selector) => section.querySelector(selector);
  // A mention that crosses another is in several pieces, and the first stands for it.
  const spans = groupBy(all("[data-span]"), "span");
  const firsts = [...spans.values()].map(([first]) => first);
  const turns = all(".turn");
  return {
    section,
    spans,
    mentions: firsts.filter((span) => span.matches(".mention")),
    // The chain of a speaker who is never mentioned is their name above each of their turns.
    chains: groupBy(firsts, "entity"),
    turns,
    turnNumbers: new Map(turns.map((turn, index) => [turn, index + 1])),
    rows: new Map(all(".entity").map((row) => [row.dataset.entity, row])),
    links: all(".link").map((chip) => ({
      chip,
      kind: chip.dataset.kind,
      from: chip.dataset.from,
      to: chip.dataset.to.split(" ").filter(Boolean),
      doubtful: chip.matches(".doubtful"),
    })),
    transcript: one(".transcript"),
    finder: one(".finder"),
    search: one(".search"),
    detail: one(".detail"),
    notice: one(".notice"),
    help: one(".help"),
    stop: null,
    selected: null,
    marked: [],
    waiting: new Map(),
    markedRow: null,
    litLinks: [],
    listed: {},
    place: 0,
    watched: null,
  };
}

function spanAt(view, key) {
  return view.spans.get(key)?.[0];
}

function chainOf(view, mention) {
  return view.chains.get(mention.dataset.entity) ?? [mention];
}

function textOf(view, span) {
  const pieces = view.spans.get(span.dataset.span);
  // What lies between the pieces of a discontinuous mention is left out.
  return pieces.reduce((text, piece, index) => {
    if (index === 0) return piece.textContent;
    const turn = piece.closest(".turn");
    const apart = !turn.contains(pieces[index - 1]) || textBetween(pieces[index - 1], piece);
    return text + (apart ? " " : "") + piece.textContent;
  }, "");
}

function textBetween(first, second) {
  const range = new Range();
  range.setStartAfter(first);
  range.setEndBefore(second);
  return range.toString();
}

function nameOf(view, mention) {
  const row = view.rows.get(mention.dataset.entity);
  return row?.querySelector(".name").textContent ?? textOf(view, chainOf(view, mention)[0]);
}

function whoAndWhen(span) {
  const turn = span.closest(".turn");
  const speaker = turn.querySelector(".speaker").textContent;
  const when = turn.querySelector(".who small").textContent;
  return make("span", "place", ...(speaker ? [make("bdi", "", speaker), " · "] : []), when);
}

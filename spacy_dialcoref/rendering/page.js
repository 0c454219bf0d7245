// Reads each conversation from the page, and connects the mouse and the keyboard.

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
  // A mention that crosses another is in several pieces, and the first stands for it.
  const spans = groupBy(all("[data-span]"), "span");
  const mentions = [...spans.values()].map(([first]) => first).filter((s) => s.matches(".mention"));
  return {
    section,
    spans,
    mentions,
    chains: groupBy(mentions, "entity"),
    rows: new Map(all(".entity").map((row) => [row.dataset.entity, row])),
    links: all(".link").map((chip) => ({
      chip,
      kind: chip.dataset.kind,
      from: chip.dataset.from,
      to: chip.dataset.to.split(" ").filter(Boolean),
    })),
    transcript: section.querySelector(".transcript"),
    detail: section.querySelector(".detail"),
    help: section.querySelector(".help"),
    stop: mentions[0],
    selected: null,
  };
}

function toggle(view, mention) {
  if (view.selected === mention) clearSelection(view);
  else visit(view, mention);
}

function onClick(view, { target }) {
  const mention = target.closest(".mention");
  const row = target.closest(".entity");
  const link = view.links.find(({ chip }) => chip.contains(target));
  if (mention) {
    toggle(view, view.spans.get(mention.dataset.span)[0]);
  } else if (link) {
    visit(view, view.spans.get(link.from)[0]);
    showTarget(view, link);
  } else if (row?.getAttribute("aria-pressed") === "false") {
    const [first] = view.chains.get(row.dataset.entity);
    select(view, first);
    first.scrollIntoView({ block: "nearest" });
  } else if (row || view.transcript.contains(target)) {
    clearSelection(view);
  }
}

function neighbour(view, mention, key) {
  const { mentions } = view;
  const index = mentions.indexOf(mention);
  const turn = mention.closest(".turn");
  const elsewhere = (other) => !turn.contains(other);
  const moves = {
    ArrowRight: () => mentions[index + 1],
    ArrowLeft: () => mentions[index - 1],
    ArrowDown: () => mentions.slice(index).find(elsewhere),
    ArrowUp: () => mentions.slice(0, index).findLast(elsewhere),
    Home: () => mentions[0],
    End: () => mentions.at(-1),
  };
  return moves[key]?.();
}

function onKey(view, event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const focused = view.mentions.includes(event.target) ? event.target : null;
  const step = { n: 1, p: -1 }[event.key.toLowerCase()];
  const from = focused ?? view.selected;
  const next = focused && neighbour(view, focused, event.key);
  if (event.key === "Escape") {
    if (view.detail.contains(event.target)) focusMention(view, view.selected);
    clearSelection(view);
  } else if (step && from) {
    const chain = chainOf(view, from);
    visit(view, chain.at((chain.indexOf(from) + step) % chain.length));
  } else if (focused && (event.key === "Enter" || event.key === " ")) {
    toggle(view, focused);
  } else if (next) {
    focusMention(view, next);
  } else {
    return;
  }
  event.preventDefault();
}

const sections = [...document.querySelectorAll(".conversation")];
for (const section of sections) {
  const view = readView(section);
  if (view.stop) view.stop.tabIndex = 0;
  section.addEventListener("click", (event) => onClick(view, event));
  section.addEventListener("keydown", (event) => onKey(view, event));
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && view.selected) clearSelection(view);
  });
  if (view.links.length) new ResizeObserver(() => drawArcs(view)).observe(view.transcript);
}

const jump = document.querySelector(".jump");
for (const section of sections) jump.add(new Option(section.querySelector("h1").textContent));
jump.hidden = sections.length < 2;
jump.addEventListener("change", () => sections[jump.selectedIndex].scrollIntoView());

document.querySelector(".theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});

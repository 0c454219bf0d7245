// What lights up when a mention is selected, and what the side panel says about it.

function make(name, className, ...children) {
  const element = document.createElement(name);
  element.className = className;
  element.append(...children);
  return element;
}

function clearSelection(view) {
  for (const element of view.section.querySelectorAll(".lit, .member, .target, .current")) {
    element.classList.remove("lit", "member", "target", "current");
  }
  view.section.querySelector('.entity[aria-pressed="true"]')?.setAttribute("aria-pressed", "false");
  view.section.classList.remove("selecting");
  view.detail.hidden = true;
  view.help.hidden = false;
  view.selected = null;
}

function chainOf(view, mention) {
  return view.chains.get(mention.dataset.entity) ?? [mention];
}

function select(view, mention) {
  clearSelection(view);
  const mark = (key, className) => {
    const pieces = view.spans.get(key);
    for (const piece of pieces) piece.classList.add(className);
    return pieces;
  };
  const chain = chainOf(view, mention);
  const keys = new Set(chain.map((other) => other.dataset.span));
  for (const key of keys) mark(key, "lit");
  mark(mention.dataset.span, "current");

  const row = view.rows.get(mention.dataset.entity);
  row?.setAttribute("aria-pressed", "true");
  const members = row?.dataset.members.split(" ").filter((id) => view.chains.has(id)) ?? [];
  for (const id of members) {
    for (const member of view.chains.get(id)) mark(member.dataset.span, "member");
  }

  const links = view.links.filter((link) => [link.from, ...link.to].some((key) => keys.has(key)));
  for (const link of links) {
    link.chip.classList.add("lit");
    link.arc?.classList.add("lit");
    for (const key of keys.has(link.from) ? link.to : [link.from]) {
      for (const piece of mark(key, "target")) piece.dataset.target = link.kind;
    }
  }
  view.selected = mention;
  view.section.classList.add("selecting");
  describe(view, mention, members, links);
}

function describe(view, mention, members, links) {
  const nameOf = (id) => view.rows.get(id)?.querySelector(".name").textContent;
  const chain = chainOf(view, mention);
  const facts = [chain.length === 1 ? "1 mention" : `${chain.length} mentions`];
  if (mention.classList.contains("non-referring")) facts[0] = "Refers to nothing";
  if (members.length) facts.push(`made up of ${members.map(nameOf).join(" and ")}`);

  const colour = [...mention.classList].find((name) => /^c\d+$/.test(name)) ?? "single";
  view.detail.className = `detail card ${colour}`;
  view.detail.replaceChildren(
    make("h2", "", nameOf(mention.dataset.entity) ?? textOf(view, mention)),
    make("p", "", facts.join(" · ")),
    make("ol", "", ...nearby(chain, mention).map((other) => mentionRow(view, other, mention))),
    ...links.map((link) => linkButton(view, link)),
  );
  view.detail.hidden = false;
  view.help.hidden = true;
}

// A speaker in a long meeting has hundreds of mentions: list those around the selected one.
function nearby(chain, mention, most = 7) {
  const first = Math.max(0, Math.min(chain.indexOf(mention) - (most >> 1), chain.length - most));
  return chain.slice(first, first + most);
}

function textOf(view, mention) {
  return view.spans.get(mention.dataset.span).map((piece) => piece.textContent).join("");
}

function mentionRow(view, mention, selected) {
  const who = [...mention.closest(".turn").querySelector(".who").children];
  const { score } = mention.dataset;
  const button = make(
    "button",
    "",
    make("span", "name", textOf(view, mention)),
    make("span", "place", who.map((part) => part.textContent).join(" ")),
  );
  if (score) {
    const confidence = make("span", "score", `${Math.round(score * 100)}%`);
    confidence.title = "Confidence";
    button.append(confidence);
  }
  if (mention === selected) button.setAttribute("aria-current", "true");
  button.addEventListener("click", () => visit(view, mention));
  return make("li", "", button);
}

function linkButton(view, link) {
  const button = link.chip.cloneNode(true);
  button.tabIndex = 0;
  button.addEventListener("click", () => showTarget(view, link));
  return button;
}

function showTarget(view, link) {
  view.spans.get(link.to[0])?.[0].scrollIntoView({ block: "nearest" });
}

// The transcript is one stop for the Tab key; the arrow keys move that stop.
function focusMention(view, mention) {
  if (view.stop !== mention) view.stop.removeAttribute("tabindex");
  view.stop = mention;
  mention.tabIndex = 0;
  mention.focus({ preventScroll: true });
  mention.scrollIntoView({ block: "nearest" });
}

function visit(view, mention) {
  select(view, mention);
  focusMention(view, mention);
}

// The card: what the selected mention means, then its chain, then what else is linked to it.

const MENTIONS_AT_FIRST = 5;
const LINKS_AT_FIRST = 8;
const MORE_AT_ONCE = 50;
const CONTEXT_CHARACTERS = 36;

function fillCard(view) {
  const { detail, selected } = view;
  const part = (selector) => detail.querySelector(selector);
  const chain = chainOf(view, selected);
  const own = view.litLinks.filter((link) => link.from === selected.dataset.span);
  const others = view.litLinks.filter((link) => !own.includes(link));
  const answers = own.flatMap((link) => link.to.map((key) => answer(view, link, key)));
  answers.push(...doubts(view));

  const coloured = view.rows.get(selected.dataset.entity) ?? selected;
  const colour = [...coloured.classList].find((name) => /^c\d+$/.test(name)) ?? "single";
  detail.className = `detail card ${colour}`;
  const isNameless = selected.matches(".unresolved");
  part("h2").textContent = part("h2").title = (isNameless ? textOf : nameOf)(view, selected);
  part(".stepper").hidden = chain.length === 1;
  part(".position").textContent = `${chain.indexOf(selected) + 1} of ${chain.length}`;
  view.notice.textContent = "";

  const body = part(".body");
  const rowBox = () => part(`[data-mention="${selected.dataset.span}"]`)?.getBoundingClientRect();
  const before = rowBox();
  body.replaceChildren(...answers);
  // The words of a lone anaphor are in its answer already.
  if (chain.length > 1 || !answers.length) {
    body.append(make("p", "facts", facts(view, chain)), mentionList(view, chain));
  }
  if (others.length) {
    const range = { start: 0, end: LINKS_AT_FIRST };
    const list = pagedList(others, range, (link) => linkButton(view, link));
    body.append(make("h3", "", "Linked"), list);
  }
  detail.hidden = false;
  view.help.hidden = true;
  body.scrollTop = 0;
  const frame = body.getBoundingClientRect();
  // A row of an opened list stays where the reader found it.
  const stays = view.listed.opened && before?.bottom > frame.top && before.top < frame.bottom;
  if (stays) body.scrollTop = rowBox().top - before.top;
  else if (!answers.length) body.scrollTop = rowBox().bottom - frame.bottom;
}

// That a pronoun has no name, or no sure one, and what else it may mean.
function doubts(view) {
  const { selected } = view;
  if (!selected.matches(".unresolved, .doubtful")) return [];
  const candidates = (selected.dataset.candidates?.split(" ") ?? []).map((pair) => {
    const [key, score] = pair.split(":");
    const other = spanAt(view, key);
    return makeButton(
      "occurrence candidate",
      () => visit(view, other),
      make("span", "meaning", nameOf(view, other)),
      make("span", "about", whoAndWhen(other), make("span", "score", percent(score))),
    );
  });
  const isUnresolved = selected.matches(".unresolved");
  const heading = make("h3", "", isUnresolved ? "Likeliest candidates" : "Other candidates");
  const list = candidates.length ? [make("div", "candidates", heading, ...candidates)] : [];
  const verdict = isUnresolved
    ? [`Nothing was found for “${textOf(view, selected)}”.`]
    : [`${selected.title}: `, ...confidence(selected), "."];
  return [make("p", "verdict", ...verdict), ...list];
}

function facts(view, chain) {
  if (chain[0].matches(".non-referring")) return "Refers to nothing";
  if (chain[0].matches(".speaker")) return `Never mentioned · ${counted(chain.length, "turn")}`;
  const members = membersOf(view, chain[0]).map(([first]) => nameOf(view, first));
  const madeOf = members.length ? ` · made up of ${members.join(" and ")}` : "";
  return counted(chain.length, "mention") + madeOf;
}

function percent(score) {
  return score > 0 ? `${Math.round(score * 100)}%` : "under 1%";
}

function confidence({ classList, dataset: { score } }) {
  const claim = classList.contains("new") ? "sure it is new" : "sure";
  return score ? [make("span", "score", `${percent(score)} ${claim}`)] : [];
}

function answer(view, link, key) {
  const target = spanAt(view, key);
  const meaning = link.kind === "deixis" ? textOf(view, target) : nameOf(view, target);
  return makeButton(
    `answer ${link.kind}${link.doubtful ? " doubtful" : ""}`,
    () => follow(view, link, key),
    make("span", "verb", `“${textOf(view, view.selected)}”`, link.chip.querySelector("i").textContent),
    make(link.kind === "deixis" ? "q" : "span", "meaning", meaning),
    make("span", "about", whoAndWhen(target), ...confidence(link.chip)),
  );
}

function linkButton(view, link) {
  const button = link.chip.cloneNode(true);
  const [end = link.from] = otherEnds(view, link);
  button.tabIndex = 0;
  button.classList.remove("lit");
  button.addEventListener("click", () => follow(view, link, end));
  return button;
}

// A speaker in a long meeting has hundreds of mentions: start with those around the selected one.
// A list that the reader has opened stays open while they stay in it, or step just past its end.
function mentionList(view, chain) {
  const index = chain.indexOf(view.selected);
  const { listed } = view;
  if (listed.opened && listed.chain === chain && listed.start - 1 <= index && index <= listed.end) {
    listed.start = Math.min(listed.start, index);
    listed.end = Math.max(listed.end, index + 1);
  } else {
    const start = Math.max(0, Math.min(index - 1, chain.length - MENTIONS_AT_FIRST));
    view.listed = { chain, start, end: start + MENTIONS_AT_FIRST };
  }
  return pagedList(chain, view.listed, (mention) => mentionRow(view, mention));
}

// The items in a range, with a button on each side that has more. Those widen the range.
function pagedList(items, range, render) {
  const rows = (from, to) => items.slice(from, to).map((item) => make("li", "", render(item)));
  const more = (label, expand) => {
    const onClick = () => {
      const added = expand();
      range.opened = true;
      item.replaceWith(...added);
      added[0].firstChild.focus();
    };
    const item = make("li", "", makeButton("more", onClick, label));
    return item;
  };
  const before = (at) => {
    const from = Math.max(0, at - MORE_AT_ONCE);
    range.start = at;
    return at > 0 ? [more(`${at} earlier`, () => [...before(from), ...rows(from, at)])] : [];
  };
  const after = (at) => {
    const [left, to] = [items.length - at, at + MORE_AT_ONCE];
    range.end = at;
    return left > 0 ? [more(`${left} more`, () => [...rows(at, to), ...after(to)])] : [];
  };
  return make("ol", "", ...before(range.start), ...rows(range.start, range.end), ...after(range.end));
}

function mentionRow(view, mention) {
  const text = mention.closest(".turn").querySelector(".text");
  const pieces = view.spans.get(mention.dataset.span).filter((piece) => text.contains(piece));
  const range = new Range();
  if (pieces.length) {
    range.setStartBefore(pieces[0]);
    range.setEndAfter(pieces.at(-1));
  }
  const button = makeButton(
    mention.matches(".doubtful") ? "occurrence doubtful" : "occurrence",
    () => visit(view, mention),
    inContext(text, pieces.length && range, textOf(view, mention)),
    make("span", "about", whoAndWhen(mention), ...confidence(mention)),
  );
  button.dataset.mention = mention.dataset.span;
  if (mention === view.selected) button.ariaCurrent = "true";
  return button;
}

// The words in a range of a turn's text, among those around them. With no range, its opening.
function inContext(text, range, words = String(range)) {
  const context = make("span", "context", opening(text.textContent, 2 * CONTEXT_CHARACTERS));
  context.dir = "auto";
  if (!range) return context;
  const [before, after] = [new Range(), new Range()];
  before.selectNodeContents(text);
  before.setEnd(range.startContainer, range.startOffset);
  after.selectNodeContents(text);
  after.setStart(range.endContainer, range.endOffset);
  context.replaceChildren(
    ending(before.toString(), CONTEXT_CHARACTERS),
    make("mark", "", words),
    opening(after.toString(), CONTEXT_CHARACTERS),
  );
  return context;
}

function opening(text, length) {
  return text.length <= length ? text : `${text.slice(0, length + 1).replace(/\s+\S*$/, "")}…`;
}

function ending(text, length) {
  return text.length <= length ? text : `…${text.slice(-length - 1).replace(/^\S*\s+/, "")}`;
}

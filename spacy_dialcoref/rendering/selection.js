// What lights up when a mention is selected, and the ways to select one.

function clearSelection(view) {
  unmark(view);
  Object.assign(view, { selected: null, litLinks: [], listed: {} });
  markRow(view);
  view.detail.hidden = true;
  view.help.hidden = false;
  drawArcs(view);
}

// Only what is marked changes style. A class on the whole transcript would restyle every word.
function select(view, mention) {
  unmark(view);
  const keys = new Set(chainOf(view, mention).map((other) => other.dataset.span));
  for (const key of keys) mark(view, view.spans.get(key), "lit");
  mark(view, view.spans.get(mention.dataset.span), "current");
  for (const member of membersOf(view, mention).flat()) {
    mark(view, view.spans.get(member.dataset.span), "member");
  }
  view.litLinks = view.links.filter((link) => [link.from, ...link.to].some((key) => keys.has(key)));
  view.selected = mention;
  for (const link of view.litLinks) {
    mark(view, [link.chip], "lit");
    for (const key of otherEnds(view, link)) {
      mark(view, view.spans.get(key), "target");
      for (const piece of view.spans.get(key)) piece.dataset.target = link.kind;
    }
  }
  showMarks(view);
  markRow(view);
  fillCard(view);
  drawArcs(view);
  moveStop(view, mention);
}

function membersOf(view, mention) {
  const ids = view.rows.get(mention.dataset.entity)?.dataset.members?.split(" ") ?? [];
  return ids.map((id) => view.chains.get(id)).filter(Boolean);
}

// The keys of a link's ends that are not in the selected chain.
function otherEnds(view, link) {
  const chain = chainOf(view, view.selected);
  return chain.includes(spanAt(view, link.from)) ? link.to : [link.from];
}

function visit(view, mention, { focus = true } = {}) {
  navigate(view, () => {
    select(view, mention);
    if (focus) focusMention(view, mention);
    else reveal(view, mention);
  });
}

function dismiss(view) {
  if (!view.selected) return;
  if (view.detail.contains(document.activeElement)) view.stop.focus({ preventScroll: true });
  navigate(view, () => clearSelection(view));
}

// A sentence is only shown, so that the card still says what points at it.
function follow(view, link, key) {
  const span = spanAt(view, key);
  const isSentence = link.kind === "deixis" && key !== link.from;
  if (span.matches(".mention") && !isSentence) visit(view, span);
  else navigate(view, () => reveal(view, span));
}

// Steps share one entry in the history, so that Back leaves the chain.
function step(view, from, by, { focus }) {
  const chain = chainOf(view, from);
  const index = chain.indexOf(from) + by;
  const next = chain.at(index % chain.length);
  select(view, next);
  if (!chain[index] && next !== from) {
    view.notice.textContent = `Wrapped round to the ${by > 0 ? "first" : "last"}`;
  }
  if (focus) focusMention(view, next);
  else reveal(view, next);
}

function toggle(view, mention) {
  if (view.selected === mention) dismiss(view);
  else visit(view, mention);
}

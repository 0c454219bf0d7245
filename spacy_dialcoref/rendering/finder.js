// The list of speakers and entities, and the results of a search: entities, and then turns.

const RESULTS_AT_FIRST = 30;

function entityResult({ row, wording, mention }) {
  const button = row.cloneNode(true);
  const words = make("span", "wording", wording ? `“${wording}”` : "");
  button.querySelector(".since")?.remove();
  button.append(make("span", "about", words, whoAndWhen(mention)));
  button.dataset.mention = mention.dataset.span;
  button.tabIndex = -1;
  return button;
}

function turnResult(view, { text }, query) {
  const ranges = findWords(text, query);
  const show = () => {
    clearSelection(view);
    CSS.highlights?.set("found", new Highlight(...ranges));
    reveal(view, ranges[0] ?? text);
  };
  const onClick = () => {
    dropList(view, false);
    if (phone.matches || document.activeElement === view.search) document.activeElement.blur();
    navigate(view, show);
  };
  const about = make("span", "about", whoAndWhen(text));
  const button = makeButton("occurrence said single", onClick, inContext(text, ranges[0]), about);
  button.tabIndex = -1;
  return button;
}

function runSearch(view) {
  const isSearch = Boolean(fold(view.search.value));
  const query = parseQuery(view.search.value);
  const entities = isSearch ? findEntities(view, query) : [];
  // A word that was said comes before an entity that only has its letters inside a word.
  const good = entities.filter(({ rank }) => rank < INSIDE_A_WORD);
  const cited = new Set(good.map(({ mention }) => mention.closest(".text")));
  const turns = isSearch ? findTurns(view, query).filter(({ text }) => !cited.has(text)) : [];
  const matches = [...good, ...turns, ...entities.slice(good.length)];
  const render = (match) => (match.row ? entityResult(match) : turnResult(view, match, query));
  const found = matches.length ? `${NUMBERS.format(matches.length)} found` : "Nothing found";
  const results = view.finder.querySelector(".results");
  results.querySelector("h2").textContent = isSearch ? found : "";
  const list = pagedList(matches, { start: 0, end: RESULTS_AT_FIRST }, render);
  results.querySelector("ol").replaceWith(list);
  results.hidden = !isSearch;
  results.scrollTop = 0;
  view.finder.querySelector(".entities").classList.toggle("covered", isSearch);
}

function markRow(view) {
  const id = view.selected?.dataset.entity;
  const results = view.finder.querySelector(".results").querySelectorAll(".entity");
  const before = view.markedRow;
  view.markedRow = view.rows.get(id);
  for (const row of [before, view.markedRow, ...results].filter(Boolean)) {
    row.ariaCurrent = row.dataset.entity === id ? "true" : null;
  }
}

// On a phone the list drops down over the transcript. Elsewhere it is always there.
function dropList(view, open) {
  view.finder.classList.toggle("dropped", open);
  view.finder.querySelector(".browse").ariaExpanded = String(open);
}

function pick(view, row, { focus }) {
  dropList(view, false);
  const mention = spanAt(view, row.dataset.mention) ?? view.chains.get(row.dataset.entity)[0];
  visit(view, mention, { focus: focus || phone.matches });
}

// Rows are reached from the search box by the arrow keys, so that Tab need not pass thousands.
function onFinderKey(view, event) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const typing = event.target === view.search;
  if (by) {
    dropList(view, true);
    const list = view.finder.querySelector(".results:not([hidden]), .entities:not(.covered)");
    const rows = [...list.querySelectorAll("button, summary")];
    const shown = rows.filter((row) => !row.matches("details:not([open]) button"));
    const stops = [view.search, ...shown];
    stops[Math.max(0, stops.indexOf(event.target)) + by]?.focus();
  } else if (event.key === "Enter" && typing && !event.isComposing) {
    const first = view.finder.querySelector(".results button");
    if (first?.matches(".entity")) pick(view, first, { focus: true });
    else first?.click();
  } else if (event.key === "Escape" && view.search.value) {
    view.search.value = "";
    view.search.focus({ preventScroll: true });
    runSearch(view);
    writeAddress(view);
  } else if (event.key === "Escape" && phone.matches && view.finder.matches(".dropped")) {
    view.finder.querySelector(".browse").focus({ preventScroll: true });
    dropList(view, false);
  } else {
    return;
  }
  event.preventDefault();
}

function connectFinder(view) {
  const { finder, search } = view;
  view.index = buildIndex(view);
  search.addEventListener("click", () => dropList(view, true));
  search.addEventListener("input", () => {
    dropList(view, true);
    runSearch(view);
    writeAddressSoon(view);
  });
  finder.addEventListener("keydown", (event) => onFinderKey(view, event));
  finder.addEventListener("click", ({ target }) => {
    const row = target.closest(".entity");
    if (row) pick(view, row, { focus: false });
    else if (target.closest(".browse")) dropList(view, !finder.matches(".dropped"));
  });
}

// The keys. They are heard on the whole page, so a click elsewhere does not stop them.

function neighbour(view, mention, key) {
  const { mentions } = view;
  const turn = mention.closest(".turn");
  const after = (other) => mention.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
  const before = (other) => other !== mention && !after(other);
  const index = mentions.indexOf(mention);
  // A speaker's name can be selected, and is not among the mentions.
  const later = () => mentions.slice(index < 0 ? 0 : index + 1);
  const earlier = () => mentions.slice(0, index < 0 ? undefined : index);
  const moves = {
    ArrowRight: () => later().find(after),
    ArrowLeft: () => earlier().findLast(before),
    ArrowDown: () => later().find((other) => !turn.contains(other) && after(other)),
    ArrowUp: () => earlier().findLast((other) => !turn.contains(other) && before(other)),
    Home: () => mentions[0],
    End: () => mentions.at(-1),
  };
  return moves[key]?.();
}

// Where a key moves to. The first press goes to a mention in sight, or on from the selected one.
function destination(view, key, target) {
  if (target === view.stop) return neighbour(view, target, key);
  // In the card and the list, up and down are left to scroll.
  const keys = target.closest(".panel, .finder") ? /^Arrow(Left|Right)/ : /^Arrow/;
  if (!keys.test(key)) return null;
  keepStopInSight(view);
  return view.stop && view.stop === view.selected ? neighbour(view, view.stop, key) : view.stop;
}

function onKey(view, event) {
  const { key, target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape") return document.querySelector(":popover-open") || dismiss(view);
  const inMenu = target.matches("select");
  if (target.matches("input") || (inMenu && /^Arrow(Up|Down)/.test(key))) return;
  const focused = target === view.stop ? target : null;
  const from = focused ?? view.selected;
  const by = { n: 1, p: -1 }[key.toLowerCase()];
  const pages = inMenu && { PageDown: 1, PageUp: -1 }[key];
  const next = destination(view, key, target);
  if (key === "/") {
    dropList(view, true);
    view.search.focus({ preventScroll: true });
    view.search.select();
  } else if (by && from) {
    step(view, from, by, { focus: true });
    (event.repeat ? writeAddressSoon : writeAddress)(view);
  } else if (focused && (key === "Enter" || key === " ")) {
    if (!event.repeat) toggle(view, focused);
  } else if (pages) {
    const { top, bottom } = clearArea(view);
    scrollBy(0, 0.9 * pages * (bottom - top));
  } else if (next) {
    focusMention(view, next);
  } else {
    return;
  }
  event.preventDefault();
}

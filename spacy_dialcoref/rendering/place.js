// The reader's place. It is counted in turns, not pixels, so that it holds at any width:
// 12.5 is halfway down the twelfth turn, and 0 is the top of the page.

const phone = matchMedia("(max-width: 46rem)");
// The window's width when the place was taken, and where the page was put after it changed.
let knownWidth = innerWidth;
let restoredScroll = null;

// The part of the window where the transcript is not under the bar, the search or the card.
function clearArea(view) {
  const above = phone.matches ? view.finder : document.querySelector(".bar");
  const covered = phone.matches && view.selected;
  return {
    top: above.getBoundingClientRect().bottom,
    bottom: covered ? view.detail.getBoundingClientRect().top : innerHeight,
  };
}

// Elements are in reading order, so a binary search measures only a few.
function firstIndex(elements, test) {
  let [low, high] = [0, elements.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(elements[middle].getBoundingClientRect())) high = middle;
    else low = middle + 1;
  }
  return low;
}

function readPlace(view) {
  const { turns } = view;
  if (scrollY <= 0 || !turns.length) return 0;
  const { top } = clearArea(view);
  const index = firstIndex(turns, (box) => box.bottom > top);
  const box = turns[index].getBoundingClientRect();
  return Math.max(0, Number((index + 1 + (top - box.top) / box.height).toFixed(3)));
}

function goToPlace(view, place) {
  const { turns } = view;
  restoredScroll = null;
  if (!(place > 0 && turns.length)) return scrollTo(0, 0);
  const number = Math.max(1, Math.min(Math.floor(place), turns.length));
  const box = turns[number - 1].getBoundingClientRect();
  scrollBy(0, box.top + Math.min(place - number, 1) * box.height - clearArea(view).top);
}

function isInSight(view, span) {
  const { top, bottom } = clearArea(view);
  const box = span?.getBoundingClientRect();
  return Boolean(box) && box.top >= top && box.bottom <= bottom;
}

// By the time that a resize is heard, the turns have moved, so the place is taken beforehand.
// It holds until the reader scrolls, so that turning a phone back returns to it exactly.
function rememberPlace(view) {
  if (innerWidth !== knownWidth) return;
  if (scrollY !== restoredScroll) [view.place, restoredScroll] = [readPlace(view), null];
  view.watched = isInSight(view, view.selected) ? view.selected : null;
}

function restorePlace(view) {
  if (innerWidth === knownWidth) return;
  goToPlace(view, view.place);
  if (view.watched) reveal(view, view.watched);
  [knownWidth, restoredScroll] = [innerWidth, scrollY];
}

// Not scrollIntoView, which would also scroll a notebook around the page.
function reveal(view, span) {
  const { top, bottom } = clearArea(view);
  const box = span.getBoundingClientRect();
  if (box.top < top + 4 || box.bottom > bottom - 4) {
    scrollBy(0, box.top - top - Math.max(8, (bottom - top - box.height) / 2));
    showMarks(view);
  }
}

// The transcript is one stop for the Tab key.
function moveStop(view, span) {
  if (view.stop !== span) view.stop?.removeAttribute("tabindex");
  view.stop = span;
  span.tabIndex = 0;
}

// A stop that is out of sight would take the reader away from their place.
function keepStopInSight(view) {
  if (!view.mentions.length || view.stop === document.activeElement) return;
  if (isInSight(view, view.stop)) return;
  const { top } = clearArea(view);
  moveStop(view, view.mentions[firstIndex(view.mentions, (other) => other.top >= top)]);
}

function focusMention(view, mention) {
  moveStop(view, mention);
  mention.focus({ preventScroll: true });
  reveal(view, mention);
}

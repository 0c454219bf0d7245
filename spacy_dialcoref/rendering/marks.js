// The selection's classes in the transcript. A speaker has hundreds of mentions, so a block of
// turns gets its marks only when it comes near the window.

function unmark(view) {
  for (const element of view.marked) element.classList.remove("lit", "member", "target", "current");
  CSS.highlights?.clear();
  view.marked = [];
  view.waiting.clear();
}

function mark(view, elements, className) {
  for (const element of elements) {
    const block = element.closest("ol");
    if (!view.waiting.has(block)) view.waiting.set(block, []);
    view.waiting.get(block).push([element, className]);
  }
}

function showMarks(view, reach = 2 * innerHeight) {
  const near = [...view.waiting.keys()].filter((block) => {
    const { top, bottom } = block.getBoundingClientRect();
    return bottom > -reach && top < innerHeight + reach;
  });
  for (const block of near) {
    for (const [element, className] of view.waiting.get(block)) {
      element.classList.add(className);
      view.marked.push(element);
    }
    view.waiting.delete(block);
  }
}

// What is on show, kept after the # of the address, which a browser sends to no server.

const SETTLING_MILLISECONDS = 200;
let settling;
// How each conversation was left, by its number. The history keeps this through a reload.
const addresses = { ...history.state };

function readAddress(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const theme = fields.get("theme");
  return {
    conversation: Number(fields.get("conversation")),
    mention: fields.get("mention"),
    place: Number(fields.get("turn")),
    search: fields.get("search") ?? "",
    theme: theme === "light" || theme === "dark" ? theme : null,
  };
}

function writeAddress(view, method = "replaceState") {
  clearTimeout(settling);
  rememberPlace(view);
  const fields = {
    conversation: view.number,
    mention: view.selected?.dataset.span,
    turn: readPlace(view),
    search: view.search.value,
    theme: document.documentElement.dataset.theme,
  };
  const hash = `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
  addresses[view.number] = hash;
  // In a frame, the history is the notebook's.
  if (window !== top) return;
  const isNew = hash !== location.hash || JSON.stringify(history.state) !== JSON.stringify(addresses);
  if (isNew) history[method](addresses, "", new URL(hash, location.href));
}

// Browsers limit how often the address may change, so scrolling and typing wait for a pause.
function writeAddressSoon(view) {
  clearTimeout(settling);
  settling = setTimeout(() => {
    keepStopInSight(view);
    writeAddress(view);
  }, SETTLING_MILLISECONDS);
}

// Make a change that the Back button undoes. It returns the view if it opens another.
function navigate(view, change) {
  writeAddress(view);
  writeAddress(change() ?? view, "pushState");
}

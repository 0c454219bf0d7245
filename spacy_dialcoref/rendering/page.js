// Shows one conversation at a time, and connects the mouse, the menu and the history.

const sections = [...document.querySelectorAll(".conversation")];
const menu = document.querySelector(".jump");
const views = new Map();
let shown = null;

function onTranscriptClick(view, { target }) {
  const mention = target.closest(".mention");
  const chip = target.closest(".link");
  if (mention) toggle(view, spanAt(view, mention.dataset.span));
  else if (chip) visit(view, spanAt(view, chip.dataset.from));
}

function connect(number) {
  const view = { ...readView(sections[number - 1]), number };
  connectFinder(view);
  view.transcript.addEventListener("click", (event) => onTranscriptClick(view, event));
  view.detail.querySelector(".close").addEventListener("click", () => dismiss(view));
  for (const button of view.detail.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => {
      step(view, view.selected, Number(button.dataset.step), { focus: false });
      writeAddress(view);
    });
  }
  new ResizeObserver(() => drawArcs(view)).observe(view.transcript);
  return view;
}

// Anyone can write an address, so each part is only looked up, and ignored if it is not found.
function openConversation(number, address) {
  if (shown?.number !== number) {
    if (shown) {
      clearSelection(shown);
      dropList(shown, false);
      shown.section.classList.remove("open");
    }
    if (!views.has(number)) views.set(number, connect(number));
    shown = views.get(number);
    shown.section.classList.add("open");
    menu.selectedIndex = number - 1;
    document.title = shown.section.querySelector("h1").textContent;
  }
  shown.search.value = address.search;
  runSearch(shown);
  const mention = spanAt(shown, address.mention);
  if (mention?.matches(".mention, .speaker")) select(shown, mention);
  else clearSelection(shown);
  goToPlace(shown, address.place);
  showMarks(shown);
  keepStopInSight(shown);
  return shown;
}

function showAddress() {
  const address = readAddress(location.hash);
  const visited = Boolean(history.state);
  // Going back changes what is shown, but not the theme.
  if (address.theme && !(shown && visited)) document.documentElement.dataset.theme = address.theme;
  const number = sections[address.conversation - 1] ? address.conversation : 1;
  const view = openConversation(number, address);
  // Whoever is sent an address may have a smaller window.
  if (view.selected && !visited) reveal(view, view.selected);
  keepStopInSight(view);
  writeAddress(view);
}

function connectMenu() {
  // Conversations can share a name, so the menu numbers them.
  for (const [index, section] of sections.entries()) {
    const name = section.querySelector("h1").textContent;
    menu.add(new Option(`${index + 1}. ${name} (${section.dataset.size})`));
  }
  menu.hidden = sections.length < 2;
  // The menu keeps the focus only for a reader who is going through it by the keys.
  let byKeys = false;
  menu.addEventListener("pointerdown", () => (byKeys = false));
  menu.addEventListener("keydown", () => (byKeys = true));
  menu.addEventListener("change", () => {
    const number = menu.selectedIndex + 1;
    navigate(shown, () => openConversation(number, readAddress(addresses[number] ?? "")));
    if (!byKeys) menu.blur();
  });
}

// A first click can move things or close the list, and the second would hit something else.
function ignoreSecondClick(event) {
  if (event.detail > 1 && !event.target.closest(".bar, .stepper")) event.stopPropagation();
}

document.querySelector(".theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? preferred) === "dark" ? "light" : "dark";
  if (shown) writeAddress(shown);
});

if (sections.length) {
  connectMenu();
  document.addEventListener("click", ignoreSecondClick, { capture: true });
  document.addEventListener("click", (event) => {
    if (!event.composedPath().includes(shown.finder)) dropList(shown, false);
  });
  document.addEventListener("keydown", (event) => onKey(shown, event));
  addEventListener("scroll", () => {
    rememberPlace(shown);
    showMarks(shown);
    writeAddressSoon(shown);
  });
  addEventListener("resize", () => {
    restorePlace(shown);
    showMarks(shown);
  });
  addEventListener("beforeprint", () => showMarks(shown, Infinity));
  addEventListener("popstate", showAddress);
  history.scrollRestoration = "manual";
  showAddress();
}

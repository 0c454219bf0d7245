// Arcs in the transcript's margin, from each anaphor's line to the line that it points at.

function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function drawArcs(view) {
  const canvas = view.transcript.querySelector(".arcs");
  const frame = canvas.getBoundingClientRect();
  const edge = view.transcript.querySelector("ol").getBoundingClientRect().right - frame.left;
  const middle = (key) => {
    const [line] = view.spans.get(key)[0].getClientRects();
    return line.top + line.height / 2 - frame.top;
  };
  const x = edge + 10;
  const room = frame.width - x;
  const groups = view.links.map((link) => {
    link.arc = svgElement("g", { class: link.kind });
    link.arc.classList.toggle("lit", link.chip.classList.contains("lit"));
    // The two ends are nudged apart, so that a link within one line is still a loop.
    const from = middle(link.from) + 4;
    for (const to of link.to.map((key) => middle(key) - 4)) {
      const bulge = x + Math.min(room, 10 + 2.2 * Math.sqrt(Math.abs(from - to)));
      const curve = `M${x} ${from}C${bulge} ${from} ${bulge} ${to} ${x - 2} ${to}`;
      link.arc.append(
        svgElement("path", { class: "curve", d: curve }),
        svgElement("path", { d: `M${x + 2} ${to - 4}l-5 4l5 4` }),
      );
    }
    link.arc.append(svgElement("circle", { cx: x, cy: from, r: 2.75 }));
    return link.arc;
  });
  canvas.replaceChildren(...groups);
}

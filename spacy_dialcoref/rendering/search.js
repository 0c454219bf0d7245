// Matching a query with entities' names and mentions, and with all that was said.

// Ranks, best first. In each, a match with a name comes one before a match with a mention.
const [WHOLE, WORD_STARTS, INSIDE_A_WORD] = [0, 2, 4];

// Case, accents, the kind of apostrophe and the marks in "L_E_D" or "U.S." make no difference.
function fold(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[‘’]/g, "'");
  const spelledOut = /(?<![\p{L}\d'])\p{L}(?:(?:_ ?|[.-])\p{L}(?![\p{L}\d']))+[_.]?/gu;
  return plain.replace(spelledOut, (word) => word.replace(/\P{L}/gu, "")).replace(/\s+/g, " ").trim();
}

// A word as it was typed, or the whole of its form with no possessive and in the other number.
function wordPattern(word) {
  const bare = word.replace(/(?<=\p{L})'s?$/u, "");
  const endings = [[/ies$/, "y"], [/y$/, "ies"], [/(?<=[sxzho])es$/, ""], [/s$/, ""]];
  const others = endings.map(([ending, other]) => bare.replace(ending, other));
  const forms = [bare, ...others.filter((form) => form.length > 2)];
  const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return `(?:${escape(word)}|(?:${forms.map(escape).join("|")})(?![a-z]))`;
}

function parseQuery(text) {
  const words = fold(text).split(" ").map(wordPattern);
  const start = "(?<![a-z0-9])";
  return {
    anywhere: words.map((word) => new RegExp(word)),
    starts: words.map((word) => new RegExp(start + word)),
    phrase: new RegExp(start + words.join("[^a-z0-9]+")),
    whole: new RegExp(`^(?:the |an? )?${words.join(" ")}$`),
  };
}

function matchesAll(patterns, text) {
  return patterns.every((pattern) => pattern.test(text));
}

// For each row, its name and each different wording, with the first mention that has it.
function buildIndex(view) {
  const entities = [...view.rows].map(([id, row]) => {
    const chain = view.chains.get(id);
    const wordings = new Map();
    for (const mention of chain) {
      const text = textOf(view, mention);
      if (!wordings.has(text)) wordings.set(text, { text, mention, folded: fold(text) });
    }
    return { row, name: fold(nameOf(view, chain[0])), first: chain[0], forms: [...wordings.values()] };
  });
  const texts = view.turns.map((turn) => turn.querySelector(".text"));
  return { entities, turns: texts.map((text) => ({ text, folded: fold(text.textContent) })) };
}

// A match leads to the mention that has the words, if there is one.
function findEntities(view, query) {
  const rankOf = (text) => {
    if (!matchesAll(query.anywhere, text)) return Infinity;
    if (query.whole.test(text)) return WHOLE;
    return matchesAll(query.starts, text) ? WORD_STARTS : INSIDE_A_WORD;
  };
  const matches = [];
  for (const { row, name, first, forms } of view.index.entities) {
    const ranks = forms.map((form) => rankOf(form.folded));
    const [byName, byWording] = [rankOf(name), Math.min(...ranks)];
    const form = byWording < Infinity ? forms[ranks.indexOf(byWording)] : null;
    const rank = Math.min(byName, byWording + 1);
    const wording = rank < byName ? form.text : null;
    if (rank < Infinity) matches.push({ row, rank, wording, mention: form?.mention ?? first });
  }
  return matches.sort((first, second) => first.rank - second.rank);
}

// The turns that have every word, and first those that have them in a row.
function findTurns(view, query) {
  const found = view.index.turns.filter(({ folded }) => matchesAll(query.starts, folded));
  const ranked = found.map(({ text, folded }) => ({ text, rank: query.phrase.test(folded) ? 0 : 1 }));
  return ranked.sort((first, second) => first.rank - second.rank);
}

// The words of a turn's text that match, as ranges, and first those of the query's longest word.
function findWords(text, query) {
  const patterns = query.starts.toSorted((a, b) => b.source.length - a.source.length);
  const found = patterns.map(() => []);
  const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode()) {
    for (const { 0: word, index } of nodes.currentNode.data.matchAll(/\S+/g)) {
      const folded = fold(word);
      const ranges = found[patterns.findIndex((pattern) => pattern.test(folded))];
      if (!ranges) continue;
      ranges.push(new Range());
      ranges.at(-1).setStart(nodes.currentNode, index);
      ranges.at(-1).setEnd(nodes.currentNode, index + word.length);
    }
  }
  return found.flat();
}

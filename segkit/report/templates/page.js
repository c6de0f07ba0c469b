"use strict";

// Switches with the same label move together, so each test set shows the chosen metric.
const switches = [...document.querySelectorAll(".switch")];
const choose = (label, chosen) => {
  for (const own of switches.filter((one) => one.ariaLabel === label)) {
    const panels = own.parentElement.querySelectorAll(":scope > .panel");
    own.querySelectorAll("button").forEach((button, index) => {
      button.setAttribute("aria-pressed", index === chosen);
      panels[index].hidden = index !== chosen;
    });
  }
};
for (const own of switches) {
  own.querySelectorAll("button").forEach((button, index) => {
    button.addEventListener("click", () => choose(own.ariaLabel, index));
  });
  choose(own.ariaLabel, 0);
}

for (const button of document.querySelectorAll(".unfold")) {
  button.addEventListener("click", () => {
    button.ariaExpanded = button.ariaExpanded === "false";
  });
}

// Case, accents, Arabic vowel marks, hamza seats, tatweel and the kind of quotation mark make no
// difference to a search.
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\u0640]/gu, "")
    .replace(/[‘’‚ʼ]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .toLowerCase()
    .replaceAll("ς", "σ");

// The ranges of an element's text that match one of the terms.
const matchesIn = (element, terms) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const places = [];
  let text = "";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    let offset = 0;
    for (const character of node.data) {
      const letters = plain(character);
      text += letters;
      places.push(...Array(letters.length).fill([node, offset, offset + character.length]));
      offset += character.length;
    }
  }
  const ranges = [];
  for (const term of terms) {
    for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + 1)) {
      const [startContainer, startOffset] = places[at];
      const [endContainer, , endOffset] = places[at + term.length - 1];
      ranges.push(new StaticRange({ startContainer, startOffset, endContainer, endOffset }));
    }
  }
  return ranges;
};

const PAGE = 5;
const lists = [...document.querySelectorAll(".sentences")].map((section) => {
  const articles = [...section.querySelectorAll("article")];
  const textOf = (article) => [...article.querySelectorAll(".text")].map((one) => one.textContent);
  return {
    search: section.querySelector("[type=search]"),
    count: section.querySelector("output"),
    more: section.querySelector(".more"),
    articles,
    texts: articles.map((article) => plain(textOf(article).join("\n"))),
    shown: PAGE,
  };
});
const visible = (list) => list.articles.filter((article) => !article.hidden);

const update = (query) => {
  const terms = plain(query).split(/\s+/).filter(Boolean);
  for (const list of lists) {
    if (list.search.value !== query) list.search.value = query;
    let found = 0;
    list.articles.forEach((article, index) => {
      const has = (term) =>
        term.replace(/^#/, "") === article.dataset.line || list.texts[index].includes(term);
      article.hidden = !(terms.every(has) && ++found <= list.shown);
    });
    list.count.value = `${found} of ${list.articles.length}`;
    list.more.hidden = found <= list.shown;
  }
  if (CSS.highlights) {
    const texts = lists.flatMap(visible).flatMap((one) => [...one.querySelectorAll(".text")]);
    const highlight = new Highlight();
    texts.flatMap((text) => matchesIn(text, terms)).forEach((range) => highlight.add(range));
    CSS.highlights.set("found", highlight);
  }
};

for (const list of lists) {
  list.search.addEventListener("input", () => {
    lists.forEach((one) => (one.shown = PAGE));
    update(list.search.value);
  });
  list.more.addEventListener("click", () => {
    const before = list.shown;
    list.shown += 4 * PAGE;
    update(list.search.value);
    visible(list)[before].focus();
  });
}
update(lists[0]?.search.value ?? "");
document.body.classList.add("ready");
// After Back, the browser fills the box again, and does so only once the page is shown.
addEventListener("pageshow", () => setTimeout(() => update(lists[0]?.search.value ?? "")));

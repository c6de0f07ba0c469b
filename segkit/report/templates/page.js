"use strict";

for (const tabs of document.querySelectorAll(".tabs")) {
  const buttons = [...tabs.querySelectorAll(":scope > .switch > button")];
  const panels = [...tabs.querySelectorAll(":scope > .panel")];
  const choose = (chosen) => {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
    panels.forEach((panel, index) => (panel.hidden = index !== chosen));
  };
  buttons.forEach((button, index) => button.addEventListener("click", () => choose(index)));
  choose(0);
}

// Case, accents, Arabic vowel marks, hamza seats and tatweel make no difference to a search.
const plain = (text) => text.normalize("NFKD").replace(/[\p{M}\u0640]/gu, "").toLowerCase();
const PAGE = 5;

for (const section of document.querySelectorAll(".sentences")) {
  const search = section.querySelector("[type=search]");
  const more = section.querySelector(".more");
  const articles = [...section.querySelectorAll("article")];
  const texts = articles.map((article) =>
    plain([...article.querySelectorAll(".text")].map((text) => text.textContent).join("\n")),
  );
  let shown = PAGE;

  const update = () => {
    const terms = plain(search.value).split(/\s+/);
    let found = 0;
    articles.forEach((article, index) => {
      const has = (term) => term === `#${article.dataset.line}` || texts[index].includes(term);
      article.hidden = !(terms.every(has) && ++found <= shown);
    });
    section.querySelector("output").value = `${found} of ${articles.length}`;
    more.hidden = found <= shown;
  };
  search.addEventListener("input", () => {
    shown = PAGE;
    update();
  });
  more.addEventListener("click", () => {
    shown += 4 * PAGE;
    update();
  });
  update();
}

// Sphinx ranks a page by its best single word, so many pages tie. This puts the likeliest answers first.
// conf.py defines KEYWORDS: for some pages, the words that readers use when they look for that page.
(() => {
  const query = (new URLSearchParams(location.search).get("q") ?? "").trim().toLowerCase();
  const stemmer = new Stemmer();
  const isStopword = (word) => [...stopwords].includes(word);
  const stems = (text) => splitQuery(text).filter((word) => !isStopword(word)).map((word) => stemmer.stemWord(word));
  const asked = stems(query);

  Scorer.score = ([page, title, anchor, , score]) => {
    if (title.toLowerCase().split(" > ").at(-1) === query) return score + 200; // a heading, such as a function's name
    const keywords = stems(KEYWORDS[page] ?? "");
    return !anchor && asked.every((word) => keywords.includes(word)) ? score + 100 : score;
  };
})();

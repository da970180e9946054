// The page: totals, filters, a card for each meaning, and the map of words by groups.

// Drawing a page at a time keeps thousands of words quick.
const CARDS_AT_A_TIME = 24;
const ROWS_AT_A_TIME = 100;
const SIGNIFICANCE = [1e-2, 1e-4, 1e-8];

const report = JSON.parse(byId("data").textContent);
const backdrops = new Map(report.backdrops);
const mostBits = report.meanings[0]?.bits || 1;
let chosenGroup = null;

function card(meaning) {
  return html(
    "article", {},
    html("h3", {}, named(meaning.word), html("small", {}, named(meaning.group))),
    html("p", { title: meaning.reason },
      `${whole(meaning.count)} uses · grounded by utterance ${whole(meaning.groundedBy)}`),
    meaning.picture ? meaningChart(meaning, backdrops.get(meaning.group)) : [],
    chanceChart(meaning),
    html("dl", {},
      figure("bits", meaning.bits.toPrecision(2)),
      figure("p-value", pText(meaning.p)),
      figure("alpha", meaning.alpha.toFixed(2)),
      figure("beta", meaning.beta.toFixed(2))),
  );
}

function cell(word, group, test) {
  if (!test) return html("td", {});
  const [bits, p, grounded, reason] = test;
  const element = html("td", {
    class: grounded ? "cell grounded" : "cell",
    style: `--depth: ${Math.sqrt(Math.min(bits / mostBits, 1))}`,
    "data-dots": "•".repeat(SIGNIFICANCE.filter((level) => p < level).length),
    tabindex: 0,
  }, bitsText(bits));
  element.onpointerenter = element.onfocus = () =>
    byId("why").replaceChildren(
      html("b", {}, named(word)), " in ", named(group), `: ${report.reasons[reason]} (p ${pText(p)})`);
  if (grounded) element.onclick = () => find(word);
  return element;
}

function row([word, count, ...tests]) {
  const cells = tests.length
    ? tests.map((test, i) => cell(word, report.groups[i], test))
    : html("td", { colspan: report.groups.length }, "not tested yet");
  return html("tr", {}, html("th", { scope: "row" }, named(word)), html("td", { class: "count" }, whole(count)), cells);
}

function paged(container, button, items, draw, size) {
  button.onclick = () => {
    const shown = container.childElementCount;
    container.append(...items.slice(shown, shown + size).map(draw));
    button.hidden = items.length <= shown + size;
    button.textContent = `Show more (${whole(items.length - container.childElementCount)} left)`;
  };
  container.replaceChildren();
  button.onclick();
}

// The items whose word has the sought text in it, with the very word first.
function matching(items, wordOf) {
  const sought = byId("search").value.trim().normalize("NFKC").toLowerCase().replaceAll("ß", "ss");
  const found = items.filter((item) => wordOf(item).includes(sought));
  return found.sort((a, b) => (wordOf(b) === sought) - (wordOf(a) === sought));
}

function show() {
  const meanings = matching(report.meanings, ({ word }) => word)
    .filter(({ group }) => chosenGroup === null || group === chosenGroup);
  const column = 2 + report.groups.indexOf(chosenGroup);
  const bitsIn = (entry) => entry[column]?.[0] ?? -1;
  const words = chosenGroup === null ? report.words : [...report.words].sort((a, b) => bitsIn(b) - bitsIn(a));
  paged(byId("cards"), byId("more-cards"), meanings, card, CARDS_AT_A_TIME);
  paged(byId("map"), byId("more-rows"), matching(words, ([word]) => word), row, ROWS_AT_A_TIME);
  byId("no-meanings").hidden = meanings.length > 0;
  byId("no-meanings").textContent = report.meanings.length
    ? "No grounded word matches. The map says why a word is not grounded."
    : "No word is grounded yet. Use each word several times, of different objects; the map says what each still lacks.";
}

function find(word) {
  byId("search").value = word;
  show();
  byId("search").scrollIntoView({ block: "nearest" });
}

function groupButton(group) {
  const button = html("button", { "aria-pressed": group === null }, group === null ? "all groups" : named(group));
  button.onclick = () => {
    chosenGroup = group;
    for (const other of byId("groups").children) other.setAttribute("aria-pressed", other === button);
    show();
  };
  return button;
}

byId("totals").append(
  figure("utterances", whole(report.episodes)),
  figure("words heard", whole(report.wordsHeard.at(-1)[1])),
  figure("grounded", whole(report.wordsGrounded.at(-1)[1])),
  figure(report.groups.length === 1 ? "sensor group" : "sensor groups", whole(report.groups.length)),
);
byId("empty").hidden = report.episodes > 0;
if (report.episodes) {
  const headings = ["word", "uses", ...report.groups].map((name) => html("th", { scope: "col" }, named(name)));
  document.querySelector("thead").append(html("tr", {}, headings));
  byId("groups").append(...[null, ...report.groups].map(groupButton));
  byId("growth").append(growthChart(report));
  byId("search").oninput = show;
  document.querySelector("main").hidden = false;
  show();
}

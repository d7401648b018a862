// The panels that show people's own words.

import { navigate } from "./api.js";
import { h, marked } from "./dom.js";
import { ago, change, nameOf, number, percent, sentence, spansOf, tone, total } from "./format.js";

export function summary({ answer, compared }) {
  const list = (title, findings, figure, none) =>
    h(
      "section",
      { class: "card findings" },
      h(
        "header",
        {},
        h("h2", {}, title),
        compared && h("span", { class: "hint" }, nameOf(answer.entity)),
      ),
      findings.map((finding) =>
        h(
          "button",
          {
            "data-key": `${title} ${finding.aspect}`,
            click: () => navigate({ aspect: finding.aspect }),
          },
          h("span", { class: "name" }, finding.aspect),
          figure(finding),
          finding.quotes.slice(0, 1).map(sentence),
        ),
      ),
      !findings.length && h("p", { class: "hint" }, none),
    );
  const opinions = (polarity) => (finding) =>
    h(
      "small",
      {},
      h("b", { class: polarity }, number(finding[polarity])),
      ` of ${number(total(finding))}`,
    );
  return [
    answer.overall.previous &&
      list(
        "What changed",
        answer.changes,
        (one) => change(one.change),
        "Nothing moved by more than chance.",
      ),
    list("What people like", answer.pros, opinions("positive"), "Nothing is mostly praised."),
    list(
      "What people dislike",
      answer.cons,
      opinions("negative"),
      "Nothing draws many complaints.",
    ),
  ];
}

export function quoteList({ answers, named }) {
  const item = (quote) =>
    h(
      "figure",
      { class: quote.polarity },
      sentence(quote),
      h(
        "figcaption",
        { class: "hint" },
        named && [h("bdi", {}, quote.entity), " · "],
        ago(quote.created_at),
        " · ",
        h("bdi", {}, quote.id),
      ),
    );
  const groups = { negative: "Complaints", positive: "Praise", neutral: "Neutral" };
  const quotes = answers.flatMap((answer) => answer.quotes);
  if (!quotes.length)
    return h(
      "p",
      { class: "hint" },
      "Only the newest sentences are kept, and none is from this period.",
    );
  return Object.entries(groups).map(([polarity, title]) => {
    const own = quotes.filter((quote) => quote.polarity === polarity);
    return own.length > 0 && [h("h3", {}, title), own.map(item)];
  });
}

export const memberList = (rows) => [
  h("h3", {}, rows.length ? "Its aspects" : "These opinions name no aspect."),
  h(
    "div",
    { class: "chips" },
    rows.map((row) =>
      h(
        "button",
        {
          class: `chip ${tone(row.net)}`,
          "data-key": row.aspect,
          click: () => navigate({ aspect: row.aspect, category: [] }),
        },
        `${row.aspect} · ${number(total(row))}`,
      ),
    ),
  ),
];

export function analysis({ text, result, error }) {
  if (error) return h("p", { class: "notice" }, error);
  const { sentiment, aspects, categories } = result;
  if (!sentiment)
    return h(
      "p",
      { class: "hint" },
      result.status === "empty"
        ? "There is nothing to read in that."
        : "That does not look like English.",
    );
  const chip = (polarity, words) => h("span", { class: `chip ${polarity}` }, words);
  const unnamed = categories.filter(
    ({ category }) => !aspects.some((aspect) => aspect.category === category),
  );
  return [
    h(
      "p",
      { class: "tried", dir: "auto" },
      marked(
        text,
        aspects.flatMap((one) => spansOf(one, one.opinion, one.polarity)),
      ),
    ),
    h(
      "div",
      { class: "chips" },
      chip(
        sentiment.label,
        `Overall ${sentiment.label}, ${percent(sentiment.probabilities[sentiment.label])} sure${sentiment.mixed ? ", mixed" : ""}`,
      ),
      aspects.map((one) => chip(one.polarity, `${one.aspect}: ${one.polarity}`)),
      unnamed.map((one) => chip(one.polarity, `${one.category}: ${one.polarity}`)),
    ),
  ];
}

// Each function turns answers into the elements of one panel.

import { navigate } from "./api.js";
import { h, marked } from "./dom.js";
import {
  ago, change, counted, mixBar, nameOf, number, percent, period, points, sentence, spansOf, tone, total,
} from "./format.js";

const MAX_COMPARED = 3;
const RESOLVED_SHOWN = 2;
const FIRING_SHOWN = 4;

export function entityList({ answer, chosen, search, alerting }) {
  function item(entity, row) {
    const place = chosen.indexOf(entity);
    const compared = place < 0 ? [...chosen.slice(0, MAX_COMPARED - 1), entity] : chosen.toSpliced(place, 1);
    const verb = place < 0 ? "Compare with" : "Stop comparing";
    return h("div", { class: "entity", "aria-current": place >= 0 },
      h("button", { class: "pick", "data-key": `pick ${entity}`, click: () => navigate({ entity, rows: [] }) },
        h("span", { class: "name", title: entity }, alerting.includes(entity) && h("i", { class: "dot", title: "An alert is firing" }), h("bdi", {}, nameOf(entity))),
        row && [h("b", { class: tone(row.net) }, points(row.net)), mixBar(row), h("small", {}, number(total(row)))]),
      compared.length > 0 &&
        h("button", { class: "compare", "data-key": `compare ${entity}`, title: `${verb} ${nameOf(entity)}`, "aria-label": `${verb} ${nameOf(entity)}`, click: () => navigate({ entity: compared }) }, place < 0 ? "vs" : "×"));
  }
  const more = answer.total - answer.entities.length;
  return [
    !search && item(""),
    answer.entities.map((row) => item(row.entity, row)),
    more > 0 && h("p", { class: "hint" }, `${number(more)} more: search to find them`),
    search && !answer.total && h("p", { class: "hint" }, "No entity with reviews in this period has that name."),
  ];
}

export const heading = (answers) => [
  h("h1", {}, answers.map((answer, index) => [index > 0 && h("span", { class: "hint" }, " vs "), h("bdi", {}, nameOf(answer.entity))])),
  h("span", { class: "hint" }, period(answers[0])),
];

export function figures(answers) {
  const card = (label, figure, ...note) =>
    h("section", { class: "card figure" }, label, h("div", { class: "value" }, figure), h("div", { class: "hint" }, note));
  const net = ({ overall }) => [h("span", { class: tone(overall.net) }, points(overall.net)), change(overall.change)];
  const likely = ({ overall }) => overall.net != null && `Likely ${points(overall.net_low)} to ${points(overall.net_high)}`;
  if (answers.length > 1) {
    return answers.map((answer, index) =>
      card(h("h2", { class: `key series-${index}` }, nameOf(answer.entity)), net(answer), counted(total(answer.reviews), "review"), mixBar(answer.reviews)));
  }
  const [answer] = answers;
  const { reviews, skipped, overall: { previous } } = answer;
  const share = (polarity) => (total(reviews) ? percent(reviews[polarity] / total(reviews)) : "–");
  const meaning = "The positive share of reviews less the negative share, with its 95% interval";
  return [
    card(h("h2", { title: meaning }, "Net sentiment"), net(answer), likely(answer)),
    card(h("h2", {}, "Reviews"), number(total(reviews)),
      previous && h("div", {}, `${number(total(previous))} the period before`),
      skipped > 0 && h("div", {}, `${number(skipped)} more empty or not English`)),
    card(h("h2", {}, "Positive"), share("positive"), `${share("negative")} negative`, mixBar(reviews)),
  ];
}

export function alertList({ alerts }) {
  const firing = alerts.filter((alert) => alert.status === "firing");
  const resolved = alerts.filter((alert) => alert.status === "resolved");
  function item(alert) {
    const { recent, baseline, recovery, entity, aspect } = alert;
    const story = alert.status === "firing"
      ? `${percent(recent.negative_share)} of ${recent.mentions} mentions in a row were negative, against ${percent(baseline.negative_share)} before.`
      : `Rose to ${percent(recent.negative_share)} negative, and ${recovery ? `is back to ${percent(recovery.negative_share)}` : "is no longer mentioned"}.`;
    return h("button", { class: `alert ${alert.status}`, "data-key": alert.id, click: () => navigate({ entity, aspect }) },
      h("span", { class: "badge" }, alert.status === "firing" ? "Alert" : "Resolved"),
      h("span", {}, h("b", {}, h("bdi", {}, entity), ": ", h("bdi", {}, aspect), ". "), story,
        alert.status === "firing" && alert.examples.slice(0, 1).map(sentence)),
      h("small", {}, ago(alert.resolved_at ?? alert.fired_at)));
  }
  return [
    [...firing.slice(0, FIRING_SHOWN), ...resolved.slice(0, RESOLVED_SHOWN)].map(item),
    firing.length > FIRING_SHOWN &&
      h("p", { class: "hint" }, `More alerts are firing: ${firing.slice(FIRING_SHOWN).map((one) => `${one.entity} (${one.aspect})`).join(", ")}.`),
  ];
}

export function summary({ answer, compared }) {
  const list = (title, findings, figure, none) => h("section", { class: "card findings" },
    h("header", {}, h("h2", {}, title), compared && h("span", { class: "hint" }, nameOf(answer.entity))),
    findings.map((finding) => h("button", { "data-key": `${title} ${finding.aspect}`, click: () => navigate({ aspect: finding.aspect }) },
      h("span", { class: "name" }, finding.aspect), figure(finding), finding.quotes.slice(0, 1).map(sentence))),
    !findings.length && h("p", { class: "hint" }, none));
  const opinions = (polarity) => (finding) =>
    h("small", {}, h("b", { class: polarity }, number(finding[polarity])), ` of ${number(total(finding))}`);
  return [
    answer.overall.previous && list("What changed", answer.changes, (one) => change(one.change), "Nothing moved by more than chance."),
    list("What people like", answer.pros, opinions("positive"), "Nothing is mostly praised."),
    list("What people dislike", answer.cons, opinions("negative"), "Nothing draws many complaints."),
  ];
}

export function quoteList({ answers, named }) {
  const item = (quote) => h("figure", { class: quote.polarity }, sentence(quote),
    h("figcaption", { class: "hint" }, named && [h("bdi", {}, quote.entity), " · "], ago(quote.created_at), " · ", h("bdi", {}, quote.id)));
  const groups = { negative: "Complaints", positive: "Praise", neutral: "Neutral" };
  const quotes = answers.flatMap((answer) => answer.quotes);
  if (!quotes.length) return h("p", { class: "hint" }, "Only the newest sentences are kept, and none is from this period.");
  return Object.entries(groups).map(([polarity, title]) => {
    const own = quotes.filter((quote) => quote.polarity === polarity);
    return own.length > 0 && [h("h3", {}, title), own.map(item)];
  });
}

export const memberList = (rows) => [
  h("h3", {}, rows.length ? "Its aspects" : "These opinions name no aspect."),
  h("div", { class: "chips" }, rows.map((row) =>
    h("button", { class: `chip ${tone(row.net)}`, "data-key": row.aspect, click: () => navigate({ aspect: row.aspect, category: [] }) }, `${row.aspect} · ${number(total(row))}`))),
];

export function analysis({ text, result, error }) {
  if (error) return h("p", { class: "notice" }, error);
  const { sentiment, aspects, categories } = result;
  if (!sentiment) return h("p", { class: "hint" }, result.status === "empty" ? "There is nothing to read in that." : "That does not look like English.");
  const chip = (polarity, words) => h("span", { class: `chip ${polarity}` }, words);
  const unnamed = categories.filter(({ category }) => !aspects.some((aspect) => aspect.category === category));
  return [
    h("p", { class: "tried", dir: "auto" }, marked(text, aspects.flatMap((one) => spansOf(one, one.opinion, one.polarity)))),
    h("div", { class: "chips" },
      chip(sentiment.label, `Overall ${sentiment.label}, ${percent(sentiment.probabilities[sentiment.label])} sure${sentiment.mixed ? ", mixed" : ""}`),
      aspects.map((one) => chip(one.polarity, `${one.aspect}: ${one.polarity}`)),
      unnamed.map((one) => chip(one.polarity, `${one.category}: ${one.polarity}`))),
  ];
}

export const noReviews = () => [
  h("h2", {}, "No reviews yet"),
  h("p", {}, "Send some, and they will show up here by themselves."),
  h("code", {}, "reviewstream send reviews.csv"),
];

export const noneInPeriod = (answer) => [
  h("h2", {}, `${nameOf(answer.entity)}: no reviews in this period`),
  h("button", { class: "primary", click: () => navigate({ window: "all" }) }, "Show all time"),
];

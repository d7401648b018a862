// The top of the page: what is shown, its headline figures and alerts, or why there are none.

import { navigate } from "./api.js";
import { h } from "./dom.js";
import {
  ago,
  change,
  counted,
  mixBar,
  nameOf,
  number,
  percent,
  period,
  points,
  sentence,
  tone,
  total,
} from "./format.js";

const RESOLVED_SHOWN = 2;
const FIRING_SHOWN = 4;

export const heading = (answers) => [
  h(
    "h1",
    {},
    answers.map((answer, index) => [
      index > 0 && h("span", { class: "hint" }, " vs "),
      h("bdi", {}, nameOf(answer.entity)),
    ]),
  ),
  h("span", { class: "hint" }, period(answers[0])),
];

export function figures(answers) {
  const card = (label, figure, ...note) =>
    h(
      "section",
      { class: "card figure" },
      label,
      h("div", { class: "value" }, figure),
      h("div", { class: "hint" }, note),
    );
  const net = ({ overall }) => [
    h("span", { class: tone(overall.net) }, points(overall.net)),
    change(overall.change),
  ];
  const likely = ({ overall }) =>
    overall.net != null && `Likely ${points(overall.net_low)} to ${points(overall.net_high)}`;
  if (answers.length > 1) {
    return answers.map((answer, index) =>
      card(
        h("h2", { class: `key series-${index}` }, nameOf(answer.entity)),
        net(answer),
        counted(total(answer.reviews), "review"),
        mixBar(answer.reviews),
      ),
    );
  }
  const [answer] = answers;
  const {
    reviews,
    skipped,
    overall: { previous },
  } = answer;
  const share = (polarity) => (total(reviews) ? percent(reviews[polarity] / total(reviews)) : "–");
  const meaning = "The positive share of reviews less the negative share, with its 95% interval";
  return [
    card(h("h2", { title: meaning }, "Net sentiment"), net(answer), likely(answer)),
    card(
      h("h2", {}, "Reviews"),
      number(total(reviews)),
      previous && h("div", {}, `${number(total(previous))} the period before`),
      skipped > 0 && h("div", {}, `${number(skipped)} more empty or not English`),
    ),
    card(
      h("h2", {}, "Positive"),
      share("positive"),
      `${share("negative")} negative`,
      mixBar(reviews),
    ),
  ];
}

export function alertList({ alerts }) {
  const firing = alerts.filter((alert) => alert.status === "firing");
  const resolved = alerts.filter((alert) => alert.status === "resolved");
  function item(alert) {
    const { recent, baseline, recovery, entity, aspect } = alert;
    const story =
      alert.status === "firing"
        ? `${percent(recent.negative_share)} of ${recent.mentions} mentions in a row were negative, against ${percent(baseline.negative_share)} before.`
        : `Rose to ${percent(recent.negative_share)} negative, and ${recovery ? `is back to ${percent(recovery.negative_share)}` : "is no longer mentioned"}.`;
    return h(
      "button",
      {
        class: `alert ${alert.status}`,
        "data-key": alert.id,
        click: () => navigate({ entity, aspect }),
      },
      h("span", { class: "badge" }, alert.status === "firing" ? "Alert" : "Resolved"),
      h(
        "span",
        {},
        h("b", {}, h("bdi", {}, entity), ": ", h("bdi", {}, aspect), ". "),
        story,
        alert.status === "firing" && alert.examples.slice(0, 1).map(sentence),
      ),
      h("small", {}, ago(alert.resolved_at ?? alert.fired_at)),
    );
  }
  return [
    [...firing.slice(0, FIRING_SHOWN), ...resolved.slice(0, RESOLVED_SHOWN)].map(item),
    firing.length > FIRING_SHOWN &&
      h(
        "p",
        { class: "hint" },
        `More alerts are firing: ${firing
          .slice(FIRING_SHOWN)
          .map((one) => `${one.entity} (${one.aspect})`)
          .join(", ")}.`,
      ),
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

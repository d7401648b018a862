// Numbers, times and the small pieces that several panels share.

import { h, marked } from "./dom.js";

export const total = (counts) => counts.negative + counts.neutral + counts.positive;
export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(share * 100)}%`;
export const nameOf = (entity) => entity || "All entities";
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// Net sentiment is shown from -100 to +100.
export function points(net) {
  if (net == null) return "–";
  const value = Math.round(net * 100);
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${Math.abs(value)}`;
}

export const tone = (net) => (net >= 0.005 ? "positive" : net <= -0.005 ? "negative" : "neutral");

export function change(value) {
  if (value == null) return "";
  const size = Math.abs(Math.round(value * 100));
  const arrow = { positive: "▲", negative: "▼", neutral: "±" }[tone(value)];
  const title = "Change in net sentiment since the period before";
  return h(
    "span",
    { class: `change ${size < 5 ? "neutral" : tone(value)}`, title },
    `${arrow} ${size}`,
  );
}

// Days are UTC days, so they are named in UTC; times of day are the reader's own.
export const day = (time, year) =>
  new Date(time).toLocaleDateString("en", {
    month: "short",
    day: "numeric",
    year,
    timeZone: "UTC",
  });
export const clock = (time) => new Date(time).toLocaleTimeString([], { timeStyle: "short" });

export function ago(time) {
  const minutes = Math.floor((Date.now() - new Date(time)) / 60000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : day(time, "numeric");
}

export function period(scope) {
  const names = {
    "1h": "Last hour",
    "24h": "Last 24 hours",
    "7d": "Last 7 days",
    "30d": "Last 30 days",
    all: "All time",
  };
  return (
    names[scope.window] ??
    `${day(scope.from, "numeric")} to ${day(new Date(scope.to) - 1, "numeric")}`
  );
}

export function mixBar(counts) {
  const parts = ["negative", "neutral", "positive"].filter((polarity) => counts[polarity]);
  return h(
    "span",
    { class: "mix" },
    parts.map((one) => h("i", { class: one, style: { flexGrow: counts[one] } })),
  );
}

export const spansOf = (aspect, opinion, polarity) => [
  { ...aspect, style: "aspect" },
  ...(opinion ? [{ ...opinion, style: polarity }] : []),
];

export const sentence = (quote) =>
  h("q", { dir: "auto" }, marked(quote.text, spansOf(quote.aspect, quote.opinion, quote.polarity)));

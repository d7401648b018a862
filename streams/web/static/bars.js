// Aspects or categories as diverging bars, with a column for each entity that is compared.

import { navigate } from "./api.js";
import { h } from "./dom.js";
import { change, counted, nameOf, number, points, tone, total } from "./format.js";

export const ROWS_AT_A_TIME = 12;
export const MAX_ROWS = 1000;

// The axis sits where both sides' longest bars fit on one scale. LABEL is the room for a count.
const LABEL = "2.6rem";

function scaleOf(rows) {
  const [negative, positive] = ["negative", "positive"].map((side) =>
    Math.max(1, ...rows.map((row) => row[side])),
  );
  const axis = {
    gridTemplateColumns: `calc(${LABEL} + (100% - 2 * ${LABEL}) * ${negative / (negative + positive)}) 1fr`,
  };
  return { negative, positive, axis };
}

function bar(row, scale) {
  const side = (polarity) =>
    h(
      "span",
      { class: `side ${polarity}` },
      h("i", { style: { width: `calc((100% - ${LABEL}) * ${row[polarity] / scale[polarity]})` } }),
      row[polarity].toLocaleString("en", {
        notation: row[polarity] > 9999 ? "compact" : "standard",
      }),
    );
  const title = `${number(row.negative)} negative, ${number(row.neutral)} neutral, ${number(row.positive)} positive`;
  return h("span", { class: "bar", style: scale.axis, title }, side("negative"), side("positive"));
}

function netOf(row) {
  const title = `95% interval: ${points(row.net_low)} to ${points(row.net_high)}`;
  return h("b", { class: `net ${tone(row.net)}`, title }, points(row.net));
}

export function bars({ answers, by, sort, rows: limit }) {
  const field = by === "aspects" ? "aspect" : "category";
  const columns = answers.map((answer) => new Map(answer[by].map((row) => [row[field], row])));
  const weights = new Map();
  for (const [name, row] of columns.flatMap((column) => [...column])) {
    weights.set(name, (weights.get(name) ?? 0) + (row[sort] ?? total(row)));
  }
  const names = [...weights.keys()].sort((a, b) => weights.get(b) - weights.get(a)).slice(0, limit);
  if (!names.length) return h("p", { class: "hint" }, `No ${by} were mentioned in this period.`);

  const alone = answers.length === 1;
  const scales = columns.map((column) => scaleOf(names.flatMap((name) => column.get(name) ?? [])));
  const cells = (name) =>
    columns.map((column, index) => {
      const row = column.get(name);
      if (!row) return h("span", { class: "hint missing" }, "–");
      return [
        bar(row, scales[index]),
        alone && [netOf(row), h("span", { class: "moved" }, change(row.change))],
      ];
    });
  const line = (name) =>
    h(
      "button",
      { class: "row", "data-key": name, click: () => navigate({ [field]: name }) },
      h(
        "span",
        { class: "name" },
        h("bdi", {}, name),
        alone && by === "aspects" && categoryOf(columns[0].get(name)),
      ),
      cells(name),
    );

  const heads = alone
    ? [
        h(
          "span",
          { class: "bar", style: scales[0].axis },
          h("span", {}, "Negative"),
          h("span", {}, "Positive"),
        ),
        h("span", { class: "net" }, "Net"),
        h("span", { class: "moved" }, "Change"),
      ]
    : answers.map((answer, index) =>
        h("span", { class: `key series-${index}` }, nameOf(answer.entity)),
      );
  const more = Math.max(weights.size, ...answers.map((answer) => answer.total)) - names.length;
  const rare = alone && answers[0].other ? total(answers[0].other) : 0;
  return [
    h(
      "div",
      { class: `bars of-${answers.length}` },
      h("div", { class: "row head" }, h("span", {}), heads),
      names.map(line),
    ),
    more > 0 &&
      limit < MAX_ROWS &&
      h(
        "button",
        {
          class: "plain",
          "data-key": "(more)",
          click: () => navigate({ rows: Math.min(limit * 3, MAX_ROWS) }),
        },
        `Show more (${number(more)})`,
      ),
    rare > 0 && h("p", { class: "hint" }, `Not listed: ${counted(rare, "mention")} of rare terms.`),
  ];
}

const categoryOf = (row) =>
  row.category !== row.aspect && row.category && h("small", {}, row.category);

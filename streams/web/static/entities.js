// The list of entities to pick from and compare.

import { navigate } from "./api.js";
import { h } from "./dom.js";
import { mixBar, nameOf, number, points, tone, total } from "./format.js";

const MAX_COMPARED = 3;

export function entityList({ answer, chosen, search, alerting }) {
  function item(entity, row) {
    const place = chosen.indexOf(entity);
    const compared =
      place < 0 ? [...chosen.slice(0, MAX_COMPARED - 1), entity] : chosen.toSpliced(place, 1);
    const verb = place < 0 ? "Compare with" : "Stop comparing";
    return h(
      "div",
      { class: "entity", "aria-current": place >= 0 },
      h(
        "button",
        {
          class: "pick",
          "data-key": `pick ${entity}`,
          click: () => navigate({ entity, rows: [] }),
        },
        h(
          "span",
          { class: "name", title: entity },
          alerting.includes(entity) && h("i", { class: "dot", title: "An alert is firing" }),
          h("bdi", {}, nameOf(entity)),
        ),
        row && [
          h("b", { class: tone(row.net) }, points(row.net)),
          mixBar(row),
          h("small", {}, number(total(row))),
        ],
      ),
      compared.length > 0 &&
        h(
          "button",
          {
            class: "compare",
            "data-key": `compare ${entity}`,
            title: `${verb} ${nameOf(entity)}`,
            "aria-label": `${verb} ${nameOf(entity)}`,
            click: () => navigate({ entity: compared }),
          },
          place < 0 ? "vs" : "×",
        ),
    );
  }
  const more = answer.total - answer.entities.length;
  return [
    !search && item(""),
    answer.entities.map((row) => item(row.entity, row)),
    more > 0 && h("p", { class: "hint" }, `${number(more)} more: search to find them`),
    search &&
      !answer.total &&
      h("p", { class: "hint" }, "No entity with reviews in this period has that name."),
  ];
}

// Asks for what the address names, draws it, and asks again a moment later.

import { currentView, get, keepToken, navigate, request } from "./api.js";
import { bars, MAX_ROWS, ROWS_AT_A_TIME } from "./bars.js";
import { chart } from "./chart.js";
import { $, h, show } from "./dom.js";
import { entityList } from "./entities.js";
import { nameOf, period, total } from "./format.js";
import { alertList, figures, heading, noneInPeriod, noReviews } from "./overview.js";
import { analysis, memberList, quoteList, summary } from "./sentences.js";

const PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 30000;
// A large table is asked less often, so that an open page takes little from the stream.
const PAUSE_PER_WORK = 10;

let usualWindow = "7d";
let latest = 0;
let timer;

const windowOf = (view) => view.window ?? usualWindow;
const hasReviews = (answer) => total(answer.reviews) + answer.skipped > 0;

function when(view) {
  if (windowOf(view) !== "dates") return { window: windowOf(view) };
  return view.from || view.to ? { from: view.from, to: view.to } : { window: "all" };
}

async function load(view) {
  const { entities, by, sort, aspect, category } = view;
  const each = (path, query) =>
    Promise.all(entities.map((entity) => get(path, { entity, ...when(view), ...query })));
  const rows = Math.min(Number(view.rows) || ROWS_AT_A_TIME, MAX_ROWS);
  const search = $("search").value.trim();
  const wanted = {
    tables: each(by, { sort, limit: entities.length > 1 ? MAX_ROWS : rows }),
    timelines: each("timeline"),
    summary: get("summary", { entity: entities[0], ...when(view), limit: 3 }),
    ranking: get("entities", { ...when(view), search, limit: 30 }),
    alerts: get("alerts", { limit: 200 }),
    // A term that was folded into `other` has no timeline, and the rest of the page is still good.
    detail: (aspect || category) && each("timeline", { aspect, category }).catch(() => null),
    quotes: aspect && each("quotes", { aspect }),
    members: category && get("aspects", { entity: entities[0], ...when(view), limit: MAX_ROWS }),
  };
  const answers = await Promise.all(Object.values(wanted));
  const data = Object.fromEntries(Object.keys(wanted).map((name, index) => [name, answers[index]]));
  data.anyEver = data.tables.some(hasReviews) || (await get("entities", { limit: 1 })).total > 0;
  return { ...data, rows, search };
}

function draw(view, data) {
  const { tables, timelines, ranking, rows, search } = data;
  const { entities, by, sort } = view;
  const alerting = data.alerts.alerts
    .filter((one) => one.status === "firing")
    .map((one) => one.entity);
  const alerts = data.alerts.alerts.filter(
    (one) => entities.includes("") || entities.includes(one.entity),
  );
  const empty = !tables.some(hasReviews);
  $("board").hidden = empty;
  $("empty").hidden = !empty;
  document.title = `${alerting.length ? `(${alerting.length}) ` : ""}${nameOf(entities[0])} · reviewstream`;
  show($("entities"), { answer: ranking, chosen: entities, search, alerting }, entityList);
  show(
    $("models"),
    Object.keys(tables[0].models),
    (names) => names.length > 0 && `Classified by ${names.join(", ")}`,
  );
  drawDetail(view, data);
  if (empty)
    return show($("empty"), data.anyEver && tables[0], data.anyEver ? noneInPeriod : noReviews);
  show($("heading"), tables, heading);
  show($("alerts"), { alerts, minute: new Date().getMinutes() }, alertList);
  show($("figures"), tables, figures);
  show($("timeline"), { timelines, width: $("timeline").clientWidth }, chart);
  show($("aspects"), { answers: tables, by, sort, rows }, bars);
  show($("summary"), { answer: data.summary, compared: entities.length > 1 }, summary);
}

function drawDetail({ aspect, category, entities }, { tables, detail, quotes, members }) {
  if (!aspect && !category) return $("detail").close();
  $("detail-title").textContent = aspect ?? category;
  $("detail-scope").textContent = `${entities.map(nameOf).join(" vs ")} · ${period(tables[0])}`;
  if (!$("detail").open) $("detail").showModal();
  show(
    $("detail-chart"),
    { timelines: detail, width: $("detail-chart").clientWidth },
    (data) => detail && chart(data),
  );
  if (aspect)
    show(
      $("detail-quotes"),
      { answers: quotes, named: entities.length > 1 || !entities[0] },
      quoteList,
    );
  else
    show(
      $("detail-quotes"),
      members.aspects.filter((row) => row.category === category),
      memberList,
    );
}

function drawControls(view) {
  for (const [group, value] of [
    ["windows", windowOf(view)],
    ["groupings", view.by],
  ]) {
    for (const button of $(group).children) button.ariaPressed = button.value === value;
  }
  $("dates").hidden = windowOf(view) !== "dates";
  for (const name of ["from", "to", "sort"]) {
    if (document.activeElement !== $(name)) $(name).value = view[name] ?? "";
  }
}

// While the worker is away or busy the last answers stay, as they are still the best there is.
function drawProblem(error) {
  const locked = error?.status === 401;
  const refused = error?.status >= 400 && error.status < 500;
  $("sign-in").hidden = !locked;
  $("try").hidden = locked;
  $("problem").hidden = !error || (locked && !$("token").value);
  $("problem").replaceChildren(locked ? "That is not the token." : (error?.message ?? ""));
  if (error?.status === 404) $("problem").append(" ", h("a", { href: "#" }, "Show all entities"));
  if (refused) $("board").hidden = $("empty").hidden = true;
  $("status").textContent = !error ? "Live" : refused ? "Paused" : "Reconnecting";
  $("status").classList.toggle("live", !error);
}

async function refresh() {
  const [turn, view, started] = [++latest, currentView(), performance.now()];
  clearTimeout(timer);
  drawControls(view);
  let data, problem;
  try {
    data = await load(view);
  } catch (error) {
    problem = error;
  }
  if (turn !== latest) return;
  if (data?.anyEver && !view.window && usualWindow !== "all" && !data.tables.some(hasReviews)) {
    usualWindow = "all";
    return refresh();
  }
  const pause = problem
    ? 0
    : Math.min(PAUSE_PER_WORK * (performance.now() - started), LONGEST_PAUSE_MS);
  if (problem?.status !== 401)
    timer = setTimeout(() => document.hidden || refresh(), Math.max(pause, PAUSE_MS));
  drawProblem(problem);
  if (data) draw(view, data);
}

async function exportCsv() {
  const view = currentView();
  const query = { entity: view.entities[0], ...when(view), sort: view.sort, format: "csv" };
  const href = URL.createObjectURL(await (await request(view.by, query)).blob());
  h("a", { href, download: `${view.by}.csv` }).click();
  URL.revokeObjectURL(href);
}

async function trySentence() {
  const text = $("sentence").value || $("sentence").placeholder;
  const outcome = await get("analyze", {}, { method: "POST", body: JSON.stringify({ text }) }).then(
    (result) => ({ text, result }),
    (error) => ({ error: error.message }),
  );
  show($("analysis"), outcome, analysis);
}

function refreshSoon() {
  clearTimeout(timer);
  timer = setTimeout(refresh, 150);
}

const submitted = (action) => (event) => {
  event.preventDefault();
  action();
};

$("windows").onclick = ({ target }) => target.value && navigate({ window: target.value });
$("groupings").onclick = ({ target }) => target.value && navigate({ by: target.value });
for (const name of ["from", "to", "sort"])
  $(name).onchange = () => navigate({ [name]: $(name).value });
$("search").oninput = window.onresize = refreshSoon;
$("export").onclick = () => exportCsv().catch(drawProblem);
$("try").onsubmit = submitted(trySentence);
$("sign-in").onsubmit = submitted(() => refresh(keepToken($("token").value.trim())));
$("detail").onclose = () => navigate({ aspect: [], category: [] });
$("detail").onclick = ({ clientX, target }) =>
  target === $("detail") && clientX < target.getBoundingClientRect().left && target.close();
window.onhashchange = refresh;
document.onvisibilitychange = () => document.hidden || refresh();
refresh();

// The run that is going, or went last.
import {call, events, openReport} from "./api.js";
import {$, count, grid, guarded} from "./dom.js";

const MOST_POINTS = 3600;
const CHARTS = [
  {title: "Throughput", unit: "a second", lines: {"made": rate, "asked for": interval => interval.targetRate}},
  {title: "Latency", unit: "ms", lines: {"p50": latency("p50"), "p99": latency("p99")}},
  {title: "Lag", unit: "ms", lines: {"worst": interval => interval.lagMs}},
];

function rate(interval) {
  return interval.scripted ? interval.transactionsPerSecond : interval.changesPerSecond;
}

function latency(percentile) {
  return interval => interval.transactions ? interval.latencyMs[percentile] : null;
}

// Gives the status as a word and as a class.
export function verdict(run) {
  const status = run.exitCode === 3 ? "failed" : run.status;
  return [status[0].toUpperCase() + status.slice(1), status];
}

function showState(run) {
  const [word, status] = verdict(run);
  const running = status === "running";
  $("live").querySelector(".verdict").className = `verdict ${status}`;
  $("state").textContent = word;
  $("subject").textContent = `${run.command} of ${run.workload} on ${run.connection}`;
  $("start").disabled = running;
  $("steer").hidden = !running;
  $("open-report").hidden = !run.hasResult;
  if (!running) $("said").textContent = run.message ?? "";
  if (status === "done") $("live").querySelector("progress").value = 1;
}

function showTotals({share, preload, run}) {
  $("live").querySelector("progress").value = share;
  const tables = Object.entries((run ?? preload).tables);
  $("now-total").textContent = count(run ? run.inserts + run.updates + run.deletes : preload.rows);
  $("total-unit").textContent = run ? "changes" : "rows preloaded";
  $("counts").replaceChildren(run
    ? grid(["Table", "Inserts", "Updates", "Deletes"], tables.map(([name, all]) => [name, all.inserts, all.updates, all.deletes]))
    : grid(["Table", "Preloaded"], tables.map(([name, all]) => [name, all.rows])));
  const errors = Object.entries(run?.errors ?? {});
  $("now-errors").textContent = count(errors.reduce((sum, [, number]) => sum + number, 0));
  $("error-kinds").textContent = errors.map(([kind, number]) => `${count(number)} ${kind.replace("_", " ")}`).join(", ") || "errors";
}

// A chart appears with its first value, so there is none for lag without a replica.
function showIntervals(intervals, drawn) {
  const last = intervals.at(-1);
  $("now-rate").textContent = count(rate(last));
  $("unit").textContent = `${last.scripted ? "transactions" : "changes"} a second`;
  $("now-p99").textContent = last.transactions ? count(last.latencyMs.p99) : "-";
  for (const chart of CHARTS) {
    const lines = Object.entries(chart.lines)
      .map(([label, value]) => ({label, points: intervals.map(interval => [interval.at, value(interval)])}));
    if (drawn.has(chart)) drawn.get(chart)(lines);
    else if (lines[0].points.some(([, value]) => value != null)) {
      drawn.set(chart, drawChart($("live-charts"), {...chart, lines, x: "time", height: 170, even: true}));
    }
  }
}

// Follows a run from its start to its end.
export async function watch(run) {
  const steer = $("steer");
  steer.reset();
  steer.onsubmit = guarded(() => call("PUT", `runs/${run.id}/rate`, {rate: steer.elements.rate.value.trim() || "max"}));
  $("stop").onclick = guarded(() => call("POST", `runs/${run.id}/stop`));
  $("open-report").onclick = guarded(() => openReport([run.id]));
  for (const id of ["now-rate", "now-total", "now-p99", "now-errors"]) $(id).textContent = "-";
  for (const id of ["live-charts", "counts", "said"]) $(id).replaceChildren();
  $("live").querySelector("progress").value = 0;
  $("live").hidden = false;
  showState(run);
  const intervals = [];
  const drawn = new Map();
  for await (const bunch of events(run.id)) {
    for (const [name, data] of bunch) {
      if (name === "message") $("said").textContent = data.text.replace(/ Ctrl-C.*/, "");
      else if (name === "progress") showTotals(data);
      // Each try of find-rate counts its time from zero.
      else if (name === "interval") intervals.push({...data, at: (intervals.at(-1)?.at ?? data.start) + data.seconds});
      else if (name === "end") run = data;
    }
    intervals.splice(0, intervals.length - MOST_POINTS);
    if (bunch.some(([name]) => name === "interval")) showIntervals(intervals, drawn);
  }
  showState(run);
  return run;
}

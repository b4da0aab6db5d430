// Signs in, and ties the form, the live view and the list of past runs together.
import {call, keepToken, openReport} from "./api.js";
import {$, grid, guarded, make, tell} from "./dom.js";
import {verdict, watch} from "./live.js";
import {setUp} from "./setup.js";

const RETRY_MILLIS = 2000;
const chosen = () => [...$("history").querySelectorAll(":checked")].map(box => box.value).reverse();

function row(run) {
  const [word, className] = verdict(run);
  return [
    make("input", {type: "checkbox", value: run.id, disabled: !run.hasResult, ariaLabel: `Compare run ${run.id}`}),
    new Date(run.startedAt).toLocaleString(), run.command, run.workload, run.connection,
    make("span", {className, title: run.message ?? ""}, word),
    run.rate,
    run.hasResult ? make("button", {onclick: guarded(() => openReport([run.id])), ariaLabel: `Report of run ${run.id}`}, "Report") : "",
  ];
}

async function listRuns() {
  const runs = await call("GET", "runs");
  const past = runs.filter(run => run.status !== "running");
  $("history").replaceChildren(past.length
    ? grid(["", "Started", "Command", "Workload", "Connection", "Status", "Rate /s", ""], past.map(row))
    : make("p", {className: "faint"}, "None yet."));
  $("compare").disabled = true;
  return runs;
}

// The connection may break, or the server restart, while the run goes on.
async function follow(run) {
  while (run.status === "running") {
    try {
      run = await watch(await call("GET", `runs/${run.id}`));
      tell("trouble", null);
    } catch (error) {
      if (error.status) throw error;
      tell("trouble", "The server does not answer. Trying again.");
      await new Promise(resolve => setTimeout(resolve, RETRY_MILLIS));
    }
  }
  await listRuns();
}

async function enter() {
  const runs = await listRuns().catch(error => {
    $("login").hidden = error.status !== 401;
    if (error.status !== 401 || sessionStorage.getItem("token")) throw error.status === 401 ? new Error("That token is wrong.") : error;
  });
  if (!runs) return;
  $("login").hidden = true;
  $("app").hidden = false;
  await setUp(follow);
  if (runs[0]?.status === "running") await follow(runs[0]);
}

$("history").onchange = () => $("compare").disabled = chosen().length < 2;
$("compare").onclick = guarded(() => openReport(chosen()));
$("login").onsubmit = guarded(event => {
  keepToken(event.target.elements.token.value.trim());
  return enter();
});

// A fragment reaches no server and no log, and is taken out of the history at once.
const token = new URLSearchParams(location.hash.slice(1)).get("token");
if (token) {
  keepToken(token);
  history.replaceState(null, "", location.pathname);
}
onhashchange = () => location.reload();
guarded(enter)();

// The form for a new run, with the tables and the command line that it leads to.
import {call} from "./api.js";
import {$, count, grid, guarded, make, tell} from "./dom.js";

const form = $("setup");
const field = name => form.elements[name];
const KINDS = ["insert", "update", "delete"];
const PACE = ["duration", "rate", "workerThreads"];
const DROPPING = ["end-to-end", "reset", "cleanup"];
let asked = 0;

// An empty field leaves its setting to the workload's file, and shows that as its placeholder.
function request() {
  const overrides = Object.fromEntries(PACE.map(name => [name, field(name).value.trim()]).filter(([, value]) => value));
  if (!$("mix").disabled && KINDS.some(kind => field(kind).value)) {
    overrides.operationPct = Object.fromEntries(KINDS.map(kind => [kind, field(kind).value || field(kind).placeholder]));
  }
  const names = ["command", "workload", "connection", "targetConnection"].map(name => [name, field(name).value || null]);
  return {...Object.fromEntries(names), overrides};
}

function show({schema, tables, scripts, load}, overrides) {
  const usual = {duration: load.duration ?? "no limit", rate: load.rate ?? "max", workerThreads: load.workers};
  PACE.filter(name => !(name in overrides)).forEach(name => field(name).placeholder = usual[name]);
  $("mix").disabled = $("mix").hidden = !load.mix;
  if (load.mix && !overrides.operationPct) KINDS.forEach(kind => field(kind).placeholder = load.mix[kind]);
  $("schema").textContent = schema && `in schema ${schema}`;
  const opened = new Set([...$("tables").querySelectorAll("[open]")].map(details => details.title));
  const first = !tables.some(table => opened.has(table.name));
  $("tables").replaceChildren(
    ...tables.map((table, place) => make("details", {title: table.name, open: opened.has(table.name) || (first && place === 0)},
      make("summary", {}, table.name, make("span", {className: "faint"}, ` ${count(table.preload)} rows to preload`)),
      make("div", {className: "scroll"}, grid(table.columns.map((name, i) => `${name}\n${table.types[i]}`), table.rows)))),
    ...scripts.map(script => make("div", {className: "faint"}, `Script ${script}`)));
}

// Gives what was checked, or null if the server refused it.
async function validate() {
  const number = ++asked;
  const wanted = request();
  const answer = await call("POST", "validate", wanted).catch(error => ({error}));
  if (number === asked) {
    tell("invalid", answer.error?.message);
    // A line may break between words, but not after an option's dashes.
    $("command-line").replaceChildren(...(answer.commandLine ?? "").split(/( )/).map(word => word === " " ? word : make("span", {}, word)));
    if (!answer.error) show(answer.preview, wanted.overrides);
  }
  return answer.error ? null : {wanted, preview: answer.preview};
}

function mayDrop({wanted, preview}) {
  const dialog = $("confirm");
  $("doomed").textContent = `${wanted.command} drops ${preview.tables.map(table => table.name).join(", ")}`
    + ` in schema ${preview.schema} on ${wanted.connection}, with all their rows.`;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise(resolve => dialog.onclose = () => resolve(dialog.returnValue === "drop"));
}

export async function setUp(onStart) {
  const [workloads, connections] = await Promise.all([call("GET", "workloads"), call("GET", "connections")]);
  const options = list => list.map(({name}) => new Option(name, name));
  field("workload").append(...options(workloads));
  field("connection").append(...options(connections));
  field("targetConnection").append(...options(connections));
  const choices = {workload: "shop", connection: "h2mem", ...JSON.parse(sessionStorage.getItem("form"))};
  for (const [name, value] of Object.entries(choices)) {
    field(name).value = value;
    if (field(name).selectedIndex < 0) field(name).selectedIndex = 0;
  }
  form.onchange = () => {
    sessionStorage.setItem("form", JSON.stringify(Object.fromEntries(new FormData(form))));
    validate();
  };
  form.onsubmit = guarded(async () => {
    const checked = await validate();
    if (checked && (!DROPPING.includes(checked.wanted.command) || await mayDrop(checked))) {
      await onStart(await call("POST", "runs", checked.wanted));
    }
  });
  $("copy").onclick = guarded(async () => {
    // Browsers offer the clipboard only on loopback or with TLS.
    getSelection().selectAllChildren($("command-line"));
    await navigator.clipboard?.writeText($("command-line").textContent);
    $("copy").textContent = navigator.clipboard ? "Copied" : "Selected";
    setTimeout(() => $("copy").textContent = "Copy", 1500);
  });
  validate();
}

// Calls to the server. The token is kept for this tab alone.
export function keepToken(token) {
  sessionStorage.setItem("token", token);
}

async function send(method, path, body) {
  const response = await fetch(`api/${path}`, {
    method,
    headers: {Authorization: `Bearer ${sessionStorage.getItem("token")}`, ...(body && {"Content-Type": "application/json"})},
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({detail: response.statusText}));
    throw Object.assign(new Error(problem.detail), {status: response.status});
  }
  return response;
}

export const call = async (method, path, body) => (await send(method, path, body)).json();

// A link could not carry the token, so the report is fetched first. The tab must open while the click still counts.
export async function openReport([id, ...others]) {
  const tab = open();
  try {
    const page = await (await send("GET", `runs/${id}/report?with=${others}`)).blob();
    tab.location = URL.createObjectURL(new Blob([page], {type: "text/html;charset=utf-8"}));
  } catch (error) {
    tab?.close();
    throw error;
  }
}

// Gives a run's events in bunches, as they arrive. EventSource could not send the token.
export async function* events(id) {
  const reader = (await send("GET", `runs/${id}/events`)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const blocks = (rest + part.value).split("\n\n");
    rest = blocks.pop();
    yield blocks
      .map(block => /event: (\w+)\ndata: ([^\n]*)/.exec(block))
      .filter(Boolean)
      .map(([, name, data]) => [name, JSON.parse(data)]);
  }
}

// Whatever comes from the server goes into the page through these, as text and never as markup.
export const $ = id => document.getElementById(id);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const count = value => value.toLocaleString("en", {maximumFractionDigits: value < 100 ? 2 : 0});

// Numbers are formatted and set to the right.
export function grid(header, rows) {
  const className = column => rows.some(row => typeof row[column] === "number") ? "number" : "";
  const classes = header.map((name, column) => className(column));
  const line = (tag, cells) => make("tr", {}, ...cells.map(
    (cell, column) => make(tag, {className: classes[column]}, typeof cell === "number" ? count(cell) : cell ?? "")));
  return make("table", {}, make("thead", {}, line("th", header)), make("tbody", {}, ...rows.map(row => line("td", row))));
}

export function tell(id, text) {
  $(id).textContent = text ?? "";
  $(id).hidden = !text;
}

// A handler whose failure is shown at the top of the page.
export const guarded = action => async event => {
  event?.preventDefault();
  try {
    tell("trouble", null);
    await action(event);
  } catch (error) {
    tell("trouble", error.message);
  }
};

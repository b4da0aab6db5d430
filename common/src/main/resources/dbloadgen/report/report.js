// drawChart adds a chart to an element, and gives back a function that shows it other lines of the same names.
const drawChart = (() => {
  const palette = ["#2f7de1", "#e0862b", "#9a63d8", "#23a087", "#d6498b", "#8a8f2a"];
  const theme = name => () => getComputedStyle(document.documentElement).getPropertyValue(name);
  const number = value => value == null ? "-" : value.toLocaleString("en", {maximumSignificantDigits: 4});
  const two = value => String(Math.floor(value)).padStart(2, "0");
  const clock = seconds => seconds < 60 ? `${number(seconds)} s`
    : seconds < 3600 ? `${Math.floor(seconds / 60)}:${two(seconds % 60)}`
    : `${Math.floor(seconds / 3600)}:${two(seconds / 60 % 60)}:${two(seconds % 60)}`;
  const xAxes = {
    time: {text: clock, incrs: [0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200, 86400, 604800]},
    percentile: {text: nines => `${+(100 - 100 / 10 ** nines).toFixed(5)}%`, incrs: [1]},
    rate: {text: number},
  };

  function annotate(plot, chart) {
    const {ctx, bbox} = plot;
    const x = value => plot.valToPos(value, "x", true);
    ctx.save();
    ctx.beginPath();
    ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
    ctx.clip();
    ctx.font = `${12 * devicePixelRatio}px system-ui`;
    ctx.textAlign = "left";
    ctx.textBaseline = "top";
    const labels = row => {
      let free = -Infinity;
      return (text, at) => {
        if (at < free) return;
        ctx.fillStyle = theme("--faint")();
        ctx.fillText(text, at + 5, bbox.top + row * 15 * devicePixelRatio + 2);
        free = at + 10 + ctx.measureText(text).width;
      };
    };
    const [labelPhase, labelBand] = [labels(0), labels(chart.phases?.length ? 1 : 0)];
    for (const [name, from, to] of chart.bands ?? []) {
      ctx.fillStyle = name === "outage" ? "#e5484d30" : "#88888822";
      ctx.fillRect(x(from), bbox.top, Math.max(2, x(to) - x(from)), bbox.height);
      labelBand(name, x(from));
    }
    for (const [name, from] of chart.phases ?? []) {
      ctx.fillStyle = "#88888888";
      ctx.fillRect(x(from), bbox.top, 1, bbox.height);
      labelPhase(name, x(from));
    }
    ctx.restore();
  }

  function draw(parent, chart) {
    const section = parent.appendChild(document.createElement("section"));
    const heading = section.appendChild(document.createElement("h2"));
    heading.append(`${chart.title} `, Object.assign(document.createElement("small"), {textContent: chart.unit}));
    const {text, incrs} = xAxes[chart.x] ?? {text: place => chart.names[place] ?? "", incrs: [1, 2, 5, 10, 50]};
    // The bars of one name stand side by side.
    const width = 0.8 / chart.lines.length;
    const bars = (i, colour) => chart.names && {
      fill: colour,
      points: {show: false},
      paths: uPlot.paths.bars({disp: {
        x0: {unit: 1, values: plot => plot.data[0].map(place => place - 0.4 + i * width)},
        size: {unit: 1, values: () => [width]},
      }}),
    };
    const axis = {stroke: theme("--faint"), grid: {stroke: theme("--rule"), width: 1}, ticks: {show: false}};
    const size = () => ({width: heading.clientWidth, height: chart.height ?? 240});
    // One stall would flatten all other times on an even scale.
    const values = chart.lines.flatMap(line => line.points.map(point => point[1])).filter(value => value != null);
    const least = values.reduce((a, b) => Math.min(a, b), Infinity);
    const logarithmic = chart.unit === "ms" && !chart.names && !chart.even && least > 0 && values.some(value => value > 100 * least);
    const columns = lines => uPlot.join(lines.map(line => [0, 1].map(i => line.points.map(point => point[i]))));
    const plot = new uPlot({
      ...size(),
      scales: {
        x: {time: false, range: (plot, low, high) => chart.names ? [low - 0.5, high + 0.5] : [low === plot.data[0][0] ? 0 : low, high || 1]},
        y: logarithmic ? {distr: 3} : {range: (plot, low, high) => [0, high * 1.2 || 1]},
      },
      axes: [
        {...axis, ...(incrs && {incrs}), space: chart.names ? 34 : 70, size: 30, values: (plot, ticks) => ticks.map(text)},
        {
          ...axis,
          size: 72,
          values: (plot, ticks) => ticks.map(tick => tick == null ? "" : number(tick)),
          ...(logarithmic && {splits: () => [0.01, 0.1, 1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].filter(
            tick => tick >= plot.scales.y.min && tick <= plot.scales.y.max), filter: (plot, ticks) => ticks}),
        },
      ],
      series: [
        {label: chart.x, value: (plot, value) => value == null ? "-" : text(value)},
        ...chart.lines.map((line, i) => ({
          label: line.label,
          stroke: palette[i % palette.length],
          width: 1.5,
          points: {size: 4},
          dash: line.label === "asked for" ? [6, 5] : [],
          value: (plot, value) => number(value),
          ...bars(i, palette[i % palette.length]),
        })),
      ],
      hooks: {drawAxes: [plot => annotate(plot, chart)]},
    }, columns(chart.lines), section);
    new ResizeObserver(() => plot.setSize(size())).observe(heading);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw(false, true));
    return lines => plot.setData(columns(lines));
  }

  return draw;
})();

// A report holds its charts as data.
JSON.parse(document.getElementById("chart-data")?.textContent ?? "[]")
  .filter(chart => chart.lines.length)
  .forEach(chart => drawChart(document.getElementById("charts"), chart));

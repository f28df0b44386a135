// Draws each chart's figure. Compiling a spec is slow and changing its rows is quick, so a view outlives its figure
// and moves to the next one that has the same spec.
const SPARE_VIEWS = 8;
let chartViews = [];

function drawCharts() {
  if (!window.vegaEmbed) return;
  for (const figure of document.querySelectorAll(".cc-chart")) {
    const {spec, rows} = figure.dataset;
    if (!figure.clientWidth) { chartResizes.observe(figure); continue; }
    const same = chartViews.filter(chart => chart.spec === spec);
    const chart = same.find(({host}) => host.parentNode === figure) ?? same.find(({host}) => !host.isConnected)
      ?? newChart(spec, rows, figure.clientWidth);
    if (chart.host.parentNode !== figure) {
      figure.replaceChildren(chart.host);
      chartResizes.observe(figure);
    }
    updateChart(chart, rows, figure.clientWidth);
  }
}

function newChart(spec, rows, width) {
  for (const old of chartViews.filter(({host}) => !host.isConnected).slice(0, -SPARE_VIEWS)) {
    old.view?.finalize();
    chartViews = chartViews.filter(chart => chart !== old);
  }
  const chart = {spec, rows, width, host: document.createElement("div")};
  const whole = {...JSON.parse(spec), width, data: {name: "rows"}, datasets: {rows: JSON.parse(rows)}};
  vegaEmbed(chart.host, whole, {actions: false, renderer: "svg"}).then(({view}) => {
    chart.view = view;
    drawCharts();
  });
  chartViews.push(chart);
  return chart;
}

function updateChart(chart, rows, width) {
  if (!chart.view || chart.isBusy || (rows === chart.rows && width === chart.width)) return;
  if (rows !== chart.rows) chart.view.data("rows", JSON.parse(rows));
  if (width !== chart.width) chart.view.width(width);
  Object.assign(chart, {rows, width, isBusy: true});
  chart.view.resize().runAsync().finally(() => {
    chart.isBusy = false;
    drawCharts();
  });
}

const chartResizes = new ResizeObserver(entries => {
  for (const {target} of entries) if (!target.isConnected) chartResizes.unobserve(target);
  requestAnimationFrame(drawCharts);
});

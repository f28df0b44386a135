function drawCharts(root) {
  for (const figure of root.querySelectorAll(".cc-chart")) {
    const spec = {...JSON.parse(figure.dataset.spec), data: {values: JSON.parse(figure.dataset.rows)}, width: "container"};
    vegaEmbed(figure, spec, {actions: false, renderer: "svg"});
  }
}

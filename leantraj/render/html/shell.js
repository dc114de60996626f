function readPageData(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

function getThemeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

function createPlotTemplate() {
  const borderColour = getThemeColour("border");
  const axis = { gridcolor: borderColour, linecolor: borderColour, zeroline: false, automargin: true };
  return {
    layout: {
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      font: { color: getThemeColour("foreground"), family: "system-ui, sans-serif" },
      hoverlabel: { align: "left", font: { family: getThemeColour("mono") } },
      margin: { l: 8, r: 8, t: 8, b: 8 },
      xaxis: axis,
      yaxis: axis,
    },
  };
}

const plots = [...document.querySelectorAll(".plot")];
const plotsDrawn = Promise.all(
  plots.map((element) => {
    const { data, layout } = JSON.parse(element.nextElementSibling.textContent);
    // A responsive plot takes the height of its element whenever the window is resized.
    if (layout.height) element.style.height = `${layout.height}px`;
    const config = { responsive: true, displayModeBar: false };
    return Plotly.newPlot(element, data, { ...layout, template: createPlotTemplate() }, config);
  }),
);

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const element of plots) Plotly.relayout(element, { template: createPlotTemplate() });
});

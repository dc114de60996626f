const articles = [...document.querySelectorAll("article")];
const path = document.getElementById("path");
let selected = 0;

// Scrolls only the container: scrollIntoView would move the page too.
function scrollToElement(element, container) {
  const top = element.offsetTop - container.scrollTop;
  if (top < 0 || top > container.clientHeight - 30) container.scrollTop += top - container.clientHeight / 3;
}

function selectStep(index) {
  selected = Math.max(0, Math.min(index, articles.length - 1));
  articles.forEach((article, articleIndex) => (article.hidden = articleIndex !== selected));
  for (const element of document.querySelectorAll("[data-step]")) {
    const isCurrent = element.matches(`[data-step~="${selected}"]`);
    element.ariaCurrent = isCurrent;
    if (isCurrent) scrollToElement(element, element.parentElement);
  }
  const states = [...articles[selected].querySelectorAll("pre")];
  const changes = states.map((state) => state.querySelector("ins, del"));
  states.forEach((state, side) => {
    const change = changes[side] ?? changes[1 - side];
    if (change) scrollToElement(change, state);
  });
  plotsDrawn.then(() => {
    const { x, y } = path.data.at(-2);
    Plotly.restyle(path, { x: [[x[selected]]], y: [[y[selected]]] }, path.data.length - 1);
  });
}

if (articles.length) {
  const keyOffsets = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  document.addEventListener("keydown", (event) => {
    if (!(event.key in keyOffsets) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    selectStep(selected + keyOffsets[event.key]);
  });
  for (const element of document.querySelectorAll("[data-step]")) {
    element.addEventListener("click", () => selectStep(parseInt(element.dataset.step)));
  }
  plotsDrawn.then(() => {
    path.on("plotly_click", ({ points: [point] }) => {
      if (point.curveNumber === path.data.length - 2) selectStep(point.pointNumber);
    });
    document.getElementById("remaining").on("plotly_click", ({ points: [point] }) => selectStep(point.pointNumber));
  });
  selectStep(0);
}

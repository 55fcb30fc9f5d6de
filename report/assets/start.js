// Draws the figures one at a time, the nearest to the reader first, so that the page answers at once.

function drawAll() {
  const data = JSON.parse(document.getElementById("report-data").textContent);
  const painters = {
    chart: (container, id) => (data.charts[id].series ? drawChart : drawMatrix)(container, data.charts[id]),
    drawing: (container, id) => new Explorer(container, data.drawings[id], data.profiles),
    trend: (container, index) => drawTrend(container, data.timelines[index]),
    flows: (container, index) => drawFlows(container, data.timelines[index]),
  };
  const waiting = Object.entries(painters).flatMap(([kind, paint]) =>
    [...document.querySelectorAll(`[data-${kind}]`)].map((container) => ({ container, paint: () => paint(container, container.dataset[kind]) })),
  );
  const distance = ({ container }) => Math.abs(container.getBoundingClientRect().top - innerHeight / 3);
  const paintNearest = () => {
    const [nearest] = waiting.filter(({ container }) => !container.closest("details:not([open])")).sort((a, b) => distance(a) - distance(b));
    document.body.classList.toggle("drawn", !nearest);
    if (nearest) waiting.splice(waiting.indexOf(nearest), 1)[0].paint();
    return Boolean(nearest);
  };
  const paintInTurn = () => {
    const next = setTimeout(paintInTurn); // first, so that a figure that fails does not stop the others
    if (!paintNearest()) clearTimeout(next);
  };
  requestAnimationFrame(() => setTimeout(paintInTurn));
  addEventListener("toggle", paintInTurn, { capture: true });
  addEventListener("beforeprint", () => {
    for (const folded of document.querySelectorAll(".more")) folded.open = true;
    while (paintNearest());
  });
}

function followReader() {
  const observer = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) {
        const link = document.querySelector(`nav a[href="#${target.id}"]`);
        link.classList.toggle("current", isIntersecting);
        if (isIntersecting) link.parentElement.scrollLeft = link.offsetLeft - 100;
      }
    },
    { rootMargin: "-30% 0px -69.9% 0px" },
  );
  for (const section of document.querySelectorAll("section")) observer.observe(section);
}

drawAll();
followReader();

// Heat maps: a table of numbers when small, and one pixel a cell when large.

const TABLE_COLUMNS = 20;
const NEGATIVE = [33, 102, 172];
const POSITIVE = [190, 45, 55];

function drawMatrix(container, { matrix, x, y }) {
  const asTable = matrix[0].length <= TABLE_COLUMNS;
  const scale = colourScale(matrix.flat(), asTable ? 1 : 0.98);
  const axes = [y.label && `Rows: ${y.label}.`, x.label && `Columns: ${x.label}.`].filter(Boolean).join(" ");
  container.append(
    asTable ? heatTable(matrix, x, y, scale) : heatPixels(matrix, x, y, scale),
    scaleLegend(scale),
    element("p", { className: "note" }, x.label && x.label === y.label ? `Rows and columns: ${x.label}.` : axes),
  );
}

/** White is zero. Full colour comes at a quantile of the sizes, so that a diagonal does not wash out the rest. */
function colourScale(cells, quantile) {
  const sizes = Float64Array.from(cells, Math.abs).sort();
  const limit = sizes[Math.floor(quantile * (sizes.length - 1))] || sizes.at(-1) || 1;
  const strength = (value) => Math.min(1, Math.abs(value) / limit);
  const rgb = (value) => (value < 0 ? NEGATIVE : POSITIVE).map((full) => Math.round(255 + (full - 255) * strength(value)));
  return { limit, low: cells.some((value) => value < 0) ? -limit : 0, strength, rgb, css: (value) => `rgb(${rgb(value)})` };
}

function scaleLegend({ low, limit, css }) {
  const stops = [low, (low + limit) / 2, limit].map(css);
  const end = (value) => readable(Number(value.toPrecision(2)));
  return element("div", { className: "scale" }, end(low), element("i", { style: `background: linear-gradient(to right, ${stops})` }), end(limit));
}

const positionName = (axis, index) => axis.categories?.[index] ?? String(index + 1);

function heatTable(matrix, x, y, scale) {
  const digits = Math.max(0, Math.min(4, 2 - Math.ceil(Math.log10(scale.limit))));
  const cell = (value) => {
    const style = `background: ${scale.css(value)}; color: ${scale.strength(value) > 0.65 ? "#fff" : INK}`;
    return element("td", { style, title: readable(value) }, value.toFixed(digits).replace(/^-(?=[0.]*$)/, ""));
  };
  const head = element("tr", {}, element("th"), ...matrix[0].map((_, column) => element("th", {}, positionName(x, column))));
  const rows = matrix.map((row, i) => element("tr", {}, element("td", { title: positionName(y, i) }, shorten(positionName(y, i), 26)), ...row.map(cell)));
  return element("div", { className: "scroll", tabIndex: 0 }, element("table", { className: "heat" }, head, ...rows));
}

function heatPixels(matrix, x, y, scale) {
  const [width, height] = [matrix[0].length, matrix.length];
  const canvas = element("canvas", { className: "pixels", width, height, role: "img", ariaLabel: "Heat map" });
  const image = new ImageData(width, height);
  matrix.forEach((row, i) => row.slice(0, width).forEach((value, j) => image.data.set([...scale.rgb(value), 255], 4 * (i * width + j))));
  canvas.getContext("2d").putImageData(image, 0, 0);
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    const [i, j] = [Math.floor((offsetY / canvas.clientHeight) * height), Math.floor((offsetX / canvas.clientWidth) * width)];
    canvas.title = matrix[i]?.[j] === undefined ? "" : `${positionName(y, i)}, ${positionName(x, j)}: ${readable(matrix[i][j])}`;
  };
  return canvas;
}

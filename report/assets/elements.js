// What every part of the page shares. These files are joined into one script, in the order that
// page.go gives. Names from the data reach the page only as text nodes, never as markup.

const INK = "#1b2430";
const MUTED = "#5c6775";
const RULE = "#e3e6ea";
const FONT = getComputedStyle(document.body).fontFamily;
const PALETTE = ["#2f6fd0", "#e8833a", "#1f9e7a", "#d1495b", "#8561c5", "#c9a227", "#2aa7c9", "#d36bb0", "#6f9a2e", "#96664a", "#44518f", "#7d8b99"];

const colour = (index) => PALETTE[index % PALETTE.length];

/** Returns a new element with the given properties and children, which may be strings. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const swatch = (fill) => element("i", { className: "swatch", style: `background: ${fill}` });

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });

/** Formats a number to four significant digits, or to the unit where it has more than that. */
function readable(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value;
  const size = Math.abs(value);
  if (size >= 1000) return WHOLE.format(value);
  const rounded = Number(value.toPrecision(4));
  return size > 0 && size < 1e-4 ? rounded.toExponential() : String(rounded);
}

/** Formats a number for an axis, where room is short. */
const tick = (value) => (Math.abs(value) >= 1e4 ? SHORT.format(value) : readable(value));

const shorten = (text, letters) => ([...text].length > letters ? [...text].slice(0, letters - 1).join("") + "…" : text);

/** Returns [0, 1, ... n - 1]. */
const range = (n) => Array.from({ length: n }, (_, i) => i);

/** Returns the greatest value. Spreading a long list into Math.max would overflow the stack. */
const greatest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);

const communityLabel = ({ rank, name }) => (rank ? `${rank}. ${name || "Community " + rank}` : name);

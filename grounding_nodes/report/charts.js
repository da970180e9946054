// The pictures, as SVG. A frame maps shares from 0 to 1 onto a rectangle, with y upward.

const CARD_WIDTH = 260;
const PICTURE_HEIGHT = 152;

function frame(left, top, right, bottom) {
  return { x: (share) => left + share * (right - left), y: (share) => bottom - share * (bottom - top) };
}

const chart = (label, width, height, ...parts) =>
  svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, ...parts);
const text = (x, y, anchor, content, kind = "") =>
  svg("text", { x, y, "text-anchor": anchor, class: kind }, content);
const dot = (cx, cy, r, kind) => svg("circle", { cx, cy, r, class: kind });
const rule = (f, share) =>
  svg("line", { x1: f.x(0), x2: f.x(1), y1: f.y(share), y2: f.y(share), class: "rule" });
const trace = (f, points) => `M${points.map(([x, y]) => `${f.x(x)},${f.y(y)}`).join("L")}`;
const line = (f, points, kind = "") => svg("path", { d: trace(f, points), class: `line ${kind}` });
const area = (f, points) => svg("path", { d: trace(f, [[0, 0], ...points, [1, 0]]), class: "area" });
const colour = (rgb) => `rgb(${rgb.map((share) => Math.round(share * 255))})`;

function histogram(f, heights, kind) {
  const corners = heights.flatMap((y, i) => [[i / heights.length, y], [(i + 1) / heights.length, y]]);
  return svg("path", { d: trace(f, [[0, 0], ...corners, [1, 0]]), class: kind });
}

function ends(f, [low, high]) {
  const y = PICTURE_HEIGHT - 3;
  return [text(f.x(0), y, "start", tick(low, high - low)), text(f.x(1), y, "end", tick(high, high - low))];
}

function curve({ x, along, seen, field, heard }) {
  const f = frame(14, 6, CARD_WIDTH, 120);
  const points = shares(field).map((y, i, all) => [i / (all.length - 1), y]);
  const scatter = (i) => 125 + ((i * 0.618) % 1) * 10; // so that repeated values stay visible
  return [
    [0, 0.5, 1].map((share) => rule(f, share)),
    [0, 1].map((share) => text(8, f.y(share) + 3, "end", String(share))),
    histogram(f, shares(seen).map((height) => 0.4 * height), "seen behind"),
    area(f, points),
    line(f, points),
    shares(heard).map((share, i) => dot(f.x(share), scatter(i), 1.9, "heard")),
    ends(f, x),
    along ? text(f.x(0.5), PICTURE_HEIGHT - 3, "middle", `a blend, chiefly of value ${along}`) : [],
  ];
}

function heat({ x, y, seen, field, heard }) {
  const f = frame(28, 2, CARD_WIDTH, 136);
  const cells = shares(field);
  const side = Math.sqrt(cells.length);
  const canvas = html("canvas", { width: side, height: side });
  const pixels = Uint8ClampedArray.from(cells.flatMap((fit) => [20, 150, 138, 10 + 215 * fit]));
  canvas.getContext("2d").putImageData(new ImageData(pixels, side), 0, 0);
  const box = { x: f.x(0), y: f.y(1), width: f.x(1) - f.x(0), height: f.y(0) - f.y(1) };
  const dots = (packed, r, kind) => chunks(shares(packed), 2).map(([u, v]) => dot(f.x(u), f.y(v), r, kind));
  return [
    svg("image", { ...box, href: canvas.toDataURL(), preserveAspectRatio: "none" }),
    dots(seen, 0.9, "seen"),
    dots(heard, 2, "heard"),
    ends(f, x),
    y.map((end, top) => text(24, top ? 10 : 136, "end", tick(end, Math.abs(y[1] - y[0])))),
  ];
}

// Each colour seen is a tile, whose area grows with the chance that the word is used for it.
function palette({ rows, seen, field, heard }) {
  const fits = shares(field);
  const pitch = CARD_WIDTH / (fits.length / rows);
  const tiles = chunks(shares(seen), 3).map((rgb, i) => {
    const side = (pitch - 0.6) * Math.sqrt(0.05 + 0.95 * fits[i]);
    const [x, y] = [Math.floor(i / rows), i % rows].map((at) => (at + 0.5) * pitch - side / 2);
    return svg("rect", { x, y, width: side, height: side, rx: 2, fill: colour(rgb) });
  });
  const uses = chunks(shares(heard), 3).map((rgb, i, all) => {
    const width = (CARD_WIDTH - 40) / all.length;
    const box = { x: 40 + i * width, y: 128, width, height: 16 };
    return svg("rect", { ...box, fill: colour(rgb), "shape-rendering": "crispEdges" });
  });
  return [tiles, text(0, 140, "start", "said of", "heard"), uses];
}

function meaningChart({ word, group, picture }, backdrop) {
  const parts = { curve, heat, palette }[backdrop.kind]({ ...backdrop, ...picture });
  return chart(`The meaning of ${word} in ${group}`, CARD_WIDTH, PICTURE_HEIGHT, ...parts);
}

function chanceChart({ bits, chance: { decades: [low, high], bars } }) {
  const f = frame(8, 20, CARD_WIDTH - 8, 42);
  const place = (power) => Math.max((power - low) / (high - low), 0);
  const heights = shares(bars);
  const observed = f.x(place(Math.log10(bits)));
  const peak = f.x(heights.indexOf(1) / heights.length);
  const powers = Array.from({ length: high - low + 1 }, (_, i) => low + i);
  return chart(
    "The observed information against that of chance, in bits", CARD_WIDTH, 58,
    histogram(f, heights, "seen"),
    rule(f, 0),
    text(Math.max(16, Math.min(peak, observed - 50)), 15, "middle", "chance"),
    svg("path", { d: `M${observed},${f.y(0)}V${f.y(1)}`, class: "line" }),
    dot(observed, f.y(1) + 2, 3, "mark"),
    text(Math.min(observed, CARD_WIDTH - 22), 15, "middle", "observed", "mark"),
    powers.map((power) => text(f.x(place(power)), 55, "middle", tenTo(power))),
  );
}

// Far more words are heard than grounded, so each gets a strip with a scale of its own.
function growthChart({ episodes, wordsHeard, wordsGrounded }) {
  function strip(top, counts, label, grounded) {
    const f = frame(0, top + 16, 396, top + 62);
    const most = Math.max(1, ...counts.map(([, count]) => count));
    const points = counts.map(([episode, count]) => [episode / episodes, count / most]);
    return [
      rule(f, 0),
      grounded ? [area(f, points), ...points.map(([x, y]) => dot(f.x(x), f.y(y), 2.6, "mark"))] : [],
      line(f, points, grounded ? "" : "plain"),
      text(f.x(1), top + 9, "end", `${whole(counts.at(-1)[1])} ${label}`, grounded ? "mark" : ""),
    ].flat();
  }
  return chart(
    "How the vocabulary grew", 396, 150,
    strip(0, wordsHeard, "heard", false),
    strip(72, wordsGrounded, "grounded", true),
    text(0, 148, "start", "0"),
    text(396, 148, "end", `${whole(episodes)} utterances`),
  );
}

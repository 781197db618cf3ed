// Paints a figure's views into `host`. Returns a function that takes one index a control.
// Every number was computed in Python: this file only looks values up.
function vitcourseFigure(host, spec) {
  const SIDE = 560; // canvas pixels across a panel
  let pick = spec.pick;
  let choices = [];
  let latest = 0;

  const add = (parent, tag, className = "", text = "") =>
    parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
  const root = add(host, "div", "vc-panels");
  root.setAttribute("role", "group");
  root.setAttribute("aria-label", spec.alt);

  const decoded = new Map();
  const asset = (place, decode) => {
    if (!decoded.has(place)) {
      const bytes = Uint8Array.from(atob(spec.assets[place]), (letter) => letter.charCodeAt(0));
      decoded.set(place, decode(new Blob([bytes])));
    }
    return decoded.get(place);
  };
  const image = (place) => asset(place, createImageBitmap);
  const array = (place) =>
    asset(place, async (blob) => {
      const inflated = blob.stream().pipeThrough(new DecompressionStream("deflate"));
      return new Uint8Array(await new Response(inflated).arrayBuffer());
    });

  const within = (value, most) => Math.max(0, Math.min(most, value));
  const cell = (grid) => grid.map((count, axis) => within(Math.floor(pick[axis] * count), count - 1));
  const cellNumber = (grid) => (grid ? cell(grid)[0] * grid[1] + cell(grid)[1] : 0);

  function listen(panel) {
    const { canvas } = panel;
    const point = (event) => {
      if (!panel.view.pick || !(event.buttons & 1)) return;
      const box = canvas.getBoundingClientRect();
      pick = [(event.clientY - box.top) / box.height, (event.clientX - box.left) / box.width];
      show(choices);
    };
    canvas.addEventListener("pointerdown", point);
    canvas.addEventListener("pointermove", point);
    canvas.addEventListener("keydown", (event) => {
      const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
      const step = steps[event.key];
      if (!step) return;
      event.preventDefault();
      event.stopPropagation(); // the book turns the page on an arrow key
      const { grid } = panel.view;
      pick = cell(grid).map((at, axis) => (within(at + step[axis], grid[axis] - 1) + 0.5) / grid[axis]);
      show(choices);
    });
  }

  function surface(panel, aspect) {
    if (!panel.canvas) {
      panel.canvas = add(panel.body, "canvas");
      panel.canvas.setAttribute("role", "img");
      listen(panel);
    }
    const { canvas, view } = panel;
    Object.assign(canvas, { width: SIDE, height: Math.round(SIDE * aspect) });
    canvas.classList.toggle("vc-pick", view.pick);
    canvas.setAttribute("aria-label", view.title + (view.pick ? ". Click, or use the arrow keys." : ""));
    if (view.pick) {
      canvas.tabIndex = 0;
      canvas.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would move to the next cell
    }
    const pen = canvas.getContext("2d");
    pen.imageSmoothingEnabled = false;
    return pen;
  }

  function outline(pen, view) {
    if (!view.pick) return;
    const [row, col] = cell(view.grid);
    const [high, wide] = [pen.canvas.height / view.grid[0], pen.canvas.width / view.grid[1]];
    for (const [strokeStyle, lineWidth] of [["#000", 12], ["#F0E442", 6]]) {
      Object.assign(pen, { strokeStyle, lineWidth }).strokeRect(col * wide, row * high, wide, high);
    }
  }

  function rule(pen, [rows, cols], colour, line) {
    const { width, height } = pen.canvas;
    pen.fillStyle = colour;
    for (let at = 1; at < rows; at++) pen.fillRect(0, (at * height) / rows - line / 2, width, line);
    for (let at = 1; at < cols; at++) pen.fillRect((at * width) / cols - line / 2, 0, line, height);
  }

  function pickedMap({ grid, size: [high, wide] }, levels) {
    const start = cellNumber(grid) * high * wide;
    return levels.subarray(start, start + high * wide);
  }

  function paint(canvas, levels, palette, [height, width]) {
    const colours = new Uint32Array(palette.buffer);
    const pixels = new Uint8ClampedArray(Uint32Array.from(levels, (level) => colours[level]).buffer);
    Object.assign(canvas, { width, height });
    canvas.getContext("2d").putImageData(new ImageData(pixels, width, height), 0, 0);
    return canvas;
  }

  function fill(pen, ...map) {
    pen.drawImage(paint(document.createElement("canvas"), ...map), 0, 0, pen.canvas.width, pen.canvas.height);
  }

  function colourBar(panel, palette, texts) {
    panel.ramp ??= add(panel.body, "canvas", "vc-ramp");
    paint(panel.ramp, Array(256).keys(), palette, [1, 256]);
    panel.legend ??= add(panel.body, "div", "vc-legend");
    panel.legend.replaceChildren();
    for (const text of texts) add(panel.legend, "span", "", text);
  }

  // Each painter fetches what it needs and returns the step that draws, so that all the panels
  // of a frame change together.
  const painters = {
    async picture(view) {
      const bitmap = await image(view.image);
      return (panel) => {
        const pen = surface(panel, view.size[0] / view.size[1]);
        const { width, height } = pen.canvas;
        if (view.zoom) {
          const [row, col] = cell(view.grid);
          const [high, wide] = view.size.map((side, axis) => side / view.grid[axis]);
          return pen.drawImage(bitmap, col * wide, row * high, wide, high, 0, 0, width, height);
        }
        pen.drawImage(bitmap, 0, 0, width, height);
        if (!view.grid) return;
        rule(pen, view.grid, "#fffb", Math.min(2.5, 45 / Math.max(...view.grid)));
        outline(pen, view);
      };
    },

    async heatmap(view) {
      const [levels, palette] = await Promise.all([array(view.levels), array(view.palette)]);
      return (panel) => {
        const pen = surface(panel, view.aspect);
        fill(pen, pickedMap(view, levels), palette, view.size);
        outline(pen, view);
        colourBar(panel, palette, view.legend);
      };
    },

    async regions(view) {
      const [levels, palette] = await Promise.all([array(view.levels), array(view.palette)]);
      return (panel) => {
        const pen = surface(panel, view.size[0] / view.size[1]);
        fill(pen, pickedMap(view, levels), palette, view.size);
        for (const [step, colour, thickness] of view.rules) {
          rule(pen, view.size.map((side) => side / step), colour, 3 * thickness);
        }
        outline(pen, view);
        panel.key ??= add(panel.body, "div", "vc-key");
        panel.key.replaceChildren();
        for (const [name, colour] of view.key) {
          const entry = add(panel.key, "span");
          add(entry, "i").style.background = colour;
          entry.append(name);
        }
      };
    },

    async attention(view) {
      const parts = [view.levels, view.palette, view.scale, view.rows].map(array);
      const [bitmap, levels, palette, ...floats] = await Promise.all([image(view.image), ...parts]);
      const [scale, rows] = floats.map((bytes) => new Float32Array(bytes.buffer));
      const tokens = 1 + view.grid[0] * view.grid[1];
      // `rows` holds a pair for each row: its peak, and its weight on CLS.
      const stored = (i, j) => (j ? rows[2 * i] * scale[levels[i * (tokens - 1) + j - 1]] : rows[2 * i + 1]);
      return (panel) => {
        const own = view.pick ? 1 + cellNumber(view.grid) : 0;
        const [cls, ...patches] = Array.from({ length: tokens }, (_, other) =>
          view.incoming ? stored(other, own) : stored(own, other),
        );
        const [least, most] = [Math.min(...patches), Math.max(...patches)];
        const pen = surface(panel, view.grid[0] / view.grid[1]);
        pen.drawImage(bitmap, 0, 0, pen.canvas.width, pen.canvas.height);
        pen.globalAlpha = view.opacity;
        fill(pen, patches.map((weight) => Math.round((255 * (weight - least)) / (most - least || 1))), palette, view.grid);
        pen.globalAlpha = 1;
        outline(pen, view);
        const percent = (weight) => `${weight.toFixed(weight < 1 ? 2 : 1)}%`;
        const side = view.incoming ? "from" : "to";
        colourBar(panel, palette, [percent(least), `${side} CLS: ${percent(cls)}`, percent(most)]);
      };
    },

    bars: (view) => (panel) => {
      panel.body.replaceChildren();
      for (const [label, length, text, background] of view.rows) {
        textRow(panel, label, text);
        const bar = add(add(panel.body, "div", "vc-track"), "div");
        Object.assign(bar.style, { width: `${100 * length}%`, background });
      }
    },

    lines: (view) => (panel) => {
      panel.body.replaceChildren();
      const svg = shape(panel.body, "svg", { viewBox: "0 0 360 236", role: "img", "aria-label": view.title });
      const [across, up] = [(x) => 50 + 302 * x, (y) => 196 - 190 * y];
      const line = (points, style) =>
        shape(svg, "polyline", { points: points.map(([x, y]) => [across(x), up(y)]).join(" "), ...style });
      for (const [x, text] of view.ticks[0]) {
        line([[x, 0], [x, 1]], { stroke: "#8884" });
        shape(svg, "text", { x: across(x), y: 212 }, text);
      }
      for (const [y, text] of view.ticks[1]) {
        line([[0, y], [1, y]], { stroke: "#8884" });
        shape(svg, "text", { x: 45, y: up(y) + 4, style: "text-anchor: end" }, text);
      }
      shape(svg, "text", { x: across(0.5), y: 231 }, view.labels[0]);
      shape(svg, "text", { transform: `translate(11 ${up(0.5)}) rotate(-90)` }, view.labels[1]);
      if (view.cursor !== null) line([[view.cursor, 0], [view.cursor, 1]], { class: "vc-cursor" });
      const key = add(panel.body, "div", "vc-key");
      for (const { name, colour, dashes, joined, marked, points } of view.curves) {
        const style = { stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes.map((d) => 2 * d).join(" ") };
        if (joined) line(points, style);
        for (const [x, y, least, most] of marked ? points : []) {
          const bar = { stroke: colour, "stroke-width": 1.2 };
          line([[x, least], [x, most]], bar);
          for (const end of most > least ? [least, most] : []) line([[x - 0.02, end], [x + 0.02, end]], bar);
          shape(svg, "circle", { cx: across(x), cy: up(y), r: 2.6, fill: colour });
        }
        const entry = add(key, "span");
        const sample = shape(entry, "svg", { viewBox: "0 0 22 8" });
        if (joined) shape(sample, "polyline", { points: "0,4 22,4", ...style });
        else shape(sample, "circle", { cx: 11, cy: 4, r: 3, fill: colour });
        entry.append(name);
      }
    },

    readout: (view) => (panel) => {
      panel.body.replaceChildren();
      for (const [label, text] of view.rows) {
        const row = textRow(panel, label, Array.isArray(text) ? text[cellNumber(view.grid)] : text);
        row.classList.toggle("vc-highlight", label === view.highlight);
      }
    },
  };

  function shape(parent, tag, attributes, text = "") {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return parent.appendChild(element);
  }

  function textRow(panel, label, text) {
    const row = add(panel.body, "div", "vc-row");
    add(row, "span", "", label);
    add(row, "span", "", text);
    return row;
  }

  const panels = [];
  function panelFor(view, place) {
    if (panels[place]?.view.kind !== view.kind) {
      const box = add(root, "div", `vc-panel vc-${view.kind}`);
      panels[place]?.box.replaceWith(box);
      panels[place] = { box, title: add(box, "div", "vc-title"), body: add(box, "div") };
    }
    const panel = Object.assign(panels[place], { view });
    panel.title.textContent = view.title;
    panel.box.style.setProperty("--share", view.share);
    return panel;
  }

  async function show(indices) {
    choices = indices;
    const turn = ++latest;
    const frame = indices.reduce((sum, index, at) => sum * spec.controls[at].options.length + index, 0);
    const views = spec.frames[frame].map((place) => spec.views[place]);
    const steps = await Promise.all(views.map((view) => painters[view.kind](view)));
    if (turn !== latest) return; // the reader has moved on
    for (const spare of panels.splice(views.length)) spare.box.remove();
    steps.forEach((step, place) => step(panelFor(views[place], place)));
  }
  return show;
}

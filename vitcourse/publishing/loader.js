// Brings each still picture of a live figure to life as it nears the screen. Its data comes as
// a script, because a page opened from a file may not fetch.
(() => {
  const add = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));

  // Plain HTML stand-ins for the ipywidgets controls; KINDS in figures/widgets.py lists them.
  const controls = {
    slider(row, { label, options, index }, choose) {
      const input = add(row, "input", { type: "range", min: 0, max: options.length - 1, value: index });
      const output = add(row, "output", { textContent: options[index] });
      Object.assign(input, { ariaLabel: label, ariaValueText: options[index] });
      input.addEventListener("input", () => {
        output.textContent = input.ariaValueText = options[input.valueAsNumber];
        choose(input.valueAsNumber);
      });
    },
    buttons(row, { label, options, index }, choose) {
      const group = add(row, "div", { role: "group", ariaLabel: label });
      options.forEach((textContent, place) => {
        const button = add(group, "button", { textContent, ariaPressed: place === index });
        button.addEventListener("click", () => {
          for (const other of group.children) other.ariaPressed = other === button;
          choose(place);
        });
      });
    },
  };

  const hosts = new WeakMap();
  window.vitcourseLoaded = async (spec) => {
    const host = hosts.get(document.currentScript);
    const live = add(host, "div", { className: "vc-live" });
    const choices = spec.controls.map((control) => control.index);
    spec.controls.forEach((control, at) => {
      const row = add(live, "div", { className: "vc-control" });
      add(row, "span", { textContent: control.label });
      controls[control.kind](row, control, (index) => {
        choices[at] = index;
        show(choices);
      });
    });
    const show = vitcourseFigure(live, spec);
    await show(choices);
    host.classList.add("vc-ready");
  };

  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        watcher.unobserve(target);
        hosts.set(add(document.head, "script", { src: target.dataset.figure }), target);
      }
    },
    { rootMargin: "800px" },
  );
  document.addEventListener("DOMContentLoaded", () => {
    for (const host of document.querySelectorAll("[data-figure]")) watcher.observe(host);
  });
})();

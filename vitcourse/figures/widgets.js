// anywidget's entry point. widgets.py puts views.js in front of this file.
export default {
  render({ model, el }) {
    const spec = JSON.parse(model.get("spec"));
    const names = spec.controls.map((_, place) => `choice${place}`);
    const show = vitcourseFigure(el, spec);
    const update = () => show(names.map((name) => model.get(name)));
    for (const name of names) model.on(`change:${name}`, update);
    update();
  },
};

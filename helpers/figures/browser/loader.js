// anywidget imports this once for every figure, and a browser never frees a module. So this part is tiny,
// and the real modules, which arrive as text, are imported once for the whole page.
function load(sources) {
  const urls = {};
  const link = (name) => {
    const linked = () => sources[name].replace(/"\.\/(\w+\.js)"/g, (_, other) => `"${link(other)}"`);
    urls[name] ??= URL.createObjectURL(new Blob([linked()], { type: "text/javascript" }));
    return urls[name];
  };
  return import(link("figure.js"));
}

async function render(context) {
  globalThis.matrixOlsModules ??= new Map();
  const loaded = globalThis.matrixOlsModules;
  const sources = context.model.get("_modules");
  const key = JSON.stringify(sources);
  if (!loaded.has(key)) loaded.set(key, load(sources));
  return (await loaded.get(key)).render(context);
}

// JupyterLab also keeps the model of a closed widget, so empty it. A model remembers its last change, so that is small.
const initialize =
  ({ model }) =>
  () => {
    for (const name of ["_modules", "_setup", "tooltip"]) model.set(name, "");
  };

export default { initialize, render };

// The row of inputs above a figure.
import { add, show, write } from "./dom.js";

const PLAY_SECONDS = 5;

export function nearest(stops, position) {
  let best = 0;
  stops.forEach((stop, i) => {
    if (Math.abs(stop - position) < Math.abs(stops[best] - position)) best = i;
  });
  return best;
}

function labelled(row, spec, tag, properties) {
  const label = add(row, "label", "mols-field");
  add(label, "span", "mols-name", { textContent: spec.label });
  return add(label, tag, "", { ariaLabel: spec.label, ...properties });
}

// Each builder makes its inputs, calls move(position) for the user, and returns how to show a position.
const BUILDERS = {
  slider(row, spec, move, figure) {
    const last = spec.stops.length - 1;
    const input = labelled(row, spec, "input", { type: "range", min: 0, max: last, step: 1 });
    const readout = add(row, "span", "mols-value", { ariaHidden: "true" });
    const button = add(row, "button", "mols-play", { type: "button" });
    let timer = null;
    const play = (on) => {
      clearInterval(timer);
      timer = on ? setInterval(advance, Math.min(700, (1000 * PLAY_SECONDS) / last)) : null;
      Object.assign(button, { ariaLabel: `${on ? "Pause" : "Play"} ${spec.label}`, title: on ? "Pause" : "Play" });
      button.classList.toggle("mols-playing", on);
    };
    function advance() {
      if (input.valueAsNumber === last) play(false);
      else if (!figure.waiting) move(spec.stops[input.valueAsNumber + 1]);
    }
    button.onclick = () => {
      if (!timer && input.valueAsNumber === last) move(spec.stops[0]);
      play(!timer);
    };
    input.oninput = () => {
      if (timer) play(false);
      move(spec.stops[input.valueAsNumber]);
    };
    figure.pauses.push(() => play(false));
    play(false);
    return (position) => {
      const i = nearest(spec.stops, position);
      const text = spec.stops[i] === position ? spec.texts[i] : show(position, 6);
      if (input.valueAsNumber !== i) input.value = i;
      input.ariaValueText = text;
      write(readout, text);
    };
  },
  choice(row, spec, move) {
    const select = labelled(row, spec, "select", { onchange: () => move(select.selectedIndex) });
    for (const text of spec.texts) add(select, "option", "", { textContent: text });
    return (position) => Object.assign(select, { selectedIndex: position });
  },
  switch(row, spec, move) {
    const box = labelled(row, spec, "input", { type: "checkbox", onchange: () => move(box.checked) });
    return (position) => Object.assign(box, { checked: position });
  },
  text(row, spec, move) {
    const box = labelled(row, spec, "input", { type: "text", oninput: () => move(box.value) });
    return (position) => box.value === position || Object.assign(box, { value: position });
  },
  button(row, spec, move) {
    let presses = 0;
    add(row, "button", "", { type: "button", textContent: spec.label, onclick: () => move(presses + 1) });
    return (position) => {
      presses = position;
    };
  },
  drag(row) {
    add(row, "span", "mols-hint", { textContent: "Drag a ringed point, or use N and the arrow keys on the plot." });
    return () => {};
  },
};

/** Builds the inputs. Returns a function that shows a list of positions in them. */
export function buildControls(parent, specs, figure) {
  const rows = specs.map((spec) => add(parent, "div", `mols-control mols-${spec.kind}`));
  // Names and readouts share their widths, so that the tracks line up.
  const sliders = specs.filter((spec) => spec.kind === "slider");
  const longest = (texts) => `${Math.max(3, ...texts.map((text) => text.length))}ch`;
  parent.style.setProperty("--name", longest(sliders.map((spec) => spec.label)));
  parent.style.setProperty("--value", longest(sliders.flatMap((spec) => spec.texts)));
  const setters = specs.map((spec, i) => {
    rows[i].addEventListener("focusin", () => figure.approach(i));
    rows[i].addEventListener("pointerdown", () => figure.approach(i));
    return BUILDERS[spec.kind](rows[i], spec, (position) => figure.move(i, position), figure);
  });
  if (specs.length) {
    add(parent, "button", "mols-reset", { type: "button", textContent: "Reset", onclick: () => figure.reset() });
  }
  parent.onpointermove = (event) => {
    if (event.buttons || !rows.length) return;
    const distances = rows.map((row) => {
      const { left, right, top, bottom } = row.getBoundingClientRect();
      return Math.hypot(Math.max(left - event.x, event.x - right, 0), Math.max(top - event.y, event.y - bottom, 0));
    });
    figure.approach(distances.indexOf(Math.min(...distances)));
  };
  let shown = [];
  return (positions) => {
    positions.forEach((position, i) => {
      if (position !== shown[i]) setters[i](position);
    });
    shown = positions;
  };
}

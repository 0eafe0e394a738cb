/** A new element inside `parent`. Text always goes in as text, never as HTML. */
export function add(parent, tag, className, properties = {}) {
  const element = Object.assign(document.createElement(tag), { className }, properties);
  parent.append(element);
  return element;
}

/** Writing the same text again would still cost a layout. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const show = (value, digits = 4) => String(Number(value.toPrecision(digits))).replace("-", "−");

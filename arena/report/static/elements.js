// Element factories. A string among the children becomes a text node, so users' text is never parsed as markup.

function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function createElement(name, attributes = {}, ...children) {
  return populateElement(document.createElement(name), attributes, children);
}

export function createSvgElement(name, attributes = {}, ...children) {
  return populateElement(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

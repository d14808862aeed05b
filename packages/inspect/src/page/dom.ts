export type Child = Node | string | false | undefined;

/** Makes an element. Strings become text nodes, so span text can never become markup. */
export function el(tag: string, className: string, ...children: Child[]): HTMLElement {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function withAttributes<E extends Element>(element: E, attributes: Record<string, string | number>): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

export function link(href: string, ...children: Child[]): HTMLElement {
  return withAttributes(el("a", "", ...children), { href });
}

/** Places an element along its parent, in fractions of the parent's width. */
export function along(element: HTMLElement, from: number, length = 0): HTMLElement {
  element.style.left = `${from * 100}%`;
  if (length > 0) element.style.width = `${length * 100}%`;
  return element;
}

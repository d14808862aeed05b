import { el, withAttributes } from "./dom.js";

export interface ListOptions {
  label: string;
  rowHeight: number;
  count: number;
  row(index: number): HTMLElement;
  /** On a click, or on moving with the arrow keys. */
  onSelect(index: number): void;
  /** On a click or Enter. */
  onOpen?(index: number): void;
}

/** A list box that holds only the rows in sight, so that its length costs nothing. */
export class List {
  readonly element: HTMLElement;
  readonly #rows = el("div", "rows");
  readonly #options: ListOptions;
  #selected = -1;
  /** The rows in sight and the selection, as last drawn. */
  #drawn = "";

  constructor(options: ListOptions) {
    this.#options = options;
    this.#rows.style.height = `${options.count * options.rowHeight}px`;
    this.element = withAttributes(el("div", "list", this.#rows), {
      role: "listbox",
      tabindex: 0,
      "aria-label": options.label,
    });
    this.element.addEventListener("scroll", () => this.#draw());
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** Marks a row and brings it into sight. */
  show(index: number): void {
    this.#selected = index;
    const { element } = this;
    const top = index * this.#options.rowHeight;
    const bottomAligned = top + this.#options.rowHeight - element.clientHeight;
    if (index >= 0) element.scrollTop = Math.min(top, Math.max(element.scrollTop, bottomAligned));
    this.#draw();
  }

  #draw(): void {
    const { rowHeight, count } = this.#options;
    const first = Math.max(0, Math.floor(this.element.scrollTop / rowHeight) - 10);
    const end = Math.min(count, first + Math.ceil(this.element.clientHeight / rowHeight) + 20);
    const state = `${first} ${end} ${this.#selected}`;
    if (state === this.#drawn) return;
    this.#drawn = state;
    this.#rows.replaceChildren(...Array.from({ length: end - first }, (_, offset) => this.#row(first + offset)));
    this.element.setAttribute("aria-activedescendant", this.#selected < 0 ? "" : this.#rowId(this.#selected));
  }

  #rowId(index: number): string {
    return `${this.#options.label}-${index}`;
  }

  #row(index: number): HTMLElement {
    const { row, rowHeight, count, onSelect, onOpen } = this.#options;
    const element = withAttributes(row(index), {
      id: this.#rowId(index),
      role: "option",
      "aria-selected": String(index === this.#selected),
      "aria-posinset": index + 1,
      "aria-setsize": count,
    });
    element.style.top = `${index * rowHeight}px`;
    element.style.height = `${rowHeight}px`;
    element.addEventListener("click", () => (onOpen ?? onSelect)(index));
    return element;
  }

  #onKey(event: KeyboardEvent): void {
    const { count, rowHeight, onSelect, onOpen } = this.#options;
    if (event.key === "Enter" && this.#selected >= 0) onOpen?.(this.#selected);
    const page = Math.floor(this.element.clientHeight / rowHeight);
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: count,
      Home: -count,
    };
    const move = moves[event.key];
    if (move === undefined || count === 0) return;
    event.preventDefault();
    this.show(Math.max(0, Math.min(count - 1, this.#selected + move)));
    onSelect(this.#selected);
  }
}

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useMemory } from "./visits.js";

const BLOCK_ROWS = 25;
/** A list this short is drawn whole, so that the browser's own search finds all of it. */
const SHORT_LIST = 125;

interface ListProps<Item> {
  label: string;
  items: Item[];
  selected: number;
  /** In pixels, for rows that have not been drawn yet. Rows grow to fit their text. */
  typicalHeight: number;
  /** Stays in sight above the rows. */
  heading?: ComponentChildren;
  row(item: Item): ComponentChildren;
  /** On a click, or on moving with the keys. */
  onSelect(index: number): void;
  /** After moving with the keys. */
  onMove?(item: Item): void;
  /** After a click, or on Enter. */
  onOpen?(item: Item): void;
}

/** The row at the top of a list, and how far above the top it begins. */
type Anchor = { index: number; offset: number };

/** A list box that draws only the blocks of rows near the part in sight, so that its length costs little. */
export function List<Item>(props: ListProps<Item>) {
  const { label, items, selected, typicalHeight, heading, row, onSelect, onMove, onOpen } = props;
  const box = useRef<HTMLDivElement>(null);
  const anchor = useMemory<Anchor>(`${label} anchor`);
  const [inSight, setInSight] = useState<Anchor>(anchor.get() ?? { index: Math.max(0, selected), offset: 0 });
  const heights = useRef(new Map<number, number>()).current;
  const rowId = (index: number) => `${label}-${index}`;
  const rowAt = (index: number) => document.getElementById(rowId(index));
  const topOf = (element: Element) =>
    element.getBoundingClientRect().top - (box.current?.getBoundingClientRect().top ?? 0);
  const lastAtTop = (elements: Element[]) =>
    Math.max(
      0,
      elements.findLastIndex((element) => topOf(element) <= 0),
    );

  useLayoutEffect(() => {
    rowAt(selected)?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  useLayoutEffect(() => {
    const { index = -1, offset = 0 } = anchor.get() ?? {};
    const element = rowAt(index);
    if (element) box.current?.scrollBy(0, topOf(element) - offset);
  }, []);

  const notePlace = () => {
    if (!box.current?.checkVisibility()) return;
    const blocks = [...box.current.querySelectorAll(".block")];
    const number = lastAtTop(blocks);
    const rows = [...(blocks[number]?.children ?? [])];
    const at = lastAtTop(rows);
    const top = { index: number * BLOCK_ROWS + at, offset: rows[at] ? topOf(rows[at]) : 0 };
    anchor.set(top);
    for (const [at, block] of blocks.entries()) if (block.firstChild) heights.set(at, block.clientHeight);
    if (number !== Math.floor(inSight.index / BLOCK_ROWS)) setInSight(top);
  };
  // Rows that have just been drawn are seldom exactly as high as was guessed.
  useLayoutEffect(notePlace, [inSight]);

  const pageRows = () => Math.max(1, Math.floor((box.current?.clientHeight ?? 0) / typicalHeight));
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== box.current || event.altKey || event.metaKey) return;
    if (event.key === "Enter" && selected >= 0) onOpen?.(items[selected] as Item);
    const [page, all] = [pageRows(), items.length];
    const move = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: all, Home: -all }[event.key];
    if (move === undefined || all === 0) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(all - 1, selected + move));
    if (Math.abs(index - inSight.index) > 2 * BLOCK_ROWS) setInSight({ index, offset: 0 });
    onSelect(index);
    onMove?.(items[index] as Item);
  };

  const option = (item: Item, index: number) => {
    const onClick = ({ target }: MouseEvent) => {
      onSelect(index);
      if (!(target as Element).closest("a")) onOpen?.(item);
    };
    const place = { "aria-selected": index === selected, "aria-posinset": index + 1, "aria-setsize": items.length };
    return (
      // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list box takes the keys
      <div key={index} id={rowId(index)} role="option" onClick={onClick} {...place}>
        {row(item)}
      </div>
    );
  };

  const blocksInSight = Math.ceil(innerHeight / typicalHeight / BLOCK_ROWS);
  const block = (_: unknown, number: number) => {
    const first = number * BLOCK_ROWS;
    const distance = number - Math.floor(inSight.index / BLOCK_ROWS);
    const isNear = distance >= -1 && distance <= blocksInSight;
    const isDrawn = items.length <= SHORT_LIST || isNear || number === Math.floor(selected / BLOCK_ROWS);
    const height = heights.get(number) ?? Math.min(BLOCK_ROWS, items.length - first) * typicalHeight;
    return (
      <div key={number} class="block" style={{ height: isDrawn ? "" : `${height}px` }}>
        {isDrawn && items.slice(first, first + BLOCK_ROWS).map((item, at) => option(item, first + at))}
      </div>
    );
  };

  return (
    <div
      ref={box}
      class={`list ${label.toLowerCase()}`}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={selected < 0 ? undefined : rowId(selected)}
      onScroll={notePlace}
      onKeyDown={onKeyDown}
    >
      {heading && <div class="list-heading">{heading}</div>}
      {Array.from({ length: Math.ceil(items.length / BLOCK_ROWS) }, block)}
    </div>
  );
}

export const NO_LABEL = 0;

/** Numbers each distinct text, so that a column of texts is a typed array. */
export class Labels {
  readonly texts: (string | undefined)[] = [undefined];
  readonly #numbers = new Map<string, number>();

  number(text: string | undefined): number {
    if (text === undefined) return NO_LABEL;
    let number = this.#numbers.get(text);
    if (number === undefined) {
      number = this.texts.push(text) - 1;
      this.#numbers.set(text, number);
    }
    return number;
  }
}

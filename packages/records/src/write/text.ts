const BASE64_BLOCK = 0x6000;

export function toBase64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += BASE64_BLOCK) {
    text += btoa(String.fromCharCode(...bytes.subarray(at, at + BASE64_BLOCK)));
  }
  return text;
}

/** Remembers the text of objects that many records share: their resource and their scope. */
export function sharedText<Shared extends object>(write: (shared: Shared) => string): (shared: Shared) => string {
  const texts = new WeakMap<Shared, string>();
  return (shared) => {
    let text = texts.get(shared);
    if (text === undefined) {
      text = write(shared);
      texts.set(shared, text);
    }
    return text;
  };
}

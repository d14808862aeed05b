const BASE64_BLOCK = 0x6000;

export function toBase64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += BASE64_BLOCK) {
    text += btoa(String.fromCharCode(...bytes.subarray(at, at + BASE64_BLOCK)));
  }
  return text;
}

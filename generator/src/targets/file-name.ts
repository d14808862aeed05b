/** Registry text as one segment of a path, which can neither leave its folder nor hide in it. */
export function fileName(text: string): string {
  return text.replace(/^\.|[^\p{L}\p{N}._-]/gu, "_");
}

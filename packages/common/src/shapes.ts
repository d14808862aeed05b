/** Keys may hold ids, and then every record has a shape of its own. */
const MAX_NODES = 20_000;

/** The shapes that begin with some keys. Most go on in one way only, which is tried before the map. */
class Node<Answer> {
  answer: Answer | undefined;
  key: string | undefined;
  next: Node<Answer> | undefined;
  others: Map<string, Node<Answer>> | undefined;
}

/**
 * Remembers answers by an object's shape, which is its keys in order. A real file has dozens of shapes, however long it
 * is. It starts afresh when there have been too many.
 */
export function perShape<Answer extends NonNullable<unknown>>(
  decide: (keys: string[]) => Answer,
): (object: object) => Answer {
  let root = new Node<Answer>();
  let nodes = 0;
  const grow = (node: Node<Answer>, key: string) => {
    const next = new Node<Answer>();
    nodes++;
    if (node.key === undefined) Object.assign(node, { key, next });
    else node.others = (node.others ?? new Map()).set(key, next);
    return next;
  };
  return (object) => {
    if (nodes > MAX_NODES) [root, nodes] = [new Node(), 0];
    let node = root;
    for (const key in object) node = (node.key === key ? node.next : node.others?.get(key)) ?? grow(node, key);
    if (node.answer !== undefined) return node.answer;
    // The keys that led here, which `Object.keys` would not give for an object that inherits some.
    const keys: string[] = [];
    for (const key in object) keys.push(key);
    node.answer = decide(keys);
    return node.answer;
  };
}

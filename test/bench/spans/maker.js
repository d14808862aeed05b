import { timestampFromHrTime } from "#records";

const EPOCH_SECONDS = 1_798_895_000;
const BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
const WORDS = `the order was shipped on time but a refund is still open please check with billing and tell me what
  "priority" means for this account before we reply today café`.split(/\s+/);

/** Seeded randomness, a clock in microseconds, and blank spans. */
export class Maker {
  #state = [0x9e3779b9, 0x243f6a88, 0xb7e15162, 1];
  now = 0;

  /** sfc32, whose 128 bits of state keep ten million ids distinct. */
  #word() {
    const [a, b, c, count] = this.#state;
    const word = (a + b + count) | 0;
    this.#state = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + word) | 0, (count + 1) | 0];
    return word >>> 0;
  }

  between(least, most) {
    return least + (this.#word() % (most - least + 1));
  }

  chance(probability) {
    return this.#word() < probability * 2 ** 32;
  }

  pick(items) {
    return items[this.#word() % items.length];
  }

  hex(digits) {
    let text = "";
    while (text.length < digits) {
      const word = this.#word();
      text += BYTES[word >>> 24] + BYTES[(word >>> 16) & 255] + BYTES[(word >>> 8) & 255] + BYTES[word & 255];
    }
    return text;
  }

  prose(least, most) {
    return Array.from({ length: this.between(least, most) }, () => this.pick(WORDS)).join(" ");
  }

  /** Moves the clock on by up to `micros`, and gives the time. */
  tick(micros = 400) {
    this.now += this.between(20, micros);
    return timestampFromHrTime([EPOCH_SECONDS + Math.floor(this.now / 1e6), (this.now % 1e6) * 1000]);
  }

  start(name, attributes, parent, kind = "INTERNAL") {
    return {
      attributes,
      end: "",
      events: [],
      kind,
      links: [],
      name,
      parent_span_id: parent?.span_id ?? null,
      span_id: this.hex(16),
      start: this.tick(),
      status: "UNSET",
      status_message: null,
      trace_id: parent?.trace_id ?? this.hex(32),
    };
  }

  event(span, name, attributes = {}) {
    span.events.push({ at: this.tick(), attributes, name });
  }

  end(span, micros) {
    span.end = this.tick(micros);
    return span;
  }
}

import { ag2HumanInputDuration, type HumanInputFields, humanInput } from "#conventions";
import { Operation } from "../operation.js";
import type { Settings } from "../options.js";
import type { Placement } from "../place.js";

export interface HumanInputRequest {
  prompt?: string | undefined;
}

export class HumanInput extends Operation<HumanInputFields> {
  readonly kind = "human";
  readonly #agentName: string | undefined;

  constructor(settings: Settings, place: Placement, { prompt }: HumanInputRequest) {
    const { around, parent, startTime } = place;
    const agentName = around?.turn?.agentName ?? settings.agentName ?? settings.unnamedAgent;
    const fields = { agentName, humanInputPrompt: prompt };
    super(settings, place, humanInput.start(settings.telemetry, fields, { parent, startTime }));
    this.#agentName = agentName;
  }

  protected read(answer: unknown): void {
    // The runtime writes any other value as JSON.
    this.span.set({ humanInputResponse: answer as string });
  }

  protected record(seconds: number): void {
    const fields = { agentName: this.#agentName, errorType: this.span.errorType };
    ag2HumanInputDuration.record(this.settings.telemetry, seconds, fields, this.context);
  }
}

export { recordListening } from "./listen.js";
export { type RecordOptions, recordCommand } from "./record-command.js";
export { formatRecording, type Recording } from "./recording.js";
export { formatReplay, type ReplayOptions, type ReplayReport, replay } from "./replay.js";

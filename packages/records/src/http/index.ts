export { formatRecording, type Recording, type RecordOptions, recordCommand } from "./record-command.js";
export { formatReplay, type ReplayOptions, type ReplayReport, replay } from "./replay.js";

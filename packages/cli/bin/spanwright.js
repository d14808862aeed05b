#!/usr/bin/env node
import { BUNDLED_COMMANDS, hasFreshBundle, loadBundle } from "../dist/bundle.js";

const args = process.argv.slice(2);
const { main } =
  BUNDLED_COMMANDS.includes(args[0]) && hasFreshBundle() ? loadBundle() : await import("../dist/index.js");
process.exitCode = await main(args);

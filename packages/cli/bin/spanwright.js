#!/usr/bin/env node
// These start from a bundle. The rest do not, so that `generate` can run before the whole build.
const BUNDLED = ["validate", "stats", "compare", "tree", "migrate"];

const args = process.argv.slice(2);
const { main } = await import(BUNDLED.includes(args[0]) ? "../dist/bundle/index.js" : "../dist/index.js");
process.exitCode = await main(args);

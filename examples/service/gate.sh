#!/usr/bin/env bash
# Runs the service, checks the run, and compares it with a good one. A real job would keep the good run from its main branch.
set -euo pipefail
cd "$(dirname "$0")"
spanwright() { node ../../packages/cli/bin/spanwright.js "$@"; }
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT

# A call that is cut short reports no usage, and a budget does not pass on what is unknown.
export HANG_UP=no
env -u INSTRUCTIONS node main.js "$runs/before"
node main.js "$runs/after"

status=0
spanwright validate "$runs/after" || status=$?
spanwright compare "$runs/before" "$runs/after" --format markdown || status=$?
exit $status

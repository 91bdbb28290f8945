// The wall time and peak memory of whole processes.
import { spawnSync } from "node:child_process";
import { times } from "./random.mjs";

/** @typedef {{ seconds: number, bytes: number, stdout: string }} Cost */

/** @type {(values: number[]) => number} */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs a command under GNU time. @type {(command: string[], allowedStatuses?: number[]) => Cost} */
export function timed(command, allowedStatuses = [0]) {
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync("time", ["--format", "\\n%M", ...command], {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const seconds = (performance.now() - start) / 1000;
  if (error) throw error;
  const lines = stderr.trim().split("\n");
  const bytes = Number(lines.pop()) * 1024;
  if (!allowedStatuses.includes(status))
    throw new Error(`${command.join(" ")} failed:\n${lines.slice(-20).join("\n")}`);
  return { seconds, bytes, stdout };
}

/** @type {(runs: number, run: () => Cost) => Cost} */
export const medianCost = (runs, run) => medianOf(times(runs, run));

/** @type {(costs: Cost[]) => Cost} */
export function medianOf(costs) {
  return {
    seconds: median(costs.map((cost) => cost.seconds)),
    bytes: median(costs.map((cost) => cost.bytes)),
    stdout: costs[0].stdout,
  };
}

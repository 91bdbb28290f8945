// Cold builds: faultbook, the floor of merely writing its files, and Hugo followed by Pagefind.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { measureRebuild, measureSize } from "./everyday.mjs";
import { grouped, ratio, seconds, timeAndMemory } from "./report.mjs";
import { medianCost, medianOf, timed } from "./timing.mjs";

/** @import { Corpus } from "./corpus.mjs" */
/** @import { Bench } from "./run.mjs" */
/** @import { Cost } from "./timing.mjs" */

const RUNS = 3;

/** @type {(folder: string) => void} */
const remove = (folder) => rmSync(folder, { recursive: true, force: true });

/** @type {(leftovers: string[], command: string[]) => Cost} */
function cold(leftovers, command) {
  leftovers.forEach(remove);
  // Otherwise this run would wait for the disk to catch up with the last one.
  execFileSync("sync");
  return timed(command);
}

/**
 * A shared machine's speed drifts from minute to minute, so faultbook runs before, between and
 * after the peers. Its last site stays in `site`.
 * @type {(bench: Bench, corpus: Corpus, site: string, rounds: number) => Record<string, Cost[]>}
 */
function takeTurns({ tools: { faultbook, peers }, scratch }, { kb, hugo: source }, site, rounds) {
  const theirSite = join(scratch, "hugo-site");
  const build = () => cold([site, join(kb, "site/.cache")], [faultbook.command, "--root", kb, "build", "--out", site]);
  const ours = [build()];
  const hugo = [];
  const pagefind = [];
  for (let round = 0; round < rounds; round++) {
    if (peers) hugo.push(cold([theirSite], [peers.hugo.command, "--source", source, "--destination", theirSite]));
    ours.push(build());
    try {
      if (peers) pagefind.push(cold([], [peers.pagefind.command, "--site", theirSite]));
    } catch (error) {
      // Pagefind needs over 11 GiB for 10,000 incidents; a smaller machine should still get the other results.
      console.error(error.message);
    }
    ours.push(build());
  }
  remove(theirSite);
  return { ours, hugo, pagefind };
}

/** @type {(bench: Bench, size: number, runs: Record<string, Cost[]>) => void} */
function reportPeers({ report }, size, runs) {
  if (runs.pagefind.length === 0) return report.add("Cold build, Hugo + Pagefind", size, "did not finish");
  const ours = medianOf(runs.ours);
  const hugo = medianOf(runs.hugo);
  const pagefind = medianOf(runs.pagefind);
  report.add("Cold build, Hugo", size, `${timeAndMemory(hugo)}; ${ratio(hugo.seconds, ours.seconds)} faultbook's time`);
  report.add("Cold build, Pagefind on Hugo's output", size, timeAndMemory(pagefind));
  const pair = hugo.seconds + pagefind.seconds;
  report.add("Cold build, Hugo + Pagefind", size, `${seconds(pair)}; ${ratio(pair, ours.seconds)} faultbook's time`);
}

/**
 * Takes the corpora from smallest to largest, and returns the folder of the largest one's site.
 * @type {(bench: Bench, corpora: Corpus[]) => string}
 */
export function measureBuilds(bench, corpora) {
  const { tools, scratch, report } = bench;
  const [site, copy] = [join(scratch, "site"), join(scratch, "copy")];
  let baseline;
  for (const corpus of corpora) {
    const { size } = corpus;
    // On a large corpus the peers take minutes.
    const runs = takeTurns(bench, corpus, site, baseline ? 1 : RUNS);
    const ours = medianOf(runs.ours);
    const growth = baseline
      ? `; ${ratio(ours.seconds, baseline.seconds)} its time for ${grouped(corpora[0].size)}`
      : "";
    report.add("Cold build, faultbook", size, timeAndMemory(ours) + growth);
    if (tools.peers) reportPeers(bench, size, runs);
    measureSize(bench, corpus, site);
    measureRebuild(bench, corpus, site, ours);
    const floor = medianCost(RUNS, () => cold([copy], ["cp", "-r", site, copy]));
    report.add("Floor: `cp -r` of faultbook's site", size, seconds(floor.seconds));
    remove(copy);
    baseline ??= ours;
  }
  return site;
}

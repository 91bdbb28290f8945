// Work that is not cold: building and searching after one edit, and what a large site costs its host.
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { SOUGHT } from "./corpus.mjs";
import { times } from "./random.mjs";
import { grouped, megabytes, ratio, timeAndMemory } from "./report.mjs";
import { medianCost, medianOf, timed } from "./timing.mjs";

/** @import { Corpus } from "./corpus.mjs" */
/** @import { Bench } from "./run.mjs" */
/** @import { Cost } from "./timing.mjs" */

const RUNS = 3;
const SEARCH_ROUNDS = 7;

/** @type {(site: string) => (import("node:fs").Stats & { path: string })[]} */
function filesOf(site) {
  const paths = readdirSync(site, { recursive: true, encoding: "utf8" });
  return paths.map((path) => Object.assign(statSync(join(site, path)), { path })).filter((file) => file.isFile());
}

/**
 * Runs a command after a new edit of one record, which is then restored.
 * @type {(corpus: Corpus, command: string[]) => Cost}
 */
function afterAnEdit({ kb }, command) {
  const record = join(kb, "incidents", SOUGHT, "en.md");
  const original = readFileSync(record, "utf8");
  try {
    writeFileSync(record, `${original}\nEdited at ${Date.now()}.\n`);
    execFileSync("sync");
    return timed(command);
  } finally {
    writeFileSync(record, original);
  }
}

/** @type {(bench: Bench, corpus: Corpus, site: string, cold: Cost) => void} */
export function measureRebuild({ tools, report }, corpus, site, cold) {
  const start = Date.now();
  const command = [tools.faultbook.command, "--root", corpus.kb, "build", "--out", site];
  const cost = medianCost(RUNS, () => afterAnEdit(corpus, command));
  const touched = filesOf(site).filter((file) => file.mtimeMs >= start);
  const index = touched.filter((file) => file.path.startsWith("search/"));
  report.add(
    "Build after editing one record",
    corpus.size,
    `${timeAndMemory(cost)}; ${ratio(cost.seconds, cold.seconds)} a cold one; ` +
      `${grouped(touched.length)} files got a new time, ${grouped(index.length)} of them in search/`,
  );
}

/** @type {(bench: Bench, corpus: Corpus) => void} */
export function measureSearchAfterEdit({ tools, report }, corpus) {
  const command = [tools.faultbook.command, "--root", corpus.kb, "search", "--json", "--file", corpus.query];
  // The two take turns, so that a machine whose speed drifts slows both alike.
  const rounds = times(SEARCH_ROUNDS, () => {
    rmSync(join(corpus.kb, "site/.cache"), { recursive: true, force: true });
    return { full: timed(command), edited: afterAnEdit(corpus, command) };
  });
  const full = medianOf(rounds.map((round) => round.full));
  const edited = medianOf(rounds.map((round) => round.edited));
  const shares = rounds.map((round) => round.edited.seconds / round.full.seconds);
  report.add("First search, with no cache", corpus.size, timeAndMemory(full));
  report.add(
    "First search after editing one record",
    corpus.size,
    `${timeAndMemory(edited)}; ${ratio(edited.seconds, full.seconds)} a full indexing, ` +
      `and ${Math.min(...shares).toFixed(2)} to ${Math.max(...shares).toFixed(2)} in single rounds`,
  );
}

/** @type {(bench: Bench, corpus: Corpus, site: string) => void} */
export function measureSize({ report }, { size }, site) {
  /** @type {(files: { size: number }[]) => string} */
  const total = (files) =>
    `${grouped(files.length)} files, ${megabytes(files.reduce((sum, file) => sum + file.size, 0))}`;
  const files = filesOf(site);
  const copies = files.filter((file) => file.path.endsWith(".md"));
  report.add("The site", size, `${total(files)}; its Markdown copies: ${total(copies)}`);
}

/** @type {(bench: Bench, corpus: Corpus, site: string) => Promise<void>} */
export async function measureRemoteSearch({ tools, scratch, report }, { size, query }, site) {
  let sent = 0;
  const server = createServer((request, response) => {
    const file = join(site, request.url);
    const body = existsSync(file) ? readFileSync(file) : undefined;
    sent += body?.length ?? 0;
    response.writeHead(body ? 200 : 404).end(body);
  }).listen(0, "127.0.0.1");
  try {
    await once(server, "listening");
    const address = `http://127.0.0.1:${server.address().port}/`;
    const env = { XDG_CACHE_HOME: join(scratch, "user-cache") };
    await promisify(execFile)(tools.faultbook.command, ["search", "--site", address, "--file", query], { env });
  } finally {
    server.close().closeAllConnections();
  }
  report.add("First use of `--site`, from a host that does not compress", size, megabytes(sent));
}

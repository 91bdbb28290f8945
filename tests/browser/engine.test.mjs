// The committed WebAssembly module and the command line are one engine, so they give the same answers.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { generateCorpus } from "../../benches/corpus.mjs";
import { incidentLog } from "../../benches/logs.mjs";
import { binary } from "./harness.mjs";

const ACCURACY = fileURLToPath(new URL("../accuracy", import.meta.url));
const LIMIT = 10;

const scratch = mkdtempSync(join(tmpdir(), "faultbook-test-"));
after(() => rmSync(scratch, { recursive: true, force: true }));

/** A knowledge base, built, that can be asked through its site's module and through the command line. */
class BothWays {
  constructor(root) {
    this.root = root;
    this.site = join(root, "site/public");
    this.run(["build"]);
    const module = new WebAssembly.Module(readFileSync(join(this.site, "assets/search/engine.wasm")));
    this.engine = new WebAssembly.Instance(module).exports;
    this.manifest = JSON.parse(this.indexFile("manifest"));
  }

  run(args, input) {
    const { status, stdout, stderr } = spawnSync(binary, ["--root", this.root, ...args], { input, encoding: "utf8" });
    const foundNothing = args[0] === "search" && status === 1;
    assert.ok(status === 0 || foundNothing, stderr);
    return stdout;
  }

  indexFile(name) {
    return readFileSync(join(this.site, `search/${name}.js`), "utf8").slice("faultbookLoaded(".length, -")\n".length);
  }

  write(text) {
    const bytes = Buffer.from(text);
    const address = this.engine.resize_buffer(bytes.length);
    new Uint8Array(this.engine.memory.buffer, address).set(bytes);
  }

  request(request) {
    this.write(JSON.stringify(request));
    const length = this.engine.respond();
    const address = this.engine.resize_buffer(length);
    const reply = JSON.parse(Buffer.from(this.engine.memory.buffer, address, length).toString());
    assert.equal(reply.error, undefined);
    return reply;
  }

  /** Starts with no index file, as a new page does, and notes those that it needs in `fetched`. */
  askModule(log, filters = []) {
    this.request({ open: { manifest: this.manifest, lang: "en" } });
    this.write(log);
    this.engine.read_log();
    this.fetched = [];
    for (;;) {
      const { answer, missing } = this.request({ ask: { filters: filters.map(catalogPath), limit: LIMIT } });
      if (answer) return answer.diagnosis;
      for (const name of missing) {
        assert.ok(!this.fetched.includes(name), `${name} is asked for once`);
        this.fetched.push(name);
        this.request({ add: { name, json: this.indexFile(name) } });
      }
    }
  }

  askCommandLine(log, filters = []) {
    const flags = filters.map((filter) => `--${filter}`);
    return JSON.parse(this.run(["search", "--json", "--limit", String(LIMIT), ...flags, "-"], log));
  }

  assertAgreement(log, filters) {
    const answer = comparable(this.askModule(log, filters));
    assert.deepEqual(answer, comparable(this.askCommandLine(log, filters)));
    return answer;
  }
}

/** `hardware=Tesla T4` as `hardware/tesla-t4`. */
function catalogPath(filter) {
  const [kind, name] = filter.split("=");
  return `${kind}/${name.toLowerCase().replace(/[^a-z0-9]+/g, "-")}`;
}

/** Every field that both give. The command line leaves some out when they are empty. */
function comparable({ verdict, failure, devices, caveats, guide, earlier, hits }) {
  return {
    verdict,
    failure: failure ?? null,
    devices,
    caveats: caveats ?? [],
    guide: guide ? { id: guide.id, evidence: guide.evidence } : null,
    earlier: (earlier ?? []).map(({ id, line }) => ({ id, line })),
    hits: hits.map(({ id, score, fits, evidence, look_for }) => ({
      id,
      score,
      fits,
      evidence,
      look_for: look_for ?? null,
    })),
  };
}

/** A case's log and filters. tests/accuracy/README.md describes the format. */
function readCase(file) {
  const lines = [];
  let filters = [];
  for (const line of readFileSync(file, "utf8").split("\n")) {
    const repeat = /^#! repeat (\d+): (.*)$/s.exec(line);
    if (repeat) {
      for (let n = 1; n <= Number(repeat[1]); n++) {
        const word = String(n).replace(/\d/g, (digit) => "klmnopqrst"[digit]);
        lines.push(repeat[2].replaceAll("{n}", n).replaceAll("{word}", word));
      }
    } else if (line.startsWith("#! filters: ")) {
      filters = line.slice("#! filters: ".length).split(", ");
    } else if (!line.startsWith("#! ")) {
      lines.push(line.replace(/^>>> /, ""));
    }
  }
  return { log: lines.join("\n"), filters };
}

test("every accuracy case gets the same answer from the module and the command line", async (t) => {
  cpSync(join(ACCURACY, "kb"), join(scratch, "accuracy"), { recursive: true });
  const kb = new BothWays(join(scratch, "accuracy"));
  const verdicts = new Set();
  for (const name of readdirSync(join(ACCURACY, "cases"))) {
    const { log, filters } = readCase(join(ACCURACY, "cases", name));
    await t.test(name, () => verdicts.add(kb.assertAgreement(log, filters).verdict));
  }
  for (const verdict of ["match", "ambiguous", "related"]) assert.ok(verdicts.has(verdict), `some case is ${verdict}`);
});

test("they agree on an index of many shards, of which a search needs few", () => {
  const corpus = generateCorpus(join(scratch, "large"), 150);
  const kb = new BothWays(corpus.kb);
  const starts = kb.manifest.starts.split(" ");
  assert.ok(starts.length > 20, `${starts.length} shards`);

  for (const number of [0, 50, 149]) {
    const { hits } = kb.assertAgreement(incidentLog(number, "second run"));
    assert.equal(Number(hits[0].id.slice("inc-".length)), number);
  }
  const chineseTitle = readFileSync(join(corpus.kb, "incidents/inc-00007/zh.md"), "utf8").split("\n")[0].slice(2);
  assert.equal(kb.assertAgreement(chineseTitle).hits[0].id, "inc-00007");

  // Where a shard starts, a word may be the first of its shard, and a prefix may span two.
  // Each question starts the command line, so only the first, a middle and the last start are tried.
  for (const start of [starts[1], starts[Math.floor(starts.length / 2)], starts.at(-1)]) {
    kb.assertAgreement(start);
    kb.assertAgreement(start.slice(0, 3));
  }

  kb.assertAgreement(corpus.title.split(" ").slice(0, 3).join(" "));
  const shards = kb.fetched.filter((name) => /^\w+\/\d+$/.test(name));
  assert.ok(shards.length > 0 && shards.length < starts.length / 2, `${shards.length} of ${starts.length} shards`);
});

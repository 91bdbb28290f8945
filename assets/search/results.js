// An answer as elements. Text from logs and records only ever becomes text nodes.
"use strict";

const RESULTS_UNDER_A_FAILURE = 3;
const TAGS_OF_A_KIND = 2;
const MAX_LOOK_FOR_CHARS = 160;
const MAX_EVIDENCE_CHARS = 300;
/** The lines around the failure are there to be recognised, not read to the end. */
const MAX_CONTEXT_CHARS = 120;
const COPIED_MS = 1500;

/**
 * @param {string} tag With any number of `.class` suffixes.
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function element(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  made.classList.add(...classes);
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {string} label
 * @param {() => void} action
 * @returns {HTMLElement}
 */
function button(className, label, action) {
  const made = element(`button.button.${className}`, label);
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {string} label
 * @param {string} url
 * @returns {HTMLElement} A link to another site, which is not told this page's address.
 */
function outwardLink(label, url) {
  return Object.assign(element("a.button", label), { href: url, rel: "noreferrer" });
}

/**
 * @param {string} text
 * @param {number} count
 * @returns {string} The first `count` characters, and an ellipsis if there were more.
 */
function head(text, count) {
  const characters = [...text];
  return characters.length > count ? `${characters.slice(0, count).join("")}…` : text;
}

/**
 * @param {Piece[]} pieces
 * @returns {(Node | string)[]}
 */
function highlighted(pieces) {
  return pieces.map(({ text, marked }) => (marked ? element("mark", text) : text));
}

/**
 * A step's sentence, and below it the commands that follow on their own lines.
 * @param {string} text
 * @returns {HTMLElement}
 */
function step(text) {
  const [sentence, ...commands] = text.split("\n");
  const box = element("div", sentence);
  if (commands.length > 0) {
    box.append(element("div.code.log", element("pre", element("code", commands.join("\n")))));
  }
  return box;
}

/**
 * One entry of a description list.
 * @param {string} name
 * @param {Node | string} value
 * @returns {HTMLElement[]}
 */
function fact(name, value) {
  return [element("dt", name), element("dd", value)];
}

/**
 * The failure among its neighbours, each with its number.
 * @param {Failure} failure
 * @returns {HTMLElement}
 */
function context(failure) {
  const lines = element("div.context");
  for (const { line, text } of failure.context) {
    // Escaped newlines give several lines one number, so the text is compared too.
    const isFailure = line === failure.line && text === failure.text;
    const shown = isFailure ? element("strong", text) : head(text, MAX_CONTEXT_CHARS);
    lines.append(element(isFailure ? "div.failing" : "div", element("small", String(line)), element("samp", shown)));
  }
  return lines;
}

/**
 * @param {string} label
 * @param {HTMLElement} source
 * @returns {HTMLElement}
 */
function copyButton(label, source) {
  const copy = button("copy-report", label, async () => {
    try {
      await navigator.clipboard.writeText(source.textContent);
      copy.textContent = document.body.dataset.copied ?? label;
      setTimeout(() => (copy.textContent = label), COPIED_MS);
    } catch {
      // A page on plain http has no clipboard, so the reader is left one key press from it.
      getSelection()?.selectAllChildren(source);
    }
  });
  copy.setAttribute("aria-live", "polite");
  return copy;
}

/** The same parts, in the same order, as src/cli/answer.rs gives a terminal. */
class Results {
  /**
   * @param {Settings} settings
   * @param {Answer} answer
   */
  constructor(settings, answer) {
    this.settings = settings;
    this.t = settings.t;
    this.answer = answer;
    this.diagnosis = answer.diagnosis;
    /** @type {Hit[]} */
    this.hits = answer.diagnosis.hits.map((finding, at) => ({ ...finding, ...answer.previews[at] }));
    this.fitting = this.hits.filter((hit) => hit.fits);
  }

  /** @returns {HTMLElement[]} */
  render() {
    const caveats = this.diagnosis.caveats.map((caveat) => element("p.caveat", this.t.verdict[caveat]));
    return [...this.reading(), ...this.known(), ...caveats, ...this.earlier(), ...this.next()];
  }

  /**
   * @param {string} kind The key of its strings in `verdict`.
   * @param {string} [detail]
   * @returns {HTMLElement}
   */
  banner(kind, detail = this.t.verdict[`${kind}_detail`]) {
    const headline = element("p.headline", element("strong", this.t.verdict[kind]));
    if (detail) headline.append(this.t.verdict.separator, detail);
    return element(`div.verdict.${kind}`, headline);
  }

  /** @returns {HTMLElement[]} What the log itself says: its failure or that it has none, and its devices. */
  reading() {
    const { failure, devices } = this.diagnosis;
    let banner;
    if (failure) {
      const kind = failure.wrapper ? "wrapper" : "failure";
      banner = this.banner(kind, this.t.verdict[`${kind}_detail`].replace("{n}", String(failure.line)));
      banner.dataset.failure = String(failure.line);
      banner.append(context(failure));
    } else if (this.answer.is_typed) {
      return [];
    } else if (this.fitting.length > 0) {
      // A recorded warning follows, so the log must not be called healthy.
      banner = this.banner("survived", "");
    } else {
      banner = this.banner("healthy");
    }
    if (devices.length > 0) banner.append(this.devices(devices));
    return [banner];
  }

  /**
   * @param {Device[]} devices
   * @returns {HTMLElement}
   */
  devices(devices) {
    const line = element("p.meta", element("span.label", this.t.search.devices));
    for (const { name, arch } of devices) {
      line.append(element("span.device", arch && arch !== name ? `${name} (${arch})` : name));
    }
    return line;
  }

  /** @returns {HTMLElement[]} */
  known() {
    const { verdict, failure } = this.diagnosis;
    if (verdict === "match") return [this.banner("match"), ...this.fitting.map((hit) => this.match(hit))];
    if (verdict === "ambiguous") {
      const banner = this.banner("ambiguous");
      banner.append(element("p.advice", this.t.search.paste_more));
      return [banner, ...this.fitting.map((hit) => this.possibility(hit))];
    }
    const { guide, is_typed } = this.answer;
    const closest = this.hits.find((hit) => hit.closest);
    const parts = guide ? [this.banner("guide"), this.guide(guide)] : [];
    if (closest) parts.push(this.banner("closest"), this.possibility(closest));
    if (is_typed) parts.push(...this.resultList());
    if (parts.length === 0 && is_typed) return [this.banner("no_results")];
    if (parts.length === 0 && failure) return [this.banner("unknown")];
    return parts;
  }

  /** @returns {HTMLElement[]} The list that typed words get, without the records that stand above it. */
  resultList() {
    const { guide } = this.answer;
    const hits = this.hits.filter((hit) => !hit.closest && hit.listing.id !== guide?.id);
    if (hits.length === 0) return [];
    // A long list would push the next steps of a failure off the screen.
    const isShort = this.diagnosis.failure !== null;
    const list = element("ul.rows");
    for (const { listing, title, excerpt } of isShort ? hits.slice(0, RESULTS_UNDER_A_FAILURE) : hits) {
      const link = this.link("a", listing, "", ...highlighted(title));
      list.append(this.record("li", listing, link, element("p", ...highlighted(excerpt)), this.meta(listing)));
    }
    const parts = [this.banner("typed"), list];
    if (this.diagnosis.has_more && !isShort) parts.push(element("button.button.more", this.t.search.more));
    return parts;
  }

  /** @returns {HTMLElement[]} */
  earlier() {
    if (this.answer.earlier.length === 0) return [];
    const list = element("dl.facts");
    for (const [at, listing] of this.answer.earlier.entries()) {
      const label = this.lineLabel(this.diagnosis.earlier[at].line);
      list.append(...fact(label, this.link("a", listing, "", listing.title)));
    }
    return [element("section.earlier", element("h2", this.t.search.earlier), list)];
  }

  /** @returns {HTMLElement[]} A tracker can help with any failure without a match. Reporting is for one with no answer. */
  next() {
    const { failure, next } = this.diagnosis;
    const isAnswered = this.fitting.length > 0 || this.answer.guide !== null;
    const foundNoWords = this.answer.is_typed && this.hits.length === 0;
    const isUnknown = !isAnswered && (failure !== null || foundNoWords);
    const parts = [];
    if (next?.tracker) parts.push(this.tracker(next.tracker));
    if (next && isUnknown) parts.push(...this.report(next.report));
    if (isUnknown) parts.push(this.invitationToReport());
    return parts.length > 0 ? [element("section.next", element("h2", this.t.search.next), ...parts)] : [];
  }

  /**
   * @param {Tracker} tracker
   * @returns {HTMLElement}
   */
  tracker({ program, query, url }) {
    const strings = this.t.search;
    const label = program ? strings.tracker.split("{program}").join(program) : strings.tracker_anywhere;
    const note = element("small", strings.tracker_note, this.t.verdict.separator, element("samp", query));
    return element("p.action.tracker", outwardLink(label, url), note);
  }

  /**
   * @param {string} report
   * @returns {HTMLElement[]}
   */
  report(report) {
    const strings = this.t.search;
    const text = element("code", report);
    return [
      element("h3", strings.redacted),
      element("div.code.log.report", element("pre", text)),
      element("p.action", copyButton(strings.copy_report, text), element("small", strings.redacted_note)),
    ];
  }

  /** @returns {HTMLElement} */
  invitationToReport() {
    const strings = this.t.search;
    const { reportUrl } = this.settings;
    if (!reportUrl) return element("p.action", element("small", strings.report_elsewhere));
    return element("p.action", outwardLink(strings.report, reportUrl), element("small", strings.report_note));
  }

  /**
   * @param {Hit} hit
   * @returns {HTMLElement}
   */
  match({ listing, evidence, hardware_excluded }) {
    return this.card(
      listing,
      ...(hardware_excluded ? [this.exclusion(listing)] : []),
      element("p", listing.summary),
      this.evidence(evidence),
      this.firstStep(listing),
      this.link("a.button.primary", listing, "#steps", this.t.search.read),
    );
  }

  /**
   * An incident that may be the reader's. It opens with how to find out.
   * @param {Hit} hit
   * @returns {HTMLElement}
   */
  possibility({ listing, evidence, look_for, fits, hardware_excluded }) {
    const strings = this.t.search;
    const facts = element("dl.facts");
    if (look_for) facts.append(...fact(strings.look_for, element("code", head(look_for, MAX_LOOK_FOR_CHARS))));
    if (listing.check) facts.append(...fact(strings.check_next, step(listing.check)));
    if (listing.kernels.length > 0) facts.append(...fact(this.t.fact.kernels, listing.kernels.join(", ")));
    if (listing.hardware.length > 0) facts.append(...fact(this.t.fact.hardware, listing.hardware.join(", ")));
    const link =
      fits && listing.tells_apart
        ? this.link("a.button", listing, "#telling-apart", strings.tell_apart)
        : this.link("a.button", listing, "", strings.link);
    const warnings = hardware_excluded ? [this.exclusion(listing)] : [];
    return this.card(listing, ...warnings, facts, element("p", listing.summary), this.evidence(evidence), link);
  }

  /**
   * @param {Listing} listing
   * @returns {HTMLElement} That the record's condition leaves out the reader's hardware.
   */
  exclusion({ affects }) {
    return element("p.notice.excluded", this.t.search.excluded.split("{names}").join(affects.join(", ")));
  }

  /**
   * @param {Listing} listing
   * @returns {HTMLElement}
   */
  guide(listing) {
    const link = this.link("a.button.primary", listing, "", this.t.search.read_guide);
    return this.card(listing, element("p", listing.summary), this.firstStep(listing), link);
  }

  /**
   * @param {Listing} listing
   * @param {...HTMLElement} body
   * @returns {HTMLElement}
   */
  card(listing, ...body) {
    const title = element("h2", this.link("a", listing, "", listing.title));
    return this.record("article.diagnosis", listing, title, this.meta(listing), ...body);
  }

  /**
   * @param {string} tag
   * @param {Listing} listing
   * @param {...HTMLElement} children
   * @returns {HTMLElement} An element that names its record in `data-guide` or `data-incident`.
   */
  record(tag, { id, is_guide }, ...children) {
    const made = element(tag, ...children);
    made.dataset[is_guide ? "guide" : "incident"] = id;
    return made;
  }

  /**
   * @param {string} tag
   * @param {Listing} listing
   * @param {string} anchor
   * @param {...(Node | string)} children
   * @returns {HTMLElement}
   */
  link(tag, { id }, anchor, ...children) {
    const { root, lang, index } = this.settings;
    const link = element(tag, ...children);
    link.setAttribute("href", `${root}${lang}/incidents/${id}/${index}${anchor}`);
    return link;
  }

  /**
   * @param {Listing} listing
   * @returns {HTMLElement}
   */
  meta({ is_guide, status, software, hardware }) {
    const tags = [...software.slice(0, TAGS_OF_A_KIND), ...hardware.slice(0, TAGS_OF_A_KIND)];
    const badge = is_guide
      ? element("span.badge", this.t.verdict.guide)
      : element(`span.badge.${status}`, this.t.status[status]);
    return element("div.meta", badge, element("span", tags.join(" · ")));
  }

  /**
   * @param {Listing} listing
   * @returns {HTMLElement}
   */
  firstStep(listing) {
    const facts = element("dl.facts");
    if (listing.step) facts.append(...fact(this.t.search.first_step, step(listing.step)));
    return facts;
  }

  /**
   * @param {number} line
   * @returns {string}
   */
  lineLabel(line) {
    return this.t.search.line.replace("{n}", String(line));
  }

  /**
   * The log's lines beside the record's.
   * @param {Evidence[]} evidence
   * @returns {HTMLElement}
   */
  evidence(evidence) {
    const strings = this.t.search;
    const table = element(
      "div.evidence",
      element("span.label", strings.yours),
      element("span.label", strings.recorded),
    );
    let previous = null;
    for (const { line, text, recorded } of evidence) {
      const lineNumber = element("small", this.lineLabel(line));
      const onRecord = element("samp.recorded");
      // A message that the log wraps over several lines is on record once.
      if (recorded !== previous) {
        onRecord.append(element("small", strings.recorded), head(recorded, MAX_EVIDENCE_CHARS));
      }
      table.append(element("samp.logged", lineNumber, head(text, MAX_EVIDENCE_CHARS)), onRecord);
      previous = recorded;
    }
    return table;
  }
}

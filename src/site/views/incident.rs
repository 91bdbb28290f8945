//! The page of an incident or a guide.

use serde::Serialize;
use tera::Context;

use super::frame::{Frame, Head, embedded_json};
use super::sections::Body;
use crate::catalog::{Kind, Topic};
use crate::record::link::Target;
use crate::record::{
    Confidence, Date, ErrorSample, Genre, Id, Incident, Lang, Setting, Status, Symptom, Versions,
};
use crate::render::Html;
use crate::site::address::incident_folder;
use crate::site::edition::{CountedLink, Edition, Link, Row, lang_tag};
use crate::site::incident_ref::{IncidentRef, Related};
use crate::site::prose_links::ProseLinks;
use crate::site::topics::depth;
use crate::text::{fold, regex};

#[derive(Serialize)]
struct IncidentPage<'a> {
    incident: IncidentView<'a>,
    /// Those that a guide links to, under the name that `rows.html` expects.
    incidents: Vec<Row>,
}

#[derive(Serialize)]
struct IncidentView<'a> {
    id: &'a Id,
    kind: Genre,
    title: &'a str,
    lang_tag: &'static str,
    untranslated: bool,
    stale: bool,
    draft: bool,
    date: &'a Date,
    updated: Option<&'a Date>,
    reviewed: Option<&'a Date>,
    status: Status,
    symptom: Symptom,
    confidence: Confidence,
    #[serde(flatten)]
    body: Body<'a>,
    /// Stands in for a missing summary.
    first_step: Option<String>,
    software: Vec<Link<'a>>,
    hardware: Vec<Link<'a>>,
    affects: Vec<CountedLink>,
    kernels: Vec<Link<'a>>,
    backends: Vec<&'a str>,
    models: &'a [String],
    versions: &'a [Versions],
    environment: Vec<Setting>,
    errors: Vec<&'a str>,
    messages: Vec<Message<'a>>,
    sources: Vec<Source<'a>>,
    look_alikes: Vec<Row>,
    /// Those that link to this incident.
    guides: Vec<Row>,
    /// The title of the knowledge base that it was included from.
    origin: Option<&'a str>,
    edit_url: Option<String>,
    json_ld: String,
    related: Vec<RelatedView<'a>>,
}

/// An error sample, with the wordings that it stands for.
#[derive(Serialize)]
struct Message<'a> {
    text: &'a str,
    patterns: &'a [String],
    programs: &'a [String],
}

#[derive(Serialize)]
struct Source<'a> {
    url: &'a str,
    title: String,
}

#[derive(Serialize)]
struct RelatedView<'a> {
    incident: Row,
    look_alike: bool,
    reasons: Vec<Reason<'a>>,
}

/// A topic or a condition that two incidents share.
#[derive(Serialize)]
struct Reason<'a> {
    why: &'a str,
    topic: CountedLink,
}

/// The page as schema.org describes it to search engines.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TechArticle<'a> {
    #[serde(rename = "@context")]
    vocabulary: &'static str,
    #[serde(rename = "@type")]
    kind: &'static str,
    headline: &'a str,
    description: &'a str,
    in_language: &'static str,
    date_published: &'a Date,
    date_modified: &'a Date,
    url: &'a str,
    keywords: Vec<&'a String>,
    citation: &'a [String],
}

pub(super) fn page(edition: &Edition, frame: Frame, at: IncidentRef) -> Context {
    let incident = &edition.corpus[at].incident;
    let (written_in, prose) = incident.prose(edition.lang);
    let mut frame = frame.titled(incident.title(edition.lang), &prose.lead());
    // An untranslated page repeats the original, which is the one that crawlers should keep.
    frame.page.canonical = edition.corpus.config().incident_url(&incident.id, written_in);
    for alternate in &mut frame.page.alternates {
        alternate.translated = incident.prose.0.contains_key(&alternate.lang);
    }
    if incident.facts.is_guide() {
        frame.page.section = "guides".into();
    }
    frame.around(&IncidentPage {
        incident: incident_view(edition, &frame, at),
        incidents: edition.rows(at.causes(edition.corpus)),
    })
}

fn incident_view<'a>(edition: &Edition<'a>, frame: &Frame, at: IncidentRef) -> IncidentView<'a> {
    let corpus = edition.corpus;
    let incident = &corpus[at].incident;
    let facts = &incident.facts;
    let (written_in, prose) = incident.prose(edition.lang);
    let links = ProseLinks {
        edition,
        is_included: incident.origin.is_some(),
        root: &frame.root,
        folder: &corpus[at].folder,
    };
    let folder = incident_folder(&incident.id);
    let address = |target: &Target, is_image| links.address(target, is_image);
    IncidentView {
        id: &incident.id,
        kind: facts.kind,
        title: incident.title(edition.lang),
        lang_tag: lang_tag(written_in),
        untranslated: written_in != edition.lang,
        stale: incident.is_stale(written_in),
        draft: facts.draft,
        date: &facts.date,
        updated: facts.updated.as_ref(),
        reviewed: facts.reviewed.as_ref(),
        status: facts.status,
        symptom: facts.symptom,
        confidence: facts.confidence,
        body: Body::new(edition, incident, Html::new(&folder, &address, edition.strings())),
        first_step: prose.summary.is_empty().then(|| prose.first_step()),
        software: edition.topic_links(at.topics(corpus, Kind::Software)),
        hardware: edition.topic_links(at.topics(corpus, Kind::Hardware)),
        affects: edition.conditions(at),
        kernels: edition.topic_links(at.topics(corpus, Kind::Kernels)),
        backends: facts.backends.iter().map(|backend| edition.text("backend", backend)).collect(),
        models: &facts.models,
        versions: &facts.versions,
        environment: facts.environment.iter().map(|it| translated(edition, it)).collect(),
        errors: facts.errors.iter().map(|error| error.text.as_str()).collect(),
        messages: facts.errors.iter().map(message).collect(),
        sources: facts.sources.iter().map(|url| Source { url, title: source_title(url) }).collect(),
        look_alikes: edition.rows(at.look_alikes(corpus)),
        guides: edition.rows(at.linking_guides(corpus)),
        origin: incident.origin.as_ref().map(|origin| origin.title.text(edition.lang)),
        edit_url: edit_url(edition, incident, written_in),
        json_ld: json_ld(incident, written_in, &frame.page),
        related: at.related(corpus).map(|related| related_view(edition, related)).collect(),
    }
}

fn message(error: &ErrorSample) -> Message<'_> {
    Message { text: &error.text, patterns: &error.patterns, programs: &error.programs }
}

/// An included record is edited where it comes from.
fn edit_url(edition: &Edition, incident: &Incident, written_in: Lang) -> Option<String> {
    let base = match &incident.origin {
        Some(origin) => origin.edit_base.clone()?,
        None => edition.corpus.config().edit_base()?,
    };
    Some(format!("{base}incidents/{}/{written_in}.md", incident.id))
}

fn json_ld(incident: &Incident, written_in: Lang, head: &Head) -> String {
    let facts = &incident.facts;
    embedded_json(&TechArticle {
        vocabulary: "https://schema.org",
        kind: "TechArticle",
        headline: incident.title(written_in),
        description: &head.description,
        in_language: lang_tag(written_in),
        date_published: &facts.date,
        date_modified: facts.last_change(),
        url: &head.canonical,
        keywords: Kind::ALL.into_iter().flat_map(|kind| kind.names_in(facts)).collect(),
        citation: &facts.sources,
    })
}

/// A setting under its label in the reader's language. Other names, such as programs', stay.
fn translated(edition: &Edition, setting: &Setting) -> Setting {
    let key = fold(&setting.name);
    let label = edition.text("environment", &key);
    let name = if fold(label) == key { &setting.name } else { label };
    Setting { name: name.into(), value: setting.value.clone() }
}

fn related_view<'a>(edition: &Edition<'a>, related: Related) -> RelatedView<'a> {
    let mut reasons: Vec<_> = related.shared.iter().map(|&topic| reason(edition, topic)).collect();
    for scope in related.conditions {
        let why = edition.text("related", "condition");
        reasons.push(Reason { why, topic: edition.scope_link(scope) });
    }
    RelatedView {
        incident: edition.row(related.incident),
        look_alike: related.is_look_alike,
        reasons,
    }
}

fn reason<'a>(edition: &Edition<'a>, topic: Topic) -> Reason<'a> {
    let catalog = edition.corpus.catalog();
    let why = match (catalog[topic].kind, depth(catalog, topic)) {
        (Kind::Hardware, 0) => "vendor",
        (Kind::Hardware, 1) => "architecture",
        (Kind::Hardware, _) => "device",
        (_, 0) => "operation",
        _ => "kernel",
    };
    Reason { why: edition.text("related", why), topic: edition.counted_link(topic) }
}

/// `org/repo #123` for a GitHub thread, and otherwise the address without its scheme.
fn source_title(url: &str) -> String {
    let thread = regex!(r"^https://github\.com/([^/]+/[^/]+)/(?:issues|pull|discussions)/(\d+)");
    match thread.captures(url) {
        Some(found) => format!("{} #{}", &found[1], &found[2]),
        None => url.split_once("://").map_or(url, |(_, rest)| rest).trim_end_matches('/').into(),
    }
}

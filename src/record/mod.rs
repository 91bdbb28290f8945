//! One incident's folder: its types, and reading it with every fault reported.
//!
//! A file imports only from those declared before it.

mod values;

mod alias;

mod condition;

mod setting;

mod part;

pub(crate) mod markdown;

pub(crate) mod link;

mod anchors;

mod bodies;

mod prose;

mod placeholders;

mod receipt;

mod finding;

mod snippet;

mod facts;

mod incident;

mod read;

mod limits;

pub(crate) use self::alias::Alias;
pub(crate) use self::anchors::HeadingIds;
pub(crate) use self::condition::{Capability, Comparison, Condition};
pub(crate) use self::facts::{BACKENDS, ErrorSample, Facts, Versions, read_backend};
pub(crate) use self::finding::{Sign, Trial};
pub(crate) use self::incident::{Incident, Origin};
pub(crate) use self::limits::exceeded_limit;
pub(crate) use self::part::Part;
pub(crate) use self::placeholders::PLACEHOLDER;
pub(crate) use self::prose::Prose;
pub(crate) use self::read::{FACTS_FILE, MarkdownFile, Record};
pub(crate) use self::receipt::{Receipt, receipt_file};
pub(crate) use self::setting::Setting;
pub(crate) use self::snippet::{Needs, Param, Snippet};
pub(crate) use self::values::{
    Confidence, Date, Finding, Forge, Genre, Id, Lang, Localized, Outcome, Role, Scope, Stage,
    Status, Symptom, read_web_address, web_address,
};

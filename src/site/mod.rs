//! The site as a mapping from path to bytes.
//!
//! The `plan` lists every path without rendering any, `address` says how one file links to
//! another, and `views` are what templates receive. `output` joins them into a `Site`. `publish`
//! then writes every path, and `serve` renders only those that a browser asks for.

mod address;
mod aliases;
mod copies;
mod edition;
mod facets;
mod folders;
mod hardware;
mod incident_ref;
mod ledger;
mod listing;
mod matrix;
mod output;
mod plan;
mod prose_links;
mod publish;
mod stage;
mod topics;
mod views;

pub(crate) use self::address::{EXPORT_PATH, PACKED_EXPORT_PATH};
pub(crate) use self::output::{ContentFault, Options, Site};
pub(crate) use self::publish::Destination;

//! The index of a published site, made here from its JSON export.
//!
//! The whole export is downloaded, so the server learns nothing about what is searched for.
//! All of it is untrusted.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use url::Url;

use super::download::{Export, Response, fetch_smallest, is_packed, read_limited};
use crate::corpus::{Collection, FORMAT, as_base};
use crate::index::{Cache, Index};
use crate::record::web_address;
use crate::site::EXPORT_PATH;
use crate::text::{digest, printable};

pub(super) fn index(site: &str, notices: &mut Vec<String>) -> Result<Index> {
    match web_address(site) {
        Some(address) => index_of_address(&address, notices),
        None => index_of_folder(site),
    }
}

fn index_of_folder(site: &str) -> Result<Index> {
    let file = Path::new(site).join(EXPORT_PATH);
    let opened = fs::File::open(&file).with_context(|| {
        format!("`{site}` is neither an http(s) address nor a built site: it has no {EXPORT_PATH}")
    })?;
    let body = read_limited(opened)?;
    let cache = Cache::of_user(&file.canonicalize()?.to_string_lossy());
    cache.open_or(&digest([&body]), || cache.index(&parse(&body, site)?, 0))
}

fn index_of_address(address: &Url, notices: &mut Vec<String>) -> Result<Index> {
    let base = as_base(&without_login(address.as_str()));
    let url = format!("{base}{EXPORT_PATH}");
    let cache = Cache::of_user(&base);
    let cached = cache.folder().and_then(Export::read);
    let response = fetch_smallest(address, &base, cached.as_ref())?;
    let is_fresh = matches!(response, Response::Changed(_));
    let export = match response {
        Response::Changed(fresh) => fresh,
        Response::Unchanged => cached.with_context(|| format!("{url} sent no content"))?,
        Response::Unreachable(error) => {
            let Some(cached) = cached else { return Err(error) };
            let date = &cached.stamp.fetched;
            notices.push(format!("{error:#}; answering from the cached copy of {date}"));
            cached
        }
    };

    let index = cache.open_or(&export.stamp.digest, || {
        let mut collection = parse(&export.body, &url)?;
        collection.config.base_url = base;
        cache.index(&collection, 0)
    })?;
    // Only an export that gave an index replaces the last good one.
    if is_fresh && let Some(folder) = cache.folder() {
        // A cache that cannot be written only costs a download.
        let _ = export.write(folder);
    }
    Ok(index)
}

/// Links and messages name where the site was found, but never repeat a password.
pub(crate) fn without_login(site: &str) -> String {
    let Some(mut public) = web_address(site) else { return site.into() };
    // These fail only for an address with no host, which an http(s) one always has.
    let _ = public.set_username("");
    let _ = public.set_password(None);
    public.into()
}

fn parse(body: &[u8], source: &str) -> Result<Collection> {
    let mut body = Cow::Borrowed(body);
    if is_packed(&body) {
        let unpacked = read_limited(zstd::Decoder::new(&*body)?);
        body = unpacked.with_context(|| format!("cannot unpack the data from {source}"))?.into();
    }
    ensure!(
        !body.trim_ascii_start().starts_with(b"<"),
        "{source} sent an HTML page instead of JSON; check the address, and whether a login or proxy is in the way"
    );
    let mut export: Value = match serde_json::from_slice(&body) {
        Ok(export) => export,
        Err(error) if error.is_eof() => bail!("the data from {source} was cut off"),
        Err(error) => bail!("the data from {source} is not JSON: {error}"),
    };
    if let Some(format) = export.get("format").and_then(Value::as_u64)
        && format > u64::from(FORMAT)
    {
        bail!(
            "{source} is in format {format}, newer than this faultbook reads ({FORMAT}); upgrade faultbook"
        );
    }
    remove_control_codes(&mut export);
    serde_json::from_value(export)
        .with_context(|| format!("the data from {source} is not a faultbook export"))
}

fn remove_control_codes(value: &mut Value) {
    match value {
        Value::String(text) => *text = printable(text),
        Value::Array(items) => items.iter_mut().for_each(remove_control_codes),
        Value::Object(fields) => fields.values_mut().for_each(remove_control_codes),
        _ => {}
    }
}

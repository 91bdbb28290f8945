//! Downloads a site's export, unless the copy that was kept from the last time is still current.

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use ureq::http::HeaderMap;
use url::Url;

use super::connection;
use crate::record::Date;
use crate::save::replace_file;
use crate::site::{EXPORT_PATH, PACKED_EXPORT_PATH};
use crate::text::digest;

const STORED_FILE: &str = "export";
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
/// A site whose plain export is smaller is not asked again for a packed one.
const SMALL_EXPORT_BYTES: usize = 4 << 20;
const MAX_EXPORT_BYTES: u64 = 256 << 20;

/// What is known of the cached export. It is stored as the first line of the same file.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Stamp {
    etag: Option<String>,
    last_modified: Option<String>,
    pub(super) fetched: Date,
    pub(super) digest: String,
}

pub(super) struct Export {
    pub(super) stamp: Stamp,
    pub(super) body: Vec<u8>,
}

pub(super) enum Response {
    Changed(Export),
    Unchanged,
    /// No usable answer arrived, so an earlier copy may stand in.
    Unreachable(anyhow::Error),
}

impl Export {
    pub(super) fn read(folder: &Path) -> Option<Self> {
        let mut header = fs::read(folder.join(STORED_FILE)).ok()?;
        let body = header.split_off(header.iter().position(|&b| b == b'\n')? + 1);
        let stamp: Stamp = serde_json::from_slice(&header).ok()?;
        (stamp.digest == digest([&body])).then_some(Self { stamp, body })
    }

    pub(super) fn write(&self, folder: &Path) -> std::io::Result<()> {
        let stamp = serde_json::to_vec(&self.stamp)?;
        replace_file(folder, STORED_FILE, &[&stamp[..], b"\n", &self.body].concat())
    }
}

/// A large site also publishes its export packed, since many hosts compress nothing.
pub(super) fn fetch_smallest(site: &Url, base: &str, cached: Option<&Export>) -> Result<Response> {
    let packed = cached.filter(|export| is_packed(&export.body));
    let plain = cached.filter(|export| !is_packed(&export.body));
    if plain.is_none_or(|export| export.body.len() > SMALL_EXPORT_BYTES) {
        let url = format!("{base}{PACKED_EXPORT_PATH}");
        match fetch(site, &url, packed.map(|export| &export.stamp)) {
            Ok(Response::Changed(export)) if is_packed(&export.body) => {
                return Ok(Response::Changed(export));
            }
            Ok(Response::Unchanged) if packed.is_some() => return Ok(Response::Unchanged),
            Ok(silence @ Response::Unreachable(_)) => return Ok(silence),
            // Hosts say in many ways that a file is missing, some with a page and 200.
            _ => {}
        }
    }
    fetch(site, &format!("{base}{EXPORT_PATH}"), plain.map(|export| &export.stamp))
}

pub(super) fn is_packed(body: &[u8]) -> bool {
    body.starts_with(&ZSTD_MAGIC)
}

/// Without a stated length, only the content shows that the connection closed early.
fn is_cut_off(body: &[u8]) -> bool {
    if is_packed(body) {
        return zstd::zstd_safe::find_frame_compressed_size(body).is_err();
    }
    serde_json::from_slice::<IgnoredAny>(body).is_err_and(|error| error.is_eof())
}

/// `site` is the address as it was given, and `url` that of the export, without a login.
fn fetch(site: &Url, url: &str, known: Option<&Stamp>) -> Result<Response> {
    let mut request = connection::get(site, url)?;
    if let Some(stamp) = known {
        if let Some(etag) = &stamp.etag {
            request = request.header("If-None-Match", etag);
        }
        if let Some(date) = &stamp.last_modified {
            request = request.header("If-Modified-Since", date);
        }
    }
    let response = match request.call() {
        Ok(response) => response,
        Err(error) => {
            let mut message = format!("cannot reach {url}: {error}");
            if message.contains("UnknownIssuer") {
                message += "; set SSL_CERT_FILE to the certificate of your own authority";
            }
            return Ok(Response::Unreachable(anyhow!(message)));
        }
    };
    match response.status().as_u16() {
        200 => {}
        304 => return Ok(Response::Unchanged),
        404 | 410 => bail!(
            "{url} was not found ({}); give --site the root of a faultbook site, without /en/ or /zh/",
            response.status()
        ),
        429 | 500.. => {
            return Ok(Response::Unreachable(anyhow!("{url} answered {}", response.status())));
        }
        _ => bail!("{url} answered {}", response.status()),
    }
    let etag = header(response.headers(), "etag");
    let last_modified = header(response.headers(), "last-modified");
    ensure_fits(response.body().content_length().unwrap_or(0))?;
    Ok(match read_limited(response.into_body().into_reader()) {
        Ok(body) if is_cut_off(&body) => {
            Response::Unreachable(anyhow!("the download of {url} was cut off"))
        }
        Ok(body) => Response::Changed(Export {
            stamp: Stamp { etag, last_modified, fetched: Date::today(), digest: digest([&body]) },
            body,
        }),
        Err(error) if error.is::<std::io::Error>() => {
            Response::Unreachable(error.context(format!("the download of {url} was cut off")))
        }
        Err(error) => return Err(error),
    })
}

fn header(headers: &HeaderMap, name: &str) -> Option<String> {
    Some(headers.get(name)?.to_str().ok()?.into())
}

pub(super) fn read_limited(input: impl Read) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    input.take(MAX_EXPORT_BYTES + 1).read_to_end(&mut body)?;
    ensure_fits(body.len() as u64)?;
    Ok(body)
}

fn ensure_fits(length: u64) -> Result<()> {
    ensure!(
        length <= MAX_EXPORT_BYTES,
        "the site's data is larger than the limit of {} MiB",
        MAX_EXPORT_BYTES >> 20
    );
    Ok(())
}

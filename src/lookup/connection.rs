//! A request that reaches a site as curl's would: same certificates, proxy and login.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use hyper_util::client::proxy::matcher::Matcher;
use percent_encoding::percent_decode_str;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Proxy, RequestBuilder};
use url::Url;

const DEFAULT_TIMEOUT_SECONDS: u64 = 15;
/// The whole download may take this many time-outs.
const TIMEOUTS_IN_ALL: u32 = 8;

/// A request for `url`, with the login that `site` holds, if any.
pub(super) fn get(site: &Url, url: &str) -> Result<RequestBuilder<WithoutBody>> {
    let seconds = variable("FAULTBOOK_TIMEOUT").and_then(|text| text.parse::<u16>().ok());
    let timeout = Duration::from_secs(seconds.map_or(DEFAULT_TIMEOUT_SECONDS, u64::from));
    let agent = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(trusted_roots()?).build())
        .proxy(proxy(site)?)
        .http_status_as_error(false)
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_recv_response(Some(timeout))
        .timeout_global(Some(timeout * TIMEOUTS_IN_ALL))
        .user_agent(concat!("faultbook/", env!("CARGO_PKG_VERSION")));
    let request = agent.build().new_agent().get(url);
    if site.username().is_empty() && site.password().is_none() {
        return Ok(request);
    }
    let login = format!("{}:{}", site.username(), site.password().unwrap_or_default());
    let login = BASE64_STANDARD.encode(percent_decode_str(&login).collect::<Vec<_>>());
    Ok(request.header("Authorization", format!("Basic {login}")))
}

/// Those of `SSL_CERT_FILE` and `SSL_CERT_DIR`, or else the system's.
fn trusted_roots() -> Result<RootCerts> {
    let found = rustls_native_certs::load_native_certs();
    if !found.certs.is_empty() {
        let owned = found.certs.iter().map(|der| Certificate::from_der(der).to_owned());
        return Ok(owned.collect::<Vec<_>>().into());
    }
    // A small container image has no certificates, so the bundled ones serve.
    let Some(file) = variable("SSL_CERT_FILE") else { return Ok(RootCerts::WebPki) };
    match found.errors.first() {
        Some(error) => bail!("cannot use SSL_CERT_FILE: {error}"),
        None => bail!("SSL_CERT_FILE names {file}, which holds no PEM certificate"),
    }
}

/// ureq's own choice ignores the scheme, and ranges in `NO_PROXY`.
fn proxy(site: &Url) -> Result<Option<Proxy>> {
    let by_scheme = proxy_variable(&format!("{}_proxy", site.scheme()));
    let Some(address) = by_scheme.or_else(|| proxy_variable("all_proxy")) else { return Ok(None) };
    let exceptions = proxy_variable("no_proxy").unwrap_or_default();
    let matcher = Matcher::builder().all(address.clone()).no(exceptions).build();
    if matcher.intercept(&site.as_str().parse()?).is_none() {
        return Ok(None);
    }
    Ok(Some(Proxy::new(&address).context("the proxy's address is invalid")?))
}

/// The lower-case name wins.
fn proxy_variable(name: &str) -> Option<String> {
    variable(name).or_else(|| variable(&name.to_uppercase()))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

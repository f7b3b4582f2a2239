//! Decides what a request gets, and whether it may have anything.

use crate::store::parse_size;
use glam::UVec2;

const LONGEST_SIDE: u32 = 1920;

pub enum Route {
    Text(&'static str, &'static str),
    Frame(UVec2),
}

pub fn route(head: &[u8], port: u16) -> Result<Route, &'static str> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(head).map_err(|_| "400 Bad Request")?;
    let all_are = |name: &str, is_allowed: &dyn Fn(&str) -> bool| {
        let mut named =
            request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        named.all(|header| is_allowed(&String::from_utf8_lossy(header.value).to_lowercase()))
    };
    // A site that points its own name at this machine still sends that name as the host.
    let is_us =
        |host: &str| ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{port}"));
    let path = request.path.unwrap_or_default().split('?').next().unwrap_or_default();
    let is_trusted = !all_are("host", &|_| false)
        && all_are("host", &is_us)
        && all_are("origin", &|origin| origin.strip_prefix("http://").is_some_and(is_us))
        && (path == "/"
            || all_are("sec-fetch-site", &|site| matches!(site, "same-origin" | "none")));
    match path {
        _ if !is_trusted => Err("403 Forbidden"),
        _ if request.method != Some("GET") => Err("405 Method Not Allowed"),
        "/" => Ok(Route::Text("text/html", include_str!("page.html"))),
        "/page.js" => Ok(Route::Text("text/javascript", include_str!("page.js"))),
        _ => {
            let size = path.strip_prefix("/frame/").and_then(|size| parse_size(size).ok());
            size.filter(|size| size.max_element() <= LONGEST_SIDE)
                .map(Route::Frame)
                .ok_or("404 Not Found")
        }
    }
}

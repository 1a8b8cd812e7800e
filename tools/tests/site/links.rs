//! The site, as it is built without WebAssembly.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use binade_spec::Spec;
use serde_json::Value;

/// The value of each attribute called `name`.
fn attributes<'a>(html: &'a str, name: &str) -> Vec<&'a str> {
    let tags = html.split('<').filter_map(|rest| Some(rest.split_once('>')?.0));
    let opening = format!(" {name}=\"");
    tags.filter_map(|tag| tag.split_once(&opening)?.1.split('"').next()).collect()
}

struct Site {
    root: PathBuf,
    pages: HashMap<PathBuf, String>,
}

impl Site {
    fn read(root: &Path) -> Result<Site> {
        let (root, mut pages) = (root.canonicalize()?, HashMap::new());
        for entry in walkdir::WalkDir::new(&root) {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "html") {
                pages.insert(path.clone(), fs::read_to_string(path)?);
            }
        }
        Ok(Site { root, pages })
    }

    fn listed_urls(&self, name: &str) -> Result<Vec<String>> {
        let entries: Vec<Value> = serde_json::from_slice(&fs::read(self.root.join(name))?)?;
        Ok(entries.iter().map(|entry| entry["url"].as_str().unwrap().to_owned()).collect())
    }
}

#[test]
fn without_webassembly_the_site_is_whole_and_no_link_is_dead() -> Result<()> {
    let folder = tempfile::tempdir()?;
    binade_tools::book::build(folder.path(), None)?;
    let site = Site::read(folder.path())?;

    let mut anchors = HashSet::new();
    let mut links = Vec::new();
    for (path, html) in &site.pages {
        for id in attributes(html, "id") {
            assert!(anchors.insert((path.clone(), id)), "{}: {id} stands twice", path.display());
        }
        // A reader may follow a link to another site, but a page fetches nothing from one.
        let is_outward =
            |url: &&str| url.contains("://") && html.contains(&format!("<a href=\"{url}"));
        let hrefs = attributes(html, "href").into_iter().filter(|url| !is_outward(url));
        links.extend(hrefs.chain(attributes(html, "src")).map(|url| (path.clone(), url)));
    }
    let (clauses, searched) = (site.listed_urls("clauses.json")?, site.listed_urls("search.json")?);
    assert!(clauses.len() == Spec::embedded().clauses().count() && searched.len() > clauses.len());
    assert!(links.len() > 10 * clauses.len());
    let front = site.root.join("index.html");
    links.extend(clauses.iter().chain(&searched).map(|url| (front.clone(), url.as_str())));

    links.retain(|(page, url)| {
        let (path, anchor) = url.split_once('#').unwrap_or((url, ""));
        let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
        let Ok(target) = target.canonicalize() else { return true };
        let is_setting = [("inspector.html", "format="), ("playground.html", "enter=")]
            .iter()
            .any(|(tool, key)| target.ends_with(tool) && anchor.starts_with(key));
        !target.starts_with(&site.root)
            || !(anchor.is_empty() || is_setting || anchors.contains(&(target, anchor)))
    });
    assert_eq!(links, [], "these links are dead");

    let advice = "rustup target add wasm32-unknown-unknown";
    assert!(site.pages[&site.root.join("playground.html")].contains(advice));
    assert!(site.pages.values().all(|html| !html.contains("id=\"can-run\"")));
    Ok(())
}

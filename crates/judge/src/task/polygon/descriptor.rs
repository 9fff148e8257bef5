//! `problem.xml`, and the files that it names.

use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use knight_gen::support::terminal::shown;
use roxmltree::Node;

use crate::build::{MadeFor, Reach, SourceTree, is_header};
use crate::task::links;

pub type Element<'a> = Node<'a, 'a>;

/// The elements at `path` below `element`, such as `assets/solutions/solution`.
pub fn all<'a>(element: Element<'a>, path: &str) -> Vec<Element<'a>> {
    path.split('/').fold(vec![element], |parents, name| {
        parents.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

pub fn first<'a>(element: Element<'a>, path: &str) -> Option<Element<'a>> {
    all(element, path).first().copied()
}

pub fn text<'a>(element: Element<'a>, path: &str) -> Option<&'a str> {
    first(element, path)?.text().map(str::trim)
}

/// The value of an attribute, unless it is empty.
pub fn attribute<'a>(element: Element<'a>, name: &str) -> Option<&'a str> {
    element.attribute(name).filter(|value| !value.is_empty())
}

pub fn number<T: FromStr>(name: &str, text: Option<&str>) -> Result<Option<T>> {
    let parse =
        |text: &str| text.parse().ok().with_context(|| format!("{name} is {text:?}, not a number"));
    text.map(parse).transpose()
}

pub struct Package<'a> {
    pub root: &'a Path,
    pub problem: Element<'a>,
}

impl Package<'_> {
    /// The file that the descriptor calls `name`, which need not exist.
    fn place(&self, name: &str) -> Result<PathBuf> {
        let name = PathBuf::from(name.replace('\\', "/"));
        let is_inside =
            name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        ensure!(is_inside, "{} leads outside the package", shown(&name));
        Ok(self.root.join(name))
    }

    /// The file for test `number` by the pattern in the element `name` of `testset`, such as `tests/%02d`.
    pub fn test_file(&self, testset: Element, name: &str, number: usize) -> Result<PathBuf> {
        let pattern = text(testset, name).with_context(|| format!("a testset has no {name}"))?;
        let parts = pattern
            .split_once('%')
            .and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
        let Some((before, (width, after))) = parts else {
            bail!("{name} is {pattern:?}, which has no %d")
        };
        let width = width.parse::<u8>().map_or(0, usize::from);
        let file = self.place(&format!("{before}{number:0width$}{after}"))?;
        links::check_inside(&file, self.root)?;
        Ok(file)
    }

    /// The source or header that `element` names, and how far away it lies: no further than `furthest`.
    pub fn code(&self, element: Element, furthest: Reach) -> Result<(PathBuf, Reach)> {
        let file = self.place(element.attribute("path").context("a file has no path")?)?;
        if !links::leaves(&file, self.root) {
            return Ok((file, Reach::Package));
        }
        match &links::follow(&file, self.root)[..] {
            [only] if only.0 == file && only.1 <= furthest => Ok(only.clone()),
            _ => Err(links::refusal(&file)),
        }
    }

    /// The program in the `source` of `element`, with the resources that its language can include.
    pub fn program(&self, element: Element) -> Result<SourceTree> {
        self.program_within(Reach::Beyond, element)
    }

    /// What a solution or a generator prints is shown, so it gets no file from beyond the contest.
    pub fn printing_program(&self, element: Element) -> Result<SourceTree> {
        self.program_within(Reach::Contest, element)
    }

    fn program_within(&self, furthest: Reach, element: Element) -> Result<SourceTree> {
        let source = first(element, "source")
            .with_context(|| format!("a {} has no source", element.tag_name().name()))?;
        let (file, mut reach) = self.code(source, furthest)?;
        let kind = source.attribute("type").unwrap_or_default();
        let mut resources = Vec::new();
        for resource in all(self.problem, "files/resources/file") {
            let name = Path::new(resource.attribute("path").unwrap_or_default());
            let is_for_it = match file.extension().and_then(|own| own.to_str()).unwrap_or_default()
            {
                "py" => name.extension() == file.extension(),
                "pas" | "dpr" => name.extension() == Some("pas".as_ref()),
                other => other.starts_with('c') && is_header(name),
            };
            if is_for_it && !is_for_solutions(resource) {
                let (resource, its_reach) = self.code(resource, Reach::Beyond)?;
                if resource.is_file() && its_reach <= furthest {
                    resources.push(resource);
                    reach = reach.max(its_reach);
                }
            }
        }
        let mut tree = SourceTree::file(&file).beside(&resources);
        tree.reach = reach;
        tree.made_for = if kind.contains("pypy") { MadeFor::Contest } else { MadeFor::Windows };
        let is_python_2 = ["python.2", "python.pypy2"].iter().any(|old| kind.starts_with(old));
        tree.stated_language = is_python_2.then(|| "python2".to_owned());
        Ok(tree)
    }
}

/// Whether a resource is built into every solution, as a grader is.
pub fn is_for_solutions(resource: Element) -> bool {
    all(resource, "assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution"))
}

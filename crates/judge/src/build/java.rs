//! The classes of Java sources that matter for building and running them.

use std::borrow::Cow;

use tree_sitter::{Node, Parser};

const CLASS_KINDS: [&str; 4] =
    ["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"];
/// For nesting and for inheritance, which a broken source may make endless.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MainMethod {
    /// Without `public`, `static` or the arguments, as Java 25 allows.
    Relaxed,
    Classic,
}

struct JavaClass {
    name: String,
    /// As `java` takes it, such as `package.Outer$Inner`.
    full_name: String,
    is_nested: bool,
    is_public: bool,
    extends: Option<String>,
    entry: Option<MainMethod>,
}

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

fn child_of_kind<'a>(node: Node<'a>, kinds: &[&str]) -> Option<Node<'a>> {
    children(node).into_iter().find(|child| kinds.contains(&child.kind()))
}

fn has_modifier(node: Node, modifier: &str) -> bool {
    child_of_kind(node, &["modifiers"]).and_then(|all| child_of_kind(all, &[modifier])).is_some()
}

struct ParsedFile<'a> {
    source: &'a str,
    classes: Vec<JavaClass>,
}

impl ParsedFile<'_> {
    fn text(&self, node: Node) -> String {
        self.source.get(node.byte_range()).unwrap_or_default().split_whitespace().collect()
    }

    fn field(&self, node: Node, name: &str) -> Option<String> {
        Some(self.text(node.child_by_field_name(name)?))
    }

    fn entry(&self, method: Node, in_interface: bool) -> Option<MainMethod> {
        let is_main = method.kind() == "method_declaration"
            && self.field(method, "name")? == "main"
            && self.field(method, "type")? == "void"
            && !has_modifier(method, "private");
        let mut parameters = children(method.child_by_field_name("parameters")?);
        parameters.retain(|node| node.kind().ends_with("_parameter"));
        let takes_strings = |parameter: Node| {
            let text = self.text(parameter);
            text.contains("String") && text.matches("[]").count() + text.matches("...").count() == 1
        };
        let is_classic =
            has_modifier(method, "static") && (in_interface || has_modifier(method, "public"));
        match parameters[..] {
            _ if !is_main => None,
            [only] if takes_strings(only) && is_classic => Some(MainMethod::Classic),
            [only] if takes_strings(only) => Some(MainMethod::Relaxed),
            [] => Some(MainMethod::Relaxed),
            _ => None,
        }
    }

    fn add_classes(&mut self, members: Vec<Node>, prefix: &str, depth: usize) {
        for node in members.into_iter().filter(|node| CLASS_KINDS.contains(&node.kind())) {
            let (Some(name), Some(body)) =
                (self.field(node, "name"), node.child_by_field_name("body"))
            else {
                continue;
            };
            let members =
                children(child_of_kind(body, &["enum_body_declarations"]).unwrap_or(body));
            let in_interface = node.kind() == "interface_declaration";
            let parent = node.child_by_field_name("superclass").and_then(|it| it.named_child(0));
            let full_name = format!("{prefix}{name}");
            self.classes.push(JavaClass {
                name,
                full_name: full_name.clone(),
                is_nested: depth > 0,
                is_public: has_modifier(node, "public"),
                extends: parent.map(|parent| simple_name(&self.text(parent)).to_owned()),
                entry: members.iter().filter_map(|&member| self.entry(member, in_interface)).max(),
            });
            if depth < MAX_DEPTH {
                self.add_classes(members, &format!("{full_name}$"), depth + 1);
            }
        }
    }
}

/// `Base` for `outer.Base<T>`.
fn simple_name(written: &str) -> &str {
    let plain = written.split('<').next().unwrap_or(written);
    plain.rsplit('.').next().unwrap_or(plain)
}

/// None for a file with methods outside any class: Java 25 makes that one class, named after it.
fn classes(source: &str) -> Vec<JavaClass> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_java::LANGUAGE.into()).expect("the grammar suits the parser");
    let Some(tree) = parser.parse(source, None) else { return Vec::new() };
    let root = tree.root_node();
    let mut file = ParsedFile { source, classes: Vec::new() };
    let package = child_of_kind(root, &["package_declaration"])
        .and_then(|line| child_of_kind(line, &["identifier", "scoped_identifier"]));
    let prefix = package.map_or(String::new(), |name| file.text(name) + ".");
    if root.has_error() || child_of_kind(root, &["method_declaration"]).is_none() {
        file.add_classes(children(root), &prefix, 0);
    }
    file.classes
}

/// The public top-level class, after which the file must be named.
pub fn public_class(source: &str) -> Option<String> {
    let public = classes(source).into_iter().find(|class| class.is_public && !class.is_nested);
    public.map(|class| class.name)
}

/// The full name of the class to start. Where several could be, the public class of a lone file
/// comes first, then `Main`, then the one that the user's file is named after.
pub fn main_class(sources: &[Cow<str>], own_name: &str) -> Option<String> {
    let all: Vec<JavaClass> = sources.iter().flat_map(|source| classes(source)).collect();
    let parent =
        |class: &JavaClass| all.iter().find(|other| class.extends.as_ref() == Some(&other.name));
    let rank = |class: &JavaClass| {
        let ancestors = std::iter::successors(parent(class), |class| parent(class)).take(MAX_DEPTH);
        let entry = ancestors.filter_map(|class| class.entry).chain(class.entry).max()?;
        let is_the_public = class.is_public && !class.is_nested && sources.len() == 1;
        Some((entry, is_the_public, class.name == "Main", class.name == own_name, !class.is_nested))
    };
    let ranked = all.iter().rev().filter_map(|class| Some((rank(class)?, class)));
    ranked.max_by_key(|(rank, _)| *rank).map(|(_, class)| class.full_name.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_point_is_the_one_that_a_user_would_start() {
        let cases = [
            ("// public class No\nclass A { char c = '{'; MAIN }", None, Some("A")),
            ("class Test { MAIN } class Main { MAIN }", None, Some("Main")),
            ("class Test { MAIN } class Mine { MAIN }", None, Some("Mine")),
            ("class Test { MAIN } class A { static class Main { MAIN } }", None, Some("A$Main")),
            ("class First { MAIN } class Second { MAIN }", None, Some("First")),
            (
                "package 华为 . od; class Main { MAIN } public final class 跳马<T> { MAIN }",
                Some("跳马"),
                Some("华为.od.跳马"),
            ),
            (
                "public class A { String s = \"\\\"} class X {\"; public static class B { MAIN } }",
                Some("A"),
                Some("A$B"),
            ),
            (
                "class A { Object record = A.class; void main(int x, int y) {} } enum B { ; MAIN }",
                None,
                Some("B"),
            ),
            (
                "@SuppressWarnings({\"all\"}) public @Deprecated class A { static public void main(final java.lang.String... a) {} }",
                Some("A"),
                Some("A"),
            ),
            ("class Base<T> { MAIN } public class A extends Base<String> {}", Some("A"), Some("A")),
            (
                "public class A { void main(String[] a) {} } interface B { static void main(String a[]) {} }",
                Some("A"),
                Some("B"),
            ),
            ("class A { void main() {} }", None, Some("A")),
            ("class Helper { MAIN } void main() {}", None, None),
            ("class A extends A { static void main(String one) {} }", None, None),
        ];
        for (source, public, main) in cases {
            let source = source.replace("MAIN", "public static void main(String[] a) {}");
            assert_eq!(public_class(&source).as_deref(), public, "{source}");
            assert_eq!(main_class(&[source.as_str().into()], "Mine").as_deref(), main, "{source}");
        }
    }
}

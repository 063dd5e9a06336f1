//! Which files of a crate import which.
//!
//! A file imports another if it names something that the other defines. A name that is only passed
//! on, as `lib.rs` and `mod.rs` do with `pub use`, is followed to where it is defined.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::sandbox::project;

/// Names that were joined by `::`.
type Names = Vec<String>;

/// The files of a crate, each under the names of its module.
type Modules = BTreeMap<Names, Module>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// Every path that the file's code names, apart from those that it only passes on.
    paths: Vec<Names>,
    /// What each name stands for that a `use` brings in.
    aliases: BTreeMap<String, Names>,
    /// The modules of which it passes on everything, with `*`.
    globs: Vec<Names>,
    /// The words of its code, among which are the names that it defines.
    words: BTreeSet<String>,
    /// The modules in files of their own that it declares.
    children: Vec<String>,
}

/// The imports of a crate that lie on a circle, each as a line of a message.
pub(super) fn circles(root: &Path) -> Vec<String> {
    let mut modules = Modules::new();
    load(root, Names::new(), &mut modules);
    let mut imports = BTreeMap::<(&Names, &Names), BTreeSet<&str>>::new();
    for (name, module) in &modules {
        for path in &module.paths {
            if let Some((owner, Some(item))) = resolve(&modules, name, path)
                && owner != name
            {
                imports.entry((name, owner)).or_default().insert(item);
            }
        }
    }
    let leads_back = |(from, to): (&Names, &Names)| {
        let (mut open, mut reached) = (vec![to], BTreeSet::new());
        while let Some(next) = open.pop() {
            let onward = imports.keys().filter(|import| import.0 == next).map(|import| import.1);
            open.extend(onward.filter(|&module| reached.insert(module)));
        }
        reached.contains(from)
    };
    let file = |name: &Names| {
        let file = &modules[name].file;
        file.strip_prefix(project("")).unwrap_or(file).display()
    };
    (imports.iter().filter(|(import, _)| leads_back(**import)))
        .map(|((from, to), items)| format!("{} -> {}: {items:?}", file(from), file(to)))
        .collect()
}

/// The module to which a path leads from within another, and the item of it that the path names.
fn resolve<'a>(
    modules: &'a Modules,
    from: &[String],
    path: &'a [String],
) -> Option<(&'a Names, Option<&'a str>)> {
    let (name, module) = modules.get_key_value(from)?;
    let Some((first, rest)) = path.split_first() else { return Some((name, None)) };
    match first.as_str() {
        "crate" => resolve(modules, &[], rest),
        "super" => resolve(modules, from.split_last()?.1, rest),
        "*" => Some((name, Some("*"))),
        // A function may have the name of the module that it is passed on from.
        _ if module.children.contains(first)
            && !(rest.is_empty() && module.aliases.get(first).is_some_and(|it| it.len() > 1)) =>
        {
            resolve(modules, &[from, &path[..1]].concat(), rest)
        }
        _ => match module.aliases.get(first) {
            Some(original) if !module.is_in_crate(original) => None,
            Some(original) => match resolve(modules, from, original)? {
                (inner, None) => resolve(modules, inner, rest),
                item => Some(item),
            },
            None if module.words.contains(first) => Some((name, Some(first))),
            None => (module.globs.iter().filter(|glob| module.is_in_crate(glob)))
                .find_map(|glob| resolve(modules, resolve(modules, from, glob)?.0, path)),
        },
    }
}

fn load(file: &Path, name: Names, modules: &mut Modules) {
    let mut module = Module { file: file.into(), ..Module::default() };
    module.scan(fs_err::read_to_string(file).unwrap().parse().unwrap());
    let is_folder = name.is_empty() || file.ends_with("mod.rs");
    let folder = if is_folder { file.with_file_name("") } else { file.with_extension("") };
    for child in &module.children {
        let files = [format!("{child}.rs"), format!("{child}/mod.rs")].map(|it| folder.join(it));
        let file = files.iter().find(|file| file.exists()).unwrap();
        load(file, [&name[..], std::slice::from_ref(child)].concat(), modules);
    }
    modules.insert(name, module);
}

impl Module {
    fn is_in_crate(&self, path: &Names) -> bool {
        ["crate", "super"].contains(&&*path[0]) || self.children.contains(&path[0])
    }

    fn scan(&mut self, code: TokenStream) {
        let tokens: Vec<_> = code.into_iter().collect();
        let mut rest = &tokens[..];
        let mut is_public = false;
        while let [first, after @ ..] = rest {
            let follows_pub = std::mem::take(&mut is_public);
            rest = match (first, after) {
                // Tests may use anything.
                (_, [attribute, ..]) if is(first, "#") && is(attribute, "[cfg (test)]") => {
                    let is_end = |token: &_| is(token, ";") || braced(token).is_some();
                    &after[after.iter().position(is_end).unwrap() + 1..]
                }
                (_, [next, ..]) if is(first, "pub") => {
                    is_public = true;
                    &after[usize::from(matches!(next, TokenTree::Group(_)))..]
                }
                (_, [child, end, after @ ..]) if is(first, "mod") && is(end, ";") => {
                    self.children.push(child.to_string());
                    after
                }
                (_, [TokenTree::Ident(_), ..]) if is(first, "use") => {
                    let end = after.iter().position(|token| is(token, ";")).unwrap();
                    self.scan_use(Names::new(), &after[..end], follows_pub);
                    &after[end..]
                }
                // A field or method is not an import, whatever it is called.
                (_, [TokenTree::Ident(_), after @ ..]) if is(first, ".") => after,
                (TokenTree::Ident(word), _) => {
                    self.words.insert(word.to_string());
                    let (path, after) = leading_path(rest);
                    self.paths.push(path);
                    after
                }
                (TokenTree::Group(group), _) => {
                    self.scan(group.stream());
                    after
                }
                _ => after,
            };
        }
    }

    fn scan_use(&mut self, mut path: Names, tree: &[TokenTree], is_public: bool) {
        let (names, rest) = leading_path(tree);
        path.extend(names.into_iter().filter(|name| name != "self"));
        if let Some(branches) = rest.last().and_then(braced) {
            let branches = branches.split(|token| is(token, ",")).filter(|it| !it.is_empty());
            return branches.for_each(|branch| self.scan_use(path.clone(), branch, is_public));
        }
        let is_glob = rest.last().is_some_and(|token| is(token, "*"));
        if !is_public {
            self.paths.push(path.iter().cloned().chain(is_glob.then(|| "*".into())).collect());
        }
        match rest.last() {
            _ if is_glob => self.globs.extend(is_public.then_some(path)),
            Some(renamed) => drop(self.aliases.insert(renamed.to_string(), path)),
            None => drop(self.aliases.insert(path.last().unwrap().clone(), path)),
        }
    }
}

/// The path with which some tokens begin, and what follows it.
fn leading_path(mut tokens: &[TokenTree]) -> (Names, &[TokenTree]) {
    let mut path = Names::new();
    while let [TokenTree::Ident(name), after @ ..] = tokens {
        path.push(name.to_string());
        match after {
            [a, b, after @ ..] if is(a, ":") && is(b, ":") => tokens = after,
            _ => return (path, after),
        }
    }
    (path, tokens)
}

fn braced(token: &TokenTree) -> Option<Vec<TokenTree>> {
    let TokenTree::Group(group) = token else { return None };
    (group.delimiter() == Delimiter::Brace).then(|| group.stream().into_iter().collect())
}

fn is(token: &TokenTree, text: &str) -> bool {
    token.to_string() == text
}

//! `cargo xtask new-domain`: a small working domain under `domains/`, ready to be changed.

use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Each file of the new crate. `NAME` stands for the domain's name, in paths and in texts.
const TEMPLATES: [(&str, &str); 4] = [
    ("Cargo.toml", include_str!("Cargo.toml.in")),
    ("NAME.bdl", include_str!("spec.bdl.in")),
    ("domain.pddl", include_str!("domain.pddl.in")),
    ("src/lib.rs", include_str!("lib.rs.in")),
];

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The domain's name, such as `data-network`.
    name: String,
}

impl Flags {
    pub(crate) fn run(self) -> Result<()> {
        let Self { name } = self;
        create(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), &name)?;
        println!(
            "Created domains/{name}, which works as it is. Put your domain in its three files, and \
             try it:\n    cargo run -- check {name}\n    cargo test -p bdl-domains"
        );
        Ok(())
    }
}

fn create(workspace: &Path, name: &str) -> Result<()> {
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    ensure!(
        name.starts_with(char::is_alphabetic) && name.split('-').all(is_word),
        "a domain's name begins with a letter and has only a-z, 0-9 and single hyphens"
    );
    let folder = workspace.join("domains").join(name);
    ensure!(!folder.exists(), "domains/{name} exists already");

    let version = env!("CARGO_PKG_VERSION");
    let dependency = format!(
        r#"bdl-domain-{name} = {{ path = "../../domains/{name}", version = "{version}" }}"#
    );
    let entry = format!("    &bdl_domain_{}::GENERATOR,", name.replace('-', "_"));
    let manifest = workspace.join("crates/domains/Cargo.toml");
    let list = workspace.join("crates/domains/src/lib.rs");
    let new_manifest = with_line(&manifest, "bdl-domain-", &dependency)?;
    let new_list = with_line(&list, "    &bdl_domain_", &entry)?;

    fs_err::create_dir_all(folder.join("src"))?;
    for (file, text) in TEMPLATES {
        fs_err::write(folder.join(file.replace("NAME", name)), text.replace("NAME", name))?;
    }
    // A package holds only what is in its own folder.
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs_err::os::unix::fs::symlink(Path::new("../..").join(licence), folder.join(licence))?;
    }
    fs_err::write(manifest, new_manifest)?;
    fs_err::write(list, new_list)?;
    Ok(())
}

/// A file's text with one more line, sorted by name among those that begin with `prefix`.
fn with_line(file: &Path, prefix: &str, new: &str) -> Result<String> {
    let name =
        |line: &str| Some(line.strip_prefix(prefix)?.split([' ', ':']).next()?.replace('_', "-"));
    let text = fs_err::read_to_string(file)?;
    let mut lines: Vec<_> = text.lines().filter(|line| name(line) != name(new)).collect();
    let first = lines.iter().position(|line| name(line).is_some());
    let first = first.with_context(|| format!("{} lists no domains", file.display()))?;
    let earlier = lines[first..]
        .iter()
        .map_while(|line| name(line))
        .filter(|it| Some(it) < name(new).as_ref());
    lines.insert(first + earlier.count(), new);
    Ok(lines.join("\n") + "\n")
}

#[cfg(test)]
mod tests {
    use bdl::{source::Source, spec::Spec};

    use super::*;

    #[test]
    fn a_new_domain_is_written_and_registered_in_order() {
        let workspace = tempfile::tempdir().unwrap();
        let path = |name: &str| workspace.path().join(name);
        let read = |name| fs_err::read_to_string(path(name)).unwrap();
        fs_err::create_dir_all(path("crates/domains/src")).unwrap();
        let (manifest, list) = ("crates/domains/Cargo.toml", "crates/domains/src/lib.rs");
        fs_err::write(path(manifest), "[d]\nbdl-domain-grid = 1\nbdl-generate = 2\n").unwrap();
        fs_err::write(path(list), "[\n    &bdl_domain_grid::GENERATOR,\n]\n").unwrap();

        for name in ["grid-2", "ant"] {
            create(workspace.path(), name).unwrap();
        }
        for name in ["ant", "", "Ant", "2ant", "a--b", "a_b", "../ant"] {
            assert!(create(workspace.path(), name).is_err(), "{name}");
        }

        let names =
            ["ant", "grid", "grid_2"].map(|it| format!("    &bdl_domain_{it}::GENERATOR,\n"));
        assert_eq!(read(list), format!("[\n{}]\n", names.concat()));
        assert!(
            read(manifest).contains("= 1\nbdl-domain-grid-2 = { path = \"../../domains/grid-2\"")
        );
        fs_err::write(path("LICENSE-MIT"), "terms").unwrap();
        assert_eq!(read("domains/ant/LICENSE-MIT"), "terms");
        let spec = Source::read(path("domains/grid-2/grid-2.bdl")).unwrap();
        assert_eq!(Spec::parse(&spec).unwrap().name(), "grid-2");
    }
}

//! A page of the manual, and what happens to a reader who does as it says.

use std::{env, iter, os::unix::fs::symlink};

use regex::Regex;

use crate::sandbox::{BDL, Output, Sandbox, project};

/// The fenced blocks of a Markdown file.
pub(crate) struct Page {
    pub(crate) blocks: Vec<Block>,
}

pub(crate) struct Block {
    /// `sh` marks commands to type.
    pub(crate) language: String,
    /// From `title="NAME"` after the language: the reader writes the block to this file.
    pub(crate) file: Option<String>,
    pub(crate) text: String,
}

impl Page {
    /// The page at a path in the checkout.
    pub(crate) fn read(path: &str) -> Self {
        let fenced = Regex::new(r#"(?ms)^```(\w*)(?: title="([^"]+)")?[^\n]*\n(.*?)^```"#).unwrap();
        let text = fs_err::read_to_string(project(path)).unwrap();
        let blocks = fenced.captures_iter(&text).map(|block| Block {
            language: block[1].to_owned(),
            file: block.get(2).map(|name| name.as_str().to_owned()),
            text: block[3].to_owned(),
        });
        Self { blocks: blocks.collect() }
    }

    /// Writes the page's files and runs its commands, in the page's order, in a shell that has `bdl`
    /// on its path. `adapt` may change a command, say to shorten a limit. All must succeed.
    pub(crate) fn follow(&self, sandbox: &Sandbox, adapt: impl Fn(&str) -> String) -> Vec<Output> {
        let programs = tempfile::tempdir().unwrap();
        symlink(BDL, programs.path().join("bdl")).unwrap();
        let others = env::var_os("PATH").unwrap_or_default();
        let path = iter::once(programs.path().to_owned()).chain(env::split_paths(&others));
        let path = env::join_paths(path).unwrap();

        let mut outputs = Vec::new();
        for block in &self.blocks {
            if let Some(file) = &block.file {
                sandbox.write(file, &block.text);
            }
            for line in block.commands().iter().map(|line| adapt(line)) {
                let output =
                    sandbox.run(sandbox.command("sh").args(["-c", &line]).env("PATH", &path));
                assert_eq!(output.code, Some(0), "{line}\n{}{}", output.stdout, output.stderr);
                outputs.push(output);
            }
        }
        outputs
    }
}

impl Block {
    /// The lines to type, without comments, and joined where they end in a backslash.
    pub(crate) fn commands(&self) -> Vec<String> {
        let is_typed = self.language == "sh" && self.file.is_none();
        let text = if is_typed { self.text.replace("\\\n", "") } else { String::new() };
        let uncommented = |line: &str| line.split(" # ").next().unwrap_or(line).trim().to_owned();
        text.lines()
            .map(uncommented)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .collect()
    }
}

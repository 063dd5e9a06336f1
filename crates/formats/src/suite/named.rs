//! The suites that Lab's users know by name, such as `optimal_strips`.
//!
//! The names, and the folders of each, are those of aibasel/downward-benchmarks at `e21d49c`.

const IPC08: &str = "elevators openstacks sokoban transport woodworking";
const IPC11: &str = "barman elevators floortile nomystery openstacks parcprinter parking pegsol \
    scanalyzer sokoban tidybot transport visitall woodworking";
const IPC14: &str = "childsnack floortile ged parking tetris transport visitall";
const IPC18: &str =
    "agricola data-network organic-synthesis organic-synthesis-split snake spider termes";
const IPC18_ADL: &str = "caldera caldera-split nurikabe settlers";
const IPC23_ADL: &str =
    "folding labyrinth recharging-robots ricochet-robots rubiks-cube slitherlink";

/// The folders that are in ADL although their names do not say so.
const EARLY_ADL: &str = "assembly miconic-fulladl miconic-simpleadl openstacks optical-telegraphs \
    philosophers psr-large psr-middle schedule trucks";

/// Some suites, then an ending, and the beginnings of those of their folders that have it.
#[rustfmt::skip]
const FOLDERS: &[(&str, &str, &[&str])] = &[
    ("ipc98_to_ipc04 optimal satisficing", "", &[
        "airport assembly blocks depot driverlog freecell grid gripper logistics00 logistics98 \
         miconic miconic-fulladl miconic-simpleadl movie mprime mystery optical-telegraphs \
         philosophers pipesworld-notankage psr-large psr-middle psr-small satellite schedule \
         zenotravel",
    ]),
    ("alternative_formulations", "-adl", &["airport"]),
    ("ipc06 optimal satisficing", "", &["openstacks pathways pipesworld-tankage rovers storage tpp trucks"]),
    ("ipc06_strips_compilations optimal_strips satisficing", "-strips", &["openstacks trucks"]),

    ("ipc08 ipc08_common ipc08_opt ipc08_sat optimal satisficing", "-08-strips", &["parcprinter pegsol scanalyzer"]),
    ("ipc08 ipc08_opt optimal", "-opt08-strips", &[IPC08]),
    ("ipc08 ipc08_opt optimal", "-opt08-adl", &["openstacks"]),
    ("ipc08 ipc08_sat satisficing", "-sat08-strips", &[IPC08]),
    ("ipc08 ipc08_sat satisficing", "-sat08-adl", &["openstacks"]),

    ("ipc11 ipc11_opt optimal", "-opt11-strips", &[IPC11]),
    ("ipc11 ipc11_sat satisficing", "-sat11-strips", &[IPC11]),

    ("ipc14 ipc14_opt ipc14_sat ipc14_agl ipc14_mco optimal satisficing", "-14-adl", &["cavediving"]),
    ("ipc14 ipc14_opt optimal", "-opt14-strips", &[IPC14, "barman hiking openstacks tidybot"]),
    ("ipc14 ipc14_opt optimal", "-opt14-adl", &["citycar maintenance"]),
    ("ipc14 ipc14_sat ipc14_agl ipc14_mco satisficing", "-sat14-strips", &[IPC14]),
    ("ipc14 ipc14_sat ipc14_agl ipc14_mco satisficing", "-sat14-adl", &["citycar maintenance"]),
    ("ipc14 ipc14_sat ipc14_agl satisficing", "-sat14-strips", &["barman thoughtful"]),
    ("ipc14 ipc14_sat ipc14_mco satisficing", "-sat14-strips", &["hiking openstacks"]),
    ("ipc14 ipc14_agl", "-agl14-strips", &["hiking openstacks"]),
    ("ipc14 ipc14_mco", "-mco14-strips", &["barman thoughtful"]),

    ("ipc18 ipc18_opt optimal", "-opt18-strips", &[IPC18, "petri-net-alignment"]),
    ("ipc18 ipc18_opt optimal", "-opt18-adl", &[IPC18_ADL]),
    ("ipc18 ipc18_sat satisficing", "-sat18-strips", &[IPC18]),
    ("ipc18 ipc18_sat satisficing", "-sat18-adl", &[IPC18_ADL, "flashfill"]),

    ("ipc23 ipc23_opt optimal", "-opt23-strips", &["quantum-layout"]),
    ("ipc23 ipc23_opt optimal", "-opt23-adl", &[IPC23_ADL]),
    ("ipc23 ipc23_sat satisficing", "-sat23-strips", &["quantum-layout"]),
    ("ipc23 ipc23_sat satisficing", "-sat23-adl", &[IPC23_ADL]),
];

/// The suite `unsolvable`, which has single tasks: the beginning of their paths, and their numbers.
const UNSOLVABLE: [(&str, &str); 2] =
    [("miconic-fulladl/f", "21-3 30-2"), ("mystery/prob", "04 05 07 08 12 16 18 21 22 23 24")];

/// The folders or tasks of a suite, as paths in downward-benchmarks. None if it is no suite's name.
pub fn members(name: &str) -> Option<Vec<String>> {
    let is_in = |words: &str, word: &str| words.split(' ').any(|it| it == word);
    let (suite, wants_adl) = match name.rsplit_once('_') {
        Some((suite, language @ ("strips" | "adl"))) => (suite, Some(language == "adl")),
        _ => (name, None),
    };
    let mut members = Vec::new();
    let rows =
        FOLDERS.iter().filter(|row| suite == "all" || is_in(row.0, suite) || is_in(row.0, name));
    for (_, ending, domains) in rows {
        let domains = domains.iter().flat_map(|domains| domains.split(' '));
        members.extend(domains.map(|domain| format!("{domain}{ending}")));
    }
    let is_adl = |folder: &str| folder.ends_with("-adl") || is_in(EARLY_ADL, folder);
    members.retain(|folder| wants_adl.is_none_or(|wanted| is_adl(folder) == wanted));
    for (start, numbers) in UNSOLVABLE.iter().filter(|_| name == "unsolvable") {
        members.extend(numbers.split(' ').map(|number| format!("{start}{number}.pddl")));
    }
    members.sort();
    (!members.is_empty()).then_some(members)
}

/// The name of a suite that is spelt nearly like this.
pub(super) fn closest(name: &str) -> Option<String> {
    let suites = FOLDERS.iter().flat_map(|row| row.0.split(' '));
    let names = suites.flat_map(|suite| ["", "_strips", "_adl"].map(|end| format!("{suite}{end}")));
    let names: Vec<String> = names.filter(|name| members(name).is_some()).collect();
    bdl_source::closest(name, names.iter().map(String::as_str)).map(str::to_owned)
}

//! The sets that the benchmark builds.

pub(super) struct Case {
    pub name: &'static str,
    pub domain: &'static str,
    pub track: &'static str,
    pub seconds: f64,
    pub memory: &'static str,
    /// The baseline, the state of the art, and a planner that takes no part in the build.
    pub planners: [&'static str; 3],
    pub is_compared: bool,
}

const AGILE: Case = Case {
    name: "agile-barman",
    domain: "barman",
    track: "agile",
    seconds: 10.0,
    memory: "3584M",
    planners: ["gbfs-ff", "bfws", "lazy-ff"],
    is_compared: true,
};

const OPTIMAL: Case = Case {
    name: "optimal-blocksworld",
    domain: "blocksworld",
    track: "optimal",
    planners: ["blind", "lmcut", "hmax"],
    ..AGILE
};

pub(super) const CASES: [Case; 8] = [
    AGILE,
    Case { name: "agile-blocksworld", domain: "blocksworld", ..AGILE },
    Case { name: "agile-visitall", domain: "visitall", ..AGILE },
    OPTIMAL,
    Case { name: "optimal-satellite", domain: "satellite", ..OPTIMAL },
    Case { name: "optimal-visitall", domain: "visitall", ..OPTIMAL },
    Case {
        name: "fast-downward",
        seconds: 30.0,
        planners: ["fd:blind", "fd:lmcut", "fd:ipdb"],
        is_compared: false,
        ..OPTIMAL
    },
    Case {
        name: "memory",
        domain: "visitall",
        memory: "64M",
        planners: ["blind", "blind", "lmcut"],
        is_compared: false,
        ..OPTIMAL
    },
];

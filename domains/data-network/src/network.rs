//! The three networks of the competition of 2018.

/// Servers, and the links between them.
pub(crate) struct Network {
    pub(crate) servers: &'static [Server],
    /// The two ends of each link, and the cost of sending one unit of data either way.
    pub(crate) links: &'static [(usize, usize, usize)],
}

pub(crate) struct Server {
    pub(crate) memory: usize,
    /// The cost of loading or saving one unit of data.
    pub(crate) io_rate: usize,
    /// The mean cost of running a script, and its standard deviation.
    pub(crate) processing: (f64, f64),
}

/// The server that is linked with all others, and has room for two inputs and an output.
pub(crate) const HUB: usize = 0;
pub(crate) const HUB_MEMORY: usize = 16;

const FAST: (f64, f64) = (10.0, 2.0);
const SLOW: (f64, f64) = (20.0, 4.0);
const SLOW_HUB: Server = Server { memory: HUB_MEMORY, io_rate: 5, processing: SLOW };
const FAST_HUB: Server = Server { memory: HUB_MEMORY, io_rate: 1, processing: FAST };
const FAST_NODE: Server = Server { memory: 8, io_rate: 1, processing: FAST };
const SLOW_NODE: Server = Server { memory: 8, io_rate: 2, processing: SLOW };

const TINY: Network =
    Network { servers: &[SLOW_HUB, FAST_NODE, FAST_NODE], links: &[(0, 1, 4), (0, 2, 6)] };

const SMALL: Network = Network {
    servers: &[SLOW_HUB, FAST_NODE, FAST_NODE, FAST_NODE],
    links: &[(0, 1, 4), (0, 2, 6), (0, 3, 6), (1, 2, 2)],
};

#[rustfmt::skip]
const RING: Network = Network {
    servers: &[FAST_HUB, SLOW_NODE, SLOW_NODE, SLOW_NODE, SLOW_NODE, SLOW_NODE, SLOW_NODE],
    links: &[
        (0, 1, 20), (0, 2, 20), (0, 3, 20), (0, 4, 20), (0, 5, 20), (0, 6, 20),
        (1, 2, 2), (2, 3, 2), (3, 4, 2), (4, 5, 2), (5, 6, 2), (6, 1, 2),
    ],
};

impl Network {
    /// The spec admits no other names.
    pub(crate) fn named(name: &str) -> Self {
        match name {
            "tiny-network" => TINY,
            "small-network" => SMALL,
            _ => RING,
        }
    }
}

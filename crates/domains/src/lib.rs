//! The list of built-in domains.

use bdl_generate::Generator;

/// Every crate under `domains/`, sorted by name. The tests of this crate cover all that is listed.
pub static ALL: &[&Generator] = &[
    &bdl_domain_barman::GENERATOR,
    &bdl_domain_blocksworld::GENERATOR,
    &bdl_domain_gripper::GENERATOR,
    &bdl_domain_visitall::GENERATOR,
];

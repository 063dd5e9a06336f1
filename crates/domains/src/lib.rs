//! The list of built-in domains.

use bdl_generate::Generator;

/// Every crate under `domains/`, sorted by name. The tests of this crate cover all that is listed.
pub static ALL: &[&Generator] = &[
    &bdl_domain_barman::GENERATOR,
    &bdl_domain_blocksworld::GENERATOR,
    &bdl_domain_childsnack::GENERATOR,
    &bdl_domain_data_network::GENERATOR,
    &bdl_domain_depots::GENERATOR,
    &bdl_domain_driverlog::GENERATOR,
    &bdl_domain_elevators::GENERATOR,
    &bdl_domain_floortile::GENERATOR,
    &bdl_domain_grid::GENERATOR,
    &bdl_domain_gripper::GENERATOR,
    &bdl_domain_hiking::GENERATOR,
    &bdl_domain_logistics::GENERATOR,
    &bdl_domain_miconic::GENERATOR,
    &bdl_domain_nomystery::GENERATOR,
    &bdl_domain_openstacks::GENERATOR,
    &bdl_domain_parking::GENERATOR,
    &bdl_domain_rovers::GENERATOR,
    &bdl_domain_satellite::GENERATOR,
    &bdl_domain_scanalyzer::GENERATOR,
    &bdl_domain_snake::GENERATOR,
    &bdl_domain_storage::GENERATOR,
    &bdl_domain_termes::GENERATOR,
    &bdl_domain_tpp::GENERATOR,
    &bdl_domain_transport::GENERATOR,
    &bdl_domain_visitall::GENERATOR,
    &bdl_domain_woodworking::GENERATOR,
    &bdl_domain_zenotravel::GENERATOR,
];

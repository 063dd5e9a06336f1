//! Gripper: a robot with two hands carries balls between two rooms.
